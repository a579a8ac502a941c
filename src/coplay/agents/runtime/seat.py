"""The seat of a `coplay.Agent`. In each tick: answers arrive, coroutines run, calls begin, the chef acts."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress

from coplay.agents.profile import Profile
from coplay.agents.runtime.agent import Agent
from coplay.agents.runtime.declared import beliefs_of, intent_of
from coplay.agents.runtime.runtime import Runtime
from coplay.errors import BadInput, Failure
from coplay.match.delay import Delay
from coplay.match.guard import SEED_RANGE, Guard
from coplay.match.seat import Abandoned, PromptSeat
from coplay.match.view import Thought, Turn, View
from coplay.worlds.world import World


class ToolkitSeat(PromptSeat):
    """Runs the agent in the tick on both clocks, so that it plays the same game on each."""

    def __init__(self, agent: Agent, profile: Profile, name: str, wall: bool) -> None:
        self._agent, self.profile, self._name, self._wall = agent, profile, name, wall
        self._rehearsal: tuple[list[Thought], int, Delay | None] = ([], 0, None)
        self._open = ExitStack()

    def rehearse(self, thoughts: Iterable[Thought], until: int, latency: Delay | None = None) -> None:
        """Before `start`, in a fork: a call that the recording has before that tick ends as it did there."""
        self._rehearsal = (list(thoughts), until, latency)

    def start(self, world: World, seat: int, seed: int) -> None:
        agent = self._agent
        if agent._coplay is not None:
            raise BadInput(f"Seat {self._name}: one agent cannot take two seats. Make an instance for each.")
        self._world, self._guard = world, Guard(self._name, self.profile.time_limit)
        self._runtime = runtime = Runtime(self.profile, world, seat, seed, self._wall)
        self._begun = False
        agent._coplay, agent.world = runtime, world
        if not hasattr(agent, "seed"):
            agent.seed = seed % SEED_RANGE
            self._open.callback(delattr, agent, "seed")
        self._open.callback(setattr, agent, "_coplay", None)
        self._open.callback(self._guard.close)
        self._open.callback(runtime.calls.client.close)
        self._open.callback(self._end_coroutines)
        runtime.calls.queue.rehearse(*self._rehearsal)
        runtime.calls.computer.start(type(agent))
        if self.profile.model:
            runtime.calls.client.start()

    def act(self, view: View) -> Turn:
        runtime, calls, body = self._runtime, self._runtime.calls, self._runtime.body
        self._agent.view = view
        runtime.see(view)
        arrivals = calls.queue.receive(view)
        if capped := next((answer for _, answer in arrivals if answer.capped), None):
            raise Abandoned(capped.error)
        with self._guard.running(f"in tick {view.now}"):
            thoughts = [calls.settle(arrival) for arrival in arrivals]
            if not self._begun:
                self._begun = True
                runtime.coroutines.spawn(self._agent.run())
            runtime.coroutines.resume(last_tick=view.now == self._world.ticks - 1)
        thoughts = [*map(runtime.with_steering, thoughts), *calls.begin(view)]
        action, job = body.act()
        said, runtime.said = runtime.said, []
        intent = intent_of(job, body.plan, waiting=bool(calls.queue) and body.stands)
        timing = self._guard.timing(view.now, self._world.tick_ms)
        return Turn(
            action,
            tuple(said),
            intent,
            beliefs_of(body.fast, body.plan),
            view.unread > 0,
            tuple(thoughts),
            timing,
        )

    def ready(self) -> bool:
        return not self._runtime.calls.queue.holds_the_world()

    def close(self) -> None:
        self._open.close()

    def _end_coroutines(self) -> None:
        with suppress(Failure), self._guard.running("after the game"):  # The game's outcome stands by now.
            self._runtime.coroutines.close()
