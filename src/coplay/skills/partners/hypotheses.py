"""What a chef could do next with what it holds, how likely each use is beforehand, and what it is for."""

from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from coplay.files.frozen import FrozenDict
from coplay.skills.jobs import DOUSE, TIDY, Load, is_usable, item_of, load_of
from coplay.skills.navigation.floor import Floor
from coplay.skills.scheduling.reach import less
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import BATCH, BURNT, EXTINGUISHER, PLATE, Mix, Pos, State
from coplay.worlds.stations import Station
from coplay.worlds.tasks import Task, foods_in
from coplay.worlds.world import World

_dish, _look = attrgetter("dish"), attrgetter("name", "mix", "fire")
_NOTHING = frozenset[str]()


class Priors(NamedTuple):
    """The stations that a chef could use next, and the prior weight of each."""

    stations: tuple[Pos, ...]
    weights: tuple[float, ...]


def priors_of(floor: Floor, state: State, chef: int) -> Priors:
    (pos, _, holds), items = state.chefs[chef], state.items
    wanted = _NOTHING if holds else _called_for(floor.world, state)
    looks = tuple(map(_look, items.values()))
    return _priors(floor, floor.room[pos], load_of(holds), wanted, tuple(items), looks)


@lru_cache(maxsize=512)
def _priors(
    floor: Floor,
    room: int,
    load: Load,
    wanted: frozenset[str],
    places: tuple[Pos, ...],
    looks: tuple[tuple[str, Mix, int], ...],
    /,
) -> Priors:
    world, priors = floor.world, dict(_priors_when_empty(floor, room, load, wanted))
    for place, (name, mix, fire) in zip(places, looks, strict=True):
        if room not in floor.rooms_at[place]:
            continue
        if prior := _prior(world, world.stations[place], load, (name, *mix), fire > 0, name in wanted):
            priors[place] = prior
        else:
            priors.pop(place, None)
    if load:
        hatch = WEIGHTS.prior_unlikely if priors else 1.0
        for place in floor.islands if len(floor.islands) <= WEIGHTS.most_stations else floor.hatches:
            if place not in places and room in floor.rooms_at[place]:
                priors[place] = hatch if len(floor.rooms_at[place]) > 1 else WEIGHTS.prior_unlikely
    return Priors(tuple(priors), tuple(priors.values()))


def _called_for(world: World, state: State) -> frozenset[str]:
    """The names of what there is a reason to fetch."""
    plateable, plates, fire = world.plate_accepts[()], 0, False
    for item in state.items.values():
        plates += item.name in plateable
        fire = fire or item.fire > 0
    for _, _, holds in state.chefs:
        if holds and holds.name == PLATE and not holds.mix:
            plates -= 1
    return _names(world, frozenset(map(_dish, state.orders)), plates > 0, fire)


@lru_cache(maxsize=1024)
def _names(world: World, dishes: frozenset[str], plate: bool, fire: bool, /) -> frozenset[str]:
    return frozenset([PLATE] * plate + [EXTINGUISHER] * fire).union(
        *(foods_in(world, dish) for dish in dishes)
    )


@lru_cache(maxsize=1024)
def _priors_when_empty(
    floor: Floor, room: int, load: Load, wanted: frozenset[str], /
) -> FrozenDict[Pos, float]:
    world = floor.world
    stations = ((pos, world.stations[pos]) for pos in floor.equipment if room in floor.rooms_at[pos])
    priors = (
        (pos, _prior(world, station, load, (), False, station.item in wanted)) for pos, station in stations
    )
    return FrozenDict((pos, prior) for pos, prior in priors if prior)


@lru_cache(maxsize=4096)
def _prior(world: World, station: Station, load: Load, on_it: Load, fire: bool, wanted: bool, /) -> float:
    there = item_of(on_it)._replace(fire=int(fire)) if on_it else None
    if not is_usable(station, load, there):
        waits = station.kind == "cooker" and there and load
        if waits and load == (PLATE,):
            return WEIGHTS.prior_early_plate
        return WEIGHTS.prior_busy if waits and load[0] in station.accepts.get((), ()) else 0
    if station.kind == "bin":
        return 1.0 if BURNT in load else WEIGHTS.prior_unlikely
    if station.kind == "window":
        return 1.0 if load[1:] in world.dish_of else WEIGHTS.prior_unlikely
    if load or station.kind == "cooker":
        return 1.0 + WEIGHTS.prior_each_part * len(on_it[1:])
    if on_it[:1] in station.makes:
        return WEIGHTS.prior_half_done
    if (there.name if there else station.item) == EXTINGUISHER:
        return WEIGHTS.prior_extinguisher if wanted else WEIGHTS.prior_unlikely
    return 1.0 if (wanted or on_it[1:]) and station.kind != "board" else WEIGHTS.prior_uncalled_for


def task_at(world: World, state: State, chef: int, pos: Pos) -> Task:
    """The task that the chef with this index is most likely at, if it next uses the station at `pos`."""
    load, there = load_of(state.chefs[chef].holds), load_of(state.items.get(pos))
    return _task(world, world.stations[pos], load, there, tuple(map(_dish, state.orders)))


@lru_cache(maxsize=4096)
def _task(world: World, station: Station, load: Load, there: Load, ordered: tuple[str, ...], /) -> Task:
    kitchen = world.kitchen
    names = [*load[:1], *there[:1]] or [station.item or ""]
    mix = (*load[1:], *(there[1:] if there[:1] == (PLATE,) else ()))
    if EXTINGUISHER in names:
        return DOUSE
    if station.kind == "bin" or BURNT in (*names, *mix):
        return TIDY
    if mix in world.dish_of and (station.kind == "window" or len(names) == 1):
        return Task("serve", world.dish_of[mix])
    dishes = [*ordered, *kitchen.dishes]
    if PLATE not in names:
        batch = there[1:] if there[:1] == (BATCH,) else ()
        inputs = (*batch, *(name for name in names[:1] if name != BATCH))
        for food in (*(part for dish in dishes for part in kitchen.dishes[dish].parts), *kitchen.recipes):
            if (recipe := kitchen.recipes.get(food)) and less(recipe.takes, inputs) is not None:
                return Task("prep" if kitchen.stations[recipe.station].kind == "board" else "cook", food)
    parts = (*mix, *(name for name in names if name in world.plate_accepts[()]))
    fits = (dish for dish in dishes if less(kitchen.dishes[dish].parts, parts) is not None)
    return Task("plate", dish) if (dish := next(fits, None)) else TIDY
