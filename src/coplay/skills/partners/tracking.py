"""A chef's model of its partners: where each is going, and how far it can be counted on.

A steady partner is expected to do its part of the team's schedule, by the paths that suit both. Any other
is expected to do what goal inference says, at its own pace.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

from coplay.skills.jobs import Job, Stop, load_of
from coplay.skills.navigation.floor import Floor, apart, floor_of
from coplay.skills.navigation.walking import Course, new_course, walker_of
from coplay.skills.partners.inference import GoalInference
from coplay.skills.scheduling.chefs import ChefState, steady_chef
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import Action, Chef, Event, Pos, State
from coplay.worlds.world import World

_STAY = Action.STAY
_chef = attrgetter("chef")


@dataclass(slots=True)
class TrackRecord:
    pace: float = 1.0
    """The running share of ticks in which it got on with work."""
    idle: int = 0
    """Ticks for which it has stood still with no reason to."""
    wasted: float = 0
    """Ticks lost since it last used a station."""
    doubtful: bool = False
    spotless: bool = True
    """Nothing is held against it, so a tick of good work changes nothing."""


def slowness_at(pace: float) -> int:
    """The whole ticks that a chef of this pace takes for each step."""
    return round(1 / max(pace, WEIGHTS.slowest_pace))


class Partners:
    """The track record of each other chef, as one chef has seen it."""

    def __init__(self, world: World, chef: int, infer: bool) -> None:
        self._floor, self._chef, self._infer = floor_of(world, ()), chef, infer
        self._inference = GoalInference(world)
        self.guess = self._inference.guess
        """With `infer` off it has seen nothing, and so has no guess."""
        self.records = {other: TrackRecord() for other in range(world.chefs) if other != chef}
        self.own_pace = 1.0
        """The running share of ticks in which the chef itself did as its mind meant."""
        self._seen: State | None = None
        self.expected: Mapping[int, Action] = {}
        """What each chef nearby should do in this tick."""

    def watch(self, state: State, events: Sequence[Event], jobs: dict[int, Job]) -> None:
        """Take in one tick. `jobs` are what the chefs were thought to be at."""
        before, self._seen = self._seen, state
        if self._infer:
            self._inference.watch(state, events)
        if before is None or before.tick >= state.tick:
            return
        me, was, chefs, expected = self._chef, before.chefs, state.chefs, self.expected
        users = [event.chef for event in events if event.kind != "blocked"] if events else ()
        if expected.get(me) != _STAY:
            acted = chefs[me] != was[me] or me in map(_chef, events)
            self.own_pace += WEIGHTS.pace_learning * (acted - self.own_pace)
        for chef, record in self.records.items():
            now = chefs[chef]
            if record.spotless and now != was[chef] and (now.facing == expected.get(chef) or chef in users):
                continue
            if chef in users:
                record.idle = record.wasted = 0
                record.pace += WEIGHTS.pace_learning * (1 - record.pace)
            else:
                self._judge(chef, record, state, was[chef], jobs.get(chef))
            record.doubtful = (
                record.pace < WEIGHTS.steady_pace
                or record.wasted >= WEIGHTS.doubt_ticks
                or record.idle >= WEIGHTS.absent_ticks
            )
            record.spotless = record.pace == 1 and not (record.idle or record.wasted)
        self.expected = {}

    def _judge(self, chef: int, record: TrackRecord, state: State, was: Chef, job: Job | None) -> None:
        now, due = state.chefs[chef], self.expected.get(chef)
        if now != was:
            record.idle = 0
            ticks = self._floor.ticks
            good = now.facing == due or not job or ticks(now, job.station) < ticks(was, job.station)
        elif now.holds and (there := state.items.get(now.faced)) and (there.due or 0) >= state.tick:
            record.idle = 0
            return
        elif not record.idle and record.pace >= WEIGHTS.steady_pace and self._may_wait(state, chef, job, due):
            return
        else:
            record.idle += 1
            good = False
        if job or record.pace < WEIGHTS.steady_pace:
            weight = max(WEIGHTS.pace_learning, 1 / (state.tick + WEIGHTS.pace_trust))
            record.pace += weight * (good - record.pace)
        if good:
            record.wasted = record.wasted and max(0, record.wasted - 0.5)
        elif job:
            record.wasted = min(record.wasted + 1, 2 * WEIGHTS.lost_ticks)

    def _may_wait(self, state: State, chef: int, job: Job | None, due: Action | None) -> bool:
        if due is not None or job is None:
            return due in (None, _STAY)
        waits = state.chefs[chef].faced == job.station
        return waits and walker_of(self._floor, state, chef, Course(job.stops)).defers

    def leads(self, chef: int) -> bool:
        """Whether this partner has shown itself slow, while the chef itself is quick."""
        return self.records[chef].pace < WEIGHTS.steady_pace <= self.own_pace

    def strays(self) -> list[int]:
        """The slow partners who have got nowhere for a while, if the chef itself is quick."""
        records = self.records.items()
        return [chef for chef, each in records if each.wasted >= WEIGHTS.lost_ticks_idle and self.leads(chef)]

    def heading(self, chef: int) -> Pos | None:
        """The station that a partner is clearly on its way to."""
        guess = self.guess(chef)
        return guess.station if guess and guess.probability > WEIGHTS.sure_guess else None

    def chef_state(
        self, chef: int, body: Chef, job: Job | None, told_pace: float, switch_cost: float
    ) -> ChefState:
        """A partner as the schedule should see it. `switch_cost` is for one who keeps to the schedule."""
        record = self.records[chef]
        pace = min(record.pace, told_pace)
        steady = self._infer and pace >= WEIGHTS.steady_pace
        if steady and not record.doubtful:
            return steady_chef(body, job, switch_cost)
        load, delay, slowness = load_of(body.holds), record.wasted // 3 * 3, slowness_at(pace)
        if not steady and self.own_pace >= WEIGHTS.steady_pace:
            return ChefState(
                body.pos,
                body.faced,
                load,
                delay + WEIGHTS.lead_delay,
                slowness,
                False,
                self.heading(chef),
                WEIGHTS.handicap,
                WEIGHTS.lead_head_start,
                led=record.pace < WEIGHTS.steady_pace and record.idle < WEIGHTS.absent_ticks,
            )
        return ChefState(
            body.pos,
            body.faced,
            load,
            delay,
            slowness,
            steady,
            self.heading(chef),
            WEIGHTS.handicap,
            WEIGHTS.head_start,
        )

    def near(self, floor: Floor, state: State, jobs: dict[int, Job], rivals: bool) -> dict[int, Course]:
        """The partners who are near enough to get in the way, with where each is expected to go."""
        near: dict[int, Course] = {}
        chefs, room = state.chefs, floor.room
        here, trusts = chefs[self._chef].pos, self._infer and not rivals
        mine = room[here]
        for chef, record in self.records.items():
            if room.get(pos := chefs[chef].pos) != mine:
                continue
            if trusts and (record.spotless or (record.idle < 2 and record.pace >= WEIGHTS.steady_pace)):
                near[chef] = new_course((jobs[chef].stops if chef in jobs else (), record.idle, False, 1))
                continue
            slow = self._infer and self.leads(chef)
            if apart(pos, here) <= (WEIGHTS.slow_sight if slow else WEIGHTS.unsteady_sight):
                near[chef] = self._own_course(chef, jobs, slow)
        return near

    def _own_course(self, chef: int, jobs: dict[int, Job], slow: bool) -> Course:
        """What to expect of a partner who goes its own way."""
        record = self.records[chef]
        if record.wasted >= WEIGHTS.lost_ticks and chef in jobs and self._chef not in jobs:
            # Its moves show nothing if it is shut in, so a chef with no job makes way for its work.
            stops = jobs[chef].stops[:1]
        else:
            stops = (Stop(guess.station),) if (guess := self.guess(chef)) else ()
        pause = min(record.idle, WEIGHTS.absent_ticks) + (0 if self._infer else 2)
        slowness = max(2, slowness_at(record.pace)) if slow else 1
        return Course(stops, pause if pause < 3 else pause // 2 * 2, True, slowness)
