"""The seat of every agent. Each tick goes one way through it:

view -> the teammate listens -> replies arrive and coroutines run -> the fast mind chooses -> calls begin
"""

import inspect
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import ExitStack, nullcontext, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from coplay.agents.planning.question import Question
from coplay.agents.profile import BUILTIN, MODEL, Profile
from coplay.agents.runtime.agent import Agent
from coplay.agents.runtime.calls import Call
from coplay.agents.runtime.declared import beliefs_of, intent_of
from coplay.agents.runtime.runtime import Model, Runtime
from coplay.agents.teammate.steering import would_break_a_rule
from coplay.errors import BadInput, Failure
from coplay.match.delay import Delay
from coplay.match.guard import SEED_RANGE, Guard
from coplay.match.seat import Abandoned, Seat
from coplay.match.view import WARM_START, Note, Thought, Turn, View
from coplay.skills.predict import present
from coplay.teamwork.messages import Message
from coplay.worlds.state import Action
from coplay.worlds.world import World

if TYPE_CHECKING:
    from coplay.agents.models.client import SharedRun

_STAY = Action.STAY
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
        self._rehearsal: tuple[list[Thought], int, Delay | None] = ([], 0, None)
        self._replayed: list[Thought] | None = None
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
        self._rehearsal = (list(thoughts), until, latency)

    def replay(self, thoughts: Iterable[Thought]) -> None:
        """Before `start`: play afresh, but have each call to a model take its recorded answer.

        The game then raises Failure at the first prompt that differs from the recorded one.
        """
        self._replayed = list(thoughts)

    def start(self, world: World, seat: int, seed: int) -> None:
        agent, profile, later = self._agent, self.profile, self._open.callback
        if agent._coplay is not None:
            raise BadInput(f"Seat {self._name}: one agent cannot take two seats. Make an instance for each.")
        self._world = world
        self._runtime = runtime = Runtime(profile, world, seat, seed, self._wall, self.model, self.run)
        agent._coplay, agent.world = runtime, world
        later(setattr, agent, "_coplay", None)
        if not hasattr(agent, "seed"):
            agent.seed = seed % SEED_RANGE
            later(delattr, agent, "seed")
        self._guard = None if profile.is_shipped else Guard(self._name, profile.time_limit)
        if self._guard:
            later(self._guard.close)
        later(runtime.slow_mind.close)
        later(self._end_coroutines)
        thoughts, until, _ = self._rehearsal
        runtime.calls.rehearse(*self._rehearsal)
        runtime.slow_mind.occasions.rehearse(
            {each.asked for each in thoughts if each.why != WARM_START}, until
        )
        if self._replayed is not None:
            runtime.calls.replay(self._replayed)
        runtime.slow_mind.on_question, runtime.computes = self.on_question, self.computes
        self._warm_up()
        runtime.coroutines.spawn(agent.run())

    def see(self, view: View) -> None:
        self._agent.view = view
        self._runtime.see(view)
        self._advance(view, self._runtime.calls.receive(view))

    def ready(self) -> bool:
        calls = self._runtime.calls
        if self._warming and all(call.reply.done() for call in calls.before_the_game()):
            self._end_warming()
        return not self._warming and not calls.holds_the_world()

    def awaited(self) -> "list[Future[Any]]":
        calls = self._runtime.calls
        while not (open_ := [each.reply for each in calls.under_way.values() if not each.reply.done()]):
            if not self._warming:
                break
            self._end_warming()
        return open_

    def call_of(self, reply: "Future[Any]") -> Call:
        """The call under way that waits for this, which `model` has returned."""
        return next(each for each in self._runtime.calls.under_way.values() if each.reply is reply)

    def collect(self) -> Turn | None:
        if self._warming:
            self._end_warming()
        turn, self._turn = self._turn, None
        return turn

    def end(self, view: View) -> None:
        if self._runtime.team:
            self._runtime.team.end(view)

    def close(self) -> None:
        self._open.close()

    def _warm_up(self) -> None:
        """Get ready whatever the agent's code names, so that its first call is no later than the rest."""
        profile, runtime, made = self.profile, self._runtime, type(self._agent)
        methods = inspect.getmembers_static(made, inspect.isfunction) if profile.think_on else []
        own = (each for _, each in methods if each.__module__ != Agent.__module__)
        named = {name for each in own for name in each.__code__.co_names}
        if "think" in named and profile.planner != MODEL:
            runtime.slow_mind.start(profile.planner)
        elif profile.think_on and "think" not in named and profile.teammate:
            runtime.slow_mind.start(BUILTIN)
        if self._wall and (self._guard or "compute" in named):
            runtime.computer.start(made)
        if profile.model and self.model is None and self._replayed is None:
            tests = runtime.slow_mind.test_prompts() if "think" in named else []
            runtime.client.start(*([tests] if tests else []))

    def _end_warming(self) -> None:
        calls, view = self._runtime.calls, self._runtime.view
        ended = [calls.end(call, view.now, call.reply.result()) for call in calls.before_the_game()]
        self._runtime.warmed_up = True
        self._advance(view, ended)

    def _advance(self, view: View, ended: list[Call]) -> None:
        runtime = self._runtime
        for call in ended:
            if call.thought.fault == "cap":
                raise Abandoned(call.thought.error)
        last_tick = view.now == self._world.ticks - 1
        if runtime.streams.open and not self._wall:
            runtime.streams.wait()
        self._resume(view, last_tick)
        runtime.give_cues()
        self._resume(view, last_tick)
        if runtime.streams.open:
            ended += runtime.streams.end_those_left(view.now)
        for call in ended:
            call.thought = runtime.as_recorded(call)
            self._thoughts.append(call.thought)
        if runtime.calls.made:
            self._thoughts += runtime.calls.begin()
        self._warming = view.now == 0 and bool(runtime.calls.before_the_game())
        if not self._warming:
            self._turn = self._act(view)

    def _resume(self, view: View, last_tick: bool) -> None:
        coroutines, guard = self._runtime.coroutines, self._guard
        if coroutines.due or coroutines.failed:
            with guard.running(f"in tick {view.now}") if guard else nullcontext():
                coroutines.resume(last_tick)
            if guard:
                self._timing = guard.timing(view.now, self._world.tick_ms) or self._timing

    def _act(self, view: View) -> Turn:
        world, runtime = self._world, self._runtime
        body, team, agreed = runtime.body, runtime.team, runtime.agreed
        fast = body.fast if view.may_act and (team or not body.stands) else None
        state, action = present(world, view), _STAY
        job = body.choose(fast, state, runtime.overlay, bool(agreed and agreed.requested)) if fast else None
        moves, waiting, reads = True, False, view.unread > 0
        messages: tuple[Message, ...] = ()
        notes: tuple[Note, ...] = ()
        if team and agreed:
            moves, waiting = not agreed.stands, agreed.awaits_briefing
            chosen = job and job.task, fast.errand_state if fast else None
            works, agreed, messages, notes, reads = team.commit(runtime.as_heard(view), *chosen)
            job, runtime.agreed = job if works else None, agreed
        if fast and moves:
            action = fast.walk(state, job)
            if (
                agreed
                and agreed.rules
                and action == Action.INTERACT
                and would_break_a_rule(agreed, world, state, view.seat)
            ):
                action = _STAY
        runtime.doing = job and job.task
        intent = intent_of(job, body.plan, waiting or (bool(runtime.calls.under_way) and body.stands))
        thoughts: tuple[Thought, ...] = ()
        if self._thoughts or runtime.said or runtime.notes or self._timing:
            thoughts, messages, notes = (
                tuple(self._thoughts),
                (*runtime.said, *messages),
                (*runtime.notes, *notes, *self._timing),
            )
            self._thoughts, runtime.said, runtime.notes, self._timing = [], [], [], ()
        return _turn((action, messages, intent, beliefs_of(body.fast, body.plan), reads, thoughts, notes))

    def _end_coroutines(self) -> None:
        guarded = self._guard.running("after the game") if self._guard else nullcontext()
        with suppress(Failure), guarded:  # The game's outcome stands by now.
            self._runtime.coroutines.close()
