"""Which dishes can be served in a kitchen, and by whom. It looks at the map and the menu, never at time."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from coplay.worlds.kitchen import Kitchen, is_floor
from coplay.worlds.menu_checks import making_order
from coplay.worlds.state import PLATE, STEPS, Pos

Rooms = frozenset[int]
"""A room is a stretch of floor. It goes by the index of the first chef who starts in it."""


class Verdict(NamedTuple):
    """Whether and by whom one dish can be served."""

    alone: tuple[int, ...]
    """Indexes of the chefs who can serve the dish unaided. If there is none, it needs a handover."""
    lack: str | None
    """Why not even the whole team can serve it, and a likely fix."""


class Feasibility:
    """Works out which dishes the chefs of a kitchen can serve."""

    def __init__(self, kitchen: Kitchen) -> None:
        self._kitchen = kitchen
        self._specs = kitchen.all_stations()
        cells, starts = kitchen.cells(), kitchen.starts()
        beside: dict[Pos, set[int]] = defaultdict(set)
        room_at: dict[Pos, int] = {}
        for index, chef in enumerate(starts):
            edge = [chef.pos]
            while edge:
                x, y = pos = edge.pop()
                if not is_floor(cells[pos]):
                    beside[pos].add(index)
                elif pos not in room_at:
                    room_at[pos] = index
                    edge += [(x + dx, y + dy) for dx, dy in STEPS.values()]
        self._homes = [room_at[chef.pos] for chef in starts]

        names = {spec.symbol: name for name, spec in self._specs.items()}
        self._stations: dict[str, set[Rooms]] = defaultdict(set)
        """For each type of station, the rooms from which each one can be used."""
        for pos, rooms in beside.items():
            self._stations[names[cells[pos]]].add(frozenset(rooms))

        self._given: dict[str, set[int]] = defaultdict(set)
        """For each item, the rooms that have it without making it."""
        for name, spec in self._specs.items():
            if spec.item:
                self._given[spec.item].update(*self._stations[name])
        lying = [(placed, beside[placed.pos]) for placed in kitchen.start.items if placed.pos]
        held = [(chef.holds, {room_at[chef.pos]}) for chef in starts if chef.holds]
        for placed, rooms in (*lying, *held):
            for name in filter(None, (placed.name, *placed.parts)):
                self._given[name] |= rooms

    def verdicts(self) -> dict[str, Verdict]:
        """What can be done about each dish of the menu."""
        by_room = {room: self.lacks([room]) for room in set(self._homes)}
        return {
            dish: Verdict(tuple(i for i, room in enumerate(self._homes) if not by_room[room][dish]), lack)
            for dish, lack in self.lacks().items()
        }

    def why_nothing_is_served(self, chefs: int | None = None) -> str | None:
        """Say why no ordered dish can be served.

        Args:
            chefs: How many of the start cells are used. By default, all.

        Returns:
            The reason for the first such dish, or None if one of them can be served.
        """
        kitchen, lacks = self._kitchen, self.lacks(self._homes[:chefs])
        ordered = [dish for source in kitchen.orders.values() for dish in source.dishes or kitchen.dishes]
        wanted = ordered or list(kitchen.dishes)
        return f"For {wanted[0]}, {lacks[wanted[0]]}" if all(lacks[dish] for dish in wanted) else None

    def lacks(self, rooms: Iterable[int] | None = None) -> dict[str, str | None]:
        """Say what keeps each dish from being served.

        Args:
            rooms: The rooms whose chefs work together. By default, all.

        Returns:
            For each dish, the reason, or None if it can be served.
        """
        team = frozenset(self._homes if rooms is None else rooms)
        counters = [rooms & team for rooms in self._of_kind("counter")]

        def spread(rooms: Iterable[int]) -> Rooms:
            """These rooms, and all to which an item can be passed from them over counters."""
            reached = team.intersection(rooms)
            while (more := reached.union(*(each for each in counters if each & reached))) != reached:
                reached = more
            return reached

        held = defaultdict(frozenset, {item: spread(rooms) for item, rooms in self._given.items()})
        with_counter = frozenset().union(*counters)
        plated = defaultdict(frozenset, {item: rooms & with_counter for item, rooms in held.items()})
        why = {item: self._unreached(item) for item, rooms in held.items() if not rooms}
        worked_on = {(recipe.station, recipe.takes) for recipe in self._kitchen.recipes.values()}
        lifted = {food for name in self._specs for food in self._kitchen.lifted_from(name)}
        for food in making_order(self._kitchen):
            recipe = self._kitchen.recipes[food]
            places = [rooms & team for rooms in self._stations[recipe.station] if rooms & team]
            supplied = [rooms for rooms in places if all(rooms & held[part] for part in recipe.takes)]
            made = spread(frozenset().union(*supplied))
            plated[food] |= made
            # Empty hands work on a food that its board has a recipe for, and do not pick it up.
            at_board = self._specs[recipe.station].kind == "board"
            if (at_board and (recipe.station, (food,)) not in worked_on) or food in lifted:
                held[food] |= made
            if made or held[food]:
                why.pop(food, None)
            elif not places:
                why[food] = self._out_of_reach(recipe.station)
            else:
                stuck = (
                    f"{' and '.join(dict.fromkeys(recipe.takes))} cannot be brought to the {recipe.station}"
                )
                why[food] = next((why[part] for part in recipe.takes if part in why), f"{stuck}. {_JOIN}")

        windows = team.intersection(frozenset().union(*self._of_kind("window")))

        def lack(parts: tuple[str, ...]) -> str | None:
            if windows.intersection(held[PLATE], *(plated[part] for part in parts)):
                return None
            if not windows:
                names = [name for name, spec in self._specs.items() if spec.kind == "window"]
                return self._out_of_reach(names[0]) if names else "the menu has no window. Add one"
            if not held[PLATE]:
                return self._unreached(PLATE)
            if windows.intersection(held[PLATE], *(held[part] | plated[part] for part in parts)):
                return "there is no counter on which to put the parts on a plate. Add one beside the floor"
            apart = f"{', '.join(parts)} and a plate cannot be brought to one window. {_JOIN}"
            return next((why[part] for part in parts if part in why), apart)

        return {name: lack(dish.parts) for name, dish in self._kitchen.dishes.items()}

    def _of_kind(self, kind: str) -> set[Rooms]:
        return {
            rooms for name, spec in self._specs.items() if spec.kind == kind for rooms in self._stations[name]
        }

    def _unreached(self, item: str) -> str:
        givers = [name for name, spec in self._specs.items() if spec.item == item]
        return self._out_of_reach(givers[0]) if givers else f"no station gives a {item}. Add a dispenser"

    def _out_of_reach(self, station: str) -> str:
        symbol = self._specs[station].symbol
        return f"no chef can reach the {station}. Put {symbol} beside the floor that a chef stands on"


_JOIN = "Join the rooms by floor or by a counter"
