"""The one dispatcher: what each typed message does, whether a key sent it or it was read from text."""

from dataclasses import replace
from functools import partial

from coplay.agents.teammate import limits, requests, supervision
from coplay.agents.teammate.agreed import WAIT, Agreed, Standpoint
from coplay.agents.teammate.answers import answer
from coplay.agents.teammate.history import kind_of_work
from coplay.agents.teammate.voice import Draft, listed
from coplay.language.wording import item_words, name_words
from coplay.skills.scheduling.finishing import can_finish
from coplay.teamwork.messages import DIRECTING, Binding, Message, Topic
from coplay.teamwork.reported_orders import is_booked, reported_dish, still_wanted, unseen_dishes, with_report
from coplay.teamwork.terms import Term, announced
from coplay.worlds.tasks import ERRANDS, Task, covers, find_task

ANNOUNCED_FOR = "10s"
DISAPPROVAL_LASTS = "3s"
REMEMBERED = 64


def hear(agreed: Agreed, message: Message, here: Standpoint) -> Agreed:
    """What is agreed after a typed message."""
    world, coach, cooks = here.world, here.settings.coach, here.fast_mind is not None
    kind, task = message.kind, find_task(message.task, world)
    if message.task and task is None:
        if kind in ("request", "routine", "replace", "forbid", "allow"):
            cause = f"there is no task {message.task[:80]!r} in this kitchen. Ask what I can do"
            agreed = agreed.reply(message, "will_not", kind="refuse", cause=cause)
        if kind not in ("replace", "veto"):
            return agreed
    if kind in DIRECTING or kind in ("replace", "resume"):
        agreed = replace(agreed, heard=(*agreed.heard, message)[-REMEMBERED:])
    match kind:
        case "ask" if message.topic == Topic.ADVICE and message.sender in here.assigned:
            return replace(agreed, asks=(*agreed.asks, message), calls_for_thought=True)
        case "ask" if message.topic and coach != "silent" and not (coach and message.topic == Topic.ADVICE):
            return agreed.say(answer(agreed, message, task, here))
        case "inform" if dish := reported_dish(message, task):
            return _order_told(agreed, message, dish, here)
        case "approve" | "disapprove" if task is None and awaits_answer(agreed, message):
            return confirmed(agreed, message, kind == "approve", here)
        case "request" if coach and task and message.to is not None:
            return agreed.reply(message, "will_not", task, "refuse", cause="I only give advice. Ask a chef")
        case _ if coach:
            return agreed
        case "routine" if task == WAIT:
            return limits.stop(agreed, message)
        case "resume":
            return limits.go(agreed, message)
        case "request" | "routine" if task and not cooks and (task.verb in ERRANDS or kind == "routine"):
            return _relayed(agreed, message, here).reply(message, "will_pass_on", task)
        case "request" | "post" if task and task.verb in ("wait", "leave", "avoid"):
            return limits.keep_off(agreed, message, task, here)
        case "request" | "post" if task:
            return requests.ask(agreed, message, task, here)
        case "answer" if task and here.is_partner(message.sender) and here.may_direct(message):
            return hear(agreed, message._replace(kind="request", about=None), here)
        case "routine" if task:
            return requests.routine(agreed, message, task, here)
        case "forbid" if task:
            return limits.forbid(agreed, message, task, here)
        case "allow":
            return limits.allow(agreed, message, task, here)
        case "cancel" if task and task.verb == "make" and task.thing in unseen_dishes(world, here.view.seat):
            return _order_off(_relayed(agreed, message, here), message, task)
        case "cancel":
            return limits.cancel(_relayed(agreed, message, here), message, task, here)
        case "claim" if task:
            return limits.claim(agreed, message, task, here)
        case "announce" if task:
            return replace(agreed, terms=announced(agreed.terms, message, task, here.after(ANNOUNCED_FOR)))
        case "advise" if task:
            return agreed.leaning(task, 1)
        case "approve" | "disapprove":
            return _thumb(agreed, message, task, here) if cooks else _relayed(agreed, message, here)
        case "veto" | "replace" if cooks or (task and kind == "veto"):
            return _veto(agreed, message, task, here)
        case "watch" if cooks:
            return _watch(agreed, message)
    return agreed


def awaits_answer(agreed: Agreed, message: Message) -> bool:
    """Whether the agent has asked this message's sender for a yes or a no."""
    asked = agreed.confirmation
    in_time = asked and asked.since <= message.tick <= asked.until
    return bool(asked and in_time and asked.messages[0].sender in (message.sender, -1))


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


def _relayed(agreed: Agreed, message: Message, here: Standpoint) -> Agreed:
    """The hub of a centralised team tells the agents what only it has heard."""
    copy = Message(message.kind, task=message.task, value=message.value)
    return agreed.say(*(Draft(copy._replace(to=chef)) for chef in here.spokes if chef != message.sender))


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


def _thumb(agreed: Agreed, message: Message, named: Task | None, here: Standpoint) -> Agreed:
    """Settle the open proposal, or lean toward or away from the task that the thumb is about."""
    up, proposal = message.kind == "approve", agreed.proposal
    # A late word on an earlier proposal is not about this one.
    if proposal and message.about in (None, proposal.id) and message.task in (None, proposal.task):
        named, lasts = agreed.proposed, here.settings.veto_lasts
        agreed = supervision.settle(agreed, "approved" if up else "rejected")
        if up:
            return agreed
    else:
        named, lasts = named or here.history.task_at(message.tick), DISAPPROVAL_LASTS
    if named is None:
        return agreed
    agreed = agreed.leaning(named, 1 if up else -1)
    return agreed if up else limits.veto(agreed, message, kind_of_work(named), here.after(lasts))


def _veto(agreed: Agreed, message: Message, named: Task | None, here: Standpoint) -> Agreed:
    """Drop the named task or the present one. For `replace`, drop the present one and take the named."""
    replaces, until = message.kind == "replace", here.after(here.settings.veto_lasts)
    if named and not replaces and named.place and named.verb not in ("pass", "drop", "stock"):
        return limits.keep_off(agreed, message, Task("avoid", place=named.place), here)
    present = agreed.proposed or (here.history.task and here.history.task_at(message.tick))
    task = named if named and not replaces else present and kind_of_work(present)
    if task and present and covers(task, present, here.world):
        agreed = supervision.settle(agreed, "rejected")
    agreed = limits.veto(agreed, message, task, until) if task else agreed
    if replaces:
        return requests.ask(agreed, message, named, here) if named else agreed
    return agreed.reply(message, "vetoed" if task else "nothing_to_stop", task)


def _watch(agreed: Agreed, message: Message) -> Agreed:
    """Begin or end a demonstration. One in which nothing is shown clears the routine."""
    if message.begins:
        return replace(agreed, teacher=message.sender, shown=()).reply(message, "watching")
    if agreed.teacher is None:
        return agreed
    agreed = agreed.freed_from(lambda term: term.binding == Binding.ROUTINE)
    terms = agreed.terms + tuple(Term(Binding.ROUTINE, task, message) for task in agreed.shown)
    line, options = "learned" if agreed.shown else "learned_nothing", listed(agreed.shown, agreed.world)
    return replace(agreed, teacher=None, terms=terms).reply(message, line, options=options)
