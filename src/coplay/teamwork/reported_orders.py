"""Orders that a seat cannot see, and has been told of or has inferred."""

from collections.abc import Iterable, Sequence

from coplay.teamwork.messages import Message
from coplay.worlds.kitchen import OrderSource
from coplay.worlds.state import Event, Order, State
from coplay.worlds.tasks import Task
from coplay.worlds.world import World

MOST_REPORTED = 16
BOOKING_LEAD_TICKS = 100
"""Work on a reported booking begins so long before it runs out."""
UNDATED_TICKS = 400
"""How long a reported order is kept, if neither the report nor the menu gives a deadline."""
_TO_COME = -1_000_000
"""An id that no other order has."""


def report_of(dish: str, due: int | None, text: str = "") -> Message:
    """The message that tells of an order for this dish, due in this tick if that is known."""
    return Message("inform", text, str(Task("make", dish)), value=due)


def reported_dish(message: Message, task: Task | None) -> str | None:
    """The dish whose order a message tells of, if it tells of one. `task` is the message's own."""
    return task.thing or None if message.kind == "inform" and task and task.verb == "make" else None


def assumed_order(world: World, number: int, dish: str, due: int | None, since: int) -> Order:
    """An order to cook for, heard of in tick `since`. Give each its own `number`: no real one has its id.

    A booking never opens, since the real order takes its place when it is shown.
    """
    menu, notice = world.kitchen.dishes[dish], _notice(world, dish)
    due = since + notice + (menu.deadline or UNDATED_TICKS) if due is None else due
    return Order(-1 - number, dish, menu.pays, due if notice else since, due)


def order_to_come(world: World, dish: str) -> Order:
    """An order that has not been placed yet, so that its dish is made ready and not served."""
    return Order(_TO_COME, dish, world.kitchen.dishes[dish].pays, world.ticks, world.ticks + 1)


def timely(orders: tuple[Order, ...], tick: int) -> tuple[Order, ...]:
    """These reported orders, less the bookings that are so far off that their dishes would be in the way."""
    return tuple(each for each in orders if each.opened - tick <= BOOKING_LEAD_TICKS)


def is_booked(world: World, dish: str) -> bool:
    """Whether the private orders for this dish are bookings."""
    return _notice(world, dish) > 0


def takes_turns(world: World, dish: str, other: str) -> bool:
    """Whether private orders for these dishes come one at a time, so that two cannot both be open."""
    sources = [each for each in world.book.sources.values() if each.shown_to and dish in each.dishes]
    return len(sources) == 1 and sources[0].is_serial and other in sources[0].dishes


def _notice(world: World, dish: str) -> int:
    private = (source for source in world.book.sources.values() if source.shown_to and dish in source.dishes)
    return min((source.notice for source in private), default=0)


def is_unveiled(event: Event, seat: int, world: World) -> bool:
    """Whether the event is the opening of a booking that this seat could not see."""
    source = world.book.sources.get(event.order.source) if event.kind == "ordered" and event.order else None
    return source is not None and source.notice > 0 and not source.is_shown_to(seat)


def with_report(
    orders: tuple[Order, ...], dish: str, due: int | None, now: int, seen: State, world: World, count: int = 1
) -> tuple[Order, ...]:
    """These orders with `count` more that are reported in tick `now`, unless over, known or in `seen`."""
    known = any(order.dish == dish and due in (None, order.due) for order in (*orders, *seen.orders))
    if known or (due is not None and due <= now):
        return orders
    number = max((-order.id for order in orders), default=0)
    return (*orders, *(assumed_order(world, number + n, dish, due, now) for n in range(count)))[
        -MOST_REPORTED:
    ]


def served_unseen(events: Iterable[Event], seat: int, world: World) -> list[str]:
    """The dishes whose reported orders these events settle.

    Such a dish was served for no order that this seat sees, or its booking was shown, or a partner threw away
    a plate that could only have been for it.
    """
    dishes = []
    for event in events:
        order = event.order
        seen = order is not None and (order.shown_to is None or seat in order.shown_to)
        if order and is_unveiled(event, seat, world):
            dishes.append(order.dish)
        elif event.item and event.kind in ("served", "wrong") and not seen:
            dishes.append(world.dish_of.get(event.item.mix, ""))
        elif event.item and event.kind == "binned" and event.chef != seat and event.item.mix:
            fits = [dish for mix, dish in world.dish_of.items() if set(event.item.mix) <= set(mix)]
            dishes += fits if len(fits) == 1 else []
    return dishes


def still_wanted(orders: Sequence[Order], served: Iterable[str], tick: int) -> tuple[Order, ...]:
    """These orders, less one for each dish in `served`, and less those that have run out by this tick."""
    still = list(orders)
    for dish in served:
        if filled := next((order for order in still if order.dish == dish), None):
            still.remove(filled)
    return tuple(order for order in still if order.due is None or order.due > tick)


def unseen_dishes(world: World, seat: int) -> dict[str, OrderSource]:
    """The dishes that can be ordered or booked without this seat seeing it, each with its source."""
    sources = world.book.sources.values()
    return {dish: each for each in sources if not each.is_shown_to(seat) for dish in each.dishes}
