"""What a proxy makes of the messages that reach it."""

from collections import deque
from math import ceil
from random import Random

from coplay.human_input.proxy.talk_settings import TalkSettings
from coplay.language.acts import Context
from coplay.match.view import View
from coplay.skills.errands.running import CARRIED_OUT
from coplay.skills.fast_mind import FastMind
from coplay.skills.following import Follower, follower_of
from coplay.skills.steering import Errand, Steering
from coplay.teamwork.messages import Binding, Message, MessageKind, Topic
from coplay.teamwork.reported_orders import (
    report_of,
    reported_dish,
    served_unseen,
    still_wanted,
    unseen_dishes,
    with_report,
)
from coplay.teamwork.requests import MOST_TIMES, Closing, Request, request_of
from coplay.teamwork.rules import is_within
from coplay.teamwork.terms import Term, Terms, allowed, announced, claims_in, still_in_force, tasks_in
from coplay.worlds.places import cells_of
from coplay.worlds.state import Order
from coplay.worlds.tasks import ERRANDS, Task, covers, find_task
from coplay.worlds.world import World

REQUEST_SECONDS = 20
"""How long a request or a piece of advice is kept in mind."""
CLAIM_SECONDS = 8
"""How long it trusts an announcement."""
_AT_A_GLANCE = ("forbid", "allow", "announce")
"""These take no reading time: a rule is measured from when it arrives, and an announcement is soon stale."""


class ProxyListener:
    def __init__(
        self, settings: TalkSettings, world: World, seat: int, rng: Random, runs_errands: bool
    ) -> None:
        self._settings, self._world, self._rng = settings, world, rng
        self._second = 1000 / world.tick_ms
        self._request: Request | None = None
        self._follower: Follower | None = None
        self._terms: Terms = ()
        self._rules: tuple[Task, ...] = ()
        self._heard: tuple[Order, ...] = ()
        self._weighed: set[int] = set()
        """The open posts that it has taken or passed over."""
        self._claimed: Task | None = None
        self._questions: deque[int] = deque(maxlen=8)
        """The ids of its last calls for advice."""
        self._unread_for = 0
        self._reading: deque[tuple[int, Message]] = deque(maxlen=32)
        """Each with the tick in which it has been read."""
        self._seat, self._runs_errands, self._runs = seat, runs_errands, 0

    def reads(self, view: View) -> bool:
        """Whether it looks at its inbox in this tick."""
        self._unread_for = self._unread_for + 1 if view.unread else 0
        return self._unread_for > self._settings.read_every * self._second

    def hear(
        self, view: View, fast_mind: FastMind, work: tuple[Task, ...] | None, doing: Task | None
    ) -> list[Message]:
        """Reply to a view's news. `work` is all that its role allows, and `doing` its task."""
        replies = self._progress(view, fast_mind, doing) if self._request else []
        if view.sent:
            self._questions += [sent.id for sent in view.sent if sent.topic == Topic.ADVICE]
        if self._heard:
            self._heard = still_wanted(
                self._heard, served_unseen(view.events, view.seat, self._world), view.now
            )
        for message in view.messages:
            if message.kind in _AT_A_GLANCE:
                replies += self._take(message, view, fast_mind, work)
            else:
                self._reading.append((view.now + ceil(self._settings.reading_time * self._second), message))
        while self._reading and self._reading[0][0] <= view.now:
            for message in self._typed(self._reading.popleft()[1], view):
                replies += self._take(message, view, fast_mind, work)
        if view.pool and not self._request:
            posts = [post for post in view.pool if post.kind == "post" and post.sender != view.seat]
            self._weighed &= {post.id for post in posts}
            if post := next((post for post in posts if post.id not in self._weighed), None):
                self._weighed.add(post.id)
                replies += self._take(post, view, fast_mind, work)
        return replies if self._settings.replies else []

    def steering(self, view: View, work: tuple[Task, ...] | None) -> Steering:
        steering = Steering(forbid=self._rules, only=work, heard=self._heard)
        if (request := self._request) is None:
            return steering
        task, asker = request.task, request.source.sender
        if task.verb in CARRIED_OUT:
            errand = Errand(task, asker if asker < self._world.chefs else None, request.run)
            return steering._replace(errand=errand)
        if task.verb == "hurry":
            return steering._replace(dishes=(task.thing,))
        if task.verb == "avoid":
            return steering._replace(off_limits=frozenset(cells_of(task.place, self._world)))
        return steering._replace(only=()) if task.verb == "wait" else steering._replace(first=(task,))

    def claims(self, view: View) -> dict[int, Task]:
        """What each other seat has said that it is doing."""
        if not (self._terms or view.pool):
            return {}
        return dict(claims_in(still_in_force(self._terms, view.now), view.pool, self._seat, self._world))

    def claim(self, task: Task | None) -> list[Message]:
        """What keeps a pool up to date with its own task."""
        taken_from_pool = self._request and self._request.source.kind == "post"
        if task == self._claimed or taken_from_pool or not self._settings.replies:
            return []
        self._claimed = task
        return [Message("claim", task=str(task)) if task else Message("release")]

    def _typed(self, message: Message, view: View) -> list[Message]:
        """An agent's free text as the advice and the orders that it plainly holds. Any other is as it is."""
        if message.kind != "chat" or view.teamwork.is_human(message.sender):
            return [message]
        from coplay.language.reader import read  # Only here, since most games never load its weights.

        speaker = message.sender if message.sender < self._world.chefs else None
        unseen = tuple(unseen_dishes(self._world, view.seat))
        typed = []
        for reading in read(message.text, Context(self._world, view.state, view.chef, speaker, unseen)):
            if reading.sure and reading.task and reading.meaning in ("request", "routine"):
                typed.append(message._replace(kind="advise", task=str(reading.task)))
            elif reading.sure and reading.task and reading.meaning == "order":
                typed.append(report_of(reading.task.thing, None)._replace(sender=message.sender))
        return typed

    def _take(
        self, message: Message, view: View, fast_mind: FastMind, work: tuple[Task, ...] | None
    ) -> list[Message]:
        kind, task = message.kind, find_task(message.task, self._world)
        if kind == "allow" and (task or not message.task):
            self._bind(allowed(self._terms, task, message, view.teamwork, self._world))
        if kind == "cancel":
            if task or message.cancels_all:
                self._bind(allowed(self._terms, task, message, view.teamwork, self._world))
            asked = self._request and self._request.source.sender == message.sender
            return self._close("expired") if asked else []
        if task is None:
            return [_reply("refuse", message, "I do not know that task")] if kind == "request" else []
        if kind == "announce":
            self._bind(announced(self._terms, message, task, view.now + round(CLAIM_SECONDS * self._second)))
        elif dish := reported_dish(message, task):
            if self._settings.believes == 1 or self._rng.random() < self._settings.believes:
                self._heard = with_report(
                    self._heard, dish, message.at_tick, view.now, view.state, self._world
                )
        elif kind == "forbid" and task not in self._rules and self._follows():
            self._bind((*self._terms, Term(Binding.RULE, task, message)))
        elif kind == "routine":
            return self._weigh(
                message._replace(kind="request", value=MOST_TIMES), task, view, fast_mind, work
            )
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
        reason = fast_mind.why_not(view.state, task, message.sender if message.sender < world.chefs else None)
        if is_within(task, self._rules, world):
            reason = "I was told to leave that"
        elif task.verb == "leave" or (task.verb in ERRANDS and not self._runs_errands):
            reason = "I do not know how"
        elif work and task.verb not in ("make", "move") and not any(covers(own, task, world) for own in work):
            reason = "that is not my job"
        elif not reason and not self._follows():
            reason = "not now"
        if reason:
            return [_reply("refuse", message, reason)] if asked else []
        replies = self._close("expired")
        until = view.now + round(REQUEST_SECONDS * self._second)
        request = self._begin(
            request_of(message if asked else message._replace(value=None), task, until, 0, world)
        )
        if message.kind == "post":
            replies.append(request.claim())
        return [*replies, _reply("ack", message)] if asked else replies

    def _bind(self, terms: Terms) -> None:
        self._terms, self._rules = terms, tasks_in(terms, Binding.RULE)

    def _begin(self, request: Request) -> Request:
        """Set out on one doing of a request."""
        self._runs += 1
        self._request, self._follower = (
            request._replace(run=self._runs),
            follower_of(request, self._seat, self._world),
        )
        return self._request

    def _progress(self, view: View, fast_mind: FastMind, doing: Task | None) -> list[Message]:
        request, follower, errand = self._request, self._follower, fast_mind.errand_state
        if request is None or follower is None:
            return []
        outcome = follower.watch(view.events)
        if outcome is None and request.task.verb not in ("hurry", "avoid"):
            outcome = follower.work(
                doing, errand if errand and errand.number == request.run else None, view.state
            )
        if outcome and outcome.done and request.left > 1:
            self._begin(request._replace(left=request.left - 1))
        elif outcome:
            return self._close("done" if outcome.done else "failed")
        return self._close("expired") if view.now >= request.due else []

    def _close(self, closing: Closing) -> list[Message]:
        request, self._request = self._request, None
        if request and request.source.kind == "post":
            self._claimed = None
            return [request.release(closing)._replace(task=None)]
        return [_reply(closing, request.source)] if request and request.source.kind == "request" else []

    def _follows(self) -> bool:
        return self._rng.random() < self._settings.follows


def _reply(kind: MessageKind, request: Message, text: str = "") -> Message:
    return Message(kind, text, request.task, to=request.sender, about=request.id)
