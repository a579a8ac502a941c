"""A chef's model of its partners: where each is going, and how far it can be counted on.

A steady partner is expected to do its part of the team's schedule, by the paths that suit both. Any other
is expected to do what goal inference says, at its own pace.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from coplay.skills.navigation.floor import Floor, apart, floor_of
from coplay.skills.navigation.paths import Walker
from coplay.skills.navigation.walking import walker_of
from coplay.skills.partners.inference import GoalInference
from coplay.skills.scheduling.bids import ChefState
from coplay.skills.scheduling.jobs import Job, Stop, load_of
from coplay.worlds.state import Action, Chef, Event, Pos, State
from coplay.worlds.world import World

STEADY = 0.75
"""The pace from which a partner is steady."""
LEARNING = 0.05
ABSENT = 8
"""After standing idle for this many ticks, a partner is taken for a wall."""
LOST = 25
"""After wasting this many ticks, a partner and what it holds are left out of the schedule."""
RESOLVE = 2.0
"""Ticks that another job must save before a steady chef turns from the one it is on."""
BEGUN = 3.0
UNBEGUN = 3.0
"""For an unsteady partner: the head start of the work that it has begun, and the handicap of any other."""
SURE = 0.4
"""The probability from which a guess means that work has begun."""
SIGHT = 8
NEAR = 4
"""Within how many cells a steady partner, and any other, is reckoned with in walking."""


@dataclass(slots=True)
class TrackRecord:
    pace: float = 1.0
    """The running share of ticks in which it got on with work."""
    idle: int = 0
    """Ticks for which it has stood still with no reason to."""
    wasted: float = 0
    """Ticks lost since it last used a station."""
    doubtful: bool = False


class Partners:
    def __init__(self, world: World, chef: int, infer: bool) -> None:
        self._floor, self._chef, self._infer = floor_of(world, ()), chef, infer
        self._inference = GoalInference(world, chef)
        self.guess = self._inference.guess
        """With `infer` off it has seen nothing, and so has no guess."""
        self.conduct = {other: TrackRecord() for other in range(world.chefs) if other != chef}
        self._seen: State | None = None
        self.expected: dict[int, Action] = {}
        """What each chef nearby should do in this tick."""

    def watch(self, state: State, events: Sequence[Event], jobs: dict[int, Job]) -> None:
        """Take in one tick. `jobs` are what the chefs were thought to be at."""
        before, self._seen = self._seen, state
        if self._infer:
            self._inference.watch(state, events)
        if before is None or before.tick >= state.tick:
            return
        users = [event.chef for event in events if event.kind != "blocked"] if events else ()
        for chef, conduct in self.conduct.items():
            if chef in users:
                conduct.idle, conduct.wasted = 0, 0
                conduct.pace += LEARNING * (1 - conduct.pace)
            else:
                self._judge(chef, state, before.chefs[chef], jobs.get(chef))
            conduct.doubtful = conduct.pace < STEADY or conduct.wasted >= 2 or conduct.idle >= ABSENT
        self.expected = {}

    def _judge(self, chef: int, state: State, was: Chef, job: Job | None) -> None:
        conduct, now, due = self.conduct[chef], state.chefs[chef], self.expected.get(chef)
        if now != was:
            conduct.idle = 0
            ticks = self._floor.ticks
            good = now.facing == due or not job or ticks(now, job.station) < ticks(was, job.station)
        elif now.holds and (there := state.items.get(now.faced)) and (there.due or 0) >= state.tick:
            conduct.idle = 0
            return
        elif not conduct.idle and conduct.pace >= STEADY and self._may_wait(state, now, job, due):
            return
        else:
            conduct.idle += 1
            good = False
        if job or conduct.pace < STEADY:
            conduct.pace += LEARNING * (good - conduct.pace)
        if good:
            conduct.wasted = conduct.wasted and max(0, conduct.wasted - 0.5)
        elif job:
            conduct.wasted = min(conduct.wasted + 1, 2 * LOST)

    def _may_wait(self, state: State, body: Chef, job: Job | None, due: Action | None) -> bool:
        if due is not None or job is None:
            return due in (None, Action.STAY)
        return body.faced == job.station and walker_of(self._floor, state, body, job.stops).defers

    def heading(self, chef: int) -> Pos | None:
        """The station that a partner is clearly on its way to."""
        guess = self.guess(chef)
        return guess.station if guess and guess.probability > SURE else None

    def hand(self, chef: int, body: Chef, job: Job | None, told_pace: float) -> ChefState:
        """A partner as the schedule should see it."""
        conduct, load = self.conduct[chef], load_of(body.holds)
        pace = min(conduct.pace, told_pace)
        steady = self._infer and pace >= STEADY
        if steady and not conduct.doubtful:
            return ChefState(
                body.pos, body.faced, load, 0, 1, True, job and job.station, RESOLVE if job else 0
            )
        delay, slowness = conduct.wasted // 3 * 3, round(1 / max(pace, 0.3))
        return ChefState(
            body.pos, body.faced, load, delay, slowness, steady, self.heading(chef), UNBEGUN, BEGUN
        )

    def near(self, floor: Floor, state: State, jobs: dict[int, Job], rivals: bool) -> dict[int, Walker]:
        """The partners who are near enough to get in the way, with where each is expected to go."""
        here, near, room = state.chefs[self._chef].pos, {}, floor.room
        for chef, conduct in self.conduct.items():
            body, idle = state.chefs[chef], conduct.idle
            pos = body.pos
            if room.get(pos) != room[here]:
                continue
            if idle < 2 and conduct.pace >= STEADY and self._infer and not rivals:
                if apart(pos, here) <= SIGHT:
                    near[chef] = walker_of(floor, state, body, jobs[chef].stops if chef in jobs else (), idle)
            elif apart(pos, here) <= NEAR:
                guess = self.guess(chef)
                stops = (Stop(guess.station),) if guess else ()
                pause = min(idle, ABSENT) + (0 if self._infer else 2)
                near[chef] = walker_of(
                    floor, state, body, stops, pause if pause < 3 else pause // 2 * 2, True
                )
        return near
