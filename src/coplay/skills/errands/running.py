"""One errand from start to end: its next step in each tick, and whether it is done or has failed."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from coplay.skills.errands.steps import Cannot, Collect, Steps, spoken
from coplay.skills.jobs import Stop, is_usable, load_of
from coplay.skills.navigation.floor import FAR, Floor, apart
from coplay.skills.navigation.making_way import step_aside, way_to
from coplay.skills.steering import Errand
from coplay.skills.weights import WEIGHTS
from coplay.worlds.places import cells_of
from coplay.worlds.state import Action, Event, Item, Pos, State
from coplay.worlds.tasks import item_matches

CARRIED_OUT = ("pass", "drop", "move", "go", "rescue", "stock")
"""The errands that the fast mind carries out. The others are steering."""


class ErrandState(NamedTuple):
    """How the errand of this number stands."""

    number: int
    status: Literal["under way", "done", "failed"] = "under way"
    reason: str = ""
    """Why it failed, in the chef's own words."""
    station: Pos | None = None
    """Once it is done: where the item was left or the work was done."""


class ErrandProgress(NamedTuple):
    """What a chef does for its errand in one tick. With no stop and no step, it does its usual work."""

    stop: Stop | None = None
    step: Action | None = None
    spared: Pos | None = None
    """A cooker that the usual work must leave alone."""


class ErrandRun:
    """Carries out one errand. Call `watch` with each tick's events, and `progress` with each state.

    Args:
        floor: The whole floor.
        chef: The index of the chef who runs it.
        errand: What was asked.
        state: The state in which it begins.
        heading: The station that the asker seems to be on its way to.
    """

    def __init__(self, floor: Floor, chef: int, errand: Errand, state: State, heading: Pos | None) -> None:
        self._floor, self._world, self._chef, self.errand = floor, floor.world, chef, errand
        self._verb, self._thing, place = errand.task
        self.state = ErrandState(errand.number)
        self.passed: Item | None = None
        """The item that it has left for the asker."""
        self._cells = cells_of(place, floor.world) if place else ()
        others = [index for index in range(len(state.chefs)) if index != chef]
        here = state.chefs[chef].pos
        nearest = min(others, key=lambda index: apart(state.chefs[index].pos, here), default=None)
        self._asker = errand.asker if errand.asker in others else nearest
        self._target: Pos | None = None
        """The station at which it ends, once that is chosen."""
        self._old = {item.id for item in state.items.values()} if self._verb == "stock" else set()
        self._clear = self._in_the_way(state, heading) if self._verb == "move" else set()
        self._progressed = state.tick
        self._arrived: int | None = None

    def watch(self, state: State, events: Sequence[Event]) -> None:
        """Take in the events that led to a state."""
        for kind, chef, pos, item, *_ in events:
            if kind == "blocked" or item is None or self.state.status != "under way":
                continue
            if chef == self._chef:
                self._progressed = state.tick
            if self._verb == "rescue":
                ended = pos == self._target and (kind == "plated" or (kind == "doused" and not item.fire))
            elif self._verb == "stock" and self._thing in self._world.kitchen.recipes:
                ended = kind in ("made", "started") and item.name == self._thing and pos == self._target
            else:
                gave = kind in ("put", "loaded", "plated", "served", "wrong", "binned")
                ended = (
                    gave and chef == self._chef and pos == self._target and self._verb not in ("go", "move")
                )
                self.passed = item if ended and kind == "put" and self._verb == "pass" else None
            if ended:
                self.state = ErrandState(self.errand.number, "done", "", pos)

    def why_not(self, state: State, barred: frozenset[Pos]) -> str | None:
        """Why the errand cannot be done from this state, or None if it can, now or after a short wait."""
        steps, held = self._steps(state, barred), state.chefs[self._chef].holds
        try:
            if self._verb == "move":
                stuck = step_aside(self._floor, state, self._chef, self._clear) is None
                return "I have no room to move" if stuck else None
            if self._verb == "go":
                return None if steps.usable(self._cells) else f"I cannot reach the {self._place()}"
            if self._verb == "rescue":
                steps.rescue(self._cooker(state, steps))
            elif not self._thing and not held:
                return "I am not holding anything"
            elif self._verb == "stock" and self._thing in self._world.kitchen.recipes:
                return steps.making_lack(self._thing)
            elif self._in_place(state, steps) is None:
                self._counters(state, steps)
                return steps.lack(self._thing) if self._thing else None
        except Cannot as reason:
            return str(reason)
        return None

    def progress(self, state: State, barred: frozenset[Pos]) -> ErrandProgress:
        """What to do for the errand in this state. It may end the errand."""
        reason = "I cannot get through"
        patience = self._ticks(WEIGHTS.errand_seconds) + self._world.width + self._world.height
        try:
            progress = self._progress(state, barred)
        except Cannot as cause:
            progress, reason = ErrandProgress(), str(cause)
        if state.tick > self._progressed + patience:
            self.fail(reason)
        return progress if self.state.status == "under way" else ErrandProgress()

    def fail(self, reason: str) -> None:
        """End the errand undone, unless it has ended."""
        if self.state.status == "under way":
            self.state = ErrandState(self.errand.number, "failed", reason)

    def _progress(self, state: State, barred: frozenset[Pos]) -> ErrandProgress:
        steps, body = self._steps(state, barred), state.chefs[self._chef]
        if self._verb == "move":
            step = step_aside(self._floor, state, self._chef, self._clear) or Action.STAY
            self._linger(state, step == Action.STAY)
            return ErrandProgress(step=step)
        if self._verb == "go":
            self._target = self._target or steps.usable(self._cells)[0]
            self._linger(state, body.faced == self._target)
            return ErrandProgress(Stop(self._target, 0))
        if self._verb == "rescue":
            if self._target is None or self._target not in state.items:
                self._target = self._cooker(state, steps)
            stop = steps.rescue(self._target)
        elif self._verb == "stock" and self._thing in self._world.kitchen.recipes:
            stop = steps.make(self._thing)
            self._target = stop.station if self._world.stations[stop.station].makes else self._target
        elif there := self._in_place(state, steps):
            self.state, self.passed = ErrandState(self.errand.number, "done", "", there), state.items[there]
            return ErrandProgress()
        else:
            stop = self._handing(state, steps)
        if isinstance(stop, Collect):
            (cooker, stop), trips = stop, self._floor.trips
            ticks, end = trips[body.pos, stop.station]
            wait = (state.items[cooker].due or 0) - state.tick
            if wait > 0:
                self._progressed = state.tick
            if wait > ticks + trips[end, cooker][0] + WEIGHTS.tardiness:
                return ErrandProgress(spared=cooker)
        return ErrandProgress(stop)

    def _handing(self, state: State, steps: Steps) -> Stop | Collect:
        """The next step of a `pass`, a `drop`, or a `stock` of what needs no recipe."""
        held = state.chefs[self._chef].holds
        counters, self._target = (
            self._counters(state, steps),
            None if self._target in state.items else self._target,
        )
        has_it = held is not None and item_matches(self._thing, held, self._world)
        if not (held or self._thing):
            raise Cannot("I am not holding anything")
        for pos in steps.usable(self._cells) if has_it else ():
            station = self._world.stations[pos]
            if station.kind != "counter" and is_usable(station, load_of(held), state.items.get(pos)):
                self._target = pos
                return Stop(pos)
        if not (free := [pos for pos in counters if pos not in state.items]):
            self._target = None
            return steps.take(counters[0])
        self._target = (self._target or free[0]) if has_it else None
        return Stop(self._target) if self._target else steps.get(self._thing)

    def _counters(self, state: State, steps: Steps) -> list[Pos]:
        """The counters on which the item may be left, the best first. Raises Cannot if there is none."""
        floor, body = self._floor, state.chefs[self._chef]
        counters, where = steps.usable(floor.counters), "free counter"
        if self._cells:
            named = [pos for pos in counters if pos in self._cells]
            near = [pos for pos in counters if min(apart(pos, cell) for cell in self._cells) <= 2]
            near.sort(key=lambda pos: min(apart(pos, cell) for cell in self._cells))
            counters, where = (
                near if self._cells[0] not in floor.counters else named,
                f"free place at the {self._place()}",
            )
        elif self._verb == "pass" and self._asker is not None:
            asker = state.chefs[self._asker].pos
            costs = {pos: floor.ticks(body, pos) + 2 * floor.trips[asker, pos][0] for pos in counters}
            counters = sorted((pos for pos in counters if costs[pos] < FAR), key=costs.__getitem__)
            where = "free counter that we both can reach"
        else:
            counters.sort(key=floor.hatches.__contains__)
        if not counters or (not self._thing and all(pos in state.items for pos in counters)):
            raise Cannot(f"I have no {where}")
        return counters

    def _in_place(self, state: State, steps: Steps) -> Pos | None:
        """Where a made thing that is asked for already lies ready for the asker, if it does."""
        if self._verb != "pass" or not self._thing or self._thing in self._floor.dispensers:
            return None
        floor, held = self._floor, state.chefs[self._chef].holds
        if held and item_matches(self._thing, held, self._world):
            return None
        for pos in steps.lying(self._thing):
            if self._cells or self._asker is None:
                if pos in self._cells:
                    return pos
            elif floor.trips[state.chefs[self._asker].pos, pos][0] < (FAR if pos in floor.hatches else 3):
                return pos
        return None

    def _cooker(self, state: State, steps: Steps) -> Pos:
        """The cooker to see to: one whose food is ready, else one on fire, else the next to be ready."""
        busy = {
            pos: (1 if item.fire else 0 if (item.due or 0) <= state.tick else 2, item.due or 0)
            for pos in self._cells or self._world.cookers
            if (item := state.items.get(pos)) and (item.fire or item.due is not None)
        }
        if not (mine := steps.usable(busy)):
            raise Cannot(
                f"I cannot reach the {spoken(self._world.stations[min(busy)].name)}"
                if busy
                else "nothing is cooking"
            )
        return min(mine, key=busy.__getitem__)

    def _steps(self, state: State, barred: frozenset[Pos]) -> Steps:
        if self._old and self._thing not in self._world.kitchen.recipes:
            # What was set out before does not count as one more.
            barred |= {
                pos
                for pos, item in state.items.items()
                if item.id in self._old and item_matches(self._thing, item, self._world)
            }
        if self._verb == "stock" and self._cells and self._cells[0] not in self._floor.counters:
            barred |= set(self._floor.named[self._world.stations[self._cells[0]].name]).difference(
                self._cells
            )
        return Steps(self._floor, state, self._chef, frozenset() if self._verb == "go" else barred)

    def _in_the_way(self, state: State, heading: Pos | None) -> set[Pos]:
        """The cells to keep clear: the place's sides, or else the chef's own, and the asker's way."""
        floor, here = self._floor, state.chefs[self._chef].pos
        clear = {side for pos in self._cells for side in floor.sides[pos]} or {here}
        if self._asker is not None:
            asker = state.chefs[self._asker]
            clear.add(asker.faced)
            for station in self._cells[:1] or ([heading] if heading else []):
                clear.update(way_to(floor, asker.pos, station))
        return clear

    def _linger(self, state: State, there: bool) -> None:
        if there and self._arrived is None:
            self._arrived = self._progressed = state.tick
        if self._arrived is not None and state.tick >= self._arrived + self._ticks(WEIGHTS.linger_seconds):
            self.state = ErrandState(self.errand.number, "done", "", self._target)

    def _place(self) -> str:
        return spoken(self.errand.task.place)

    def _ticks(self, seconds: float) -> float:
        return seconds * 1000 / self._world.tick_ms
