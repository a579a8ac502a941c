"""PettingZoo and Gymnasium environments for any kitchen, and the way back from a trained policy to a seat."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coplay.gym.infos import EVENT_KINDS
from coplay.gym.lossless import LosslessObserver
from coplay.gym.observer import Observer
from coplay.gym.policy import ACTIONS, Policy
from coplay.worlds.world import World

if TYPE_CHECKING:
    from coplay.gym.env import KitchenEnv
    from coplay.gym.single import LearnerEnv

__all__ = [
    "ACTIONS",
    "EVENT_KINDS",
    "LosslessObserver",
    "Observer",
    "Policy",
    "gymnasium_env",
    "parallel_env",
]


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
    observation: str = "planes",
    out: str | Path | None = None,
    record_every: int = 1,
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
        observation: `planes`, or Overcooked-AI's encoding: `lossless` or `lossless_2019`.
        out: A folder in which to record episodes. By default none is recorded.
        record_every: Record the first episode, and then one in so many.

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
            "coplay.gym's environments need PettingZoo. Install coplay with its gym extra, as in "
            "`pip install '.[gym]'` in a checkout, or run `pip install pettingzoo`."
        ) from None
    from coplay.gym.learners import prepare_learners

    slow_mind = {"latency": latency, "model": model, "api_base": api_base}
    setup = prepare_learners(world, seats, {"ticks": ticks, "tick": tick, **(settings or {})}, slow_mind)
    return KitchenEnv(setup, render_mode, observation, out, record_every)


def gymnasium_env(
    world: str | Path | World, seats: Sequence[Any] = ("learner", "typical"), **options: Any
) -> "LearnerEnv":
    """Make a Gymnasium environment for one learner.

    Args:
        world: A shipped kitchen's name, a kitchen file or a `World`.
        seats: As for `coplay.run`, with one written `learner`. The others play inside the environment.
        **options: Those of `parallel_env`.

    Returns:
        The environment.

    Raises:
        BadInput: An argument is wrong.
        ImportError: The `gym` extra is not installed.
    """
    parallel = parallel_env(world, seats, **options)
    from coplay.gym.single import LearnerEnv

    return LearnerEnv(parallel)
