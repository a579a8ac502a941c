"""Supervision, after CowPilot: propose each task, and begin it when it is approved or the time is up."""

from typing import Literal

from coplay.agents.teammate.outbox import Outbox
from coplay.agents.teammate.preferences import kind_of_work
from coplay.agents.teammate.settings import NEVER, DialogueSettings, ticks_in
from coplay.match.view import View
from coplay.teamwork.messages import Message
from coplay.worlds.task_events import finishes
from coplay.worlds.tasks import Task
from coplay.worlds.world import World

Verdict = Literal["approved", "timed_out", "rejected", "withdrawn"]


class Proposals:
    def __init__(self, world: World, settings: DialogueSettings, out: Outbox) -> None:
        self._world, self._out = world, out
        timeout = settings.proposal_timeout
        self._timeout = None if timeout == NEVER else ticks_in(timeout, world.tick_ms)
        self.pending: Task | None = None
        self._id: int | None = None
        self._due: int | None = None
        self._approved: Task | None = None

    def follow(self, view: View) -> None:
        for message in view.sent:
            if message.kind == "propose":
                self._id = message.id
        if self._approved and any(
            event.chef in (view.seat, None) and finishes(event, self._approved, self._world)
            for event in view.events
        ):
            self._approved = None

    def concerns(self, message: Message) -> bool:
        """Whether this feedback is about the open proposal, and not a late word on an earlier one."""
        return (
            self.pending is not None
            and message.about in (None, self._id)
            and message.task in (None, str(self.pending))
        )

    def allow(self, task: Task | None, now: int) -> bool:
        """Whether the agent may work at this task now. If it may not, the task is proposed."""
        if self.pending and task != self.pending:
            self.settle("withdrawn")
        if task is None or kind_of_work(task) == self._approved:
            return True
        if self.pending is None:
            self.pending, self._id = task, None
            self._due = None if self._timeout is None else now + self._timeout
            self._out.say(Message("propose", self._out.line("propose", task), str(task), value=self._due))
        if self._due is not None and now >= self._due:
            self.settle("timed_out")
        return self.pending is None

    def settle(self, outcome: Verdict) -> None:
        """End the open proposal, if there is one. Any outcome but acceptance also ends an earlier leave."""
        task, self.pending = self.pending, None
        self._approved = kind_of_work(task) if task and outcome in ("approved", "timed_out") else None
        if task is None:
            return
        self._out.note("proposal", task=str(task), outcome=outcome)
        if outcome == "withdrawn":
            self._out.say(Message("expired", self._out.line("withdraw", task), str(task), about=self._id))
