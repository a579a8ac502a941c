"""The jobs in force, and when they must be dealt again."""

from operator import attrgetter

from coplay.skills.scheduling.jobs import Job, load_of
from coplay.worlds.state import Event, Item, Pos, State

REVIEW = 12
"""The jobs are dealt again at least this often, in ticks."""
LOOP = 3
"""So many times in a row of taking and putting back at one counter are a loop."""
SHUN = 20
"""The ticks for which the item of a loop is then left alone."""
_holds = attrgetter("holds")


class Agenda:
    def __init__(self, chef: int) -> None:
        self._chef = chef
        self.jobs: dict[int, Job] = {}
        self._state: State | None = None
        self._hands: list[Item | None] = []
        self._dealt_at = 0
        self.repeats = 0
        """How often in a row the chef has undone its own use of a counter."""
        self._last_use: Pos | None = None
        self._shunned: tuple[Pos | None, int] = (None, 0)

    def deal(self, state: State, jobs: dict[int, Job]) -> None:
        self.jobs, self._state, self._dealt_at = jobs, state, state.tick
        self._hands = list(map(_holds, state.chefs))

    def note_use(self, tick: int, event: Event) -> None:
        """Take in an interaction of the chef's own."""
        again = event.kind in ("put", "took") and event.pos == self._last_use
        self._last_use, self.repeats = event.pos, self.repeats + 1 if again else 0
        if self.repeats >= LOOP and event.kind == "put":
            self._shunned = (event.pos, tick + SHUN)

    def without_loops(self, state: State) -> State:
        """The state, with a nameless item in place of one that the chef keeps taking and putting back."""
        place, until = self._shunned
        if state.tick < until and place and place in state.items:
            return state._replace(items=state.items.placing(place, Item(0, "")))
        return state

    def advance(self, state: State, alone: bool) -> bool:
        """Move each job past the station just used, and say whether the jobs still hold.

        A chef who plans `alone` has nobody to agree with, and so minds only what touches its own job.
        """
        before, self._state = self._state, state
        if before is None or not self._hands:
            return False
        holds = self._dealt_at <= state.tick < self._dealt_at + REVIEW and state.orders == before.orders
        mine = self.jobs.get(self._chef)
        alone = alone and mine is not None
        if state.items is not before.items:
            holds = holds and not self._upset(before, state, mine if alone else None)
        if (hands := list(map(_holds, state.chefs))) == (had := self._hands):
            return holds
        self._hands = hands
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

    def _upset(self, before: State, state: State, job: Job | None) -> bool:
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
