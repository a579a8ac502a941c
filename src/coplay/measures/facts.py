"""The facts that are hidden from a seat, and how well its plans act on them."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from coplay.match.view import Note
from coplay.worlds.state import Draws, Order, State
from coplay.worlds.world import World

FAVOURITE = "favourite"
"""The kind of the note in which a seat records the one `dish` that it now works on."""
OVERLOOKED = "overlooked"
"""The kind of the note in which a seat records the ids of the open `orders` that it has not noticed."""


class Fact(NamedTuple):
    """An unseen order, the next one of a pattern, a partner's favourite dish, or an order that it missed."""

    kind: Literal["order", "coming", "favourite", "overlooked"]
    dish: str
    key: int
    """Tells apart the facts of one kind: the order's id, or the tick in which the favourite was chosen."""
    order: Order | None = None


class HiddenFacts:
    """Follows the frames of a game, and gives what is hidden from one seat."""

    def __init__(self, world: World, seat: int) -> None:
        self._book, self._seat = world.book, seat
        sources = world.book.sources.items()
        self._patterned = [name for name, each in sources if each.patterns and not each.is_shown_to(seat)]
        self._coming: tuple[Draws | None, list[Fact]] = None, []
        self._favourites: dict[int, Fact] = {}
        self._overlooked: dict[int, list[int]] = {}

    def note(self, tick: int, seat: int, note: Note) -> None:
        """Take in a seat's note. One that is not as a proxy writes it is passed over."""
        if seat == self._seat:
            return
        if note.get("kind") == FAVOURITE and isinstance(dish := note.get("dish"), str):
            self._favourites[seat] = Fact("favourite", dish, tick)
        elif note.get("kind") == OVERLOOKED and isinstance(orders := note.get("orders"), list):
            self._overlooked[seat] = orders

    def at(self, state: State) -> tuple[Fact, ...]:
        """The facts that hold in this state of the whole kitchen, given the notes so far."""
        facts = list(self._favourites.values())
        for order in state.orders:
            if order.shown_to is not None and self._seat not in order.shown_to:
                facts.append(Fact("order", order.dish, order.id, order))
            elif any(order.id in missed for missed in self._overlooked.values()):
                facts.append(Fact("overlooked", order.dish, order.id, order))
        if self._patterned and state.draws and state.draws != self._coming[0]:
            coming = (self._book.coming(state.draws, name) for name in self._patterned)
            self._coming = state.draws, [Fact("coming", order.dish, order.id, order) for order in coming]
        return (*facts, *self._coming[1])


def accuracy_of(plan: Mapping[str, Any], facts: tuple[Fact, ...]) -> float:
    """How far a plan, as JSON data, acts on these facts: from 0 to 1.

    A plan acts on an unseen order by having it in `heard`, on the next one in `expected`, on a favourite by
    putting it first in `priorities`, and on an overlooked order by naming it in `tell`. The number that it
    gets right is divided by the number of facts or of its guesses, whichever is greater, so that naming every
    dish does not pay.
    """
    kinds = {fact.kind for fact in facts}
    guessed = Counter((kind, dish) for kind, dish in guesses_of(plan) if kind in kinds)
    right = guessed & Counter((fact.kind, fact.dish) for fact in facts)
    return right.total() / max(len(facts), guessed.total())


def guesses_of(plan: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The kind and the dish of each fact that a plan acts on."""
    guesses = [("order", each.get("dish")) for each in _listed(plan, "heard") if isinstance(each, Mapping)]
    guesses += [("favourite", dish) for dish in _listed(plan, "priorities")[:1]]
    guesses += [("overlooked", dish) for dish in _listed(plan, "tell")]
    guesses += [("coming", plan["expected"])] if plan.get("expected") else []
    return [(kind, str(dish)) for kind, dish in guesses]


def _listed(plan: Mapping[str, Any], field: str) -> list[Any]:
    return list(value) if isinstance(value := plan.get(field), list | tuple) else []
