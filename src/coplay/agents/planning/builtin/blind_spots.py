"""Learns in which poses a partner misses the orders that open, from those that it began or passed over."""

from collections.abc import Sequence
from itertools import combinations
from math import prod

from coplay.agents.planning.question import Happening
from coplay.worlds.choices import raw_in
from coplay.worlds.poses import POSES
from coplay.worlds.world import World

BLIND = 0.5
"""The prior odds that any one pose is a blind spot."""
MISLEADS = 0.1
"""The chance that an order looks missed when it was not, or the other way round."""
WAITED_TICKS = 8
"""An order that was told of sooner than this shows nothing of whether it had been noticed."""
_SPOTS = [frozenset(each) for size in range(len(POSES) + 1) for each in combinations(POSES, size)]


def chance_missed(world: World, history: Sequence[Happening], opened: int) -> float:
    """How likely it is that the order which opened in this tick was missed, by how the partners stood."""
    stood: dict[int, list[set[str]]] = {}
    for each in (each for each in history if each.kind == "stood"):
        stood.setdefault(each.tick, []).append(set(each.what.split()))
    if opened not in stood:
        return 0
    cases = [(stood[tick], missed) for tick, missed in _missed_or_not(world, history) if tick in stood]

    def blind(spots: frozenset[str], partners: list[set[str]]) -> bool:
        return all(spots & poses for poses in partners)

    weights = {
        spots: BLIND ** len(spots)
        * prod(1 - MISLEADS if blind(spots, poses) == missed else MISLEADS for poses, missed in cases)
        for spots in _SPOTS
    }
    return sum(weights[spots] for spots in _SPOTS if blind(spots, stood[opened])) / sum(weights.values())


def _missed_or_not(world: World, history: Sequence[Happening]) -> list[tuple[int, bool]]:
    """For each order whose fate shows it: when it opened, and whether no partner began it unprompted."""
    waiting: list[Happening] = []
    cases = []
    for each in history:
        if each.kind == "opened":
            waiting.append(each)
        elif each.kind in ("fetched", "served", "told", "expired"):
            fits = (
                order for order in waiting if each.what in (order.what, *raw_in(world.kitchen, order.what))
            )
            if order := next(fits, None):
                waiting.remove(order)
                if each.kind != "told" or each.tick - order.tick >= WAITED_TICKS:
                    cases.append((order.tick, each.kind in ("told", "expired")))
    return cases
