"""The questions behind a recording's thoughts. A recording keeps only the answers, so its game is retold."""

from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from coplay.agents.planning.question import Question
from coplay.agents.profile import BUILTIN, DUAL, Profile
from coplay.agents.runtime.seat import AgentSeat
from coplay.files.settings import validate
from coplay.games.fork import Fork
from coplay.games.seats import SeatSpec, agent_spec, script_spec
from coplay.match.recording import Recording
from coplay.match.seat import SeatSetup

_FOR_A_MODEL = ("model", "api_base", "cache")


def recorded_questions(recording: Recording) -> dict[tuple[int, int], Question]:
    """What each slow mind was asked, by its seat and the thought's id. No model or user's code is run.

    Raises:
        BadInput: The recording is damaged.
    """
    ticks = sum(1 for _ in recording.frames())
    specs = tuple(_listener(setup, recording.path) for setup in recording.header.seats)
    fork = Fork(recording.world, specs, recording.header.teamwork, recording, ticks)
    asked: dict[int, dict[int, Question]] = defaultdict(dict)
    with TemporaryDirectory() as scratch:
        game = fork.game(fork.seed, "virtual", Path(scratch) / "retold.jsonl")
        for index, seat in enumerate(game.seats):
            if isinstance(seat, AgentSeat):
                seat.on_question = asked[index].__setitem__
        with game:  # Entering it plays all the past.
            return {(seat, id): each for seat, own in asked.items() for id, each in own.items()}


def _listener(setup: SeatSetup, path: Path) -> SeatSpec:
    """The agent with a planner that is safe to make. Any other seat need only stand in."""
    if setup.kind != "agent" or not setup.traits.thinks or setup.traits.own_design:
        return script_spec(setup, "")
    harmless: dict[str, object] = {
        "planner": BUILTIN,
        "arguments": {},
        "options": {},
        "architecture": DUAL,
    } | dict.fromkeys(_FOR_A_MODEL)
    return agent_spec(setup, validate(Profile, {**setup.settings, **harmless}, path))
