"""When orders are booked, open and end, and which dish each is for."""

from coplay.files.frozen import FrozenDict, Sealed
from coplay.worlds.kitchen import Kitchen, OrderSource
from coplay.worlds.rng import derive
from coplay.worlds.state import Draws, Event, Order

NEVER = 1 << 62
_FINE = 1 << 20
"""The steps in which a share is drawn."""


class OrderBook(Sealed):
    """A kitchen's order sources. The n-th order of a source depends on the seed and on n alone."""

    def __init__(self, kitchen: Kitchen) -> None:
        self._dishes = kitchen.dishes
        sources = {
            name: source.model_copy(
                update={
                    "dishes": source.dishes or tuple(kitchen.dishes),
                    "every": source.every if source.shown_to else kitchen.order_every or source.every,
                }
            )
            for name, source in kitchen.orders.items()
        }
        self.sources = FrozenDict(sources)
        dishes = () if self.sources else kitchen.dishes.items()
        self.standing = tuple(Order(number, name, dish.pays) for number, (name, dish) in enumerate(dishes))
        self._sealed = True

    def update(
        self, tick: int, orders: tuple[Order, ...], draws: Draws | None, events: list[Event]
    ) -> tuple[tuple[Order, ...], Draws | None, int]:
        """The orders that stand at `tick`, the draws after them and the next tick of a change.

        Adds the events. With no `draws`, as in a seat's view, no order comes and none is called off.
        """
        if not self.sources:
            return orders, draws, NEVER
        still = []
        for order in orders:
            if order.due is not None and order.due <= tick:
                cost = self.sources[order.source].expired_cost if order.source else 0
                events.append(Event("expired", order=order, points=-cost))
            elif draws is not None and self._called_off(draws.seed, order) <= tick:
                events.append(Event("cancelled", order=order))
            elif order.opened == tick and order.source and self.sources[order.source].notice:
                still.append(order._replace(shown_to=None))
                events.append(Event("ordered", order=still[-1]))
            else:
                still.append(order)
        alarms = [NEVER]
        if draws is not None:
            seed, counts = draws.seed, list(draws.counts)
            for index, (name, source) in enumerate(self.sources.items()):
                if source.every:
                    arrived = counts[index]
                    while (coming := _arrival(seed, name, source, arrived)) <= tick:
                        arrived += 1
                    missing = arrived - counts[index]
                    alarms.append(coming)
                else:
                    missing = sum(slot <= tick for slot in source.slots) - sum(
                        order.source == name for order in still
                    )
                    alarms += [slot for slot in source.slots if slot > tick]
                for _ in range(missing):
                    still.append(self._draw(seed, index, name, counts[index], tick))
                    events.append(Event("booked" if source.notice else "ordered", order=still[-1]))
                    counts[index] += 1
            draws = Draws(seed, tuple(counts))
            alarms += [self._called_off(seed, order) for order in still]
        alarms += [order.opened if order.opened > tick else order.due or NEVER for order in still]
        return orders if list(orders) == still else tuple(still), draws, min(alarms)

    def placed(self, order: Order) -> int:
        """The tick in which an order was placed: that of its booking, or else of its opening."""
        return order.opened - (self.sources[order.source].notice if order.source in self.sources else 0)

    def _draw(self, seed: int, index: int, name: str, count: int, tick: int) -> Order:
        source = self.sources[name]
        dish = source.dishes[derive(seed, "orders", name, count) % len(source.dishes)]
        spec, opened = self._dishes[dish], tick + source.notice
        # Each source numbers its own orders, so that no gap in the ids betrays a private one.
        number = count * len(self.sources) + index
        return Order(number, dish, spec.pays, opened, opened + (spec.deadline or NEVER), source.seats, name)

    def _called_off(self, seed: int, order: Order) -> int:
        """The tick in which an order is cancelled: from a fifth to a half of the way to its end, or NEVER."""
        source = self.sources.get(order.source)
        if source is None or not source.cancelled or order.due is None:
            return NEVER
        when, whether = divmod(derive(seed, "cancelled", order.source, order.id), _FINE)
        if whether >= source.cancelled * _FINE:
            return NEVER
        placed = self.placed(order)
        life = order.due - placed
        return placed + 1 + life // 5 + when % (1 + 3 * life // 10)


def _arrival(seed: int, name: str, source: OrderSource, count: int) -> int:
    """The tick in which a timed source places its order of this number."""
    late = derive(seed, "spread", name, count) % (source.spread + 1) if source.spread else 0
    return min(source.slots) + count * (source.every or 0) + late
