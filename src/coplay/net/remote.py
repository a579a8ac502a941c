"""A remote player as a seat, and a remote watcher."""

import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from coplay.match.link import next_to_play
from coplay.match.match import Match
from coplay.match.seat import Seat
from coplay.match.view import Frame, Note, Turn, View
from coplay.net import wire
from coplay.net.guest_link import Fault, GuestLink, Letter
from coplay.net.turn_checks import vetted
from coplay.teamwork.messages import CONTROL, VERDICTS, Message
from coplay.worlds.numbering import seat_number
from coplay.worlds.state import Action, Event, State
from coplay.worlds.world import World

_MOST_BYTES_A_TICK = 4 * wire.MAX_BYTES
_MOST_MESSAGES_A_TICK = 32


@dataclass(frozen=True)
class Terms:
    """What the host has decided for all remote seats."""

    clock: str = "wall"
    pause_on_drop: bool = False
    allow_control: bool = False
    """Whether they may halt, veto and take over the host's agents."""


def start_letter(match: Match, game: int, clock: str, seat: int | None, seed: int) -> Letter:
    teamwork = match.teamwork.model_copy(update={"briefing": ""}) if seat is None else match.teamwork
    keys = {
        "game": game,
        "world": match.world.kitchen.model_dump(mode="json"),
        "teamwork": teamwork.model_dump(mode="json"),
        "clock": clock,
        "seat": seat,
        "cooks": seat is not None and match.setups[seat].cooks,
        "seed": seed,
        "agents": list(match.agents),
    }
    return Letter("start", keys)


class RemoteSeat(Seat):
    """The seat of the guest on a line, for one game. Set `match` before it starts.

    On the wall clock it never waits. On the virtual clock `collect` waits for the answer to each view.
    """

    match: Match

    def __init__(self, line: GuestLink, game: int, terms: Terms, tell: Callable[[str], None]) -> None:
        self.dropped: Counter[Fault] = Counter()
        self._line = line
        self._game = game
        self._terms = terms
        self._tell = tell
        self._arrived = threading.Condition()
        self._now = -1
        self._turn: Turn | None = None
        self._bytes = 0
        self._newest: wire.Played | None = None
        """The turn that answers the latest view."""
        self._waiting: dict[int, tuple[wire.Played, Action]] = {}
        """The actions that have come and are not played yet, by the tick of the view that each answers."""
        self._played: wire.Played | None = None
        self._standing = Turn()
        """Staying, with the intent and beliefs last declared."""
        self._present = True
        self._notes: list[Note] = []
        self._explained = False
        self._pause: wire.Played | None = None
        """The latest word on whether the person holds the game."""
        self._feedback: tuple[Message, ...] | None = None

    def start(self, world: World, seat: int, seed: int) -> None:
        self._world, self._seat = world, seat
        self._line.on_turn, self._line.on_malformed = self._receive, self._explain
        self._line.send(start_letter(self.match, self._game, self._terms.clock, seat, seed))

    def see(self, view: View) -> None:
        self._now = view.now
        self._line.send(Letter("view", self._keys(), view))

    def ready(self) -> bool:
        present = self._check_presence()
        hello, pause = self._line.hello, self._pause
        if present and pause and pause.paused and hello and hello.session == pause.session:
            return False
        if self._newest is None or not present:
            return self._newest is not None and not self._terms.pause_on_drop
        thinks = self.match.teamwork.wait_for_thoughts and self.match.setups[self._seat].kind != "person"
        return self._answered() or not thinks

    def collect(self) -> Turn | None:
        with self._arrived:
            while self._terms.clock == "virtual" and not self._arrived.wait_for(self._answered, 0.2):
                self._check_presence()
            turn, self._turn, self._bytes = self._turn, None, 0
            age = None
            if self._waiting:
                self._played, action = self._take_action()
                turn, age = (turn or self._standing)._replace(action=action), self._now - self._played.now
        notes = self._take_notes(age)
        if turn is None:
            return self._standing._replace(notes=notes) if notes else None
        self._standing = Turn(intent=turn.intent, belief=turn.belief)
        return turn._replace(notes=turn.notes + notes)

    def end(self, view: View) -> None:
        self._line.send(Letter("end", self._keys(), view))

    def feedback(self, seconds: float) -> tuple[Message, ...]:
        """What a person says of the game once it is over. It waits so long for one who is still there."""
        hello, deadline = self._line.hello, time.monotonic() + seconds
        with self._arrived:
            while hello and hello.rates and self._feedback is None and self._line.present:
                if time.monotonic() > deadline:
                    break
                self._arrived.wait(0.1)
        return self._feedback or ()

    def _take_from_person(self, played: wire.Played) -> Fault | None:
        if self.match.setups[self._seat].kind != "person":
            return "refused"
        if played.feedback is not None:
            try:
                said = vetted(Turn(message=played.feedback), self._world).messages
            except ValueError as error:
                self._explain(str(error))
                self._feedback = ()
                return "malformed"
            self._feedback = tuple(each for each in said if each.kind in VERDICTS)
        elif not (last := self._pause) or last.session != played.session or last.seq < played.seq:
            self._pause = played
            self._tell(
                f"Seat {seat_number(self._seat)} {'has paused the game' if played.paused else 'plays on'}."
            )
        return None

    def _take_action(self) -> tuple[wire.Played, Action]:
        waiting = [self._waiting[now] for now in sorted(self._waiting)]
        index = next_to_play([action for _, action in waiting])
        self._waiting = {each[0].now: each for each in waiting[index + 1 :][-wire.MAX_WINDOW :]}
        return waiting[index]

    def _keys(self) -> dict[str, Any]:
        played, hello = self._played, self._line.hello
        current = played and hello and played.session == hello.session
        return {"game": self._game, "played": played.seq if played and current else 0}

    def _answered(self) -> bool:
        return self._newest is not None and self._newest.now == self._now

    def _check_presence(self) -> bool:
        if (present := self._line.present) != self._present:
            self._present = present
            self._notes.append({"kind": "net_link", "up": present})
            self._tell(
                f"Seat {seat_number(self._seat)} {'is back' if present else 'has dropped'} "
                f"in tick {self._now}."
            )
        return present

    def _take_notes(self, age: int | None) -> tuple[Note, ...]:
        self._check_presence()
        notes, self._notes = self._notes, []
        rtt_ms, dropped = self._line.take_counts()
        timing = {"rtt_ms": rtt_ms and round(rtt_ms, 2), "age": age}
        if known := {name: value for name, value in timing.items() if value is not None}:
            notes.append({"kind": "net", **known})
        if dropped:
            self.dropped += dropped
            notes.append({"kind": "net_dropped", **{str(fault): count for fault, count in dropped.items()}})
        return tuple(notes)

    def _receive(self, played: wire.Played, size: int) -> Fault | None:
        if played.game < self._game:
            return None  # It crossed the end of the last game.
        if played.game == self._game and (played.paused is not None or played.feedback is not None):
            return self._take_from_person(played)
        if played.game > self._game or played.now > self._now:
            self._explain("the turn answers a view that has not been sent")
            return "malformed"
        fault: Fault | None = None
        try:
            turn = vetted(played.turn(), self._world)
        except ValueError as error:
            # It stands for staying, so that a game that waits for an answer goes on.
            turn, fault = Turn(), "malformed"
            self._explain(str(error))
        allowed = tuple(m for m in turn.messages if self._terms.allow_control or m.kind not in CONTROL)
        with self._arrived:
            said = len(allowed) + len(self._turn.messages if self._turn else ())
            if self._bytes + size > _MOST_BYTES_A_TICK or said > _MOST_MESSAGES_A_TICK:
                return "flood"
            self._bytes += size
            self._merge(played, turn._replace(message=allowed))
            self._arrived.notify()
        return "refused" if len(allowed) < len(turn.messages) else fault

    def _explain(self, cause: str) -> None:
        """The first mistake of a game is shown, for whoever is writing the client."""
        if not self._explained:
            self._explained = True
            self._tell(f"Seat {seat_number(self._seat)} sent a malformed message: {cause!a:.300}")

    def _merge(self, played: wire.Played, turn: Turn) -> None:
        """All that a turn says is kept, but a view gets one action, and none once a later one is played."""
        newest, held = self._newest, self._turn or self._standing
        spent = self._played is not None and played.now <= self._played.now
        rival = self._waiting.get(played.now)
        if not spent and (rival is None or rival[0].seq < played.seq):
            self._waiting[played.now] = played, turn.action
        if spent or (newest and (played.now, played.seq) < (newest.now, newest.seq)):
            self._turn = held.after(turn)
        else:
            self._newest = played
            self._turn = turn.after(held)


class Watcher:
    """Shows one game to the guests that only watch. They get no message and no private order."""

    def __init__(self, lines: list[GuestLink], match: Match, game: int, clock: str) -> None:
        self._lines = lines
        self._match = match
        self._game = game
        for line in lines:
            line.send(start_letter(match, game, clock, None, 0))
        self._show(match.state, ())

    def __call__(self, frame: Frame) -> None:
        self._show(frame.state, frame.events)

    def _show(self, state: State, events: tuple[Event, ...]) -> None:
        match = self._match
        view = View(
            match.world.seen_by(state, wire.WATCHER),
            state.tick,
            wire.WATCHER,
            None,
            match.teamwork,
            tuple(event for event in events if event.order is None or event.order.shown_to is None),
            may_act=False,
        )
        for line in self._lines:
            line.send(Letter("end" if match.over else "view", {"game": self._game, "played": 0}, view))
