"""The requests that an agent has taken on, from the echo to the closing message."""

from dataclasses import dataclass, field

from coplay.agents.dialogue.outbox import Outbox, words
from coplay.agents.dialogue.settings import DialogueSettings, ticks_in
from coplay.match.view import View
from coplay.teamwork.messages import Message
from coplay.teamwork.requests import Closing, Request
from coplay.worlds.state import Event
from coplay.worlds.task_events import finishes, task_of
from coplay.worlds.tasks import Task, covers
from coplay.worlds.world import World

PATIENCE = "10s"
"""How long a request may go without progress, and with nothing cooking, before it has failed."""
PATIENCE_IF_NEEDED = "2s"


@dataclass(eq=False)
class OpenRequest(Request):
    """A request, and how the work on it is going."""

    stalled: int = 0
    """Ticks since there was progress."""
    begun: bool = False
    idle: bool = False
    """The chef has no job for it just now."""
    tried: set[int] = field(default_factory=set)
    """The chefs that a seat with no chef has handed it on to."""


class Requests:
    def __init__(self, world: World, seat: int, settings: DialogueSettings, out: Outbox) -> None:
        self._world, self._seat, self._out = world, seat, out
        self._cooks = seat < world.chefs
        self._lasts = ticks_in(settings.request_lasts, world.tick_ms)
        self._newest = -1
        self.open: list[OpenRequest] = []

    def take(self, source: Message, task: Task, now: int) -> None:
        """Take on a request in place of those from older messages. One message may make several."""
        if any(each.source.id == source.id and each.task == task for each in self.open):
            return
        request = OpenRequest(self._world, source, task, now + self._lasts)
        if source.kind == "post":
            self._out.say(request.claim())
        else:
            will, left = "I will" if self._cooks else "I will get a chef to", request.left
            self._out.reply(source, "ack", f"{will} {words(task)}{f', {left} times' * (left > 1)}.", task)
        self.open.append(request)
        # Free text may be read after a later hotkey has been obeyed.
        if source.kind != "post" and source.times:
            self._newest = max(self._newest, source.tick)
        stale = source.kind != "post" and source.tick < self._newest
        for old in [request] if stale else [each for each in self.open if each.source.id != source.id]:
            self.close(old, "expired", f"A newer request replaces the one to {words(old.task)}.", reopen=True)

    def follow(self, view: View) -> None:
        """Close the requests that this view's events finish, and those that have run out of time."""
        for request in list(self.open):
            for event in view.events:
                self._count(request, event)
            spoilt = request.begun and request.task.verb in ("serve", "make")
            if request.left <= 0:
                self.close(request, "done", f"Done: {words(request.task)}.")
            elif spoilt and any(self._served_in_vain(event, request) for event in view.events):
                self.close(request, "failed", "It was served, but no order was open for it.")
            elif view.now >= request.due:
                self.close(request, "expired", f"I ran out of time to {words(request.task)}.")

    def work(self, task: Task | None, view: View) -> None:
        """Note what the agent does in a tick in which it is free to act, and give up what gets nowhere."""
        for request in list(self.open):
            cooking = any((item.due or 0) > view.tick for item in view.state.items.values())
            request.idle = not (task and request.includes(task))
            if not request.idle:
                request.stalled = 0
            elif not (cooking and request.source.times):
                request.stalled += 1
            patience = PATIENCE if request.source.times else PATIENCE_IF_NEEDED
            if request.stalled > ticks_in(patience, self._world.tick_ms):
                cause = "I see no way to do it" if request.insists else "nothing calls for it"
                self.close(request, "failed", f"I could not {words(request.task)}: {cause} now.")

    def behind(self, task: Task) -> OpenRequest | None:
        """The request that this task serves, if any."""
        return next((request for request in self.open if request.includes(task)), None)

    def close(self, request: OpenRequest, closing: Closing, text: str, reopen: bool = False) -> None:
        """With `reopen`, a task that was posted for anyone goes back to the pool."""
        self.open.remove(request)
        source = request.source
        if source.kind != "post":
            self._out.reply(source, closing, text, request.task)
            return
        self._out.say(request.release(closing))
        if reopen and source.to is None:
            self._out.say(Message("post", task=source.task, value=request.left))

    def give_way(self, pool: tuple[Message, ...]) -> None:
        """Let go of each post that another chef claimed first."""
        for request in [each for each in self.open if each.source.kind == "post"]:
            claims = [each for each in pool if each.kind == "claim" and each.about == request.source.id]
            if claims and min(claims, key=lambda claim: (claim.tick, claim.sender)).sender != self._seat:
                self.open.remove(request)
                self._out.say(Message("release"))

    def _count(self, request: OpenRequest, event: Event) -> None:
        task = task_of(event, self._world)
        if task and (request.includes(task) or covers(Task(request.task.verb), task, self._world)):
            request.stalled = 0
        if event.chef == self._seat and event.kind != "blocked" and not request.idle:
            request.begun = True
        # A partner's own chopping does not fill a request for more, but it can end work handed on to it.
        handed_on = request.begun and (event.chef is None or request.idle)
        anybodys = not self._cooks or (request.insists and request.task.verb in ("make", "serve"))
        if (event.chef == self._seat or handed_on or anybodys) and finishes(event, request.task, self._world):
            request.left -= 1
            request.begun = request.left <= 0

    def _served_in_vain(self, event: Event, request: OpenRequest) -> bool:
        served = task_of(event, self._world) if event.kind == "wrong" else None
        return served is not None and covers(request.task, served, self._world)
