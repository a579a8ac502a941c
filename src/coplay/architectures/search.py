"""An agent with no model: it tries each plan in imagination, and steers by the best."""

from typing import Any

import coplay


class RolloutSearch(coplay.Agent):
    """The fast mind cooks all the while. A search's answer is as stale as its latency makes it.

    Args:
        horizon: How many ticks ahead each plan is played.
        pause: The time between an answer and the next search.
    """

    teammate = True

    def __init__(self, horizon: int = 60, pause: str = "4s") -> None:
        self.horizon, self.pause = horizon, pause

    async def run(self) -> None:
        self.steer()
        while True:
            view = self.view
            self.steer(await self.compute(best_plan, self.world, view.state, view.seat, self.horizon))
            await self.sleep(self.pause)


def best_plan(world: coplay.World, state: coplay.State, chef: int, horizon: int) -> coplay.Plan:
    """The plan under which the team scores most and soonest. A tie goes to steering nothing."""
    dishes = list(dict.fromkeys(order.dish for order in state.orders))
    plans: list[dict[str, Any]] = [{}, *({"roles": [role]} for role in ("prep", "cook", "serve"))]
    plans += [{"priorities": [dish]} for dish in dishes[1:]]

    def worth(plan: dict[str, Any]) -> int:
        return sum(each.score for each in coplay.rollout(world, state, horizon, {chef: plan}))

    best = max(plans, key=worth)
    gist = "".join(f"{key} = {value[0]}" for key, value in best.items()) or "no steering"
    return coplay.Plan(reason=f"Of {len(plans)} plans, the best has {gist}.", **best)
