"""The next action of chefs who may be in each other's way.

Each chef's path comes from the floor's tables. Only chefs whose paths meet are planned together: they take
turns, each finding its quickest path around those before it, and the cheapest order of turns is kept. A
group keeps its paths for as long as its chefs keep to them. Minds that agree on the jobs agree on the paths.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, permutations, repeat, zip_longest
from math import comb
from operator import attrgetter

from coplay.files.frozen import FrozenDict
from coplay.skills.navigation.deadlock import way_out
from coplay.skills.navigation.floor import FACING, FAR, Floor
from coplay.skills.navigation.search import (
    Path,
    Traffic,
    Walker,
    meet,
    new_path,
    path_alone,
    path_of,
    timeline,
)
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import Action, Pos

_LOST = 1000
"""The cost of having no path."""
_cost = attrgetter("cost")

Group = tuple[int, ...]
"""Chefs whose paths are planned together."""


@dataclass(frozen=True, slots=True, eq=False)
class Detours:
    """The paths of the groups that were planned together in one tick."""

    groups: tuple[tuple[tuple[int, Walker, Path], ...], ...]


@lru_cache(maxsize=8000)
def next_actions(
    floor: Floor, chefs: tuple[tuple[int, Walker], ...], earlier: Detours | None = None, /
) -> tuple[FrozenDict[int, Action], Detours | None]:
    """What each of these chefs best does now.

    Args:
        floor: The floor that they walk on.
        chefs: Each chef's index and walker, in order.
        earlier: The detours that were returned for the tick before.

    Returns:
        Each chef's action, and the detours to pass in for the next tick.
    """
    walkers = dict(chefs)
    kept: dict[int, Path] = {}
    groups: dict[int, Group] = {}
    for detour in earlier.groups if earlier else ():
        if rest := _kept(floor, detour, walkers):
            kept |= rest
            groups |= dict.fromkeys(rest, tuple(rest))
    paths = {chef: kept.get(chef) or path_alone(floor, walker) for chef, walker in chefs}
    forced: dict[Group, tuple[Action, ...]] = {}
    foresight = _foresight(len(chefs))
    while pairs := _meetings(floor, paths, groups, foresight):
        for one, other in pairs:
            group = tuple(sorted({one, other, *groups.get(one, ()), *groups.get(other, ())}))
            groups |= dict.fromkeys(group, group)
        for group in {groups[one] for one, _ in pairs}:
            members = [_cut_short(floor, walkers[chef], foresight) for chef in group]
            found, forced[group] = _together(floor, tuple(members))
            paths |= zip(group, found, strict=True)
    chosen = {chef: _action(floor, walker, paths[chef]) for chef, walker in chefs}
    detours = []
    for group in set(groups.values()):
        if forced.get(group):
            chosen |= zip(group, forced[group], strict=True)
        else:
            detours.append(tuple([(chef, walkers[chef], paths[chef]) for chef in group]))
    return FrozenDict(chosen), Detours(tuple(detours)) if detours else None


def _foresight(chefs: int) -> int:
    """The ticks for which so many chefs look ahead. All their pairs share one budget."""
    return max(WEIGHTS.foresight // max(comb(chefs, 2), 1), WEIGHTS.least_foresight)


def _meetings(
    floor: Floor, paths: dict[int, Path], groups: dict[int, Group], ticks: int
) -> list[tuple[int, int]]:
    """The pairs of chefs whose paths collide within so many ticks, and were not planned together."""
    follows = floor.world.kitchen.movement == "all_or_none"
    ahead = [(chef, groups.get(chef, chef), *timeline(path, ticks)) for chef, path in paths.items()]
    return [
        (one, other)
        for (one, group, cells, area), (other, theirs, crossing, crossed) in combinations(ahead, 2)
        if area & crossed and group != theirs and meet(cells, crossing, follows)
    ]


def _cut_short(floor: Floor, walker: Walker, ticks: int) -> Walker:
    """The walker without its second station, unless it is through with the first within so many ticks."""
    if len(walker.legs) < 2 or path_alone(floor, walker).first_use + 1 < ticks:
        return walker
    return walker._replace(legs=walker.legs[:1])


def _kept(
    floor: Floor, group: tuple[tuple[int, Walker, Path], ...], walkers: dict[int, Walker]
) -> dict[int, Path]:
    """A group's paths one tick on, if each of its chefs has taken its step and has the same stations."""
    kept = {}
    for chef, was, (cells, first_use, cost, area) in group:
        now = walkers.get(chef)
        if not was.legs and any(walker.legs for _, walker, _ in group):
            # It stays aside for the others, who could swap for ever if they planned anew in each tick.
            cells += cells[-1:] * (3 - len(cells))
        if now is None or not first_use or len(cells) < 3 or cells[1] != floor.bit(now.pos) or now.pause:
            return {}
        legs = tuple([(station, wait and wait - 1, work) for station, wait, work in was.legs])
        if now.legs != legs or (first_use == 1 and now.faced != legs[0][0]):
            return {}
        kept[chef] = new_path((cells[1:], first_use - (first_use < FAR), cost, area))
    return kept


@lru_cache(maxsize=4000)
def _together(floor: Floor, walkers: tuple[Walker, ...], /) -> tuple[tuple[Path, ...], tuple[Action, ...]]:
    """The paths of walkers who meet. If some have none, also the actions to take in their place."""
    alone = [path_alone(floor, walker) for walker in walkers]
    least = sum(map(_cost, alone))
    enough = least + WEIGHTS.crowd_loss * (len(walkers) - 2)
    paths: dict[int, Path] = {}
    cost = FAR
    # Those who wait come after those who work, and those with no job come last.
    manners = [(walker.stubborn, int(walker.defers) if walker.legs else 2) for walker in walkers]
    for turn, order in enumerate(_orders(tuple(manners))):
        if cost <= enough or (turn >= WEIGHTS.most_orders and cost < _LOST):
            break
        cost, paths = _in_turn(floor, walkers, order, alone, cost - least) or (cost, paths)
    found = tuple([paths[index] for index in range(len(walkers))])
    if cost < _LOST:
        return found, ()
    short = tuple([walker._replace(legs=walker.legs[:1]) for walker in walkers])
    if short != walkers:
        return _together(floor, short)
    return found, _break_deadlock(floor, walkers) or tuple(map(_action, repeat(floor), walkers, found))


def _in_turn(
    floor: Floor, walkers: tuple[Walker, ...], order: tuple[int, ...], alone: list[Path], limit: int
) -> tuple[int, dict[int, Path]] | None:
    """The cost and the paths if the walkers choose in this order. None if they lose `limit` ticks or more."""
    paths: dict[int, Path] = {}
    traffic = Traffic(floor)
    for turn, index in enumerate(order):
        later = order[turn + 1 :]
        starts = [
            (alone[each].cells[0], walkers[each].pause + walkers[each].slowness // 2)
            for each in later
            if walkers[each].pause or walkers[each].slowness > 1 or not traffic.follows
        ]
        walker, here = walkers[index], alone[index].cells[0]
        slow = walker.slowness > 1 and walker.legs
        path: Path | None = alone[index]
        if not (slow and turn == 0):
            likely = _overlaid([alone[each].cells for each in later]) if later else []
            path = path_of(floor, traffic.holding(starts) if starts else traffic, walker, likely)
        if slow and path and turn:
            lost = max(path.cost - path_alone(floor, walker._replace(slowness=1)).cost, 0)
            path = path._replace(cost=alone[index].cost + round(WEIGHTS.slow_share * lost))
        path = paths[index] = path or Path((here, here), FAR, _LOST, here)
        if (limit := limit - path.cost + alone[index].cost) <= 0:
            return None
        if later:
            # One with no job stays where its path ends.
            traffic.add(path.cells if walker.legs else timeline(path, WEIGHTS.foresight)[0])
    return sum(map(_cost, paths.values())), paths


def _overlaid(paths: Iterable[tuple[int, ...]]) -> list[int]:
    """For each tick, the cells that any of these paths is on then, or a tick before or after."""
    cells, *others = paths
    for path in others:
        cells = tuple([one | other for one, other in zip_longest(cells, path, fillvalue=0)])
    around = zip((0, *cells), (*cells, 0), (*cells[1:], 0, 0), strict=True)
    return [before | now | after for before, now, after in around]


@lru_cache(maxsize=256)
def _orders(manners: tuple[tuple[bool, int], ...], /) -> tuple[tuple[int, ...], ...]:
    """The orders of turns worth trying, given whether each walker is stubborn and how late it comes."""
    stubborn, last = zip(*manners, strict=True)
    everybody = tuple(sorted(range(len(manners)), key=lambda index: not stubborn[index]))
    rotations = [everybody[turn:] + everybody[:turn] for turn in range(len(manners))]
    orders = (everybody, everybody[::-1], *(permutations(everybody) if len(manners) <= 3 else rotations))
    return tuple(dict.fromkeys(tuple(sorted(order, key=last.__getitem__)) for order in orders))


def _towards(pos: Pos, to: Pos) -> Action:
    return FACING.get((to[0] - pos[0], to[1] - pos[1]), Action.STAY)


def _action(floor: Floor, walker: Walker, path: Path) -> Action:
    cells = path.cells
    if len(cells) > 1 and cells[1] != cells[0]:
        return floor.step(cells[0], cells[1])
    if path.first_use == 0:
        return Action.INTERACT
    if walker.legs and walker.legs[0][0] != walker.faced:
        return _towards(walker.pos, walker.legs[0][0])
    return Action.STAY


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
