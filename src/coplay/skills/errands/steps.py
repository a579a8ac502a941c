"""How a chef gets or makes one thing by itself, a step at a time, from whatever the kitchen now holds."""

from collections.abc import Iterable
from typing import NamedTuple

from coplay.skills.jobs import Stop
from coplay.skills.navigation.floor import Floor
from coplay.skills.scheduling.reach import less
from coplay.worlds.state import BATCH, BURNT, EXTINGUISHER, PLATE, Item, Mix, Pos, State
from coplay.worlds.tasks import item_matches


class Cannot(Exception):
    """There is no next step now. The message says why, in the chef's own words."""


class Collect(NamedTuple):
    """A step towards taking food out of a cooker. It is worth taking only when the food is near ready."""

    cooker: Pos
    step: Stop


def spoken(name: str) -> str:
    """A food's or a station's name as it is said."""
    return name.replace("_", " ").replace("+", " with ", 1).replace("+", " and ")


class Steps:
    """The next station to use, for one chef in one state. No method remembers an earlier step.

    Args:
        floor: The whole floor.
        state: The present.
        chef: The chef's index.
        barred: Stations that it must not use.
    """

    def __init__(self, floor: Floor, state: State, chef: int, barred: frozenset[Pos]) -> None:
        self._floor, self._world, self._items = floor, floor.world, state.items
        self._body, self._barred = state.chefs[chef], barred
        self._room, self._held = floor.room[self._body.pos], self._body.holds
        self._by_hand = frozenset[str]().union(
            *(floor.world.stations[pos].by_hand for pos in floor.world.cookers)
        )
        self._recipes = floor.world.kitchen.recipes

    def usable(self, stations: Iterable[Pos]) -> list[Pos]:
        """Those of these stations that the chef can reach and may use, the nearest first."""
        floor = self._floor
        mine = [pos for pos in stations if self._room in floor.rooms_at[pos] and pos not in self._barred]
        return sorted(mine, key=lambda pos: floor.ticks(self._body, pos))

    def lying(self, thing: str) -> list[Pos]:
        """Where the chef can pick up this thing, the nearest first."""
        found = (pos for pos, item in self._items.items() if self._is(thing, item))
        return self.usable(pos for pos in found if self._world.stations[pos].kind != "cooker")

    def lack(self, thing: str) -> str | None:
        """Why the chef can neither get nor make a thing by itself, or None if it can."""
        if self._holds(thing) or self._sources(thing):
            return None
        if (parts := self._parts(thing)) is None:
            return None if self._cooking(thing) else self.making_lack(thing)
        _, missing = self._plate_for(parts)
        lacks = [
            self.making_lack(part) if self.is_cooked(part) else self.lack(part)
            for part in missing
            if not self._cooking(part)
        ]
        return next(filter(None, (*lacks, self.lack(PLATE) if missing == parts else None)), None)

    def is_cooked(self, food: str) -> bool:
        """Whether a food comes from a cooker."""
        recipe = self._recipes.get(food)
        return recipe is not None and self._world.kitchen.stations[recipe.station].kind == "cooker"

    def get(self, thing: str) -> Stop | Collect:
        """The next step to having a thing in hand. Raises Cannot if there is none."""
        if sources := self._sources(thing):
            return self.take(sources[0])
        if reason := self.lack(thing):
            raise Cannot(reason)
        parts = self._parts(thing)
        if parts is None and (cookers := self._cooking(thing)):
            return Collect(cookers[0], self.take(cookers[0]))
        return self.make(thing) if parts is None else self._assemble(parts)

    def bring(self, thing: str, station: Pos) -> Stop:
        """The next step to using a station with a thing in hand."""
        step = Stop(station) if self._holds(thing) else self.get(thing)
        return step.step if isinstance(step, Collect) else step

    def make(self, food: str) -> Stop:
        """The next step to working one more of a food at a board, or to putting one more on to cook."""
        recipe, items = self._recipes[food], self._items
        makers = self.usable(self._floor.named.get(recipe.station, ()))
        for pos in makers:
            if pos in items and (rest := self._still_takes(food, items[pos])) is not None:
                held = [part for part in rest if self._holds(part)]
                return self.bring((*held, *rest)[0], pos) if rest else self.take(pos)
        if free := [pos for pos in makers if pos not in items]:
            return self.bring(min(recipe.takes, key=lambda part: not self._holds(part)), free[0])
        if makers and not self.is_cooked(food):
            return self.take(makers[0])
        raise Cannot(f"no {spoken(recipe.station)} is free")

    def rescue(self, cooker: Pos) -> Stop | Collect:
        """The next step to putting out a cooker's fire, or to taking its food out."""
        food = self._items[cooker]
        if food.fire:
            return self.bring(EXTINGUISHER, cooker)

        def takes(item: Item | None) -> bool:
            accepts = self._world.plate_accepts
            return (
                item is not None
                and item.name == PLATE
                and (not item.mix or food.name in accepts.get(item.mix, ()))
            )

        if takes(self._held):
            return Collect(cooker, Stop(cooker))
        plates = self.usable(pos for pos, item in self._items.items() if takes(item) and food.name != BURNT)
        return Collect(cooker, self.take(plates[0]) if plates else self.bring(PLATE, cooker))

    def put_down(self) -> Stop:
        """The step that frees the hands. It keeps hatches clear, and throws food away only if it must."""
        floor, held = self._floor, self._held
        free = self.usable(pos for pos in floor.counters if pos not in self._items)
        bins = (
            self.usable(floor.of_kind.get("bin", ()))
            if held and held.name not in (PLATE, EXTINGUISHER)
            else []
        )
        if places := sorted(free, key=floor.hatches.__contains__) + bins:
            return Stop(places[0])
        raise Cannot("I have no free counter to put this on")

    def take(self, station: Pos) -> Stop:
        """The next step to using a station with free hands."""
        return self.put_down() if self._held else Stop(station)

    def _is(self, thing: str, item: Item) -> bool:
        return item.name == thing if thing in self._by_hand else item_matches(thing, item, self._world)

    def _holds(self, thing: str) -> bool:
        return self._held is not None and self._is(thing, self._held)

    def _sources(self, thing: str) -> list[Pos]:
        return self.usable((*self.lying(thing), *self._floor.dispensers.get(thing, ())))

    def _parts(self, thing: str) -> Mix | None:
        """What is on the plate, if the thing is one with food on it."""
        if thing in self._by_hand:
            return None
        if dish := self._world.kitchen.dishes.get(thing):
            return tuple(sorted(dish.parts)) if thing not in self._recipes or self.is_cooked(thing) else None
        return tuple(thing.split("+")[1:]) or ((thing,) if self.is_cooked(thing) else None)

    def _still_takes(self, food: str, there: Item) -> Mix | None:
        """What a board or a cooker with this item still needs to make the food, or None if it cannot."""
        takes = self._recipes[food].takes
        if self.is_cooked(food):
            return less(takes, there.mix) if there.name == BATCH else None
        return () if takes == (there.name,) else None

    def _cooking(self, food: str) -> list[Pos]:
        return self.usable(
            pos for pos, item in self._items.items() if item.name == food and item.due is not None
        )

    def making_lack(self, food: str) -> str | None:
        """Why the chef cannot make one more of a food by itself, or None if it can."""
        if (recipe := self._recipes.get(food)) is None:
            return f"I cannot reach any {spoken(food)}"
        if not (makers := self.usable(self._floor.named.get(recipe.station, ()))):
            return f"I cannot reach a {spoken(recipe.station)}"
        begun = (self._still_takes(food, self._items[pos]) for pos in makers if pos in self._items)
        takes = next((rest for rest in begun if rest is not None), recipe.takes)
        return next(filter(None, map(self.lack, takes)), None)

    def _plate_for(self, parts: Mix) -> tuple[Pos | None, Mix]:
        """Where the plate is that lacks the fewest of these parts, and what it lacks."""
        plates = [(pos, self._items[pos]) for pos in self.usable(self._items)]
        fits = [
            (len(rest), index, pos, rest)
            for index, (pos, item) in enumerate([(self._body.pos, self._held), *plates])
            if item and item.name == PLATE and (rest := less(parts, item.mix)) is not None
        ]
        return min(fits)[2:] if fits else (None, parts)

    def _assemble(self, parts: Mix) -> Stop | Collect:
        """Put the cooked parts on, bring the others to a plate on a counter, and then collect the cooked."""
        plate, missing = self._plate_for(parts)
        for part in missing:
            if self.is_cooked(part) and not self._cooking(part):
                return self.make(part)
        loose = sorted(
            (part for part in missing if not self.is_cooked(part)), key=lambda part: not self._holds(part)
        )
        if loose and plate == self._body.pos:
            return Stop(places[0]) if (places := self.lying(loose[0])) else self.put_down()
        if loose:
            return self.bring(loose[0], plate) if plate else self.bring(PLATE, self._body.pos)
        cooker = min(self._cooking(missing[0]), key=lambda pos: self._items[pos].due or 0)
        if plate == self._body.pos:
            return Collect(cooker, Stop(cooker))
        return Collect(cooker, self.take(plate) if plate else self.bring(PLATE, cooker))
