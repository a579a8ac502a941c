"""Thumbs, vetoes and demonstrations, and supervision after CowPilot: each task waits for leave."""

from dataclasses import replace
from typing import Literal

from coplay.agents.teammate import limits
from coplay.agents.teammate.agreed import Agreed, Standpoint
from coplay.agents.teammate.history import kind_of_work
from coplay.agents.teammate.settings import NEVER, ticks_in
from coplay.agents.teammate.voice import Draft, listed
from coplay.teamwork.messages import Binding, Message
from coplay.teamwork.terms import Term
from coplay.worlds.task_events import finishes, task_of
from coplay.worlds.tasks import ROLE_OF, Task, covers

DISAPPROVAL_LASTS = "3s"
Verdict = Literal["approved", "timed_out", "rejected", "withdrawn"]


def thumb(agreed: Agreed, message: Message, named: Task | None, here: Standpoint) -> Agreed:
    """Settle the open proposal, or lean toward or away from the task that the thumb is about."""
    up, proposal, lasts = message.kind == "approve", agreed.proposal, DISAPPROVAL_LASTS
    # A late word on an earlier proposal is not about this one.
    if proposal and message.about in (None, proposal.id) and message.task in (None, proposal.task):
        if up:
            return settle(agreed, "approved")
        named, lasts, agreed = agreed.proposed, here.settings.veto_lasts, settle(agreed, "rejected")
    if (task := named or here.history.task_at(message.tick)) is None:
        return agreed
    agreed = agreed.leaning(task, 1 if up else -1)
    return agreed if up else limits.veto(agreed, message, kind_of_work(task), here.after(lasts))


def veto(agreed: Agreed, message: Message, named: Task | None, here: Standpoint) -> Agreed:
    """Drop the named task, or else the present one. A `replace` is answered for the task that it brings."""
    present = agreed.proposed or (here.history.task and here.history.task_at(message.tick))
    if task := named or (present and kind_of_work(present)):
        if present and covers(task, present, here.world):
            agreed = settle(agreed, "rejected")
        agreed = limits.veto(agreed, message, task, here.after(here.settings.veto_lasts))
    line = "vetoed" if task else "nothing_to_stop"
    return agreed if message.kind == "replace" else agreed.reply(message, line, task)


def watch(agreed: Agreed, message: Message) -> Agreed:
    """Begin or end a demonstration. One in which nothing is shown clears the routine."""
    if message.begins:
        return replace(agreed, teacher=message.sender, shown=()).reply(message, "watching")
    if agreed.teacher is None:
        return agreed
    agreed = agreed.freed_from(lambda term: term.binding == Binding.ROUTINE)
    terms = agreed.terms + tuple(Term(Binding.ROUTINE, task, message) for task in agreed.shown)
    line, options = "learned" if agreed.shown else "learned_nothing", listed(agreed.shown, agreed.world)
    return replace(agreed, teacher=None, terms=terms).reply(message, line, options=options)


def propose(agreed: Agreed, task: Task | None, here: Standpoint) -> Agreed:
    """Propose the task that the chef has chosen, unless it has leave. It works only with no proposal open."""
    now, timeout = here.view.now, here.settings.proposal_timeout
    if agreed.proposal and task != agreed.proposed:
        agreed = settle(agreed, "withdrawn")
    if task is None or kind_of_work(task) == agreed.approved:
        return agreed
    due = None if timeout == NEVER else now + ticks_in(timeout, here.world.tick_ms)
    proposal = agreed.proposal or Message("propose", task=str(task), value=due)
    if agreed.proposal is None:
        agreed = replace(agreed, proposal=proposal).say(Draft(proposal, "propose"))
    return agreed if proposal.at_tick is None or now < proposal.at_tick else settle(agreed, "timed_out")


def settle(agreed: Agreed, outcome: Verdict) -> Agreed:
    """End the open proposal, if there is one. Any outcome but acceptance also ends an earlier leave."""
    proposal, task = agreed.proposal, agreed.proposed
    approved = kind_of_work(task) if task and outcome in ("approved", "timed_out") else None
    agreed = replace(agreed, proposal=None, approved=approved)
    if proposal and outcome == "withdrawn":
        about = None if proposal.id < 0 else proposal.id
        agreed = agreed.say(Draft(Message("expired", task=proposal.task, about=about), "withdraw"))
    return agreed.say({"kind": "proposal", "task": proposal.task, "outcome": outcome}) if proposal else agreed


def follow(agreed: Agreed, here: Standpoint) -> Agreed:
    """Note what a teacher shows and the id of its own proposal, and end its leave for a finished task."""
    view, approved = here.view, agreed.approved
    for event in view.events if agreed.teacher is not None else ():
        if event.chef == agreed.teacher and (task := task_of(event, here.world)) and task.verb in ROLE_OF:
            agreed = replace(agreed, shown=tuple(dict.fromkeys((*agreed.shown, kind_of_work(task)))))
    for sent in view.sent:
        if sent.kind == "propose" and agreed.proposal and sent.task == agreed.proposal.task:
            agreed = replace(agreed, proposal=sent)
    own = (event for event in view.events if event.chef in (view.seat, None))
    done = approved and any(finishes(event, approved, here.world) for event in own)
    return replace(agreed, approved=None) if done else agreed
