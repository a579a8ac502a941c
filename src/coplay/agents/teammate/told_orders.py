"""The orders that an agent has been told of, and what it says to them."""

from collections import Counter

from coplay.agents.planning.plan import Plan
from coplay.agents.teammate.directions import Directions
from coplay.agents.teammate.outbox import Outbox
from coplay.language.wording import item_words, name_words
from coplay.match.view import View
from coplay.teamwork.messages import Message
from coplay.teamwork.reported_orders import is_booked, served_unseen, still_wanted, unseen_dishes, with_report
from coplay.worlds.state import Order
from coplay.worlds.tasks import Task, foods_in
from coplay.worlds.world import World


class ToldOrders:
    """It confirms an order only if it is going to cook for it, and otherwise says why not."""

    def __init__(self, world: World, directions: Directions, out: Outbox) -> None:
        self._world, self._directions, self._out = world, directions, out
        self.typed: tuple[Order, ...] = ()
        """Those from typed messages. Those from free text are in the plan."""
        self._planned: tuple[str, ...] = ()

    def follow(self, view: View) -> None:
        if not (self.typed or self._planned):
            return
        served = served_unseen(view.events, view.seat, self._world)
        self.typed = still_wanted(self.typed, served, view.tick)
        self._planned = tuple(dish for dish in self._planned if dish not in served)

    def adopt(self, plan: Plan) -> list[str]:
        """Take in the plan that is now in force. Returns the dishes that it has newly heard of."""
        before, self._planned = Counter(self._planned), tuple(order.dish for order in plan.heard)
        return list(Counter(self._planned) - before)

    def dishes(self, view: View) -> list[str]:
        """The dish of each order that it knows of, those that it was told of first."""
        return [*self._planned, *(order.dish for order in (*self.typed, *view.state.orders))]

    def take(self, message: Message, dish: str, due: int | None, view: View) -> None:
        """Note an order that came in a typed message, or that a partner has confirmed."""
        self.typed = with_report(self.typed, dish, due, view.now, view.state, self._world)
        if view.teamwork.is_human(message.sender):
            self.confirm(message, dish, 1, view)

    def confirm(self, message: Message, dish: str, count: int, view: View) -> None:
        """Say what has become of an order that a message told of."""
        fields = {"dish": item_words(dish, self._world, count), "name": name_words(dish)}
        unseen = dish in unseen_dishes(self._world, view.seat)
        if dish not in self.dishes(view):
            cause = "it would be too late by now" if unseen else "I can see all its orders, and there is none"
        else:
            cause = self._directions.why_not(Task("make", dish), view, message.sender, now=False) or ""
        if cause:
            self._out.reply(message, "refuse", "order_refused", None, cause=cause, **fields)
        else:
            line = "booking_noted" if is_booked(self._world, dish) else "order_noted"
            self._out.reply(message, "answer", line if unseen else "order_seen", None, **fields)

    def drop(self, message: Message, dish: str, view: View) -> None:
        self.typed = still_wanted(self.typed, [dish], view.tick)
        self._out.reply(message, "answer", "order_dropped", name=name_words(dish))

    def unknown(self, message: Message, dish: str) -> None:
        self._out.reply(message, "answer", "order_unknown", dish=item_words(dish, self._world))

    def needing(self, task: Task, view: View) -> str | None:
        """The dish of the first known order that this task's thing is for."""
        fits = (dish for dish in self.dishes(view) if task.thing in (dish, *foods_in(self._world, dish)))
        return next(fits, None)
