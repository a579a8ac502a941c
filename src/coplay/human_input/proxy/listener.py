"""What a proxy makes of the typed messages that reach it. It reads no free text."""

from collections import deque
from dataclasses import dataclass
from random import Random

from coplay.human_input.proxy.talk_settings import TalkSettings
from coplay.match.view import View
from coplay.skills.fast_mind import FastMind
from coplay.skills.steering import Steering
from coplay.teamwork.messages import ASK_ADVICE, Message, MessageKind
from coplay.worlds.state import Order
from coplay.worlds.task_events import finishes
from coplay.worlds.tasks import Task, covers, parse_task
from coplay.worlds.world import World

ERRAND_SECONDS = 20
"""How long a request or a piece of advice is kept in mind."""
CLAIM_SECONDS = 8
"""How long it trusts an announcement."""


@dataclass
class Errand:
    message: Message
    task: Task
    until: int
    left: int


class ProxyListener:
    def __init__(self, manners: TalkSettings, world: World, chance: Random) -> None:
        self._manners, self._world, self._chance = manners, world, chance
        self._second = 1000 / world.tick_ms
        self._errand: Errand | None = None
        self._forbidden: tuple[Task, ...] = ()
        self._heard: tuple[Order, ...] = ()
        self._announced: dict[int, tuple[Task, int]] = {}
        self._weighed: set[int] = set()
        """The open posts that it has taken or passed over."""
        self._claimed: Task | None = None
        self._questions: deque[int] = deque(maxlen=8)
        """The ids of its last calls for advice."""
        self._unread_for = 0

    def reads(self, view: View) -> bool:
        """Whether it looks at its inbox in this tick."""
        self._unread_for = self._unread_for + 1 if view.unread else 0
        return self._unread_for > self._manners.read_every * self._second

    def hear(self, view: View, cook: FastMind, work: tuple[Task, ...] | None) -> list[Message]:
        """Take in a view's news, and return the replies. `work` is all that its role allows."""
        replies = self._progress(view) if self._errand else []
        self._questions += [sent.id for sent in view.sent if (sent.kind, sent.value) == ("ask", ASK_ADVICE)]
        if self._heard:
            self._forget_served(view)
        for message in view.messages:
            replies += self._take(message, view, cook, work)
        if view.pool and not self._errand:
            posts = [post for post in view.pool if post.kind == "post" and post.sender != view.seat]
            self._weighed &= {post.id for post in posts}
            if post := next((post for post in posts if post.id not in self._weighed), None):
                self._weighed.add(post.id)
                replies += self._take(post, view, cook, work)
        return replies if self._manners.replies else []

    def steering(self, view: View, work: tuple[Task, ...] | None) -> Steering:
        if self._heard:
            self._heard = tuple(order for order in self._heard if (order.due or 0) > view.now)
        first = (self._errand.task,) if self._errand else ()
        return Steering(forbid=self._forbidden, only=work, first=first, heard=self._heard)

    def claims(self, view: View) -> dict[int, Task]:
        """What each other seat has said that it is doing."""
        claims = {seat: task for seat, (task, until) in self._announced.items() if view.now < until}
        for message in view.pool:
            if message.kind == "claim" and (task := self.task_in(message)):
                claims[message.sender] = task
        return claims

    def claim(self, task: Task | None) -> list[Message]:
        """What keeps a pool up to date with its own task."""
        taken_from_pool = self._errand and self._errand.message.kind == "post"
        if task == self._claimed or taken_from_pool or not self._manners.replies:
            return []
        self._claimed = task
        return [Message("claim", task=str(task)) if task else Message("release")]

    def task_in(self, message: Message) -> Task | None:
        try:
            return parse_task(message.task, self._world) if message.task else None
        except ValueError:
            return None

    def _take(
        self, message: Message, view: View, cook: FastMind, work: tuple[Task, ...] | None
    ) -> list[Message]:
        kind, task = message.kind, self.task_in(message)
        if kind == "allow":
            self._forbidden = tuple(rule for rule in self._forbidden if task and rule != task)
        if task is None:
            return [_reply("refuse", message, "I do not know that task")] if kind == "request" else []
        if kind == "announce":
            self._announced[message.sender] = task, view.now + round(CLAIM_SECONDS * self._second)
        elif kind == "inform" and task.verb == "make" and task.thing:
            self._note_order(task.thing, message, view)
        elif kind == "forbid" and task not in self._forbidden and self._follows():
            self._forbidden += (task,)
        elif kind in ("request", "advise", "post") or (kind == "answer" and message.about in self._questions):
            return self._weigh(message, task, view, cook, work)
        return []

    def _weigh(
        self, message: Message, task: Task, view: View, cook: FastMind, work: tuple[Task, ...] | None
    ) -> list[Message]:
        """Take on a task or turn it down. Advice does not displace what it has promised to do."""
        asked, world = message.kind == "request", self._world
        if not asked and self._errand and self._errand.message.kind in ("request", "post"):
            return []
        reason = cook.why_not(view.state, task)
        if any(covers(rule, task, world) for rule in self._forbidden):
            reason = "I was told to leave that"
        elif work and task.verb != "make" and not any(covers(own, task, world) for own in work):
            reason = "that is not my job"
        elif not reason and not self._follows():
            reason = "not now"
        if reason:
            return [_reply("refuse", message, reason)] if asked else []
        replies = self._close(done=False)
        until = view.now + round(ERRAND_SECONDS * self._second)
        self._errand = Errand(message, task, until, max(message.value or 1, 1) if asked else 1)
        if message.kind == "post":
            replies.append(Message("claim", task=message.task, about=message.id))
        return [*replies, _reply("ack", message)] if asked else replies

    def _note_order(self, dish: str, message: Message, view: View) -> None:
        known = (*view.state.orders, *self._heard)
        due = message.value or view.now + (self._world.kitchen.dishes[dish].deadline or 0)
        if not any(order.dish == dish and order.due == due for order in known):
            pays = self._world.kitchen.dishes[dish].pays
            self._heard += (Order(-1 - message.id, dish, pays, view.now, due),)

    def _forget_served(self, view: View) -> None:
        """Forget an order that it was told of, once somebody has filled it."""
        for event in view.events:
            if event.kind == "served" and event.order and event.order.shown_to is not None:
                filled = next((order for order in self._heard if order.dish == event.order.dish), None)
                self._heard = tuple(order for order in self._heard if order is not filled)

    def _progress(self, view: View) -> list[Message]:
        if (errand := self._errand) is None:
            return []
        errand.left -= sum(finishes(event, errand.task, self._world) for event in view.events)
        return self._close(done=errand.left <= 0) if errand.left <= 0 or view.now >= errand.until else []

    def _close(self, done: bool) -> list[Message]:
        errand, self._errand = self._errand, None
        if errand and errand.message.kind == "post":
            self._claimed = None
            return [Message("release", about=errand.message.id, value=int(done))]
        if errand and errand.message.kind == "request":
            return [_reply("done" if done else "expired", errand.message)]
        return []

    def _follows(self) -> bool:
        return self._chance.random() < self._manners.follows


def _reply(kind: MessageKind, request: Message, text: str = "") -> Message:
    return Message(kind, text, request.task, to=request.sender, about=request.id)
