"""A partner's say in the task in hand: announcements, proposals, thumbs, vetoes and halts."""

from coplay.agents.teammate.directions import Directions
from coplay.agents.teammate.history import History
from coplay.agents.teammate.outbox import Outbox
from coplay.agents.teammate.preferences import kind_of_work
from coplay.agents.teammate.proposals import Proposals
from coplay.agents.teammate.settings import DialogueSettings
from coplay.match.view import View
from coplay.teamwork.messages import Message
from coplay.worlds.tasks import ERRANDS, Task, covers
from coplay.worlds.world import World

DISAPPROVAL_LASTS = "3s"
_TIDY = Task("tidy")


class Oversight:
    def __init__(self, world: World, settings: DialogueSettings, directions: Directions, out: Outbox) -> None:
        self._world, self._settings, self._directions, self._out = world, settings, directions, out
        self._supervised = settings.interaction == "supervision"
        self._announced: Task | None = None
        self.proposals = Proposals(world, settings, out)
        self._preferences = directions.preferences
        self.history = History()
        self.halted = False
        """The match holds a halted chef, so this serves only to explain."""

    def follow(self, view: View) -> None:
        if self._preferences.teacher is not None:
            self._preferences.see(view.events)
        if self._supervised:
            self.proposals.follow(view)

    def thumb(self, message: Message, named: Task | None, now: int) -> None:
        """Settle the open proposal, or lean toward or away from the task that the thumb is about."""
        up = message.kind == "approve"
        proposed = self.proposals.pending if self.proposals.concerns(message) else None
        if proposed:
            self.proposals.settle("approved" if up else "rejected")
        task = proposed or named or self.history.task_at(message.tick)
        if task is None or (proposed and up):
            return
        self._preferences.lean(task, 1 if up else -1)
        if not up:
            lasts = self._settings.veto_lasts if proposed else DISAPPROVAL_LASTS
            self._directions.veto(message, kind_of_work(task), lasts, now)

    def veto(self, message: Message, named: Task | None, view: View) -> None:
        """Drop the named task or the present one. For `replace`, drop the present and take the named."""
        replaces = message.kind == "replace"
        present = self.proposals.pending or self.history.task
        task = named if named and not replaces else present and kind_of_work(present)
        if task and present and covers(task, present, self._world):
            self.proposals.settle("rejected")
        if task:
            self._directions.veto(message, task, self._settings.veto_lasts, view.now)
        if not replaces:
            self._out.reply(message, "answer", "vetoed" if task else "nothing_to_stop", task)
        elif named:
            self._directions.request(message, named, view)

    def permit(self, task: Task | None, view: View) -> Task | None:
        """The task, if the agent may work at it in this tick. A new one is proposed or announced."""
        requests = self._directions.requests
        if self._supervised and task != _TIDY:
            unasked = task if task and not requests.behind(task) else None
            task = task if self.proposals.allow(unasked, view.now) else None
        if task == self.history.task:
            return task
        self.history.turn_to(task, view.now)
        if task == _TIDY or (task and task.verb in ERRANDS):
            return task
        if view.teamwork.channel != "pool":
            if task and task != self._announced and self._out.allows("everything"):
                self._announced = task
                self._out.say(Message("announce", self._out.line("announce", task), str(task)))
        elif not requests.open:
            self._out.say(Message("claim", task=str(task)) if task else Message("release"))
        return task
