"""Playing on from a state in imagination, for agents that search."""

from collections.abc import Mapping
from typing import Any

from coplay.agents.planning.effects import steering_of, under_rules
from coplay.agents.planning.plan import Plan, check_plan
from coplay.skills.fast_mind import FastMind
from coplay.worlds.state import Event, State
from coplay.worlds.world import World


def rollout(
    world: World, state: State, ticks: int, plans: Mapping[int, Plan | Mapping[str, Any]] | None = None
) -> list[State]:
    """Play on from a state with a fast mind in every chef. It takes time, so use `Agent.compute`.

    Args:
        world: The kitchen.
        state: Such as `view.state`. No new order comes.
        ticks: How far to look.
        plans: By a chef's index, the plan that steers it. The others are left to themselves.

    Returns:
        The state after each tick.

    Raises:
        ValueError: A plan is invalid.
    """
    chefs, states = range(len(state.chefs)), []
    checked = [check_plan((plans or {}).get(chef, {}), world) for chef in chefs]
    steerings = [steering_of(checked[chef], state.tick, chef, world) for chef in chefs]
    minds = [FastMind(world, chef, seed=0) for chef in chefs]
    events: tuple[Event, ...] = ()
    for _ in range(ticks):
        actions = []
        for mind, plan, steering in zip(minds, checked, steerings, strict=True):
            mind.watch(state, events)
            actions.append(
                mind.walk(state, mind.choose(state, under_rules(steering, plan.rules, state, world)))
            )
        state, events = world.step(state, actions)
        states.append(state)
    return states
