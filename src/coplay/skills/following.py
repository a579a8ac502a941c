"""Follows one task to its end: for a plan's `next`, an agent's `do`, a request and a proxy alike."""

from collections.abc import Sequence
from typing import NamedTuple

from coplay.skills.errands.running import CARRIED_OUT, ErrandState
from coplay.teamwork.requests import WAIT_SECONDS, Request
from coplay.worlds.state import Event, State
from coplay.worlds.task_events import finishes, task_of
from coplay.worlds.tasks import Task, covers
from coplay.worlds.world import World

STUCK_TICKS = 80
"""A task is given up once the chef has used no station for this long, with nothing cooking for it."""
PATIENCE_MS, PATIENCE_IF_NEEDED_MS = 10_000, 2000
"""How long a chef may find nothing to do for a request, and for one that holds only if an order needs it."""
_AWAIT_A_COOKER = ("make", "plate", "serve")


class TaskOutcome(NamedTuple):
    """How a task ended."""

    done: bool
    """The task is finished, or the chef has done its part and the rest is with a partner."""
    reason: str
    """In plain words, for a model or a partner to read."""


FINISHED = TaskOutcome(True, "it is finished")
HANDED_ON = TaskOutcome(True, "its part is done, and the rest is with a partner")
NOTHING_TO_DO = TaskOutcome(False, "nothing can be done for it now: an item or a free station is lacking")
STUCK = TaskOutcome(False, "it got nowhere")


class Follower:
    """Says when one chef has done a task once, or cannot. Steering the chef toward it is the caller's job.

    Call `watch` with the events of every tick, and `work` in each tick in which the chef is free to do the
    task. Only those ticks count against it.

    Args:
        world: The kitchen.
        chef: The chef's index.
        task: Work, an errand that a fast mind carries out, or `wait`.
        steps: The work that counts as being at the task. By default, the task itself.
        patience: The ticks for which the chef may find nothing to do for it. A `wait` lasts no longer.
        shared: Whether it is done whoever finishes it, as a whole dish is.
    """

    def __init__(
        self,
        world: World,
        chef: int,
        task: Task,
        steps: Sequence[Task] = (),
        patience: int = 4,
        shared: bool = False,
    ) -> None:
        self.task, self._world, self._chef = task, world, chef
        self._steps, self._patience, self._shared = steps or (task,), patience, shared
        self.begun = False
        """Whether the chef has used a station for it."""
        self.at_it = False
        """Whether the chef's last job was for it."""
        self._idle = self._stalled = 0

    def watch(self, events: Sequence[Event]) -> TaskOutcome | None:
        """`FINISHED`, if these events end the task. A partner's count only for work that was handed on."""
        for event in events:
            mine = event.chef == self._chef and event.kind != "blocked"
            if mine:
                self._stalled, self.begun = 0, self.begun or self.at_it
            elif self._shared and (task := task_of(event, self._world)) and self._includes(task):
                self._idle = self._stalled = 0
            handed_on = self.begun and (event.chef is None or not self.at_it)
            if (mine or handed_on or self._shared) and finishes(event, self.task, self._world):
                return FINISHED
        return None

    def work(self, job: Task | None, errand: ErrandState | None, state: State) -> TaskOutcome | None:
        """The outcome, if the task ends in this tick for want of work or with its errand.

        Args:
            job: The task of the job that the fast mind chose.
            errand: How the fast mind says that this task stands, if it is an errand.
            state: The present.
        """
        verb = self.task.verb
        if verb in CARRIED_OUT:
            if errand is None or errand.status == "under way":
                return None
            return FINISHED if errand.status == "done" else TaskOutcome(False, errand.reason)
        self._stalled += 1
        if verb == "wait":
            waited = self._stalled >= min(self._patience, WAIT_SECONDS * 1000 / self._world.tick_ms)
            return TaskOutcome(True, "it has waited") if waited else None
        self.at_it = job is not None and self._includes(job)
        busy = self.at_it or job == Task("tidy")  # It may have to free its hands first.
        cooking = any((item.due or 0) > state.tick for item in state.items.values())
        if cooking and (busy or (self.begun and verb in _AWAIT_A_COOKER)):
            self._idle = self._stalled = 0
        else:
            self._idle = 0 if busy else self._idle + 1
        if self._idle > self._patience:
            return HANDED_ON if self.begun else NOTHING_TO_DO
        return STUCK if self._stalled >= STUCK_TICKS else None

    def _includes(self, task: Task) -> bool:
        return any(covers(step, task, self._world) for step in self._steps)


def follower_of(request: Request, chef: int, world: World) -> Follower:
    """The follower of one doing of a request. For a seat with no chef, anybody's work counts."""
    whole_dish = request.insists and request.task.verb in ("make", "plate", "serve")
    patience = (PATIENCE_MS if request.source.times else PATIENCE_IF_NEEDED_MS) // world.tick_ms
    return Follower(world, chef, request.task, request.steps, patience, whole_dish or chef >= world.chefs)
