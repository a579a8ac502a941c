"""The one task of an agent that asks for each: when it is finished, and when it cannot be done."""

from coplay.agents.planning.question import Outcome
from coplay.match.view import View
from coplay.skills.fast_mind import Job
from coplay.worlds.tasks import Task, covers
from coplay.worlds.world import World

PATIENCE_TICKS = 80
"""A task with no use of a station for this long is given up."""


class AssignedTask:
    def __init__(self, world: World, task: Task, now: int) -> None:
        self.task, self._world = task, world
        self._progress = now
        self._begun = False
        self._clearing = False
        """The chef is putting down something else, on its way to the task."""

    def finished(self, view: View) -> Outcome | None:
        """The outcome, if the chef has just done one piece of the task and its hands are free again."""
        for event in view.events:
            if event.chef != view.seat or event.kind == "blocked" or event.pos is None:
                continue
            self._progress = view.now
            if self._clearing:
                continue
            self._begun = True
            chopping = event.kind in ("loaded", "worked") and self._world.stations[event.pos].kind == "board"
            if not chopping and view.state.chefs[view.seat].holds is None:
                return self._outcome(view, True)
        return None

    def ended_by(self, view: View, job: Job | None) -> Outcome | None:
        """The outcome, if the fast mind finds nothing more to do for the task, or gets nowhere."""
        if view.now - self._progress >= PATIENCE_TICKS:
            return self._outcome(view, False)
        if job is None or not covers(self.task, job.task, self._world):
            return self._outcome(view, self._begun)
        self._clearing = bool(job.need and job.load and job.load != job.need.load)
        return None

    def _outcome(self, view: View, done: bool) -> Outcome:
        return Outcome(
            tick=view.tick, kind="finished" if done else "stuck", what=str(self.task), chef=view.seat
        )
