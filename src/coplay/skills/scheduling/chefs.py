"""The chefs as a schedule sees them, and what it costs a quick one to share the floor with slow ones."""

from functools import lru_cache
from typing import NamedTuple

from coplay.skills.jobs import Job, Load, load_of
from coplay.skills.navigation.floor import Floor, Route
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import Chef, Pos


class ChefState(NamedTuple):
    """A chef as the schedule sees it: where it will be free, and when."""

    pos: Pos
    faced: Pos
    load: Load
    clock: float = 0
    slowness: float = 1
    steady: bool = True
    """Whether it can be counted on to do what the schedule gives it."""
    heading: Pos | None = None
    """The station that it is on its way to."""
    switch_cost: float = 0
    """What it costs for it to go anywhere else first."""
    head_start: float = 0
    """The head start of the job that it has begun, over another chef's offer to do the same."""
    led: bool = False
    """It is slow, and the chef who plans is quick: that one may hand it work, and keeps out of its way."""
    stages: bool = False
    """It leaves ingredients on an island, for itself or another to pick up on the far side."""
    passed: tuple[Pos, ...] = ()
    """Where the items lie that it has left for a partner, and does not take back."""

    def after(self, route: Route, clock: float) -> "ChefState":
        pos, faced = route.end, route.stations[-1]
        return ChefState(
            pos,
            faced,
            (),
            clock,
            self.slowness,
            self.steady,
            led=self.led,
            stages=self.stages,
            passed=self.passed,
        )


def steady_chef(body: Chef, job: Job | None, switch_cost: float) -> ChefState:
    """A chef who keeps to the schedule."""
    heading, cost = (job.station, switch_cost) if job else (None, 0)
    return _steady(body, heading, cost)


@lru_cache(maxsize=16)
def _steady(body: Chef, heading: Pos | None, switch_cost: float, /) -> ChefState:
    """Each mind of a team asks for it in the same tick."""
    return ChefState(body.pos, body.faced, load_of(body.holds), 0, 1, True, heading, switch_cost)


class Congestion:
    """Where some slow partners stand, and the cells that they are making for."""

    def __init__(self, floor: Floor, slow: list[ChefState]) -> None:
        self._floor = floor
        self._standing = {floor.bit(worker.pos) for worker in slow}
        self._arrivals: list[tuple[Pos, float]] = []
        """Each cell, with the tick in which its partner should get there."""
        for worker in slow:
            if worker.heading:
                ticks, cell = floor.trips[worker.pos, worker.heading]
                self._arrivals.append((cell, (ticks - 1) * worker.slowness))

    def cost(self, worker: ChefState, route: Route) -> float:
        """The ticks reckoned for queueing behind them at a station, and for finding one in the way."""
        floor, first = self._floor, route.stations[0]
        queues = any(
            floor.sides[station] == (cell,) and -2 <= worker.clock + used - arrival <= 3 * WEIGHTS.slow_linger
            for cell, arrival in self._arrivals
            for station, used in zip(route.stations, route.used, strict=True)
        )
        sets_out = not worker.clock and worker.faced != first
        in_the_way = sets_out and not self._standing.isdisjoint(floor.walks[worker.pos, first])
        return WEIGHTS.lead_queue * queues + WEIGHTS.lead_detour * in_the_way
