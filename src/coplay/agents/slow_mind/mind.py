"""The slow mind: when to think, what to ask, and what to do with a plan that arrives."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from coplay.agents.planning.active_plan import ActivePlan, checked, within_reach
from coplay.agents.planning.journal import Journal, said, seen_orders
from coplay.agents.planning.plan import HeardOrder, Plan
from coplay.agents.planning.question import Outcome, Question, Trigger
from coplay.agents.planning.runners import planner_for
from coplay.agents.profile import MODEL, Profile
from coplay.agents.runtime.thoughts import Arrival, ThoughtQueue, answered, recorded_answer
from coplay.agents.slow_mind.assigned_task import AssignedTask
from coplay.agents.teammate.agreed import Agreed, Conclusion
from coplay.files.settings import milliseconds
from coplay.match.delay import Delay, in_ticks
from coplay.match.view import WARM_START, Thought, View
from coplay.skills.fast_mind import UNSTEERED, Job
from coplay.skills.steering import Steering
from coplay.worlds.state import State
from coplay.worlds.tasks import Task, parse_task
from coplay.worlds.world import World

MESSAGES = 8
"""The most that one thought reads. The rest wait for the next."""
_OCCASION_OF: dict[str, Trigger] = {
    "served_unseen": "surprise",
    "wrong": "failure",
    "expired": "failure",
    "fire": "failure",
}


class Arrivals(NamedTuple):
    """The thoughts that ended in one tick."""

    thoughts: tuple[Thought, ...] = ()
    """With their fates, for the recording."""
    conclusions: tuple[Conclusion, ...] = ()
    """What each came to, for the dialogue."""


_NO_ARRIVALS = Arrivals()


class SlowMind:
    """An agent's question and plan stage: `receive` gives the plans that are due, and `ask` starts one.

    Args:
        profile: When it thinks, with which planner and at what latency.
        world: The kitchen.
        seat: The agent's index.
        seed: The seat's own, for drawn latencies.
        wall: Whether the game is on the wall clock, which never waits for an answer.
    """

    def __init__(self, profile: Profile, world: World, seat: int, seed: int, wall: bool) -> None:
        self._profile, self._world = profile, world
        self.planner = planner_for(profile, world, seat, seed, wall)
        self._name = (profile.model if profile.planner == MODEL else profile.planner) or ""
        self.queue = ThoughtQueue(profile.latency or Delay(), world.tick_ms, seed, wall)
        self.active: ActivePlan | None = None
        self.capped: str | None = None
        """Why the game must end, once a cap on spending is hit."""
        self._journal = Journal(world, seat, watches_partners=profile.tom == "both")
        self._period = in_ticks(milliseconds(profile.period), world.tick_ms, at_least=1)
        self._oldest_ms = max(milliseconds(profile.max_plan_age), world.tick_ms)
        self._asks_for_tasks = profile.cooks and "idle" in profile.think_on
        self._assigned: AssignedTask | None = None
        self._triggers: list[Trigger] = ["start"] if "period" in profile.think_on else []
        self._last_asked = 0
        self._last_delay = 0
        self._newest_applied = -1
        self._reading: dict[int, tuple[int, ...]] = {}
        """The ids of the messages in each thought under way."""
        self._rehearsed: set[int] = set()
        self._rehearsal_ends = 0
        self.on_question: Callable[[int, Question], None] | None = None

    @property
    def waiting(self) -> bool:
        """Whether the chef has nothing to do until a thought arrives."""
        return self._asks_for_tasks and self._assigned is None

    def rehearse(self, thoughts: Sequence[Thought], until: int, latency: Delay | None) -> None:
        """For a fork: until that tick, think exactly these recorded thoughts. Then take that latency."""
        self._rehearsed = {thought.asked for thought in thoughts if thought.why != WARM_START}
        self._rehearsal_ends = until
        self.queue.rehearse(thoughts, until, latency)

    def receive(self, view: View) -> Arrivals:
        """Take in a view, and settle the thoughts that are due in its tick."""
        outcomes, work = self._journal.watch(view)
        for outcome in outcomes:
            self._trigger(_OCCASION_OF.get(outcome.kind))
        if self._journal.intrigued:
            self._trigger("surprise")
        if self.active:
            self.active.watch(view)
            if work and any(self.active.contradicted_by(chef, task) for chef, task in work):
                self._trigger("surprise")
        if self._assigned:
            self._end_assigned(self._assigned.finished(view))
        return self._settled(self.queue.receive(view), view)

    def steering(self, state: State) -> Steering:
        """What the plan in force asks of the fast mind in this state."""
        steering = self.active.steering(state) if self.active else UNSTEERED
        if not self._asks_for_tasks:
            return steering
        task = (self._assigned.task,) if self._assigned else ()
        return steering._replace(only=task, first=task)

    def would_ask(self, view: View, agreed: Agreed, job: Job | None) -> bool:
        """Whether there is cause and room for a question. A trigger is kept until there is room.

        Args:
            job: What the fast mind chose in this tick.
        """
        if self._assigned and view.may_act:
            self._end_assigned(self._assigned.ended_by(view, job))
        if agreed.calls_for_thought:
            self._trigger("message")
        if view.now - self._last_asked >= self._period:
            self._trigger("period")
        if (agreed.unread or self._asks_for_tasks) and not self.queue:
            if self.waiting and view.may_act:
                self._trigger("idle")
            if agreed.unread:
                self._trigger("message")
        if view.now < self._rehearsal_ends:
            return view.now in self._rehearsed
        return (
            bool(self._triggers)
            and len(self.queue) < self._profile.thoughts_in_flight
            and not self.planner.busy
        )

    def ask(self, view: View, agreed: Agreed, doing: dict[int, Task], why: str | None = None) -> Thought:
        """Begin a thought. `doing` has the agent's own task and its guess at each partner's."""
        question = self._question(view, agreed, doing)
        if past := self.queue.recorded:
            plan = None if past.status == "failed" else Plan.model_validate(past.plan or {})
            answer = answered(recorded_answer(past)._replace(plan=plan))
        else:
            answer = self.planner.submit(question)
        thought = self.queue.ask(answer, view, why or " ".join(question.why), self._name, repeats=True)
        if self.on_question:
            self.on_question(thought.id, question)
        self._reading[thought.id] = tuple(message.id for message in question.messages)
        self._triggers, self._last_asked = [], view.now
        return thought

    def ask_before_the_game(self, view: View, agreed: Agreed) -> Thought:
        """Ask before the first tick. `receive_at_once` takes the answer, at no cost in game time."""
        self._triggers = ["start"]
        return self.ask(view, agreed, {}, WARM_START)

    def receive_at_once(self, view: View) -> Arrivals:
        """Settle every thought under way, however long that takes."""
        return self._settled(self.queue.wait_for_all(view.now), view)

    def _trigger(self, occasion: Trigger | None) -> None:
        if occasion and occasion in self._profile.think_on and occasion not in self._triggers:
            self._triggers.append(occasion)

    def _end_assigned(self, outcome: Outcome | None) -> None:
        if outcome:
            self._assigned = None
            self._journal.outcomes.append(outcome)

    def _question(self, view: View, agreed: Agreed, doing: dict[int, Task]) -> Question:
        profile, state = self._profile, view.state
        return Question(
            tick=state.tick,
            seat=view.seat,
            chef=view.seat if profile.cooks else None,
            why=tuple(self._triggers),
            wants=profile.wants(agreed.directs),
            delay=self._last_delay,
            score=state.score,
            chefs=self._journal.chefs(state, doing),
            items=self._journal.items(state),
            orders=seen_orders(state, self._journal.cues),
            told=tuple(HeardOrder(dish=order.dish, due=order.due) for order in agreed.reported),
            outcomes=tuple(self._journal.outcomes),
            messages=said(agreed.unread[: self.planner.most_messages or MESSAGES]),
            talk=agreed.talk,
            forbidden=tuple(map(str, agreed.rules)),
            requested=tuple(map(str, agreed.requested)),
            remembered=_remembered(agreed),
            last=self.active.standing() if self.active else None,
        )

    def _settled(self, arrivals: list[Arrival], view: View) -> Arrivals:
        if not arrivals:
            return _NO_ARRIVALS
        settled = [self._settle(arrival, view) for arrival in arrivals]
        return Arrivals(*zip(*settled, strict=True))

    def _settle(self, arrival: Arrival, view: View) -> tuple[Thought, Conclusion]:
        thought, answer = arrival
        self._last_delay = view.now - thought.asked
        conclusion = Conclusion(self._reading.pop(thought.id), answer.plan)
        if answer.capped:
            self.capped = answer.error or "a cap on spending was hit"
        if answer.plan is None:
            return thought._replace(status="failed"), conclusion
        if reason := self._why_dropped(thought, view):
            return thought._replace(status="dropped", error=reason), conclusion
        plan = self._as_wanted(answer.plan)
        if self._profile.late_plans == "check":
            plan = checked(plan, thought.saw, view.state, self._journal, self._world)
            plan = within_reach(plan, self.active, view.state, self._world)
        self._newest_applied = thought.id
        self.active = ActivePlan(self._world, plan, thought.saw, view)
        if self._asks_for_tasks and plan.next and self._assigned is None:
            self._assigned = AssignedTask(self._world, parse_task(plan.next, self._world), view.now)
        return thought._replace(status="applied"), conclusion._replace(adopted=plan)

    def _why_dropped(self, thought: Thought, view: View) -> str | None:
        if thought.id < self._newest_applied:
            return "superseded by a newer plan"
        age_ms = (view.now - thought.saw) * self._world.tick_ms
        if self._profile.late_plans == "drop" and age_ms > self._oldest_ms:
            return f"stale: {age_ms / 1000:g} s old"
        return None

    def _as_wanted(self, plan: Plan) -> Plan:
        """The plan less what this profile does without, so that an ablation holds for any planner."""
        unwanted = [
            *(() if self._profile.tom == "both" else ("beliefs",)),
            *(() if self._profile.reflects else ("guidelines",)),
            *(("roles", "rules") if self._asks_for_tasks else ()),
        ]
        return plan.model_copy(update=dict.fromkeys(unwanted, ())) if unwanted else plan


def _remembered(agreed: Agreed) -> tuple[str, ...]:
    """Notes from earlier games, and what feedback has taught so far."""
    likes = ((task, "likes" if steps > 0 else "dislikes") for task, steps in agreed.leanings if steps)
    return (
        *agreed.notes,
        *(f'"{task}" is my routine.' for task in agreed.routine),
        *(f'My partner {verb} it when I do "{task}".' for task, verb in likes),
    )
