"""Orders that a seat cannot see, and has been told of or has inferred."""

from collections.abc import Iterable, Sequence

from coplay.teamwork.messages import Message
from coplay.worlds.state import Event, Order, State
from coplay.worlds.tasks import Task
from coplay.worlds.world import World

MOST_REPORTED = 16
UNDATED_TICKS = 400
"""How long a reported order is kept, if neither the report nor the menu gives a deadline."""


def report_of(dish: str, due: int | None, text: str = "") -> Message:
    """The message that tells of an order for this dish, due in this tick if that is known."""
    return Message("inform", text, str(Task("make", dish)), value=due)


def reported_dish(message: Message, task: Task | None) -> str | None:
    """The dish whose order a message tells of, if it tells of one. `task` is the message's own."""
    return task.thing or None if message.kind == "inform" and task and task.verb == "make" else None


def assumed_order(world: World, number: int, dish: str, due: int | None, since: int) -> Order:
    """An order to cook for, heard of in tick `since`. Give each its own `number`: no real one has its id."""
    menu = world.kitchen.dishes[dish]
    due = since + (menu.deadline or UNDATED_TICKS) if due is None else due
    return Order(-1 - number, dish, menu.pays, since, due)


def with_report(
    orders: tuple[Order, ...], dish: str, due: int | None, now: int, seen: State, world: World
) -> tuple[Order, ...]:
    """These orders with one more that is reported in tick `now`, unless it is over, known or in `seen`."""
    known = any(order.dish == dish and due in (None, order.due) for order in (*orders, *seen.orders))
    if known or (due is not None and due <= now):
        return orders
    number = max((-order.id for order in orders), default=0)
    return (*orders, assumed_order(world, number, dish, due, now))[-MOST_REPORTED:]


def served_unseen(events: Iterable[Event], seat: int, world: World) -> list[str]:
    """The dishes that went to a window for no order that this seat can see."""
    return [
        world.dish_of.get(event.item.mix, "")
        for event in events
        if event.item
        and event.kind in ("served", "wrong")
        and not (event.order and (event.order.shown_to is None or seat in event.order.shown_to))
    ]


def still_wanted(orders: Sequence[Order], served: Iterable[str], tick: int) -> tuple[Order, ...]:
    """These orders, less one for each dish in `served`, and less those that have run out by this tick."""
    still = list(orders)
    for dish in served:
        if filled := next((order for order in still if order.dish == dish), None):
            still.remove(filled)
    return tuple(order for order in still if order.due is None or order.due > tick)
