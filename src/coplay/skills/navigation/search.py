"""The quickest path in space and time for one chef, around the paths of others.

A set of cells is an integer, as in `floor`, and so is each cell of a path.
"""

from collections.abc import Sequence
from functools import lru_cache, partial, reduce
from operator import and_, eq, or_
from typing import NamedTuple

from coplay.skills.navigation.floor import FAR, Floor
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import Pos

Leg = tuple[Pos, int, int]
"""A station, the ticks until it can be used, and the interactions there."""


class Walker(NamedTuple):
    """A chef as the path search sees it."""

    pos: Pos
    faced: Pos
    legs: tuple[Leg, ...]
    """A walker with none only keeps out of the way."""
    pause: int = 0
    """Ticks for which it is expected to stand still first."""
    stubborn: bool = False
    """Where it is all the same, this one is not the one to give way."""
    defers: bool = False
    """It waits for another chef's work, and so chooses after those who do not."""
    slowness: int = 1
    """The ticks that it takes for each step, when it goes its own way."""


class Path(NamedTuple):
    """One walker's way through space and time."""

    cells: tuple[int, ...]
    """Where the walker is after each tick, from 0."""
    first_use: int
    """The tick in which it first uses a station, or FAR."""
    cost: int
    area: int
    """All of its cells."""


new_path = partial(tuple.__new__, Path)


class Traffic:
    """The paths chosen so far."""

    def __init__(self, floor: Floor) -> None:
        self._floor, self._spread = floor, floor.spread
        self.follows = floor.world.kitchen.movement == "all_or_none"
        self.paths: list[Sequence[int]] = []
        self.taken: list[int] = []

    def add(self, cells: Sequence[int]) -> None:
        self.paths.append(cells)
        taken = self.taken
        taken += [0] * (len(cells) + 1 - len(taken))
        for held in (cells,) if self.follows else (cells, [0, *cells], cells[1:]):
            taken[: len(held)] = map(or_, taken, held)

    def holding(self, starts: Sequence[tuple[int, int]]) -> "Traffic":
        """A copy in which each of these cells is taken for so many ticks from the start."""
        copy = Traffic(self._floor)
        copy.paths, copy.taken = self.paths, self.taken.copy()
        for cell, ticks in starts:
            ticks += 1 if self.follows else 2
            copy.taken += [0] * (ticks - len(copy.taken))
            for tick in range(ticks):
                copy.taken[tick] |= cell
        return copy

    def step(self, cells: int, tick: int) -> int:
        """Where a walker who is somewhere in `cells` after `tick` can be one tick later."""
        if tick + 1 >= len(self.taken):
            return self._spread(cells)
        taken = self.taken[tick + 1]
        after = self._spread(cells) & ~taken
        for path in self.paths if taken & cells else ():
            swaps = tick + 1 < len(path) and path[tick + 1] & cells and path[tick] & after
            if swaps and not self._spread(cells & ~path[tick + 1]) & path[tick]:
                after &= ~path[tick]
        return after

    def is_free(self, cell: int, tick: int, ticks: int) -> bool:
        return not reduce(or_, self.taken[tick + 1 : tick + 1 + ticks], 0) & cell

    def back(self, layers: list[int], start: int, end: int, avoid: list[int]) -> list[int]:
        """One way through the layers that begin at tick `start`, to `end` a tick after the last of them."""
        cells, here, tick = [end], end, start + len(layers)
        for layer in reversed(layers):
            tick -= 1
            if not layer & here:
                choice = layer & self._spread(here)
                if choice & (choice - 1):  # There are several.
                    for path in self.paths:
                        if tick + 1 < len(path) and path[tick] == here:
                            choice &= ~path[tick + 1]
                    if tick < len(avoid):
                        choice = choice & ~avoid[tick] or choice
                here = choice & -choice
            cells.append(here)
        return cells[::-1]


def _leg(
    floor: Floor, traffic: Traffic, cells: list[int], leg: Leg, facing: bool, avoid: list[int]
) -> list[int] | None:
    """The path so far, carried on to the tick in which the station can first be used."""
    station, ready, work = leg
    tick = start = len(cells) - 1
    if facing and tick >= ready and traffic.is_free(cells[-1], tick, work):
        return cells
    sides, now = floor.approaches[station], cells[-1]
    layers = [now]
    while True:
        if tick + 1 >= ready:
            for side, run_up in sides:
                if (
                    now & run_up
                    and traffic.step(now & run_up, tick) & side
                    and traffic.is_free(side, tick, work + 1)
                ):
                    layers[-1] &= run_up
                    return cells[:-1] + traffic.back(layers, start, side, avoid)
        after = traffic.step(now, tick)
        tick += 1
        if not after or (after == now and tick > max(len(traffic.taken), ready)):
            return None
        layers.append(now := after)


def _part_way(traffic: Traffic, cells: list[int], goal: int, avoid: list[int]) -> list[int] | None:
    """The path so far, carried on to the first of some cells."""
    start, layers = len(cells) - 1, [cells[-1]]
    while not (ends := layers[-1] & goal):
        tick = start + len(layers) - 1
        after = traffic.step(layers[-1], tick)
        if not after or (after == layers[-1] and tick >= len(traffic.taken)):
            return None
        layers.append(after)
    return cells[:-1] + traffic.back(layers[:-1], start, ends & -ends, avoid)


def _aside(floor: Floor, traffic: Traffic, cells: list[int], park: bool) -> list[int] | None:
    """The path so far, carried on to keep clear of all the others."""
    start, here = len(cells) - 1, cells[-1]
    crossed = reduce(or_, traffic.taken[start + 1 :], 0)
    park = park and bool(here & floor.workplaces)
    if not here & crossed and not park:
        return cells
    layers = [here]
    for tick in range(start, max(len(traffic.taken), start + 2)):
        layers.append(traffic.step(layers[-1], tick))
    if not (ends := layers.pop()):
        return None
    ends = ends & ~crossed or ends
    if park:
        ends = ends & ~floor.workplaces & floor.spread(floor.spread(here)) or ends
    near = here
    while not near & ends:
        near = floor.spread(near)
    return cells[:-1] + traffic.back(layers, start, near & ends & -(near & ends), [])


def path_of(floor: Floor, traffic: Traffic, walker: Walker, avoid: list[int]) -> Path | None:
    """The walker's quickest path, or None if it has none. Of equal ones, it takes one clear of `avoid`."""
    cells: list[int] | None = [floor.bit(walker.pos)] * (walker.pause + 1)
    pos, faced = walker[:2]
    uses: list[int] = []
    for leg in walker.legs:
        ticks, end = floor.trips[pos, leg[0]]
        if cells is None or (uses and ticks > WEIGHTS.path_ticks):
            break
        if ticks > WEIGHTS.path_ticks:
            cells = _part_way(traffic, cells, floor.ring(pos, leg[0], WEIGHTS.path_ticks), avoid)
            return _path(cells, [len(cells) - 1 + ticks - WEIGHTS.path_ticks]) if cells else None
        if (cells := _leg(floor, traffic, cells, leg, faced == leg[0], avoid)) is None:
            return None
        uses.append(len(cells) - 1)
        cells, pos, faced = cells + cells[-1:] * leg[2], end, leg[0]
    if cells is None or (whole := _aside(floor, traffic, cells, not uses)) is None:
        return None
    return _path(cells if uses else whole, uses)


@lru_cache(maxsize=4000)
def path_alone(floor: Floor, walker: Walker, /) -> Path:
    """The walker's path with nobody in the way, from the floor's tables."""
    pos, faced, legs, pause, _, _, slowness = walker
    cells = [floor.bit(pos)] * (pause + 1)
    uses: list[int] = []
    if not legs:
        return _path(_aside(floor, Traffic(floor), cells, True) or cells, [])
    for station, ready, work in legs:
        if slowness > 1:
            work = work * slowness + WEIGHTS.slow_linger
        if faced != station:
            ticks, end = floor.trips[pos, station]
            if ticks > WEIGHTS.path_ticks and uses:
                break
            walk = floor.walks[pos, station]
            cells += walk[1:] if slowness == 1 else _slowly(walk, slowness)
            if ticks > WEIGHTS.path_ticks:
                return _path(cells, [pause + ticks])
            pos, faced = end, station
        arrival = len(cells) - 1
        uses.append(use := ready if ready > arrival else arrival)
        cells += cells[-1:] * (use - arrival + work)
    return _path(cells, uses)


def _slowly(walk: tuple[int, ...], slowness: int) -> list[int]:
    """The cells after the first of a walk whose steps take so many ticks, of which the first is half over."""
    return [cell for cell in walk for _ in range(slowness)][slowness - slowness // 2 : 1 - slowness]


def _path(cells: list[int], uses: list[int]) -> Path:
    first_use, cost = (uses[0], uses[-1]) if uses else (FAR, 0)
    return new_path((tuple(cells), first_use, cost, reduce(or_, cells)))


def timeline(path: Path, ticks: int) -> tuple[tuple[int, ...], int]:
    """A walker's cell in each of the next ticks, and all those cells.

    One with no job stays where its path ends. Where any other goes then is not known.
    """
    cells, first_use, _, area = path
    if len(cells) > ticks + 1:
        return cells[: ticks + 1], reduce(or_, cells[: ticks + 1])
    return (cells + cells[-1:] * (ticks + 1 - len(cells)) if first_use == FAR else cells), area


def meet(one: tuple[int, ...], other: tuple[int, ...], follows: bool) -> bool:
    """Whether two timelines collide. With `follows`, a cell may be entered as it is left."""
    if any(map(eq, one, other)):
        return True
    behind, ahead = map(eq, one[1:], other), map(eq, one, other[1:])
    return any(map(and_, behind, ahead)) if follows else any(behind) or any(ahead)
