"""What stands behind an agent's methods in one game."""

import heapq
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from functools import cached_property, partial
from itertools import count
from typing import TYPE_CHECKING, Any

from coplay.agents.models.reply import Prompt, Reply
from coplay.agents.models.settings import EXAMPLE_MODEL
from coplay.agents.planning.active_plan import ActivePlan
from coplay.agents.planning.orders_read import with_orders_listed
from coplay.agents.planning.plan import Plan, check_plan
from coplay.agents.planning.question import Question
from coplay.agents.profile import BUILTIN, Profile
from coplay.agents.runtime.asking import Form, Pieces, Streams, result_of
from coplay.agents.runtime.body import Body
from coplay.agents.runtime.calls import Call, Calls
from coplay.agents.runtime.coroutines import Coroutines, Wait
from coplay.agents.runtime.slow_mind import SlowMind, Upshot
from coplay.agents.teammate.agreed import Agreed, Conclusion
from coplay.agents.teammate.steering import steer
from coplay.agents.teammate.teammate import Teammate
from coplay.files.settings import milliseconds
from coplay.language.wording import name_words
from coplay.match.delay import Delay, in_ticks, parse_delay
from coplay.match.turns import checked_turn
from coplay.match.view import STEERED, WARM_START, Note, Thought, Turn, View
from coplay.skills.following import TaskOutcome
from coplay.skills.predict import present
from coplay.skills.steering import Steering
from coplay.teamwork.messages import MAX_TEXT, Message
from coplay.teamwork.reported_orders import report_of
from coplay.worlds.state import State
from coplay.worlds.tasks import Task
from coplay.worlds.world import World

if TYPE_CHECKING:  # A game with no model and no `compute` starts sooner without them.
    from coplay.agents.models.client import ModelClient, SharedRun
    from coplay.agents.runtime.computing import Computer

Model = Callable[[Prompt], "Future[Reply]"]
"""Answers a seat's prompts in place of a provider."""
MOST_UNHEARD = 256
_PLANS_REMEMBERED = 64


class Runtime:
    """`see` ends the waits that a view ends. The agent's coroutines then call the rest."""

    def __init__(
        self,
        profile: Profile,
        world: World,
        seat: int,
        seed: int,
        wall: bool,
        model: Model | None,
        run: "SharedRun | None",
    ) -> None:
        self._profile, self._world, self._seat, self._seed = profile, world, seat, seed
        self._wall, self._model, self._run = wall, model, run
        self.coroutines = Coroutines()
        self.calls = Calls(profile.latency or Delay(), world.tick_ms, seed, wall)
        self.streams = Streams(self.calls)
        self.body = Body(world, seat, seed, profile.cooks, infer=profile.tom != "none")
        self.slow_mind = SlowMind(profile, world, seat, wall, self.body, self.calls, self._submit)
        self.team = self._new_team(profile) if profile.teammate else None
        """An agent that is no teammate has one only once a plan of its own has `understood` something."""
        self.agreed: Agreed | None = None
        self.doing: Task | None = None
        self.said: list[Message] = []
        self.notes: list[Note] = []
        self.warmed_up = False
        self.computes = True
        self.self_hosted = profile.is_self_hosted
        self._sleepers: list[tuple[int, int, Wait[None]]] = []
        self._sleeps = count()
        self._messages: deque[Message] = deque(maxlen=MOST_UNHEARD)
        self._received = 0
        self._next_message: Wait[None] = Wait()
        self._upshots: dict[int, tuple[Plan, Upshot | None]] = {}
        """By its id, each plan that the agent was handed, with its thought's upshot if it is a new one."""
        self.reads_text = False
        """Whether the agent sees to free text. If not, the built-in planner reads it for a teammate."""
        self._noted: Plan | None = None
        self._told: set[int] = set()
        self._calls_for_thought = False

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        return type(None), ()  # In a copy of its agent, as `compute` makes, it is None.

    @cached_property
    def client(self) -> "ModelClient":
        from coplay.agents.models.client import ModelClient

        return ModelClient(self._profile, self._seed, self._seat, self._wall, self._run)

    @cached_property
    def computer(self) -> "Computer":
        from coplay.agents.runtime.computing import Computer

        return Computer(self._world, self._wall, milliseconds(self._profile.timeout) / 1000)

    def see(self, view: View) -> None:
        self.view = view
        if self._profile.think_on:
            self.slow_mind.watch(view)
        self.body.see(view)
        if self.team:
            self.agreed = self.team.listen(self.as_heard(view))
            self._calls_for_thought = self.agreed.calls_for_thought
        while self._sleepers and self._sleepers[0][0] <= view.now:
            heapq.heappop(self._sleepers)[2].finish(None)
        if view.messages and (messages := [each for each in view.messages if each.kind != "status"]):
            self._messages += messages
            self._received += len(messages)
            self._next_message.finish(None)
            self._next_message = Wait()

    def as_heard(self, view: View) -> View:
        """The view for its side of the talk. Only a teammate is bound by what is said."""
        return view if self._profile.teammate else view._replace(messages=(), pool=())

    def give_cues(self) -> None:
        """Once the replies of this tick are dealt with, wake a coroutine that waits for cause to think."""
        profile, view, slow_mind = self._profile, self.view, self.slow_mind
        if not profile.think_on:
            return
        occasions, teammate = slow_mind.occasions, self._as_teammate()
        unread = teammate.unread if teammate else slow_mind.journal.unread
        if view.now == 0 and not self.warmed_up and (profile.warm_start or unread):
            occasions.pending = ["start"]
        elif self._calls_for_thought or (unread and not slow_mind.under_way):
            occasions.note("message")
        self._calls_for_thought = False
        if self.body.stands and view.may_act and not slow_mind.under_way:
            occasions.note("idle")
        busy = self._wall and "client" in vars(self) and self.client.busy
        occasions.wake(view.now, slow_mind.under_way < profile.thoughts_in_flight and not busy)
        if teammate and unread and not (self.reads_text or slow_mind.under_way):
            self.coroutines.spawn(self._read_text())

    def overlay(self, planned: Steering, state: State) -> Steering:
        if self.agreed is None:
            return planned
        return steer(planned, self.agreed, self._profile, self._world, state, self._seat)

    def as_recorded(self, call: Call) -> Thought:
        """A call that has just ended. One that gave no plan has the plan that is then in force."""
        thought, plan = call.thought, self.body.plan
        if thought.status != "applied" or thought.plan is not None:
            return thought
        held = plan.standing().model_copy(update={"tell": plan.plan.tell}) if plan else Plan()
        return thought._replace(plan=held.compact())

    def question(self) -> Question:
        return self.slow_mind.question(self.view, self._as_teammate(), self.doing)

    async def cue(self) -> None:
        self.reads_text = True
        waiting = self.slow_mind.occasions.waiting
        waiting.append(wait := Wait[None]())
        try:
            await wait
        finally:
            if not wait.over:
                waiting.remove(wait)

    async def think(self) -> Plan:
        self.reads_text = True
        upshot = await self._think(only_reads=False)
        if upshot.usable is not None:
            return self.hand_over(upshot.usable, upshot)
        self._conclude(upshot)
        return self.hand_over(self.body.plan.standing() if self.body.plan else Plan(), None)

    def hand_over(self, plan: Plan, upshot: Upshot | None) -> Plan:
        """Remember where a plan came from. Steering by one that has no upshot changes nothing."""
        self._upshots[id(plan)] = plan, upshot
        if len(self._upshots) > _PLANS_REMEMBERED:
            del self._upshots[next(iter(self._upshots))]
        return plan

    def steer(self, given: Plan | Mapping[str, Any] | None) -> None:
        body, view, asks_for_tasks = self.body, self.view, "idle" in self._profile.think_on
        body.cooks_by_itself = not asks_for_tasks
        if id(given) in self._upshots:
            upshot = self._upshots.pop(id(given))[1]
        else:
            plan = check_plan(given or {}, self._world)
            listed = with_orders_listed(plan, self.question(), self._world) if plan.understood else plan
            upshot = Upshot(tuple(each.message for each in plan.understood), listed, plan, view.tick)
            self.reads_text |= bool(plan.understood)
            if plan != (self._noted or Plan()):
                self.notes.append({"kind": STEERED, "plan": plan.compact()})
            self._noted = plan
        if upshot is None or upshot.usable is None:
            return
        plan = upshot.usable
        body.plan = ActivePlan(self._world, plan, upshot.saw, view) if given else None
        self._conclude(upshot)
        if plan.next and body.follower is None:
            self._begin(
                plan.next,
                lambda outcome: self.slow_mind.note_outcome(str(plan.next), outcome.done, self.view),
            )

    async def do(self, task: str) -> TaskOutcome:
        outcome: Wait[TaskOutcome] = Wait()
        follower = self._begin(str(task), outcome.finish)
        try:
            return await outcome
        finally:
            if self.body.follower is follower:  # Its coroutine was cancelled.
                self.body.follower = None

    async def ask(self, prompt: Prompt, form: Form, model: str | None, latency: str | None) -> Any:
        call = self._call_model(prompt._replace(model=model), latency)
        call.plan_in = form.plan_in
        await call.arrival
        value = result_of(call, form.read)
        if isinstance(value, Plan):
            call.thought = call.thought._replace(plan=value.compact())
        return value

    def stream(self, prompt: Prompt, model: str | None, latency: str | None) -> Pieces:
        received: list[str] = []
        call = self._call_model(prompt._replace(model=model, streams=True), latency, received.append)
        pieces = Pieces(call, self.calls, self._next_tick, self._world.tick_ms)
        pieces.received = received
        self.streams.add(call, pieces)
        return pieces

    async def compute(self, function: Callable[..., Any], args: tuple[Any, ...], latency: str | None) -> Any:
        if not callable(function):
            raise TypeError("compute takes a function and then its arguments, as in compute(search, state)")
        work = self.computer.work(function, args, self.client)
        name = getattr(function, "__name__", type(function).__name__)
        if (past := self.calls.recorded) and past.planner == name and past.prompt:
            work.repeat(past, self.calls.replaying)
        submit = work.submit if self.computes else Reply(error="nothing is computed for an estimate").given
        call = self.calls.make(
            self.view, self.coroutines.caller(), name, submit, latency=self._delay(latency, None)
        )
        await call.arrival
        call.thought = work.with_what_it_reported(call.thought)
        return result_of(call, lambda reply: work.result())

    async def sleep(self, time: str | float) -> None:
        ms = milliseconds(time if isinstance(time, str) else f"{time:.3f}s")
        due = self.view.now + in_ticks(ms, self._world.tick_ms, at_least=1)
        heapq.heappush(self._sleepers, (due, next(self._sleeps), wait := Wait[None]()))
        await wait

    async def hear(self) -> Message:
        listener = self.coroutines.current
        assert listener
        if listener.heard == self._received:
            await self._next_message
        unheard = min(self._received - listener.heard, len(self._messages))
        listener.heard = self._received - unheard + 1
        self.coroutines.heard = max(self.coroutines.heard, listener.heard)
        return self._messages[-unheard]

    def say(self, message: str | Message) -> None:
        said = message.strip()[:MAX_TEXT] if isinstance(message, str) else message
        self.said += checked_turn(Turn(message=said), self._world).messages

    def _as_teammate(self) -> Agreed | None:
        return self.agreed if self._profile.teammate else None

    def _new_team(self, profile: Profile) -> Teammate:
        thinks, guesses = bool(profile.think_on), profile.planner != BUILTIN
        return Teammate(profile, self._world, self._seat, self._seed, self.body.fast, thinks, guesses)

    async def _think(self, only_reads: bool) -> Upshot:
        question = self.question()
        why = " ".join(question.why) or self.coroutines.caller()
        if self.view.now == 0 and not self.warmed_up and (self._profile.warm_start or question.messages):
            why = WARM_START
        return await self.slow_mind.think(question, why, lambda: self.view, only_reads)

    async def _read_text(self) -> None:
        upshot = await self._think(only_reads=True)
        self._conclude(upshot._replace(usable=None))

    def _conclude(self, upshot: Upshot) -> None:
        """Act on what a plan has understood and has to say."""
        read, plan, usable, _ = upshot
        view, journal = self.view.without_news(), self.slow_mind.journal
        if not self._profile.teammate:
            view = view._replace(messages=tuple(each for each in journal.unread if each.id in read), pool=())
            journal.unread = deque(
                (each for each in journal.unread if each.id not in read), journal.unread.maxlen
            )
            if usable:
                self._speak_for(usable)
            if not (plan and plan.understood):
                return
            self.team = self.team or self._new_team(
                self._profile.model_copy(update={"says": "replies", "memory": None})
            )
        if self.team and (plan is None or read or usable != Plan() or self.body.plan):
            self.agreed = self.team.listen(view, [Conclusion(read, plan, usable)])
            self._calls_for_thought |= self.agreed.calls_for_thought and bool(self._profile.teammate)

    def _speak_for(self, plan: Plan) -> None:
        """A teammate paces what it says. Any other agent says it at once, and tells of each order once."""
        self.say(plan.say)
        for dish in plan.tell:
            untold = (
                each for each in self.view.state.orders if each.dish == dish and each.id not in self._told
            )
            if order := next(untold, None):
                self._told.add(order.id)
                self.say(report_of(dish, order.due, f"There is an order for {name_words(dish)}."))

    def _begin(self, task: str, tell: Callable[[TaskOutcome], None]) -> object:
        return self.body.begin(task, present(self._world, self.view), self.overlay, tell)

    def _call_model(
        self, prompt: Prompt, latency: str | None, on_text: Callable[[str], None] | None = None
    ) -> Call:
        if not (model := prompt.model or self._profile.model):
            raise ValueError(f"ask needs a language model. Name one, as in --model {EXAMPLE_MODEL}")
        submit = partial(self._submit, prompt, on_text)
        delay = self._delay(latency, model)
        return self.calls.make(
            self.view, self.coroutines.caller(), model, submit, prompt, delay, _is_the_same
        )

    def _delay(self, latency: str | None, model: str | None) -> Delay | None:
        """A call's own latency, if it has one. The fit of the seat's model holds for that model alone."""
        fits = self._profile.fitted
        if latency in (None, "") and fits and model != self._profile.model:
            latency = fits.get(str(model), "measured")
        return parse_delay(latency) if latency not in (None, "") else None

    def _submit(self, prompt: Prompt, on_text: Callable[[str], None] | None = None) -> "Future[Reply]":
        return self._model(prompt) if self._model else self.client.submit(prompt, on_text)

    async def _next_tick(self) -> int:
        await self.sleep(0)
        return self.view.now


def _is_the_same(past: Thought, new: Thought) -> bool:
    return (past.planner, past.prompt) == (new.planner, new.prompt)
