"""One participant's game, from the wait for a kitchen to the closing of its recording."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from coplay.errors import BadInput, Failure
from coplay.human_input.keyboard.keymap import browser_key
from coplay.match.clocks import WallClock
from coplay.match.game import Game
from coplay.match.view import Frame, View
from coplay.studies import wire
from coplay.studies.blind import Blindfold
from coplay.studies.page_socket import PageSocket
from coplay.studies.participant_files import copy_memories, personal
from coplay.studies.running import RunningStudy
from coplay.studies.seats import EndsOnClose
from coplay.studies.store import SERVER_STOPPED, Attempt, Participant, Status
from coplay.studies.study import own_seat

HOLD_S = 60.0
"""How long a game waits for a page that has gone, or a kitchen for somebody whose turn has come."""
COUNTDOWN_S = 3.0
_RATING_S = 180.0
_POLL_S = 0.2


class Interrupted(Exception):
    """The game cannot go on, for this cause."""


class LiveGame:
    """A task of its own, which outlives any one page. The page is told a `phase`, and never a cause."""

    def __init__(self, run: RunningStudy, participant: Participant, link: PageSocket, briefing: str) -> None:
        self.participant = participant
        self.link: PageSocket | None = link
        self.game: Game | None = None
        self.late_ms: deque[float] = deque(maxlen=200)
        self.thoughts_failed = 0
        self._running, self._step = run, participant.at
        self.condition = run.study.condition(self._step.condition)
        setup = self.condition.setup
        self._board = run.boards.of(self._step)
        self._briefing = briefing.strip() if self._board["asksBriefing"] else ""
        self._blindfold = Blindfold(run.study, setup, [seat["name"] for seat in self._board["seats"]])
        self.seat = run.boards.seat(self._step.condition, self._may_tick)
        self.seat.watchers.append(self._see)
        self.shown: dict[str, Any] = {"phase": "starting"}
        self._scene: object = None
        self._away_since = 0.0
        self._go_at = 0.0
        self._asked_to_go = False
        self._rating: wire.Rating | None = None
        self.task = run.line[participant.id] = asyncio.create_task(self._run())

    @property
    def resumable(self) -> bool:
        return self.shown["phase"] in ("waiting", "free", "starting", "countdown", "playing")

    def attach(self, link: PageSocket) -> None:
        """Another page takes the game over, after a reload or from a second tab."""
        if self.link:
            self.link.close({"phase": "elsewhere"})
        self.link = link
        self.seat.linked(True)
        if self.shown["phase"] in ("countdown", "playing"):
            self._count_down()
        link.send(self.shown)

    def detach(self, link: PageSocket) -> None:
        if link is self.link:
            self.link, self._away_since = None, time.perf_counter()
            self.seat.linked(False)

    async def dismiss(self) -> None:
        """Wait for a game that is over to close, with no more time for a rating."""
        if self.link:
            self.link.close({"phase": "moved"})
            self.detach(self.link)
        await asyncio.shield(self.task)

    def hear(self, message: wire.Message) -> None:
        seat, playing = self.seat, self.shown["phase"] in ("countdown", "playing")
        match message:
            case wire.Key(type="down") if playing:
                seat.press(browser_key(message.code))
                if self.shown["phase"] == "playing" and seat.prompt() != self.shown["prompt"]:
                    self._show_game()
            case wire.Key():
                seat.release(browser_key(message.code))
            case wire.Chat() if playing:
                seat.say(message.text, message.seconds)
            case wire.Focus():
                seat.focused = message.on
                seat.release_all()
            case wire.Pong():
                seat.pong(message.ping)
            case wire.Go():
                self._asked_to_go = True
            case wire.Rating() if self.shown["phase"] == "over":
                self._rating = message

    async def _run(self) -> None:
        run, last = self._running, "moved"
        try:
            await self._wait_for_room()
            if attempt := await run.stored(run.store.begin, self.participant):
                try:
                    last = await self._play(attempt)
                finally:
                    await run.stored(run.store.release, attempt)
        except Interrupted:
            last = "interrupted"
        except Exception as error:
            last = "failed"
            run.complain(f"The game of {self.participant.id} failed: {_cause(error)}")
        finally:
            del run.line[self.participant.id]
            if self.link:
                self.link.close(self.shown if last == "over" else {"phase": last})

    async def _wait_for_room(self) -> None:
        run, id_ = self._running, self.participant.id
        if not run.place_in_line(id_):
            return
        while place := run.place_in_line(id_):
            if place != self.shown.get("place"):
                self._show({"phase": "waiting", "place": place})
            await asyncio.sleep(_POLL_S * min(place, 5))
            self._check()
        self._asked_to_go = False
        self._show({"phase": "free"})
        if not await self._until(lambda: self._asked_to_go, HOLD_S):
            raise Interrupted("nobody came")

    async def _play(self, attempt: Attempt) -> str:
        """Returns the last phase."""
        run = self._running
        self._show({"phase": "starting"})
        self.game = game = await run.aside(lambda: self._begin(attempt))
        try:
            status, cause = await self._tick(game)
            await run.stored(run.store.settle, attempt, status, cause)
            if status == "interrupted":
                return "interrupted"
            self._show({"phase": "over", "scene": self._scene})
            if self._board["asksRating"]:
                await self._take_rating(game)
            return "over"
        finally:
            await run.aside(lambda: game.__exit__(None, None, None))

    def _begin(self, attempt: Attempt) -> Game:
        store, step, written = self._running.store, self._step, self.condition.setup
        setup = personal(written, store.folder_of(attempt.participant), self.condition.name)
        copy_memories(written, setup)
        seats = (
            spec.seated(EndsOnClose(spec.make("wall")) if spec.make else self.seat) for spec in setup.seats
        )
        briefing = self._briefing or setup.teamwork.briefing
        setup = replace(
            setup, seats=tuple(seats), teamwork=setup.teamwork.model_copy(update={"briefing": briefing})
        )
        game = setup.game(step.seed, "wall", store.recording(attempt), store.labels(attempt, step))
        game.watchers.append(self._watch)
        return game.__enter__()

    async def _tick(self, game: Game) -> tuple[Status, str]:
        self._count_down()
        try:
            await WallClock(game).run()
        except Interrupted as cause:
            game.finish("incomplete", str(cause))
            return "interrupted", str(cause)
        except Exception as error:
            self._running.complain(f"The game of {self.participant.id} failed: {_cause(error)}")
            await self._running.aside(partial(game.__exit__, type(error), error, None))
            return "interrupted", _cause(error)
        return ("finished", "") if game.status == "finished" else ("stopped", game.reason)

    async def _take_rating(self, game: Game) -> None:
        await self._until(lambda: bool(self._rating or not self.link or self._running.stopping), _RATING_S)
        if self._rating and (messages := self._rating.messages()):
            game.debrief(own_seat(self.condition.setup), messages)

    async def _until(self, is_so: Callable[[], bool], seconds: float) -> bool:
        limit = time.perf_counter() + seconds
        while not is_so() and time.perf_counter() < limit:
            self._check()
            await asyncio.sleep(_POLL_S)
        return is_so()

    def _check(self) -> None:
        if self._running.stopping:
            raise Interrupted(SERVER_STOPPED)
        if not self.link and time.perf_counter() - self._away_since > HOLD_S:
            raise Interrupted("the participant's page was gone for too long")

    def _may_tick(self) -> bool:
        """The clock asks this at each deadline, and again and again while it is held."""
        self._check()
        if not self.link or time.perf_counter() < self._go_at:
            return False
        if self.shown["phase"] == "countdown":
            self.seat.forget_taps()
        return True

    def _count_down(self) -> None:
        # Games that begin together would otherwise meet at every deadline, and wait for each other.
        period, end = self.condition.setup.world.tick_ms / 1000, time.perf_counter() + COUNTDOWN_S
        self._go_at = end + (self._running.next_phase() * period - end) % period
        self._show({"phase": "countdown", "seconds": COUNTDOWN_S, "scene": self._scene})

    def _see(self, view: View) -> None:
        self._scene = self._blindfold.scene(view)
        if self.shown["phase"] == "countdown" and not view.now:
            self._show({**self.shown, "scene": self._scene})

    def _watch(self, frame: Frame) -> None:
        self.late_ms.append(frame.late_ms or 0)
        self.thoughts_failed += sum(thought.status == "failed" for _, thought in frame.thoughts)
        self._blindfold.watch(frame)
        self._show_game(self.seat.ping())

    def _show_game(self, ping: int | None = None) -> None:
        shown = {"scene": self._scene, "prompt": self.seat.prompt(), "minds": self._blindfold.minds()}
        self._show({"phase": "playing", "ping": ping, **shown})

    def _show(self, shown: dict[str, Any]) -> None:
        self.shown = shown
        if self.link:
            self.link.send(shown)


def _cause(error: Exception) -> str:
    return str(error) if isinstance(error, BadInput | Failure) else f"{type(error).__name__}: {error}"
