"""What an agent reports unasked: side effects of its work, and orders that its partners cannot see."""

from collections.abc import Iterable

from coplay.agents.teammate.outbox import Outbox, joined
from coplay.agents.teammate.ownership import Ownership
from coplay.language.wording import item_words, name_words
from coplay.match.view import View
from coplay.teamwork.messages import Message
from coplay.teamwork.reported_orders import report_of
from coplay.worlds.state import BURNT, PLATE, Item, Order, Pos
from coplay.worlds.world import World


class SideEffects:
    def __init__(self, world: World, ownership: Ownership, out: Outbox) -> None:
        self._world, self._ownership, self._out = world, ownership, out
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
            elif mine and kind == "binned" and (owner := self._ownership.owner_of(item)) is not None:
                self._report(self._out.line("binned", name=_named(item)), view, owner)
            elif mine and kind == "wrong":
                cost = f" It cost {-points}." if points else ""
                self._report(self._out.line("served_wrong", name=_named(item), cost=cost), view)
            elif kind == "fire" and self._filled.get(pos):
                self._report(self._out.line("my_fire", name=joined(map(name_words, item.mix))), view)

    def call_out(self, order: Order) -> None:
        if order.shown_to is not None:
            self._out.say(self._telling("order_for_some", order), "everything")

    def remind(self, dishes: Iterable[str], view: View) -> None:
        """Tell of the oldest open order for each of these dishes that it has not yet told of."""
        self._reminded &= {order.id for order in view.state.orders}
        for dish in dishes:
            untold = (
                each for each in view.state.orders if each.dish == dish and each.id not in self._reminded
            )
            order = next(untold, None)
            if order and self._out.volunteer(self._telling("order_reminder", order), view.now, urgent=True):
                self._reminded.add(order.id)

    def _telling(self, line: str, order: Order) -> Message:
        return report_of(
            order.dish, order.due, self._out.line(line, dish=item_words(order.dish, self._world))
        )

    def _report(self, text: str, view: View, to: int | None = None) -> None:
        self._out.volunteer(Message("inform", text, to=to), view.now)


def _named(item: Item) -> str:
    names = [part.name if part.name != BURNT else "burnt food" for part in item.parts]
    return joined(map(name_words, names if item.name == PLATE and names else [item.name]))
