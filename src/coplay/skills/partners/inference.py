"""Which station a chef will use next, by Bayesian inverse planning (after Wu et al. 2021).

Each station at which the chef could now do something is a hypothesis. Its prior comes from the kind of use,
its distance and the chef's habits in this game. Its likelihood comes from the chef's last few moves: a
chef is taken to be noisily rational, so each tick that a move wastes on the way to a station makes that
station less likely by a constant factor. Standing still is no evidence.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import exp
from operator import mul
from typing import NamedTuple

from coplay.skills.jobs import Load, is_usable, load_of
from coplay.skills.navigation.floor import FAR, Floor, Memo, apart, floor_of
from coplay.skills.partners.hypotheses import Hypotheses, hypotheses_of, outline_of
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import PLATE, Action, Chef, Event, Pos, State
from coplay.worlds.tasks import Task
from coplay.worlds.world import World

Trail = tuple[tuple[Pos, Action], ...]
"""A chef's last few places and facings since it used a station."""
Priors = tuple[Hypotheses, dict[Pos, float]]
"""A chef's hypotheses, and their priors under its habits."""


class Guess(NamedTuple):
    """The station that a chef most likely uses next, the task that this serves, and the probability."""

    chef: int
    task: Task
    station: Pos
    probability: float


class GoalInference:
    """Guesses each chef's next station from its last moves.

    Args:
        world: The kitchen.
        me: The index of a chef not to follow, usually the watcher's own.
    """

    def __init__(self, world: World, me: int | None = None) -> None:
        self._floor = floor_of(world, ())
        self._state: State | None = None
        self._trails: dict[int, Trail] = {chef: () for chef in range(world.chefs) if chef != me}
        self._habits: dict[tuple[int, Load], dict[Pos, int]] = {}
        """How often each chef has used each station with each load."""
        # The rest only saves work, and holds until something happens in the kitchen.
        self._priors: dict[int, Priors] = {}
        self._guesses: dict[int, Guess | None] = {}

    def watch(self, state: State, events: Sequence[Event] = ()) -> None:
        """Take in a state and the events that led to it. Call it in every tick."""
        before, self._state = self._state, state
        trails, guesses = self._trails, self._guesses
        for event in events:
            kind, chef, pos = event[:3]
            if kind in ("blocked", "worked", "ready"):
                continue
            if kind == "fetched" and chef not in trails and event.item and event.item.name != PLATE:
                continue  # What the watcher itself has fetched changes nobody's options.
            self._priors.clear()
            guesses.clear()
            if chef in trails and pos and before:
                habits = self._habits.setdefault((chef, load_of(before.chefs[chef].holds)), {})
                habits[pos] = habits.get(pos, 0) + (kind != "doused")
                trails[chef] = ()
        for chef, trail in trails.items():
            pose = state.chefs[chef][:2]
            if not trail or trail[-1] != pose:
                trails[chef] = trail[-WEIGHTS.trail_moves :] + (pose,)  # noqa: RUF005 (quicker)
                guesses.pop(chef, None)

    def guess(self, chef: int) -> Guess | None:
        """The most likely station, or None if the chef can use none."""
        if chef in self._guesses:
            return self._guesses[chef]
        stations, weights = self._weigh(chef)
        guess = None
        if weights:
            station = stations[weights.index(most := max(weights))]
            guess = Guess(chef, self._priors[chef][0].tasks[station], station, most / sum(weights))
        self._guesses[chef] = guess
        return guess

    def _weigh(self, chef: int) -> tuple[Sequence[Pos], list[float]]:
        if (state := self._state) is None:
            return (), []
        floor, body = self._floor, state.chefs[chef]
        if chef not in self._priors:
            load = load_of(body.holds)
            hypotheses = hypotheses_of(floor, floor.room[body.pos], load, outline_of(state))
            priors = hypotheses.priors.copy()
            for pos, uses in self._habits.get((chef, load), {}).items():
                if pos in priors:
                    priors[pos] *= 1 + uses
            self._priors[chef] = (hypotheses, priors)
        priors = self._priors[chef][1]
        if len(priors) > WEIGHTS.most_stations:
            priors = {
                pos: priors[pos]
                for pos in sorted(priors, key=lambda pos: apart(pos, body.pos))[: WEIGHTS.most_stations]
            }
        if body.holds and (faced := body.faced) in floor.counters and faced not in state.items:
            priors = priors if faced in priors else {**priors, faced: WEIGHTS.prior_unlikely}
        fits = _fits(floor, self._trails[chef])
        return list(priors), list(map(mul, priors.values(), map(fits.__getitem__, priors)))


@lru_cache(maxsize=5000)
def _fits(floor: Floor, trail: Trail, /) -> Memo[Pos, float]:
    """For each station, the likelihood of this trail, times the part of the prior that distance gives."""
    bodies = [Chef(pos, facing) for pos, facing in trail]

    def fit(station: Pos) -> float:
        ticks = [floor.ticks(body, station) for body in bodies]
        waste = 0.0
        for before, after in pairwise(ticks):
            waste = WEIGHTS.move_decay * waste + max(0, 1 + after - before)
        arrived = WEIGHTS.arrived if len(ticks) > 1 and not ticks[-1] else 0
        return exp(max(arrived - WEIGHTS.rationality * waste - WEIGHTS.nearness * ticks[-1], -600))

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


def task_at(world: World, state: State, chef: int, pos: Pos) -> Task:
    """The task that a chef is most likely at, if it next uses this station."""
    floor, body = floor_of(world, ()), state.chefs[chef]
    return hypotheses_of(floor, floor.room[body.pos], load_of(body.holds), outline_of(state)).tasks[pos]
