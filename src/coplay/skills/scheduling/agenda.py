"""The jobs in force, and when they must be assigned again."""

from operator import itemgetter

from coplay.skills.jobs import Job, load_of
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import Item, Pos, State

_holds = itemgetter(2)


class Agenda:
    """Each chef's job, as one chef believes it, moved on from state to state."""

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
        self._state = None

    def advance(self, state: State, alone: bool) -> bool:
        """Move each job past the station just used, and say whether the jobs still hold.

        With `alone`, no partner shares the schedule, so only changes that touch the chef's own job count.
        """
        before, self._state = self._state, state
        if before is None:
            return False
        tick, held = state.tick, list(map(_holds, state.chefs))
        holds = (
            self._assigned_at <= tick < self._assigned_at + WEIGHTS.review_ticks
            and state.orders == before.orders
        )
        if held == self._held and state.items is before.items:
            return holds
        mine = self.jobs.get(self._chef)
        alone = alone and mine is not None
        foreseen = []
        for chef, (now, had) in enumerate(zip(held, self._held, strict=True)):
            if now == had:
                continue
            job, load = self.jobs.pop(chef, None), load_of(now)
            if job and state.chefs[chef].faced == job.station and (rest := job.after(load)):
                self.jobs[chef] = rest
                foreseen += [job.station] if chef == self._chef or not alone else []
            elif not alone or chef == self._chef:
                holds = False
            if alone and chef != self._chef and mine and mine.need and load == mine.need.load != mine.load:
                holds = False
        self._held = held
        return holds and not _items_changed(before, state, foreseen, mine if alone else None)


def _items_changed(before: State, state: State, foreseen: list[Pos], job: Job | None) -> bool:
    """Whether items have changed in a way that no job foresaw, and that bears on this job or on any."""
    for pos in before.items.keys() | state.items.keys() if state.items is not before.items else ():
        old, new = before.items.get(pos), state.items.get(pos)
        if old == new or (old and new and new.work) or pos in foreseen:
            continue
        if not (job and job.need) or (new and new.fire) or pos in job.need.targets:
            return True
        if load_of(new) == job.need.load != () or any(stop.station == pos for stop in job.stops):
            return True
    return False
