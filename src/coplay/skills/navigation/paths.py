"""Paths in space and time for chefs who are in each other's way.

The chefs take turns in choosing: each takes its quickest path around those chosen before. Every order
of turns is tried and the cheapest is kept. Two minds that agree on the jobs so agree on the paths.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations
from operator import and_, or_
from typing import NamedTuple

from coplay.files.frozen import FrozenDict
from coplay.skills.navigation.deadlock import way_out
from coplay.skills.navigation.floor import FACING, FAR, Floor
from coplay.worlds.state import Action, Pos

_LOST = 1000


Leg = tuple[Pos, int, int]
"""A station, the ticks until it can be used, and the interactions there."""


class Walker(NamedTuple):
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


class Path(NamedTuple):
    cells: tuple[int, ...]
    """Where the walker is after each tick, from 0."""
    first_use: int
    cost: int


class Traffic:
    """The paths chosen so far."""

    def __init__(self, floor: Floor) -> None:
        self._floor = floor
        self.follows = floor.world.kitchen.movement == "all_or_none"
        self.paths: list[Sequence[int]] = []
        self.taken: list[int] = []

    def add(self, cells: Sequence[int]) -> None:
        self.paths.append(cells)
        taken = self.taken
        taken += [0] * (len(cells) + 1 - len(taken))
        for held in (cells,) if self.follows else (cells, [0, *cells], cells[1:]):
            taken[: len(held)] = map(or_, taken, held)

    def step(self, cells: int, tick: int) -> int:
        """Where a walker who is somewhere in `cells` after `tick` can be one tick later."""
        spread = self._floor.spread
        if tick + 1 >= len(self.taken):
            return spread[cells]
        after = spread[cells] & ~self.taken[tick + 1]
        for path in self.paths:
            swaps = tick + 1 < len(path) and path[tick + 1] & cells and path[tick] & after
            if swaps and not spread[cells & ~path[tick + 1]] & path[tick]:
                after &= ~path[tick]
        return after

    def is_free(self, cell: int, tick: int, ticks: int) -> bool:
        return not any(map(cell.__and__, self.taken[tick + 1 : tick + 1 + ticks]))

    def back(self, layers: list[int], start: int, end: int, avoid: list[int]) -> list[int]:
        """One way through the layers that begin at tick `start`, to `end` a tick after the last of them."""
        cells = [end]
        for index in range(len(layers) - 1, -1, -1):
            here, tick = cells[-1], start + index
            choice = layers[index] & here
            if not choice:
                choice = layers[index] & self._floor.spread[here]
                for path in self.paths:
                    if tick + 1 < len(path) and path[tick] == here:
                        choice &= ~path[tick + 1]
                if tick < len(avoid):
                    choice = choice & ~avoid[tick] or choice
            cells.append(choice & -choice)
        return cells[::-1]


def _leg(
    floor: Floor, traffic: Traffic, cells: list[int], leg: Leg, facing: bool, avoid: list[int]
) -> list[int] | None:
    """The path so far, carried on to the tick in which the station can first be used."""
    station, ready, work = leg
    tick = start = len(cells) - 1
    if facing and tick >= ready and traffic.is_free(cells[-1], tick, work):
        return cells
    sides = floor.approaches[station]
    layers = [cells[-1]]
    while True:
        now = layers[-1]
        if tick + 1 >= ready:
            for side, run_up in sides:
                arrives = now & run_up and traffic.step(now & run_up, tick) & side
                if arrives and traffic.is_free(side, tick, work + 1):
                    layers[-1] &= run_up
                    return cells[:-1] + traffic.back(layers, start, side, avoid)
        after = traffic.step(now, tick)
        tick += 1
        if not after or (after == now and tick > max(len(traffic.taken), ready)):
            return None
        layers.append(after)


def _aside(floor: Floor, traffic: Traffic, cells: list[int], park: bool) -> list[int] | None:
    """The path so far, carried on to keep clear of all the others."""
    start, here = len(cells) - 1, cells[-1]
    crossed = 0
    for taken in traffic.taken[start + 1 :]:
        crossed |= taken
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
        ends = ends & ~floor.workplaces & floor.spread[floor.spread[here]] or ends
    near = here
    while not near & ends:
        near = floor.spread[near]
    return cells[:-1] + traffic.back(layers, start, near & ends & -(near & ends), [])


def _path(floor: Floor, traffic: Traffic, walker: Walker, avoid: list[int]) -> Path | None:
    cells: list[int] | None = [floor.bit(walker.pos)] * (walker.pause + 1)
    faced, uses = walker.faced, []
    for leg in walker.legs:
        if cells is None or (cells := _leg(floor, traffic, cells, leg, faced == leg[0], avoid)) is None:
            return None
        uses.append(len(cells) - 1)
        cells, faced = cells + cells[-1:] * leg[2], leg[0]
    if cells is None or (whole := _aside(floor, traffic, cells, not uses)) is None:
        return None
    return Path(tuple(cells), uses[0], uses[-1]) if uses else Path(tuple(whole), FAR, 0)


@lru_cache(maxsize=4000)
def _alone(floor: Floor, walker: Walker, /) -> Path | None:
    return _path(floor, Traffic(floor), walker, [])


def _if_clear(alone: list[Path | None]) -> list[Path] | None:
    """These paths, if no two of them come to one cell within a tick of each other."""
    paths = [path for path in alone if path]
    ticks = max((len(path.cells) for path in paths), default=0)
    taken = [0] * (ticks + 3)  # From tick -1.
    for path in paths:
        cells = path.cells + path.cells[-1:] * (ticks - len(path.cells) if path.first_use == FAR else 1)
        if any(any(map(and_, cells, taken[shift:])) for shift in range(3)):
            return None
        taken[1 : len(cells) + 1] = map(or_, taken[1:], cells)
    return paths if len(paths) == len(alone) else None


def _in_turn(
    floor: Floor, walkers: tuple[Walker, ...], order: tuple[int, ...], alone: list[Path | None]
) -> tuple[int, dict[int, Path]]:
    """The paths if the walkers choose in this order, and their cost."""
    paths: dict[int, Path] = {}
    for turn, index in enumerate(order):
        traffic, likely = Traffic(floor), Traffic(floor)
        for earlier in paths.values():
            traffic.add(earlier.cells)
        for later in order[turn + 1 :]:
            if walkers[later].pause or not traffic.follows:
                traffic.add([floor.bit(walkers[later].pos)] * (walkers[later].pause + 1))
            if wish := alone[later]:
                likely.add(wish.cells)
        stuck = Path((floor.bit(walkers[index].pos),) * 2, FAR, _LOST)
        paths[index] = _path(floor, traffic, walkers[index], likely.taken) or stuck
    return sum(path.cost for path in paths.values()), paths


def _orders(walkers: tuple[Walker, ...]) -> list[tuple[int, ...]]:
    """The orders of turns worth trying. Those who wait or have no job always come last."""
    everybody = tuple(sorted(range(len(walkers)), key=lambda index: not walkers[index].stubborn))
    rotations = (everybody[turn:] + everybody[:turn] for turn in range(len(walkers)))
    last = [walker.defers or not walker.legs for walker in walkers]
    orders = permutations(everybody) if len(walkers) <= 3 else rotations
    return list(dict.fromkeys(tuple(sorted(order, key=last.__getitem__)) for order in orders))


def _towards(pos: Pos, to: Pos) -> Action:
    return FACING.get((to[0] - pos[0], to[1] - pos[1]), Action.STAY)


def _action(floor: Floor, walker: Walker, path: Path) -> Action:
    if len(path.cells) > 1 and path.cells[1] != path.cells[0]:
        return _towards(walker.pos, floor.cell(path.cells[1]))
    if path.first_use == 0:
        return Action.INTERACT
    if walker.legs and walker.legs[0][0] != walker.faced:
        return _towards(walker.pos, walker.legs[0][0])
    return Action.STAY


@lru_cache(maxsize=8000)
def next_actions(floor: Floor, chefs: tuple[tuple[int, Walker], ...], /) -> FrozenDict[int, Action]:
    """What each of these chefs best does now."""
    numbers, walkers = zip(*chefs, strict=True)
    return FrozenDict(zip(numbers, _actions(floor, walkers), strict=True))


def _actions(floor: Floor, walkers: tuple[Walker, ...]) -> tuple[Action, ...]:
    alone = [_alone(floor, walker) for walker in walkers]
    if clear := _if_clear(alone):
        return tuple(_action(floor, walker, path) for walker, path in zip(walkers, clear, strict=True))
    least = sum(path.cost for path in alone if path)
    paths: dict[int, Path] = {}
    cost = FAR
    for order in _orders(walkers):
        cost, paths = min((cost, paths), _in_turn(floor, walkers, order, alone), key=lambda each: each[0])
        if cost <= least:
            break
    if cost >= _LOST:
        short = tuple(walker._replace(legs=walker.legs[:1]) for walker in walkers)
        if short != walkers:
            return _actions(floor, short)
        if actions := _break_deadlock(floor, walkers):
            return actions
    return tuple(_action(floor, walker, paths[index]) for index, walker in enumerate(walkers))


def _break_deadlock(floor: Floor, walkers: tuple[Walker, ...]) -> tuple[Action, ...] | None:
    """The first step of the shortest way by which some walker gets to its station."""
    start = tuple(walker.pos for walker in walkers)
    ways = [
        (len(way), index, way)
        for index, walker in enumerate(walkers)
        if walker.legs and not walker.defers and (way := way_out(floor, start, index, walker.legs[0][0]))
    ]
    if not ways:
        return None
    _, lead, way = min(ways)
    actions = [_towards(walker.pos, to) for walker, to in zip(walkers, way[:2][-1], strict=True)]
    if len(way) == 1:
        pos, faced, ((station, wait, _), *_), *_ = walkers[lead]
        actions[lead] = (
            _towards(pos, station) if faced != station else Action.STAY if wait else Action.INTERACT
        )
    return tuple(actions)
