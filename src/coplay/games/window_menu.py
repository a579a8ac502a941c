"""What the picker offers, and the game that a choice stands for."""

from collections.abc import Mapping, Sequence
from typing import Any

from coplay.files.shipped import shipped
from coplay.games.setup import Setup, prepare
from coplay.games.window_keys import keyboards_for
from coplay.ui.window.display import Window
from coplay.ui.window.picker import Choice, Picker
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
    """`settings` and `slow_mind` hold for every game. Given `seats` or a `tick` replace that choice."""

    def __init__(
        self, seats: Sequence[str], settings: Mapping[str, Any], slow_mind: Mapping[str, Any]
    ) -> None:
        names = [*FIRST_KITCHENS, *(name for name in shipped("worlds") if name not in FIRST_KITCHENS)]
        self._worlds = [load_world(name) for name in names]
        self._seats, self._settings, self._slow_mind = seats, settings, slow_mind
        partners = (
            [Choice("As given", "  ".join(f"--seat {seat}" for seat in seats), True)]
            if seats
            else PARTNERS.values()
        )
        tick = settings.get("tick")
        speeds = [Choice("As given", f"--tick {tick}")] if tick else list(SPEEDS.values())
        # A mistake in the options is refused before a window opens.
        roomiest = max(self._worlds, key=lambda world: world.chefs)
        taken = (
            prepare(roomiest, seats or beside_a_person(roomiest), settings, slow_mind).world.chefs
            if seats
            else 1
        )
        self._worlds = [world for world in self._worlds if world.chefs >= taken]
        self.picker = Picker(self._worlds, list(partners), speeds, len(speeds) // 2)
        keyboards_for(self._chosen())

    async def choose(self, window: Window) -> Setup | None:
        """Show the picker. None if the person quits."""
        self.picker.done = self.picker.started = False
        await window.show(self.picker)
        return self._chosen() if self.picker.started else None

    def _chosen(self) -> Setup:
        world = self._worlds[self.picker.kitchen]
        seats = self._seats or beside_a_person(world, list(PARTNERS)[self.picker.partner])
        tick = self._settings.get("tick") or f"{round(world.tick_ms * list(SPEEDS)[self.picker.speed])}ms"
        return prepare(world, seats, {**self._settings, "tick": tick}, self._slow_mind)
