"""The team's jobs as a pure function of a scene, so that minds who see the same share one answer."""

from functools import lru_cache
from typing import NamedTuple

from coplay.skills.navigation.floor import FAR, Floor
from coplay.skills.scheduling.bids import ChefState
from coplay.skills.scheduling.goals import goals_of
from coplay.skills.scheduling.jobs import Job, Load, Need, item_of
from coplay.skills.scheduling.needs import TIDY, Survey
from coplay.skills.scheduling.reach import Reach, reach_of
from coplay.skills.scheduling.schedule import Schedule
from coplay.skills.steering import Partner, Steering
from coplay.worlds.state import Chef, Item, Items, Mix, Order, Pos, State
from coplay.worlds.tasks import ROLE_OF, Task, covers, tasks_of

HORIZON = 300
"""The end of the game plays no part until it is this near, in a kitchen with deadlines."""
FIRST, OFF_ROLE, CLAIMED, IN_ROLE, RIVALRY = -200.0, 25.0, -25.0, -8.0, 30.0
"""What steering adds to the cost of a need, in ticks."""
_STRANGER = Partner(-1)


Things = tuple[tuple[Pos, str, Mix, int, int | None, int], ...]
"""Each item's place, name, mix, work, due tick and fire."""
Orders = tuple[tuple[str, int, int | None], ...]
"""Each order's dish, pay and due tick."""


class Situation(NamedTuple):
    """All that the choice of jobs rests on, with no ids and with times counted from now."""

    floor: Floor
    hands: tuple[tuple[int, ChefState], ...]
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
        return reach_of(self.floor, [hand.pos for _, hand in self.hands])


def situation_of(
    floor: Floor, state: State, hands: dict[int, ChefState], heard: tuple[Order, ...]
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
            orders.append((order.dish, order.pays, HORIZON if order.due is None else order.due - tick))
    left = world.ticks - tick
    ends = world.book.sources and 0 <= left < HORIZON
    return Situation(floor, tuple(hands.items()), tuple(items), tuple(orders), left if ends else FAR)


@lru_cache(maxsize=1000)
def jobs_in(scene: Situation, /) -> dict[int, Job]:
    """The job of each chef who has one. Do not change the result."""
    return schedule_of(scene).deal()


def schedule_of(scene: Situation) -> Schedule:
    floor, hands, steering = scene.floor, dict(scene.hands), scene.steering
    # Where a chef stands in its room matters to the needs only if its plate has parts still to collect.
    carried = tuple(
        (
            hand.pos
            if hand.load[1:] in floor.world.plate_accepts and hand.load[1:]
            else floor.corner(hand.pos),
            hand.load,
        )
        for hand in hands.values()
    )
    strength = sum(1 / hand.slowness for hand in hands.values())
    survey = _survey(
        floor, carried, scene.items, scene.orders, scene.left, steering.first, steering.dishes, strength
    )

    partners = {partner.chef: partner for partner in steering.partners}

    def bias(chef: int, need: Need) -> float:
        if chef == scene.me:
            return _own_bias(scene, need.task)
        return (
            _partner_bias(scene, partners.get(chef, _STRANGER), hands[chef], need)
            if scene.me is not None
            else 0
        )

    return Schedule(survey, hands, bias)


@lru_cache(maxsize=1000)
def _survey(
    floor: Floor,
    carried: tuple[tuple[Pos, Load], ...],
    things: Things,
    orders: Orders,
    left: int,
    first: tuple[Task, ...],
    dishes: tuple[str, ...],
    strength: float,
    /,
) -> Survey:
    """The needs of a scene, which stands as a state at tick 0."""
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
    return survey


def _among(scene: Situation, patterns: tuple[Task, ...], task: Task) -> bool:
    return bool(patterns) and any(covers(pattern, task, scene.floor.world) for pattern in patterns)


def _rivalry(scene: Situation, task: Task) -> float:
    """How much a selfish chef wants this task for itself."""
    earns = scene.floor.world.own_scores and ROLE_OF.get(task.verb) == "serve"
    return RIVALRY * scene.steering.selfish if earns else 0


def _own_bias(scene: Situation, task: Task) -> float:
    steering = scene.steering
    if _among(scene, steering.forbid, task):
        return FAR
    if steering.only is not None and not _among(scene, steering.only, task):
        return FAR
    if _among(scene, steering.first, task):
        return FIRST
    off_role = steering.roles is not None and ROLE_OF.get(task.verb) not in (None, *steering.roles)
    leaning = sum(ticks for pattern, ticks in steering.leanings if _among(scene, (pattern,), task))
    return leaning + OFF_ROLE * off_role - _rivalry(scene, task) / 2


def _partner_bias(scene: Situation, partner: Partner, hand: ChefState, need: Need) -> float:
    if partner.claims and _among(scene, partner.claims, need.task):
        return CLAIMED
    if hand.load and hand.load == need.load:
        return _rivalry(scene, need.task) if not need.load[1:] else 0
    if partner.roles is not None:
        return IN_ROLE if ROLE_OF.get(need.task.verb) in partner.roles else 2 * OFF_ROLE
    return _rivalry(scene, need.task) if scene.modelled else 4 * OFF_ROLE
