"""Seats an `Agent` of Overcooked-AI as it is. Only this module imports that package."""

import random
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np

from coplay.errors import BadInput
from coplay.match.view import View
from coplay.overcooked.translation import Translation
from coplay.skills.predict import present
from coplay.worlds.layouts.states import joint_action
from coplay.worlds.state import Action
from coplay.worlds.world import World

# Overcooked-AI keeps its recipes and its chance in globals, so its agents take turns.
_GLOBALS = threading.Lock()


class OvercookedPlayer:
    """A player that asks an Overcooked-AI agent for each action.

    The agent is shown the state with its own late actions played in, as a trained policy is. It draws from
    its own streams of `numpy.random` and `random`, so that a seed repeats a game.

    Args:
        make: Gives the agent. It is called before each game.
        supplied: Which of the arguments `mdp` and `mlam` it takes. They are made from the kitchen.
    """

    def __init__(self, make: Callable[..., Any], supplied: Sequence[str]) -> None:
        self._make, self._supplied = make, supplied

    def start(self, world: World, seat: int, seed: int) -> None:
        from overcooked_ai_py.mdp import overcooked_mdp

        if not hasattr(overcooked_mdp, "Recipe"):
            raise BadInput(
                "this Overcooked-AI is of 2019. Install 1.1.0, or seat its policy as a coplay.gym.Policy."
            )
        self._package, self._world, self._translation = overcooked_mdp, world, Translation(world)
        self._chance = np.random.RandomState(seed % 2**32).get_state(), random.Random(seed).getstate()
        with self._globals():
            self._mdp = _gridworld(world)
            self._package.Recipe.configure(self._mdp.recipe_config)
            makers = {"mdp": _gridworld, "mlam": _planner}
            self._agent = self._make(**{key: makers[key](world) for key in self._supplied})
            self._check_own_map()
            self._agent.reset()
            self._agent.set_agent_index(seat)
            self._agent.set_mdp(self._mdp)

    def act(self, view: View) -> Action:
        with self._globals():
            if self._package.Recipe.configuration is not self._mdp.recipe_config:
                self._package.Recipe.configure(self._mdp.recipe_config)
            self._agent.set_agent_index(view.chef)  # One object may have both seats, as in self-play.
            state = self._translation.state(present(self._world, view))
            action, _ = self._agent.action(self._package.OvercookedState.from_dict(state))
        return joint_action([action], 1)[0]

    def _check_own_map(self) -> None:
        """A planner that was built for another map would walk into walls, or fail far from the cause."""
        own = getattr(getattr(self._agent, "mlam", None), "mdp", None)
        if own is not None and list(map(list, own.terrain_mtx)) != self._translation.terrain:
            raise BadInput(
                f"its planner is for {own.layout_name}, whose map is not that of {self._world.name}."
            )

    @contextmanager
    def _globals(self) -> Iterator[None]:
        with _GLOBALS:
            outside = _swap_chance(self._chance)
            try:
                yield
            finally:
                self._chance = _swap_chance(outside)


def _swap_chance(chance: tuple[Any, Any]) -> tuple[Any, Any]:
    before = np.random.get_state(), random.getstate()
    np.random.set_state(chance[0])
    random.setstate(chance[1])
    return before


@lru_cache(maxsize=8)
def _gridworld(world: World) -> Any:
    from overcooked_ai_py.mdp.overcooked_mdp import OvercookedGridworld

    return OvercookedGridworld(**Translation(world).parameters())


@lru_cache(maxsize=8)
def _planner(world: World) -> Any:
    from overcooked_ai_py.planning.planners import NO_COUNTERS_PARAMS, MediumLevelActionManager

    return MediumLevelActionManager(_gridworld(world), NO_COUNTERS_PARAMS)
