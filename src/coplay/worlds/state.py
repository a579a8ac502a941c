"""What a kitchen holds at one tick, and what can happen in one. All of it is immutable."""

from enum import StrEnum
from typing import Literal, NamedTuple

from coplay.files.frozen import FrozenDict

Pos = tuple[int, int]
"""(x, y): x runs right and y down."""

Mix = tuple[str, ...]
"""Food names, sorted."""

PLATE = "plate"
EXTINGUISHER = "extinguisher"
BATCH = "batch"
BURNT = "burnt"


class Action(StrEnum):
    """What a chef does in one tick: step or turn one way, stay, or use the station that it faces."""

    NORTH = "N"
    SOUTH = "S"
    EAST = "E"
    WEST = "W"
    STAY = "."
    INTERACT = "I"


STEPS: dict[Action, Pos] = {
    Action.NORTH: (0, -1),
    Action.SOUTH: (0, 1),
    Action.EAST: (1, 0),
    Action.WEST: (-1, 0),
}


class Item(NamedTuple):
    """A food, a plate or the extinguisher. It keeps its id when it is chopped, cooked or burnt.

    What a cooker holds is one item, with the ingredients as its parts. Its name is `batch` until it starts,
    then the food that it will be, and `burnt` once it has caught fire.
    """

    id: int
    name: str
    parts: tuple["Item", ...] = ()
    mix: Mix = ()
    """The names of the parts."""
    work: int = 0
    """Interactions done so far at a board."""
    due: int | None = None
    """In a started cooker: the first tick in which it can be plated."""
    fire: int = 0
    """Uses of the extinguisher that it still needs."""

    def adding(self, part: "Item") -> "Item":
        return Item(self.id, self.name, (*self.parts, part), tuple(sorted((*self.mix, part.name))))


class Items(FrozenDict[Pos, Item]):
    """The items on counters, boards and cookers, by position. Read-only."""

    __slots__ = ()

    def placing(self, pos: Pos, item: Item | None) -> "Items":
        """A copy with `item` at `pos`, or with nothing there."""
        copy = Items(self)
        if item is None:
            dict.pop(copy, pos, None)
        else:
            dict.__setitem__(copy, pos, item)
        return copy


class Chef(NamedTuple):
    """Where a chef stands, which way it faces and what it holds."""

    pos: Pos
    facing: Action = Action.NORTH
    holds: Item | None = None

    @property
    def faced(self) -> Pos:
        (x, y), (dx, dy) = self.pos, STEPS[self.facing]
        return x + dx, y + dy


class Order(NamedTuple):
    """A dish that is wanted, with what it pays and the tick in which it opened."""

    id: int
    dish: str
    pays: int
    opened: int = 0
    """The first tick in which it can be served. While that lies ahead, the order is a booking."""
    due: int | None = None
    """The first tick in which it can no longer be served. None for a standing order, which never closes."""
    shown_to: tuple[int, ...] | None = None
    """Indexes of the seats that see a private order. None if all do."""
    source: str = ""

    def is_urgent(self, tick: int) -> bool:
        """Whether under a quarter of its time is left in this tick. A standing order is never urgent."""
        return self.due is not None and 4 * (self.due - tick) < self.due - self.opened


class Draws(NamedTuple):
    """All that decides future orders. No view has it."""

    seed: int
    counts: tuple[int, ...]
    """Orders drawn so far from each source."""


class State(NamedTuple):
    """The kitchen after `tick` ticks. The next step plays the tick of that number."""

    tick: int
    score: int
    scores: tuple[int, ...]
    """Each chef's own points: its dishes where scores are separate, and its tips."""
    chefs: tuple[Chef, ...]
    items: Items
    orders: tuple[Order, ...]
    """Open orders and bookings, oldest first."""
    next_id: int = 0
    alarm: int = 0
    """No timer falls due before this tick. It only saves work, and 0 is always right."""
    draws: Draws | None = None


EventKind = Literal[
    "fetched",  # `item` came from a dispenser
    "put",  # `item` was put on a counter
    "took",  # `item` was picked up from a counter or a board, or lifted out of a cooker
    "loaded",  # `item` went on a board, or into the batch `into` of a cooker
    "worked",  # one interaction on `item` at a board, not the last
    "made",  # the last interaction at a board: `item` has its new name
    "started",  # the batch `item` began to cook; `chef` is None under auto start
    "ready",  # `item` can be plated from the next tick
    "plated",  # `item` went on the plate `into`, in the hand or on the counter
    "served",  # the plate `item` filled `order`
    "wrong",  # the plate `item` was served and filled no order
    "binned",  # `item` was thrown away; of a plate only its parts, unless the bin takes plates
    "fire",  # `item` caught fire
    "doused",  # one use of the extinguisher; the fire is out if `item.fire` is 0
    "booked",  # `order` was placed, and opens later
    "ordered",  # `order` opened
    "cancelled",  # `order` was called off
    "expired",  # `order` ran out
    "blocked",  # another chef kept `chef` from stepping to `pos`
]


class Event(NamedTuple):
    """One thing that happened. With a `chef`, every kind but `blocked` is an interaction with effect."""

    kind: EventKind
    chef: int | None = None
    pos: Pos | None = None
    item: Item | None = None
    into: Item | None = None
    order: Order | None = None
    points: int = 0
