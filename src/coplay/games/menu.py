"""What the picker offers, and the game that a choice stands for."""

from collections.abc import Mapping, Sequence
from typing import Any

from coplay.files.shipped import of_suites, shipped
from coplay.games.setup import Setup, prepare
from coplay.games.stars import best_stars
from coplay.human_input.keyboard.hotkeys import spoken
from coplay.ui.scene.choice import Choice, Chosen, Level
from coplay.ui.scene.names import PLAYERS_WORDS
from coplay.worlds.load import load_world
from coplay.worlds.world import World

LADDER = "Start here"
_STEPS = (
    ("Learn to cook", "cramped_room", "Make your first soup alone, one step at a time"),
    ("Cook together", "cramped_room", "Share a small kitchen with a partner, and serve all the soup you can"),
    ("Talk it over", "burger_ring", "Split the work by chat. Try “I'll chop, you fry”, or “pass me a plate”"),
    ("Rush hour", "burger_split", "Two rooms, and orders that will not wait. Ask for what you cannot reach"),
    ("Secret orders", "phone_orders", "Only you see the purple orders. Type them to your partner, who fries"),
)
_PRACTICE_TICKS = 4000
PARTNERS = {
    "dual": Choice(
        PLAYERS_WORDS["dual"], "It plans ahead, watches what you do, and answers your chat.", True
    ),
    "fast": Choice(PLAYERS_WORDS["fast"], "It cooks by reflex. It follows your keys, but cannot read.", True),
    "typical": Choice(PLAYERS_WORDS["typical"], "The computer, pausing and slipping as most people do."),
    "novice": Choice(PLAYERS_WORDS["novice"], "The computer as a first-timer: slow, with many slips."),
    "keyboard": Choice("A friend", "Share the keyboard: W A S D and Space, the arrows and right Shift."),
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
    """The levels, partners and speeds on offer, in the window or in a browser.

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
        levels = _levels()
        self.seats, self._settings, self._slow_mind = seats, settings, slow_mind
        given = Choice("As given", "  ".join(f"--seat {seat}" for seat in seats), True)
        self.partners = [given] if seats else list(PARTNERS.values())
        tick = settings.get("tick")
        self.speeds = [Choice("As given", f"--tick {tick}")] if tick else list(SPEEDS.values())
        roomiest = max((level.world for level in levels), key=lambda world: world.chefs)
        taken = prepare(roomiest, seats, settings, slow_mind).world.chefs if seats else 1
        self.levels = [each for each in levels if each.world.chefs >= taken and not (seats and each.guided)]
        stars = self.stars()
        unearned = (at for at, each in enumerate(self.levels) if each.group == LADDER and not stars[at])
        self.chosen = Chosen(next(unearned, 1), 0, len(self.speeds) // 2)
        """What the picker shows as chosen: at first, the ladder's first step that has no star."""
        self.first = self.setup(self.chosen._replace(level=int(self.levels[0].guided)))
        """A game with all the seats."""

    def stars(self) -> list[int]:
        """The most that have been earned in each level."""
        best = best_stars()
        return [best.get(level.name, 0) for level in self.levels]

    def next_step(self) -> Chosen | None:
        """The ladder's step after the chosen level, if it has one."""
        after = self.levels[self.chosen.level + 1 :]
        return (
            self.chosen._replace(level=self.chosen.level + 1) if after and after[0].group == LADDER else None
        )

    def setup(self, chosen: Chosen) -> Setup:
        """The game of a choice. Raises BadInput if the settings do not suit its kitchen."""
        world, guided = self.levels[chosen.level][3:]
        tick = self._settings.get("tick") or f"{round(world.tick_ms * list(SPEEDS)[chosen.speed])}ms"
        if guided:
            return prepare(world, ["keyboard"], {"ticks": _PRACTICE_TICKS, "tick": tick})
        seats = self.seats or beside_a_person(world, list(PARTNERS)[chosen.partner])
        return prepare(world, seats, {**self._settings, "tick": tick}, self._slow_mind)


def _levels() -> list[Level]:
    levels = [
        Level(f"{number}. {label}", about, LADDER, load_world(name), guided=number == 1)
        for number, (label, name, about) in enumerate(_STEPS, 1)
    ]
    for group, names in (("More kitchens", shipped("worlds")), ("From the benchmark", of_suites("worlds"))):
        worlds = (load_world(name) for name in names if all(name != step[1] for step in _STEPS))
        levels += [Level(spoken(each.name).capitalize(), each.kitchen.about, group, each) for each in worlds]
    return levels
