"""When a proxy speaks up, and about what: orders, requests, feedback and control."""

from collections import deque
from collections.abc import Callable
from math import ceil
from random import Random

from coplay.human_input.proxy.chooser import Chooser
from coplay.human_input.proxy.order_talk import OrderTalk
from coplay.human_input.proxy.talk_settings import Cue, TalkSettings
from coplay.human_input.proxy.wording import ProxyWording
from coplay.match.view import View
from coplay.teamwork.messages import Message, MessageKind, Topic
from coplay.worlds.numbering import seat_index
from coplay.worlds.tasks import Task, find_task
from coplay.worlds.world import World

PATIENCE_SECONDS = 20
"""How long it waits for a task that it gave to be closed."""
RETRY_SECONDS = 1
"""How soon it looks again, after finding nothing to say."""
_CLOSING = ("done", "failed", "expired", "refuse", "release")

Urge = Callable[[View, Chooser, int], Message | None]


class Speaker:
    """Says one thing at a time. A message goes out when its typing, or its key press, is over."""

    def __init__(self, settings: TalkSettings, key_seconds: float, world: World, rng: Random) -> None:
        self._settings, self._world, self._rng = settings, world, rng
        self._wording = ProxyWording(settings, key_seconds, world, rng)
        self.busy_until = 0
        """The tick in which the message in hand goes out."""
        self._in_hand: Message | None = None
        self._call: Message | None = None
        self._cues = deque(sorted(((self._tick_of(cue), cue) for cue in settings.script), key=lambda c: c[0]))
        self._proposals: deque[Message] = deque(maxlen=8)
        self._orders = OrderTalk(settings, self._wording, world, rng)
        self._given: dict[int, tuple[Task | None, int]] = {}
        """For each seat that it directs: the task, and the tick in which it gives another."""
        self._undo: tuple[int, Message] | None = None
        """What ends a halt, a takeover or a demonstration, and when."""
        self._served = self._missed = 0
        urges: list[tuple[float | None, Urge]] = [
            (settings.request_every, self._request),
            (settings.ask_pass_every, self._ask_for_a_pass),
            (settings.ask_room_every, self._ask_for_room),
            (settings.thumbs_every, self._thumbs),
            (settings.veto_every, self._veto),
            (settings.replace_every, self._replace),
            (settings.halt_every, self._spell(Message("halt"), Message("resume"))),
            (settings.takeover_every, self._spell(Message("takeover"), Message("handback"))),
            (settings.watch_every, self._spell(Message("watch", value=1), Message("watch", value=0))),
            (settings.ask_why_every, self._question("Why are you doing that?", Topic.WHY)),
            (settings.ask_advice_every, self._question("What should I do?", Topic.ADVICE)),
            (settings.chatter_every, lambda view, chooser, seat: self._orders.chatter(view)),
        ]
        self._urges = [(every, urge) for every, urge in urges if every is not None]
        self._due = [self._interval(every) for every, _ in self._urges]
        self.quiet = not (self._urges or self._cues or settings.informs or settings.directs or settings.rates)
        """Whether it has nothing to say for now, unless a message comes."""

    def call_out(self, text: str) -> None:
        """Have these words said next, if there are any."""
        if text:
            self._call, self.quiet = Message("chat", text), False

    def speak(self, view: View, chooser: Chooser) -> list[Message]:
        """The messages that go out in this tick."""
        self._notice(view)
        if view.now == self._world.ticks - 1:
            return self._last_words(view)
        if self._in_hand is None and (message := self._next(view, chooser)):
            self._in_hand, self.busy_until = message, view.now + self._ticks(message.seconds)
        if self._in_hand is None or view.now < self.busy_until:
            return []
        message, self._in_hand = self._in_hand, None
        return [message]

    def _notice(self, view: View) -> None:
        self._orders.watch(view)
        for message in view.messages:
            if message.kind == "propose" and self._settings.proposals != "ignore":
                self._proposals.append(message)
                self.quiet = False
            elif message.kind in _CLOSING and message.sender in self._given and message.kind != "expired":
                wait = 0 if message.kind == "done" else self._ticks(RETRY_SECONDS)
                self._given[message.sender] = None, view.now + wait
        for event in view.events if self._settings.rates else ():
            self._served += event.kind == "served"
            self._missed += event.kind in ("expired", "wrong")

    def _next(self, view: View, chooser: Chooser) -> Message | None:
        """The most pressing thing to say."""
        now, wording = view.now, self._wording
        if self._call:
            call, self._call = self._call, None
            return wording.pressing(call, view)
        if self._undo and now >= self._undo[0]:
            undo, self._undo = self._undo[1], None
            return wording.pressing(undo, view)
        if self._cues and now >= self._cues[0][0] and self._cues[0][1].at is not None:
            return wording.pressing(_message(self._cues.popleft()[1]), view)
        if self._proposals:
            proposal = self._proposals.popleft()
            return self._verdict(proposal, find_task(proposal.task, self._world), view, chooser)
        if self._settings.informs and (message := self._orders.news(view)):
            return message
        if self._settings.directs and (message := self._direct(view, chooser)):
            return message
        for index, (every, urge) in enumerate(self._urges):
            if now >= self._due[index]:
                agents = _agents(view)
                message = urge(view, chooser, self._rng.choice(agents)) if agents else None
                self._due[index] = now + (self._interval(every) if message else self._ticks(RETRY_SECONDS))
                return message
        return None

    def _direct(self, view: View, chooser: Chooser) -> Message | None:
        for seat in _agents(view):
            if view.now < self._given.get(seat, (None, 0))[1]:
                continue
            taken = [task for other, (task, _) in self._given.items() if other != seat]
            tasks = sorted(chooser.wanted_of(view.state, seat), key=taken.__contains__)
            message = self._wording.asking(tasks[0], seat, view) if tasks else None
            wait = self._ticks(PATIENCE_SECONDS if message else RETRY_SECONDS)
            self._given[seat] = tasks[0] if message else None, view.now + wait
            return message
        return None

    def _verdict(self, proposal: Message, task: Task | None, view: View, chooser: Chooser) -> Message | None:
        good = self._settings.proposals == "approve"
        if self._settings.proposals == "judge":
            good = proposal.sender >= len(view.state.chefs) or _welcome(task, proposal.sender, view, chooser)
        kind: MessageKind = "approve" if good else "disapprove"
        return self._wording.pressing(Message(kind, to=proposal.sender, about=proposal.id), view)

    def _request(self, view: View, chooser: Chooser, seat: int) -> Message | None:
        tasks = chooser.wanted_of(view.state, seat)
        return self._wording.asking(tasks[0], seat, view) if tasks else None

    def _ask_for_a_pass(self, view: View, chooser: Chooser, seat: int) -> Message | None:
        lacks = chooser.fast_mind.lacks(view.state)
        return self._wording.asking(Task("pass", lacks[0]), seat, view) if lacks else None

    def _ask_for_room(self, view: View, chooser: Chooser, seat: int) -> Message | None:
        blocker = chooser.fast_mind.blocked_by(view.state)
        return None if blocker is None else self._wording.asking(Task("move"), blocker, view)

    def _thumbs(self, view: View, chooser: Chooser, seat: int) -> Message | None:
        if (task := chooser.seems_at(seat)) is None:
            return None
        kind: MessageKind = "approve" if _welcome(task, seat, view, chooser) else "disapprove"
        return self._wording.pressing(Message(kind, to=seat), view)

    def _veto(self, view: View, chooser: Chooser, seat: int) -> Message | None:
        return (
            self._wording.pressing(Message("veto", to=seat), view) if _better(seat, view, chooser) else None
        )

    def _replace(self, view: View, chooser: Chooser, seat: int) -> Message | None:
        task = _better(seat, view, chooser)
        return task and self._wording.pressing(Message("replace", task=str(task), to=seat), view)

    def _spell(self, begin: Message, end: Message) -> Urge:
        """An urge to begin what another message ends. Only one such runs at a time."""

        def urge(view: View, chooser: Chooser, seat: int) -> Message | None:
            message = None if self._undo else self._wording.pressing(begin._replace(to=seat), view)
            if message:
                self._undo = view.now + self._ticks(self._settings.control_lasts), end._replace(to=seat)
            return message

        return urge

    def _question(self, text: str, value: int) -> Urge:
        def urge(view: View, chooser: Chooser, seat: int) -> Message | None:
            to = seat if value == Topic.WHY else None
            return self._wording.pressing(Message("ask", text, to=to, value=value), view)

        return urge

    def _last_words(self, view: View) -> list[Message]:
        """Feedback on the whole game. The rating goes by the share of orders that went well."""
        messages = [_message(cue) for _, cue in self._cues if cue.at is None]
        if self._settings.rates:
            share = self._served / max(self._served + self._missed, 1)
            messages.append(Message("rating", value=1 + round(4 * share)))
        return [timed for message in messages if (timed := self._wording.pressing(message, view))]

    def _tick_of(self, cue: Cue) -> int:
        return self._world.ticks if cue.at is None else self._ticks(cue.at)

    def _ticks(self, seconds: float) -> int:
        return ceil(round(seconds * 1000) / self._world.tick_ms)

    def _interval(self, every: float) -> int:
        return self._ticks(every * self._rng.uniform(0.5, 1.5))


def _message(cue: Cue) -> Message:
    return Message(
        cue.kind, cue.text, cue.task, None if cue.to is None else seat_index(cue.to), value=cue.value
    )


def _agents(view: View) -> list[int]:
    """The seats with a chef that it oversees: the agents, and for a lead everybody."""
    others = [seat for seat in range(len(view.state.chefs)) if seat != view.seat]
    teamwork = view.teamwork
    return [seat for seat in others if not teamwork.is_human(seat) or teamwork.is_lead(view.seat)] or others


def _welcome(task: Task | None, seat: int, view: View, chooser: Chooser) -> bool:
    """Whether a task is open work, and not the proxy's own while there is other work to do."""
    wanted = chooser.wanted_of(view.state, seat)
    if task is None or not wanted:
        return True
    holds = view.state.chefs[seat].holds
    return task in wanted and (task != chooser.task or len(wanted) == 1 or holds is not None)


def _better(seat: int, view: View, chooser: Chooser) -> Task | None:
    """The task that it would rather see a partner do, if the partner seems to be at another."""
    wanted, task = chooser.wanted_of(view.state, seat), chooser.seems_at(seat)
    return wanted[0] if wanted and task and task != wanted[0] else None
