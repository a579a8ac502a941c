"""Overcooked-AI's lossless state encoding, for policies that are trained on it. This needs numpy alone."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coplay.errors import BadInput
from coplay.match.view import View
from coplay.overcooked.translation import Translation
from coplay.skills.predict import present
from coplay.worlds.layouts.states import FACINGS
from coplay.worlds.state import STEPS
from coplay.worlds.world import World

_CHEFS = ("self", "other", *(f"{who}:{way}" for who in ("self", "other") for way in STEPS))
_STATIONS = {
    "P": "pot_loc",
    "X": "counter_loc",
    "O": "onion_disp_loc",
    "T": "tomato_disp_loc",
    "D": "dish_disp_loc",
    "S": "serve_loc",
}
_PLURAL = {"dish": "dishes", "onion": "onions", "tomato": "tomatoes"}
_URGENT_TICKS = 40


class LosslessObserver:
    """Called with a view, gives what Overcooked-AI 1.1.0's `lossless_state_encoding` gives for that seat.

    The array has the shape (width, height, 26), and `planes` names its last axis.

    Args:
        world: A soup kitchen for one or two chefs.

    Raises:
        BadInput: The encoding cannot describe the kitchen.
    """

    planes: tuple[str, ...] = (
        *_CHEFS,
        *_STATIONS.values(),
        *("onions_in_pot", "tomatoes_in_pot", "onions_in_soup", "tomatoes_in_soup"),
        *("soup_cook_time_remaining", "soup_done", *_PLURAL.values(), "urgency"),
    )

    def __init__(self, world: World) -> None:
        if world.chefs > 2:
            raise BadInput(f"The lossless encoding is for two chefs, and {world.name} has {world.chefs}.")
        self._world, self._translation = world, Translation(world)
        self.shape = (world.width, world.height, len(self.planes))
        self.highest = max(max(each.ticks, len(each.takes)) for each in world.kitchen.recipes.values())
        """No value is above this."""
        self._plane = {name: index for index, name in enumerate(self.planes)}
        self._empty = np.zeros(self.shape, np.float32)
        for x, y in world.stations:
            self._empty[x, y, self._plane_of(_STATIONS[self._translation.terrain[y][x]])] = 1

    def __call__(self, view: View) -> NDArray[np.float32]:
        state = self._translation.state(present(self._world, view))
        seen, plane = self._empty.copy(), self._plane
        for index, player in enumerate(state["players"]):
            who, cell = "self" if index == view.chef else "other", seen[player["position"]]
            cell[plane[who]] = cell[plane[f"{who}:{FACINGS[player['orientation']]}"]] = 1
        for thing in filter(None, (*state["objects"], *(one["held_object"] for one in state["players"]))):
            for name, value in (
                self._soup(thing) if thing["name"] == "soup" else [(_PLURAL[thing["name"]], 1)]
            ):
                seen[thing["position"]][plane[name]] += value
        if "urgency" in plane:
            seen[:, :, plane["urgency"]] = self._world.ticks - state["timestep"] < _URGENT_TICKS
        return seen

    def _plane_of(self, name: str) -> int:
        if name not in self._plane:
            raise BadInput(f"The encoding of 2019 has no tomatoes, and {self._world.name} has.")
        return self._plane[name]

    def _soup(self, soup: dict[str, Any]) -> Iterator[tuple[str, int]]:
        started = soup["cook_time"] is not None
        for part in soup["_ingredients"]:
            yield f"{_PLURAL[part['name']]}_in_{'soup' if started else 'pot'}", 1
        if started:
            yield "soup_cook_time_remaining", soup["cook_time"] - soup["cooking_tick"]
            yield "soup_done", soup["cook_time"] == soup["cooking_tick"]


class LosslessObserver2019(LosslessObserver):
    """The encoding of 2019, with 20 planes and no tomatoes."""

    planes = (
        *_CHEFS,
        *(name for symbol, name in _STATIONS.items() if symbol != "T"),
        *("onions_in_pot", "onions_cook_time", "onion_soup_loc", "dishes", "onions"),
    )

    def _soup(self, soup: dict[str, Any]) -> Iterator[tuple[str, int]]:
        if soup["position"] in self._world.cookers:
            yield "onions_in_pot", len(soup["_ingredients"])
            yield "onions_cook_time", max(soup["cooking_tick"], 0)
        else:
            yield "onion_soup_loc", 1
