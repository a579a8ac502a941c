"""`coplay play --web`: the picker, the card before a game, the game, its result, and again."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from aiohttp import web

from coplay.errors import BadInput
from coplay.games.fork import Fork
from coplay.games.menu import GameMenu
from coplay.games.setup import Setup
from coplay.match.game import Game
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
        self._chosen = (0, 0, source.usual_speed if isinstance(source, GameMenu) else 0)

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
        source, last_score = self._source, None
        offers = [] if isinstance(source, Fork) else ["again", *["choose"] * isinstance(source, GameMenu)]
        with suppress(Interrupted):
            setup = await self._choose()
            while setup:
                round_ = WebRound(self.server, self.sheets, self.pages, setup, offers, last_score)
                wish = await round_.play(self._seed, setup.new_path(self._seed, self._out))
                if round_.game:
                    self._played(round_.game)
                    self._seed, last_score = self._seed + 1, round_.game.match.state.score
                    setup = round_.briefed()
                if wish != "again":
                    setup = await self._choose() if wish == "choose" else None

    async def _choose(self) -> Setup | None:
        if not isinstance(menu := self._source, GameMenu):
            return menu
        for page in self.pages.values():
            page.show({"phase": "choosing"})
        facts: dict[str, Any] = {"phase": "picker", **menu_facts(menu), "fault": ""}
        while True:
            self._host.show(facts | {"chosen": self._chosen})
            await self.server.until(lambda: self._host.click)
            click, self._host.click = self._host.click, None
            if click and click.type == "quit":
                return None
            try:
                setup = menu.setup(*(chosen := click.choice if click and click.choice else self._chosen))
            except (BadInput, IndexError) as error:
                facts["fault"] = str(error) if isinstance(error, BadInput) else "That is not on offer."
            else:
                self._chosen = chosen
                return setup

    async def _find(self, hello: wire.PageHello) -> Page | str:
        found = (page for token, page in self.pages.items() if is_secret(hello.token, token))
        page = next(found, None)
        return "unknown" if page is None else "closed" if page.closed else page

    async def _preview(self, request: web.Request) -> web.Response:
        worlds = self._source.worlds if isinstance(self._source, GameMenu) else []
        if (number := int(request.match_info["number"])) >= len(worlds):
            raise web.HTTPNotFound
        body = await self.server.aside(partial(preview, worlds[number]))
        return web.Response(body=body, content_type="image/png")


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
