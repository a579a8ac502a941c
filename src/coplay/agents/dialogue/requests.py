"""The requests that an agent has taken on, from the echo to the closing message."""

from dataclasses import dataclass, field
from typing import Literal

from coplay.agents.dialogue.settings import DialogueSettings, ticks_in
from coplay.agents.dialogue.voice import Voice, words
from coplay.match.view import View
from coplay.teamwork.messages import Message
from coplay.worlds.state import Event
from coplay.worlds.task_events import finishes, task_of
from coplay.worlds.tasks import Task, covers, tasks_of
from coplay.worlds.world import World

MOST_TIMES = 20
PATIENCE = "10s"
"""How long a request may go without progress, and with nothing cooking, before it has failed."""
PATIENCE_IF_NEEDED = "2s"


@dataclass(eq=False)
class Request:
    source: Message
    task: Task
    steps: tuple[Task, ...]
    """The task, and the work that must come before it."""
    left: int
    insists: bool
    """It is done even if no order needs it."""
    due: int
    patience: int
    stalled: int = 0
    begun: bool = False
    idle: bool = False
    """The chef has no job for it just now."""
    tried: set[int] = field(default_factory=set)
    """The chefs that a seat with no chef has handed it on to."""

    def includes(self, task: Task, world: World) -> bool:
        return any(covers(step, task, world) for step in self.steps)


def _if_needed(task: Task) -> tuple[Task, ...]:
    """A plate is for whichever order it suits by now, and one that is whole goes on to the window."""
    return (Task("plate"), Task("serve")) if task.verb in ("plate", "serve") else (task,)


class Requests:
    def __init__(self, world: World, seat: int, settings: DialogueSettings, voice: Voice) -> None:
        self._world, self._seat, self._voice = world, seat, voice
        self._lasts = ticks_in(settings.request_lasts, world.tick_ms)
        self._newest = -1
        self.open: list[Request] = []

    def take(self, source: Message, task: Task, now: int) -> None:
        """Take on a request in place of those from older messages. One message may make several."""
        if any(each.source.id == source.id and each.task == task for each in self.open):
            return
        times = 1 if source.value is None else source.value
        patience = ticks_in(PATIENCE if times > 0 else PATIENCE_IF_NEEDED, self._world.tick_ms)
        steps = self._steps(task) if times > 0 else _if_needed(task)
        left = min(max(times, 1), MOST_TIMES)
        request = Request(
            source, task, steps, left, times > 0 and bool(task.thing), now + self._lasts, patience
        )
        if source.kind == "post":
            self._voice.say(Message("claim", task=str(task), about=source.id))
        else:
            will = "I will" if self._seat < self._world.chefs else "I will get a chef to"
            self._voice.reply(source, "ack", f"{will} {words(task)}{f', {left} times' * (left > 1)}.", task)
        self.open.append(request)
        # Free text may be read after a later hotkey has been obeyed.
        if source.kind != "post" and times > 0:
            self._newest = max(self._newest, source.tick)
        stale = source.kind != "post" and source.tick < self._newest
        for old in [request] if stale else [each for each in self.open if each.source.id != source.id]:
            self.close(old, "expired", f"A newer request replaces the one to {words(old.task)}.", reopen=True)

    def follow(self, view: View, cooks: bool) -> None:
        """Close the requests that this view's events finish, and those that have run out of time."""
        for request in list(self.open):
            for event in view.events:
                self._count(request, event, cooks)
            spoilt = request.begun and request.task.verb in ("serve", "make")
            if request.left <= 0:
                self.close(request, "done", f"Done: {words(request.task)}.")
            elif spoilt and any(self._served_in_vain(event, request) for event in view.events):
                self.close(request, "failed", "It was served, but no order was open for it.")
            elif view.now >= request.due:
                self.close(request, "expired", f"I ran out of time to {words(request.task)}.")

    def work(self, task: Task | None, cooking: bool) -> None:
        """Note what the agent does in a tick in which it is free to act."""
        for request in list(self.open):
            request.idle = not (task and request.includes(task, self._world))
            if not request.idle:
                request.stalled = 0
            elif not (cooking and request.source.value != 0):
                request.stalled += 1
            if request.stalled > request.patience:
                cause = "I see no way to do it" if request.insists else "nothing calls for it"
                self.close(request, "failed", f"I could not {words(request.task)}: {cause} now.")

    def behind(self, task: Task) -> Request | None:
        """The request that this task serves, if any."""
        return next((r for r in self.open if r.includes(task, self._world)), None)

    def close(
        self, request: Request, kind: Literal["done", "failed", "expired"], text: str, reopen: bool = False
    ) -> None:
        """With `reopen`, a task that was posted for anyone goes back to the pool."""
        self.open.remove(request)
        source = request.source
        if source.kind != "post":
            self._voice.reply(source, kind, text, request.task)
            return
        self._voice.say(Message("release", task=source.task, about=source.id, value=int(kind == "done")))
        if reopen and source.to is None:
            self._voice.say(Message("post", task=source.task, value=request.left))

    def _count(self, request: Request, event: Event, cooks: bool) -> None:
        task = task_of(event, self._world)
        if task and any(
            covers(step, task, self._world) for step in (*request.steps, Task(request.task.verb))
        ):
            request.stalled = 0
        if event.chef == self._seat and event.kind != "blocked" and not request.idle:
            request.begun = True
        # A partner's own chopping does not fill a request for more, but it can end work handed on to it.
        handed_on = request.begun and (event.chef is None or request.idle)
        anybodys = not cooks or (request.insists and request.task.verb in ("make", "serve"))
        if (event.chef == self._seat or handed_on or anybodys) and finishes(event, request.task, self._world):
            request.left -= 1
            request.begun = request.left <= 0

    def _served_in_vain(self, event: Event, request: Request) -> bool:
        served = task_of(event, self._world) if event.kind == "wrong" else None
        return served is not None and covers(request.task, served, self._world)

    def _steps(self, task: Task) -> tuple[Task, ...]:
        world = self._world
        if task.thing and task.verb in ("plate", "serve"):
            whole = Task("make", task.thing)
            later = ("make", "serve") if task.verb == "plate" else ("make",)
            return tuple(t for t in tasks_of(world) if t.verb not in later and covers(whole, t, world))
        takes = world.kitchen.recipes[task.thing].takes if task.thing and task.verb != "make" else ()
        return (task, *(t for t in tasks_of(world) if t.verb == "prep" and t.thing in takes))
