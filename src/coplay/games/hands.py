"""An agent whose keys are pressed as a person's are, so that a model can stand in for one."""

from pathlib import Path
from random import Random
from typing import Any

from coplay.agents.runtime.seat import AgentSeat
from coplay.files.settings import validate
from coplay.files.shipped import find
from coplay.human_input.proxy.key_timing import KeyTiming
from coplay.human_input.proxy.limits import Limits
from coplay.human_input.proxy.persona import load_persona
from coplay.match.view import Turn, View
from coplay.worlds.rng import derive
from coplay.worlds.state import Action
from coplay.worlds.world import World


def limits_in(hands: str | dict[str, Any], beside: Path) -> dict[str, Any]:
    """The limits of the persona of this name or file, or those given, checked. Raises BadInput."""
    given = (
        load_persona(find(hands, "human_input", "persona", beside))
        if isinstance(hands, str)
        else validate(Limits, hands, "hands")
    )
    return given.model_dump(mode="json", include=set(Limits.model_fields))


class HandsSeat(AgentSeat):
    """The agent means a key in every tick, and its `hands` press one when they are ready."""

    def start(self, world: World, seat: int, seed: int) -> None:
        limits = Limits.model_validate(self.profile.hands)
        self._fingers = KeyTiming(limits, world, Random(derive(seed, "fingers")))
        super().start(world, seat, seed)

    def see(self, view: View) -> None:
        self._seen = view
        super().see(view)

    def collect(self) -> Turn | None:
        turn, view = super().collect(), self._seen
        if turn is None or view.chef is None:
            return turn
        if self._fingers.resting(view.now):
            return turn._replace(action=Action.STAY)
        meant = turn.action
        return turn._replace(action=self._fingers.press(view.now, view.state, view.chef, lambda: meant))
