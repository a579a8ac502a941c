"""The schema of a kitchen with its menu: what a kitchen file says, and what a recording's header holds."""

from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field

from coplay.files.frozen import FrozenDict
from coplay.files.settings import Folded, Name, Settings, milliseconds
from coplay.worlds.numbering import seat_index
from coplay.worlds.state import Action, Pos

MAX_SIDE = 64
MAX_CHEFS = 8
MAX_TICKS = 1_000_000
MAX_PARTS = 8
MAX_POINTS = 1_000_000
MAX_ENTRIES = 200
MAX_SOURCES = 16
FLOOR = " ."


def _rows(grid: object) -> object:
    lines = grid.split("\n") if isinstance(grid, str) else grid
    if isinstance(lines, list | tuple) and all(isinstance(line, str) for line in lines):
        return [line.strip() for line in lines if line.strip()]
    return lines


def _tick(text: object) -> str:
    if not 1 <= (length := milliseconds(text)) <= 60_000:
        raise ValueError("a tick lasts from 1ms to 60s")
    return f"{length}ms"


def _symbol(text: str) -> str:
    if len(text) != 1 or text in FLOOR or text.isdigit() or not text.isprintable():
        raise ValueError(f"a symbol is one character other than a digit, a dot or a space, not {text!r:.20}")
    return text


V = TypeVar("V")
Table = Annotated[dict[Name, V], AfterValidator(FrozenDict)]
Symbol = Annotated[str, AfterValidator(_symbol)]
Grid = Annotated[tuple[str, ...], BeforeValidator(_rows)]
Ticks = Annotated[int, Field(ge=1, le=MAX_TICKS)]
Tick = Annotated[int, Field(ge=0, le=MAX_TICKS)]
Points = Annotated[int, Field(ge=0, le=MAX_POINTS)]
Foods = Annotated[tuple[Name, ...], Field(min_length=1, max_length=MAX_PARTS)]
StationKind = Literal["counter", "dispenser", "board", "cooker", "window", "bin"]


class StationSpec(Settings):
    symbol: Symbol = Field(description="Its character in the grid.")
    kind: Annotated[StationKind, Folded] = Field(
        description="`counter`, `dispenser`, `board`, `cooker`, `window` or `bin`."
    )
    item: Name | None = Field(
        default=None,
        description="What a dispenser gives or a counter starts with: a food, `plate` or `extinguisher`.",
    )
    start: Annotated[Literal["auto", "interact"], Folded] = Field(
        default="auto", description="A cooker starts when full (`auto`) or by empty hands (`interact`)."
    )
    burns_after: Ticks | None = Field(
        default=None,
        description="The ticks from when a cooker is done until it catches fire. By default it never does.",
    )
    douse: Ticks = Field(default=5, description="How many uses of the extinguisher put out its fire.")
    takes_plates: bool = Field(
        default=False, description="Whether a bin takes the plate along with what is on it."
    )


class Recipe(Settings):
    """How the food of this name is made: `ticks` are interactions at a board, and time in a cooker."""

    station: Name = Field(description="The name of the board or cooker that makes it.")
    takes: Foods = Field(description="The foods that go in. A board takes one.")
    ticks: Ticks = Field(description="Interactions at a board, or time in a cooker.")


class Dish(Settings):
    """A plate with exactly these parts."""

    parts: Foods = Field(description="The foods on the plate, and no others.")
    pays: Points = Field(description="The points for serving it.")
    deadline: Ticks | None = Field(
        default=None,
        description="How long an order for it stays open. A dish that an order source draws needs one.",
    )


class OrderSource(Settings):
    """A stream of orders. Each slot opens at its tick and refills at once, unless `every` times them."""

    dishes: tuple[Name, ...] = Field(default=(), description="Drawn uniformly. Empty means all.")
    slots: tuple[Tick, ...] = Field(
        default=(0,),
        min_length=1,
        max_length=16,
        description="The tick in which each slot gets its first order.",
    )
    every: Ticks | None = Field(
        default=None, description="One order at the first slot's tick, and then one each so many ticks."
    )
    spread: Tick = Field(
        default=0, description="With `every`, each order comes by chance up to so many ticks late."
    )
    expired_cost: Points = Field(default=0, description="What the team loses when an order runs out.")
    shown_to: tuple[Annotated[int, Field(ge=1, le=MAX_CHEFS)], ...] | None = Field(
        default=None, description="The seats that see these orders, numbered from 1. By default all do."
    )
    notice: Tick = Field(
        default=0,
        description="Each order is booked so many ticks before it opens. The seats of `shown_to` see the "
        "booking. When it opens, all seats see it and it can be served.",
    )
    cancelled: float = Field(
        default=0,
        ge=0,
        le=1,
        description="The share of orders that are called off, at no cost, in the first half of their time.",
    )
    changed: float = Field(
        default=0,
        ge=0,
        le=1,
        description="With `notice` and `every`, the share of bookings that change their dish, are moved, or "
        "swap times with the next.",
    )
    patience: tuple[Annotated[float, Field(gt=0, le=1)], ...] = Field(
        default=(1,),
        min_length=1,
        max_length=16,
        description="The shares of its dish's deadline for which an order stays open. Each has its turn, "
        "in a drawn order.",
    )
    patterns: tuple[Annotated[str, Field(pattern=r"^[A-Z]{1,32}$")], ...] = Field(
        default=(),
        max_length=64,
        description="Such as `ABAC`. Each game draws one, and a dish for each letter, and repeats it.",
    )
    shown_first: Annotated[int, Field(ge=0, le=MAX_ENTRIES)] = Field(
        default=0,
        description="With `shown_to`, all seats see so many of the first orders. These are for different "
        "dishes, with as many different foods as can be.",
    )

    @property
    def seats(self) -> tuple[int, ...] | None:
        """The indexes of the seats that see these orders, or None if all do."""
        return None if self.shown_to is None else tuple(map(seat_index, self.shown_to))

    @property
    def is_serial(self) -> bool:
        """Whether it has one order open at a time, and the next opens as that one ends."""
        return not (self.every or self.notice) and len(self.slots) == 1

    def is_shown_to(self, seat: int) -> bool:
        """Whether the seat with this index sees these orders from when they are placed or booked."""
        return self.seats is None or seat in self.seats


class Look(Settings):
    color: Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")] | None = Field(
        default=None, description="Such as `#f9cf45`."
    )
    shape: Name | None = Field(default=None, description="Such as `wedge`.")


class Placed(Settings):
    """An item that is there at tick 0. In a cooker, `parts` are its ingredients and `name` is left out."""

    name: Name | None = Field(
        default=None, description="A food, `plate` or `extinguisher`. In a cooker, leave it out."
    )
    parts: Annotated[tuple[Name, ...], Field(max_length=MAX_PARTS)] = Field(
        default=(), description="What is on the plate or in the cooker."
    )
    pos: tuple[int, int] | None = Field(
        default=None,
        description="`[x, y]` from 0, of a counter, board or cooker. Leave it out for what a chef holds.",
    )
    cooked: Tick | None = Field(
        default=None, description="In a cooker that has started, the ticks that it has had."
    )


class StartingChef(Settings):
    """Where a chef stands at tick 0, and what it holds."""

    pos: tuple[int, int] = Field(description="`[x, y]` from 0.")
    facing: Annotated[Action, BeforeValidator(lambda way: str(way).upper())] = Field(
        default=Action.NORTH, description="`N`, `S`, `E` or `W`."
    )
    holds: Placed | None = Field(default=None, description='An item, as in `{ name = "plate" }`.')


class Start(Settings):
    """A start other than empty-handed chefs on the grid's digits in a clean kitchen."""

    chefs: Annotated[tuple[StartingChef, ...], Field(max_length=MAX_CHEFS)] = Field(
        default=(), description="A list of chefs, in place of the grid's digits."
    )
    items: tuple[Placed, ...] = Field(
        default=(), description="A list of items on counters, boards and cookers."
    )


class Menu(Settings):
    """All of a kitchen but its map. With no `orders`, every dish is a standing order."""

    about: str = Field(default="", description="A line on it, for `coplay list`.")
    house_rules: str = Field(
        default="",
        max_length=2000,
        description="What a newcomer is told of the ways of its partners here. A model's prompt has it.",
    )
    tick: Annotated[str, BeforeValidator(_tick)] = Field(default="150ms", description="The length of a tick.")
    ticks: Ticks = Field(default=400, description="The length of a game.")
    movement: Annotated[Literal["all_or_none", "first_come"], Folded] = Field(
        default="first_come",
        description="Who moves when chefs collide: `first_come`, or `all_or_none` as in Overcooked-AI.",
    )
    scores: Annotated[Literal["team", "separate"], Folded] = Field(
        default="team",
        description="With `separate`, a dish also counts toward the own score of the chef who serves it.",
    )
    tip: Points = Field(
        default=0, description="A chef's own points for serving an order. They are not in the team's score."
    )
    wrong_dish_cost: Points = Field(
        default=0, description="What the team loses for serving what nobody ordered."
    )
    waste_cost: Points = Field(default=0, description="What the team loses for each plate of food in a bin.")
    order_every: Ticks | None = Field(
        default=None, description="Sets `every` for each order source that all seats see."
    )
    ingredients: Table[Symbol] = Field(
        max_length=MAX_ENTRIES,
        description='Each raw food, with the symbol of its dispenser, as in `onion = "O"`.',
    )
    stations: Table[StationSpec] = Field(max_length=MAX_ENTRIES, description="The other stations, by name.")
    recipes: Table[Recipe] = Field(
        default_factory=FrozenDict, max_length=MAX_ENTRIES, description="How each food is made, by its name."
    )
    dishes: Table[Dish] = Field(
        min_length=1, max_length=MAX_ENTRIES, description="What can be served, by name."
    )
    orders: Table[OrderSource] = Field(
        default_factory=FrozenDict,
        max_length=MAX_SOURCES,
        description="Order sources, by name. With none, every dish is a standing order.",
    )
    looks: Table[Look] = Field(
        default_factory=FrozenDict, description="How foods are drawn, by name. No food needs one."
    )

    def all_stations(self) -> dict[str, StationSpec]:
        """The stations by name, with a dispenser for each ingredient."""
        return {
            name: StationSpec(symbol=symbol, kind="dispenser", item=name)
            for name, symbol in self.ingredients.items()
        } | self.stations

    def lifted_from(self, station: str) -> frozenset[str]:
        """What empty hands can lift out of this station, if a cooker: the results that a recipe takes."""
        if station not in self.stations or self.stations[station].kind != "cooker":
            return frozenset()
        taken = (food for recipe in self.recipes.values() for food in recipe.takes)
        return frozenset(
            food for food in taken if food in self.recipes and self.recipes[food].station == station
        )


class Kitchen(Menu):
    """A whole kitchen file: a menu, a map and a start."""

    name: Annotated[str, Field(min_length=1, max_length=200)] = Field(
        description="What it is called. A file may leave it out, and then gives its own name."
    )
    grid: Grid = Field(
        description="Rows of station symbols. A dot or a space is floor, and the digits 1 to 8 are start "
        "cells. The edge has no floor."
    )
    chefs: Annotated[int, Field(ge=1, le=MAX_CHEFS)] | None = Field(
        default=None, description="How many of the start cells are used. By default, all."
    )
    start: Start = Field(
        default_factory=Start,
        description="Chefs and items at tick 0, if not empty-handed on the digits in a clean kitchen.",
    )

    def cells(self) -> dict[Pos, str]:
        """The symbol at each position of the map."""
        return {(x, y): symbol for y, row in enumerate(self.grid) for x, symbol in enumerate(row)}

    def starts(self) -> tuple[StartingChef, ...]:
        """Every start in seat order, used or not."""
        digits = sorted((symbol, pos) for pos, symbol in self.cells().items() if symbol.isdigit())
        return self.start.chefs or tuple(StartingChef(pos=pos) for _, pos in digits)


def is_floor(symbol: str) -> bool:
    """Whether a chef can stand on a cell with this symbol."""
    return symbol in FLOOR or symbol.isdigit()
