"""What holds a teammate back, and what ends that: rules, vetoes, claims, standing still and "never mind"."""

from dataclasses import replace

from coplay.agents.teammate.agreed import WAIT, Agreed, Standpoint
from coplay.agents.teammate.requests import close, pardoned
from coplay.agents.teammate.voice import joined, listed
from coplay.language.wording import ing_words
from coplay.teamwork.agreements import is_about
from coplay.teamwork.messages import Binding, Message
from coplay.teamwork.requests import WAIT_SECONDS
from coplay.teamwork.rules import is_within, share_work, work_behind
from coplay.teamwork.terms import Term, allowed, is_before, still_in_force
from coplay.worlds.places import cells_of
from coplay.worlds.task_events import task_of
from coplay.worlds.tasks import ERRANDS, Task, covers, find_task
from coplay.worlds.world import World

LEAVES_ALONE = "20s"
CLAIM_LASTS = "12s"
"""How long a claim holds while its maker is not seen at it."""
PLACE_CLAIM_LASTS = "60s"


def can_be_a_rule(task: Task, world: World) -> bool:
    """Whether a task can be forbidden for good: a kind of work, or a station of which there is another."""
    if not task.place:
        return task.verb not in ERRANDS
    cells = cells_of(task.place, world)
    return len(cells_of(world.stations[cells[0]].name, world)) > len(cells)


def forbid(agreed: Agreed, message: Message, task: Task, here: Standpoint) -> Agreed:
    """Take on a standing rule, and give up the requests that it rules out."""
    world = here.world
    for later in (each for each in agreed.heard if each.kind == "allow" and each.tick > message.tick):
        lifted = find_task(later.task, world) or task
        if here.view.teamwork.has_authority(later.sender) and is_within(task, [lifted], world):
            return agreed
    agreed = agreed.bound_by(Term(Binding.RULE, task, message)).reply(message, "rule_taken", task)
    for request in agreed.requests:
        ruled_out = any(is_within(work, [task], world) for work in (request.task, *request.outranks))
        if ruled_out and is_before(request.source, message):
            agreed = close(agreed, request, "failed", "could_not", reopen=True, cause="a rule now forbids it")
    return agreed


def allow(agreed: Agreed, message: Message, task: Task | None, here: Standpoint) -> Agreed:
    """Lift the rules, vetoes and claims on a task, or with None on all."""
    world, teamwork = here.world, here.view.teamwork
    may_pardon = here.is_partner(message.sender) or teamwork.is_lead(message.sender)
    after = pardoned(agreed, task or Task("make"), message) if may_pardon else agreed
    after = replace(after, terms=allowed(after.terms, task, message, teamwork, world))
    if lifted := [term.task for term in agreed.standing_rules if term not in after.terms]:
        return after.reply(message, "rule_lifted", task, do=listed([task] if task else lifted, world))
    if any(task is None or share_work(rule, task, world) for rule in agreed.rules):
        return after.reply(message, "rule_stands")
    if after.terms == agreed.terms:
        return after.reply(message, "no_such_rule")
    return after.reply(message, "rule_lifted" if task else "all_cancelled", task)


def veto(agreed: Agreed, message: Message, task: Task, until: int) -> Agreed:
    """Keep off a task for a time, and give up the request that it serves."""
    if work_behind(task, agreed.world):
        agreed = agreed.bound_by(Term(Binding.VETO, task, message, until))
    alike = (each for each in agreed.requests if task[:2] in (each.task[:2], (each.task.verb, "")))
    if request := agreed.behind(task) or next(alike, None):
        return close(agreed, request, "failed", "could_not", reopen=True, cause="I was stopped")
    return agreed


def keep_off(agreed: Agreed, message: Message, task: Task, here: Standpoint) -> Agreed:
    """Wait, leave an item alone or keep off a station. Such a request is done as soon as it is taken."""
    term, line = Term(Binding.VETO, task, message, here.after(here.settings.veto_lasts)), "will_keep_off"
    if task == WAIT:
        term, line = term._replace(until=here.after(f"{WAIT_SECONDS}s")), "will_wait"
    elif task.verb == "leave":
        in_mind = here.fast_mind.item_in_mind(here.view.state) if here.fast_mind else None
        if (item := here.history.item_meant(task, message.sender, in_mind, here.view.state)) is None:
            return agreed.reply(message, "nothing_to_leave", task, "done")
        term = term._replace(until=here.after(LEAVES_ALONE), item=item.id)
    elif message.kind == "routine" and message.at_tick:
        term = term._replace(until=message.at_tick)
    elif message.kind != "veto" and can_be_a_rule(task, here.world):
        term, line = term._replace(until=None), "will_stay_off"
    return agreed.bound_by(term).reply(message, line, task, "done")


def claim(agreed: Agreed, message: Message, task: Task, here: Standpoint) -> Agreed:
    """Leave a task to the sender while it keeps at it, or until the tick that the message names."""
    if task == WAIT:
        return agreed.bound_by(Term(Binding.CLAIM, WAIT, message)).reply(message, "covering")
    if task.place and can_be_a_rule(task, here.world):
        until = message.at_tick or here.after(PLACE_CLAIM_LASTS)
        agreed = agreed.bound_by(Term(Binding.VETO, Task("avoid", place=task.place), message, until))
    elif task.verb not in ERRANDS:
        until = message.at_tick or here.after(CLAIM_LASTS)
        agreed = agreed.bound_by(Term(Binding.CLAIM, task._replace(place=""), message, until))
        if (request := agreed.behind(task)) and request.source.id != message.id:
            agreed = close(agreed, request, "expired", "replaced")
    return agreed.reply(message, "yes" if task.verb in ERRANDS else "claim_taken", task)


def stop(agreed: Agreed, message: Message) -> Agreed:
    """Stand until told, unless the words were read only after a later word to go on."""
    if any(each.kind in ("resume", "request") and each.tick > message.tick for each in agreed.heard):
        return agreed.reply(message, "carrying_on")
    return agreed.bound_by(Term(Binding.RULE, WAIT, message)).reply(message, "standing_still")


def go(agreed: Agreed, message: Message) -> Agreed:
    after = agreed.freed_from(lambda term: term.task == WAIT and is_before(term.source, message))
    line = "standing_still" if after.stopped_by else "carrying_on"
    return after.reply(message, line) if message.text or agreed.stands else after


def cancel(agreed: Agreed, message: Message, task: Task | None, here: Standpoint) -> Agreed:
    """Take back everything, all about a task, one message, or what the sender last asked for."""
    world, names_it = here.world, message.cancels_all or task is not None
    entitled = names_it and here.view.teamwork.has_authority(message.sender)
    ended = [
        term
        for term in agreed.spoken
        if is_before(term.source, message)
        and (entitled or term.source.sender == message.sender)
        and message.about in (None, term.source.id)
        and is_about(term.task, task, world)
    ]
    last = max((term.source.id for term in ended), default=None)
    ended = [term for term in ended if names_it or term.source.id == last]
    for request in agreed.requests:
        if any((term.task, term.source) == (request.task, request.source) for term in ended):
            agreed = close(agreed, request, "expired", "cancelled", what=ing_words(request.task, world))
    what = [f"what you said about {ing_words(term.task, world)}" for term in ended if term in agreed.terms]
    agreed = agreed.freed_from(ended.__contains__)
    if message.about is not None or not ended:
        return agreed.reply(message, "nothing_to_cancel" if message.about is None else "misread")
    line = "all_cancelled" if what[2:] else "cancelled"
    return agreed.reply(message, line, what=joined(what)) if what else agreed


def follow(agreed: Agreed, here: Standpoint) -> Agreed:
    """End the terms whose time is up. A claim is renewed by its maker's work, and an absence ended."""
    view, world, terms = here.view, here.world, list(agreed.terms)
    for at, term in enumerate(terms if view.events else ()):
        if term.binding == Binding.CLAIM and term.source.kind == "claim":
            events = [event for event in view.events if event.chef == term.source.sender]
            done = filter(None, (task_of(event, world) for event in events))
            if term.task == WAIT and any(event.kind == "fetched" for event in events):
                terms[at] = term._replace(until=view.now)
            elif any(covers(term.task, each, world) or each == Task(term.task.verb) for each in done):
                terms[at] = term._replace(until=max(term.until or 0, here.after(CLAIM_LASTS)))
    kept = still_in_force(tuple(terms), view.now)
    return agreed if kept == agreed.terms else replace(agreed, terms=kept)
