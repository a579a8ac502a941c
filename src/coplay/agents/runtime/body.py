"""An agent's chef: the fast mind, held to one task by `do` or left to itself by `steer`."""

from collections.abc import Callable
from typing import Final

from coplay.agents.planning.active_plan import ActivePlan
from coplay.match.view import View
from coplay.skills.errands.running import CARRIED_OUT
from coplay.skills.fast_mind import UNSTEERED, FastMind
from coplay.skills.following import Follower, TaskOutcome
from coplay.skills.jobs import Job
from coplay.skills.steering import Errand, Steering
from coplay.teamwork.reported_orders import unseen_dishes
from coplay.worlds.state import State
from coplay.worlds.tasks import ERRANDS, Task, covers, parse_task
from coplay.worlds.world import World

WAIT: Final = "wait"
Overlay = Callable[[Steering, State], Steering]
"""Lays what the team has agreed over a steering."""


class Body:
    """Call `see` with each view, then let the agent run, and then call `choose`. A seat may have no chef."""

    def __init__(self, world: World, seat: int, seed: int, cooks: bool, infer: bool) -> None:
        self._world, self._seat, self._seed = world, seat, seed
        self.fast = FastMind(world, seat, seed, infer) if cooks else None
        self.plan: ActivePlan | None = None
        self.cooks_by_itself = False
        """Whenever it has no task."""
        self.follower: Follower | None = None
        self._tell: Callable[[TaskOutcome], None] = lambda outcome: None
        self._ended: list[tuple[Callable[[TaskOutcome], None], TaskOutcome]] = []
        """Outcomes that are told in the next tick, so that no loop of `do` can run for ever in one."""
        self._tasks_begun = 0
        self._alone = False

    @property
    def stands(self) -> bool:
        """Whether the chef has neither a task nor leave to cook by itself."""
        return self.fast is not None and self.follower is None and not self.cooks_by_itself

    def see(self, view: View) -> None:
        if self.fast:
            self.fast.watch(view.state, view.events)
        if self.plan:
            self.plan.watch(view)
        if self.follower:
            self._end(self.follower.watch(view.events))
        while self._ended:
            tell, outcome = self._ended.pop(0)
            tell(outcome)

    def tasks(self, state: State, overlay: Overlay) -> list[str]:
        if self.fast is None:
            return [WAIT]
        # A mind of its own, so that asking changes nothing in the one that plays.
        mind = FastMind(self._world, self._seat, self._seed, infer=False)
        mind.watch(state)
        steering = overlay(self._planned(state), state)._replace(errand=None)
        best = [] if mind.choose(state, steering) else [WAIT]
        useful = dict.fromkeys(str(job.task) for job in mind.options(state, steering))
        unseen = (Task("make", dish) for dish in unseen_dishes(self._world, self._seat))
        return [*best, *useful, *(str(task) for task in unseen if not mind.why_not(state, task))]

    def begin(
        self, text: str, state: State, overlay: Overlay, tell: Callable[[TaskOutcome], None]
    ) -> Follower:
        """Take up this task in place of any other. `tell` gets its outcome, a tick later at the soonest."""
        self._end(TaskOutcome(False, "a newer task replaced it"))
        try:
            task = parse_task(text, self._world)
            cause = self._why_not(task, state, overlay)
        except ValueError as error:
            task, cause = Task(WAIT), str(error)
        self.follower = follower = Follower(self._world, self._seat, task)
        self._tell, self._alone = tell, False
        self._tasks_begun += 1
        self._end(TaskOutcome(False, cause) if cause else None)
        return follower

    def choose(self, fast: FastMind, state: State, overlay: Overlay, interrupted: bool) -> Job | None:
        """This tick's job. While a request has `interrupted` it, its own task's time stands still."""
        planned, follower = self._planned(state), self.follower
        if follower is None:
            return fast.choose(
                state, overlay(planned if self.cooks_by_itself else planned._replace(only=()), state)
            )
        task = follower.task
        if task.verb in CARRIED_OUT:
            held = planned._replace(only=(), errand=Errand(task, None, -self._tasks_begun))
        else:
            only = () if task.verb == WAIT else (task,)
            held = planned._replace(only=only, first=only, forbid=())
        held = overlay(held, state)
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

    def _why_not(self, task: Task, state: State, overlay: Overlay) -> str | None:
        if self.fast is None:
            return "this seat has no chef"
        if task.verb == WAIT:
            return None
        if task.verb in ERRANDS and task.verb not in CARRIED_OUT:
            return "that is said to a partner, and is nothing to carry out"
        barred = overlay(UNSTEERED, state).forbid
        if rule := next(
            (each for each in barred if not each.place and covers(each, task, self._world)), None
        ):
            return f"a partner has told the chef not to {rule}"
        cause = self.fast.why_not(state, task)
        # With no window in reach, its part of serving is to pass the dish. What is offered is never refused.
        return None if cause and str(task) in self.tasks(state, overlay) else cause

    def _end(self, outcome: TaskOutcome | None) -> None:
        if outcome and self.follower:
            self._ended.append((self._tell, outcome))
            self.follower = None
