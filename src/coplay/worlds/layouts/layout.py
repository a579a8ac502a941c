"""Reads a `.layout` file, in the format of 2019 or of 2020."""

import re
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from coplay.errors import BadInput, Notice
from coplay.files.literals import parse_literal
from coplay.files.locations import SettingError, Source, message
from coplay.files.settings import Folded, Settings, fold, validate
from coplay.files.text import read_text
from coplay.worlds.checks import checked_kitchen
from coplay.worlds.kitchen import MAX_PARTS, MAX_POINTS, Grid, Kitchen, Points, Ticks, is_floor
from coplay.worlds.layouts.soups import (
    DEFAULT,
    POT_SIZE,
    RULES,
    SYMBOLS,
    PotRules,
    Soups,
    is_cooked,
    mixes_up_to,
    soup_kitchen,
)
from coplay.worlds.layouts.states import INGREDIENTS, Orders, Snapshot
from coplay.worlds.state import Mix

_MARKS_OF_2019 = {"num_items_for_soup", "start_order_list"}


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
    max_num_ingredients: int = Field(POT_SIZE, ge=1, le=MAX_PARTS)
    rew_shaping_params: Any = None
    num_items_for_soup: int | None = Field(None, ge=1, le=MAX_PARTS)
    start_order_list: tuple[Annotated[Literal["onion", "tomato", "any"], Folded], ...] | None = None

    @property
    def rules(self) -> PotRules:
        """A key of 2019 gives the rules of 2019, unless the layout asks for what only the later ones have."""
        given, size = self.model_fields_set, self.num_items_for_soup or POT_SIZE
        possible = all(is_cooked(mix, "one_food", size) for mix in self.start_all_orders)
        if given & _MARKS_OF_2019 and "old_dynamics" not in given and possible:
            return "one_food"
        return "auto_start" if self.old_dynamics else "interact_to_start"

    @property
    def size(self) -> int:
        """How much a pot holds."""
        return self.num_items_for_soup or POT_SIZE if self.rules == "one_food" else self.max_num_ingredients

    def notes(self) -> list[str]:
        """What a user should know of how a layout with a key of 2019 is played."""
        if not (marks := " and ".join(sorted(self.model_fields_set & _MARKS_OF_2019))):
            return []
        rules = RULES[self.rules].format(size=self.size)
        if self.rules != "one_food":
            return [f"It has {marks}, but its other keys need {rules}."]
        notes = [f"It has {marks}, so it is played under {rules}."]
        if self.start_order_list:
            notes.append(
                "The soups of start_order_list pay in any order, and the game goes on after the last."
            )
        return notes

    def soups(self) -> Soups:
        """Work out the cook times and the orders.

        Raises:
            SettingError: The keys do not agree with one another.
        """
        value = self._rule(self.delivery_reward, "recipe_values", "onion_value", "tomato_value")
        time = self._rule(self.cook_time, "recipe_times", "onion_time", "tomato_time")
        orders, bonus, state = self.start_all_orders, self.start_bonus_orders, self.start_state
        if state is not None:
            orders = orders if state.all_orders is None else state.all_orders
            bonus = bonus if state.bonus_orders is None else state.bonus_orders
        size = self.size
        for key, mixes in (("start_all_orders", orders), ("start_bonus_orders", bonus)):
            if not all(1 <= len(mix) <= size for mix in mixes):
                raise SettingError(
                    f"a soup has 1 to {size} ingredients. Mend it or set max_num_ingredients", key
                )
        if orders and not set(bonus) <= set(orders):
            raise SettingError("a bonus order must be an order too. Add it there", "start_bonus_orders")
        pays = {
            mix: self._with_bonus(value(mix)) if mix in bonus else value(mix)
            for mix in orders or self._unlisted_orders()
        }
        return Soups({mix: time(mix) for mix in mixes_up_to(size)}, pays)

    def _unlisted_orders(self) -> list[Mix]:
        """Every soup, or in 2019 those of the order list, or else of the foods that the kitchen has."""
        if self.rules != "one_food":
            return mixes_up_to(self.size)
        listed = self.start_order_list or ("any",)
        stocked = {SYMBOLS.get(symbol) for symbol in "".join(self.grid)} if "any" in listed else set()
        foods = [food for food in INGREDIENTS if food in listed or food in stocked]
        return [(food,) * self.size for food in foods or INGREDIENTS]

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


def read_layout(path: Path) -> Kitchen:
    """Read a layout. A `Notice` tells of keys that are passed over, and of the 2019 rules.

    Args:
        path: The file.

    Returns:
        The kitchen that plays the same game.

    Raises:
        BadInput: The file is wrong, or needs a station or a rule that coplay does not have.
    """
    if not (text := read_text(path)).strip():
        raise BadInput(f'{path}: the file is empty. A layout is a dict with a "grid".')
    source, data = Source({path: text}), _data(text, path)
    foreign = [key for key in data if not any(_is_near(key, known) for known in Layout.model_fields)]
    try:
        # A fork's stations come with keys and foods of their own, which would hide the cause.
        _check_symbols(
            validate(Layout, {key: data[key] for key in data if _is_near(key, "grid")}, source).grid
        )
        layout = validate(Layout, {key: data[key] for key in data if key not in foreign}, source)
        table = soup_kitchen(path.stem, layout.grid, layout.rules, layout.soups(), layout.start_state)
    except SettingError as mistake:
        raise BadInput(message(source, mistake.keys, str(mistake), mistake.trail)) from None
    kitchen = checked_kitchen(table, source)
    notes = layout.notes()
    if foreign:
        notes.append(
            f"Keys that mean nothing to Overcooked-AI are passed over: {', '.join(map(str, foreign)):.300}."
        )
    if notes:
        warnings.warn(f"{path}: {' '.join(notes)}", Notice, stacklevel=3)
    return kitchen


def _data(text: str, path: Path) -> Mapping[Any, Any]:
    if re.fullmatch(r"[A-Z1-9\s]+", text):  # The first layouts were bare grids.
        return {"grid": text, "start_order_list": None}
    try:
        data = parse_literal(text)
    except ValueError as error:
        raise BadInput(f"{path}: {error}.") from None
    if not isinstance(data, Mapping):
        raise BadInput(f'{path}: a layout is a dict with a "grid", not {data!r:.40}.')
    return data


def _is_near(written: object, known: str) -> bool:
    """Whether they are equal but for one letter that is missing, added, wrong or swapped with the next."""
    key = str(fold(written))
    while key and key[:1] == known[:1]:
        key, known = key[1:], known[1:]
    swapped = key[:2] == known[1::-1] and key[2:] == known[2:]
    return swapped or known[1:] in (key, key[1:]) or key[1:] == known


def _check_symbols(grid: tuple[str, ...]) -> None:
    found = [
        (symbol, x, y)
        for y, row in enumerate(grid)
        for x, symbol in enumerate(row)
        if symbol.upper() not in SYMBOLS and not is_floor(symbol) and not symbol.isspace()
    ]
    if found:
        (first, x, y), symbols = found[0], dict.fromkeys(repr(symbol) for symbol, _, _ in found)
        raise SettingError(
            f"row {y + 1}, column {x + 1}: unknown symbol {first!r}. The layout needs a station for "
            f"{', '.join(symbols):.100}, and Overcooked-AI's are only {', '.join(SYMBOLS)}. "
            "Write it as a kitchen file, whose menu can add stations",
            "grid",
            trail=grid[: y + 1],
        )
