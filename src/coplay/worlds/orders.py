"""When orders are booked, open and end, and which dish each is for."""

from collections.abc import Sequence
from typing import TypeVar

from coplay.files.frozen import FrozenDict, Sealed
from coplay.worlds.choices import raw_in
from coplay.worlds.kitchen import Kitchen, OrderSource
from coplay.worlds.rng import derive
from coplay.worlds.state import Draws, Event, Order

T = TypeVar("T")
NEVER = 1 << 62
_FINE = 1 << 20
"""The steps in which a share is drawn."""


class OrderBook(Sealed):
    """A kitchen's order sources. The n-th order of a source depends on the seed and on n alone."""

    def __init__(self, kitchen: Kitchen) -> None:
        self._dishes = kitchen.dishes
        self._raw = FrozenDict((dish, raw_in(kitchen, dish)) for dish in kitchen.dishes)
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
        for order in self._rebooked(tick, orders, draws.seed) if draws else orders:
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
            alarms += [when for order in still if (when := self._change(seed, order)[0]) > tick]
        alarms += [order.opened if order.opened > tick else order.due or NEVER for order in still]
        return orders if list(orders) == still else tuple(still), draws, min(alarms)

    def placed(self, order: Order) -> int:
        """The tick in which an order was placed: that of its booking, or else of its opening.

        A booking that has been moved counts as placed its source's `notice` before it opens.
        """
        return order.opened - (self.sources[order.source].notice if order.source in self.sources else 0)

    def coming(self, draws: Draws, name: str) -> Order:
        """A source's next order, as it would be if it were placed in tick 0."""
        index = list(self.sources).index(name)
        return self._draw(draws.seed, index, name, draws.counts[index], 0)

    def _draw(self, seed: int, index: int, name: str, count: int, tick: int) -> Order:
        source = self.sources[name]
        dish = self._dish(seed, name, count)
        spec, opened = self._dishes[dish], tick + source.notice
        # Each source numbers its own orders, so that no gap in the ids betrays a private one.
        number = count * len(self.sources) + index
        run, turn = divmod(count, len(source.patience))
        share = _shuffled(source.patience, seed, "patience", name, run)[turn]
        due = opened + (max(1, round(spec.deadline * share)) if spec.deadline else NEVER)
        return Order(
            number, dish, spec.pays, opened, due, source.seats if count >= source.shown_first else None, name
        )

    def _dish(self, seed: int, name: str, count: int) -> str:
        source = self.sources[name]
        if source.patterns:
            pattern = source.patterns[derive(seed, "pattern", name) % len(source.patterns)]
            letter = sorted(set(pattern)).index(pattern[count % len(pattern)])
            return _shuffled(source.dishes, seed, "letters", name)[letter]
        if count < min(source.shown_first, len(source.dishes)):
            left, shown = _shuffled(source.dishes, seed, "shown", name), set[str]()
            for _ in range(count + 1):
                left.remove(dish := max(left, key=lambda each: len(self._raw[each] - shown)))
                shown |= self._raw[dish]
            return dish
        return source.dishes[derive(seed, "orders", name, count) % len(source.dishes)]

    def _change(self, seed: int, order: Order) -> tuple[int, int]:
        """The tick in which a booking changes, or NEVER, and a number that decides how."""
        source = self.sources.get(order.source)
        if source is None or not source.changed:
            return NEVER, 0
        rest, whether = divmod(derive(seed, "changed", order.source, order.id), _FINE)
        if whether >= source.changed * _FINE:
            return NEVER, 0
        how, when = divmod(rest, 1 + 13 * source.notice // 20)
        placed = _arrival(seed, order.source, source, order.id // len(self.sources))
        return placed + 1 + source.notice // 5 + when, how

    def _rebooked(self, tick: int, orders: tuple[Order, ...], seed: int) -> list[Order]:
        """The orders after the changes of this tick. A booking is never moved to open at once."""
        after = list(orders)
        for index, order in enumerate(after):
            when, how = self._change(seed, order)
            if when != tick or order.opened <= tick:
                continue
            source, (which, kind) = self.sources[order.source], divmod(how, 4)
            later = [
                at
                for at, each in enumerate(after)
                if each.source == order.source and each.opened > order.opened
            ]
            if kind == 0 and later:
                other = after[later[0]]
                after[index], after[later[0]] = _moved(order, other.opened), _moved(other, order.opened)
            elif kind == 1:
                after[index] = _moved(
                    order, tick + 1 + source.notice // 10 + which % (1 + source.notice // 2)
                )
            elif others := [dish for dish in source.dishes if dish != order.dish]:
                dish = others[which % len(others)]
                after[index] = order._replace(dish=dish, pays=self._dishes[dish].pays)
        return after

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
        if source.changed:  # A change of time must not move it.
            placed, life = _arrival(seed, order.source, source, order.id // len(self.sources)), source.notice
        return placed + 1 + life // 5 + when % (1 + 3 * life // 10)


def _moved(order: Order, opens: int) -> Order:
    return order._replace(opened=opens, due=order.due and order.due + opens - order.opened)


def _shuffled(options: Sequence[T], seed: int, *purpose: str | int) -> list[T]:
    return [options[at] for at in sorted(range(len(options)), key=lambda at: derive(seed, *purpose, at))]


def _arrival(seed: int, name: str, source: OrderSource, count: int) -> int:
    """The tick in which a timed source places its order of this number."""
    late = derive(seed, "spread", name, count) % (source.spread + 1) if source.spread else 0
    return min(source.slots) + count * (source.every or 0) + late
