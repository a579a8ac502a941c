"""The one dispatcher: what each typed message does, whether a key sent it or it was read from text."""

from dataclasses import replace
from functools import partial

from coplay.agents.teammate import feedback, limits, requests
from coplay.agents.teammate.agreed import WAIT, Agreed, Standpoint
from coplay.agents.teammate.answers import answer
from coplay.agents.teammate.coordinator import relayed
from coplay.language.wording import item_words, name_words
from coplay.skills.scheduling.finishing import can_finish
from coplay.teamwork.messages import Message, Topic
from coplay.teamwork.reported_orders import is_booked, reported_dish, still_wanted, unseen_dishes, with_report
from coplay.teamwork.terms import announced
from coplay.worlds.tasks import ERRANDS, Task, find_task

ANNOUNCED_FOR = "10s"
REMEMBERED = 64


def hear(agreed: Agreed, message: Message, here: Standpoint) -> Agreed:
    """What is agreed after a typed message."""
    world, coach, cooks = here.world, here.settings.coach, here.fast_mind is not None
    kind, task = message.kind, find_task(message.task, world)
    if message.task and task is None:
        if kind in ("request", "routine", "replace", "forbid", "allow"):
            cause = f"there is no task {message.task[:80]!r} in this kitchen. Ask what I can do"
            agreed = agreed.refuse(message, cause)
        if kind not in ("replace", "veto"):
            return agreed
    if kind in ("request", "post", "allow", "resume"):
        agreed = replace(agreed, heard=(*agreed.heard, message)[-REMEMBERED:])
    if kind == "replace" and cooks and not coach:
        agreed = feedback.veto(agreed, message, None, here)
    match kind:
        case "ask" if message.topic == Topic.ADVICE and message.sender in agreed.assigned:
            return replace(agreed, asks=(*agreed.asks, message), calls_for_thought=True)
        case "ask" if message.topic and coach != "silent" and not (coach and message.topic == Topic.ADVICE):
            return agreed.say(answer(agreed, message, task, here))
        case "inform" if dish := reported_dish(message, task):
            return _order_told(agreed, message, dish, here)
        case "approve" | "disapprove" if task is None and agreed.awaiting(message):
            return confirmed(agreed, message, kind == "approve", here)
        case "request" if coach and task and message.to is not None:
            return agreed.refuse(message, "I only give advice. Ask a chef", task)
        case _ if coach or (kind == "replace" and not cooks):
            return agreed
        case "routine" if task == WAIT:
            return limits.stop(agreed, message)
        case "resume":
            return limits.go(agreed, message)
        case "request" | "routine" if task and not cooks and (task.verb in ERRANDS or kind == "routine"):
            return relayed(agreed, message, here).reply(message, "will_pass_on", task)
        case "request" | "post" | "replace" | "routine" if task and task.verb in ("wait", "leave", "avoid"):
            return limits.keep_off(agreed, message, task, here)
        case "routine" if task and not requests.can_be_a_routine(task):
            return hear(agreed, message._replace(kind="request", value=None), here)
        case "answer" if task and here.is_partner(message.sender) and here.may_direct(message):
            return hear(agreed, message._replace(kind="request", about=None), here)
        case "request" | "post" | "replace" if task and requests.assigns_a_station(task):
            return hear(agreed, message._replace(kind="routine", value=None), here)
        case "request" | "post" | "replace" | "routine" if task:
            return requests.take(agreed, message, task, here)
        case "forbid" | "veto" if task and task.place and task.verb not in ("pass", "drop", "stock"):
            return limits.keep_off(agreed, message, Task("avoid", place=task.place), here)
        case "forbid" if task and task.verb not in ERRANDS:
            return limits.forbid(agreed, message, task, here)
        case "forbid" | "veto" if task or (cooks and kind == "veto"):
            return feedback.veto(agreed, message, task, here)
        case "allow":
            return limits.allow(agreed, message, task, here)
        case "cancel" if task and task.verb == "make" and task.thing in unseen_dishes(world, here.view.seat):
            return _order_off(relayed(agreed, message, here), message, task)
        case "cancel":
            return limits.cancel(relayed(agreed, message, here), message, task, here)
        case "claim" if task:
            return limits.claim(agreed, message, task, here)
        case "announce" if task:
            return replace(agreed, terms=announced(agreed.terms, message, task, here.after(ANNOUNCED_FOR)))
        case "advise" if task:
            return agreed.leaning(task, 1)
        case "approve" | "disapprove":
            return feedback.thumb(agreed, message, task, here) if cooks else relayed(agreed, message, here)
        case "watch" if cooks:
            return feedback.watch(agreed, message)
    return agreed


def confirmed(agreed: Agreed, message: Message, yes: bool, here: Standpoint) -> Agreed:
    """Act on what waited for this answer, or drop it."""
    asked, agreed = agreed.confirmation, replace(agreed, confirmation=None)
    for each in asked.messages if asked and yes else ():
        agreed = hear(agreed, each._replace(sender=message.sender, tick=message.tick), here)
    return agreed if yes else agreed.reply(message, "no")


def noted(agreed: Agreed, dish: str, due: int | None, count: int, here: Standpoint) -> Agreed:
    """Add unseen orders to those that it cooks for, unless they run out before their dish can be served."""
    state, now, world = here.view.state, here.view.now, here.world
    if due is not None and due <= world.ticks and not can_finish(world, state, dish, due=due):
        return agreed
    return replace(agreed, reported=with_report(agreed.reported, dish, due, now, state, world, count))


def _order_told(agreed: Agreed, message: Message, dish: str, here: Standpoint) -> Agreed:
    """Note an order. It is promised only if it will be cooked for."""
    (state, _, seat, *_), world, due = here.view, here.world, message.at_tick
    if not any(order.dish == dish and due in (None, order.due) for order in agreed.planned):
        agreed = noted(agreed, dish, due, 1, here)
    if here.settings.coach or not here.is_partner(message.sender):
        return agreed
    told = agreed.told_of(dish)
    reply = partial(agreed.reply, message, dish=item_words(dish, world, max(1, len(told))))
    if not told and all(order.dish != dish for order in state.orders):
        return reply("order_over" if dish in unseen_dishes(world, seat) else "no_such_order", kind="refuse")
    only_as_asked = here.settings.interaction == "delegation" and not agreed.routine
    if only_as_asked and told and here.may_direct(message):
        return hear(agreed, message._replace(kind="request", value=len(told)), here)
    standing = agreed.stopped_by and 'I was told to stand still. Say "carry on"'
    if cause := standing or requests.why_not(agreed, Task("make", dish), message, here):
        return reply("order_refused", kind="refuse", cause=cause)
    # A booking opens as long before it is due as its dish may take.
    opens = told[-1].opened - (world.kitchen.dishes[dish].deadline or 0) if told else 0
    if not can_finish(world, state, dish, opens):
        return reply("order_cut_off")
    line = "orders_noted" if told[1:] else "booking_noted" if is_booked(world, dish) else "order_noted"
    return reply(line if told else "order_seen")


def _order_off(agreed: Agreed, message: Message, task: Task) -> Agreed:
    agreed = replace(agreed, reported=still_wanted(agreed.reported, [task.thing], -1))
    for request in [each for each in agreed.requests if each.task.thing == task.thing]:
        agreed = requests.close(agreed, request, "expired", "replaced")
    left = len(agreed.told_of(task.thing))
    fields = {"name": name_words(task.thing), "dish": item_words(task.thing, agreed.world, max(1, left))}
    return agreed.reply(message, "order_remains" if left else "order_dropped", None, "answer", **fields)
