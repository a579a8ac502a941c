"""Where to put things down."""

from functools import lru_cache
from itertools import filterfalse, islice

from coplay.skills.jobs import Load
from coplay.skills.navigation.floor import FAR, Memo
from coplay.skills.scheduling.reach import Reach
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import EXTINGUISHER, PLATE, Pos


class Counters:
    """The free counters, while these are taken."""

    def __init__(self, reach: Reach, taken: frozenset[Pos]) -> None:
        self._reach, self._floor, self._taken = reach, reach.floor, taken
        self._near: Memo[Pos, list[Pos]] = Memo(self._free_near, 1000)
        self.shelves: Memo[tuple[Pos, bool], tuple[Pos, ...]] = Memo(self._shelf, 1000)
        """For a chef on a cell: the counter, if any, on which to leave a part for a plate to collect."""
        self.drops: Memo[tuple[Pos, Load, bool], Pos | None] = Memo(self._drop, 1000)
        """For a chef on a cell: where to get rid of a load, given whether it is spare."""

    def handy(self, cell: Pos, cooker: Pos, dispensers: tuple[Pos, ...]) -> Pos | None:
        """A counter from which a cooker is filled sooner than from any of the dispensers."""
        floor = self._floor
        ticks, side = floor.trips[cell, cooker]
        counter = next((pos for pos in self._near[side] if pos not in floor.hatches), None)
        if ticks < FAR and counter and floor.trips[side, counter][0] < floor.gap(cooker, dispensers):
            return counter
        return None

    def _free_near(self, cell: Pos) -> list[Pos]:
        floor, is_taken = self._floor, self._taken.__contains__
        near = list(islice(filterfalse(is_taken, floor.counters_near[cell]), 8))
        return near or list(islice(filterfalse(is_taken, floor.counters_in[floor.room[cell]]), 8))

    def _shelf(self, key: tuple[Pos, bool]) -> tuple[Pos, ...]:
        (cell, is_plate), floor, reach = key, self._floor, self._reach
        partners = reach.pantry if is_plate else reach.dispensers.get(PLATE, ())
        hatches = [pos for pos in self._near[cell] if pos in floor.hatches]
        scored = [
            (
                floor.trips[cell, pos][0]
                + (WEIGHTS.pantry_trips if is_plate else 1) * floor.gap(pos, partners),
                pos,
            )
            for pos in self._near[cell]
            if hatches != [pos] or len(self._near[cell]) == 1
        ]
        return (min(scored)[1],) if scored else ()

    def _drop(self, key: tuple[Pos, Load, bool]) -> Pos | None:
        (cell, load, spare), floor = key, self._floor
        free = self._near[cell]

        def cost(pos: Pos) -> float:
            if pos not in floor.hatches:
                return floor.trips[cell, pos][0] + WEIGHTS.keep_island_clear * (pos in floor.islands)
            alike = sum(floor.rooms_at[other] == floor.rooms_at[pos] for other in free)
            return floor.trips[cell, pos][0] + WEIGHTS.keep_hatch_clear * (3 if alike == 1 else 1)

        best = min(free, key=cost, default=None)
        ticks, _, nearest_bin = floor.closest[cell, self._reach.bins]
        is_food = load[:1] not in ((), (PLATE,), (EXTINGUISHER,))
        takes_plates = ticks < FAR and floor.world.stations[nearest_bin].takes_plates
        in_the_way = best in floor.hatches and (spare or not load[1:])
        if spare and load[1:] and not floor.world.kitchen.waste_cost:
            in_the_way = sum(pos not in floor.hatches for pos in free) < 2
        if takes_plates and load[:1] == (PLATE,) and (in_the_way or not free):
            return nearest_bin
        scarce = len(free) < 2 or (best in floor.hatches and len(load) == 1 and load[0] in floor.dispensers)
        return nearest_bin if ticks < FAR and ((is_food and scarce) or (load[1:] and not free)) else best


@lru_cache(maxsize=256)
def counters_of(reach: Reach, taken: frozenset[Pos], /) -> Counters:
    return Counters(reach, taken)
