"""The work that is open in a state: what must be brought where, for the goals and for clearing up."""

from itertools import filterfalse
from typing import NamedTuple

from coplay.files.frozen import FrozenDict
from coplay.skills.jobs import DOUSE, TIDY, Load, Need, load_of
from coplay.skills.scheduling.bias import Wishes
from coplay.skills.scheduling.goals import Goal
from coplay.skills.scheduling.reach import Reach, less
from coplay.skills.scheduling.survey import Outgoing, Survey
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import BATCH, BURNT, EXTINGUISHER, PLATE, Pos, State
from coplay.worlds.tasks import Task, covers, tasks_of
from coplay.worlds.world import World


class OpenWork(NamedTuple):
    """The goals and needs of a state, and where their loads can be had."""

    reach: Reach
    state: State
    goals: tuple[Goal, ...]
    needs: tuple[Need, ...]
    counts: tuple[int, ...]
    """How many there are of each."""
    with_load: FrozenDict[Load, tuple[int, ...]]
    """The indexes of the needs, by their loads."""
    wanted: FrozenDict[Load, int]
    """How many of each load could be used now."""
    lying: FrozenDict[Load, tuple[Pos, ...]]
    dispensers: FrozenDict[str, tuple[Pos, ...]]
    spare: frozenset[Load]
    """The loads of which there are more than the goals want."""


def open_work(reach: Reach, state: State, goals: tuple[Goal, ...], wishes: Wishes) -> OpenWork:
    """List the needs of the goals, of clearing up, and of the tasks that are asked for with no order."""
    survey, world, dispensers = Survey(reach, state, wishes), reach.floor.world, reach.floor.dispensers
    survey.add_orders(goals)
    for dish in wishes.dishes:
        if all(goal.dish != dish or not goal.ordered for goal in goals):
            survey.keep_for(dish)
    scarce = _has_too_many_plates(survey)
    if scarce:
        dispensers = FrozenDict({**dispensers, PLATE: ()})
    _clear_cookers(survey, len(goals), scarce)
    _make_room(survey, len(goals))
    _clear_plates(survey, scarce)
    if reach.floor.hatches:
        _send_out(survey, wishes)
        _clear_hatches(survey, len(goals))
    survey.add_work_ahead(goals)
    for pattern in wishes.anyway:
        barred = wishes.barred(pattern, world)
        mine = (need for need in survey.needs if not (need.targets and barred.issuperset(need.targets)))
        if not any(covers(pattern, need.task, world) for need in mine):
            survey.add_task(next((task for task in tasks_of(world) if covers(pattern, task, world)), TIDY))
    needs = survey.needs
    if wishes.off_limits or wishes.places:
        needs = [_narrowed(need, wishes, world) for need in needs]
        dispensers = FrozenDict(
            {name: _without(cells, wishes.off_limits) for name, cells in dispensers.items()}
        )
    spare = frozenset([load for load, places in survey.stock.items() if places])
    lying = FrozenDict({load: tuple(places) for load, places in survey.lying.items()})
    return OpenWork(reach, state, goals, *_counted(needs), lying, dispensers, spare)


def _counted(
    needs: list[Need],
) -> tuple[tuple[Need, ...], tuple[int, ...], FrozenDict[Load, tuple[int, ...]], FrozenDict[Load, int]]:
    counts: dict[Need, int] = {}
    for need in needs:
        counts[need] = counts.get(need, 0) + 1
    with_load: dict[Load, tuple[int, ...]] = {}
    wanted: dict[Load, int] = {}
    for index, (need, count) in enumerate(counts.items()):
        with_load[need.load] = (*with_load.get(need.load, ()), index)
        if not need.waits:
            wanted[need.load] = wanted.get(need.load, 0) + count
    return tuple(counts), tuple(counts.values()), FrozenDict(with_load), FrozenDict(wanted)


def _without(stations: tuple[Pos, ...], barred: frozenset[Pos]) -> tuple[Pos, ...]:
    return tuple(pos for pos in stations if pos not in barred)


def _narrowed(need: Need, wishes: Wishes, world: World) -> Need:
    """The need without the stations that the chef must not use, where that leaves it any."""
    barred = wishes.barred(need.task, world)
    onward = barred | wishes.barred(Task("serve", need.task.thing), world)
    then = [_without(group, onward) for group in need.then]
    targets = _without(need.targets, barred) or need.targets
    return need._replace(targets=targets, then=tuple(then[: [*then, ()].index(())]))


def _clear_cookers(survey: Survey, rank: int, scarce: bool) -> None:
    """Add the needs of fires, and of whatever fills a cooker to no purpose."""
    for pos, item in list(survey.cookers.items()):
        station = survey.reach.floor.world.stations[pos]
        if item.fire:
            survey.needs.append(Need(DOUSE, (EXTINGUISHER,), (pos,), -2, work=item.fire))
        elif item.name == BURNT:
            # Any plate takes burnt food.
            plates = [load for load in survey.lying if load[0] == PLATE] if scarce else []
            survey.needs.append(Need(TIDY, min(plates, key=len, default=(PLATE,)), (pos,), -1))
        elif item.name in station.by_hand:
            survey.lift(item.name, pos, item.due or 0, Need(TIDY, (), (), rank))
        elif item.name != BATCH:
            if survey.reach.kitchen.waste_cost and not station.burns_after and pos not in survey.promised:
                continue  # It keeps there at no cost, until it is ordered or the cooker is needed.
            due = item.due or 0
            # A chef who is on a round has nobody to step in, and so sees to it first.
            turn = -WEIGHTS.rank_in_turn if survey.rounds and station.burns_after else rank
            survey.needs.append(Need(TIDY, (PLATE,), (pos,), survey.hurried([(pos, due)], turn), due))
        elif survey.reach.kitchen.waste_cost and station.name not in survey.short_of:
            continue  # It may be a partner's, for an order that this chef cannot see.
        elif ends := [(len(mix), mix) for mix in station.makes if less(mix, item.mix) is not None]:
            survey.short_of.discard(station.name)
            task = survey.reach.tasks[station.makes[min(ends)[1]].food]
            survey.fill(Need(task, (), (pos,), rank), less(min(ends)[1], item.mix) or ())


def _has_too_many_plates(survey: Survey) -> bool:
    """Whether one more plate could fill the last counter beside a hatch. No bin would take it off again."""
    reach, state = survey.reach, survey.state
    if not (reach.floor.hatches and reach.bins) or reach.floor.world.stations[reach.bins[0]].takes_plates:
        return False
    names = [item.name for item in (*state.items.values(), *(chef.holds for chef in state.chefs)) if item]
    room = reach.plate_counters - names.count(EXTINGUISHER) - WEIGHTS.counters_past_plates
    return names.count(PLATE) >= max(WEIGHTS.fewest_plates, room)


def _clear_plates(survey: Survey, scarce: bool) -> None:
    """Add the needs of plates that can become no dish, or that no goal wants while plates are `scarce`."""
    reach, world = survey.reach, survey.reach.floor.world
    outlets = reach.bins or (() if reach.kitchen.wrong_dish_cost else reach.windows)
    for load, places in survey.stock.items():
        if not ((mix := load[1:]) and places and outlets and load[0] == PLATE):
            continue
        spoilt = mix not in world.dish_of and mix not in world.plate_accepts
        held = any(pos not in world.stations for pos in places)
        wanted = (
            scarce and (PLATE,) not in survey.lying and any(need.load == (PLATE,) for need in survey.needs)
        )
        if wanted or (spoilt and (held or scarce or not reach.dispensers.get(PLATE))):
            survey.needs.append(Need(TIDY, load, outlets, 0))


def _make_room(survey: Survey, rank: int) -> None:
    """Where all of a room's own counters are full, have the cheapest spare item thrown away.

    If its hatches are full as well, their items count too, and so does food that is wanted.
    """
    reach, floor, items = survey.reach, survey.reach.floor, survey.state.items
    for room in reach.rooms:
        counters = floor.counters_in[room]
        own = tuple(filterfalse(floor.hatches.__contains__, counters)) if floor.hatches else counters
        if not all(map(items.__contains__, own or counters)):
            continue
        full = all(map(items.__contains__, counters))
        bins = tuple(pos for pos in reach.bins if room in floor.rooms_at[pos])
        if bins and (junk := _cheapest(survey, counters if full else own, bins, full)):
            pressing = full and junk in survey.stock.get(load_of(items[junk]), ())
            survey.needs.append(Need(TIDY, load_of(items[junk]), bins, -1 if pressing else rank, source=junk))
        elif full:
            # Only the next room can make room. It need not while somebody here can get on.
            held = {load_of(chef.holds) for chef in survey.state.chefs if floor.room[chef.pos] == room}
            hatch = next((pos for pos in counters if pos in floor.hatches and items[pos].name), None)
            if hatch and held.isdisjoint([(), *(need.load for need in survey.needs if not need.waits)]):
                survey.needs.append(Need(TIDY, load_of(items[hatch]), (), -1, source=hatch))


def _cheapest(
    survey: Survey, counters: tuple[Pos, ...], bins: tuple[Pos, ...], even_wanted: bool
) -> Pos | None:
    """The counter whose item is missed least, of those that these bins would take."""
    floor, costs = survey.reach.floor, []
    takes_plates = all(floor.world.stations[pos].takes_plates for pos in bins)
    for pos in counters:
        load = load_of(survey.state.items[pos])
        wanted = pos not in survey.stock.get(load, ())
        if load[0] == PLATE and not (takes_plates and not wanted):
            continue
        dear = bool(floor.world.kitchen.waste_cost and load[1:])
        if load[0] not in (EXTINGUISHER, "") and (even_wanted or not (wanted or dear)):
            costs.append((dear, wanted, pos in floor.hatches, len(load), load[0] in survey.reach.tasks, pos))
    return min(costs)[-1] if costs else None


def _clear_hatches(survey: Survey, rank: int) -> None:
    """Where no hatch of a room is free, have a plate of food that no goal wants taken off one."""
    floor, items = survey.reach.floor, survey.state.items
    for room in survey.reach.rooms:
        hatches = [pos for pos in floor.hatches if room in floor.rooms_at[pos]]
        own = tuple(pos for pos in floor.counters_in[room] if pos not in items)
        if own and all(map(items.__contains__, hatches)):
            for pos in hatches:
                if items[pos].mix and pos in survey.stock.get(load := load_of(items[pos]), ()):
                    survey.needs.append(Need(TIDY, load, own[: WEIGHTS.most_sources], rank, source=pos))


def _send_out(survey: Survey, wishes: Wishes) -> None:
    """Have plates on which a room has no more to do left on a hatch that leads to a window."""
    reach, floor, items = survey.reach, survey.reach.floor, survey.state.items
    spare = [
        Outgoing(Task("plate", dish), load, pos, WEIGHTS.rank_ahead, False)
        for load, places in survey.stock.items()
        if load[0] == PLATE and (dish := floor.world.dish_of.get(load[1:])) and dish in wishes.asked_for
        for pos in places
    ]
    for task, load, pos, rank, pressing in (*survey.outgoing, *spare):
        rooms = floor.rooms_at.get(pos) or {floor.room[pos]}
        if len(rooms) > 1 or not reach.hops[reach.windows].get(room := min(rooms)):
            continue
        free = tuple(hatch for hatch in reach.exits[room, reach.windows] if hatch not in items)
        if len(free) > (not pressing):
            survey.needs.append(Need(task, load, free, rank, source=pos if pos in items else None))
