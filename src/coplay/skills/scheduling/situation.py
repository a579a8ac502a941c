"""The team's jobs as a pure function of a situation, so that minds who see the same share one answer."""

from functools import lru_cache
from typing import NamedTuple

from coplay.files.frozen import FrozenDict
from coplay.skills.jobs import Job, Load, item_of
from coplay.skills.navigation.floor import FAR, Floor
from coplay.skills.scheduling.bias import Bias, Wishes
from coplay.skills.scheduling.chefs import ChefState
from coplay.skills.scheduling.goals import goals_of
from coplay.skills.scheduling.needs import OpenWork, open_work
from coplay.skills.scheduling.reach import Reach, reach_of
from coplay.skills.scheduling.schedule import Schedule
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import Chef, Item, Items, Mix, Order, Pos, State

Things = tuple[tuple[Pos, str, Mix, int, int | None, int], ...]
"""Each item's place, name, mix, work, due tick and fire."""
Orders = tuple[tuple[str, int, int, int | None], ...]
"""Each order's dish, pay, and the ticks until it opens and until it is due."""
_NO_WISHES = Wishes()


class Situation(NamedTuple):
    """All that the choice of jobs rests on, with no ids and with times counted from now."""

    floor: Floor
    team: tuple[tuple[int, ChefState], ...]
    """The chefs who are counted on at all."""
    items: Things
    orders: Orders
    left: int
    """Ticks to the end of the game."""
    bias: Bias | None = None
    """None where all chefs are alike."""

    @property
    def reach(self) -> Reach:
        return reach_of(self.floor, [worker.pos for _, worker in self.team])


def situation_of(
    floor: Floor,
    state: State,
    team: dict[int, ChefState],
    heard: tuple[Order, ...] = (),
    bias: Bias | None = None,
) -> Situation:
    """The situation of a team in a state. `heard` are orders beyond those that the state shows."""
    tick, world = state.tick, floor.world
    items = []
    for pos, (_, name, _, mix, work, due, fire) in sorted(state.items.items()):
        if due is not None:
            due = due - tick if due > tick or world.stations[pos].burns_after else 0
        items.append((pos, name, mix, work, due, fire))
    orders = [
        (order.dish, order.pays, max(order.opened - tick, 0), order.due and order.due - tick)
        for order in state.orders
    ]
    for order in heard:
        if all(order.id != seen.id for seen in state.orders) and (order.due is None or order.due > tick):
            opens = max(order.opened - tick, 0)
            due = opens + WEIGHTS.horizon if order.due is None else order.due - tick
            orders.append((order.dish, order.pays, opens, due))
    left = world.ticks - tick
    ends = 0 <= left < (WEIGHTS.horizon if world.book.sources else WEIGHTS.standing_horizon)
    return Situation(floor, tuple(team.items()), tuple(items), tuple(orders), left if ends else FAR, bias)


@lru_cache(maxsize=1000)
def jobs_in(situation: Situation, /) -> FrozenDict[int, Job]:
    """The job of each chef who has one."""
    return FrozenDict(schedule_of(situation).assign())


def schedule_of(situation: Situation) -> Schedule:
    """An empty schedule for the situation's open work."""
    return Schedule(work_in(situation), dict(situation.team), situation.bias)


def work_in(situation: Situation) -> OpenWork:
    """The goals and the needs of a situation."""
    floor, team, items, orders, left, bias = situation
    carried, strength = [], 0.0
    for _, worker in team:
        # Where a chef stands in its room matters only if its plate has parts still to collect.
        collects = worker.load[1:] and worker.load[1:] in floor.world.plate_accepts
        carried.append((worker.pos if collects else floor.corner(worker.pos), worker.load))
        strength += 1 / worker.slowness
    if not floor.world.book.sources and all(due is None for *_, due in orders):
        strength = 1.0  # It counts only against deadlines, so minds who differ on it can share the work.
    return _work(floor, tuple(carried), items, orders, left, bias.wishes if bias else _NO_WISHES, strength)


@lru_cache(maxsize=1000)
def _work(
    floor: Floor,
    carried: tuple[tuple[Pos, Load], ...],
    things: Things,
    orders: Orders,
    left: int,
    wishes: Wishes,
    strength: float,
    /,
) -> OpenWork:
    """The open work of a situation, which stands as a state at tick 0."""
    items = Items(
        {pos: Item(0, name, (), mix, work, due, fire) for pos, name, mix, work, due, fire in things}
    )
    chefs = tuple([Chef(pos, holds=item_of(load) if load else None) for pos, load in carried])
    state = State(0, 0, (), chefs, items, tuple([Order(0, *order) for order in orders]))
    reach = reach_of(floor, [chef.pos for chef in chefs])
    return open_work(reach, state, goals_of(reach, state, wishes, left, strength), wishes)
