"""How a proxy puts a message: in which form, and at what cost in time."""

from collections.abc import Mapping
from random import Random

from coplay.human_input.proxy.phrases import News
from coplay.human_input.proxy.talk_settings import TalkSettings
from coplay.match.view import View
from coplay.teamwork.messages import Message
from coplay.teamwork.reported_orders import report_of
from coplay.teamwork.routing import route
from coplay.worlds.state import Order
from coplay.worlds.tasks import Task
from coplay.worlds.world import World

LETTERS_A_WORD = 5


class ProxyWording:
    """Each method gives None for what cannot be said, or would reach nobody."""

    def __init__(self, settings: TalkSettings, key_seconds: float, world: World, rng: Random) -> None:
        self._settings, self._key_seconds, self._world, self._rng = settings, key_seconds, world, rng

    def pressing(self, message: Message, view: View) -> Message | None:
        """The message with the time that it takes: one key, and the typing of a chat or a comment."""
        # A seat is not told of the seats that have no chef, but for a lead, so one more stands for them.
        seats = max(
            len(view.state.chefs) + (message.kind == "ask"), view.teamwork.lead or 0, (message.to or 0) + 1
        )
        if not route(message._replace(sender=view.seat), view.teamwork, [True] * seats):
            return None
        letters = len(message.text) if message.kind in ("chat", "comment") else 0
        typing = letters / LETTERS_A_WORD / self._settings.typing_wpm * 60
        return message._replace(seconds=round(self._key_seconds + typing, 3))

    def telling(
        self, news: News, order: Order, other: str, view: View, words: Mapping[str, str]
    ) -> Message | None:
        """News of an order. `other` is the second dish that the words may name."""
        seconds = (
            (order.opened if order.opened > view.now else order.due or 0) - view.now
        ) * self._world.tick_ms
        text = self._settings.phrases.telling(
            news, order.dish, other, seconds / 1000, self._world, self._rng, words
        )
        if news in ("order", "again", "booking"):
            return self._worded(report_of(order.dish, order.due), text, view)
        return (
            self.pressing(Message("chat", text), view) if text and self._settings.speech == "text" else None
        )

    def asking(self, task: Task, seat: int, view: View) -> Message | None:
        text = self._settings.phrases.asking(task, self._world, self._rng)
        return self._worded(Message("request", task=str(task), to=seat), text, view)

    def _worded(self, message: Message, text: str, view: View) -> Message | None:
        if self._settings.speech == "silent":
            return None
        if view.teamwork.channel == "pool":
            return self.pressing(Message("post", task=message.task), view)
        if self._settings.speech == "structured":
            return self.pressing(message, view)
        return self.pressing(Message("chat", text, to=message.to), view) if text else None
