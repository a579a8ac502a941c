"""One person's page, which outlives any one socket: a reload, a second tab or a lost connection."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Protocol

from aiohttp import WSMsgType, web
from pydantic import ValidationError

from coplay.web import wire
from coplay.web.page_socket import PageSocket, Shown

_HELLO_S = 10
_HEARTBEAT_S = 6


class PageListener(Protocol):
    """What follows a page while its person is in a game."""

    def hear(self, message: wire.PageMessage) -> None: ...

    def linked(self, up: bool) -> None: ...


class Page:
    """What a person is being shown, and the socket that carries it, if there is one just now."""

    def __init__(self) -> None:
        self.link: PageSocket | None = None
        self.shown: Shown = {"phase": "starting"}
        self.click: wire.Click | None = None
        """The last button that the person pressed in this phase."""
        self.listener: PageListener | None = None
        self.closed = False
        self._setting: Shown | None = None
        self._away_since = time.perf_counter()

    @property
    def away_s(self) -> float:
        """For how long the page has had no socket."""
        return 0.0 if self.link else time.perf_counter() - self._away_since

    def show(self, shown: Shown) -> None:
        """Show this, now or when the page is back."""
        if shown["phase"] != self.shown["phase"]:
            self.click = None
        self.shown = shown
        if self.link:
            self.link.send(shown)

    def keep_showing(self, shown: Shown) -> None:
        """Show this, unless it is being shown."""
        if shown != self.shown:
            self.show(shown)

    def set_up(self, setting: Shown) -> None:
        """Send what the coming phases build on, such as the kitchen. A page that comes back gets it first."""
        self._setting = setting
        if self.link:
            self.link.send(setting)

    def attach(self, link: PageSocket) -> None:
        """Go on over this socket. The one before is told that the game has moved."""
        if self.link:
            self.link.close({"phase": "elsewhere"})
        self.link = link
        link.in_game, link.on_silence = lambda: self.listener, lambda: self.detach(link)
        if self._setting:
            link.send(self._setting)
        if self.listener:
            self.listener.linked(True)
        link.send(self.shown)

    def detach(self, link: PageSocket) -> None:
        """This socket has gone."""
        if link is self.link:
            self.link, self._away_since = None, time.perf_counter()
            if self.listener:
                self.listener.linked(False)

    def close(self, last: Shown) -> None:
        """Show this, and no more."""
        self.closed, self.shown = True, last
        if self.link:
            self.link.close(last)
            self.link = None
        if self.listener:
            self.listener.linked(False)

    def hear(self, message: wire.PageMessage) -> None:
        """Take a message from the page's present socket."""
        if isinstance(message, wire.Click):
            self.click = message
        if self.listener:
            self.listener.hear(message)


async def converse(
    request: web.Request, find: Callable[[wire.PageHello], Awaitable[Page | str]]
) -> web.WebSocketResponse:
    """Serve a WebSocket until it closes, or until the page sends what it may not.

    Args:
        request: The request to upgrade.
        find: Gives the page of whoever says this hello, or else the phase with which to turn them away.
    """
    # Compression would cost more than the tick does.
    socket = web.WebSocketResponse(max_msg_size=wire.MAX_BYTES, compress=False, heartbeat=_HEARTBEAT_S)
    await socket.prepare(request)
    link = PageSocket(socket)
    pump = asyncio.create_task(link.pump())
    try:
        first = await socket.receive(_HELLO_S)
        if first.type == WSMsgType.TEXT:
            found = await find(hello := wire.PageHello.model_validate_json(first.data))
            if isinstance(found, str):
                link.close({"phase": found})
            elif hello.yields and found.link:
                link.close({"phase": "elsewhere"})
            else:
                if hello.rejoins and (cut := found.link):  # The page noticed before we did.
                    found.detach(cut)
                    cut.close({"phase": "elsewhere"})
                await _listen(socket, link, found)
    except (ValidationError, TimeoutError):
        link.close({"phase": "refused"})
    finally:
        link.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(pump, _HELLO_S)
    return socket


async def _listen(socket: web.WebSocketResponse, link: PageSocket, page: Page) -> None:
    second, count = 0, 0
    page.attach(link)
    try:
        async for received in socket:
            if received.type == WSMsgType.ERROR:
                return
            now = int(time.monotonic())
            second, count = now, count + 1 if now == second else 1
            if received.type != WSMsgType.TEXT or count > wire.MAX_A_SECOND:
                link.close({"phase": "refused"})
                return
            if isinstance(message := wire.PAGE_MESSAGE.validate_json(received.data), wire.Beat):
                link.answered()
            elif page.link is link:
                page.hear(message)
    finally:
        page.detach(link)
