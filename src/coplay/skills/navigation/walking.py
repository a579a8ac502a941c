"""From a job to this tick's action: what the paths need to know of a chef, and the way out of stand-offs."""

from collections.abc import Mapping
from functools import partial
from random import Random
from typing import NamedTuple

from coplay.files.frozen import FrozenDict
from coplay.skills.jobs import Stop, is_usable, load_of
from coplay.skills.navigation.floor import FAR, Floor
from coplay.skills.navigation.paths import Detours, next_actions
from coplay.skills.navigation.search import Leg, Walker
from coplay.skills.weights import WEIGHTS
from coplay.worlds.rng import derive
from coplay.worlds.state import STEPS, Action, Pos, State

_INTERACT = Action.INTERACT
_walker = partial(tuple.__new__, Walker)


class Course(NamedTuple):
    """What is expected of a chef: the stations that it goes to, and its manner as a `Walker`."""

    stops: tuple[Stop, ...]
    pause: int = 0
    stubborn: bool = False
    slowness: int = 1


new_course = partial(tuple.__new__, Course)


class TeamStep(NamedTuple):
    """One tick of the chefs who are near each other."""

    walkers: Mapping[int, Walker]
    actions: Mapping[int, Action]
    detours: Detours | None


_team_step = partial(tuple.__new__, TeamStep)


class _Steps:
    """Minds are asked one after another, and those who expect the same of everybody share one step."""

    def __init__(self) -> None:
        self._last: tuple[object, TeamStep] | None = None

    def __call__(
        self, floor: Floor, state: State, courses: dict[int, Course], earlier: Detours | None
    ) -> TeamStep:
        asked, last = (state, floor, earlier, courses), self._last
        if last and last[0] == asked:
            return last[1]
        walkers = {chef: walker_of(floor, state, chef, course) for chef, course in sorted(courses.items())}
        step = _team_step((FrozenDict(walkers), *next_actions(floor, tuple(walkers.items()), earlier)))
        self._last = asked, step
        return step


step_of = _Steps()


def walker_of(floor: Floor, state: State, chef: int, course: Course) -> Walker:
    """A chef with its next two stations, and when they can be used."""
    pos, facing, holds = state.chefs[chef]
    stops, pause, stubborn, slowness = course
    faced = floor.world.faced[pos][facing]
    if not stops or floor.room[pos] not in floor.rooms_at.get(stops[0].station, ()):
        return _walker((pos, faced, (), pause, stubborn, False, slowness))
    legs: tuple[Leg, ...] = ()
    items, longest = state.items, WEIGHTS.longest_wait
    for station, work in stops[:2]:
        wait = 0
        if station in items and (due := items[station].due) and due > state.tick:
            wait = min(due - state.tick, longest)
        legs += ((station, wait, work if work < longest else longest),)
    station, wait, work = legs[0]
    if not work or is_usable(floor.world.stations[station], load_of(holds), items.get(station)):
        return _walker((pos, faced, legs, pause, stubborn, False, slowness))
    return _walker((pos, faced, ((station, wait + 1, work),), pause, stubborn, True, slowness))


def may_follow_on(state: State, chef: int, cooker: Pos) -> bool:
    """Whether the chef faces a cooker that one who acts earlier in this tick may empty."""
    there = state.items.get(cooker)
    if state.chefs[chef].faced != cooker or there is None or there.due is None or there.due > state.tick:
        return False
    return any(body.faced == cooker for body in state.chefs[:chef])


class StandOff:
    """Notices that a chef gets no nearer to its station, and then has it step about at random."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self.bumps = 0
        """Ticks in a row in which a partner has blocked the chef's step."""
        self._station: Pos | None = None
        self._nearest = FAR
        self._tries = 0
        self._cell: Pos | None = None
        self._still = 0
        self._steps = 0

    @property
    def blocked(self) -> bool:
        """Whether the chef has got no nearer for some ticks."""
        return self._tries > WEIGHTS.blocked_ticks

    @property
    def hopeless(self) -> bool:
        """Whether the chef has long got no nearer, as in a corridor in which nobody can pass."""
        return self._tries > WEIGHTS.hopeless_ticks

    def amend(self, floor: Floor, state: State, me: Walker, action: Action) -> Action:
        """The planned action, or a random step once the chef has got no nearer for some ticks."""
        came_from, self._cell = self._cell, me.pos
        self._still = self._still + 1 if me.pos == came_from else 0
        if action == _INTERACT or not me.legs:
            self._station, self._tries, self._steps = None, 0, 0
        elif self._is_getting_on(floor, me):
            self._tries = self._steps = 0
        else:
            self._tries += 1
        if self._tries <= WEIGHTS.patience and self.bumps < 2:
            return action
        rng = Random(derive(self._seed, state.tick))
        if self.bumps >= 2 and rng.random() < 0.5:
            return Action.STAY
        if self._steps:
            self._steps -= 1
        elif (
            self._still > WEIGHTS.patience or self._tries > 6 * WEIGHTS.patience
        ) and rng.random() < WEIGHTS.sidestep:
            self._steps = rng.randrange(1 + min(self._tries // 4, 6))
        else:
            return action
        taken = [came_from, *(body.pos for body in state.chefs)]
        ways = [way for way in STEPS if floor.world.moves[me.pos][way] not in taken]
        return rng.choice(ways or [Action.STAY])

    def _is_getting_on(self, floor: Floor, me: Walker) -> bool:
        station, wait, _ = me.legs[0]
        ticks = 0 if me.faced == station else floor.trips[me.pos, station][0]
        if station == self._station and ticks >= self._nearest and not (wait and ticks <= wait + 2):
            return False
        self._station, self._nearest = station, ticks
        return True
