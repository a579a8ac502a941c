"""The WebSocket to one page. Each message is the game's whole state, so only the newest is worth sending."""

import asyncio
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from aiohttp import web

_BEAT_S = 5
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class PageSocket:
    def __init__(self, socket: web.WebSocketResponse) -> None:
        self._socket = socket
        self._newest: Mapping[str, Any] | None = None
        self._closing = False
        self._news = asyncio.Event()

    def send(self, message: Mapping[str, Any]) -> None:
        """Never waits, so a page that reads slowly holds up no game, and takes no more memory."""
        if not self._closing:
            self._newest = message
            self._news.set()

    def close(self, last: Mapping[str, Any] | None = None) -> None:
        if last:
            self.send(last)
        self._closing = True
        self._news.set()

    async def pump(self) -> None:
        """Send until the link is closed."""
        self._beat()
        with suppress(ConnectionError):
            while not self._closing or self._newest:
                await self._news.wait()
                self._news.clear()
                message, self._newest = self._newest, None
                if message is not None:
                    await self._socket.send_str(_encode(message))
        await self._socket.close()

    def _beat(self) -> None:
        """An empty message now and then lets the page tell a quiet game from a dead link."""
        if not self._closing:
            self.send(self._newest or {})
            asyncio.get_running_loop().call_later(_BEAT_S, self._beat)
