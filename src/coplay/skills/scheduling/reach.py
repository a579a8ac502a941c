"""What a team can make from the rooms that it stands in, and what each chef can take part in."""

from collections.abc import Iterable
from functools import lru_cache

from coplay.files.frozen import FrozenDict
from coplay.skills.navigation.floor import FAR, Floor, Memo
from coplay.worlds.state import PLATE, Mix, Pos
from coplay.worlds.tasks import Task, covers, tasks_of


@lru_cache(maxsize=4096)
def less(whole: Mix, part: Mix) -> Mix | None:
    """What `whole` has beyond `part`, or None if `part` is not within it."""
    rest = list(whole)
    for food in part:
        if food not in rest:
            return None
        rest.remove(food)
    return tuple(rest)


class Reach:
    """The recipe graph laid over the map, for chefs in these rooms. Items cross rooms on hatches."""

    def __init__(self, floor: Floor, rooms: tuple[int, ...]) -> None:
        self.floor, self.rooms = floor, rooms
        self.kitchen = kitchen = floor.world.kitchen
        self.hops: Memo[tuple[Pos, ...], FrozenDict[int, int]] = Memo(self._hops, 1000)
        """For some stations: how many hatches an item must cross to get to one, from each room that can."""
        self.exits: Memo[tuple[int, tuple[Pos, ...]], tuple[Pos, ...]] = Memo(self._exits, 1000)
        """The hatches that lead from a room towards some stations."""
        self._carries: Memo[tuple[Pos, tuple[Pos, ...]], int] = Memo(self._carry, 1000)
        self.windows = self.manned(floor.of_kind.get("window", ()))
        self.bins = self.manned(floor.of_kind.get("bin", ()))
        self.dispensers = FrozenDict({name: self.manned(places) for name, places in floor.dispensers.items()})
        plate_rooms = self._rooms_of([self.dispensers.get(PLATE, ())]) or set(rooms)
        self.shelves = frozenset(pos for pos in floor.counters if floor.rooms_at[pos] <= plate_rooms)
        """The counters on which plates are set out."""
        self.plate_counters = sum(not plate_rooms.isdisjoint(floor.rooms_at[pos]) for pos in floor.counters)
        """How many counters the rooms with plates have, their hatches included."""
        self.parts = FrozenDict({name: tuple(sorted(dish.parts)) for name, dish in kitchen.dishes.items()})
        plain = dict.fromkeys(part for parts in self.parts.values() for part in parts)
        self.pantry = tuple(pos for part in plain for pos in self.dispensers.get(part, ()))
        """The dispensers of what goes on a plate as it is."""
        self.tasks = FrozenDict(
            {task.thing: task for task in tasks_of(floor.world) if task.verb in ("prep", "cook")}
        )
        """The task that yields each food."""
        self.makers: Memo[str, tuple[Pos, ...]] = Memo(self._makers)
        """The boards or cookers that can be supplied to make a food, the handiest first."""
        self.dishes = tuple(name for name in kitchen.dishes if self._can_serve(name))
        self.keeps: Memo[str, int] = Memo(self._keeps)
        """The ticks from when a dish's food is put on until it catches fire."""

    def manned(self, stations: tuple[Pos, ...]) -> tuple[Pos, ...]:
        return tuple(pos for pos in stations if not self.floor.rooms_at[pos].isdisjoint(self.rooms))

    def connects(self, sources: tuple[Pos, ...], targets: tuple[Pos, ...]) -> bool:
        """Whether the team can bring an item from one of these stations to one of those."""
        hops = self.hops[targets]
        return any(not self.floor.rooms_at[pos].isdisjoint(hops) for pos in sources)

    def origins(self, food: str) -> tuple[Pos, ...]:
        return self.dispensers.get(food) or self.makers[food]

    def cooking(self, dish: str) -> int:
        """The longest time in a cooker that a dish needs."""
        cooked = [part for part in self.parts[dish] if part in self.tasks and self.tasks[part].verb == "cook"]
        return max((self.kitchen.recipes[part].ticks for part in cooked), default=0)

    def why_not(self, room: int, task: Task) -> str | None:
        """Why a chef in this room can never take part in a task, or None if it can."""
        world = self.floor.world
        reasons = [self._lack(room, each) for each in tasks_of(world) if _is_part(task, each, self.floor)]
        if not reasons:
            return f"there is no such work in {world.name}"
        return None if None in reasons else reasons[0]

    def _lack(self, room: int, task: Task) -> str | None:
        if task.verb == "tidy":
            return None
        if task.verb == "douse":
            return None if room in self.hops[self.floor.world.cookers] else "I cannot reach a cooker"
        if task.verb in ("prep", "cook"):
            recipe = self.kitchen.recipes[task.thing]
            place, targets = recipe.station, self.makers[task.thing]
            sources = [self.origins(food) for food in recipe.takes]
        elif task.verb == "plate":
            place, targets = "plate", self.dispensers.get(PLATE, ())
            sources = [self.origins(food) for food in self.parts[task.thing]]
        else:
            place, targets = "window", self.windows
            sources = [self.origins(food) for food in (PLATE, *self.parts[task.thing])]
        if not targets or (task.verb in ("plate", "serve") and task.thing not in self.dishes):
            return f"{task.thing.replace('_', ' ')} cannot be made in this kitchen"
        hops = self.hops[targets].get(room, FAR)
        if task.verb == "serve":
            sources = []
        on_the_way = any(hops <= self.hops[targets].get(start, -1) for start in self._rooms_of(sources))
        return None if hops == 0 or on_the_way else f"I cannot reach a {place.replace('_', ' ')}"

    def _rooms_of(self, groups: list[tuple[Pos, ...]]) -> set[int]:
        return {room for group in groups for pos in group for room in self.floor.rooms_at[pos]}

    def _hops(self, targets: tuple[Pos, ...]) -> FrozenDict[int, int]:
        hops = dict.fromkeys(sorted(self._rooms_of([targets]).intersection(self.rooms)), 0)
        queue = list(hops)
        for room in queue:
            for hatch in self.floor.hatches:
                if room in (rooms := self.floor.rooms_at[hatch]):
                    fresh = sorted(rooms.intersection(self.rooms).difference(hops))
                    hops |= dict.fromkeys(fresh, hops[room] + 1)
                    queue += fresh
        return FrozenDict(hops)

    def _exits(self, key: tuple[int, tuple[Pos, ...]]) -> tuple[Pos, ...]:
        room, hops, rooms_at = key[0], self.hops[key[1]], self.floor.rooms_at
        hatches = (pos for pos in self.floor.hatches if room in rooms_at[pos])
        return tuple(
            pos for pos in hatches if any(hops.get(other, FAR) < hops[room] for other in rooms_at[pos])
        )

    def _makers(self, food: str) -> tuple[Pos, ...]:
        if (recipe := self.kitchen.recipes.get(food)) is None:
            return ()
        dict.__setitem__(self.makers, food, ())  # Ends the search if a recipe leads back to itself.
        inputs = [self.origins(part) for part in recipe.takes]
        places = [
            pos
            for pos in self.manned(self.floor.named.get(recipe.station, ()))
            if all(self.connects(sources, (pos,)) for sources in inputs)
            and self.connects((pos,), self.windows)
        ]
        if self.tasks[food].verb == "cook" and self.dispensers.get(PLATE):
            places = [pos for pos in places if self.connects(self.dispensers[PLATE], (pos,))]
        return tuple(sorted(places, key=lambda pos: sum(self.way(pos, to) for to in (*inputs, self.windows))))

    def way(self, start: Pos, stations: tuple[Pos, ...], crossing: float = 1) -> int:
        """The ticks between stations. Over a hatch: `crossing` times the kitchen's width plus height."""
        gap = self.floor.gap(start, stations)
        return gap if gap < FAR else int(crossing * (self.floor.world.width + self.floor.world.height))

    def carry(self, start: Pos, stations: tuple[Pos, ...]) -> int:
        """The ticks for an item from one station to the nearest of some others, on foot or over counters."""
        return self._carries[start, stations]

    def _carry(self, key: tuple[Pos, tuple[Pos, ...]]) -> int:
        (start, stations), floor, hops = key, self.floor, self.hops[key[1]]
        room = min(floor.rooms_at[start].intersection(hops), key=hops.__getitem__, default=None)
        if room is None or not hops[room]:
            across = (floor.gap(start, (pos,)) + 2 + floor.gap(pos, stations) for pos in floor.shortcuts[key])
            return min((floor.gap(start, stations), *across))
        return min(
            floor.gap(start, (pos,)) + 2 + self.carry(pos, stations) for pos in self.exits[room, stations]
        )

    def _can_serve(self, dish: str) -> bool:
        return all(self.connects(self.origins(part), self.windows) for part in self.parts[dish])

    def _keeps(self, dish: str) -> int:
        recipes, stations = self.kitchen.recipes, self.kitchen.stations
        cooked = (recipes[part] for part in self.parts[dish] if part in recipes)
        return min(
            (each.ticks + burns for each in cooked if (burns := stations[each.station].burns_after)),
            default=FAR,
        )


def _is_part(pattern: Task, task: Task, floor: Floor) -> bool:
    return task.verb != "make" and covers(pattern, task, floor.world)


def reach_of(floor: Floor, cells: Iterable[Pos]) -> Reach:
    """What a team can make, shared by all minds in this process.

    Args:
        floor: The kitchen's floor.
        cells: Where the team's chefs stand. Only their rooms matter.
    """
    return _reach(floor, tuple(sorted({floor.room[cell] for cell in cells})))


@lru_cache(maxsize=64)
def _reach(floor: Floor, rooms: tuple[int, ...], /) -> Reach:
    return Reach(floor, rooms)
