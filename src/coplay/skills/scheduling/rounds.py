"""The shortest round in which a lone chef puts a dish together, from a window and back to one.

It matters for a dish with a part straight from a dispenser, since that or the plate must wait on a counter.
The best counter depends on the order of the work, so the two are chosen together.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import permutations, product, starmap
from typing import NamedTuple

from coplay.files.frozen import FrozenDict
from coplay.skills.navigation.floor import FAR
from coplay.skills.scheduling.reach import Reach
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import PLATE, Pos


class DishRound(NamedTuple):
    order: tuple[str, ...]
    """The plate and the parts, in the order in which the chef sees to them."""
    shelf: Pos
    """The counter on which the plate waits, or if that comes last, the part from the dispenser."""
    brings: bool
    """Whether what is made at a board is brought to the plate. If not, the plate collects it."""

    @property
    def plate_last(self) -> bool:
        return self.order[-1] == PLATE


@lru_cache(maxsize=64)
def rounds_of(reach: Reach, /) -> FrozenDict[str, DishRound]:
    """The best round of each dish. Empty unless all have one, since other menus gain from interleaving."""
    rounds = {}
    for dish in reach.dishes:
        ticks, best = min(((_ticks(reach, each), each) for each in _ways(reach, dish)), default=(FAR, None))
        if best is None or ticks >= FAR:
            return FrozenDict()
        rounds[dish] = best
    return FrozenDict(rounds)


def _ways(reach: Reach, dish: str) -> Iterable[DishRound]:
    """The rounds worth trying. There are none if the dish needs no counter, or has too many steps."""
    floor, parts, plates = reach.floor, reach.parts[dish], reach.dispensers.get(PLATE)
    plain = [part for part in parts if reach.dispensers.get(part)]
    inputs = [food for part in parts if part not in plain for food in reach.kitchen.recipes[part].takes]
    simple = len(set(parts)) == len(parts) <= WEIGHTS.round_parts and all(map(reach.dispensers.get, inputs))
    if not (plain and plates and simple):
        return ()
    pantry = reach.dispensers[plain[0]]
    near = {
        pos
        for station in pantry[: WEIGHTS.most_sources]
        for side in floor.sides[station]
        for pos in floor.counters_near[side]
    }
    shelves = sorted(
        (floor.gap(pos, plates) + WEIGHTS.pantry_trips * floor.gap(pos, pantry), pos)
        for pos in near & reach.shelves
    )
    orders = [
        order
        for order in permutations((PLATE, *parts))
        if order.index(PLATE) < min(map(order.index, plain)) or (order[-1] == PLATE and len(plain) == 1)
    ]
    return starmap(
        DishRound, product(orders, [pos for _, pos in shelves[: WEIGHTS.round_shelves]], (False, True))
    )


def _ticks(reach: Reach, plan: DishRound) -> int:
    """How long a round takes, or at least FAR if the chef cannot walk it."""
    floor, (order, shelf, brings) = reach.floor, plan
    pos, faced, clock = floor.sides[reach.windows[0]][0], reach.windows[0], 0

    def use(*groups: tuple[Pos, ...]) -> Pos:
        nonlocal pos, faced, clock
        stations, used, pos = floor.routes[pos, faced, groups]
        faced, clock = (stations[-1], clock + used[-1]) if len(used) == len(groups) else (faced, FAR)
        return faced

    waiting = []
    for thing in order:
        if dispensers := reach.dispensers.get(thing):
            use(dispensers)
            if thing != PLATE or not plan.plate_last:
                use((shelf,))
            continue
        recipe = reach.kitchen.recipes[thing]
        for food in recipe.takes:
            place = use(reach.dispensers[food], reach.makers[thing])
        if reach.tasks[thing].verb == "cook":
            waiting.append((clock + recipe.ticks, place))
            continue
        clock += recipe.ticks
        if brings and order.index(PLATE) < order.index(thing):
            use((place,), (shelf,))
        else:
            waiting.append((0, place))
    use((shelf,))
    for ready, place in sorted(waiting):
        use((place,))
        clock = max(clock, ready)
    use(reach.windows)
    return clock
