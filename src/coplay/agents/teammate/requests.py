"""The requests and routines that a teammate takes on or refuses, from the echo to the closing message."""

from dataclasses import replace
from itertools import product

from coplay.agents.teammate.agreed import STOPPED, WAIT, Agreed, Standpoint
from coplay.agents.teammate.voice import Draft, listed, reply_to
from coplay.language.wording import item_words, name_words, spot_words, words
from coplay.skills.following import HANDED_ON, TaskOutcome
from coplay.teamwork.messages import Binding, Message
from coplay.teamwork.reported_orders import unseen_dishes
from coplay.teamwork.requests import MOST_TIMES, Closing, Request, request_of
from coplay.teamwork.rules import is_within, share_work, work_behind, work_in
from coplay.teamwork.terms import Term, allowed, is_before
from coplay.worlds.numbering import seat_number
from coplay.worlds.places import stations_within_reach
from coplay.worlds.state import Pos
from coplay.worlds.task_events import task_of
from coplay.worlds.tasks import ERRANDS, Task, covers, find_task, tasks_of

MOST_OPEN = 8
_IN_PASSING = ("move", "go", "drop", "rescue", "hurry")
"""Errands that come before the other open requests, and take the place of none but their like."""


def assigns_a_station(task: Task) -> bool:
    """Whether a task is such as "use the left pot", which is a routine even if it is put as a request."""
    return bool(task.place) and not task.thing and task.verb in ("prep", "cook")


def can_be_a_routine(task: Task) -> bool:
    return task.verb not in ERRANDS or task.verb in ("pass", "stock")


def take(agreed: Agreed, message: Message, task: Task, here: Standpoint) -> Agreed:
    """Take on a request, a post or a routine, ask which task is meant, or refuse."""
    world, freed, is_routine = here.world, agreed, message.kind == "routine"
    if not is_routine and not task.thing and task.verb in ("prep", "cook", "make"):
        fits = [each for each in tasks_of(world) if each.verb == task.verb]
        ordered = [Task("make", order.dish) for order in here.view.state.orders]
        fits = [each for each in fits if each in ordered] or fits
        task = fits[0] if len(fits) == 1 else task
        if task == Task("make") and message.kind != "post":
            return agreed.reply(message, "which", kind="ask", options=listed(fits, world, "or"))
    if is_routine and message.at_tick is None and task.verb != "make" and not task.place:
        # A routine for good lifts its giver's rules on that work.
        freed = replace(freed, terms=allowed(freed.terms, task, message, here.view.teamwork, world))
    if here.is_partner(message.sender) or message.kind == "replace":
        freed = pardoned(freed, task, message)
    elif any(here.is_partner(each.source.sender) for each in agreed.requests):
        return agreed.refuse(message, "I am busy with a person's request. Ask again when it is done", task)
    if cause := why_not(freed, task, message, here):
        return agreed.refuse(message, cause, task)
    outranks, lasts = _outranked(freed, task, here), here.settings.request_lasts
    if is_routine and task.verb not in ERRANDS and not outranks:
        term = Term(Binding.ROUTINE, task, message, message.at_tick)
        return freed.bound_by(term).reply(message, _promise(message, task, outranks, here), task)
    due = (message.at_tick or world.ticks) if is_routine else here.after(lasts)
    return _opened(freed, request_of(message, task, due, freed.runs, world)._replace(outranks=outranks), here)


def why_not(agreed: Agreed, task: Task, message: Message, here: Standpoint) -> str | None:
    """Why it will not take on a task, and how to lift that cause."""
    world, state, asker = here.world, here.view.state, message.sender
    direct = message.kind in ("request", "replace", "routine") and message.value != 0
    for work, rule in product(_outranked(agreed, task, here), agreed.standing_rules):
        maker, do = rule.source.sender, words(rule.task, world)
        is_own = maker in (asker, -1)
        if share_work(rule.task, work, world) and not (direct and is_own and is_before(rule.source, message)):
            other = f"chef {seat_number(maker)}" if maker < world.chefs else "the team's lead"
            return f'{"you" if is_own else other} told me not to {do}. Say "you may {do}" to lift that'
    if is_within(task, agreed.vetoed, world):
        return "I was told to keep off that for now. Ask again in a moment"
    chef = asker if 0 <= asker < world.chefs else None
    if here.fast_mind and (cause := here.fast_mind.why_not(state, task, chef)):
        cure = "That takes a chef on the other side" if "reach" in cause else "Ask again when that changes"
        return f"{cause}. {cure}"
    now = message.kind not in ("routine", "inform")
    if now and task.verb == "douse" and not any(item.fire for item in state.items.values()):
        return "nothing is on fire. Ask again if something is"
    ordered = (*unseen_dishes(world, here.view.seat), *(order.dish for order in state.orders))
    if now and task.thing and task.verb in ("make", "serve", "hurry") and task.thing not in ordered:
        return f"nobody has ordered {item_words(task.thing, world)}. Ask again when somebody has"
    return None


def pardoned(agreed: Agreed, task: Task, message: Message) -> Agreed:
    """End the earlier vetoes and spoken claims that stand in the way of a task."""

    def is_in_the_way(term: Term) -> bool:
        passing = term.binding == Binding.VETO or (term.source.kind == "claim" and term.task != WAIT)
        if not (passing or term[:2] == STOPPED) or term.source.tick > message.tick:
            return False
        if term.source.id == message.id and message.kind != "replace":
            return False
        if term.task.verb == "avoid":
            return task.place == term.task.place or task == Task("make")
        return term.task in (WAIT, task) or share_work(term.task, task, agreed.world)

    return agreed.freed_from(is_in_the_way)


def next_post(agreed: Agreed, here: Standpoint) -> Message | None:
    """A post that is meant for this seat, or when it is free the oldest open one that it can do."""
    view = here.view
    for post in view.pool:
        is_new = post.kind == "post" and post.sender != view.seat and post not in agreed.heard
        is_free = post.to is not None or (view.may_act and not agreed.requests)
        task = find_task(post.task, here.world)
        if is_new and is_free and task and not why_not(agreed, task, post, here):
            return post
    return None


def follow(agreed: Agreed, here: Standpoint) -> Agreed:
    """Close the requests that have run out, and let go of posts that others claimed first."""
    view, world = here.view, here.world
    wrong = [task_of(each, world) for each in view.events if each.kind == "wrong" and each.chef == view.seat]
    for request in agreed.requests:
        hurried = [e.kind for e in view.events if e.order and request.task == Task("hurry", e.order.dish)]
        claims = [each for each in view.pool if each.kind == "claim" and each.about == request.source.id]
        if claims and min(claims, key=lambda claim: (claim.tick, claim.sender)).sender != view.seat:
            agreed = _swapped(agreed, request).say(Draft(Message("release")))
        elif "served" in hurried:
            agreed = close(agreed, request, "done", "done_make", name=name_words(request.task.thing))
        elif any(task and covers(request.task, task, world) for task in wrong):
            agreed = close(agreed, request, "failed", "served_in_vain")
        elif view.now >= request.due or "expired" in hurried:
            agreed = close(agreed, request, "expired", "replaced" if request.is_routine else "out_of_time")
        elif request.left_at and request.left_at not in view.state.items:
            agreed = _swapped(agreed, request, request._replace(left_at=None))
    return agreed


def ended(agreed: Agreed, request: Request, outcome: TaskOutcome, station: Pos | None = None) -> Agreed:
    """Count one doing of a request, or close it. `station` is where an errand left its item."""
    verb, thing, _ = request.task
    if request.is_routine and (outcome.done or verb not in ERRANDS):
        again = request._replace(run=agreed.runs, left_at=station)
    elif not outcome.done:
        return close(agreed, request, "failed", "could_not", cause=outcome.reason)
    elif request.left > 1:
        again = request._replace(run=agreed.runs, left=request.left - 1)
    elif verb in ("pass", "drop") and station:
        return close(agreed, request, "done", "passed", where=spot_words(station, agreed.world))
    else:
        named = verb in ("move", "cook", "rescue") or (thing and verb in ("prep", "stock", "make"))
        line = "handed_on" if outcome == HANDED_ON else f"done_{verb}" if named else "done"
        return close(agreed, request, "done", line, name=name_words(thing))
    return replace(_swapped(agreed, request, again), runs=agreed.runs + 1)


def close(
    agreed: Agreed, request: Request, closing: Closing, line: str, reopen: bool = False, **fields: object
) -> Agreed:
    """Close a request with the line of this name. With `reopen`, a post for anyone goes back to the pool."""
    agreed, source = _swapped(agreed, request), request.source
    if source.kind != "post":
        return agreed.reply(source, line, request.task, closing, **fields)
    agreed, again = agreed.say(Draft(request.release(closing))), reopen and source.to is None
    return agreed.say(Draft(Message("post", task=source.task, value=request.left))) if again else agreed


def _swapped(agreed: Agreed, old: Request, *new: Request) -> Agreed:
    at = agreed.requests.index(old)
    return replace(agreed, requests=agreed.requests[:at] + new + agreed.requests[at + 1 :])


def _outranked(agreed: Agreed, task: Task, here: Standpoint) -> tuple[Task, ...]:
    """The work that a task cannot do without, and that the standing rules forbid."""
    world, rules = here.world, [term.task for term in agreed.standing_rules]
    lying = (item.name for item in here.view.state.items.values())
    if not rules or (task.verb == "pass" and task.thing in lying):
        return ()
    needed = work_behind(task, world) if task.thing in world.kitchen.recipes else [task]
    if task.verb == "make" and task.thing and here.fast_mind:
        others = [body.pos for chef, body in enumerate(here.view.state.chefs) if chef != here.view.seat]
        shared = {world.stations[pos].name for at in others for pos in stations_within_reach(at, world)}
        steps = (each for each in work_in(task, world) if each.verb in ("prep", "cook"))
        needed += [each for each in sorted(steps) if world.kitchen.recipes[each.thing].station not in shared]
    return tuple(work for work in needed if is_within(work, rules, world))


def _opened(agreed: Agreed, new: Request, here: Standpoint) -> Agreed:
    """Open a request in place of those from older messages, or if it is `about` one, on top of them."""
    message, task = new.source, new.task
    posted, adds = message.kind == "post", message.about is not None or new.is_routine
    same = next((each for each in agreed.requests if each.task == task), None)
    if same and same.source == message:
        return agreed
    if same and not posted and (adds or same.source.sender == message.sender):
        agreed = _swapped(agreed, same)  # The new count corrects the old, so one reply does for both.
        if message.about is not None:
            new = new._replace(left=min(new.left + same.left, MOST_TIMES), run=same.run)
    older = [each for each in agreed.requests if each.source.id != message.id]
    in_passing = task.verb in _IN_PASSING
    requests = (new, *agreed.requests) if in_passing else (*agreed.requests, new)
    thinks = agreed.calls_for_thought or here.fast_mind is None  # With no chef, a plan must hand it on.
    agreed = replace(agreed, requests=requests, runs=agreed.runs + 1, calls_for_thought=thinks)
    echo = reply_to(message, _promise(message, task, new.outranks, here), task, "ack", times=new.left)
    agreed = agreed.say(Draft(new.claim()) if posted else echo)
    replaced = [each for each in older if not adds and _replaces(new, each)] or older[MOST_OPEN:]
    # Free text may be read after a later key has been obeyed.
    is_overtaken = any(old.source.times and old.source.tick > message.tick for old in replaced)
    for old in [new] if is_overtaken and not (posted or in_passing) else replaced:
        agreed = close(agreed, old, "expired", "replaced", reopen=True)
    return agreed


def _promise(message: Message, task: Task, outranks: tuple[Task, ...], here: Standpoint) -> str:
    """The line with which a task is taken on."""
    if here.fast_mind is None:
        return "will_have_done"
    if message.kind == "routine":
        return "will_keep_doing" if message.at_tick is None else "will_do_for_now"
    return "will_do_anyway" if outranks else "will_move" if task == Task("move") else "will_do"


def _replaces(new: Request, old: Request) -> bool:
    if new.task.verb in _IN_PASSING or old.task.verb in _IN_PASSING:
        return new.task.verb == old.task.verb
    return not old.is_routine
