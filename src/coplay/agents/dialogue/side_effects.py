"""What an agent reports unasked: side effects of its work, and orders that its partners cannot see."""

from collections.abc import Iterable

from coplay.agents.dialogue.outbox import Outbox, plain
from coplay.match.view import View
from coplay.teamwork.messages import Message
from coplay.teamwork.reported_orders import report_of
from coplay.worlds.state import PLATE, Item, Order, Pos

_REMEMBERED = 256


class SideEffects:
    def __init__(self, out: Outbox) -> None:
        self._out = out
        self._left_by: dict[int, int] = {}
        """By item id, the partner who last left it somewhere."""
        self._reminded: set[int] = set()
        self._filled: dict[Pos | None, bool] = {}
        """By cooker, whether this agent put the last thing in."""

    def follow(self, view: View) -> None:
        for kind, chef, pos, item, into, order, points in view.events:
            if kind == "ordered" and order:
                self.call_out(order)
            if item is None:
                continue
            mine = chef is not None and chef == view.chef
            if kind == "loaded" and into:
                self._filled[pos] = mine
            if not mine and chef is not None and kind in ("put", "loaded", "made", "plated"):
                self._left_by[(into or item).id] = chef
                if len(self._left_by) > _REMEMBERED:
                    del self._left_by[next(iter(self._left_by))]
            elif mine and kind == "binned":
                owners = (self._left_by.get(each.id) for each in (item, *item.parts))
                if (owner := next((each for each in owners if each is not None), None)) is not None:
                    self._report(f"I binned your {_named(item)}.", owner)
            elif mine and kind == "wrong":
                cost = f" It cost {-points}." if points else ""
                self._report(f"I served {_named(item)}, which filled no order.{cost}")
            elif kind == "fire" and self._filled.get(pos):
                self._report(f"The {plain(' and '.join(item.mix))} that I put on has caught fire.")

    def call_out(self, order: Order) -> None:
        if order.shown_to is not None:
            text = f"There is an order for {plain(order.dish)} that only some of us see."
            self._out.say(report_of(order.dish, order.due, text), "everything")

    def remind(self, dishes: Iterable[str], view: View) -> None:
        """Tell of the oldest open order for each of these dishes that it has not yet told of."""
        self._reminded &= {order.id for order in view.state.orders}
        for dish in dishes:
            untold = (
                each for each in view.state.orders if each.dish == dish and each.id not in self._reminded
            )
            if order := next(untold, None):
                self._reminded.add(order.id)
                self._out.say(report_of(dish, order.due, f"There is an order for {plain(dish)}."), "reports")

    def _report(self, text: str, to: int | None = None) -> None:
        self._out.say(Message("inform", text, to=to), "reports")


def _named(item: Item) -> str:
    names = [part.name if part.name != "burnt" else "burnt food" for part in item.parts]
    return plain(" and ".join(names) if item.name == PLATE else item.name)
