"""Puts a menu's stations on a floor plan, and keeps the first kitchen that can be played."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from coplay.errors import BadInput
from coplay.worlds.generated.floor_plan import Dice, Room, around, draw_rooms, steps_from
from coplay.worlds.generated.options import GeneratorOptions
from coplay.worlds.kitchen import Menu
from coplay.worlds.state import EXTINGUISHER, PLATE, Pos

MENUS = {path.stem: path for path in Path(__file__).with_name("menus").glob("*.toml")}
"""Copies of the shipped menus, which stay as they are when those change."""

_ATTEMPTS = 200
_HATCH = 2
"""The fewest counters that two rooms share."""
_SPARE = 2
"""The fewest free counters of a room's own."""
_ABOUT = {
    "none": "A generated kitchen of one room",
    "some": "A generated kitchen of two rooms, in which plates or dishes are handed over",
    "all": "A generated kitchen of two rooms, in which every food and plate is handed over",
}


def generate(seed: int, options: GeneratorOptions, menu: Menu) -> dict[str, Any]:
    """Draw a kitchen in which every ordered dish can be served in time.

    Args:
        seed: Decides the map.
        options: What it is to be like.
        menu: The menu that the options name.

    Returns:
        The table of a kitchen file.

    Raises:
        BadInput: The menu lacks a station, or no such kitchen fits the size.
    """
    name = options.name(seed)
    try:
        stations = _Stations(menu)
    except LookupError as lack:
        raise BadInput(f"{name}: the menu has no {lack.args[0]}. Add one under [stations].") from None
    for attempt in range(_ATTEMPTS):
        if grid := _attempt(Dice(seed, attempt), options, stations):
            return menu.model_dump() | {"name": name, "about": _ABOUT[options.handover], "grid": grid}
    raise BadInput(
        f"{name}: none of {_ATTEMPTS} maps had space for the stations and the chefs, with each dish ready "
        "within its deadline. Give another size, or fewer chefs."
    )


class _Stations:
    """The stations that a menu's orders need, by symbol. It raises LookupError if the menu lacks one."""

    def __init__(self, menu: Menu) -> None:
        self.menu = menu
        self._specs = menu.all_stations()
        self.steps = cache(self._steps)
        self.counter = self._find("counter", None, "counter")
        self.plates = self._find("dispenser", PLATE, "dispenser of plates")
        self.window = self._find("window", None, "window")
        ordered = [dish for source in menu.orders.values() for dish in source.dishes or menu.dishes]
        self.dishes = [dish for name, dish in menu.dishes.items() if name in ordered or not ordered]
        used = {symbol for dish in self.dishes for part in dish.parts for symbol, _ in self.steps(part)}
        self.stores, self.boards, self.cookers = (
            [spec.symbol for spec in self._specs.values() if spec.kind == kind and spec.symbol in used]
            for kind in ("dispenser", "board", "cooker")
        )
        self.bins = [spec.symbol for spec in self._specs.values() if spec.kind == "bin"][:1]
        self.shelves = [spec.symbol for spec in self._specs.values() if spec.item == EXTINGUISHER][:1]

    def _steps(self, food: str) -> list[tuple[str, int]]:
        """The stations that one chef visits in turn to make a food, with the ticks of work or waiting."""
        if (recipe := self.menu.recipes.get(food)) is None:
            return [(self._find("dispenser", food, f"dispenser of {food}"), 0)]
        station = self._specs[recipe.station].symbol
        steps = [step for part in recipe.takes for step in (*self.steps(part), (station, 0))]
        # Recipes within recipes multiply, and more steps than the game has ticks are too many anyway.
        return [*steps[: self.menu.ticks], (station, recipe.ticks)]

    def _find(self, kind: str, item: str | None, noun: str) -> str:
        for spec in self._specs.values():
            if (spec.kind, spec.item) == (kind, item):
                return spec.symbol
        raise LookupError(noun)


def _attempt(dice: Dice, options: GeneratorOptions, stations: _Stations) -> list[str] | None:
    split, extra = options.handover != "none", (options.chefs - 1) // 2
    width, height = options.size or (dice.between(6, 9) + split + extra, dice.between(5, 7) + extra // 2)
    seats = [range(room, options.chefs, 1 + split) for room in range(1 + split)]
    if (rooms := draw_rooms(dice, width, height, [len(each) for each in seats])) is None:
        return None
    hatch = around(rooms[0]) & around(rooms[1]) if split else set()
    if split and len(hatch) < _HATCH:
        return None
    cells: dict[Pos, str] = {}
    for room, sharing, symbols in zip(rooms, seats, _dealt(dice, options, stations), strict=True):
        places = dice.shuffled(around(room) - room - hatch)
        if len(places) < len(symbols) + _SPARE:
            return None
        cells |= dict(zip(places, symbols, strict=False)) | dict.fromkeys(room, ".")
        cells |= {pos: str(seat + 1) for pos, seat in zip(dice.shuffled(room), sharing, strict=False)}
    if not _is_in_time(stations, cells, Room(hatch.union(*rooms))):
        return None
    return ["".join(cells.get((x, y), stations.counter) for x in range(width)) for y in range(height)]


def _dealt(dice: Dice, options: GeneratorOptions, stations: _Stations) -> list[list[str]]:
    """The stations of each room. Every one that is needed is somewhere, and counters join the rooms."""

    def several(symbols: Sequence[str]) -> list[str]:
        return [each for each in symbols for _ in range(dice.between(1, 2) + (options.chefs - 1) // 2)]

    def some_of(symbols: Sequence[str]) -> list[str]:
        return [each for each in symbols if dice.between(0, 2) == 0]

    boards, cooking = several(stations.boards), several(stations.cookers) + stations.shelves + stations.bins
    plates, window = [stations.plates], [stations.window]
    if options.handover == "none":
        return [stations.stores + some_of(stations.stores) + boards + cooking + plates + window]
    if options.handover == "some":
        here, there = dice.pick(((plates, window), (window, plates), ([], plates + window)))
        rooms = [stations.stores + boards + cooking + here, there]
        # With plates, a window and foods of its own, the far room might need no handover.
        rooms[1] += some_of(stations.stores + stations.boards) if here else []
    else:
        rooms = [cooking + window, stations.stores + plates]
        rooms[dice.between(0, 1)] += boards
    rooms[1] += stations.bins
    return rooms[:: dice.pick((1, -1))]


def _is_in_time(stations: _Stations, cells: Mapping[Pos, str], floor: Room) -> bool:
    """Whether each dish meets its deadline, even if its steps are walked and waited for one after another.

    The hatch counts as floor here, since an item that is handed over goes on from its other side.
    """
    menu = stations.menu
    places = {symbol: pos for pos, symbol in sorted(cells.items()) if pos not in floor}
    steps = {symbol: steps_from(around([pos]), floor) for symbol, pos in places.items()}
    for dish in stations.dishes:
        tour = [step for part in dish.parts for step in (*stations.steps(part), (stations.plates, 0))]
        ticks, last = 0, stations.window
        for symbol, wait in (*tour, (stations.window, 0)):
            walk = min(steps[last][pos] for pos in around([places[symbol]]) if pos in floor)
            ticks, last = ticks + walk + 2 + wait, symbol  # One tick to turn, and one to interact.
        if ticks > min(dish.deadline or menu.ticks, menu.ticks):
            return False
    return True
