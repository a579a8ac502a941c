"""Which open orders a partner does not know of, among those that cannot be made without it."""

from functools import lru_cache

from coplay.agents.planning.builtin.blind_spots import chance_missed
from coplay.agents.planning.builtin.goals import equipment_in_room, raw_foods, things_in
from coplay.agents.planning.question import Question, SeenChef, SeenOrder
from coplay.worlds.state import Pos
from coplay.worlds.tasks import foods_in
from coplay.worlds.world import World

IDLE_TICKS = 6
"""A partner who stands this long with empty hands has nothing in mind."""
LIKELY = 0.65
LEAST_LEFT = 0.55
"""With less than this share of an order's time left, telling of it would only cost the partner time."""


def unnoticed_dishes(world: World, question: Question) -> tuple[str, ...]:
    """The dishes of the orders that are worth a message.

    Such an order needs a food that only a partner can make, none has been begun, and the team has not been
    told. Besides, partners cannot see it, or one has stood idle or begun a later order since it opened, or
    they stood in a way in which they have missed orders before.
    """
    if question.chef is None:
        return ()
    mine = question.chefs[question.chef].pos
    orders = [order for order in question.orders if order.due and _left_to_others(world, mine, order.dish)]
    waiting = _not_begun(world, question, mine, orders)
    newest_begun = max((order.opened for order in orders if order not in waiting), default=-1)
    last_told = max((order.told for order in question.orders if order.told is not None), default=-1)
    partners = [chef for index, chef in enumerate(question.chefs) if index != question.chef]
    dishes = []
    for order in waiting:
        due = order.due or 0
        if order.told is not None or due - question.tick < LEAST_LEFT * (due - order.opened):
            continue
        passed_over = order.opened < newest_begun and question.tick - last_told > IDLE_TICKS
        idle = any(_stands_by(partner, order, question.tick, last_told) for partner in partners)
        if (
            order.private
            or passed_over
            or idle
            or chance_missed(world, question.history, order.opened) > LIKELY
        ):
            dishes.append(order.dish)
    return tuple(dict.fromkeys(dishes))


def can_make_alone(world: World, cell: Pos, dish: str) -> bool:
    """Whether a chef on this cell can get every part of the dish with no help."""
    return not _left_to_others(world, cell, dish)


def _stands_by(partner: SeenChef, order: SeenOrder, tick: int, last_told: int) -> bool:
    """One who has not moved since the last message may still be reading it."""
    stood = min(partner.still, tick - order.opened)
    return partner.holds is None and stood >= IDLE_TICKS and tick - partner.still > last_told + 2


def _not_begun(world: World, question: Question, mine: Pos, orders: list[SeenOrder]) -> list[SeenOrder]:
    """The orders that are left when each thing in the kitchen is given to the first one that it fits."""
    waiting = sorted(orders, key=lambda order: order.due or 0)
    fitting = []
    for item in things_in(question):
        raws = set(raw_foods(world, item.parts or (item.name,)))
        fitting.append(
            [
                order
                for order in waiting
                if raws <= foods_in(world, order.dish) and raws & _left_to_others(world, mine, order.dish)
            ]
        )
    for fits in sorted(fitting, key=len):
        if taker := next((order for order in fits if order in waiting), None):
            waiting.remove(taker)
    return waiting


@lru_cache(maxsize=4096)
def _left_to_others(world: World, cell: Pos, dish: str, /) -> frozenset[str]:
    """The raw foods of those parts of a dish that a chef on this cell cannot fetch or make."""
    stations = equipment_in_room(world, cell)
    here = {station.item for station in stations if station.kind == "dispenser"}
    here |= {making.food for station in stations for making in station.makes.values()}
    parts = world.kitchen.dishes[dish].parts
    lacking = (part for part in parts if not here.issuperset((part, *raw_foods(world, (part,)))))
    return frozenset(raw_foods(world, tuple(lacking)))
