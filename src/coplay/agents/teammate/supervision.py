"""Supervision, after CowPilot: propose each task, and begin it when it is approved or the time is up."""

from dataclasses import replace
from typing import Literal

from coplay.agents.teammate.agreed import Agreed, Standpoint
from coplay.agents.teammate.history import kind_of_work
from coplay.agents.teammate.settings import NEVER, ticks_in
from coplay.agents.teammate.voice import Draft
from coplay.teamwork.messages import Message
from coplay.worlds.task_events import finishes
from coplay.worlds.tasks import Task

Verdict = Literal["approved", "timed_out", "rejected", "withdrawn"]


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
    """Learn the id of its proposal, and end its leave for a task once that is done."""
    view, approved = here.view, agreed.approved
    for sent in view.sent:
        if sent.kind == "propose" and agreed.proposal and sent.task == agreed.proposal.task:
            agreed = replace(agreed, proposal=sent)
    own = (event for event in view.events if event.chef in (view.seat, None))
    done = approved and any(finishes(event, approved, here.world) for event in own)
    return replace(agreed, approved=None) if done else agreed
