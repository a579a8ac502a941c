"""The WebSocket to one page."""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from aiohttp import web
from pydantic_core import to_json

Shown = Mapping[str, Any]
"""A message to a page. One with a `phase` is all that the page is to show now."""

_BEAT_S, _BEATS_IN_SILENCE, _SLOW_BEAT = 0.35, 4, 14
"""In a game, a page that leaves so many beats unanswered is cut off. Otherwise only every 14th is sent."""
_BEAT: Shown = {"beat": True}
_MOST_QUEUED = 32


class PageSocket:
    """Sending never waits, so a page that reads slowly holds up no game, and takes no more memory."""

    def __init__(self, socket: web.WebSocketResponse) -> None:
        self._socket = socket
        self._queue: deque[Shown] = deque(maxlen=_MOST_QUEUED)
        self._closing = False
        self._news = asyncio.Event()
        self.in_game: Callable[[], object] = lambda: False
        self.on_silence: Callable[[], None] = lambda: None
        self._unanswered: int | None = None
        """None until a beat has been answered, since a program that is not a page may never do so."""

    def answered(self) -> None:
        """The page has sent a beat back."""
        self._unanswered = 0

    def send(self, message: Shown) -> None:
        """Queue a message. It takes the place of one of the same phase that has not gone yet."""
        if self._closing:
            return
        if self._queue and "phase" in message and self._queue[-1].get("phase") == message["phase"]:
            self._queue.pop()
        self._queue.append(message)
        self._news.set()

    def close(self, last: Shown | None = None) -> None:
        """Close once all is sent. A page that gets a `last` message does not connect again."""
        if last:
            self.send({**last, "last": True})
        self._closing = True
        self._news.set()

    async def pump(self) -> None:
        """Send until the link is closed."""
        self._beat(0)
        with suppress(ConnectionError):
            while self._queue or not self._closing:
                if self._queue:
                    await self._socket.send_str(to_json(self._queue.popleft()).decode())
                else:
                    self._news.clear()
                    await self._news.wait()
        await self._socket.close()

    def _beat(self, count: int) -> None:
        """A link that is cut closes no socket, so each end listens for the other.

        Beats are counted, and not seconds, so that a server which stalls blames no page.
        """
        if self._closing:
            return
        if self._unanswered is not None and self.in_game():
            self._unanswered += 1
            if self._unanswered > _BEATS_IN_SILENCE:
                self.on_silence()
                self.close()
        if (self.in_game() or count % _SLOW_BEAT == 0) and _BEAT not in self._queue:
            self.send(_BEAT)
        asyncio.get_running_loop().call_later(_BEAT_S, self._beat, count + 1)
