"""What a proxy says of the orders that only it can see: new ones, slips of the tongue, and chatter."""

from collections import deque
from random import Random

from coplay.human_input.proxy.phrases import News
from coplay.human_input.proxy.talk_settings import TalkSettings
from coplay.human_input.proxy.wording import ProxyWording
from coplay.match.view import View
from coplay.teamwork.messages import Message
from coplay.worlds.state import Order
from coplay.worlds.world import World


class OrderTalk:
    """Tells of each private order once, and follows up with its correction or its cancellation."""

    def __init__(self, settings: TalkSettings, voice: ProxyWording, world: World, rng: Random) -> None:
        self._wording, self._world, self._rng = voice, world, rng
        can_correct = settings.speech == "text" and settings.phrases.correction
        self._misspeaks = settings.misspeaks if can_correct else 0
        self._told: set[int] = set()
        self._last_dish = ""
        self._owed: deque[tuple[News, Order, str]] = deque(maxlen=8)

    def watch(self, view: View) -> None:
        """Take in a view's events."""
        for event in view.events:
            if event.kind == "cancelled" and event.order and event.order.id in self._told:
                self._owed.append(("cancelled", event.order, self._other(event.order)))
                self._last_dish = ""

    def news(self, view: View) -> Message | None:
        """The next thing that its partners should hear, if any."""
        if self._owed:
            return self._wording.telling(*self._owed.popleft(), view)
        private = [order for order in view.state.orders if order.shown_to is not None]
        order = next((order for order in private if order.id not in self._told), None)
        if order is None:
            return None
        self._told = {order.id} | self._told.intersection(each.id for each in private)
        again, self._last_dish = order.dish == self._last_dish, order.dish
        news: News = "booking" if order.opened > view.now else "order"
        other = self._other(order)
        if self._misspeaks and other != order.dish and self._rng.random() < self._misspeaks:
            self._owed.append(("correction", order, other))
            return self._wording.telling(news, order._replace(dish=other), order.dish, view)
        return self._wording.telling("again" if again and news == "order" else news, order, other, view)

    def chatter(self, view: View) -> Message | None:
        """A remark on a dish that is drawn by chance, and so says nothing of the orders."""
        sources = self._world.book.sources
        private = [name for name, source in sources.items() if source.shown_to is not None]
        source = self._rng.choice(private) if private else ""
        dishes = sources[source].dishes if source else tuple(self._world.kitchen.dishes)
        order = Order(0, self._rng.choice(dishes), 0, source=source)
        return self._wording.telling("chatter", order, self._other(order), view)

    def _other(self, order: Order) -> str:
        """Another dish that might have been ordered."""
        source = self._world.book.sources.get(order.source)
        others = [
            dish for dish in (source.dishes if source else self._world.kitchen.dishes) if dish != order.dish
        ]
        if len(others) > 1:
            return self._rng.choice(others)
        return others[0] if others else order.dish
