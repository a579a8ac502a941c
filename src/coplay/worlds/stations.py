"""What one interaction does at each kind of station."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from coplay.files.frozen import FrozenDict
from coplay.worlds.kitchen import StationKind
from coplay.worlds.state import BATCH, BURNT, EXTINGUISHER, PLATE, EventKind, Item, Mix


class Making(NamedTuple):
    food: str
    ticks: int


def growth(goals: Iterable[Mix]) -> Mapping[Mix, frozenset[str]]:
    """For each part of a goal that is not yet a whole one, the foods that keep it on the way to a goal."""
    nexts: dict[Mix, set[str]] = {}
    for goal in goals:
        for size in range(1, len(goal) + 1):
            for mix in set(combinations(goal, size)):
                for index, food in enumerate(mix):
                    nexts.setdefault(mix[:index] + mix[index + 1 :], set()).add(food)
    return FrozenDict((mix, frozenset(foods)) for mix, foods in nexts.items())


@dataclass(frozen=True, slots=True, eq=False)
class Station:
    """A type of station. Every cell with its symbol shares this one object."""

    name: str
    kind: StationKind
    item: str | None
    auto_start: bool
    burns_after: int | None
    douse: int
    by_hand: frozenset[str]
    """A cooker's results that another recipe takes. Empty hands can lift these out."""
    makes: Mapping[Mix, Making]
    """A board's or a cooker's recipes, by what they take."""
    accepts: Mapping[Mix, frozenset[str]]
    """What a cooker with this mix in it still takes. A full one has no entry."""
    plate_accepts: Mapping[Mix, frozenset[str]]
    """What a plate with this mix on it still takes."""
    takes_plates: bool = False


class Use(NamedTuple):
    """The effect of an interaction: what is then in the hands and on the station, and its event."""

    held: Item | None
    there: Item | None
    kind: EventKind
    item: Item
    into: Item | None = None


def use(station: Station, held: Item | None, there: Item | None, tick: int, new_id: int) -> Use | None:
    """Work out what one interaction does.

    Args:
        station: The station that the chef faces.
        held: What the chef holds.
        there: What is on the station.
        tick: The tick being played.
        new_id: The id for a new item.

    Returns:
        The effect, or None if nothing happens.
    """
    return _USES[station.kind](station, held, there, tick, new_id)


def started(station: Station, batch: Item, tick: int) -> Item:
    food, ticks = station.makes[batch.mix]
    return Item(batch.id, food, batch.parts, batch.mix, due=tick + ticks)


def _fits(station: Station, plate: Item, part: Item) -> bool:
    return plate.name == PLATE and part.name in station.plate_accepts.get(plate.mix, ())


def _counter(station: Station, held: Item | None, there: Item | None, tick: int, new_id: int) -> Use | None:
    if held is None:
        return there and Use(there, None, "took", there)
    if there is None:
        return Use(None, held, "put", held)
    if _fits(station, held, there):
        plate = held.adding(there)
        return Use(plate, None, "plated", there, plate)
    if _fits(station, there, held):
        plate = there.adding(held)
        return Use(None, plate, "plated", held, plate)
    return None


def _dispenser(station: Station, held: Item | None, there: Item | None, tick: int, new_id: int) -> Use | None:
    if held is not None or station.item is None:
        return None
    item = Item(new_id, station.item)
    return Use(item, None, "fetched", item)


def _board(station: Station, held: Item | None, there: Item | None, tick: int, new_id: int) -> Use | None:
    if there is None:
        return Use(None, held, "loaded", held) if held and (held.name,) in station.makes else None
    making = station.makes.get((there.name,))
    if held is not None or making is None:
        return _counter(station, held, there, tick, new_id)
    if there.work + 1 < making.ticks:
        item = Item(there.id, there.name, work=there.work + 1)
        return Use(None, item, "worked", item)
    item = Item(there.id, making.food)
    return Use(None, item, "made", item)


def _cooker(station: Station, held: Item | None, there: Item | None, tick: int, new_id: int) -> Use | None:
    if there is None or there.name == BATCH:
        if held is None:
            if there is None or station.auto_start or there.mix not in station.makes:
                return None
            batch = started(station, there, tick)
            return Use(None, batch, "started", batch)
        if held.name not in station.accepts.get(there.mix if there else (), ()):
            return None
        batch = (there or Item(new_id, BATCH)).adding(held)
        return Use(None, batch, "loaded", held, batch)
    done = there.due is None or tick >= there.due
    food = Item(there.id, there.name, there.parts, there.mix)
    if held is None:
        return Use(food, None, "took", food) if done and there.name in station.by_hand else None
    if there.fire:
        if held.name != EXTINGUISHER:
            return None
        doused = there._replace(fire=there.fire - 1)
        return Use(held, doused, "doused", doused)
    if held.name != PLATE or not done:
        return None
    if held.parts and there.name != BURNT and not _fits(station, held, there):
        return None
    plate = held.adding(food)
    return Use(plate, None, "plated", food, plate)


def _window(station: Station, held: Item | None, there: Item | None, tick: int, new_id: int) -> Use | None:
    return Use(None, None, "served", held) if held and held.name == PLATE and held.parts else None


def _bin(station: Station, held: Item | None, there: Item | None, tick: int, new_id: int) -> Use | None:
    if held is None or held.name == EXTINGUISHER:
        return None
    if held.name == PLATE and not station.takes_plates:
        return Use(Item(held.id, PLATE), None, "binned", held) if held.parts else None
    return Use(None, None, "binned", held)


_USES: dict[StationKind, Callable[[Station, Item | None, Item | None, int, int], Use | None]] = {
    "counter": _counter,
    "dispenser": _dispenser,
    "board": _board,
    "cooker": _cooker,
    "window": _window,
    "bin": _bin,
}
