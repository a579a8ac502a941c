"""Which station a chef will use next, by Bayesian inverse planning (after Wu et al. 2021).

Each station at which the chef could now do something is a hypothesis. Its prior comes from the kind of use,
its distance and the chef's habits in this game. Its likelihood comes from the chef's last few moves: a
chef is taken to be noisily rational, so each tick that a move wastes on the way to a station makes that
station less likely by a constant factor. Standing still is no evidence.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import islice
from math import exp
from operator import itemgetter, mul
from typing import Any, NamedTuple
from weakref import ref

from coplay.skills.jobs import Load, is_usable, load_of
from coplay.skills.navigation.floor import FAR, Floor, Pose, floor_of
from coplay.skills.partners.hypotheses import priors_of, task_at
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import PLATE, Event, Pos, State
from coplay.worlds.tasks import Task
from coplay.worlds.world import World

Trail = tuple[Pose, ...]
"""A chef's last few poses since it used a station."""
Options = tuple[tuple[Pos, ...], Sequence[float], dict[Pos, Task]]
"""A chef's stations, their priors under its habits, and the tasks of those that have been guessed."""


class Guess(NamedTuple):
    """The station that a chef most likely uses next, the task that this serves, and the probability."""

    chef: int
    task: Task
    station: Pos
    probability: float


_guess = partial(tuple.__new__, Guess)


class GoalInference:
    """Guesses each chef's next station from its last moves.

    Watchers who are shown the same states share the work, so a team's cost grows only with its size.
    """

    def __init__(self, world: World) -> None:
        self._history = _no_history(floor_of(world, ()))

    def watch(self, state: State, events: Sequence[Event] = ()) -> None:
        """Take in a state and the events that led to it. Call it in every tick."""
        self._history = self._history.after(state, events)

    def guess(self, chef: int) -> Guess | None:
        """The most likely station of the chef with this index, or None if it can use none."""
        history = self._history
        return history.guesses[chef] if chef in history.guesses else history.guess(chef)


class _History:
    """All that the guesses rest on, up to one state. Only what is worked out from it is added later."""

    __slots__ = (
        "__weakref__",
        "_events",
        "_floor",
        "_habits",
        "_next",
        "_options",
        "_state",
        "_trails",
        "guesses",
    )

    def __init__(self, floor: Floor, state: State | None, events: Sequence[Event]) -> None:
        self._floor, self._state, self._events = floor, state, events
        self._trails: list[Trail] = []
        self._habits: dict[tuple[int, Load], dict[Pos, int]] = {}
        """How often each chef has used each station with each load."""
        self._options: dict[int, Options] = {}
        self.guesses: dict[int, Guess | None] = {}
        self._next: ref[_History] | None = None

    def after(self, state: State, events: Sequence[Event]) -> "_History":
        """This history with one more state. The last one made is reused for as long as somebody holds it."""
        made = self._next and self._next()
        seen = made and made._state
        if made and seen and (seen is state or seen[3:6] == state[3:6]) and made._events == events:
            return made
        made = _History(self._floor, state, events)
        made._follow(self, state)
        self._next = ref(made)
        return made

    def _follow(self, last: "_History", state: State) -> None:
        trails = self._trails = last._trails.copy() or [()] * len(state.chefs)
        self._habits, self._options, self.guesses = last._habits, last._options.copy(), last.guesses.copy()
        for kind, chef, pos, item, _, _, _ in self._events:
            if kind in ("blocked", "worked", "ready"):
                continue
            if kind == "fetched" and chef is not None and item and item.name != PLATE:
                self._options.pop(chef, None)  # It changes nobody else's options.
            else:
                self._options, self.guesses = {}, {}
            if chef is not None and pos and last._state:
                habits = self._habits.get(key := (chef, load_of(last._state.chefs[chef].holds)), {})
                self._habits = {**self._habits, key: {**habits, pos: habits.get(pos, 0) + (kind != "doused")}}
                trails[chef] = ()
        for chef, body in enumerate(state.chefs):
            pose, trail = body[:2], trails[chef]
            if not trail or trail[-1] != pose:
                trails[chef] = trail[-WEIGHTS.trail_moves :] + (pose,)  # noqa: RUF005 (quicker)
                self.guesses.pop(chef, None)

    def guess(self, chef: int) -> Guess | None:
        if (state := self._state) is None:
            return None
        floor, (pos, facing, holds) = self._floor, state.chefs[chef]
        stations, priors, tasks = self._options.get(chef) or self._options_of(chef, state)
        if len(stations) > WEIGHTS.most_stations:
            kept = _nearest(floor, stations, pos[0] // 4, pos[1] // 4)
            stations, priors = kept(stations), kept(priors)
        faced = floor.world.faced[pos][facing]
        if holds and faced in floor.counters and faced not in stations and faced not in state.items:
            stations, priors = (*stations, faced), (*priors, WEIGHTS.prior_unlikely)
        guess = None
        if stations:
            weights = list(map(mul, priors, _fits(floor, self._trails[chef], stations)))
            station = stations[weights.index(most := max(weights))]
            if station not in tasks:
                tasks[station] = task_at(floor.world, state, chef, station)
            guess = _guess((chef, tasks[station], station, most / sum(weights)))
        self.guesses[chef] = guess
        return guess

    def _options_of(self, chef: int, state: State) -> Options:
        stations, priors = priors_of(self._floor, state, chef)
        weights = list(priors)
        for station, uses in self._habits.get((chef, load_of(state.chefs[chef].holds)), {}).items():
            if station in stations:
                weights[stations.index(station)] *= 1 + uses
        options = self._options[chef] = (stations, weights, {})
        return options


@lru_cache(maxsize=64)
def _no_history(floor: Floor, /) -> _History:
    return _History(floor, None, ())


@lru_cache(maxsize=512)
def _nearest(floor: Floor, stations: tuple[Pos, ...], column: int, row: int, /) -> "itemgetter[Any]":
    """Picks the few stations that are nearest to the middle of a block of four cells by four."""
    index = {station: at for at, station in enumerate(stations)}
    near = filter(index.__contains__, _by_distance(floor, column, row))
    return itemgetter(*map(index.get, islice(near, WEIGHTS.most_stations)))


@lru_cache(maxsize=512)
def _by_distance(floor: Floor, column: int, row: int, /) -> tuple[Pos, ...]:
    """All the stations, the nearest first, from the middle of a block of four cells by four."""
    x, y = 4 * column + 1.5, 4 * row + 1.5
    return tuple(sorted(floor.world.stations, key=lambda pos: abs(pos[0] - x) + abs(pos[1] - y)))


@lru_cache(maxsize=5000)
def _fits(floor: Floor, trail: Trail, stations: tuple[Pos, ...], /) -> tuple[float, ...]:
    """For each station, the likelihood of this trail, times the part of the prior that distance gives."""
    decay, rationality, nearness = WEIGHTS.move_decay, WEIGHTS.rationality, WEIGHTS.nearness
    fits = []
    for ticks, *later in zip(*[floor.distances[pose, stations] for pose in trail], strict=True):
        waste = 0.0
        for after in later:
            waste, ticks = decay * waste + (1 + after - ticks if after >= ticks else 0), after
        odds = (WEIGHTS.arrived if later and not ticks else 0) - rationality * waste - nearness * ticks
        fits.append(exp(odds if odds > -600 else -600))
    return tuple(fits)


def nearest_suitable(world: World, state: State, chef: int) -> Pos | None:
    """The baseline guess at a chef's next station: the nearest one that suits what it holds.

    A station suits if using it has an effect, now or once its food has cooked. An empty counter suits an
    item only if nothing else does.

    Returns:
        The station's cell, or None if the chef can reach none that suits.
    """
    floor, body = floor_of(world, ()), state.chefs[chef]
    room, load = floor.room[body.pos], load_of(body.holds)
    usable = [
        pos
        for pos, station in world.stations.items()
        if room in floor.rooms_at[pos] and is_usable(station, load, state.items.get(pos))
    ]
    stations = tuple([pos for pos in usable if pos in state.items or pos not in floor.counters] or usable)
    if body.faced in stations:
        return body.faced
    ticks, _, station = floor.closest[body.pos, stations]
    return station if ticks < FAR else None
