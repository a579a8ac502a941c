"""A view as a numpy array: the same in training and in a seat. This needs numpy alone."""

import numpy as np
from numpy.typing import NDArray

from coplay.match.view import View
from coplay.skills.predict import present
from coplay.worlds.state import BATCH, BURNT, EXTINGUISHER, PLATE, STEPS, Item, Pos
from coplay.worlds.world import World

Observation = NDArray[np.float32]


class Observer:
    """Called with a view, gives an array of `shape` (height, width, planes) with values from 0 to 1.

    `planes` names the last axis. It depends on the menu alone, not on the seat or the number of chefs.
    """

    highest = 1

    def __init__(self, world: World) -> None:
        self._world = world
        kitchen = world.kitchen
        given = [station.item for station in kitchen.stations.values() if station.item]
        things = dict.fromkeys(
            [*kitchen.ingredients, *kitchen.recipes, *given, PLATE, EXTINGUISHER, BATCH, BURNT]
        )
        foods = [name for name in things if name not in (PLATE, EXTINGUISHER, BATCH)]
        self.planes: tuple[str, ...] = (
            "floor",
            *(f"station:{name}" for name in dict.fromkeys([*kitchen.ingredients, *kitchen.stations])),
            *(f"{who}{way}" for who in ("self", "other") for way in ("", *(f":{way}" for way in STEPS))),
            *(f"item:{name}" for name in things),
            *(f"part:{name}" for name in foods),
            *("progress", "ready", "burning", "fire"),
            *(f"{what}:{dish}" for dish in kitchen.dishes for what in ("orders", "urgency")),
            *("time_left", "may_act"),
        )
        self.shape = (world.height, world.width, len(self.planes))
        self._plane = {name: index for index, name in enumerate(self.planes)}
        mixes = [*(recipe.takes for recipe in kitchen.recipes.values()), *world.dish_of]
        self._most_parts = max(map(len, mixes), default=1)
        self._empty = np.zeros(self.shape, np.float32)
        for x, y in world.floor:
            self._empty[y, x, self._plane["floor"]] = 1
        for (x, y), station in world.stations.items():
            self._empty[y, x, self._plane[f"station:{station.name}"]] = 1

    def __call__(self, view: View) -> Observation:
        state = present(self._world, view)
        seen, plane = self._empty.copy(), self._plane
        for index, chef in enumerate(state.chefs):
            who = "self" if index == view.chef else "other"
            x, y = chef.pos
            seen[y, x, plane[who]] = seen[y, x, plane[f"{who}:{chef.facing}"]] = 1
            if chef.holds:
                self._draw(seen, chef.pos, chef.holds, state.tick)
        for pos, item in state.items.items():
            self._draw(seen, pos, item, state.tick)
        for dish in {order.dish for order in state.orders}:
            orders = [order for order in state.orders if order.dish == dish]
            seen[:, :, plane[f"orders:{dish}"]] = 1 - 0.5 ** len(orders)
            seen[:, :, plane[f"urgency:{dish}"]] = max(
                0 if order.due is None else (state.tick - order.opened) / (order.due - order.opened)
                for order in orders
            )
        seen[:, :, plane["time_left"]] = 1 - view.now / self._world.ticks
        seen[:, :, plane["may_act"]] = view.may_act
        return seen.clip(0, 1, out=seen)

    def _draw(self, seen: Observation, pos: Pos, item: Item, tick: int) -> None:
        cell, plane = seen[pos[1], pos[0]], self._plane
        cell[plane[f"item:{item.name}"]] = 1
        for name in item.mix:
            cell[plane[f"part:{name}"]] += 1 / self._most_parts
        if (station := self._world.stations.get(pos)) is None:
            return
        if item.fire:
            cell[plane["fire"]] = item.fire / station.douse
        elif item.work and (making := station.makes.get((item.name,))):
            cell[plane["progress"]] = item.work / making.ticks
        elif item.due is not None and (making := station.makes.get(item.mix)):
            cell[plane["progress"]] = 1 - (item.due - tick) / making.ticks
            cell[plane["ready"]] = tick >= item.due
            if station.burns_after:
                cell[plane["burning"]] = (tick - item.due) / station.burns_after
