"""Distances and rooms of a kitchen, worked out when first asked for and then kept.

A set of cells is an integer with one bit a cell, so that a whole frontier spreads in a few shifts.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, TypeVar

from coplay.files.frozen import FrozenDict
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import STEPS, Action, Chef, Pos
from coplay.worlds.world import World

FAR = 100_000
"""The distance to what cannot be reached."""

FACING = {step: action for action, step in STEPS.items()}

Pose = tuple[Pos, Action]
"""Where a chef stands, and which way it faces."""

Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(FrozenDict[Key, Value]):
    """The results of a pure function. It forgets all of them when it is full, so that memory stays flat."""

    def __init__(self, work: Callable[[Key], Value], limit: int = 50_000) -> None:
        self._work, self._limit = work, limit

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._limit:
            dict.clear(self)
        dict.__setitem__(self, key, value := self._work(key))
        return value


class Route(NamedTuple):
    """A run of stations. It ends before the first that cannot be reached."""

    stations: tuple[Pos, ...]
    used: tuple[int, ...]
    """The ticks from the start until each has been used."""
    end: Pos


class Floor:
    """The cells that chefs can walk on: those of the world, less any that are taken to be walls."""

    def __init__(self, world: World, walls: tuple[Pos, ...] = ()) -> None:
        self.world = world
        self.cells = world.floor.difference(walls)
        self._row = world.width + 1
        self.all = self.mask(self.cells)
        self._steps = {dy * self._row + dx: action for action, (dx, dy) in STEPS.items()}
        self.approaches: Memo[Pos, tuple[tuple[int, int], ...]] = Memo(self._approaches)
        """For a station: each side of it, with its `run_up`."""
        self.sides: Memo[Pos, tuple[Pos, ...]] = Memo(self._sides)
        """The cells next to a station or a cell."""
        self.trips: Memo[tuple[Pos, Pos], tuple[int, Pos]] = Memo(self._trip)
        """From a cell to a station not yet faced: the ticks until it is faced, and the cell then stood on."""
        self.distances: Memo[tuple[Pose, tuple[Pos, ...]], tuple[int, ...]] = Memo(self._distances, 5000)
        """For a pose and some stations: the ticks until each is faced."""
        self.closest: Memo[tuple[Pos, tuple[Pos, ...]], tuple[int, Pos, Pos]] = Memo(self._closest)
        """From a cell to the nearest of some stations: the ticks, the cell then stood on, and the station."""
        self.counters_near: Memo[Pos, tuple[Pos, ...]] = Memo(self._counters_near, 1000)
        """The nearest few counters that can be reached from a cell, nearest first."""
        self.counters_in: Memo[int, tuple[Pos, ...]] = Memo(self._counters_in)
        """All the counters of a room."""
        self.walks: Memo[tuple[Pos, Pos], tuple[int, ...]] = Memo(self._walk, 5000)
        """From a cell to a station not yet faced: the cell after each tick, as far as paths are planned."""
        self.routes: Memo[tuple[Pos, Pos, tuple[tuple[Pos, ...], ...]], Route] = Memo(self._route)
        """From a cell and what is faced there, by the nearest station of each group in turn."""
        self.shortcuts: Memo[tuple[Pos, tuple[Pos, ...]], tuple[Pos, ...]] = Memo(self._shortcuts)
        """The counters across which an item gets from a place to some stations sooner than on foot."""
        self._gaps: Memo[tuple[Pos, tuple[Pos, ...]], int] = Memo(self._gap)
        self._rings: Memo[tuple[Pos, Pos], list[int]] = Memo(lambda key: [self.run_up(*key)], 1000)
        """For a side and its station: the cells from which it is faced within 1, 2, 3 and more ticks."""

        room: dict[Pos, int] = {}
        self._in_order = sorted(self.cells)
        for number, cell in enumerate(self._in_order):
            if cell not in room:
                room |= dict.fromkeys(self._flood(cell), number)
        self.room = FrozenDict(room)
        """Cells have the same number if a chef can walk between them."""
        self.rooms_at = FrozenDict(
            {pos: frozenset(map(room.__getitem__, self.sides[pos])) for pos in world.stations}
        )
        usable = [(pos, station) for pos, station in world.stations.items() if self.rooms_at[pos]]
        self.named = _grouped((station.name, pos) for pos, station in usable)
        self.of_kind = _grouped((station.kind, pos) for pos, station in usable)
        self.dispensers = _grouped((s.item, pos) for pos, s in usable if s.kind == "dispenser" and s.item)
        self.equipment = tuple(sorted(pos for pos, station in usable if station.kind != "counter"))
        """The stations other than counters."""
        self.counters = FrozenDict(dict.fromkeys(self.of_kind.get("counter", ())))
        self.hatches = tuple(pos for pos in self.counters if len(self.rooms_at[pos]) > 1)
        """Counters between rooms."""
        self.islands = FrozenDict({pos: None for pos in self.counters if len(self.sides[pos]) > 1})
        """Counters with more than one side."""
        self.workplaces = self.mask(
            side for pos, station in usable if station.kind != "counter" for side in self.sides[pos]
        )

    def corner(self, cell: Pos) -> Pos:
        """The one cell that stands for the room of this one."""
        return self._in_order[self.room[cell]]

    def bit(self, cell: Pos) -> int:
        return 1 << (cell[1] * self._row + cell[0])

    def step(self, start: int, end: int) -> Action:
        """The action that leads from one cell to the next."""
        return self._steps[end.bit_length() - start.bit_length()]

    def mask(self, cells: Iterable[Pos]) -> int:
        return sum(map(self.bit, set(cells)))

    def spread(self, cells: int) -> int:
        """These cells, and those one step from them."""
        return (cells | cells << 1 | cells >> 1 | cells << self._row | cells >> self._row) & self.all

    def ticks(self, chef: Chef, station: Pos) -> int:
        """How long this chef needs to face the station, with nobody in the way."""
        pos, facing, _ = chef
        return 0 if self.world.faced[pos][facing] == station else self.trips[pos, station][0]

    def gap(self, start: Pos, stations: tuple[Pos, ...]) -> int:
        """The ticks from the best side of one station to the nearest of some others."""
        return self._gaps[start, stations]

    def run_up(self, side: Pos, station: Pos) -> int:
        """The cells from which one action leaves a chef on this side, facing the station."""
        behind = (2 * side[0] - station[0], 2 * side[1] - station[1])
        return self.bit(side) | (self.bit(behind) if behind in self.cells else 0)

    def _approaches(self, station: Pos) -> tuple[tuple[int, int], ...]:
        return tuple((self.bit(side), self.run_up(side, station)) for side in self.sides[station])

    def _gap(self, key: tuple[Pos, tuple[Pos, ...]]) -> int:
        return min((self.closest[side, key[1]][0] for side in self.sides[key[0]]), default=FAR)

    def _sides(self, pos: Pos) -> tuple[Pos, ...]:
        around = ((pos[0] + dx, pos[1] + dy) for dx, dy in STEPS.values())
        return tuple(cell for cell in around if cell in self.cells)

    def _flood(self, start: Pos) -> Iterator[Pos]:
        found, seen = [start], {start}
        for cell in found:
            yield cell
            fresh = [side for side in self.sides[cell] if side not in seen]
            seen.update(fresh)
            found += fresh

    def _counters_near(self, start: Pos) -> tuple[Pos, ...]:
        faced, counters = self.world.faced, self.counters
        around = (pos for cell in self._flood(start) for pos in faced[cell].values() if pos in counters)
        return tuple(dict.fromkeys(islice(around, WEIGHTS.near_counters)))

    def _counters_in(self, room: int) -> tuple[Pos, ...]:
        return tuple(pos for pos in self.counters if room in self.rooms_at[pos])

    def _route(self, key: tuple[Pos, Pos, tuple[tuple[Pos, ...], ...]]) -> Route:
        pos, faced, groups = key
        stations, used, clock = [], [], 0
        for group in groups:
            if faced not in group:
                ticks, pos, faced = self.closest[pos, group]
                if ticks >= FAR:
                    break
                clock += ticks
            clock += 1
            stations.append(faced)
            used.append(clock)
        return Route(tuple(stations), tuple(used), pos)

    def _shortcuts(self, key: tuple[Pos, tuple[Pos, ...]]) -> tuple[Pos, ...]:
        start, targets = key
        cells = (start,) if start in self.cells else self.sides[start]
        direct = min((self.closest[cell, targets][0] for cell in cells), default=0)
        near = [pos for pos in self.counters_near[cells[0]] if pos in self.islands] if cells else []
        near = sorted(near, key=lambda pos: apart(start, pos))[:8]
        ways = [
            (min(self.trips[cell, pos][0] for cell in cells) + self.gap(pos, targets), pos) for pos in near
        ]
        return tuple(pos for ticks, pos in sorted(ways)[:3] if ticks + 1 < direct)

    def ring(self, start: Pos, station: Pos, ticks: int) -> int:
        """The cells that are at least so many ticks nearer to a station than `start` is."""
        total, side = self.trips[start, station]
        return self._rings[side, station][max(total - 1 - ticks, 0)]

    def _distances(self, key: tuple[Pose, tuple[Pos, ...]]) -> tuple[int, ...]:
        (pos, facing), stations = key
        faced, trips = self.world.faced[pos][facing], self.trips
        return tuple([0 if station == faced else trips[pos, station][0] for station in stations])

    def _trip(self, key: tuple[Pos, Pos]) -> tuple[int, Pos]:
        start, station = key
        best, room, here = (FAR, start), self.room.get(start), self.bit(start)
        for side in self.sides[station]:
            if self.room[side] == room:
                rings = self._rings[side, station]
                while not rings[-1] & here:
                    rings.append(self.spread(rings[-1]))
                if (ticks := 1 + bisect_left(rings, 1, key=here.__and__)) < best[0]:
                    best = (ticks, side)
        return best

    def _walk(self, key: tuple[Pos, Pos]) -> tuple[int, ...]:
        ticks, side = self.trips[key]
        cells = [self.bit(key[0])]
        for ring in self._rings[side, key[1]][: ticks - 1][: -WEIGHTS.path_ticks - 1 : -1]:
            nearer = self.spread(cells[-1]) & ring
            cells.append(nearer & -nearer)
        return (*cells, self.bit(side)) if ticks <= WEIGHTS.path_ticks else tuple(cells)

    def _closest(self, key: tuple[Pos, tuple[Pos, ...]]) -> tuple[int, Pos, Pos]:
        start, stations = key
        best = (FAR, start, start)
        for blocks, station in sorted((apart(start, station), station) for station in stations):
            if blocks - 1 > best[0]:
                break
            ticks, end = self.trips[start, station]
            if ticks < best[0]:
                best = (ticks, end, station)
        return best


def apart(one: Pos, other: Pos) -> int:
    """The distance with no walls."""
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def _grouped(pairs: Iterable[tuple[str, Pos]]) -> FrozenDict[str, tuple[Pos, ...]]:
    groups: dict[str, list[Pos]] = {}
    for name, pos in pairs:
        groups.setdefault(name, []).append(pos)
    return FrozenDict({name: tuple(group) for name, group in groups.items()})


@lru_cache(maxsize=64)
def floor_of(world: World, walls: tuple[Pos, ...], /) -> Floor:
    """The distances and rooms of a kitchen, shared by all minds in this process.

    Args:
        world: The kitchen.
        walls: Floor cells to treat as walls, such as those of idle chefs.
    """
    return Floor(world, walls)
