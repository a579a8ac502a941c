"""An agent's chef: the fast mind, held to one task by `do` or left to itself by `steer`."""

from typing import Final, NamedTuple

from coplay.agents.planning.active_plan import ActivePlan
from coplay.agents.runtime.coroutines import Wait
from coplay.match.view import View
from coplay.skills.errands.running import CARRIED_OUT
from coplay.skills.fast_mind import UNSTEERED, FastMind
from coplay.skills.jobs import Job
from coplay.skills.predict import present
from coplay.skills.steering import Errand, Steering
from coplay.teamwork.reported_orders import unseen_dishes
from coplay.worlds.state import Action, State
from coplay.worlds.task_events import finishes
from coplay.worlds.tasks import ERRANDS, Task, covers, parse_task
from coplay.worlds.world import World

WAIT: Final = "wait"
WAIT_TICKS = 4
IDLE_TICKS = 4
"""A task that was begun is over once there has been nothing to do for it for this long."""
STUCK_TICKS = 80
"""A task with no use of a station for this long is given up."""


class TaskOutcome(NamedTuple):
    """How a `do` ended."""

    done: bool
    """The task is finished, or the chef has done its part and the rest is with a partner."""
    reason: str
    """In plain words, for a model to read."""


class _Doing:
    def __init__(self, task: Task, now: int) -> None:
        self.task, self.began, self.progress = task, now, now
        self.outcome: Wait[TaskOutcome] = Wait()
        self.begun = self.at_it = self.alone = False
        self.idle = 0


class Body:
    """Call `see` with each view, then let the agent run, and then call `act`. A seat may have no chef."""

    def __init__(self, world: World, seat: int, seed: int, cooks: bool) -> None:
        self._world, self._seed = world, seed
        self.fast = FastMind(world, seat, seed) if cooks else None
        self.plan: ActivePlan | None = None
        """None until the agent steers."""
        self._doing: _Doing | None = None
        self._ended: list[tuple[Wait[TaskOutcome], TaskOutcome]] = []
        """Outcomes that are told in the next tick, so that no loop of `do` can run for ever in one."""

    @property
    def stands(self) -> bool:
        """Whether the chef has neither a task nor leave to cook by itself."""
        return self.fast is not None and self._doing is None and self.plan is None

    def see(self, view: View) -> None:
        self._view = view
        if self.fast:
            self.fast.watch(view.state, view.events)
        if self.plan:
            self.plan.watch(view)
        if doing := self._doing:
            self._follow(doing, view)
        for wait, outcome in self._ended:
            wait.finish(outcome)
        self._ended = []

    def tasks(self) -> list[str]:
        if self.fast is None:
            return [WAIT]
        # A mind of its own, so that asking changes nothing in the one that plays.
        mind, state = FastMind(self._world, self.fast.chef, self._seed, infer=False), self._state()
        mind.watch(state)
        steering = self.plan.steering(state) if self.plan else UNSTEERED
        best = [] if mind.choose(state, steering) else [WAIT]
        useful = dict.fromkeys(str(job.task) for job in mind.options(state, steering))
        unseen = (Task("make", dish) for dish in unseen_dishes(self._world, self._view.seat))
        possible = [str(task) for task in unseen if not mind.why_not(state, task)]
        return [*best, *useful, *possible]

    async def do(self, text: str) -> TaskOutcome:
        self._end(False, "a newer task replaced it")
        doing = self._doing = _Doing(Task(WAIT), self._view.now)
        try:
            doing.task = parse_task(str(text), self._world)
        except ValueError as error:
            self._end(False, str(error))
        if cause := self._why_not(doing.task):
            self._end(False, cause)
        try:
            return await doing.outcome
        finally:
            if self._doing is doing:  # Its coroutine was cancelled.
                self._doing = None

    def act(self) -> tuple[Action, Job | None]:
        """This tick's action, and the job that it is for."""
        doing, view = self._doing, self._view
        if doing and not view.may_act:
            doing.progress += doing.task.verb != WAIT
        if self.fast is None or not view.may_act or not (doing or self.plan):
            return Action.STAY, None
        state = self._state()
        steering = self.plan.steering(state) if self.plan else UNSTEERED
        if doing is None:
            job = self.fast.choose(state, steering)
        elif doing.task.verb == WAIT:
            job = None
        elif doing.task.verb in CARRIED_OUT:
            job = self._run_errand(self.fast, doing, state, steering)
        else:
            job = self._work(self.fast, doing, state, steering)
            self._judge(doing, job, state)
        return self.fast.walk(state, job), job

    def _why_not(self, task: Task) -> str | None:
        if task.verb == WAIT:
            return None
        if task.verb in ERRANDS and task.verb not in CARRIED_OUT:
            return "that is said to a partner, and is nothing to carry out"
        return self.fast.why_not(self._state(), task) if self.fast else "this seat has no chef"

    def _work(self, fast: FastMind, doing: _Doing, state: State, steering: Steering) -> Job | None:
        """The task's next job. One that the schedule would leave to a partner is begun all the same."""
        held = steering._replace(only=(doing.task,), first=(doing.task,), forbid=())
        job = None if doing.alone else fast.choose(state, held)
        doing.alone |= job is None and not doing.begun
        if doing.alone:
            partners = frozenset(range(self._world.chefs)) - {fast.chef}
            job = fast.choose(state, held._replace(away=partners))
        return job

    def _run_errand(self, fast: FastMind, doing: _Doing, state: State, steering: Steering) -> Job | None:
        job = fast.choose(state, steering._replace(only=(), errand=Errand(doing.task, None, doing.began)))
        if (errand := fast.errand_state) and errand.status != "under way":
            self._end(errand.status == "done", errand.reason or "it is finished")
        return job

    def _follow(self, doing: _Doing, view: View) -> None:
        for event in view.events:
            mine = event.chef == view.seat and event.kind != "blocked"
            if mine:
                doing.progress, doing.begun = view.now, doing.begun or doing.at_it
            handed_on = doing.begun and (event.chef is None or not doing.at_it)
            if (mine or handed_on) and finishes(event, doing.task, self._world):
                return self._end(True, "it is finished")
        if doing.task.verb == WAIT and view.now - doing.progress >= WAIT_TICKS:
            self._end(True, "it has waited")

    def _judge(self, doing: _Doing, job: Job | None, state: State) -> None:
        doing.at_it = job is not None and covers(doing.task, job.task, self._world)
        cooking = any((item.due or 0) > state.tick for item in state.items.values())
        if cooking and doing.task.verb in ("make", "plate") and (doing.begun or job):
            doing.progress = self._view.now
            doing.idle = 0
        else:
            doing.idle = 0 if job else doing.idle + 1
            doing.progress += bool(cooking and job)  # It may be waiting for a cooker to come free.
        if doing.idle and not doing.begun:
            self._end(False, "nothing can be done for it now: an item or a free station is lacking")
        elif doing.idle > IDLE_TICKS:
            self._end(True, "its part is done, and the rest is with a partner")
        elif self._view.now - doing.progress >= STUCK_TICKS:
            self._end(False, "it got nowhere")

    def _end(self, done: bool, reason: str) -> None:
        if self._doing:
            self._ended.append((self._doing.outcome, TaskOutcome(done, reason)))
            self._doing = None

    def _state(self) -> State:
        return present(self._world, self._view)
