"""What a plan asks of the fast mind."""

from collections.abc import Callable, Sequence

from coplay.agents.planning.plan import Condition, Plan, Rule, heard_in
from coplay.skills.steering import Partner, Steering
from coplay.worlds.state import BURNT, State
from coplay.worlds.tasks import ROLES, parse_task
from coplay.worlds.world import World


def _food_ready(world: World, state: State) -> bool:
    items = (state.items.get(pos) for pos in world.cookers)
    return any(
        item and item.name != BURNT and item.due is not None and item.due <= state.tick for item in items
    )


HOLDS: dict[Condition, Callable[[World, State], bool]] = {
    "always": lambda world, state: True,
    "fire": lambda world, state: any(item.fire for item in state.items.values()),
    "food_ready": _food_ready,
    "cooker_empty": lambda world, state: any(pos not in state.items for pos in world.cookers),
    "order_urgent": lambda world, state: any(order.is_urgent(state.tick) for order in state.orders),
}


def steering_of(plan: Plan, saw: int, chef: int, world: World) -> Steering:
    """The steering of this chef's plan, made from the state of tick `saw`, without its conditional rules."""
    partners = {
        belief.chef: Partner(
            belief.chef,
            tuple(role for role in ROLES if role not in belief.avoids) if belief.avoids else None,
            belief.pace,
        )
        for belief in plan.beliefs
        if belief.chef != chef
    }
    heard = heard_in(plan.heard, saw, world)
    return Steering(
        roles=plan.roles or None, dishes=plan.priorities, heard=heard, partners=tuple(partners.values())
    )


def under_rules(steering: Steering, rules: Sequence[Rule], state: State, world: World) -> Steering:
    """The steering, with those of a plan's rules whose conditions hold in this state."""
    if not rules:
        return steering
    live = [(rule.then, parse_task(rule.task, world)) for rule in rules if HOLDS[rule.when](world, state)]
    first, forbid, stock = (
        tuple(task for then, task in live if then == each) for each in ("do_first", "avoid", "stock")
    )
    return steering._replace(first=first, if_ordered=first, forbid=forbid, stock=stock)
