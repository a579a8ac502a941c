"""A soup kitchen and its states, as the plain data from which Overcooked-AI builds its own."""

import re
from typing import Any

from coplay.errors import BadInput
from coplay.worlds.layouts.soups import SYMBOLS
from coplay.worlds.layouts.states import INGREDIENTS
from coplay.worlds.state import BATCH, PLATE, STEPS, Item, Mix, Pos, State
from coplay.worlds.world import World

_SYMBOL_OF = {name: symbol for symbol, name in SYMBOLS.items()}
_NAME_OF = {
    ("counter", None): "counter",
    ("dispenser", PLATE): "plates",
    ("cooker", None): "pot",
    ("window", None): "window",
} | {("dispenser", food): food for food in INGREDIENTS}


class Translation:
    """Puts one world in Overcooked-AI's terms.

    Args:
        world: A kitchen with the classic menu, or one from a layout.

    Raises:
        BadInput: The kitchen has something that Overcooked-AI does not.
    """

    def __init__(self, world: World) -> None:
        if lack := _lack(world):
            raise BadInput(
                f"Overcooked-AI has no {lack}, so it cannot describe {world.name}. Take a kitchen with the "
                "classic menu, such as cramped_room or generated:0,menu=classic, or a .layout file."
            )
        self._world = world
        symbols = {pos: _SYMBOL_OF[_NAME_OF[each.kind, each.item]] for pos, each in world.stations.items()}
        self.terrain = [[symbols.get((x, y), " ") for x in range(world.width)] for y in range(world.height)]
        """Rows of Overcooked-AI's symbols."""
        recipes = world.kitchen.recipes
        self._ordered = [(recipes[dish.parts[0]], dish.pays) for dish in world.kitchen.dishes.values()]
        self._orders = [_order(recipe.takes) for recipe, _ in self._ordered]

    def parameters(self) -> dict[str, Any]:
        """The arguments of an `OvercookedGridworld`. A bonus is part of its soup's value."""
        world = self._world
        return {
            "terrain": self.terrain,
            "start_player_positions": [chef.pos for chef in world.start().chefs],
            "layout_name": re.sub(r"[^\w-]", "_", world.name),  # Its planner names a cache file after this.
            "start_all_orders": self._orders,
            "recipe_values": [pays for _, pays in self._ordered],
            "recipe_times": [recipe.ticks for recipe, _ in self._ordered],
            "max_num_ingredients": max(len(recipe.takes) for recipe in world.kitchen.recipes.values()),
            "old_dynamics": all(world.stations[pos].auto_start for pos in world.cookers),
        }

    def state(self, state: State) -> dict[str, Any]:
        """What `OvercookedState.from_dict` takes."""
        players = [
            {
                "position": chef.pos,
                "orientation": STEPS[chef.facing],
                "held_object": chef.holds and self._object(chef.holds, chef.pos, state.tick),
            }
            for chef in state.chefs
        ]
        objects = [self._object(item, pos, state.tick) for pos, item in state.items.items()]
        return {"players": players, "objects": objects, "all_orders": self._orders, "timestep": state.tick}

    def _object(self, item: Item, pos: Pos, tick: int) -> dict[str, Any]:
        if not item.parts:
            return {"name": "dish" if item.name == PLATE else item.name, "position": pos}
        soup = item.parts[0] if item.name == PLATE else item
        ticks = None if soup.name == BATCH else self._world.kitchen.recipes[soup.name].ticks
        return {
            "name": "soup",
            "position": pos,
            "_ingredients": [{"name": part.name, "position": pos} for part in soup.parts],
            "cooking_tick": -1 if ticks is None else ticks - max(0, (soup.due or 0) - tick),
            "cook_time": ticks,
        }


def _order(takes: Mix) -> dict[str, Mix]:
    return {"ingredients": tuple(sorted(takes))}


def _lack(world: World) -> str | None:
    kitchen = world.kitchen
    for station in world.stations.values():
        if (station.kind, station.item) not in _NAME_OF:
            return station.name
        if station.burns_after:
            return "fire"
    if kitchen.orders:
        return "orders that come and go"
    strange = [name for name, recipe in kitchen.recipes.items() if not set(recipe.takes) <= set(INGREDIENTS)]
    strange += [
        name
        for name, dish in kitchen.dishes.items()
        if dish.parts[1:] or dish.parts[0] not in kitchen.recipes
    ]
    return strange[0] if strange else None
