"""What a proxy makes of the typed messages that reach it. It reads no free text."""

from collections import deque
from random import Random

from coplay.human_input.proxy.talk_settings import TalkSettings
from coplay.match.view import View
from coplay.skills.fast_mind import FastMind
from coplay.skills.steering import Steering
from coplay.teamwork.claims import Claims
from coplay.teamwork.messages import Message, MessageKind, Topic
from coplay.teamwork.reported_orders import reported_dish, served_unseen, still_wanted, with_report
from coplay.teamwork.requests import Request
from coplay.teamwork.rules import StandingRules
from coplay.worlds.state import Order
from coplay.worlds.task_events import finishes
from coplay.worlds.tasks import Task, covers, find_task
from coplay.worlds.world import World

REQUEST_SECONDS = 20
"""How long a request or a piece of advice is kept in mind."""
CLAIM_SECONDS = 8
"""How long it trusts an announcement."""


class ProxyListener:
    def __init__(self, settings: TalkSettings, world: World, seat: int, rng: Random) -> None:
        self._settings, self._world, self._rng = settings, world, rng
        self._second = 1000 / world.tick_ms
        self._request: Request | None = None
        self._rules = StandingRules(world)
        self._heard: tuple[Order, ...] = ()
        self._claims = Claims(world, seat)
        self._weighed: set[int] = set()
        """The open posts that it has taken or passed over."""
        self._claimed: Task | None = None
        self._questions: deque[int] = deque(maxlen=8)
        """The ids of its last calls for advice."""
        self._unread_for = 0

    def reads(self, view: View) -> bool:
        """Whether it looks at its inbox in this tick."""
        self._unread_for = self._unread_for + 1 if view.unread else 0
        return self._unread_for > self._settings.read_every * self._second

    def hear(self, view: View, fast_mind: FastMind, work: tuple[Task, ...] | None) -> list[Message]:
        """Take in a view's news, and return the replies. `work` is all that its role allows."""
        replies = self._progress(view) if self._request else []
        self._questions += [sent.id for sent in view.sent if sent.topic == Topic.ADVICE]
        if self._heard:
            self._heard = still_wanted(
                self._heard, served_unseen(view.events, view.seat, self._world), view.now
            )
        for message in view.messages:
            replies += self._take(message, view, fast_mind, work)
        if view.pool and not self._request:
            posts = [post for post in view.pool if post.kind == "post" and post.sender != view.seat]
            self._weighed &= {post.id for post in posts}
            if post := next((post for post in posts if post.id not in self._weighed), None):
                self._weighed.add(post.id)
                replies += self._take(post, view, fast_mind, work)
        return replies if self._settings.replies else []

    def steering(self, view: View, work: tuple[Task, ...] | None) -> Steering:
        first = (self._request.task,) if self._request else ()
        return Steering(forbid=self._rules.tasks, only=work, first=first, heard=self._heard)

    def claims(self, view: View) -> dict[int, Task]:
        """What each other seat has said that it is doing."""
        return dict(self._claims.standing(view.now, view.pool))

    def claim(self, task: Task | None) -> list[Message]:
        """What keeps a pool up to date with its own task."""
        taken_from_pool = self._request and self._request.source.kind == "post"
        if task == self._claimed or taken_from_pool or not self._settings.replies:
            return []
        self._claimed = task
        return [Message("claim", task=str(task)) if task else Message("release")]

    def _take(
        self, message: Message, view: View, fast_mind: FastMind, work: tuple[Task, ...] | None
    ) -> list[Message]:
        kind, task = message.kind, find_task(message.task, self._world)
        if kind == "allow" and (task or not message.task):
            self._rules.allow(task, message, view.teamwork)
        if task is None:
            return [_reply("refuse", message, "I do not know that task")] if kind == "request" else []
        if kind == "announce":
            self._claims.announce(message.sender, task, view.now + round(CLAIM_SECONDS * self._second))
        elif dish := reported_dish(message, task):
            self._heard = with_report(self._heard, dish, message.at_tick, view.now, view.state, self._world)
        elif kind == "forbid" and task not in self._rules.tasks and self._follows():
            self._rules.forbid(task, message)
        elif kind in ("request", "advise", "post") or (kind == "answer" and message.about in self._questions):
            return self._weigh(message, task, view, fast_mind, work)
        return []

    def _weigh(
        self, message: Message, task: Task, view: View, fast_mind: FastMind, work: tuple[Task, ...] | None
    ) -> list[Message]:
        """Take on a task or turn it down. Advice does not displace what it has promised to do."""
        asked, world = message.kind == "request", self._world
        if not asked and self._request and self._request.source.kind in ("request", "post"):
            return []
        reason = fast_mind.why_not(view.state, task)
        if self._rules.rule_out(task):
            reason = "I was told to leave that"
        elif work and task.verb != "make" and not any(covers(own, task, world) for own in work):
            reason = "that is not my job"
        elif not reason and not self._follows():
            reason = "not now"
        if reason:
            return [_reply("refuse", message, reason)] if asked else []
        replies = self._close(done=False)
        until = view.now + round(REQUEST_SECONDS * self._second)
        self._request = Request(world, message if asked else message._replace(value=None), task, until)
        if message.kind == "post":
            replies.append(self._request.claim())
        return [*replies, _reply("ack", message)] if asked else replies

    def _progress(self, view: View) -> list[Message]:
        if (request := self._request) is None:
            return []
        request.left -= sum(finishes(event, request.task, self._world) for event in view.events)
        return self._close(done=request.left <= 0) if request.left <= 0 or view.now >= request.due else []

    def _close(self, done: bool) -> list[Message]:
        request, self._request = self._request, None
        if request and request.source.kind == "post":
            self._claimed = None
            return [request.release("done" if done else "expired")._replace(task=None)]
        if request and request.source.kind == "request":
            return [_reply("done" if done else "expired", request.source)]
        return []

    def _follows(self) -> bool:
        return self._rng.random() < self._settings.follows


def _reply(kind: MessageKind, request: Message, text: str = "") -> Message:
    return Message(kind, text, request.task, to=request.sender, about=request.id)
