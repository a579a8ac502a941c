"""`question` and `think`: what a planner is asked, and what is left of its plan when that arrives."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from coplay.agents.models.reading import came_whole
from coplay.agents.models.reply import Prompt, Reply
from coplay.agents.planning.active_plan import checked, within_reach
from coplay.agents.planning.journal import Journal, said, seen_orders
from coplay.agents.planning.orders_read import with_orders_listed
from coplay.agents.planning.plan import HeardOrder, Plan
from coplay.agents.planning.question import Outcome, Question, SeenChef, Trigger
from coplay.agents.profile import BUILTIN, MODEL, Profile
from coplay.agents.runtime.body import Body
from coplay.agents.runtime.calls import Call, Calls, applied, failed
from coplay.agents.runtime.occasions import Occasions
from coplay.agents.runtime.planners import InlinePlanner, WorkerPlanner
from coplay.agents.teammate.agreed import Agreed
from coplay.files.settings import milliseconds
from coplay.match.view import View
from coplay.worlds.tasks import Task
from coplay.worlds.world import World

if TYPE_CHECKING:
    from coplay.agents.planning.prompt import Prompter

MESSAGES = 8
"""The most that one thought reads. The rest wait for the next."""
_OCCASION_OF: dict[str, Trigger] = {
    "served_unseen": "surprise",
    "wrong": "failure",
    "expired": "failure",
    "fire": "failure",
}


class Upshot(NamedTuple):
    """What a thought came to."""

    read: tuple[int, ...]
    """The ids of the messages that it was asked about."""
    plan: Plan | None
    """As it was answered, or None if it failed."""
    usable: Plan | None
    """What is left of it now, or None if it is dropped."""
    saw: int


class SlowMind:
    """One seat's history, and its planner. `submit` sends a prompt to the seat's model."""

    def __init__(
        self,
        profile: Profile,
        world: World,
        seat: int,
        wall: bool,
        body: Body,
        calls: Calls,
        submit: Callable[[Prompt], "Future[Reply]"],
    ) -> None:
        self._profile, self._world, self._seat, self._wall = profile, world, seat, wall
        self._body, self._calls, self._submit = body, calls, submit
        self.journal = Journal(world, seat, watches_partners=profile.tom == "both")
        self.occasions = Occasions(profile, world.tick_ms)
        self.under_way = 0
        self.on_question: Callable[[int, Question], None] | None = None
        self._planners: dict[str, InlinePlanner | WorkerPlanner] = {}
        self._prompter: Prompter | None = None
        self._last_delay = 0
        self._newest_applied = -1
        if profile.planner == MODEL:
            from coplay.agents.planning.prompt import prompter_for  # Most games start sooner without it.

            self._prompter = prompter_for(profile, world)

    def start(self, name: str) -> None:
        """Have the planner of this name ready before the first tick, or raise Failure."""
        if isinstance(planner := self._planner(name), WorkerPlanner):
            planner.wait_until_ready()

    def test_prompts(self) -> list[Prompt]:
        """A prompt like those that `think` will send a model while no message waits."""
        profile, chefs = self._profile, self._world.start().chefs
        first = Question(
            tick=0,
            seat=self._seat,
            chef=self._seat if profile.cooks else None,
            wants=profile.wants(directs=not profile.cooks),
            chefs=tuple(SeenChef(pos=chef.pos, facing=chef.facing) for chef in chefs),
        )
        return [self._prompter.prompt(first)] if self._prompter else []

    def close(self) -> None:
        for planner in self._planners.values():
            planner.close()

    def watch(self, view: View) -> None:
        """Take in a view, and note what in it calls for thought."""
        journal, occasions, plan = self.journal, self.occasions, self._body.plan
        outcomes, work = journal.watch(view)
        occasions.news |= journal.has_news
        for outcome in outcomes:
            occasions.note(_OCCASION_OF.get(outcome.kind))
        if journal.intrigued or (plan and work and any(plan.contradicted_by(*each) for each in work)):
            occasions.note("surprise")

    def note_outcome(self, task: str, done: bool, view: View) -> None:
        """How a plan's `next` ended."""
        self.journal.outcomes.append(
            Outcome(tick=view.tick, kind="finished" if done else "stuck", what=task, chef=view.seat)
        )

    def question(self, view: View, agreed: Agreed | None, doing: Task | None) -> Question:
        """`agreed` is a teammate's. For any other agent, the talk is as it was heard."""
        profile, state, journal, body = self._profile, view.state, self.journal, self._body
        tasks = {guess.chef: guess.task for guess in body.fast.guesses} if body.fast else {}
        unread = agreed.unread if agreed else journal.unread
        most = (self._prompter and self._prompter.most_messages) or MESSAGES
        return Question(
            tick=state.tick,
            seat=view.seat,
            chef=view.seat if profile.cooks else None,
            why=self.occasions.why,
            wants=profile.wants(agreed.directs if agreed else False),
            delay=self._last_delay,
            score=state.score,
            chefs=journal.chefs(state, tasks | ({view.seat: doing} if doing else {})),
            items=journal.items(state),
            orders=seen_orders(state, journal.cues),
            outcomes=tuple(journal.outcomes),
            history=tuple(journal.history.happenings),
            messages=said(tuple(unread)[:most]),
            last=body.plan.standing() if body.plan else None,
            **(_as_agreed(agreed) if agreed else {"talk": said(journal.talk)}),
        )

    async def think(
        self, question: Question, why: str, now: Callable[[], View], only_reads: bool = False
    ) -> Upshot:
        """Ask the seat's planner, or with `only_reads` the built-in one, for what the messages mean."""
        view, prompter = now(), None if only_reads else self._prompter
        prompt = prompter.prompt(question) if prompter else None
        name = BUILTIN if only_reads else self._profile.planner
        submit = partial(self._submit, prompt) if prompt else partial(self._planner(name).submit, question)
        answerer = str(self._profile.model) if prompt else name
        call = self._calls.make(view, why, answerer, submit, prompt, replays=lambda past, new: True)
        call.plan_in = partial(self._plan_in, question)
        if self.on_question:
            self.on_question(call.thought.id, question)
        self.occasions.clear(view.now)
        self.under_way += 1
        try:
            await call.arrival
        finally:
            self.under_way -= 1
        view, read = now(), tuple(each.id for each in question.messages)
        self._last_delay = view.now - call.thought.asked
        try:
            plan = self._plan_in(question, Reply.of(call.thought))
        except Exception as error:  # Whatever a model writes, the chef plays on.
            failed(call, error)
            return Upshot(read, None, None, question.tick)
        plan = Plan(understood=plan.understood, heard=plan.heard) if only_reads else plan
        applied(call, plan.compact())
        listed = plan if prompt or name == BUILTIN else with_orders_listed(plan, question, self._world)
        if reason := self._why_dropped(call, view):
            call.thought = call.thought._replace(status="dropped", error=reason)
            return Upshot(read, listed, None, question.tick)
        self._newest_applied = call.thought.id
        return Upshot(read, listed, self._usable(plan, question, view), question.tick)

    def _planner(self, name: str) -> InlinePlanner | WorkerPlanner:
        if name not in self._planners:
            self._planners[name] = (WorkerPlanner if self._wall else InlinePlanner)(
                name, self._profile, self._world
            )
        return self._planners[name]

    def _plan_in(self, question: Question, reply: Reply) -> Plan:
        if reply.plan is not None:
            return Plan.model_validate(reply.plan)
        answer = reply.answer or ""
        cut_after_its_plan = reply.fault == "model" and came_whole(answer)
        if self._prompter is None or (reply.error and not cut_after_its_plan):
            raise ValueError(reply.error)
        return self._prompter.plan(answer, question)

    def _why_dropped(self, call: Call, view: View) -> str | None:
        if call.thought.id < self._newest_applied:
            return "superseded by a newer plan"
        profile, tick_ms = self._profile, self._world.tick_ms
        age_ms = (view.now - call.thought.saw) * tick_ms
        if profile.late_plans == "drop" and age_ms > max(milliseconds(profile.max_plan_age), tick_ms):
            return f"stale: {age_ms / 1000:g} s old"
        return None

    def _usable(self, plan: Plan, question: Question, view: View) -> Plan:
        """Less what is stale, and what this profile does without: an ablation holds for any planner."""
        unwanted: dict[str, object] = {
            **{name: () for name in ("beliefs", "guidelines") if name not in question.wants},
            **({"roles": (), "rules": ()} if "next" in question.wants else {"next": None}),
        }
        plan = plan.model_copy(update=unwanted)
        if self._profile.late_plans != "check":
            return plan
        plan = checked(plan, question.tick, view.state, self.journal, self._world)
        return within_reach(plan, self._body.plan, view.state, self._world)


def _as_agreed(agreed: Agreed) -> dict[str, object]:
    likes = ((task, "likes" if steps > 0 else "dislikes") for task, steps in agreed.leanings if steps)
    return {
        "told": tuple(HeardOrder(dish=order.dish, due=order.due) for order in agreed.reported),
        "talk": agreed.talk,
        "forbidden": tuple(map(str, agreed.rules)),
        "requested": tuple(map(str, agreed.requested)),
        "remembered": (
            *agreed.notes,
            *(f'"{task}" is my routine.' for task in agreed.routine),
            *(f'My partner {verb} it when I do "{task}".' for task, verb in likes),
        ),
    }
