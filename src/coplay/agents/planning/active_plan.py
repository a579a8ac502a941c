"""The plan in force, as it steers the fast mind from tick to tick."""

from coplay.agents.planning.effects import steering_of, under_rules
from coplay.agents.planning.journal import Journal
from coplay.agents.planning.plan import MAX_LIST, HeardOrder, Plan, heard_in
from coplay.match.view import View
from coplay.skills.scheduling.finishing import ticks_to_serve
from coplay.skills.steering import Steering
from coplay.teamwork.reported_orders import (
    assumed_order,
    order_to_come,
    served_unseen,
    still_wanted,
    takes_turns,
    timely,
)
from coplay.worlds.state import State
from coplay.worlds.tasks import ROLE_OF, foods_in
from coplay.worlds.world import World


class ActivePlan:
    """A plan that was made from the state of tick `saw`, and arrives with this view."""

    def __init__(self, world: World, plan: Plan, saw: int, view: View) -> None:
        self.plan, self._world = plan, world
        self.beliefs = {belief.chef: belief for belief in plan.beliefs if belief.chef != view.seat}
        steering = steering_of(plan, saw, view.seat, world)
        self._steering = steering._replace(heard=still_wanted(steering.heard, (), view.tick))

    def watch(self, view: View) -> None:
        """Strike off the orders that were heard of, as they are served or run out."""
        world, steering, expected = self._world, self._steering, self.plan.expected
        if not (steering.heard or expected):
            return
        heard = still_wanted(steering.heard, served_unseen(view.events, view.seat, world), view.tick)
        for event in view.events:
            if (
                event.kind == "served"
                and (order := event.order)
                and view.seat not in (order.shown_to or [view.seat])
            ):
                heard = tuple(each for each in heard if not takes_turns(world, each.dish, order.dish))
                if expected:
                    heard += (assumed_order(world, MAX_LIST, expected, None, view.tick),)
                    steering = steering._replace(dishes=(expected, *steering.dishes))
                    self.plan, expected = self.plan.model_copy(update={"expected": None}), None
        self._steering = steering._replace(heard=heard)

    def steering(self, state: State) -> Steering:
        steering, expected = self._steering, self.plan.expected
        if steering.heard or expected:
            coming = (order_to_come(self._world, expected),) if expected else ()
            steering = steering._replace(heard=timely(steering.heard, state.tick) + coming)
        return under_rules(steering, self.plan.rules, state, self._world)

    def standing(self) -> Plan:
        """The plan without what has been used up, for the next question."""
        heard = tuple(HeardOrder(dish=order.dish, due=order.due) for order in self._steering.heard)
        return self.plan.model_copy(update={"heard": heard, "understood": (), "say": "", "tell": ()})


def checked(plan: Plan, saw: int, state: State, journal: Journal, world: World) -> Plan:
    """The plan without the parts that events have overtaken since the tick that it saw."""
    since = [outcome for outcome in journal.outcomes if outcome.tick > saw]
    served = [outcome.what for outcome in since if outcome.kind in ("served_unseen", "shown", "wrong")]
    orders = dict(zip(heard_in(plan.heard, saw, world), plan.heard, strict=True))
    heard = [orders[order] for order in still_wanted(list(orders), served, state.tick)]
    expected = plan.expected
    for outcome in (each for each in since if each.kind == "served_unseen"):
        heard = [each for each in heard if not takes_turns(world, each.dish, outcome.what)]
        if expected:
            heard.append(
                HeardOrder(dish=expected, due=assumed_order(world, 0, expected, None, outcome.tick).due)
            )
            expected = None
    if expected and (assumed_order(world, 0, expected, None, saw).due or 0) <= state.tick:
        expected = None  # The order before it has surely ended, so there is no telling whose turn it is.
    closed = {outcome.what for outcome in since if outcome.kind in ("served", "expired")}
    closed -= {order.dish for order in state.orders if order.opened <= saw}
    beliefs = []
    for belief in plan.beliefs:
        work = journal.partners[belief.chef].work if belief.chef in journal.partners else ()
        did = {ROLE_OF[task.verb] for tick, task in work if tick > saw}
        overtaken = did.intersection(belief.avoids)
        beliefs.append(belief.model_copy(update={"avoids": (), "role": None}) if overtaken else belief)
    closed |= _given_up(plan, saw, journal, world).difference(order.dish for order in heard)
    changes: dict[str, object] = {
        "heard": tuple(heard[-MAX_LIST:]),
        "expected": expected,
        "priorities": tuple(dish for dish in plan.priorities if dish not in closed),
        "tell": tuple(dish for dish in plan.tell if dish not in closed),
        "beliefs": tuple(beliefs),
    }
    if changes["beliefs"] != plan.beliefs:
        changes |= {"roles": (), "say": ""}  # The division of labour rested on those beliefs.
    return plan.model_copy(update=changes)


def _given_up(plan: Plan, saw: int, journal: Journal, world: World) -> set[str]:
    """The goals from which partners have turned since that tick, to fetch a food for another dish."""
    last = {chef: partner.fetched[-1] for chef, partner in journal.partners.items() if partner.fetched}
    return {
        belief.goal
        for belief in plan.beliefs
        if belief.goal
        and (fetch := last.get(belief.chef))
        and fetch.tick > saw
        and fetch.food not in foods_in(world, belief.goal)
    }


def within_reach(plan: Plan, before: ActivePlan | None, state: State, world: World) -> Plan:
    """The plan without the unseen orders that it is the first to tell of, too late for them to be cooked."""
    known = {order.dish for order in before.standing().heard} if before else set()
    if not (news := [order for order in plan.heard if order.dish not in known and order.due is not None]):
        return plan
    lost = [
        order for order in news if (order.due or 0) - state.tick < ticks_to_serve(world, state, order.dish)
    ]
    heard = tuple(order for order in plan.heard if order not in lost)
    gone = (
        {order.dish for order in lost}
        - {order.dish for order in heard}
        - {each.dish for each in state.orders}
    )
    priorities = tuple(dish for dish in plan.priorities if dish not in gone)
    return plan.model_copy(update={"heard": heard, "priorities": priorities})
