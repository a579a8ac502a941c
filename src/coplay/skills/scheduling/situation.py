"""The team's jobs as a pure function of a situation, so that minds who see the same share one answer."""

from functools import lru_cache
from typing import NamedTuple

from coplay.files.frozen import FrozenDict
from coplay.skills.jobs import TIDY, Job, Load, Need, item_of
from coplay.skills.navigation.floor import FAR, Floor
from coplay.skills.scheduling.bids import ChefState
from coplay.skills.scheduling.goals import goals_of
from coplay.skills.scheduling.needs import OpenWork, Survey
from coplay.skills.scheduling.reach import Reach, reach_of
from coplay.skills.scheduling.schedule import Schedule
from coplay.skills.steering import Partner, Steering
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import Chef, Item, Items, Mix, Order, Pos, State
from coplay.worlds.tasks import ROLE_OF, Task, covers, tasks_of

_STRANGER = Partner(-1)


Things = tuple[tuple[Pos, str, Mix, int, int | None, int], ...]
"""Each item's place, name, mix, work, due tick and fire."""
Orders = tuple[tuple[str, int, int | None], ...]
"""Each order's dish, pay and due tick."""


class Situation(NamedTuple):
    """All that the choice of jobs rests on, with no ids and with times counted from now."""

    floor: Floor
    team: tuple[tuple[int, ChefState], ...]
    """The chefs who are counted on at all."""
    items: Things
    orders: Orders
    left: int
    """Ticks to the end of the game."""
    me: int | None = None
    """Whom the steering is for. None where all chefs are alike."""
    steering: Steering = Steering()
    modelled: bool = True
    """If not, partners are only expected to deliver what they hold."""

    @property
    def reach(self) -> Reach:
        return reach_of(self.floor, [worker.pos for _, worker in self.team])


def situation_of(
    floor: Floor, state: State, team: dict[int, ChefState], heard: tuple[Order, ...]
) -> Situation:
    tick, world = state.tick, floor.world
    items = []
    for pos, (_, name, _, mix, work, due, fire) in sorted(state.items.items()):
        if due is not None:
            due = due - tick if due > tick or world.stations[pos].burns_after else 0
        items.append((pos, name, mix, work, due, fire))
    orders = [(order.dish, order.pays, order.due and order.due - tick) for order in state.orders]
    for order in heard:
        if all(order.id != seen.id for seen in state.orders) and (order.due is None or order.due > tick):
            orders.append(
                (order.dish, order.pays, WEIGHTS.horizon if order.due is None else order.due - tick)
            )
    left = world.ticks - tick
    ends = world.book.sources and 0 <= left < WEIGHTS.horizon
    return Situation(floor, tuple(team.items()), tuple(items), tuple(orders), left if ends else FAR)


@lru_cache(maxsize=1000)
def jobs_in(situation: Situation, /) -> FrozenDict[int, Job]:
    """The job of each chef who has one."""
    return FrozenDict(schedule_of(situation).assign())


def schedule_of(situation: Situation) -> Schedule:
    floor, team, steering = situation.floor, dict(situation.team), situation.steering
    # Where a chef stands in its room matters to the needs only if its plate has parts still to collect.
    carried = tuple(
        (
            worker.pos
            if worker.load[1:] in floor.world.plate_accepts and worker.load[1:]
            else floor.corner(worker.pos),
            worker.load,
        )
        for worker in team.values()
    )
    strength = sum(1 / worker.slowness for worker in team.values())
    work = _open_work(
        floor,
        carried,
        situation.items,
        situation.orders,
        situation.left,
        steering.first,
        steering.dishes,
        strength,
    )

    partners = {partner.chef: partner for partner in steering.partners}

    def bias(chef: int, need: Need) -> float:
        if chef == situation.me:
            return _own_bias(situation, need.task)
        return (
            _partner_bias(situation, partners.get(chef, _STRANGER), team[chef], need)
            if situation.me is not None
            else 0
        )

    return Schedule(work, team, bias)


@lru_cache(maxsize=1000)
def _open_work(
    floor: Floor,
    carried: tuple[tuple[Pos, Load], ...],
    things: Things,
    orders: Orders,
    left: int,
    first: tuple[Task, ...],
    dishes: tuple[str, ...],
    strength: float,
    /,
) -> OpenWork:
    """The needs of a situation, which stands as a state at tick 0."""
    world = floor.world
    items = Items(
        {pos: Item(0, name, (), mix, work, due, fire) for pos, name, mix, work, due, fire in things}
    )
    chefs = tuple(Chef(pos, holds=item_of(load) if load else None) for pos, load in carried)
    state = State(0, 0, (), chefs, items, tuple(Order(0, dish, pays, 0, due) for dish, pays, due in orders))
    reach = reach_of(floor, [chef.pos for chef in chefs])
    survey = Survey(reach, state)
    survey.serve(goals_of(reach, state, Steering(first=first, dishes=dishes), left, strength))
    for pattern in first:
        if not any(covers(pattern, need.task, world) for need in survey.needs):
            survey.extra(next((task for task in tasks_of(world) if covers(pattern, task, world)), TIDY))
    return survey.result()


def _among(situation: Situation, patterns: tuple[Task, ...], task: Task) -> bool:
    return bool(patterns) and any(covers(pattern, task, situation.floor.world) for pattern in patterns)


def _rivalry(situation: Situation, task: Task) -> float:
    """How much a selfish chef wants this task for itself."""
    earns = situation.floor.world.own_scores and ROLE_OF.get(task.verb) == "serve"
    return WEIGHTS.rivalry * situation.steering.selfish if earns else 0


def _own_bias(situation: Situation, task: Task) -> float:
    steering = situation.steering
    if _among(situation, steering.forbid, task):
        return FAR
    if steering.only is not None and not _among(situation, steering.only, task):
        return FAR
    if _among(situation, steering.first, task):
        return WEIGHTS.first
    off_role = steering.roles is not None and ROLE_OF.get(task.verb) not in (None, *steering.roles)
    leaning = sum(ticks for pattern, ticks in steering.leanings if _among(situation, (pattern,), task))
    return leaning + WEIGHTS.off_role * off_role - _rivalry(situation, task) / 2


def _partner_bias(situation: Situation, partner: Partner, worker: ChefState, need: Need) -> float:
    if partner.claims and _among(situation, partner.claims, need.task):
        return WEIGHTS.claimed
    if worker.load and worker.load == need.load:
        return _rivalry(situation, need.task) if not need.load[1:] else 0
    if partner.roles is not None:
        return WEIGHTS.in_role if ROLE_OF.get(need.task.verb) in partner.roles else 2 * WEIGHTS.off_role
    return _rivalry(situation, need.task) if situation.modelled else 4 * WEIGHTS.off_role
