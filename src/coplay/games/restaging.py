"""A recorded game made ready to play again from its header alone, so that nothing which it names is run."""

from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from coplay.agents.profile import BUILTIN, MODEL, Profile
from coplay.errors import BadInput
from coplay.files.settings import fold, read_toml, validate
from coplay.files.shipped import shipped
from coplay.games.seats import SeatSpec, agent_spec, proxy_spec, resolve_seat, split_seat
from coplay.games.setup import Setup
from coplay.human_input.proxy.persona import Persona
from coplay.match.delay import Delay
from coplay.match.recording import Recording
from coplay.match.seat import PromptSeat, SeatSetup
from coplay.match.view import Frame, Turn, View
from coplay.reference_players.catalogue import REFERENCE_PLAYERS
from coplay.worlds.state import Action


def rebuilt(old: SeatSetup) -> SeatSpec | None:
    """A recorded seat, if coplay's own code and a model's recorded answers settle all that it does."""
    with suppress(BadInput):  # Another version wrote its settings.
        if old.kind == "proxy":
            return proxy_spec(old, validate(Persona, old.settings, old.name))
        if old.kind == "plugin" and (name := fold(split_seat(old.name)[0])) in REFERENCE_PLAYERS:
            return replace(resolve_seat(name, old.settings), setup=old)
        if old.kind == "agent" and _repeats(old):
            return agent_spec(old, validate(Profile, {**old.settings, "cache": None}, old.name))
    return None


def restaged(recording: Recording, retold: Container[int] = ()) -> Setup:
    """A seat that is `retold`, or cannot be `rebuilt`, repeats its recorded turns."""
    header = recording.header
    briefed = int(bool(header.teamwork.briefing))
    specs = [
        (seat not in retold and rebuilt(old))
        # The recorded actions have their delay in them already.
        or SeatSpec(
            replace(old, act=Delay()), lambda clock: _RecordedTurns(list(recording.frames()), briefed)
        )
        for seat, old in enumerate(header.seats)
    ]
    return Setup(recording.world, tuple(specs), header.teamwork)


def _repeats(agent: SeatSetup) -> bool:
    """A trace and a memory are files that the recording lacks, and a planner's real time never repeats."""
    traits = agent.traits
    latency = (traits.latency or "").strip().lower()
    return (
        (traits.architecture is None or traits.architecture.startswith("coplay.architectures."))
        and traits.planner in _shipped_planners()
        and (traits.planner != MODEL or bool(agent.settings.get("prompt_text")))
        and not traits.memory
        and not latency.startswith("trace")
        and (latency != "measured" or traits.planner == MODEL)
    )


@cache
def _shipped_planners() -> set[str]:
    return {MODEL, *(read_toml(path).get("planner", BUILTIN) for path in shipped("agents").values())}


class _RecordedTurns(PromptSeat):
    def __init__(self, frames: Sequence[Frame], briefed: int) -> None:
        self._frames, self._briefed = frames, briefed

    def act(self, view: View) -> Turn:
        frame, seat = self._frames[view.now], view.seat
        said = frame.messages if view.now else frame.messages[self._briefed :]  # The match sends a briefing.
        notes = [note for whose, note in frame.notes if whose == seat]
        return Turn(
            Action.STAY if view.chef is None else frame.actions[view.chef],
            tuple(each.message for each in said if each.message.sender == seat),
            frame.intents[seat],
            frame.beliefs[seat],
            any(note.get("kind") == "read" for note in notes),
            tuple(thought for whose, thought in frame.thoughts if whose == seat),
            tuple(note for note in notes if note.get("kind") != "read"),
        )
