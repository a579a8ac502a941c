"""The slow mind: when to think, what to ask, and what to do with a plan that arrives."""

from collections.abc import Callable, Iterable

from coplay.agents.dialogue.conduct import Conduct
from coplay.agents.planners.plan import HeardOrder, Plan
from coplay.agents.planners.question import Outcome, Question, Trigger, Want
from coplay.agents.planners.runners import planner_for
from coplay.agents.profile import MODEL, Profile
from coplay.agents.slow_mind.active_plan import ActivePlan, checked, task_named
from coplay.agents.slow_mind.assigned_task import AssignedTask
from coplay.agents.slow_mind.journal import Journal, said, seen_items, seen_orders
from coplay.agents.slow_mind.thoughts import Arrival, ThoughtQueue
from coplay.files.settings import milliseconds
from coplay.match.delay import Delay, in_ticks, parse_delay
from coplay.match.view import WARM_START, Thought, View
from coplay.skills.fast_mind import UNSTEERED, Job
from coplay.skills.steering import Steering
from coplay.worlds.state import State
from coplay.worlds.tasks import Task
from coplay.worlds.world import World

MESSAGES = 8
"""The most that one thought reads. The rest wait for the next."""
_OCCASION_OF: dict[str, Trigger] = {
    "served_unseen": "surprise",
    "wrong": "failure",
    "expired": "failure",
    "fire": "failure",
}


class SlowMind:
    """Each tick: `watch`, then `steering` and `follow` around the fast mind's choice, then `think`."""

    def __init__(
        self, profile: Profile, world: World, seat: int, seed: int, wall: bool, conduct: Conduct
    ) -> None:
        self._profile, self._world, self._conduct = profile, world, conduct
        self.planner = planner_for(profile, world, seat, seed, wall)
        name = profile.model if profile.planner == MODEL else profile.planner
        self.line = ThoughtQueue(
            self.planner, name or "", profile.latency or Delay(), world.tick_ms, seed, wall
        )
        self.advice: ActivePlan | None = None
        self.capped: str | None = None
        """Why the game must end, once a cap on spending is hit."""
        self._journal = Journal(world, seat, watches_partners=profile.tom == "both")
        self._period = in_ticks(milliseconds(profile.period), world.tick_ms, at_least=1)
        self._asks_for_tasks = profile.cooks and "idle" in profile.think_on
        self._errand: AssignedTask | None = None
        self._triggers: list[Trigger] = ["start"] if "period" in profile.think_on else []
        self._last_asked = 0
        self._last_delay = 0
        self._newest_applied = -1
        self._reading: dict[int, list[int]] = {}
        """The ids of the messages in each thought under way."""
        self._rehearsed: set[int] = set()
        self._rehearsal_ends = 0

    @property
    def waiting(self) -> bool:
        """Whether the chef has nothing to do until a thought arrives."""
        return self._asks_for_tasks and self._errand is None

    def rehearse(self, thoughts: Iterable[Thought], until: int) -> None:
        earlier = [thought for thought in thoughts if thought.asked < until]
        self._rehearsed = {thought.asked for thought in earlier if thought.why != WARM_START}
        self._rehearsal_ends = until
        self.line.reuse(thought for thought in earlier if thought.status != "asked")

    def watch(self, view: View) -> list[Thought]:
        """Take in a view and the answers that are due. Returns those thoughts, with their fates."""
        outcomes, work = self._journal.watch(view)
        for outcome in outcomes:
            self._trigger(_OCCASION_OF.get(outcome.kind))
        if self.advice:
            self.advice.watch(view.tick, outcomes)
            if any(self.advice.contradicted_by(chef, task) for chef, task in work):
                self._trigger("surprise")
        if self._errand:
            self._end_errand(self._errand.finished(view))
        if self._conduct.calls_for_thought:
            self._trigger("message")
        for message in view.messages:
            if message.kind == "latency" and message.value is not None:
                self.line.set_latency(parse_delay(f"{min(max(message.value, 0), 10**8)}ms"), view.now)
        if not self.line.flights:
            return []
        waits = view.teamwork.wait_for_thoughts
        arrivals = self.line.wait_for_all(view.now) if waits else self.line.arrivals(view.now)
        return [self._settle(arrival, view) for arrival in arrivals]

    def steering(self, state: State) -> Steering:
        steering = self.advice.steering(state) if self.advice else UNSTEERED
        if not self._asks_for_tasks:
            return steering
        task = (self._errand.task,) if self._errand else ()
        return steering._replace(only=task, first=task)

    def follow(self, view: View, job: Job | None) -> None:
        """Note what the fast mind made of the steering."""
        if self._errand:
            self._end_errand(self._errand.ended_by(view, job))

    def think(self, view: View, doing: Callable[[], dict[int, Task]]) -> list[Thought]:
        """Ask a question, if there is cause and room for one. A trigger is kept until there is room."""
        if view.now - self._last_asked >= self._period:
            self._trigger("period")
        if not self.line.flights:
            if self.waiting and view.may_act:
                self._trigger("idle")
            if self._conduct.to_read:
                self._trigger("message")
        if view.now < self._rehearsal_ends:
            asks = view.now in self._rehearsed
        else:
            room = len(self.line.flights) < self._profile.thoughts_in_flight
            asks = bool(self._triggers) and room
        return [self._ask(view, doing())] if asks else []

    def begin_warm(self, view: View) -> Thought:
        """Ask before the first tick. `end_warm` takes the answer, at no cost in game time."""
        self._triggers = ["start"]
        return self._ask(view, {}, WARM_START)

    def end_warm(self, view: View) -> list[Thought]:
        return [self._settle(arrival, view) for arrival in self.line.wait_for_all(view.now)]

    def _trigger(self, occasion: Trigger | None) -> None:
        if occasion and occasion in self._profile.think_on and occasion not in self._triggers:
            self._triggers.append(occasion)

    def _end_errand(self, outcome: Outcome | None) -> None:
        if outcome:
            self._errand = None
            self._journal.outcomes.append(outcome)

    def _ask(self, view: View, doing: dict[int, Task], why: str | None = None) -> Thought:
        question = self._question(view, doing)
        thought = self.line.ask(question, view.now, why or " ".join(question.why))
        self._reading[thought.id] = [message.id for message in question.messages]
        self._triggers, self._last_asked = [], view.now
        return thought

    def _question(self, view: View, doing: dict[int, Task]) -> Question:
        profile, conduct, state = self._profile, self._conduct, view.state
        wants: dict[Want, bool] = {
            "beliefs": profile.tom == "both",
            "steering": profile.cooks and not self._asks_for_tasks,
            "next": self._asks_for_tasks,
            "assignments": bool(conduct.directs),
            "guidelines": profile.reflects,
        }
        return Question(
            tick=state.tick,
            seat=view.seat,
            chef=view.seat if profile.cooks else None,
            why=tuple(self._triggers),
            wants=tuple(part for part, wanted in wants.items() if wanted),
            delay=self._last_delay,
            score=state.score,
            chefs=self._journal.chefs(state, doing),
            items=seen_items(state),
            orders=seen_orders(state),
            told=tuple(HeardOrder(dish=order.dish, due=order.due) for order in conduct.told),
            outcomes=tuple(self._journal.outcomes),
            messages=said(conduct.to_read[:MESSAGES]),
            forbidden=conduct.forbidden,
            requested=conduct.requested,
            remembered=conduct.remembered,
            last=self.advice.standing() if self.advice else None,
        )

    def _settle(self, arrival: Arrival, view: View) -> Thought:
        thought, answer = arrival
        self._last_delay = view.now - thought.asked
        self._hand_over_reading(self._reading.pop(thought.id), answer.plan)
        if answer.capped:
            self.capped = answer.error or "a cap on spending was hit"
        if answer.plan is None:
            return thought._replace(status="failed")
        if reason := self._why_dropped(thought, view):
            return thought._replace(status="dropped", error=reason)
        plan = self._as_wanted(answer.plan)
        if self._profile.late_plans == "check":
            plan = checked(plan, thought.saw, view.state, self._journal)
        self._newest_applied = thought.id
        self.advice = ActivePlan(self._world, plan, thought.saw, view.seat)
        self.advice.watch(view.tick, ())
        if self._asks_for_tasks and plan.next and self._errand is None:
            self._errand = AssignedTask(self._world, task_named(plan.next, self._world), view.now)
        self._conduct.adopt(plan)
        return thought._replace(status="applied")

    def _hand_over_reading(self, ids: list[int], plan: Plan | None) -> None:
        """Thoughts that overlap read the same messages, and only the first reading counts."""
        unread = {message.id for message in self._conduct.to_read}
        self._conduct.understand([each for each in ids if each in unread], plan)

    def _why_dropped(self, thought: Thought, view: View) -> str | None:
        if thought.id < self._newest_applied:
            return "superseded by a newer plan"
        age_ms = (view.now - thought.saw) * self._world.tick_ms
        limit_ms = max(milliseconds(self._profile.max_plan_age), self._world.tick_ms)
        if self._profile.late_plans == "drop" and age_ms > limit_ms:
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
