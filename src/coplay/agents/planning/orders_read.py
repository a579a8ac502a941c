"""The orders that a model reads in messages, entered in its plan as the built-in planner enters its own."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from coplay.agents.planning.builtin.unseen_orders import UnseenOrders
from coplay.agents.planning.plan import Plan
from coplay.agents.planning.question import Question
from coplay.language.acts import Reading
from coplay.worlds.tasks import find_task
from coplay.worlds.world import World


def with_orders_read(plan: Plan, question: Question, world: World, times: Sequence[int | None] = ()) -> Plan:
    """Bring `heard` into line with `understood`, since the agent confirms what it reads.

    An order runs from when it was told of, however long the message waited. Where the model has itself
    dated a new order or struck off an old one, that stands.

    Args:
        plan: A checked plan.
        question: What it answers.
        world: The kitchen.
        times: For each entry of `understood`, the ticks that its message gave the order, if any.

    Returns:
        The plan with those orders added or taken away.
    """
    before = question.last.heard if question.last else ()
    dated = {order.dish for order in plan.heard if order.due is not None and order not in before}
    struck = Counter(order.dish for order in before) - Counter(order.dish for order in plan.heard)
    messages, reports = {each.id: each for each in question.messages}, []
    for each, ticks in zip_longest(plan.understood, times):
        task = find_task(each.task, world)
        settled = {"order": dated, "no_order": struck}.get(each.meaning)
        if task and each.sure and each.message in messages and settled is not None:
            reading = Reading(each.meaning, task, each.count, ticks=ticks, opens=ticks)
            reports += [(messages[each.message], reading)] * (task.thing not in settled)
    told = {reading.task.thing for _, reading in reports if reading.task and reading.meaning == "order"}
    kept = tuple(order for order in plan.heard if order.due is not None or order.dish not in told)
    orders = UnseenOrders(world, question.model_copy(update={"last": Plan(heard=kept)}))
    orders.hear(reports, wary=False)
    return plan.model_copy(update={"heard": orders.heard})


def with_orders_listed(plan: Plan, question: Question, world: World) -> Plan:
    """The same for a user's plan, which may read an order in `understood` and leave `heard` alone."""
    read = (find_task(each.task, world) for each in plan.understood if each.meaning == "order")
    unlisted = {task.thing for task in read if task} - {order.dish for order in plan.heard}
    return with_orders_read(plan, question, world) if unlisted else plan
