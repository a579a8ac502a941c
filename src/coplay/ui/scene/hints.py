"""Why using a station does nothing, in a few words."""

from collections.abc import Mapping
from typing import NamedTuple

from coplay.language.wording import item_words, name_words
from coplay.worlds.state import BATCH, BURNT, EXTINGUISHER, PLATE, Action, Item, State
from coplay.worlds.stations import Station, use
from coplay.worlds.world import World

HINT_MS = 1500


class Hint(NamedTuple):
    """A small label whose middle is at (x, y), on the station that it is about."""

    x: float
    y: float
    text: str


class Hints:
    """Keeps each chef's latest hint for a moment."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._latest: dict[int, tuple[int, Hint]] = {}

    def shown(self, now: int, tried: Mapping[int, State]) -> list[Hint]:
        """The hints of this tick. `tried` has the state that each chef who has just interacted met."""
        for chef, state in tried.items():
            (x, y), from_below = state.chefs[chef].faced, state.chefs[chef].facing == Action.NORTH
            text = why_nothing(self._world, state, chef)
            self._latest[chef] = now, Hint(x + 0.5, y + (0.15 if from_below else 0.85), text)
        tick_ms = self._world.tick_ms
        return [
            hint for since, hint in self._latest.values() if hint.text and (now - since) * tick_ms < HINT_MS
        ]


def why_nothing(world: World, state: State, chef: int) -> str:
    """Why this chef's interaction would do nothing. Empty if it works, or there is no station."""
    cook = state.chefs[chef]
    station, held, there = world.stations.get(cook.faced), cook.holds, state.items.get(cook.faced)
    if station is None or use(station, held, there, state.tick, 0) is not None:
        return ""
    match station.kind:
        case "dispenser":
            return "Your hands are full"
        case "window":
            return "The plate is empty" if held and held.name == PLATE else "Needs a plate with food"
        case "bin":
            return "Keep the extinguisher" if held and held.name == EXTINGUISHER else "Nothing to throw away"
        case "cooker":
            return _at_cooker(world, station, held, there, state.tick)
    if there is None:
        return _not_for(world, station, held) if held else "Nothing here"
    if held is not None and PLATE in (held.name, there.name) and held.name != there.name:
        return _not_on_plate(world, there if held.name == PLATE else held)
    return "No room here"


def _at_cooker(world: World, station: Station, held: Item | None, there: Item | None, tick: int) -> str:
    if there is not None and there.name != BATCH:
        if there.fire:
            return "Needs the extinguisher"
        if there.due is not None and tick < there.due:
            return "Still cooking"
        if held is None or held.name != PLATE:
            return "Needs a plate to clear it" if there.name == BURNT else "Needs a plate"
        return "Doesn't go on this plate"
    at_hand = {each.item or "" for each in world.stations.values()} | set(world.kitchen.recipes)
    wanted = sorted(at_hand.intersection(station.accepts.get(there.mix if there else (), ())))
    if not wanted:
        return "Start it with empty hands"
    if held is not None and held.name != PLATE and not _is_taken_by(station, held.name):
        return _not_for(world, station, held)
    if len(wanted) > 1:
        return "Needs ingredients" if there is None else "Needs another ingredient"
    if there is not None and wanted[0] in there.mix:
        return f"Needs another {name_words(wanted[0])}"
    return f"Needs {item_words(wanted[0], world)}"


def _is_taken_by(station: Station, food: str) -> bool:
    return any(food in mix for mix in station.makes)


def _not_for(world: World, station: Station, held: Item) -> str:
    """Where a food belongs, when it is offered to a board or a cooker that does not take it."""
    right = next((each for each in world.stations.values() if _is_taken_by(each, held.name)), None)
    if right is None:
        return f"Doesn't go {'on' if station.kind == 'board' else 'in'} the {name_words(station.name)}"
    return f"Take it to the {name_words(right.name)}"


def _not_on_plate(world: World, food: Item) -> str:
    if not any(food.name in dish.parts for dish in world.kitchen.dishes.values()):
        for station in world.stations.values():
            if _is_taken_by(station, food.name):
                return "Chop it first" if station.kind == "board" else "Cook it first"
    return "Doesn't go on this plate"
