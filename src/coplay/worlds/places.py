"""Places, named as a cook would: `left pot`, `counter near bread`, `shared counter`, `pan 5,6`."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from coplay.files.settings import suggest
from coplay.worlds.state import STEPS, Pos
from coplay.worlds.world import World

Side = Literal["left", "right", "top", "bottom", "middle", "shared"]
SIDES: tuple[Side, ...] = get_args(Side)

NEARBY = 2
"""How many steps further than the nearest counter another may be and still be near, as that may be full."""

_PLACE = re.compile(
    rf"(?:(?P<side>{'|'.join(SIDES)}) )?(?P<station>.+?)"
    r"(?: near (?P<near>.+)| (?P<x>\d{1,3}) ?, ?(?P<y>\d{1,3}))?"
)


class Place(NamedTuple):
    """The stations of one name, narrowed by a side, by what they are near, or to one cell."""

    station: str
    side: str = ""
    near: str = ""
    pos: Pos | None = None

    def __str__(self) -> str:
        if self.pos is not None:
            return f"{self.station} {self.pos[0]},{self.pos[1]}"
        return f"{self.side} {self.station}".strip() + (f" near {self.near}" if self.near else "")


def split_place(text: str) -> Place:
    """The parts of a place as it is written, unchecked against any kitchen."""
    found = _PLACE.fullmatch(" ".join(text.lower().split()))
    if found is None:
        return Place("")
    pos = (int(found["x"]), int(found["y"])) if found["x"] else None
    station, near = (name.replace(" ", "_") for name in (found["station"], found["near"] or ""))
    return Place(station, "" if pos else found["side"] or "", near, pos)


def parse_place(text: str, world: World) -> Place:
    """The place that a text names.

    Args:
        text: `[SIDE] STATION [near STATION]` or `STATION x,y`, with the kitchen's own station names.
        world: The kitchen.

    Raises:
        ValueError: The kitchen has no such station, or none that fits.
    """
    place, names = split_place(text), station_names(world)
    if (whole := f"{place.side}_{place.station}") in names:
        place = place._replace(station=whole, side="")
    for name in (place.station, place.near or place.station):
        if name not in names:
            raise ValueError(f"{name!r} is not a station in {world.name}. {suggest(name, names)}")
    if not _fitting(place, world):
        raise ValueError(f"{world.name} has no {place}")
    return place


@lru_cache(maxsize=1024)
def cells_of(place: str, world: World) -> tuple[Pos, ...]:
    """The cells that fit a place, best first. Raises ValueError, as `parse_place` does, if there is none."""
    return _fitting(parse_place(place, world), world)


def place_of(pos: Pos, world: World) -> str:
    """The plainest name that fits the station in this cell and no other: `pot`, `left pot` or `pot 3,0`."""
    name = world.stations[pos].name
    places = [Place(name), *(Place(name, side) for side in SIDES)]
    places += [Place(name, near=other) for other in station_names(world) if other != name]
    return str(next((each for each in places if _fitting(each, world) == (pos,)), Place(name, pos=pos)))


def station_names(world: World) -> tuple[str, ...]:
    """The names of the stations that stand beside some floor."""
    return tuple(dict.fromkeys(world.stations[pos].name for pos, _ in _usable(world)))


def stations_within_reach(start: Pos, world: World) -> tuple[Pos, ...]:
    """The stations that a chef who stands on this floor cell can walk to and use."""
    room = next(room for room in _rooms(world) if start in room)
    return tuple(pos for pos, rooms in _usable(world) if room in rooms)


def _fitting(place: Place, world: World) -> tuple[Pos, ...]:
    cells = [pos for pos, _ in _usable(world) if world.stations[pos].name == place.station]
    if place.pos is not None or not cells:
        return tuple(pos for pos in cells if pos == place.pos)
    if place.side:
        cells = _on_side(cells, place.side, world)
    if place.near and cells:
        marks = [pos for pos, _ in _usable(world) if world.stations[pos].name == place.near]
        steps = {(x, y): min(abs(x - mx) + abs(y - my) for mx, my in marks) for x, y in cells}
        limit = min(steps.values()) + NEARBY * (world.stations[cells[0]].kind == "counter")
        cells = sorted((pos for pos in cells if steps[pos] <= limit), key=steps.__getitem__)
    return tuple(cells)


def _on_side(cells: list[Pos], side: str, world: World) -> list[Pos]:
    def from_centre(pos: Pos) -> int:
        return abs(2 * pos[0] - world.width + 1) + abs(2 * pos[1] - world.height + 1)

    if side == "shared":
        return sorted(
            (pos for pos, rooms in _usable(world) if len(rooms) > 1 and pos in cells), key=from_centre
        )
    if side == "middle" and world.stations[cells[0]].kind == "counter":
        inner = [(x, y) for x, y in cells if 0 < x < world.width - 1 and 0 < y < world.height - 1]
        if inner:
            return sorted(inner, key=from_centre)
    sum_x, sum_y = map(sum, zip(*cells, strict=True))
    ranks = {
        (x, y): {"left": x, "right": -x, "top": y, "bottom": -y}.get(
            side, abs(x * len(cells) - sum_x) + abs(y * len(cells) - sum_y)
        )
        for x, y in cells
    }
    best = min(ranks.values())
    return [pos for pos in cells if ranks[pos] == best]


@lru_cache(maxsize=64)
def _rooms(world: World) -> tuple[frozenset[Pos], ...]:
    """Each stretch of floor that a chef can walk over."""
    rooms: list[frozenset[Pos]] = []
    left = set(world.floor)
    while left:
        room = [min(left)]
        left.remove(room[0])
        for pos in room:
            ahead = left.intersection(world.moves[pos].values())
            left -= ahead
            room += ahead
        rooms.append(frozenset(room))
    return tuple(rooms)


@lru_cache(maxsize=64)
def _usable(world: World) -> tuple[tuple[Pos, tuple[frozenset[Pos], ...]], ...]:
    """Each station with floor beside it, and the rooms of that floor."""
    found = (
        ((x, y), tuple(r for r in _rooms(world) if any((x + dx, y + dy) in r for dx, dy in STEPS.values())))
        for x, y in world.stations
    )
    return tuple((pos, rooms) for pos, rooms in found if rooms)
