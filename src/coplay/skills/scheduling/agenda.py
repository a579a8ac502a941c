"""The jobs in force, and when they must be assigned again."""

from operator import attrgetter

from coplay.skills.jobs import Job, load_of
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import Item, State

_holds = attrgetter("holds")


class Agenda:
    def __init__(self, chef: int) -> None:
        self._chef = chef
        self.jobs: dict[int, Job] = {}
        self._state: State | None = None
        self._held: list[Item | None] = []
        self._assigned_at = 0

    def assign(self, state: State, jobs: dict[int, Job]) -> None:
        self.jobs, self._state, self._assigned_at = jobs, state, state.tick
        self._held = list(map(_holds, state.chefs))

    def forget(self) -> None:
        """Drop the chef's own job, so that the next call of `advance` asks for a new schedule."""
        self.jobs.pop(self._chef, None)
        self._held = []

    def advance(self, state: State, alone: bool) -> bool:
        """Move each job past the station just used, and say whether the jobs still hold.

        With `alone`, no partner shares the schedule, so only changes that touch the chef's own job count.
        """
        before, self._state = self._state, state
        if before is None or not self._held:
            return False
        holds = (
            self._assigned_at <= state.tick < self._assigned_at + WEIGHTS.review_ticks
            and state.orders == before.orders
        )
        mine = self.jobs.get(self._chef)
        alone = alone and mine is not None
        if state.items is not before.items:
            holds = holds and not self._items_changed(before, state, mine if alone else None)
        if (held := list(map(_holds, state.chefs))) == (had := self._held):
            return holds
        self._held = held
        for chef, body in enumerate(state.chefs):
            if body.holds == had[chef]:
                continue
            job, load = self.jobs.pop(chef, None), load_of(body.holds)
            if job and body.faced == job.station and (rest := job.after(load)):
                self.jobs[chef] = rest
            elif not alone or chef == self._chef:
                holds = False
            if alone and chef != self._chef and mine and mine.need and load == mine.need.load != mine.load:
                holds = False
        return holds

    def _items_changed(self, before: State, state: State, job: Job | None) -> bool:
        """Whether items have changed, beyond work going on at a board, in a way that bears on the job."""
        for pos in before.items.keys() | state.items.keys():
            old, new = before.items.get(pos), state.items.get(pos)
            if old == new or (old and new and new.work > 1):
                continue
            if not (job and job.need) or (new and new.fire) or pos in job.need.targets:
                return True
            if load_of(new) == job.need.load != () or any(stop.station == pos for stop in job.stops):
                return True
        return False
