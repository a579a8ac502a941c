"""What the picker offers, and the game that a choice stands for."""

from collections.abc import Mapping, Sequence
from typing import Any

from coplay.files.shipped import shipped
from coplay.games.setup import Setup, prepare
from coplay.ui.scene.choice import Choice
from coplay.worlds.load import load_world
from coplay.worlds.world import World

FIRST_KITCHENS = ("phone_orders", "cramped_room", "burger_ring", "soup_ring", "banquet")
PARTNERS = {
    "dual": Choice(
        "dual", "An agent with a fast mind that acts and a slow mind that plans and reads your chat.", True
    ),
    "fast": Choice(
        "fast", "The same agent with no slow mind. It takes hotkey requests, but cannot read.", True
    ),
    "typical": Choice("typical", "A proxy that pauses and slips as people do."),
    "novice": Choice("novice", "A proxy of a beginner: slower, with more slips."),
    "keyboard": Choice("a friend", "Share the keyboard: W A S D and Space, the arrows and right Shift."),
}
SPEEDS = {
    1.5: Choice("Relaxed", "Everything takes half as long again."),
    1.0: Choice("Normal", "The kitchen's own speed."),
    0.7: Choice("Frantic", "Everything takes 30% less time."),
}


def beside_a_person(world: World, partner: str = "dual") -> list[str]:
    """Fill a kitchen's seats for one person.

    Args:
        world: The kitchen.
        partner: The second seat.

    Returns:
        A keyboard seat, the partner, and agents for any other chefs.
    """
    rest = "dual" if partner == "keyboard" else partner
    return ["keyboard", partner, *[rest] * world.chefs][: world.chefs]


class GameMenu:
    """The kitchens, partners and speeds on offer, in the window or in a browser.

    Args:
        seats: If given, they take the place of the choice of a partner.
        settings: They hold for every game. A `tick` takes the place of the choice of a speed.
        slow_mind: Options for each seat that has a slow mind.

    Raises:
        BadInput: There is a mistake in any of them.
    """

    def __init__(
        self, seats: Sequence[str], settings: Mapping[str, Any], slow_mind: Mapping[str, Any]
    ) -> None:
        names = [*FIRST_KITCHENS, *(name for name in shipped("worlds") if name not in FIRST_KITCHENS)]
        worlds = [load_world(name) for name in names]
        self.seats, self._settings, self._slow_mind = seats, settings, slow_mind
        given = Choice("As given", "  ".join(f"--seat {seat}" for seat in seats), True)
        self.partners = [given] if seats else list(PARTNERS.values())
        tick = settings.get("tick")
        self.speeds = [Choice("As given", f"--tick {tick}")] if tick else list(SPEEDS.values())
        self.usual_speed = len(self.speeds) // 2
        roomiest = max(worlds, key=lambda world: world.chefs)
        taken = prepare(roomiest, seats, settings, slow_mind).world.chefs if seats else 1
        self.worlds = [world for world in worlds if world.chefs >= taken]
        self.first = self.setup(0, 0, self.usual_speed)
        """The game that the picker begins on."""

    def setup(self, kitchen: int, partner: int, speed: int) -> Setup:
        """The game of these indexes into `worlds`, `partners` and `speeds`."""
        world = self.worlds[kitchen]
        seats = self.seats or beside_a_person(world, list(PARTNERS)[partner])
        tick = self._settings.get("tick") or f"{round(world.tick_ms * list(SPEEDS)[speed])}ms"
        return prepare(world, seats, {**self._settings, "tick": tick}, self._slow_mind)
