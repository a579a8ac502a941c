"""The WebSocket to one page."""

import asyncio
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from aiohttp import web
from pydantic_core import to_json

Shown = Mapping[str, Any]
"""A message to a page. One with a `phase` is all that the page is to show now."""

_BEAT_S = 5
_MOST_QUEUED = 32


class PageSocket:
    """Sending never waits, so a page that reads slowly holds up no game, and takes no more memory."""

    def __init__(self, socket: web.WebSocketResponse) -> None:
        self._socket = socket
        self._queue: deque[Shown] = deque(maxlen=_MOST_QUEUED)
        self._closing = False
        self._news = asyncio.Event()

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
        self._beat()
        with suppress(ConnectionError):
            while self._queue or not self._closing:
                if self._queue:
                    await self._socket.send_str(to_json(self._queue.popleft()).decode())
                else:
                    self._news.clear()
                    await self._news.wait()
        await self._socket.close()

    def _beat(self) -> None:
        """An empty message now and then lets the page tell a quiet game from a dead link."""
        if not self._closing:
            if not self._queue:
                self.send({})
            asyncio.get_running_loop().call_later(_BEAT_S, self._beat)
