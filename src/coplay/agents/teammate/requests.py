"""The requests that an agent has taken on, from the echo to the closing message."""

from dataclasses import dataclass, field

from coplay.agents.teammate.outbox import Outbox
from coplay.agents.teammate.settings import DialogueSettings, ticks_in
from coplay.language.wording import name_words, spot_words
from coplay.match.view import View
from coplay.skills.errands.running import CARRIED_OUT, ErrandState
from coplay.skills.steering import Errand
from coplay.teamwork.messages import Message
from coplay.teamwork.requests import MOST_TIMES, Closing, Request
from coplay.worlds.state import Event, Pos
from coplay.worlds.task_events import finishes, task_of
from coplay.worlds.tasks import Task, covers
from coplay.worlds.world import World

PATIENCE = "10s"
"""How long a request may go without progress, and with nothing cooking, before it has failed."""
PATIENCE_IF_NEEDED = "2s"
MOST_OPEN = 8
_IN_PASSING = ("move", "go", "drop", "rescue", "hurry")
"""Errands that come before the other open requests, and take the place of none but their like."""
_DONE_LINES = {
    "move": "moved",
    **{verb: f"done_{verb}" for verb in ("prep", "cook", "stock", "make", "rescue")},
}


@dataclass(eq=False)
class OpenRequest(Request):
    """A request, and how the work on it is going."""

    endless: bool = False
    """It is an errand to be done again and again, until it is taken back."""
    stalled: int = 0
    """Ticks since there was progress."""
    begun: bool = False
    idle: bool = False
    """The chef has no job for it just now."""
    number: int = 0
    """Of an errand: which run of it this is."""
    left_at: Pos | None = None
    """Of an endless errand: where its last item lies, until that is taken."""
    tried: set[int] = field(default_factory=set)
    """The chefs that a seat with no chef has handed it on to."""


class Requests:
    def __init__(self, world: World, seat: int, settings: DialogueSettings, out: Outbox) -> None:
        self._world, self._seat, self._out = world, seat, out
        self._cooks = seat < world.chefs
        self._lasts = ticks_in(settings.request_lasts, world.tick_ms)
        self._newest = -1
        self._runs = 0
        self.open: list[OpenRequest] = []

    @property
    def errand(self) -> Errand | None:
        """The errand that the chef is to be at now."""
        if (request := self._running()) is None:
            return None
        sender = request.source.sender
        return Errand(request.task, sender if 0 <= sender < self._world.chefs else None, request.number)

    def take(self, source: Message, task: Task, now: int, adds: bool = False, endless: bool = False) -> None:
        """Take on a request in place of those from older messages, or if it `adds`, on top of them."""
        same = next((each for each in self.open if each.task == task), None)
        if same and same.source.id == source.id:
            return
        due = self._world.ticks if endless else now + self._lasts
        request = OpenRequest(self._world, source, task, due, endless, number=self._next_run())
        if same and adds:
            request.left, request.number = min(request.left + same.left, MOST_TIMES), same.number
        if (
            same
            and source.kind != "post"
            and (adds or (same.source.sender == source.sender and request.is_errand))
        ):
            self.open.remove(same)
        self._acknowledge(request)
        self.open.insert(0 if task.verb in _IN_PASSING else len(self.open), request)
        # Free text may be read after a later hotkey has been obeyed.
        in_passing = task.verb in _IN_PASSING
        if source.kind != "post" and source.times and not in_passing:
            self._newest = max(self._newest, source.tick)
        if source.kind != "post" and source.tick < self._newest and not (in_passing or adds):
            replaced = [request]
        else:
            older = [each for each in self.open if each.source.id != source.id]
            replaced = [each for each in older if not adds and _replaces(request, each)] or older[MOST_OPEN:]
        for old in replaced:
            self.close(old, "expired", "replaced", reopen=True)

    def follow(self, view: View) -> None:
        """Close the requests that this view's events finish, and those that have run out of time."""
        for request in list(self.open):
            if request.left_at not in view.state.items:
                request.left_at = None
            for event in view.events:
                self._count(request, event)
            spoilt = request.begun and request.task.verb in ("serve", "make")
            if request.left <= 0:
                self._finish(request)
            elif spoilt and any(self._served_in_vain(event, request) for event in view.events):
                self.close(request, "failed", "served_in_vain")
            elif view.now >= request.due or any(_runs_out(event, request) for event in view.events):
                self.close(request, "expired", "out_of_time")

    def work(self, task: Task | None, errand: ErrandState | None, view: View) -> None:
        """Note what the agent does in a tick in which it is free to act, and give up what gets nowhere."""
        if (running := self._running()) and errand and errand.number == running.number:
            self._follow_errand(running, errand)
            return
        for request in [each for each in self.open if not each.is_errand]:
            cooking = any((item.due or 0) > view.tick for item in view.state.items.values())
            request.idle = not (task and request.includes(task))
            if not request.idle:
                request.stalled = 0
            elif not (cooking and request.source.times):
                request.stalled += 1
            patience = PATIENCE if request.source.times else PATIENCE_IF_NEEDED
            if request.stalled > ticks_in(patience, self._world.tick_ms):
                cause = "I see no way to do it now" if request.insists else "nothing calls for it now"
                self.close(request, "failed", "could_not", cause=cause)

    def behind(self, task: Task) -> OpenRequest | None:
        """The request that this task serves, if any."""
        return next((request for request in self.open if request.includes(task)), None)

    def close(
        self, request: OpenRequest, closing: Closing, line: str, reopen: bool = False, **fields: object
    ) -> None:
        """Close it with the line of this name. With `reopen`, a post for anyone goes back to the pool."""
        self.open.remove(request)
        source = request.source
        if source.kind != "post":
            self._out.reply(source, closing, line, request.task, **fields)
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

    def _running(self) -> OpenRequest | None:
        errands = (each for each in self.open if each.task.verb in CARRIED_OUT and each.left_at is None)
        return next(errands, None)

    def _next_run(self) -> int:
        self._runs += 1
        return self._runs

    def _acknowledge(self, request: OpenRequest) -> None:
        if request.source.kind == "post":
            self._out.say(request.claim())
            return
        line = "will_do" if self._cooks else "will_have_done"
        line = "will_keep_doing" if request.endless else "will_move" if request.task == Task("move") else line
        text = self._out.line(line, request.task, request.left)
        self._out.reply_with(request.source, "ack", text, request.task)

    def _follow_errand(self, request: OpenRequest, errand: ErrandState) -> None:
        if errand.status == "failed":
            self.close(request, "failed", "could_not", cause=errand.reason)
        elif errand.status == "done" and (request.endless or request.left > 1):
            request.left -= not request.endless
            request.number, request.left_at = self._next_run(), errand.station if request.endless else None
        elif errand.status == "done" and request.task.verb in ("pass", "drop") and errand.station:
            self.close(request, "done", "passed", where=spot_words(errand.station, self._world))
        elif errand.status == "done":
            self._finish(request)

    def _finish(self, request: OpenRequest) -> None:
        verb, thing, _ = request.task
        line = _DONE_LINES.get(verb, "done") if thing or verb not in ("prep", "make") else "done"
        self.close(request, "done", line, name=name_words(thing))

    def _count(self, request: OpenRequest, event: Event) -> None:
        if request.is_errand:
            served = event.kind == "served" and event.order and event.order.dish == request.task.thing
            request.left -= bool(served and request.task.verb == "hurry")
            return
        task = task_of(event, self._world)
        if task and (request.includes(task) or covers(Task(request.task.verb), task, self._world)):
            request.stalled = 0
        if event.chef == self._seat and event.kind != "blocked" and not request.idle:
            request.begun = True
        # A partner's own chopping does not fill a request for more, but it can end work handed on to it.
        handed_on = request.begun and (event.chef is None or request.idle)
        whole_dish = request.task.verb in ("make", "serve") or (
            request.task.verb == "plate" and request.task.thing
        )
        anybodys = not self._cooks or (request.insists and whole_dish)
        if (event.chef == self._seat or handed_on or anybodys) and finishes(event, request.task, self._world):
            request.left -= 1
            request.begun = request.left <= 0

    def _served_in_vain(self, event: Event, request: OpenRequest) -> bool:
        served = task_of(event, self._world) if event.kind == "wrong" else None
        return served is not None and covers(request.task, served, self._world)


def _replaces(new: OpenRequest, old: OpenRequest) -> bool:
    if new.task.verb in _IN_PASSING or old.task.verb in _IN_PASSING:
        return new.task.verb == old.task.verb
    return not old.endless


def _runs_out(event: Event, request: OpenRequest) -> bool:
    lost = event.order.dish if event.kind == "expired" and event.order else None
    return request.task == Task("hurry", lost or "")
