"""The part of a kitchen that one chef can walk to, and the way to each of its stations."""

from functools import lru_cache

from coplay.worlds.state import Pos
from coplay.worlds.world import World

UNREACHABLE = 10_000


class Room:
    """The floor that is joined to a cell, and the stations beside that floor."""

    def __init__(self, world: World, cell: Pos) -> None:
        self._world = world
        self.cells = frozenset(steps_from(world, (cell,), frozenset()))
        self.stations = {
            pos: world.stations[pos]
            for pos in sorted({ahead for cell in self.cells for ahead in world.faced[cell].values()})
            if pos in world.stations
        }
        elsewhere = {ahead for cell in world.floor - self.cells for ahead in world.faced[cell].values()}
        counters = self.of_kind("counter")
        self.hatches = tuple(pos for pos in counters if pos in elsewhere)
        """The counters that another room can reach too."""
        self.counters = tuple(pos for pos in counters if pos not in elsewhere)
        self.windows, self.bins = self.of_kind("window"), self.of_kind("bin")

    def of_kind(self, kind: str) -> tuple[Pos, ...]:
        return tuple(pos for pos, station in self.stations.items() if station.kind == kind)

    def named(self, name: str) -> tuple[Pos, ...]:
        return tuple(pos for pos, station in self.stations.items() if station.name == name)

    def dispensers(self, item: str) -> tuple[Pos, ...]:
        return tuple(pos for pos in self.of_kind("dispenser") if self.stations[pos].item == item)

    def steps_to(self, station: Pos, blocked: frozenset[Pos] = frozenset()) -> dict[Pos, int]:
        """From each cell, the steps to a cell beside the station, round the blocked cells."""
        beside = (
            cell for cell in sorted(self.cells - blocked) if station in self._world.faced[cell].values()
        )
        return steps_from(self._world, tuple(beside), blocked)

    def nearest(self, cell: Pos, stations: tuple[Pos, ...]) -> Pos:
        return min(stations, key=lambda station: self.steps_to(station).get(cell, UNREACHABLE))


@lru_cache(maxsize=2048)
def steps_from(world: World, starts: tuple[Pos, ...], blocked: frozenset[Pos], /) -> dict[Pos, int]:
    """Breadth-first search. Do not change the result."""
    steps, queue = dict.fromkeys(starts, 0), list(starts)
    for cell in queue:
        for near in world.moves[cell].values():
            if near not in steps and near not in blocked:
                steps[near] = steps[cell] + 1
                queue.append(near)
    return steps
