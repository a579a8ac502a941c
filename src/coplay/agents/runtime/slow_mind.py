"""The life of a thought: its cue, its question, the planner's answer, and steering by what is left of it."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from coplay.agents.models.reading import came_whole
from coplay.agents.models.reply import Prompt, Reply
from coplay.agents.planning.active_plan import ActivePlan, checked, within_reach
from coplay.agents.planning.journal import Journal
from coplay.agents.planning.orders_read import with_orders_listed
from coplay.agents.planning.plan import Plan, check_plan
from coplay.agents.planning.question import Question, SeenChef
from coplay.agents.profile import BUILTIN, MODEL, Profile
from coplay.agents.runtime.asking import Asker
from coplay.agents.runtime.body import Body
from coplay.agents.runtime.forms import Form
from coplay.agents.runtime.occasions import Occasions
from coplay.agents.runtime.planners import SeatPlanner
from coplay.agents.runtime.talk import SeatTalk
from coplay.agents.teammate.agreed import Conclusion
from coplay.files.settings import milliseconds
from coplay.match.view import STEERED, WARM_START, Thought, View
from coplay.worlds.world import World

if TYPE_CHECKING:
    from coplay.agents.planning.prompt import Prompter

MESSAGES = 8
"""The most that one thought reads. The rest wait for the next."""
_PLANS_REMEMBERED = 64


class SlowMind:
    """One seat's. Call `see` with each view, and `give_cues` once the replies of its tick are dealt with."""

    def __init__(
        self, profile: Profile, world: World, seat: int, asker: Asker, body: Body, talk: SeatTalk
    ) -> None:
        self._profile, self._world, self._seat = profile, world, seat
        self._asker, self._calls, self._body, self._talk = asker, asker.calls, body, talk
        self.on_question: Callable[[int, Question], None] | None = None
        self._journal = Journal(world, seat, watches_partners=profile.tom == "both")
        self._occasions = Occasions(profile, world.tick_ms, self._calls.past)
        self._planners: dict[str, SeatPlanner] = {}
        self._prompter: Prompter | None = None
        self._under_way = self._last_delay = 0
        self._newest_applied = -1
        self._reads_text = False
        """Whether the agent sees to free text. If not, the built-in planner reads it for a teammate."""
        self._handed_over: dict[int, tuple[Plan, Conclusion | None, int]] = {}
        """By its id, each plan that the agent was given, with its thought's conclusion and `saw`."""
        self._own_plan = Plan()
        if profile.planner == MODEL:
            from coplay.agents.planning.prompt import prompter_for  # Most games start sooner without it.

            self._prompter = prompter_for(profile, world)

    def start(self, thinks: bool) -> Prompt | None:
        """Have the planner ready, or raise Failure. For a model, returns a prompt like those to come."""
        profile = self._profile
        if not (thinks and self._prompter):
            if thinks or (profile.think_on and profile.teammate):
                self._planner_named(profile.planner if thinks else BUILTIN).wait_until_ready()
            return None
        first = Question(
            tick=0,
            seat=self._seat,
            chef=self._seat if profile.cooks else None,
            wants=profile.wants(directs=not profile.cooks),
            chefs=tuple(SeenChef(pos=chef.pos, facing=chef.facing) for chef in self._world.start().chefs),
        )
        return self._prompter.prompt(first)

    def close(self) -> None:
        for planner in self._planners.values():
            planner.close()

    def see(self, view: View) -> None:
        self._view = view
        if self._profile.think_on:
            plan = self._body.plan
            for occasion in self._journal.watch(view, plan.beliefs if plan else {}):
                self._occasions.note(occasion)

    def give_cues(self) -> None:
        """Wake a coroutine that waits for cause to think, if there is some."""
        profile, view, talk, occasions = self._profile, self._view, self._talk, self._occasions
        if not profile.think_on:
            return
        must_read = bool(talk.unread) and not self._under_way
        if self._is_warm_start():
            occasions.pending = ["start"]
        elif talk.calls_for_thought or must_read:
            occasions.note("message")
        talk.calls_for_thought = False
        if self._body.stands and view.may_act and not self._under_way:
            occasions.note("idle")
        occasions.wake(view.now, self._under_way < profile.thoughts_in_flight and not self._asker.busy)
        if must_read and profile.teammate and not self._reads_text:
            self._asker.coroutines.spawn(self._read_text())

    async def cue(self) -> None:
        self._reads_text = True
        await self._occasions.wait()

    def question(self) -> Question:
        view, body, journal = self._view, self._body, self._journal
        state, most = view.state, (self._prompter and self._prompter.most_messages) or MESSAGES
        tasks = {guess.chef: guess.task for guess in body.fast.guesses} if body.fast else {}
        return Question(
            tick=state.tick,
            seat=view.seat,
            chef=view.seat if self._profile.cooks else None,
            why=self._occasions.why,
            delay=self._last_delay,
            score=state.score,
            chefs=tuple(journal.chefs(state, tasks | ({view.seat: body.job.task} if body.job else {}))),
            items=tuple(journal.items(state)),
            orders=tuple(journal.orders(state)),
            outcomes=tuple(journal.outcomes),
            history=tuple(journal.history.happenings),
            last=body.plan.standing() if body.plan else None,
            **self._talk.for_question(most),
        )

    async def think(self) -> Plan:
        self._reads_text, saw = True, self._view.tick
        conclusion = await self._think(only_reads=False)
        if conclusion.adopted is not None:
            return self._hand_over(conclusion.adopted, conclusion, saw)
        self._talk.conclude(conclusion)
        return self._hand_over(self._body.plan.standing() if self._body.plan else Plan(), None, saw)

    async def ask_for_plan(self, ask: Callable[[Form], Awaitable[Plan]]) -> Plan:
        """Have an agent's own prompt answered with a plan, which also reads the messages that wait."""
        from coplay.agents.planning.answer_form import AnswerForm

        question, self._reads_text = self.question(), True
        form = AnswerForm(self._world, question, offers_next=True)
        schema = form.schema(self._profile.is_self_hosted)
        plan = await ask(Form(form.instruction(), schema, lambda reply: form.read(reply.answer or ""), True))
        read = tuple(each.id for each in question.messages)
        return self._hand_over(plan, Conclusion(read, plan, plan), question.tick)

    def steer(self, given: Plan | Mapping[str, Any] | None) -> None:
        body, view = self._body, self._view
        body.cooks_by_itself = "idle" not in self._profile.think_on
        if id(given) in self._handed_over:
            _, conclusion, saw = self._handed_over.pop(id(given))
        else:
            conclusion, saw = self._take_own(check_plan(given or {}, self._world)), view.tick
        if not given:
            body.plan = None
        elif conclusion and (plan := conclusion.adopted):
            body.plan = ActivePlan(self._world, plan, saw, view)
            self._talk.conclude(conclusion)
            if (task := plan.next) and body.follower is None:
                end = body.begin(task)
                end.wakers.append(lambda: self._journal.note_next(task, end.result().done, self._view))

    def _hand_over(self, plan: Plan, conclusion: Conclusion | None, saw: int) -> Plan:
        """Remember where a plan came from. Steering by one that has no conclusion changes nothing."""
        self._handed_over[id(plan)] = plan, conclusion, saw
        if len(self._handed_over) > _PLANS_REMEMBERED:
            del self._handed_over[next(iter(self._handed_over))]
        return plan

    def _take_own(self, plan: Plan) -> Conclusion:
        """A plan that the agent wrote itself is in no thought, so it is recorded as a note."""
        listed = with_orders_listed(plan, self.question(), self._world) if plan.understood else plan
        self._reads_text |= bool(plan.understood)
        if plan != self._own_plan:
            self._talk.notes.append({"kind": STEERED, "plan": plan.compact()})
        self._own_plan = plan
        return Conclusion(tuple(each.message for each in plan.understood), listed, plan)

    def _is_warm_start(self) -> bool:
        return self._calls.before_the_game and bool(self._profile.warm_start or self._talk.unread)

    async def _read_text(self) -> None:
        self._talk.conclude((await self._think(only_reads=True))._replace(adopted=None))

    async def _think(self, only_reads: bool) -> Conclusion:
        """Ask the seat's planner, or with `only_reads` the built-in one, for what the messages mean."""
        question, name = self.question(), BUILTIN if only_reads else self._profile.planner
        why = WARM_START if self._is_warm_start() else " ".join(question.why)
        prompt = self._prompter.prompt(question) if self._prompter and not only_reads else None
        if prompt:
            answerer, submit = str(self._profile.model), partial(self._asker.submit, prompt)
        else:
            answerer, submit = name, partial(self._planner_named(name).submit, question)
        call = self._calls.make(why or self._asker.coroutines.caller(), answerer, submit, prompt, plans=True)
        call.plan_in = partial(self._plan_in, question)
        if self.on_question:
            self.on_question(call.thought.id, question)
        self._occasions.clear(self._view.now)
        self._under_way += 1
        try:
            await call.arrival
        finally:
            self._under_way -= 1
        self._last_delay = self._view.now - call.thought.asked
        read = tuple(each.id for each in question.messages)
        try:
            plan = call.plan_in(Reply.of(call.thought))
        except Exception as error:  # Whatever a model writes, the chef plays on.
            call.fail(error)
            return Conclusion(read, None)
        plan = Plan(understood=plan.understood, heard=plan.heard) if only_reads else plan
        call.accept(plan)
        listed = plan if prompt or name == BUILTIN else with_orders_listed(plan, question, self._world)
        if reason := self._why_dropped(call.thought):
            call.thought = call.thought._replace(status="dropped", error=reason)
            return Conclusion(read, listed)
        self._newest_applied = call.thought.id
        return Conclusion(read, listed, self._usable(plan, question))

    def _planner_named(self, name: str) -> SeatPlanner:
        if name not in self._planners:
            self._planners[name] = SeatPlanner(name, self._profile, self._world, self._calls.wall)
        return self._planners[name]

    def _plan_in(self, question: Question, reply: Reply) -> Plan:
        if reply.plan is not None:
            return Plan.model_validate(reply.plan)
        answer = reply.answer or ""
        cut_after_its_plan = reply.fault == "model" and came_whole(answer)
        if self._prompter is None or (reply.error and not cut_after_its_plan):
            raise ValueError(reply.error)
        return self._prompter.plan(answer, question)

    def _why_dropped(self, thought: Thought) -> str | None:
        if thought.id < self._newest_applied:
            return "superseded by a newer plan"
        profile, tick_ms = self._profile, self._world.tick_ms
        age_ms = (self._view.now - thought.saw) * tick_ms
        if profile.late_plans == "drop" and age_ms > max(milliseconds(profile.max_plan_age), tick_ms):
            return f"stale: {age_ms / 1000:g} s old"
        return None

    def _usable(self, plan: Plan, question: Question) -> Plan:
        """Less what is stale, and what this profile does without: an ablation holds for any planner."""
        unwanted: dict[str, object] = {
            **{name: () for name in ("beliefs", "guidelines") if name not in question.wants},
            **({"roles": (), "rules": ()} if "next" in question.wants else {"next": None}),
        }
        plan, state = plan.model_copy(update=unwanted), self._view.state
        if self._profile.late_plans != "check":
            return plan
        plan = checked(plan, question.tick, state, self._journal, self._world)
        return within_reach(plan, self._body.plan, state, self._world)
