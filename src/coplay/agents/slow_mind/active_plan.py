"""The plan in force, as it steers the fast mind from tick to tick."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from coplay.agents.planners.plan import Condition, HeardOrder, Plan
from coplay.agents.planners.question import Outcome
from coplay.agents.slow_mind.journal import Journal
from coplay.skills.steering import Partner, Steering
from coplay.worlds.state import BURNT, Order, State
from coplay.worlds.tasks import ROLE_OF, ROLES, Task, parse_task
from coplay.worlds.world import World

UNDATED_TICKS = 400
"""How long an order that was heard of is kept, if neither the plan nor the menu gives a deadline."""

_Heard = TypeVar("_Heard", Order, HeardOrder)

task_named = lru_cache(maxsize=512)(parse_task)


def _food_ready(world: World, state: State) -> bool:
    items = (state.items.get(pos) for pos in world.cookers)
    return any(
        item and item.name != BURNT and item.due is not None and item.due <= state.tick for item in items
    )


def _order_urgent(world: World, state: State) -> bool:
    return any(
        order.due and 4 * (order.due - state.tick) < order.due - order.opened for order in state.orders
    )


HOLDS: dict[Condition, Callable[[World, State], bool]] = {
    "always": lambda world, state: True,
    "fire": lambda world, state: any(item.fire for item in state.items.values()),
    "food_ready": _food_ready,
    "cooker_empty": lambda world, state: any(pos not in state.items for pos in world.cookers),
    "order_urgent": _order_urgent,
}


class ActivePlan:
    def __init__(self, world: World, plan: Plan, saw: int, chef: int | None) -> None:
        self.plan, self._world = plan, world
        self.beliefs = {belief.chef: belief for belief in plan.beliefs if belief.chef != chef}
        self._rules = [(HOLDS[rule.when], rule.then, task_named(rule.task, world)) for rule in plan.rules]
        partners = tuple(
            Partner(
                belief.chef,
                tuple(role for role in ROLES if role not in belief.avoids) if belief.avoids else None,
                belief.pace,
            )
            for belief in self.beliefs.values()
        )
        heard = tuple(self._order(number, order, saw) for number, order in enumerate(plan.heard))
        self._steering = Steering(
            roles=plan.roles or None, dishes=plan.priorities, heard=heard, partners=partners
        )

    def watch(self, tick: int, outcomes: Sequence[Outcome]) -> None:
        """Strike off the orders that were heard of, as they are served or run out."""
        if heard := self._steering.heard:
            still = _unfilled(heard, outcomes)
            self._steering = self._steering._replace(
                heard=tuple(each for each in still if (each.due or 0) > tick)
            )

    def steering(self, state: State) -> Steering:
        if not self._rules:
            return self._steering
        live = [(then, task) for holds, then, task in self._rules if holds(self._world, state)]
        return self._steering._replace(
            first=tuple(task for then, task in live if then == "do_first"),
            forbid=tuple(task for then, task in live if then == "avoid"),
        )

    def standing(self) -> Plan:
        """The plan without what has been used up, for the next question."""
        heard = tuple(HeardOrder(dish=order.dish, due=order.due) for order in self._steering.heard)
        return self.plan.model_copy(update={"heard": heard, "understood": (), "say": ""})

    def contradicted_by(self, chef: int, task: Task) -> bool:
        return chef in self.beliefs and ROLE_OF[task.verb] in self.beliefs[chef].avoids

    def _order(self, number: int, heard: HeardOrder, saw: int) -> Order:
        dish = self._world.kitchen.dishes[heard.dish]
        due = saw + (dish.deadline or UNDATED_TICKS) if heard.due is None else heard.due
        return Order(-1 - number, heard.dish, dish.pays, saw, due)


def checked(plan: Plan, saw: int, state: State, journal: Journal) -> Plan:
    """The plan without the parts that events have overtaken since the tick that it saw."""
    since = [outcome for outcome in journal.outcomes if outcome.tick > saw]
    heard = [each for each in _unfilled(plan.heard, since) if each.due is None or each.due > state.tick]
    closed = {outcome.what for outcome in since if outcome.kind in ("served", "expired")}
    closed -= {order.dish for order in state.orders if order.opened <= saw}
    beliefs = []
    for belief in plan.beliefs:
        did = {ROLE_OF[task.verb] for tick, task in journal.work.get(belief.chef, ()) if tick > saw}
        overtaken = did.intersection(belief.avoids)
        beliefs.append(belief.model_copy(update={"avoids": (), "role": None}) if overtaken else belief)
    changes: dict[str, object] = {
        "heard": tuple(heard),
        "priorities": tuple(dish for dish in plan.priorities if dish not in closed),
        "beliefs": tuple(beliefs),
    }
    if changes["beliefs"] != plan.beliefs:
        changes |= {"roles": (), "say": ""}  # The division of labour rested on those beliefs.
    return plan.model_copy(update=changes)


def _unfilled(orders: Iterable[_Heard], outcomes: Sequence[Outcome]) -> list[_Heard]:
    """These unseen orders, less one for each of their dishes that has gone to a window."""
    still = list(orders)
    for outcome in outcomes:
        if outcome.kind in ("served_unseen", "wrong"):
            for order in [order for order in still if order.dish == outcome.what][:1]:
                still.remove(order)
    return still
