"""Orders that only a partner can see, learned of from its words or from its work."""

from collections.abc import Iterable

from coplay.agents.planners.plan import MAX_LIST, HeardOrder
from coplay.agents.planners.question import Question, Said
from coplay.language.grammar import Reading
from coplay.teamwork.reported_orders import UNDATED_TICKS
from coplay.worlds.kitchen import OrderSource
from coplay.worlds.tasks import Task, covers, parse_task
from coplay.worlds.world import World

MARGIN_TICKS = 8


def unseen_dishes(world: World, seat: int) -> dict[str, OrderSource]:
    """The dishes that can be ordered without this seat seeing it, each with its source."""
    sources = world.book.sources.values()
    return {dish: each for each in sources if not each.is_shown_to(seat) for dish in each.dishes}


def heard_orders(
    world: World, question: Question, reports: Iterable[tuple[Said, Reading]], wary: bool
) -> list[HeardOrder]:
    """Those of the last plan, and those that the messages report, with a margin if `wary`."""
    heard = list(question.last.heard if question.last else ())
    for message, reading in reports:
        if reading.task is None or reading.meaning not in ("order", "no_order"):
            continue
        dish = reading.task.thing
        if reading.meaning == "no_order":
            heard = [order for order in heard if order.dish != dish]
            continue
        due = _due(world, question.seat, dish, message.tick)
        if reading.ticks is not None:
            due = min(due, message.tick + reading.ticks)
        heard = [
            order
            for order in heard
            if order.dish == dish or not _is_rival(world, question, order, dish, message.tick)
        ]
        known = _known(world, question, heard, dish, due, since=message.tick)
        if due > question.tick:
            heard += [HeardOrder(dish=dish, due=max(0, due - wary * MARGIN_TICKS))] * (reading.times - known)
    return heard[-MAX_LIST:]


def seems_to_know(world: World, question: Question, chef: int) -> tuple[str, ...]:
    """The unseen dishes that would explain what a partner is at, if no order that we could see would."""
    unseen, partner = unseen_dishes(world, question.seat), question.chefs[chef]
    if not unseen or not partner.work or partner.doing != partner.work[-1]:
        return ()
    task = parse_task(partner.doing, world)
    if task.verb not in ("prep", "cook"):
        return ()
    fits = [dish for dish in world.kitchen.dishes if covers(Task("make", dish), task, world)]
    seen = {
        dish
        for source in world.book.sources.values()
        if source.is_shown_to(question.seat)
        for dish in source.dishes
    }
    if not seen.isdisjoint(fits):
        return ()
    return tuple(dish for dish in fits if dish in unseen and unseen[dish].is_shown_to(chef))[:MAX_LIST]


def inferred_order(world: World, question: Question, heard: list[HeardOrder], dish: str) -> list[HeardOrder]:
    """An order for this dish, unless none can be open, or the latest of its source is known or filled."""
    source, tick = unseen_dishes(world, question.seat)[dish], question.tick
    due = _due(world, question.seat, dish, tick)
    opened = due - _deadline(world, dish)
    known = any(
        order.dish == dish or _is_rival(world, question, order, dish, tick)
        for order in (*heard, *question.told)
    )
    filled = any(each.kind == "served_unseen" and each.tick >= opened for each in question.outcomes)
    return [] if known or filled or not min(source.slots) <= tick < due else [HeardOrder(dish=dish, due=due)]


def _is_rival(world: World, question: Question, order: HeardOrder, dish: str, tick: int) -> bool:
    """Whether `order` and one for this dish would both be the latest of a source that sends one at a time."""
    unseen = unseen_dishes(world, question.seat)
    if unseen.get(order.dish) is not unseen[dish] or not unseen[dish].every:
        return False
    return 0 <= _due(world, question.seat, order.dish, tick) - (order.due or 0) <= MARGIN_TICKS


def _deadline(world: World, dish: str) -> int:
    return world.kitchen.dishes[dish].deadline or UNDATED_TICKS


def _due(world: World, seat: int, dish: str, tick: int) -> int:
    """The latest that an order which was open in this tick can be due."""
    source = unseen_dishes(world, seat)[dish]
    first = min(source.slots)
    if source.every and tick >= first:
        tick -= (tick - first) % source.every
    return tick + _deadline(world, dish)


def _known(world: World, question: Question, heard: list[HeardOrder], dish: str, due: int, since: int) -> int:
    """How many such orders are old news: known with much the same deadline, or served since a tick."""
    leeway = _deadline(world, dish) // 3
    same = (order for order in (*heard, *question.told) if order.dish == dish)
    served = (each for each in question.outcomes if each.kind == "served_unseen" and each.what == dish)
    return sum(abs((order.due or due) - due) <= leeway for order in same) + sum(
        each.tick >= since for each in served
    )
