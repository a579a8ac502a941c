"""A match as a PettingZoo parallel environment."""

import secrets
from collections.abc import Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from coplay.errors import BadInput, Failure
from coplay.files.saving import check_folder
from coplay.games.setup import Setup
from coplay.gym.infos import EventKinds
from coplay.gym.observer import Observation
from coplay.gym.policy import ACTIONS, action_of, observer_for
from coplay.match.match import Match
from coplay.match.recorder import Recorder
from coplay.match.seat import Abandoned, Seat
from coplay.match.view import Frame, Turn, View
from coplay.worlds.rng import derive

Infos = dict[str, dict[str, Any]]
_SEED_BITS = 48


class KitchenEnv(ParallelEnv, EzPickle):  # type: ignore[misc]
    """The learners are its agents, named `chef_0` and so on by index. The other seats play inside it."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "coplay_v0",
        "render_modes": ["rgb_array"],
        "is_parallelizable": True,
    }

    def __init__(
        self,
        setup: Setup,
        render_mode: str | None = None,
        observation: str = "planes",
        out: str | Path | None = None,
        record_every: int = 1,
    ) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise BadInput(f"render_mode is 'rgb_array' or None, not {render_mode!r}.")
        if not isinstance(record_every, int) or record_every < 1:
            raise BadInput(f"record_every is a whole number of episodes from 1, not {record_every!r}.")
        if out is not None:
            check_folder(Path(out))
        EzPickle.__init__(self, setup, render_mode, observation, out, record_every)
        self.render_mode = render_mode
        self.world = setup.world
        self.metadata = {**self.metadata, "render_fps": 1000 / self.world.tick_ms}  # type: ignore[misc]
        self.observer = observer_for(self.world, observation)
        self.game_seed: int | None = None
        """The seed on which `coplay.run` plays the game that is under way."""
        self.recording: Path | None = None
        """The file of the last episode that was recorded."""
        self._setup = setup
        self._learners = {f"chef_{i}": i for i, spec in enumerate(setup.seats) if spec.make is None}
        self.possible_agents = list(self._learners)
        self.agents: list[str] = []
        self.observation_spaces = {agent: self._box() for agent in self._learners}
        self.action_spaces = {agent: Discrete(len(ACTIONS)) for agent in self._learners}
        self.state_space = self._box()
        self._out, self._record_every, self._episodes = out, record_every, 0
        self._recorder: Recorder | None = None
        self._started: Match | None = None
        self._seats: list[Seat] = []
        self._open = ExitStack()

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """Begin the game that `coplay.run` plays on this seed.

        With no seed, one follows from the last game's by a hash. Copies in a vector get seeds in a row,
        so counting on from there would give them the same games.
        """
        self.close()
        if seed is None:
            seed = (
                secrets.randbits(_SEED_BITS) if self.game_seed is None else derive(self.game_seed, "episode")
            )
            seed %= 1 << _SEED_BITS
        self.game_seed = int(seed)
        self._started = self._setup.match(self.game_seed)
        self._seats = [spec.make("virtual") if spec.make else Seat() for spec in self._setup.seats]
        for index, seat in enumerate(self._seats):
            self._open.callback(seat.close)
            seat.start(self.world, index, derive(self.game_seed, "seat", index))
        self.agents = list(self.possible_agents)
        return self._show()

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Play one tick. An agent with no action stays. The last tick both terminates and truncates."""
        if not self.agents:
            raise RuntimeError("No game is under way. Call reset() first.")
        if unknown := actions.keys() - self._learners:
            raise ValueError(
                f"There is no agent {min(map(repr, unknown))}. They are {', '.join(self.agents)}."
            )
        chosen = {self._learners[agent]: Turn(action_of(number)) for agent, number in actions.items()}
        before = self._points()
        turns = [chosen.get(index) or seat.collect() for index, seat in enumerate(self._seats)]
        self._record(self._match.advance(turns))
        rewards = {agent: float(points - before[agent]) for agent, points in self._points().items()}
        observations, infos = self._show()
        if over := self._match.over:
            self.close()
        return observations, rewards, dict.fromkeys(rewards, over), dict.fromkeys(rewards, over), infos

    def state(self) -> Observation:
        """For a central critic: the first chef's planes with no delay, and with every private order."""
        match = self._match
        return self.observer(View(match.state, match.state.tick, 0, 0, match.teamwork))

    def render(self) -> NDArray[np.uint8] | None:
        if self.render_mode is None:
            return None
        from coplay.ui.window.pictures import render

        return np.array(render(self.world, self._match.state))

    def close(self) -> None:
        self.agents = []
        if self._recorder:
            recorder, self._recorder = self._recorder, None
            with closing(recorder):
                recorder.end(self._match.state, "finished" if self._match.over else "quit")
        self._open.close()

    def _box(self) -> Box:
        return Box(0, self.observer.highest, self.observer.shape)

    def _record(self, frame: Frame) -> None:
        """An episode counts from its first step, since libraries often reset without playing."""
        if frame.tick == 0:
            self._episodes += 1
            if self._out is not None and (self._episodes - 1) % self._record_every == 0:
                self.recording = self._setup.new_path(self._match.seed, self._out)
                self._recorder = Recorder(self.recording, self._match, "virtual", {"episode": self._episodes})
        if self._recorder:
            self._recorder.frame(frame)

    @property
    def _match(self) -> Match:
        if self._started is None:
            raise RuntimeError("No game has begun. Call reset() first.")
        return self._started

    def _points(self) -> dict[str, int]:
        """The team's score with the chef's tips, or the chef's own score where scores are separate."""
        state = self._match.state
        shared = state.score if self.world.kitchen.scores == "team" else 0
        return {agent: shared + state.scores[index] for agent, index in self._learners.items()}

    def _show(self) -> tuple[dict[str, Observation], Infos]:
        match = self._match
        views = match.views
        try:
            for seat, view in zip(self._seats, views, strict=True):
                (seat.end if match.over else seat.see)(view)
        except Abandoned as cause:
            self.close()
            raise Failure(f"The game was stopped: {cause}") from None
        observations = {agent: self.observer(views[index]) for agent, index in self._learners.items()}
        infos = {
            agent: {"score": match.state.score, "events": _own_events(views[index])}
            for agent, index in self._learners.items()
        }
        return observations, infos


def _own_events(view: View) -> EventKinds:
    return EventKinds(event.kind for event in view.events if event.chef == view.seat)
