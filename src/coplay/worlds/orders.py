"""When orders open and run out, and which dish each is for."""

from coplay.files.frozen import FrozenDict, Sealed
from coplay.worlds.kitchen import Kitchen
from coplay.worlds.rng import derive
from coplay.worlds.state import Draws, Event, Order

NEVER = 1 << 62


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
        """The orders open at `tick`, the draws after them and the next tick of a change. Adds the events."""
        if not self.sources:
            return orders, draws, NEVER
        still = []
        for order in orders:
            if order.due is not None and order.due <= tick:
                cost = self.sources[order.source].expired_cost if order.source else 0
                events.append(Event("expired", order=order, points=-cost))
            else:
                still.append(order)
        alarm = NEVER
        if draws is not None:
            counts = list(draws.counts)
            for index, (name, source) in enumerate(self.sources.items()):
                if source.every:
                    first = min(source.slots)
                    arrived = max(0, (tick - first) // source.every + 1)
                    missing = arrived - counts[index]
                    alarm = min(alarm, first + arrived * source.every)
                else:
                    missing = sum(slot <= tick for slot in source.slots) - sum(
                        o.source == name for o in still
                    )
                    alarm = min([alarm, *(slot for slot in source.slots if slot > tick)])
                for _ in range(missing):
                    still.append(self._draw(draws.seed, index, name, counts[index], tick))
                    events.append(Event("ordered", order=still[-1]))
                    counts[index] += 1
            draws = Draws(draws.seed, tuple(counts))
        alarm = min([alarm, *(order.due for order in still if order.due is not None)])
        return orders if list(orders) == still else tuple(still), draws, alarm

    def _draw(self, seed: int, index: int, name: str, count: int, tick: int) -> Order:
        source = self.sources[name]
        dish = source.dishes[derive(seed, "orders", name, count) % len(source.dishes)]
        spec = self._dishes[dish]
        # Each source numbers its own orders, so that no gap in the ids betrays a private one.
        number = count * len(self.sources) + index
        return Order(number, dish, spec.pays, tick, tick + (spec.deadline or NEVER), source.seats, name)
