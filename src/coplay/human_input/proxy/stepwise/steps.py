"""Reads each recipe backwards from the dish, and lists the steps that one room could take now."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from coplay.human_input.proxy.stepwise.room import Room
from coplay.worlds.kitchen import Recipe
from coplay.worlds.state import BATCH, EXTINGUISHER, PLATE, Item, Pos, State
from coplay.worlds.tasks import Task
from coplay.worlds.world import World

TIDY = Task("tidy")


class CookStep(NamedTuple):
    """Get an item, if the step needs one, and use one of the targets."""

    task: Task
    item: Item | None
    sources: tuple[Pos, ...]
    """Where the item is to be had. Empty if it is in the chef's hands."""
    targets: tuple[Pos, ...]
    urgent: bool = False


class Stocktaking:
    """One look round the kitchen. Each item is given to the first dish that can use it."""

    def __init__(
        self, world: World, room: Room, state: State, chef: int, off_limits: frozenset[Pos] = frozenset()
    ) -> None:
        self._world, self._room, self._state, self._off_limits = world, room, state, off_limits
        self._me = state.chefs[chef].pos
        self._spare = dict(sorted(state.items.items()))
        """What no dish has been given yet. What a chef holds is at its cell."""
        self._spare |= {body.pos: body.holds for body in state.chefs if body.holds}
        self._booked_stations: set[Pos] = set()

    def toward(self, dish: str, servable: bool) -> list[CookStep]:
        """The steps toward one more of this dish. One that is not yet servable is made and left."""
        room, parts, task = self._room, self._world.kitchen.dishes[dish].parts, Task("plate", dish)
        plates = [pos for pos, item in self._spare.items() if item.name == PLATE and _fits(item.mix, parts)]
        # Only a plate empties a cooker, so a room with plates and a cooker begins the dish.
        if not room.dispensers(PLATE) and any(self._is_cooked_elsewhere(part) for part in parts):
            plates = [pos for pos in plates if any(map(self._is_cooked_elsewhere, self._spare[pos].mix))]
        place = max(plates, key=self._worth_of_plate, default=None)
        plate = self._spare.pop(place) if place else None
        missing = _without(parts, plate.mix if plate else ())
        if place and plate and not missing:
            if servable or not room.windows:
                return self._carry(Task("serve", dish), plate, place, room.windows or self._hatches(place))
            return self._off_the_hatch(task, plate, place)
        steps: list[CookStep] = []
        found = [(part, self._obtain(part, steps)) for part in missing]
        if plate and place and self._is_mine(place):
            return steps + list(self._assemble(task, plate, place, found))
        if room.dispensers(PLATE) and not (plate and plate.mix):
            return steps + list(self._assemble(task, Item(-1, PLATE), None, found))
        for part, at in found:  # The plate is in other hands.
            if not room.windows and at not in self._world.cookers:
                steps += self._carry(task, Item(-1, part), at, self._hatches(at))
            elif at in room.of_kind("board") and not self._free(room.of_kind("board")):
                steps += self._carry(task, Item(-1, part), at, self.free_counters())
        return steps

    def clearing_up(self) -> Iterator[CookStep]:
        """The steps that deal with fires, and with whatever no dish was given and is in the way."""
        room = self._room
        for pos, item in list(self._spare.items()):
            kind = room.stations[pos].kind if pos in room.stations else None
            if kind == "cooker" and item.fire:
                tool = self._claim(EXTINGUISHER)
                for step in self._carry(Task("douse"), Item(-1, EXTINGUISHER), tool, (pos,)):
                    yield step._replace(urgent=True)
            elif kind == "cooker" and item.name != BATCH:
                empty = next((at for at, each in self._spare.items() if _is_empty_plate(each)), None)
                yield from self._carry(TIDY, Item(-1, PLATE), empty, (pos,))
            elif kind == "board" and (item.name,) in room.stations[pos].makes:
                yield CookStep(TIDY, None, (), (pos,))
            elif kind == "cooker" or item.name == EXTINGUISHER:
                continue
            elif pos == self._me or pos in room.stations:
                yield from self._clear_away(item, pos)

    def _clear_away(self, item: Item, pos: Pos) -> list[CookStep]:
        """A server bins a plate of food that nobody has ordered. Other things are kept if there is room."""
        room, shelves = self._room, self.free_counters()
        bins = tuple(
            each for each in room.bins if room.stations[each].takes_plates or not _is_empty_plate(item)
        )
        if item.mix and (room.windows or pos == self._me):
            return self._carry(TIDY, item, pos, bins or (() if pos in room.counters else shelves))
        if pos in room.counters:
            return [] if shelves else self._carry(TIDY, item, pos, bins)
        if pos in room.hatches and self._free(room.hatches):
            return []
        return self._carry(TIDY, item, pos, shelves if len(shelves) > 1 else bins or shelves)

    def free_counters(self) -> tuple[Pos, ...]:
        return self._free(self._room.counters)

    def _assemble(
        self, task: Task, plate: Item, place: Pos | None, found: list[tuple[str, Pos | None]]
    ) -> Iterator[CookStep]:
        """Bring the plate and its parts together. `place` is None for a plate from the dispenser."""
        room, items = self._room, self._state.items
        near = [(part, at) for part, at in found if at and self._is_mine(at)]
        plain = [part for part, at in found if not (at and self._is_mine(at)) and room.dispensers(part)]
        for part, at in sorted(near, key=lambda each: each[1] != self._me):
            if at == self._me:
                onto = (place,) if place in room.stations else self.free_counters()
                yield from self._carry(task, Item(-1, part), at, onto)
            elif at not in self._world.cookers:
                if len(near) + len(plain) == len(found) or place == self._me:
                    yield from self._carry(task, plate, place, (at,))
            elif (items[at].due or 0) <= self._state.tick + _LEAD_TICKS:
                yield from (step._replace(urgent=True) for step in self._carry(task, plate, place, (at,)))
        for part in plain:
            onto = (place,) if place in room.stations else self.free_counters()
            yield from self._carry(task, Item(-1, part), None, onto)
        if (
            place
            and plate.mix
            and not any(self._is_made_here(part) for part, _ in found)
            and not room.windows
        ):
            yield from self._carry(task, plate, place, self._hatches(place))
        elif place and room.windows:
            yield from self._off_the_hatch(task, plate, place)

    def _obtain(self, food: str, steps: list[CookStep]) -> Pos | None:
        """Where this food lies or cooks. If nowhere, add the steps that lead to it."""
        if at := self._claim(food):
            return at
        if (recipe := self._world.kitchen.recipes.get(food)) is None:
            return None
        board = self._world.kitchen.stations[recipe.station].kind == "board"
        task = Task("prep" if board else "cook", food)
        begun = next((pos for pos in self._spare if self._is_begun_at(pos, recipe)), None)
        here = self._room.named(recipe.station)
        targets: tuple[Pos, ...]
        if begun:
            item = self._spare.pop(begun)
            lacking, targets = (
                () if board else _without(recipe.takes, item.mix),
                (begun,) if begun in here else (),
            )
            if not lacking and targets:
                steps.append(CookStep(task, None, (), targets))
        else:
            lacking = recipe.takes
            targets = tuple(pos for pos in self._free(here) if pos not in self._booked_stations)[:1]
            self._booked_stations.update(targets)
        for each in lacking:
            at = self._obtain(each, steps)
            steps += self._carry(task, Item(-1, each), at, targets if here else self._hatches(at))
        return None

    def _is_begun_at(self, pos: Pos, recipe: Recipe) -> bool:
        item, station = self._spare[pos], self._world.stations.get(pos)
        if station is None or station.name != recipe.station:
            return False
        return _fits(item.mix, recipe.takes) if item.name == BATCH else (item.name,) == recipe.takes

    def _claim(self, name: str) -> Pos | None:
        """Take an item of this name off the spare ones: from its own hands first, then from its own room."""
        places = [pos for pos, item in self._spare.items() if item.name == name and not item.work]
        place = min(places, key=lambda pos: (pos != self._me, not self._is_mine(pos)), default=None)
        if place:
            del self._spare[place]
        return place

    def _carry(self, task: Task, item: Item, at: Pos | None, targets: tuple[Pos, ...]) -> list[CookStep]:
        """The step that brings an item from `at`, or from a dispenser, if this chef can take it."""
        if not targets:
            return []
        if at == self._me:
            return [CookStep(task, item, (), targets)]
        sources = self._room.dispensers(item.name) if at is None else (at,) if self._is_mine(at) else ()
        return [CookStep(task, item, sources, targets)] if sources else []

    def _off_the_hatch(self, task: Task, item: Item, at: Pos) -> list[CookStep]:
        return self._carry(task, item, at, self.free_counters()) if at in self._room.hatches else []

    def _hatches(self, at: Pos | None) -> tuple[Pos, ...]:
        """The free hatches, for an item that is not on one already."""
        return () if at in self._room.hatches else self._free(self._room.hatches)

    def _free(self, stations: Iterable[Pos]) -> tuple[Pos, ...]:
        return tuple(pos for pos in stations if pos not in self._state.items and pos not in self._off_limits)

    def _is_mine(self, pos: Pos) -> bool:
        return pos == self._me or pos in self._room.stations

    def _is_made_here(self, food: str) -> bool:
        recipe = self._world.kitchen.recipes.get(food)
        return bool(self._room.named(recipe.station) if recipe else self._room.dispensers(food))

    def _is_cooked_elsewhere(self, food: str) -> bool:
        recipe, stations = self._world.kitchen.recipes.get(food), self._world.kitchen.stations
        return bool(recipe and stations[recipe.station].kind == "cooker" and not self._is_made_here(food))

    def _worth_of_plate(self, pos: Pos) -> tuple[int, bool, bool]:
        return len(self._spare[pos].mix), pos == self._me, self._is_mine(pos)


_LEAD_TICKS = 12
"""It sets out with a plate so long before the food is ready."""


def _is_empty_plate(item: Item) -> bool:
    return item.name == PLATE and not item.mix


def _fits(part: Iterable[str], whole: Iterable[str]) -> bool:
    return Counter(part) <= Counter(whole)


def _without(whole: Iterable[str], part: Iterable[str]) -> tuple[str, ...]:
    return tuple((Counter(whole) - Counter(part)).elements())
