"""`coplay replay --web`: a page fetches a recording's moments, and plays them at its own pace."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

from aiohttp import web

from coplay.match.recording import Recording
from coplay.ui.scene.names import robots_of, seat_names
from coplay.ui.scene.scene import still
from coplay.ui.scene.thoughts import ThoughtCards
from coplay.ui.scene.timeline import Moment, Timeline, talk_of
from coplay.web.boards import SpriteSheets, kitchen_facts, seat_looks
from coplay.web.site import STATIC, application, bearer, is_secret, listening, on_interrupt

_CHUNK = 100
"""Moments in one answer."""


def watch_in_browser(
    recording: Recording, first: int, bind: str, port: int, announce: Callable[[str], None]
) -> None:
    """Serve a recording until Ctrl-C. `announce` gets the link, and the rest is as for `replaying`."""

    async def until_stopped() -> None:
        async with replaying(recording, first, bind, port) as link:
            stop = asyncio.Event()
            on_interrupt(stop.set)
            announce(link)
            await stop.wait()

    asyncio.run(until_stopped())


@asynccontextmanager
async def replaying(recording: Recording, first: int, bind: str, port: int) -> AsyncIterator[str]:
    """Serve a recording, and give its link, which holds a secret.

    Args:
        recording: What to show.
        first: The tick at which the viewer begins.
        bind: The address to listen on.
        port: The port, or 0 for any free one.

    Raises:
        BadInput: The recording is damaged, or the port is taken.
    """
    world, seats, timeline = recording.world, recording.header.seats, Timeline(recording)
    sheets, secret = SpriteSheets(), secrets.token_urlsafe(16)
    looks, sheet = seat_looks(world, seat_names(seats), None), sheets.atlas(world, (), robots_of(seats))
    thoughts = ThoughtCards(recording)
    about = {
        "title": recording.path.name,
        "board": kitchen_facts(world, still(world.start(recording.header.seed)), looks, sheet),
        "ticks": timeline.ticks,
        "first": min(first, timeline.ticks),
        "marks": timeline.marks,
        "status": recording.ending.status,
        "chunk": _CHUNK,
        "talk": talk_of(recording),
        "thoughts": thoughts.ticks,
    }

    def chunk(number: int) -> list[Moment]:
        ticks = range(timeline.ticks + 1)[number * _CHUNK : (number + 1) * _CHUNK]
        return [timeline.at(tick) for tick in ticks]

    def route(path: str, answer: Callable[..., object]) -> web.RouteDef:
        async def handler(request: web.Request) -> web.Response:
            if not is_secret(bearer(request), secret):
                raise web.HTTPUnauthorized(
                    text="Open the link as coplay printed it. Each run prints a new one."
                )
            numbers = map(int, request.match_info.values())
            return web.json_response(await asyncio.wrap_future(reader.submit(answer, *numbers)))

        return web.get(f"/api/{path}", handler)

    app = application(sheets, {"/": STATIC / "replay.html"})
    app.add_routes(
        [
            route("replay", lambda: about),
            route("replay/there", lambda: True),
            route(r"replay/{number:\d{1,9}}", chunk),
            route(r"thoughts/{n:\d{1,9}}", lambda n: thoughts.card(n) if n < len(thoughts.ticks) else None),
        ]
    )
    with ThreadPoolExecutor(1) as reader:
        async with listening(app, bind, port) as url:
            yield f"{url}#{secret}"
