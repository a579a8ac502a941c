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
from operator import mul
from typing import NamedTuple
from weakref import ref

from coplay.skills.jobs import Load, is_usable, load_of
from coplay.skills.navigation.floor import FAR, Floor, Memo, floor_of
from coplay.skills.partners.hypotheses import priors_of, task_at
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import PLATE, Action, Event, Pos, State
from coplay.worlds.tasks import Task
from coplay.worlds.world import World

Trail = tuple[tuple[Pos, Action], ...]
"""A chef's last few places and facings since it used a station."""
Priors = tuple[dict[Pos, float], dict[Pos, Task]]
"""The stations' priors under a chef's habits, and the tasks of those that have been guessed."""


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
        "_priors",
        "_state",
        "_trails",
        "guesses",
    )

    def __init__(self, floor: Floor, state: State | None, events: Sequence[Event]) -> None:
        self._floor, self._state, self._events = floor, state, events
        self._trails: list[Trail] = []
        self._habits: dict[tuple[int, Load], dict[Pos, int]] = {}
        """How often each chef has used each station with each load."""
        self._priors: dict[int, Priors] = {}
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
        self._habits, self._priors, self.guesses = last._habits, last._priors.copy(), last.guesses.copy()
        for kind, chef, pos, item, _, _, _ in self._events:
            if kind in ("blocked", "worked", "ready"):
                continue
            if kind == "fetched" and chef is not None and item and item.name != PLATE:
                self._priors.pop(chef, None)  # It changes nobody else's options.
            else:
                self._priors, self.guesses = {}, {}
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
        if chef not in self._priors:
            priors = priors_of(floor, state, chef)
            for station, uses in self._habits.get((chef, load_of(holds)), {}).items():
                if station in priors:
                    priors[station] *= 1 + uses
            self._priors[chef] = (priors, {})
        priors, tasks = self._priors[chef]
        if len(priors) > WEIGHTS.most_stations:
            near = filter(priors.__contains__, _by_distance(floor, pos[0] // 4, pos[1] // 4))
            priors = {station: priors[station] for station in islice(near, WEIGHTS.most_stations)}
        faced = floor.world.faced[pos][facing]
        if holds and faced not in priors and faced in floor.counters and faced not in state.items:
            priors = {**priors, faced: WEIGHTS.prior_unlikely}
        guess = None
        if priors:
            weights = list(
                map(mul, priors.values(), map(_fits(floor, self._trails[chef]).__getitem__, priors))
            )
            station = list(priors)[weights.index(most := max(weights))]
            if station not in tasks:
                tasks[station] = task_at(floor.world, state, chef, station)
            guess = _guess((chef, tasks[station], station, most / sum(weights)))
        self.guesses[chef] = guess
        return guess


@lru_cache(maxsize=64)
def _no_history(floor: Floor, /) -> _History:
    return _History(floor, None, ())


@lru_cache(maxsize=512)
def _by_distance(floor: Floor, column: int, row: int, /) -> tuple[Pos, ...]:
    """All the stations, the nearest first, from the middle of a block of four cells by four."""
    x, y = 4 * column + 1.5, 4 * row + 1.5
    return tuple(sorted(floor.world.stations, key=lambda pos: abs(pos[0] - x) + abs(pos[1] - y)))


@lru_cache(maxsize=5000)
def _fits(floor: Floor, trail: Trail, /) -> Memo[Pos, float]:
    """For each station, the likelihood of this trail, times the part of the prior that distance gives."""
    first, *rest = [floor.distances[pose] for pose in trail]

    def fit(station: Pos) -> float:
        ticks, waste = first[station], 0.0
        for distances in rest:
            before, ticks = ticks, distances[station]
            waste = WEIGHTS.move_decay * waste + (1 + ticks - before if ticks >= before else 0)
        odds = (
            (WEIGHTS.arrived if rest and not ticks else 0)
            - WEIGHTS.rationality * waste
            - WEIGHTS.nearness * ticks
        )
        return exp(odds if odds > -600 else -600)

    return Memo(fit)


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
