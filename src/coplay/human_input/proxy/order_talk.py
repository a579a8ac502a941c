"""What a proxy says of the orders that only it can see: new ones, changes, slips and chatter."""

from collections import deque
from random import Random

from coplay.human_input.proxy.phrases import News
from coplay.human_input.proxy.references import References
from coplay.human_input.proxy.talk_settings import TalkSettings
from coplay.human_input.proxy.wording import ProxyWording
from coplay.match.view import View
from coplay.teamwork.messages import Message
from coplay.worlds.state import Order
from coplay.worlds.world import World


class OrderTalk:
    """Tells of each private order once, and follows up with whatever has since become untrue."""

    def __init__(self, settings: TalkSettings, voice: ProxyWording, world: World, rng: Random) -> None:
        self._wording, self._world, self._rng = voice, world, rng
        self._references = References(settings, world, rng)
        can_correct = settings.speech == "text" and settings.phrases.correction
        self._misspeaks = settings.misspeaks if can_correct else 0
        self._told: dict[int, Order] = {}
        """Each private order as it was last told, by its id."""
        self._slip: int | None = None
        self._last_dish = ""
        self._called_off: deque[Order] = deque(maxlen=8)

    def watch(self, view: View) -> None:
        """Take in a view's events."""
        for event in view.events:
            if event.kind == "cancelled" and event.order and event.order.id in self._told:
                self._called_off.append(event.order)
                self._last_dish = ""

    def news(self, view: View) -> Message | None:
        """The next thing that its partners should hear, if any."""
        if self._called_off:
            order = self._called_off.popleft()
            words = {"guest": self._references.guest_of(order)}
            return self._wording.telling("cancelled", order, self._other(order), view, words)
        private = [order for order in view.state.orders if order.shown_to is not None]
        untold = [order for order in private if self._told.get(order.id) != order]
        if not untold:
            return None
        self._told = {order.id: self._told[order.id] for order in private if order.id in self._told}
        if changed := [order for order in untold if order.id in self._told]:
            return self._change(changed, view)
        order = untold[0]
        again, self._last_dish = order.dish == self._last_dish, order.dish
        news: News = "booking" if order.opened > view.now else "order"
        other = self._other(order)
        if self._misspeaks and other != order.dish and self._rng.random() < self._misspeaks:
            self._slip = order.id
            return self._tell(news, order._replace(dish=other), order.dish, view)
        return self._tell("again" if again and news == "order" else news, order, other, view)

    def chatter(self, view: View) -> Message | None:
        """A remark on a dish that is drawn by chance, and so says nothing of the orders."""
        sources = self._world.book.sources
        private = [name for name, source in sources.items() if source.shown_to is not None]
        source = self._rng.choice(private) if private else ""
        dishes = sources[source].dishes if source else tuple(self._world.kitchen.dishes)
        order = Order(0, self._rng.choice(dishes), 0, source=source)
        if words := self._references.of_regular(order.dish):
            return self._wording.telling("regular", order, self._other(order), view, words)
        words = self._references.of_chatter(order.dish)
        return self._wording.telling("chatter", order, self._other(order), view, words)

    def _change(self, changed: list[Order], view: View) -> Message | None:
        order, told = changed[0], self._told[changed[0].id]
        if order.dish != told.dish:
            news: News = "correction" if order.id == self._slip else "changed"
            self._slip = None
            return self._tell(news, told._replace(dish=order.dish), told.dish, view)
        swapped = (each for each in changed if each.opened == told.opened)
        if other := next(swapped, None):
            self._told |= {order.id: order, other.id: other._replace(dish=self._told[other.id].dish)}
            words = {"guest": self._references.guest_of(order), "who": self._references.guest_of(other)}
            return self._wording.telling("swapped", order, other.dish, view, words)
        return self._tell("moved", order, self._other(order), view)

    def _tell(self, news: News, order: Order, other: str, view: View) -> Message | None:
        self._told[order.id] = order
        bookings = [each for each in self._told.values() if each.opened > view.now]
        return self._wording.telling(
            news, order, other, view, self._references.of_order(order, bookings, view.now)
        )

    def _other(self, order: Order) -> str:
        """Another dish that might have been ordered."""
        source = self._world.book.sources.get(order.source)
        others = [
            dish for dish in (source.dishes if source else self._world.kitchen.dishes) if dish != order.dish
        ]
        if len(others) > 1:
            return self._rng.choice(others)
        return others[0] if others else order.dish
