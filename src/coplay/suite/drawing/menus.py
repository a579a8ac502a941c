"""Draws a menu in which two chefs each make a part of every dish."""

from collections.abc import Sequence
from itertools import combinations, product
from string import ascii_lowercase
from typing import Any, Literal

from coplay.worlds.generated.floor_plan import Dice

Side = Literal["cook", "prep"]
"""A side of the work: the cookers, or the boards."""

MEATS = ("beef", "fish", "egg", "bacon", "sausage", "ham", "chicken", "shrimp")
VEGETABLES = ("carrot", "potato", "mushroom", "onion", "tomato", "corn", "cabbage")
GARNISHES = ("basil", "lettuce", "cucumber", "cheese", "garlic", "apple", "lemon")
STYLES = (
    ("pot", "boiled", ("stew", "soup", "curry", "hotpot")),
    ("pan", "fried", ("hash", "wrap", "skillet", "taco")),
    ("oven", "baked", ("pie", "bake", "tart", "pasty")),
)
"""A cooker, what it does to food, and what its dishes are called."""
PAYS, SIDE_PAYS = 30, 10
COUNTER, PLATES, BOARD, COOKER, WINDOW, BIN = "#PCUSX"


class DrawnMenu:
    """A kitchen file's table under construction. Each food is stored on the side that works on it."""

    def __init__(self, dice: Dice, cook_ticks: int, chop_ticks: int, deadline: int) -> None:
        self._dice, self._deadline = dice, deadline
        self._cook_ticks, self._chop_ticks = cook_ticks, chop_ticks
        self._cooker, self._cooked, forms = dice.pick(STYLES)
        self._form = dice.pick(forms)
        self._symbols: dict[str, str] = {}
        self._recipes: dict[str, Any] = {}
        self.dishes: dict[str, Any] = {}
        self.stores: dict[Side, list[str]] = {"cook": [], "prep": []}
        """The symbols of each side's dispensers."""

    def pairs(self, side: Side) -> list[str]:
        """Nine dishes of one meat and one vegetable, which this side has. The other side adds the bread."""
        meats, vegetables = self._dice.sample(MEATS, 3), self._dice.sample(VEGETABLES, 3)
        self._store(common := "bread", "prep" if side == "cook" else "cook")
        return [
            self._dish(
                "_".join(pair),
                [common, *([self._in_cooker(*pair)] if side == "cook" else map(self._chopped, pair))],
            )
            for pair in product(meats, vegetables)
        ]

    def overlapping(self, side: Side) -> list[str]:
        """Six dishes, each with a meat on this side and two of four vegetables on the other."""
        meats, shared = self._dice.sample(MEATS, 6), combinations(self._dice.sample(VEGETABLES, 4), 2)
        return [
            self._dish(
                meat,
                [self._in_cooker(meat), *map(self._chopped, pair)]
                if side == "cook"
                else [self._chopped(meat), self._in_cooker(*pair)],
            )
            for meat, pair in zip(meats, shared, strict=True)
        ]

    def matched(self, count: int) -> list[str]:
        """Dishes that each have a meat and a garnish of their own."""
        pairs = zip(self._dice.sample(MEATS, count), self._dice.sample(GARNISHES, count), strict=True)
        return [self._dish(meat, [self._in_cooker(meat), self._chopped(garnish)]) for meat, garnish in pairs]

    def side_dishes(self, side: Side) -> list[str]:
        """A small dish of each food that one side has, which that side makes alone."""
        foods = [food for food, symbol in self._symbols.items() if symbol in self.stores[side]]
        for food in foods:
            part = self._chopped(food) if side == "prep" else self._in_cooker(food, food)
            self.dishes[f"{food}_side"] = {"parts": [part], "pays": SIDE_PAYS, "deadline": self._deadline}
        return [f"{food}_side" for food in foods]

    def add_spare_foods(self, count: int, side: Side) -> None:
        """Foods that no dish takes."""
        for food in self._dice.sample([each for each in GARNISHES if each not in self._symbols], count):
            self._store(food, side)

    def table(self) -> dict[str, Any]:
        return {
            "ingredients": self._symbols,
            "stations": {
                "counter": {"symbol": COUNTER, "kind": "counter"},
                "plates": {"symbol": PLATES, "kind": "dispenser", "item": "plate"},
                "board": {"symbol": BOARD, "kind": "board"},
                self._cooker: {"symbol": COOKER, "kind": "cooker"},
                "window": {"symbol": WINDOW, "kind": "window"},
                "bin": {"symbol": BIN, "kind": "bin", "takes_plates": True},
            },
            "recipes": self._recipes,
            "dishes": self.dishes,
        }

    def _dish(self, name: str, parts: Sequence[str]) -> str:
        self.dishes[f"{name}_{self._form}"] = {"parts": list(parts), "pays": PAYS, "deadline": self._deadline}
        return f"{name}_{self._form}"

    def _chopped(self, food: str) -> str:
        self._store(food, "prep")
        self._recipes[f"chopped_{food}"] = {"station": "board", "takes": [food], "ticks": self._chop_ticks}
        return f"chopped_{food}"

    def _in_cooker(self, *foods: str) -> str:
        for food in foods:
            self._store(food, "cook")
        name = "_".join([self._cooked, *dict.fromkeys(foods)])
        self._recipes[name] = {"station": self._cooker, "takes": list(foods), "ticks": self._cook_ticks}
        return name

    def _store(self, food: str, side: Side) -> None:
        if food not in self._symbols:
            self._symbols[food] = next(
                each for each in food + ascii_lowercase if each not in self._symbols.values()
            )
            self.stores[side].append(self._symbols[food])
