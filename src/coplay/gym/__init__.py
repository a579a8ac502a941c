"""A PettingZoo environment for any kitchen, and the way back from a trained policy to a seat."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coplay.gym.observer import ACTIONS, Observer, Policy
from coplay.worlds.world import World

if TYPE_CHECKING:
    from coplay.gym.env import KitchenEnv

__all__ = ["ACTIONS", "Observer", "Policy", "parallel_env"]


def parallel_env(
    world: str | Path | World,
    seats: Sequence[Any] | None = None,
    *,
    ticks: int | None = None,
    tick: str | None = None,
    latency: str | None = None,
    model: str | None = None,
    api_base: str | None = None,
    settings: Mapping[str, Any] | None = None,
    render_mode: str | None = None,
) -> "KitchenEnv":
    """Make a PettingZoo parallel environment.

    Args:
        world: A shipped kitchen's name, a kitchen file or a `World`.
        seats: As for `coplay.run`. Those written `learner` are the environment's agents: by default, all.
        ticks: The game's length, in place of the kitchen's.
        tick: The length of one tick, in place of the kitchen's.
        latency: The delay of a thought, for every seat that has a slow mind.
        model: The language model for those seats.
        api_base: The address of that model's server.
        settings: Settings of the kitchen and the team, as `--set` takes them.
        render_mode: `rgb_array` for pictures, or None.

    Returns:
        The environment.

    Raises:
        BadInput: An argument is wrong.
        ImportError: The `gym` extra is not installed.
    """
    try:
        from coplay.gym.env import KitchenEnv
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in ("pettingzoo", "gymnasium"):
            raise
        raise ImportError(
            "coplay.gym.parallel_env needs PettingZoo. Install coplay with its gym extra, as in "
            "`pip install '.[gym]'` in a checkout, or run `pip install pettingzoo`."
        ) from None
    from coplay.gym.learners import prepare_learners

    slow_mind = {"latency": latency, "model": model, "api_base": api_base}
    setup = prepare_learners(world, seats, {"ticks": ticks, "tick": tick, **(settings or {})}, slow_mind)
    return KitchenEnv(setup, render_mode)
