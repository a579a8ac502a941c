"""Goes on with a recorded game from any tick, with the same seats or with others."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from coplay.agents.runtime.seat import AgentSeat
from coplay.agents.teammate.memory import Memory, write_memory
from coplay.errors import BadInput
from coplay.files.settings import validate
from coplay.games.reseating import SAME, reseated
from coplay.games.setup import Setup
from coplay.match.game import Game
from coplay.match.match import Match
from coplay.match.recording import Recording, open_recording
from coplay.match.seat import Seat, SeatSetup
from coplay.match.view import Frame, Thought, Turn
from coplay.teamwork.messages import Message, MessageKind
from coplay.teamwork.settings import Teamwork

_UNDOING: dict[MessageKind, MessageKind] = {"halt": "resume", "takeover": "handback"}


@dataclass(frozen=True)
class Fork(Setup):
    """A setup whose game, once entered, stands at `tick` of the recording."""

    recording: Recording
    tick: int

    @property
    def seed(self) -> int:
        return self.recording.header.seed

    def match(self, seed: int) -> Match:
        return _RetoldMatch(self, [spec.setup for spec in self.seats])

    def game(self, seed: int, clock: str, path: Path, labels: Mapping[str, Any] | None = None) -> Game:
        plain = super().game(seed, clock, path)
        origin = {"forked_from": self.recording.path.name, "forked_at": self.tick}
        if study := self.recording.header.labels.get("study"):
            origin["study"] = study  # It still holds what the participant typed.
        return _ForkedGame(self, plain.match, plain.seats, path, clock, {**origin, **(labels or {})})


def fork(
    path: str | Path, tick: int, seats: Sequence[str] = (), slow_mind: Mapping[str, Any] | None = None
) -> Fork:
    """Prepare to play a recorded game on from a tick.

    Args:
        path: The recording.
        tick: The first tick that is played anew.
        seats: Who plays on. A seat that is left out, or written `same`, is the recorded one.
        slow_mind: Options, such as `latency`, for each seat that has a slow mind.

    Returns:
        The fork, checked and ready to play.

    Raises:
        BadInput: The recording, the tick or a seat is wrong.
    """
    recording = open_recording(path)
    old = recording.header.seats
    played = sum(1 for _ in recording.frames(verify=True))
    last = min(played, recording.world.ticks - 1)
    if not 0 <= tick <= last:
        raise BadInput(f"{path}: it can be forked at a tick from 0 to {last}, not {tick}.")
    if len(seats) > len(old):
        raise BadInput(f"{path}: the game has {len(old)} seats, not {len(seats)}.")
    slow_mind = {key: value for key, value in (slow_mind or {}).items() if value is not None}
    texts = [*seats, *[SAME] * (len(old) - len(seats))]
    specs = tuple(reseated(recording, seat, text, slow_mind) for seat, text in enumerate(texts))
    for number, (was, spec) in enumerate(zip(old, specs, strict=True), 1):
        if was.cooks != spec.setup.cooks:
            has = "a chef" if was.cooks else "no chef"
            raise BadInput(f"{path}: seat {number} has {has}, so {spec.setup.name!r} cannot take it.")
    return Fork(recording.world, specs, _teamwork(recording), recording, tick)


def _teamwork(recording: Recording) -> Teamwork:
    """As recorded. A human side that only followed from the kinds of seat follows from the new ones."""
    teamwork = recording.header.teamwork
    unset = teamwork.model_copy(update={"people": None})
    return (
        unset if Match(recording.world, recording.header.seats, 0, unset).teamwork == teamwork else teamwork
    )


class _RetoldMatch(Match):
    """Up to the fork, the seats take their turns, but what they do and say is what the recording has."""

    def __init__(self, fork: Fork, setups: Sequence[SeatSetup]) -> None:
        super().__init__(fork.world, setups, fork.seed, fork.teamwork)
        self._past = islice(fork.recording.frames(), fork.tick)
        old = fork.recording.header.seats
        self._new = [seat for seat, setup in enumerate(setups) if setup.settings != old[seat].settings]
        self._owed: dict[tuple[int, MessageKind, int | None], Message] = {}
        """What would end each halt and takeover that is in force."""

    def advance(
        self, turns: Sequence[Turn | None], late_ms: float | None = None, recorded: Frame | None = None
    ) -> Frame:
        if (frame := next(self._past, None)) is None:
            return super().advance(self._paying(turns) if self._owed else turns, late_ms)
        said = [sent.message for sent in frame.messages[len(self._briefing) :]]
        readers = [seat for seat, note in frame.notes if note.get("kind") == "read"]
        retold = [
            (turn or Turn())._replace(
                message=tuple(m for m in said if m.sender == seat), read=seat in readers
            )
            for seat, turn in enumerate(turns)
        ]
        for message in said:
            self._owed.pop((message.sender, message.kind, message.to), None)
            if message.sender in self._new and (undoing := _UNDOING.get(message.kind)):
                self._owed[message.sender, undoing, message.to] = Message(undoing, to=message.to)
        super().advance(retold, recorded=frame)
        return frame._replace(late_ms=None)

    def _paying(self, turns: Sequence[Turn | None]) -> list[Turn | None]:
        """A newcomer knows nothing of the control that its seat had taken, so it gives that up."""
        paid = list(turns)
        while self._owed:
            (seat, _, _), message = self._owed.popitem()
            turn = paid[seat] or Turn()
            paid[seat] = turn._replace(message=(message, *turn.messages))
        return paid


class _ForkedGame(Game):
    """Entering it plays up to the fork, so that the seats know the past and the recording is whole."""

    def __init__(
        self,
        fork: Fork,
        match: Match,
        seats: Sequence[Seat],
        path: Path,
        clock: str,
        labels: Mapping[str, Any],
    ) -> None:
        super().__init__(match, seats, path, clock, labels)
        self._fork = fork

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._brief_agents(Path(stack.enter_context(TemporaryDirectory())))
            super().__enter__()
            stack.push(super().__exit__)
            watchers, self.watchers = self.watchers, []
            self.show()
            while self.match.state.tick < self._fork.tick and not self.over:
                self.tick()
            self.watchers = watchers
            self._leaving = stack.pop_all()
        return self

    def __exit__(self, *failure: Any) -> None:
        self._leaving.__exit__(*failure)

    def _brief_agents(self, scratch: Path) -> None:
        """Give each agent its recorded answers, and a copy of its memory, so that the file is not changed."""
        recording = self._fork.recording
        thoughts: list[list[Thought]] = [[] for _ in self.seats]
        memories: dict[int, object] = {}
        for frame in recording.frames():
            for seat, thought in frame.thoughts:
                thoughts[seat].append(thought)
            memories |= {
                seat: note.get("memory") for seat, note in frame.notes if note.get("kind") == "memory"
            }
        for seat, (agent, old) in enumerate(zip(self.seats, recording.header.seats, strict=True)):
            if not isinstance(agent, AgentSeat):
                continue
            profile = agent.profile
            retimed = str(profile.latency) != old.traits.latency
            agent.rehearse(thoughts[seat], self._fork.tick, profile.latency if retimed else None)
            if profile.memory and profile.memory == old.traits.memory:
                copy = scratch / f"{seat}.toml"
                write_memory(copy, validate(Memory, memories.get(seat, {}), f"{recording.path}: memory"))
                agent.profile = profile.model_copy(update={"memory": str(copy)})
