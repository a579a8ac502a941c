"""An agent's chef: the fast mind, held to one task by `do` or left to itself by `steer`."""

from typing import Final

from coplay.agents.planning.active_plan import ActivePlan
from coplay.agents.runtime.coroutines import Wait
from coplay.agents.runtime.talk import SeatTalk
from coplay.agents.teammate.steering import would_break_a_rule
from coplay.match.view import View
from coplay.skills.errands.running import CARRIED_OUT
from coplay.skills.fast_mind import UNSTEERED, FastMind
from coplay.skills.following import Follower, TaskOutcome
from coplay.skills.jobs import Job
from coplay.skills.predict import present
from coplay.skills.steering import Errand, Steering
from coplay.teamwork.reported_orders import unseen_dishes
from coplay.worlds.state import Action, State
from coplay.worlds.tasks import ERRANDS, Task, covers, parse_task
from coplay.worlds.world import World

WAIT: Final = "wait"


class Body:
    """Call `see` with each view, then let the agent run, and then call `act`. A seat may have no chef."""

    def __init__(self, world: World, seat: int, seed: int, fast: FastMind | None, talk: SeatTalk) -> None:
        self._world, self._seat, self._seed = world, seat, seed
        self.fast, self._talk, self._overlay = fast, talk, talk.overlay
        self.job: Job | None = None
        self.plan: ActivePlan | None = None
        self.cooks_by_itself = False
        """Whenever it has no task."""
        self.follower: Follower | None = None
        self._outcome: Wait[TaskOutcome] = Wait()
        self._ended: list[tuple[Wait[TaskOutcome], TaskOutcome]] = []
        """Outcomes that are told in the next tick, so that no loop of `do` can run for ever in one."""
        self._tasks_begun = 0
        self._alone = False

    @property
    def stands(self) -> bool:
        """Whether the chef has neither a task nor leave to cook by itself."""
        return self.fast is not None and self.follower is None and not self.cooks_by_itself

    def see(self, view: View) -> None:
        self._view = view
        if self.fast:
            self.fast.watch(view.state, view.events)
        if self.plan:
            self.plan.watch(view)
        if self.follower:
            self._end(self.follower.watch(view.events))
        while self._ended:
            wait, outcome = self._ended.pop(0)
            wait.finish(outcome)

    def tasks(self) -> list[str]:
        if self.fast is None:
            return [WAIT]
        # A mind of its own, so that asking changes nothing in the one that plays.
        mind = FastMind(self._world, self._seat, self._seed, infer=False)
        mind.watch(state := present(self._world, self._view))
        steering = self._overlay(self._planned(state), state)._replace(errand=None)
        best = [] if mind.choose(state, steering) else [WAIT]
        useful = dict.fromkeys(str(job.task) for job in mind.options(state, steering))
        unseen = (Task("make", dish) for dish in unseen_dishes(self._world, self._seat))
        return [*best, *useful, *(str(task) for task in unseen if not mind.why_not(state, task))]

    async def do(self, text: str) -> TaskOutcome:
        outcome = self.begin(text)
        try:
            return await outcome
        finally:
            if self._outcome is outcome:  # Its coroutine may have been cancelled.
                self.follower = None

    def begin(self, text: str) -> Wait[TaskOutcome]:
        """Take up this task in place of any other. Its outcome comes a tick later at the soonest."""
        self._end(TaskOutcome(False, "a newer task replaced it"))
        try:
            task = parse_task(text, self._world)
            cause = self._why_not(task, present(self._world, self._view))
        except ValueError as error:
            task, cause = Task(WAIT), str(error)
        self.follower = Follower(self._world, self._seat, task)
        self._outcome, self._alone = Wait(), False
        self._tasks_begun += 1
        self._end(TaskOutcome(False, cause) if cause else None)
        return self._outcome

    def act(self) -> tuple[Action, bool]:
        """Choose this tick's job. Returns the action, and whether the seat reads its inbox."""
        talk, view, before = self._talk, self._view, self._talk.agreed
        fast = self.fast if view.may_act and (talk.team or not self.stands) else None
        state = present(self._world, view)
        job = self._choose(fast, state, bool(before and before.requested)) if fast else None
        self.job, reads = talk.commit(job)
        if fast is None or (before and before.stands):
            return Action.STAY, reads
        action, agreed = fast.walk(state, self.job), talk.agreed
        if agreed and agreed.rules and action == Action.INTERACT:
            action = Action.STAY if would_break_a_rule(agreed, self._world, state, view.seat) else action
        return action, reads

    def _choose(self, fast: FastMind, state: State, interrupted: bool) -> Job | None:
        """While a request has `interrupted` it, its own task's time stands still."""
        planned, follower = self._planned(state), self.follower
        if follower is None:
            steering = planned if self.cooks_by_itself else planned._replace(only=())
            return fast.choose(state, self._overlay(steering, state))
        task = follower.task
        if task.verb in CARRIED_OUT:
            held = planned._replace(only=(), errand=Errand(task, None, -self._tasks_begun))
        else:
            only = () if task.verb == WAIT else (task,)
            held = planned._replace(only=only, first=only, forbid=())
        held = self._overlay(held, state)
        job = None if self._alone else fast.choose(state, held)
        if interrupted:
            self._alone = False
            return job
        # A task that the schedule would leave to a partner is begun all the same.
        self._alone |= job is None and bool(held.only) and not follower.begun
        if self._alone:
            job = fast.choose(state, held._replace(away=frozenset(range(self._world.chefs)) - {self._seat}))
        self._end(follower.work(job and job.task, fast.errand_state, state))
        return job

    def _planned(self, state: State) -> Steering:
        return self.plan.steering(state) if self.plan else UNSTEERED

    def _why_not(self, task: Task, state: State) -> str | None:
        if self.fast is None:
            return "this seat has no chef"
        if task.verb == WAIT:
            return None
        if task.verb in ERRANDS and task.verb not in CARRIED_OUT:
            return "that is said to a partner, and is nothing to carry out"
        barred = self._overlay(UNSTEERED, state).forbid
        if rule := next(
            (each for each in barred if not each.place and covers(each, task, self._world)), None
        ):
            return f"a partner has told the chef not to {rule}"
        cause = self.fast.why_not(state, task)
        # With no window in reach, its part of serving is to pass the dish. What is offered is never refused.
        return None if cause and str(task) in self.tasks() else cause

    def _end(self, outcome: TaskOutcome | None) -> None:
        if outcome and self.follower:
            self._ended.append((self._outcome, outcome))
            self.follower = None
