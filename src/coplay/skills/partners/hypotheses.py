"""What a chef could do next with what it holds, how likely each use is beforehand, and what it is for."""

from functools import lru_cache
from operator import attrgetter

from coplay.files.frozen import FrozenDict
from coplay.skills.jobs import DOUSE, TIDY, Load, is_usable
from coplay.skills.navigation.floor import Floor, Memo
from coplay.skills.scheduling.goals import less
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import BATCH, BURNT, EXTINGUISHER, PLATE, Item, Mix, Pos, State
from coplay.worlds.stations import Station
from coplay.worlds.tasks import Task, foods_in

Outline = tuple[tuple[tuple[Pos, str, Mix, bool], ...], tuple[str, ...], int]
"""All that priors rest on: the items and their fires, the dishes on order, and the empty plates in hands."""
_dish = attrgetter("dish")


def outline_of(state: State) -> Outline:
    plates = 0
    for _, _, holds in state.chefs:
        if holds and holds.name == PLATE and not holds.mix:
            plates += 1
    items = [(pos, item.name, item.mix, item.fire > 0) for pos, item in state.items.items()]
    return tuple(items), tuple(map(_dish, state.orders)), plates


class Hypotheses:
    """The stations that a chef in one room could use next."""

    def __init__(self, floor: Floor, room: int, load: Load, outline: Outline) -> None:
        self._world, self._load = floor.world, load
        items, self._dishes, self._plates = outline
        self._items = {pos: Item(0, name, (), mix, fire=fire) for pos, name, mix, fire in items}
        self.tasks: Memo[Pos, Task] = Memo(self._task)
        """The task that the use of each station most likely serves."""
        self.nearest: Memo[Pos, tuple[Pos, ...]] = Memo(self._nearest)
        """The stations to weigh in each block of four cells by four, where there are too many for all."""
        stations, when_empty = (
            floor.world.stations,
            Memo[Station, float](lambda station: self._prior(station, None)),
        )
        priors = {
            pos: prior
            for pos in sorted({*floor.equipment, *self._items})
            if room in floor.rooms_at[pos]
            and (
                prior := self._prior(stations[pos], self._items[pos])
                if pos in self._items
                else when_empty[stations[pos]]
            )
        }
        hatch = WEIGHTS.prior_unlikely if priors else 1.0
        for pos in (
            (floor.islands if len(floor.islands) <= WEIGHTS.most_stations else floor.hatches) if load else ()
        ):
            if pos not in self._items and room in floor.rooms_at[pos]:
                priors[pos] = hatch if pos in floor.hatches else WEIGHTS.prior_unlikely
        self.priors = FrozenDict(priors)

    def _nearest(self, block: Pos) -> tuple[Pos, ...]:
        x, y = 4 * block[0] + 1.5, 4 * block[1] + 1.5
        return tuple(
            sorted(self.priors, key=lambda pos: abs(pos[0] - x) + abs(pos[1] - y))[: WEIGHTS.most_stations]
        )

    def _prior(self, station: Station, there: Item | None) -> float:
        load = self._load
        if not is_usable(station, load, there):
            waits = station.kind == "cooker" and there and load
            if waits and load == (PLATE,):
                return WEIGHTS.prior_early_plate
            return WEIGHTS.prior_busy if waits and load[0] in station.accepts.get((), ()) else 0
        if station.kind == "bin":
            return 1.0 if BURNT in load else WEIGHTS.prior_unlikely
        if station.kind == "window":
            return 1.0 if load[1:] in self._world.dish_of else WEIGHTS.prior_unlikely
        if load or station.kind == "cooker":
            return 1.0 + WEIGHTS.prior_each_part * (len(there.mix) if there else 0)
        if there and (there.name,) in station.makes:
            return WEIGHTS.prior_half_done
        if there and station.kind == "board":
            return WEIGHTS.prior_uncalled_for
        return 1.0 if there and there.mix else self._call_for(there.name if there else station.item)

    def _call_for(self, name: str | None) -> float:
        world, items = self._world, self._items.values()
        if name == EXTINGUISHER:
            return WEIGHTS.prior_extinguisher if any(item.fire for item in items) else WEIGHTS.prior_unlikely
        if name == PLATE:
            wanted = sum(item.name in world.plate_accepts[()] for item in items) > self._plates
        else:
            wanted = any(name in foods_in(world, dish) for dish in self._dishes)
        return 1.0 if wanted else WEIGHTS.prior_uncalled_for

    def _task(self, pos: Pos) -> Task:
        world, there = self._world, self._items.get(pos)
        kitchen, station = world.kitchen, world.stations[pos]
        names = [*self._load[:1], *([there.name] if there else [])] or [station.item or ""]
        mix = (*self._load[1:], *(there.mix if there and there.name == PLATE else ()))
        if EXTINGUISHER in names:
            return DOUSE
        if station.kind == "bin" or BURNT in (*names, *mix):
            return TIDY
        if mix in world.dish_of and (station.kind == "window" or len(names) == 1):
            return Task("serve", world.dish_of[mix])
        dishes = [*self._dishes, *kitchen.dishes]
        if PLATE not in names:
            batch = there.mix if there and there.name == BATCH else ()
            inputs = (*batch, *(name for name in names[:1] if name != BATCH))
            for food in (*(part for dish in dishes for part in kitchen.dishes[dish].parts), *kitchen.recipes):
                if (recipe := kitchen.recipes.get(food)) and less(recipe.takes, inputs) is not None:
                    return Task("prep" if kitchen.stations[recipe.station].kind == "board" else "cook", food)
        parts = (*mix, *(name for name in names if name in world.plate_accepts[()]))
        fits = (dish for dish in dishes if less(kitchen.dishes[dish].parts, parts) is not None)
        return Task("plate", dish) if (dish := next(fits, None)) else TIDY


@lru_cache(maxsize=1000)
def hypotheses_of(floor: Floor, room: int, load: Load, outline: Outline, /) -> Hypotheses:
    return Hypotheses(floor, room, load, outline)
