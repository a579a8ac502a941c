"""What a chef could do next with what it holds, how likely each use is beforehand, and what it is for."""

from functools import lru_cache
from operator import attrgetter

from coplay.skills.navigation.floor import Floor, Memo
from coplay.skills.scheduling.goals import less
from coplay.skills.scheduling.jobs import Load, item_of
from coplay.skills.scheduling.needs import DOUSE, TIDY
from coplay.worlds.state import BATCH, BURNT, EXTINGUISHER, PLATE, Item, Mix, Pos, State
from coplay.worlds.stations import Station, use
from coplay.worlds.tasks import Task, foods_in

# Prior weights, beside 1 for an ordinary useful use.
UNLIKELY = 0.02
UNCALLED_FOR = 0.15
"""Fetching what nothing needs yet."""
BUSY = 0.2
"""Loading a cooker that must first be emptied."""
BEGUN_BATCH = 3.0
"""Added for each item that is already in a cooker or on a plate."""
HALF_DONE = 20.0
"""Going on with work at a board."""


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


@lru_cache(maxsize=4096)
def _has_effect(station: Station, load: Load, name: str | None, mix: Mix, fire: bool, /) -> bool:
    there = None if name is None else item_of((name, *mix))._replace(fire=int(fire))
    return use(station, item_of(load) if load else None, there, 0, 0) is not None


def is_usable(station: Station, load: Load, there: Item | None) -> bool:
    """Whether using a station with this load does something, now or once its food has cooked."""
    if there is None:
        return _has_effect(station, load, None, (), False)
    return _has_effect(station, load, there.name, there.mix, there.fire > 0)


class Hypotheses:
    """The stations that a chef in one room could use next."""

    def __init__(self, floor: Floor, room: int, load: Load, outline: Outline) -> None:
        self._world, self._load = floor.world, load
        items, self._dishes, self._plates = outline
        self._items = {pos: Item(0, name, (), mix, fire=fire) for pos, name, mix, fire in items}
        self.tasks: Memo[Pos, Task] = Memo(self._task)
        """The task that the use of each station most likely serves."""
        stations = floor.world.stations
        places = {pos for kind, group in floor.of_kind.items() if kind != "counter" for pos in group}
        self.priors = {
            pos: prior
            for pos in sorted(places.union(self._items))
            if room in floor.rooms_at[pos] and (prior := self._prior(stations[pos], self._items.get(pos)))
        }
        hatch = UNLIKELY if self.priors else 1.0
        for pos in floor.islands if load else ():
            if pos not in self._items and room in floor.rooms_at[pos]:
                self.priors[pos] = hatch if pos in floor.hatches else UNLIKELY

    def _prior(self, station: Station, there: Item | None) -> float:
        load = self._load
        if not is_usable(station, load, there):
            waits = station.kind == "cooker" and there and load
            if waits and load == (PLATE,):
                return 0.5
            return BUSY if waits and load[0] in station.accepts.get((), ()) else 0
        if station.kind == "bin":
            return 1.0 if BURNT in load else UNLIKELY
        if station.kind == "window":
            return 1.0 if load[1:] in self._world.dish_of else UNLIKELY
        if load or station.kind == "cooker":
            return 1.0 + BEGUN_BATCH * (len(there.mix) if there else 0)
        if there and (there.name,) in station.makes:
            return HALF_DONE
        if there and station.kind == "board":
            return UNCALLED_FOR
        return 1.0 if there and there.mix else self._call_for(there.name if there else station.item)

    def _call_for(self, name: str | None) -> float:
        world, items = self._world, self._items.values()
        if name == EXTINGUISHER:
            return 2.0 if any(item.fire for item in items) else UNLIKELY
        if name == PLATE:
            wanted = sum(item.name in world.plate_accepts[()] for item in items) > self._plates
        else:
            wanted = any(name in foods_in(world, dish) for dish in self._dishes)
        return 1.0 if wanted else UNCALLED_FOR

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
