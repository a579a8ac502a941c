"""The seat of every agent. Each tick goes one way through it:

view -> the teammate listens -> replies arrive and coroutines run -> the fast mind chooses -> calls begin
"""

import inspect
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import ExitStack, nullcontext, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from coplay.agents.planning.plan import Plan
from coplay.agents.planning.question import Question
from coplay.agents.profile import Profile
from coplay.agents.runtime.agent import Agent, Runtime
from coplay.agents.runtime.asking import Asker, Model
from coplay.agents.runtime.body import Body
from coplay.agents.runtime.calls import NO_PAST, Call, Calls, Past
from coplay.agents.runtime.declared import beliefs_of, intent_of
from coplay.agents.runtime.slow_mind import SlowMind
from coplay.agents.runtime.talk import SeatTalk
from coplay.errors import BadInput, Failure
from coplay.match.delay import Delay
from coplay.match.guard import SEED_RANGE, Guard
from coplay.match.seat import Abandoned, Seat
from coplay.match.view import Note, Thought, Turn, View
from coplay.skills.fast_mind import FastMind
from coplay.worlds.world import World

if TYPE_CHECKING:
    from coplay.agents.models.client import SharedRun

_turn = partial(tuple.__new__, Turn)


class AgentSeat(Seat):
    """Runs the agent in the tick on both clocks, so that it plays the same game on each.

    Before `start`, `model` may be set to answer its prompts in place of a provider, `run` to what its game
    shares with others, and `on_question` to be given each thought's id and question. With `computes` off,
    each `compute` fails, since a function may spend money.
    """

    def __init__(self, agent: Agent, profile: Profile, name: str, wall: bool) -> None:
        self._agent, self.profile, self._name, self._wall = agent, profile, name, wall
        self.model: Model | None = None
        self.run: SharedRun | None = None
        self.computes = True
        self.on_question: Callable[[int, Question], None] | None = None
        self._past = NO_PAST
        self._open = ExitStack()
        self._turn: Turn | None = None
        self._thoughts: list[Thought] = []
        self._timing: tuple[Note, ...] = ()
        self._warming = False
        """The first view is not acted on until a thought from before the game has arrived."""

    def rehearse(self, thoughts: Iterable[Thought], until: int, latency: Delay | None = None) -> None:
        """Before `start`, in a fork: a call that the recording has before that tick ends as it did there.

        A `latency` holds from that tick, also for the calls that are then under way.
        """
        self._past = Past({each.id: each for each in thoughts}, until, latency)

    def replay(self, thoughts: Iterable[Thought]) -> None:
        """Before `start`: play afresh, but have each call to a model take its recorded answer.

        The game then raises Failure at the first prompt that differs from the recorded one.
        """
        self._past = Past({each.id: each for each in thoughts}, replays=True)

    def start(self, world: World, seat: int, seed: int) -> None:
        agent, profile, later = self._agent, self.profile, self._open.callback
        if agent._coplay is not None:
            raise BadInput(f"Seat {self._name}: one agent cannot take two seats. Make an instance for each.")
        self._world = world
        self._calls = Calls(profile.latency or Delay(), world.tick_ms, seed, self._wall, self._past)
        asker = Asker(profile, world, seat, seed, self._calls)
        asker.model, asker.run, asker.computes = self.model, self.run, self.computes
        fast = FastMind(world, seat, seed, infer=profile.tom != "none") if profile.cooks else None
        self._talk = talk = SeatTalk(profile, world, seat, seed, fast)
        self._body = body = Body(world, seat, seed, fast, talk)
        self._slow_mind = SlowMind(profile, world, seat, asker, body, talk)
        self._slow_mind.on_question, self._coroutines = self.on_question, asker.coroutines
        agent._coplay, agent.world = Runtime(asker.coroutines, asker, self._slow_mind, body, talk), world
        later(setattr, agent, "_coplay", None)
        if not hasattr(agent, "seed"):
            agent.seed = seed % SEED_RANGE
            later(delattr, agent, "seed")
        self._guard = None if profile.is_shipped else Guard(self._name, profile.time_limit)
        if self._guard:
            later(self._guard.close)
        later(self._slow_mind.close)
        later(self._end_coroutines)
        self._warm_up(asker)
        self._coroutines.spawn(agent.run())

    def see(self, view: View) -> None:
        self._agent.view = self._view = view
        self._slow_mind.see(view)
        self._body.see(view)
        self._talk.see(view)
        self._coroutines.see(view)
        self._advance(self._calls.receive(view))

    def ready(self) -> bool:
        if self._warming and all(call.reply.done() for call in self._calls.warming()):
            self._advance(self._calls.end_warming())
        return not self._warming and not self._calls.holds_the_world()

    def awaited(self) -> "list[Future[Any]]":
        open_ = [each.reply for each in self._calls.under_way.values() if not each.reply.done()]
        if self._warming and not open_:
            self._advance(self._calls.end_warming())
            return self.awaited()
        return open_

    def call_of(self, reply: "Future[Any]") -> Call:
        """The call under way that waits for this, which `model` has returned."""
        return next(each for each in self._calls.under_way.values() if each.reply is reply)

    def collect(self) -> Turn | None:
        if self._warming:
            self._advance(self._calls.end_warming())
        turn, self._turn = self._turn, None
        return turn

    def end(self, view: View) -> None:
        if self._talk.team:
            self._talk.team.end(view)

    def close(self) -> None:
        self._open.close()

    def _warm_up(self, asker: Asker) -> None:
        """Get ready whatever the agent's code names, so that its first call is no later than the rest."""
        profile, made = self.profile, type(self._agent)
        methods = inspect.getmembers_static(made, inspect.isfunction) if profile.think_on else []
        own = (each for _, each in methods if each.__module__ != Agent.__module__)
        named = {name for each in own for name in each.__code__.co_names}
        test = self._slow_mind.start(thinks="think" in named)
        if self._wall and (self._guard or "compute" in named):
            asker.computer.start(made)
        if profile.model and self.model is None and not self._past.replays:
            asker.client.start(test)

    def _advance(self, ended: list[Call]) -> None:
        """Let the agent deal with the calls that have ended, and then act."""
        calls = self._calls
        for call in ended:
            if call.thought.fault == "cap":
                raise Abandoned(call.thought.error)
        self._resume()
        self._slow_mind.give_cues()
        self._resume()
        for call in (*ended, *calls.end_streams()) if calls.streams else ended:
            self._record(call)
        if calls.made:
            self._thoughts += calls.begin()
        self._warming = self._view.now == 0 and bool(calls.warming())
        if not self._warming:
            self._turn = self._act()

    def _resume(self) -> None:
        coroutines, guard, now = self._coroutines, self._guard, self._view.now
        if coroutines.due or coroutines.failed:
            with guard.running(f"in tick {now}") if guard else nullcontext():
                coroutines.resume(last_tick=now == self._world.ticks - 1)
            if guard:
                self._timing = guard.timing(now, self._world.tick_ms) or self._timing

    def _record(self, call: Call) -> None:
        """A call that was taken up and gave no plan is recorded with the plan that is then in force."""
        if call.thought.status == "applied" and call.thought.plan is None:
            active = self._body.plan
            call.accept(active.standing().model_copy(update={"tell": active.plan.tell}) if active else Plan())
        self._thoughts.append(call.thought)

    def _act(self) -> Turn:
        body, talk = self._body, self._talk
        waiting = bool(talk.agreed and talk.agreed.awaits_briefing)
        action, reads = body.act()
        intent = intent_of(body.job, body.plan, waiting or (bool(self._calls.under_way) and body.stands))
        said, thoughts, notes = tuple(talk.said), tuple(self._thoughts), (*talk.notes, *self._timing)
        if said or thoughts or notes:
            talk.said, self._thoughts, talk.notes, self._timing = [], [], [], ()
        return _turn((action, said, intent, beliefs_of(body.fast, body.plan), reads, thoughts, notes))

    def _end_coroutines(self) -> None:
        guarded = self._guard.running("after the game") if self._guard else nullcontext()
        with suppress(Failure), guarded:  # The game's outcome stands by now.
            self._coroutines.close()
