"""`coplay play --web`: the picker, the card before a game, the game, its result, and again."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from aiohttp import web

from coplay.games.menu import GameMenu
from coplay.games.rounds import Round, play_rounds
from coplay.games.setup import Setup
from coplay.match.game import Game
from coplay.ui.scene.choice import Chosen
from coplay.ui.scene.ending import Wish
from coplay.web import wire
from coplay.web.boards import SpriteSheets
from coplay.web.game_server import GameServer, Interrupted, tuned
from coplay.web.page import Page, converse
from coplay.web.picker import menu_facts, preview
from coplay.web.round import WebRound, people_of
from coplay.web.site import STATIC, application, is_secret, listening, on_interrupt


class WebPlay:
    """The rounds that some people play together, each in a browser of their own.

    The person with the first link chooses the kitchen and ends the session. A game with no `keyboard` seat
    is watched through that link.

    Args:
        source: The game, or the menu to choose from. A fork is played once.
        seed: The first round's seed. Each round takes the next.
        out: The folder for the recordings.
        played: Told of each game, once it is recorded.

    Raises:
        BadInput: A seat is remote, or its key map is unsound.
    """

    def __init__(
        self, source: Setup | GameMenu, seed: int, out: Path | None, played: Callable[[Game], None]
    ) -> None:
        self._source, self._seed, self._out, self._played = source, seed, out, played
        self.seats = list(people_of(source.first if isinstance(source, GameMenu) else source))
        """The seat that each link takes. With none, the one link is for watching."""
        self.offers_friend = isinstance(source, GameMenu) and not source.seats
        self.seats += [1] * self.offers_friend
        self.pages = {secrets.token_urlsafe(16): Page() for _ in range(len(self.seats) or 1)}
        self.links: list[str] = []
        self.server, self.sheets = GameServer(), SpriteSheets()
        self._host = next(iter(self.pages.values()))

    @asynccontextmanager
    async def serving(self, bind: str, port: int) -> AsyncIterator[None]:
        """Listen, and fill in `links`. Raises BadInput if the port is taken."""
        app = application(self.sheets, {"/": STATIC / "play.html"})
        app.router.add_get("/api/play", partial(converse, find=self._find))
        app.router.add_get(r"/previews/{number:\d{1,4}}.png", self._preview)
        with closing(self.server):
            async with listening(app, bind, port) as url:
                self.links = [f"{url}#{token}" for token in self.pages]
                try:
                    yield
                finally:
                    for page in self.pages.values():
                        page.close({"phase": "closed"})

    async def run(self) -> None:
        """Play until the first person quits, or the server is stopped."""
        with suppress(Interrupted):
            await play_rounds(self, self._source, self._seed, self._out, self._played)

    async def choose(self, menu: GameMenu, fault: str) -> Chosen | None:
        """The first person picks, and the others wait."""
        host = self._host
        host.show({"phase": "picker", **menu_facts(menu), "fault": fault})
        host.click = None
        while not host.click:
            for page in self.pages.values():
                if page is not host:
                    page.keep_showing({"phase": "choosing" if host.link else "hostless"})
            await self.server.until(lambda: host.click, 0.5)
        return None if host.click.type == "quit" else Chosen(*host.click.choice or menu.chosen)

    async def play(self, round_: Round) -> Wish:
        """Show a round to the people who have a seat in it."""
        return await WebRound(self.server, self.sheets, self.pages, round_).play()

    async def _find(self, hello: wire.PageHello) -> Page | str:
        found = (page for token, page in self.pages.items() if is_secret(hello.token, token))
        page = next(found, None)
        return "unknown" if page is None else "closed" if page.closed else page

    async def _preview(self, request: web.Request) -> web.Response:
        levels = self._source.levels if isinstance(self._source, GameMenu) else []
        if (number := int(request.match_info["number"])) >= len(levels):
            raise web.HTTPNotFound
        body = await self.server.aside(partial(preview, levels[number]))
        return web.Response(body=body, content_type="image/png")


@contextmanager
def serve_game(
    setup: Setup, seed: int = 0, out: Path | None = None, played: Callable[[Game], None] = lambda game: None
) -> Iterator[list[str]]:
    """Serve a game and its rematches on loopback, from a thread, while the context lasts. It prints nothing.

    Args:
        setup: What to play. Leaving the context ends a game under way as quit.
        seed: The first round's seed.
        out: The folder for the recordings.
        played: Told of each game once it is recorded, on the server's thread.

    Yields:
        The link of each `keyboard` seat, or one to watch by.

    Raises:
        BadInput: A seat is remote, or its key map is unsound.
    """
    session, started = WebPlay(setup, seed, out, played), Future[asyncio.AbstractEventLoop]()

    async def serve() -> None:
        async with session.serving("127.0.0.1", 0):
            started.set_result(asyncio.get_running_loop())
            await session.run()

    with ThreadPoolExecutor(1) as thread:
        serving = thread.submit(asyncio.run, serve())
        wait(list[Future[Any]]((started, serving)), return_when=FIRST_COMPLETED)
        try:
            if started.done():
                yield session.links
        finally:
            with suppress(RuntimeError):  # The loop has closed if the person has quit.
                if started.done():
                    started.result().call_soon_threadsafe(session.server.stop)
        serving.result()


def play_in_browsers(session: WebPlay, bind: str, port: int, announce: Callable[[WebPlay], None]) -> None:
    """Serve a session until it is quit, or until Ctrl-C, which ends a game under way as quit.

    Args:
        session: What to play.
        bind: The address to listen on.
        port: The port, or 0 for any free one.
        announce: Called once, when the links work.

    Raises:
        BadInput: The port is taken.
        Failure: A model is out of reach, or a player raised an error.
    """

    async def until_stopped() -> None:
        async with session.serving(bind, port):
            on_interrupt(session.server.stop)
            tuned()
            announce(session)
            await session.run()

    asyncio.run(until_stopped())
