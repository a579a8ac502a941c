"""Overcooked-AI's layouts and states, put in the terms of a kitchen file."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from itertools import combinations_with_replacement
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from coplay.files.locations import SettingError
from coplay.files.settings import Folded, Settings, fold, read_toml
from coplay.files.shipped import shipped
from coplay.worlds.kitchen import MAX_CHEFS, MAX_PARTS, MAX_POINTS, MAX_TICKS, Grid, Points, Ticks
from coplay.worlds.state import PLATE, STEPS, Action, Mix, Pos

DEFAULT = 20
"""The pay and the cook time of a soup for which a layout gives none."""
INGREDIENTS = ("onion", "tomato")
FACINGS = {step: way for way, step in STEPS.items()}


def _ingredient(given: Any) -> Any:
    if (name := fold(given.get("name") if isinstance(given, Mapping) else given)) not in INGREDIENTS:
        raise ValueError(f"an ingredient is 'onion' or 'tomato', not {name!r:.40}")
    return name


def _ingredients_of(order: Any) -> Any:
    return order.get("ingredients", order) if isinstance(order, Mapping) else order


def _facing(step: Any) -> Any:
    return next((way for each, way in FACINGS.items() if step in (each, list(each))), step)


_Ingredient = Annotated[str, BeforeValidator(_ingredient)]
_Mix = Annotated[
    tuple[_Ingredient, ...], Field(max_length=MAX_PARTS), AfterValidator(lambda mix: tuple(sorted(mix)))
]
_Order = Annotated[_Mix, BeforeValidator(_ingredients_of)]
Orders = Annotated[tuple[_Order, ...], BeforeValidator(lambda orders: orders or ())]


class _Foreign(BaseModel):
    """Their states carry fields that follow from the others, and those are passed over."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class LayoutObject(_Foreign):
    name: Annotated[Literal["onion", "tomato", "dish", "soup"], Folded]
    position: Pos | None = None
    mix: _Mix = Field((), alias="_ingredients")
    cooked: int = Field(-1, alias="_cooking_tick", le=MAX_TICKS)
    """Negative until the soup starts."""
    cook_time: int | None = Field(None, le=MAX_TICKS)

    @model_validator(mode="before")
    @classmethod
    def _older_forms(cls, data: Any) -> Any:
        match data:
            case {"state": [kind, int(count), int(cooked)]} if count <= MAX_PARTS:
                return {**data, "_ingredients": [kind] * count, "_cooking_tick": cooked or -1}
            case {"cooking_tick": cooked}:
                return {"_cooking_tick": cooked, **data}
        return data


class LayoutPlayer(_Foreign):
    position: Pos
    orientation: Annotated[Action, BeforeValidator(_facing)]
    held_object: LayoutObject | None = None


def _listed(objects: Any) -> Any:
    return list(objects.values()) if isinstance(objects, Mapping) else objects


class Snapshot(_Foreign):
    """A state, in the form of 2019 or of 2020."""

    players: tuple[LayoutPlayer, ...] = Field(min_length=1, max_length=MAX_CHEFS)
    objects: Annotated[tuple[LayoutObject, ...], BeforeValidator(_listed)] = ()
    all_orders: Orders | None = None
    bonus_orders: Orders | None = None


class Layout(Settings):
    """An Overcooked-AI `.layout` file."""

    grid: Grid
    old_dynamics: bool = False
    start_all_orders: Orders = ()
    start_bonus_orders: Orders = ()
    order_bonus: float = Field(2, ge=0, allow_inf_nan=True)
    delivery_reward: Points | None = None
    recipe_values: tuple[Points, ...] | None = None
    onion_value: Points | None = None
    tomato_value: Points | None = None
    cook_time: Ticks | None = None
    recipe_times: tuple[Ticks, ...] | None = None
    onion_time: Ticks | None = None
    tomato_time: Ticks | None = None
    start_state: Snapshot | None = None
    max_num_ingredients: int = Field(3, ge=1, le=MAX_PARTS)
    rew_shaping_params: Any = None
    num_items_for_soup: Any = None
    start_order_list: Any = None

    def table(self, name: str) -> dict[str, Any]:
        """Convert the layout.

        Args:
            name: The kitchen's name.

        Returns:
            The table of a kitchen file that plays the same game.

        Raises:
            SettingError: The layout uses a rule that coplay does not have.
        """
        value = self._rule(self.delivery_reward, "recipe_values", "onion_value", "tomato_value")
        time = self._rule(self.cook_time, "recipe_times", "onion_time", "tomato_time")
        orders, bonus, state = self.start_all_orders, self.start_bonus_orders, self.start_state
        if state is not None:
            orders = orders if state.all_orders is None else state.all_orders
            bonus = bonus if state.bonus_orders is None else state.bonus_orders
        size = self.max_num_ingredients
        for key, mixes in (("start_all_orders", orders), ("start_bonus_orders", bonus)):
            if not all(1 <= len(mix) <= size for mix in mixes):
                raise SettingError(
                    f"a soup has 1 to {size} ingredients. Mend it or set max_num_ingredients", key
                )
        if orders and not set(bonus) <= set(orders):
            raise SettingError("a bonus order must be an order too. Add it there", "start_bonus_orders")
        pays = {
            mix: self._with_bonus(value(mix)) if mix in bonus else value(mix)
            for mix in orders or mixes_up_to(size)
        }
        times = {mix: time(mix) for mix in mixes_up_to(size)}
        return soup_kitchen(name, self.grid, self.old_dynamics, times, pays, state)

    def _rule(self, flat: int | None, by_order: str, *by_ingredient: str) -> Callable[[Mix], int]:
        """A soup's value or time: the flat one, else its order's, else the sum over its items, else 20."""
        listed, each = getattr(self, by_order), [getattr(self, key) for key in by_ingredient]
        if listed and len(listed) != len(self.start_all_orders):
            orders = len(self.start_all_orders)
            raise SettingError(
                f"it has {len(listed)} entries for {orders} orders. Give one for each", by_order
            )
        if each.count(None) == 1:
            raise SettingError(f"give both {' and '.join(by_ingredient)}", by_ingredient[each[0] is None])
        of_order = dict(zip(self.start_all_orders, listed or (), strict=False))

        def rule(mix: Mix) -> int:
            summed = DEFAULT if None in each else sum(each[INGREDIENTS.index(food)] for food in mix)
            return int(of_order.get(mix, summed)) if flat is None else flat

        return rule

    def _with_bonus(self, value: int) -> int:
        pay = min(value * self.order_bonus, MAX_POINTS) if value else 0
        if pay != int(pay):
            raise SettingError(
                f"a soup would pay {pay:g}, and points are whole. Scale the values", "order_bonus"
            )
        return int(pay)


def mixes_up_to(size: int) -> list[Mix]:
    return [mix for count in range(1, size + 1) for mix in combinations_with_replacement(INGREDIENTS, count)]


def _classic() -> dict[str, Any]:
    return read_toml(shipped("worlds/menus")["classic"])


@cache
def soup_name(mix: Mix) -> str:
    """The classic menu's name for a mix that it has, and otherwise one such as `1_onion_1_tomato_soup`."""
    named = (name for name, recipe in _classic()["recipes"].items() if tuple(recipe["takes"]) == mix)
    return str(next(named, "".join(f"{count}_{food}_" for food, count in Counter(mix).items()) + "soup"))


def soup_kitchen(
    name: str,
    grid: tuple[str, ...],
    auto_start: bool,
    times: Mapping[Mix, int],
    pays: Mapping[Mix, int],
    state: Snapshot | None,
) -> dict[str, Any]:
    """Describe a classic soup kitchen.

    Args:
        name: The kitchen's name.
        grid: The rows of its map.
        auto_start: Whether a full pot starts by itself.
        times: The ticks for each mix that the pots cook.
        pays: The points for each mix on order.
        state: The start, if it is not the usual one.

    Returns:
        The table of a kitchen file.

    Raises:
        SettingError: The start cannot be represented.
    """
    if auto_start:
        full = max(map(len, times))
        times = {mix: ticks for mix, ticks in times.items() if len(mix) == full}
    dishes = {soup_name(mix): pay for mix, pay in pays.items() if mix in times}
    if not dishes:
        raise SettingError(
            "only a full pot starts by itself, and no order is for one. Add one", "old_dynamics"
        )
    stations = _classic()["stations"]
    return {
        **_classic(),
        "name": name,
        "about": "A layout of Overcooked-AI",
        "grid": grid,
        "stations": stations | {"pot": stations["pot"] | {"start": "auto" if auto_start else "interact"}},
        "recipes": {
            soup_name(mix): {"station": "pot", "takes": mix, "ticks": ticks} for mix, ticks in times.items()
        },
        "dishes": {soup: {"parts": [soup], "pays": pay} for soup, pay in dishes.items()},
        "start": _start(state, grid) if state else {},
    }


def _start(state: Snapshot, grid: tuple[str, ...]) -> dict[str, Any]:
    pots = {(x, y) for y, row in enumerate(grid) for x, symbol in enumerate(row) if symbol == "P"}

    def loose(thing: LayoutObject) -> dict[str, Any]:
        if thing.name == "soup":
            return {"name": PLATE, "parts": [soup_name(thing.mix)]}
        return {"name": PLATE if thing.name == "dish" else thing.name}

    def lying(thing: LayoutObject) -> dict[str, Any]:
        if thing.position in pots:
            return {"parts": thing.mix, "cooked": thing.cooked if thing.cooked >= 0 else None}
        return loose(thing)

    return {
        "chefs": [
            {
                "pos": one.position,
                "facing": one.orientation,
                "holds": one.held_object and loose(one.held_object),
            }
            for one in state.players
        ],
        "items": [{"pos": thing.position, **lying(thing)} for thing in state.objects],
    }
