"""The measures of one recording, taken in one streaming pass. docs/measures.md defines them."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coplay.match.game import Game
from coplay.match.recording import Recording, open_recording
from coplay.match.state_hash import state_hash
from coplay.match.view import Frame
from coplay.measures.activity import Activity
from coplay.measures.beliefs import Beliefs
from coplay.measures.compliance import Compliance
from coplay.measures.cpu import CpuTime
from coplay.measures.display import measure_tables, tables_as_html
from coplay.measures.fact_accuracy import FactAccuracy
from coplay.measures.flow import Flow
from coplay.measures.game_info import GameInfo
from coplay.measures.names import SEAT_MEASURES, TEAM_MEASURES
from coplay.measures.numbers import Measures
from coplay.measures.progress import Reversals, Stalls
from coplay.measures.talk import Talk
from coplay.measures.thinking import Thinking, why_spoiled
from coplay.measures.timing import LinkTiming, lateness
from coplay.measures.waste import OutOfReach, Waste
from coplay.teamwork.messages import Sent


@dataclass(frozen=True)
class Result:
    """The measures of one game: `team` by name, and `seats` likewise for each. One that does not apply is
    None.
    """

    seed: int
    ticks: int
    score: int | None
    """None unless the game was played to its last tick. `team["points"]` is what it had reached."""
    state_hash: str
    recording: str
    status: str
    """`finished`, `quit`, `incomplete` (stopped or cut off) or `failed`."""
    team: dict[str, Any]
    seats: list[dict[str, Any]]

    @property
    def complete(self) -> bool:
        return self.status == "finished"

    @property
    def spoiled(self) -> str | None:
        """Why the score should not be used, if a model's provider failed too many thoughts."""
        return why_spoiled(self.seats)

    @property
    def headline(self) -> str:
        """How the game ended, in a line."""
        outcome = f"Score {self.score}"
        if not self.complete:
            outcome = f"Not scored ({self.status}), with {self.team['points']} points"
        elif self.spoiled:
            outcome += f" (spoiled: {self.spoiled})"
        return f"{outcome} after {self.ticks} ticks, on seed {self.seed}"

    def _repr_html_(self) -> str:
        return tables_as_html(self.headline, measure_tables(self.team, self.seats))


def measure(path: str | Path) -> Result:
    """Replay a recording and measure it. This needs neither the agents nor the model that played.

    Args:
        path: The recording.

    Returns:
        Its measures.

    Raises:
        BadInput: The file cannot be read or is not a recording.
    """
    return measure_recording(open_recording(path))


def measure_recording(recording: Recording, watcher: Callable[[Frame], None] | None = None) -> Result:
    """Measure an open recording.

    Args:
        recording: The game.
        watcher: Called with each frame, so that another analysis needs no second pass.

    Returns:
        Its measures.

    Raises:
        BadInput: A line of the file is damaged.
    """
    header = recording.header
    meter = Meter(GameInfo(recording.world, header.seats, header.teamwork, header.seed))
    for frame in recording.frames():
        meter.watch(frame)
        if watcher:
            watcher(frame)
    return meter.result(recording.path, recording.ending.status, recording.ending.feedback)


def meter_on(game: Game) -> "Meter":
    """Measure a game as it is played, which saves replaying its recording.

    Args:
        game: A game that has played no tick yet.

    Returns:
        The meter. Call its `result` after the last tick.
    """
    match = game.match
    meter = Meter(GameInfo(match.world, match.setups, match.teamwork, match.seed))
    game.watchers.append(meter.watch)
    return meter


class Meter:
    """Measures frames, from a recording or as they are played. Each part sees only those with news for it."""

    def __init__(self, info: GameInfo) -> None:
        world = info.world
        self._info = info
        self._state = world.start(info.seed)
        self._declared: tuple[object, object] = None, None
        self._activity = Activity(info)
        self._flow = Flow(info)
        self._waste, self._out_of_reach = Waste(info), OutOfReach(info)
        self._stalls = Stalls(self._state)
        self._reversals = Reversals(info)
        self._beliefs = Beliefs(info)
        self._talk = Talk(info)
        self._promises = Compliance(info)
        self._thinking = [Thinking(world.tick_ms) for _ in info.seats]
        self._facts = {
            seat: FactAccuracy(world, seat)
            for seat, setup in enumerate(info.seats)
            if setup.kind not in ("person", "proxy")
        }
        self._connections = [LinkTiming(setup, world.tick_ms) for setup in info.seats]
        self._cpu = [CpuTime() for _ in info.seats]
        self._late_ms: Counter[float] = Counter()

    def watch(self, frame: Frame) -> None:
        _, _, self._state, events, intents, beliefs, messages, thoughts, notes, late_ms = frame
        self._activity.watch(frame)
        if (intents, beliefs) != self._declared:
            if intents != self._declared[0]:
                self._reversals.intend(frame)
            self._beliefs.believe(frame)
            self._declared = intents, beliefs
        if messages:
            self._talk.hear(messages)
            self._promises.hear(messages)
        for seat, thought in thoughts:
            self._thinking[seat].record(frame.tick, thought)
        for facts in self._facts.values():
            facts.watch(frame)
        for seat, note in notes:
            self._connections[seat].note(note)
            self._cpu[seat].note(note)
            if note.get("kind") == "rules":
                self._promises.rules(seat, note.get("tasks"))
            elif note.get("kind") == "proposal":
                self._talk.proposal(seat, note.get("outcome"))
        if events:
            self._flow.watch(frame)
            self._waste.watch(frame)
            self._out_of_reach.watch(frame)
            self._stalls.watch(frame)
            self._reversals.watch(frame)
            self._beliefs.watch(frame)
            self._promises.watch(frame)
        if late_ms is not None:
            self._late_ms[round(late_ms, 2)] += 1

    def result(self, recording: Path, status: str, feedback: Iterable[Sent] = ()) -> Result:
        """Once, after the last frame."""
        state, scored = self._state, status == "finished"
        self._talk.hear(feedback)
        team = {
            "points": state.score,
            **self._activity.team(),
            **self._flow.team(),
            **self._waste.team(),
            **self._out_of_reach.team(state),
            **self._stalls.team(state),
            **self._talk.team(),
            **lateness(self._late_ms),
        }
        return Result(
            seed=self._info.seed,
            ticks=state.tick,
            score=state.score if scored else None,
            state_hash=state_hash(state),
            recording=str(recording),
            status=status,
            team={name: team[name] for name in TEAM_MEASURES},
            seats=[self._seat(seat, scored) for seat in range(len(self._info.seats))],
        )

    def _seat(self, seat: int, scored: bool) -> Measures:
        setup, state, thinking = self._info.seats[seat], self._state, self._thinking[seat]
        scored = scored and self._info.world.own_scores and setup.cooks
        measures = {
            "name": setup.name,
            "score": state.scores[seat] if scored else None,
            **self._activity.seat(seat, thinking.thinks),
            **self._flow.seat(seat),
            **self._reversals.seat(seat),
            **thinking.seat(state.tick),
            **self._beliefs.seat(seat, state.tick),
            **(self._facts[seat].seat(state.tick) if seat in self._facts else {"fact_accuracy": None}),
            **self._talk.seat(seat),
            **self._promises.seat(seat),
            **self._connections[seat].seat(),
            **self._cpu[seat].seat(state.tick),
        }
        return {name: measures.get(name) for name in SEAT_MEASURES}
