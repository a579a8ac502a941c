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
from coplay.ui.scene.timeline import Moment, Timeline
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
    about = {
        "title": recording.path.name,
        "board": kitchen_facts(world, still(world.start(recording.header.seed)), looks, sheet),
        "ticks": timeline.ticks,
        "first": min(first, timeline.ticks),
        "marks": timeline.marks,
        "status": recording.ending.status,
        "chunk": _CHUNK,
    }

    def chunk(number: int) -> list[Moment]:
        ticks = range(timeline.ticks + 1)[number * _CHUNK : (number + 1) * _CHUNK]
        return [timeline.at(tick) for tick in ticks]

    async def answer(request: web.Request) -> web.Response:
        if not is_secret(bearer(request), secret):
            raise web.HTTPUnauthorized(text="Open the link as coplay printed it.")
        if "number" not in request.match_info:
            return web.json_response(about)
        return web.json_response(
            await asyncio.wrap_future(reader.submit(chunk, int(request.match_info["number"])))
        )

    app = application(sheets, {"/": STATIC / "replay.html"})
    app.add_routes([web.get("/api/replay", answer), web.get(r"/api/replay/{number:\d{1,9}}", answer)])
    with ThreadPoolExecutor(1) as reader:
        async with listening(app, bind, port) as url:
            yield f"{url}#{secret}"
