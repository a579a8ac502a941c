"""One learner beside its partners, as a Gymnasium environment. Importing this registers `Coplay-v0`."""

from typing import Any, ClassVar

import gymnasium
import numpy as np
from numpy.typing import NDArray

from coplay.errors import BadInput
from coplay.gym.env import KitchenEnv
from coplay.gym.observer import Observation


class LearnerEnv(gymnasium.Env[Observation, np.int64]):
    """The one agent of a parallel environment. `coplay.gym.gymnasium_env` makes it."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["rgb_array"]}  # type: ignore[misc]

    def __init__(self, parallel: KitchenEnv) -> None:
        if len(parallel.possible_agents) != 1:
            raise BadInput("A Gymnasium environment has one learner. For more, call coplay.gym.parallel_env.")
        self.parallel = parallel
        """The environment inside, with its `world`, `observer`, `game_seed` and `recording`."""
        (self._agent,) = parallel.possible_agents
        self.metadata = parallel.metadata  # type: ignore[misc]
        self.render_mode = parallel.render_mode
        self.observation_space = parallel.observation_space(self._agent)  # type: ignore[assignment]
        self.action_space = parallel.action_space(self._agent)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        observations, infos = self.parallel.reset(seed, options)
        return observations[self._agent], infos[self._agent]

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        observations, rewards, terminated, truncated, infos = self.parallel.step({self._agent: action})
        agent = self._agent
        return observations[agent], rewards[agent], terminated[agent], truncated[agent], infos[agent]

    def render(self) -> NDArray[np.uint8] | None:
        return self.parallel.render()

    def close(self) -> None:
        self.parallel.close()


gymnasium.register("Coplay-v0", "coplay.gym:gymnasium_env", kwargs={"world": "cramped_room"})
