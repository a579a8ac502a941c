"""What a team loses between its chefs: food that is made for nothing, and items that are not passed on."""

from collections.abc import Sequence

from coplay.match.view import Frame
from coplay.measures.game_info import GameInfo
from coplay.measures.numbers import Measures, seconds
from coplay.skills.jobs import Load, load_of
from coplay.skills.navigation.floor import floor_of
from coplay.skills.scheduling.reach import Reach, less, reach_of
from coplay.worlds.state import PLATE, Item, Pos, State


class Waste:
    """Counts the portions that were cooked and never served."""

    def __init__(self, game: GameInfo) -> None:
        self._cooks = bool(game.world.cookers)
        self._unserved: set[int] = set()

    def watch(self, frame: Frame) -> None:
        for event in frame.events:
            if event.item and event.kind == "started":
                self._unserved.add(event.item.id)
            elif event.item and event.kind == "served":
                self._serve(event.item)

    def team(self) -> Measures:
        return {"food_wasted": len(self._unserved) if self._cooks else None}

    def _serve(self, item: Item) -> None:
        self._unserved.discard(item.id)
        for part in item.parts:
            self._serve(part)


class OutOfReach:
    """Sums the time for which items that open orders need lie in a room that can do no more with them."""

    def __init__(self, game: GameInfo) -> None:
        world = game.world
        self._reach = reach_of(floor_of(world, ()), [chef.pos for chef in world.start().chefs])
        self._ticks = self._since = self._waiting = 0

    def watch(self, frame: Frame) -> None:
        if self._reach.floor.hatches:
            self._ticks += self._waiting * (frame.state.tick - self._since)
            self._since, self._waiting = frame.state.tick, len(stranded(self._reach, frame.state))

    def team(self, state: State) -> Measures:
        floor, ticks = self._reach.floor, self._ticks + self._waiting * (state.tick - self._since)
        return {"out_of_reach_s": seconds(ticks, floor.world.tick_ms) if floor.hatches else None}


def stranded(reach: Reach, state: State) -> list[Pos]:
    """Where the items lie that must change rooms for an open order. Each order claims one plate."""
    floor = reach.floor
    lying = [(pos, load_of(item)) for pos, item in state.items.items() if pos not in floor.world.cookers]
    held = [(None, load_of(chef.holds)) for chef in state.chefs if chef.holds]
    things: list[tuple[Pos | None, Load]] = [*held, *lying]
    found = []

    def claim(fitting: Sequence[tuple[Pos | None, Load, list[tuple[Pos, ...]]]]) -> Load:
        """Take the fullest of these things. Each comes with the stations at which it could go on."""
        ranked = [
            (-len(load), pos is not None and not _is_beside(reach, pos, onward), index)
            for index, (pos, load, onward) in enumerate(fitting)
        ]
        _, waits, index = min(ranked)
        pos, load, _ = fitting[index]
        things.remove((pos, load))
        if waits and pos:
            found.append(pos)
        return load

    for order in state.orders:
        if order.opened > state.tick:
            continue
        missing = parts = reach.parts[order.dish]
        plates = [
            (pos, load, [reach.origins(part) for part in rest] or [reach.windows])
            for pos, load in things
            if load[0] == PLATE and load[1:] and (rest := less(parts, load[1:])) is not None
        ]
        if plates:
            missing = less(parts, claim(plates)[1:]) or ()
        for part in missing:
            if part in reach.tasks and all(item.name != part for item in state.items.values()):
                for food in reach.kitchen.recipes[part].takes:
                    ready = [(pos, load, [reach.makers[part]]) for pos, load in things if load == (food,)]
                    if ready and food in reach.tasks:
                        claim(ready)
    return found


def _is_beside(reach: Reach, pos: Pos, groups: list[tuple[Pos, ...]]) -> bool:
    rooms_at = reach.floor.rooms_at
    return any(not rooms_at[pos].isdisjoint(rooms_at[station]) for group in groups for station in group)
