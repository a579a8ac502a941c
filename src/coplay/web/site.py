"""The HTTP side that every coplay server has: the client's files, the sprites, and listening."""

import asyncio
import hmac
import signal
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web
from pydantic import ValidationError

from coplay.errors import BadInput
from coplay.ui.art.sounds import wav
from coplay.ui.scene.sounds import SOUNDS
from coplay.web import wire
from coplay.web.boards import SpriteSheets

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]

STATIC = Path(__file__).with_name("static")
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def application(sheets: SpriteSheets, pages: dict[str, Path]) -> web.Application:
    """An application that serves these pages, the scripts and styles beside them, the client and the sprites.

    Args:
        sheets: The sprites that its games name.
        pages: The HTML file of each path, such as `/`. Every link in them is relative, so the site also
            works under a proxy's prefix.
    """
    folders = {STATIC, *(path.parent for path in pages.values())}
    files = {f"/web/{path.name}": path for folder in folders for path in folder.iterdir()}
    app = web.Application(client_max_size=wire.MAX_BYTES, middlewares=[_guarded])
    for route, path in (files | pages).items():
        if route in pages or path.suffix in (".js", ".css"):
            app.router.add_get(route, _file(path))
        if route in pages and route != "/":
            app.router.add_get(f"{route}/", _without_slash)

    async def sheet(request: web.Request) -> web.Response:
        if not (body := sheets.files.get(request.match_info["name"])):
            raise web.HTTPNotFound
        return web.Response(body=body, content_type="image/png", headers={"Cache-Control": "max-age=86400"})

    async def sound(request: web.Request) -> web.Response:
        name = next(each for each in SOUNDS if each == request.match_info["name"])
        return web.Response(body=wav(name), content_type="audio/wav")

    app.router.add_get("/sprites/{name}.png", sheet)
    app.router.add_get(f"/sounds/{{name:{'|'.join(SOUNDS)}}}.wav", sound)
    return app


def bearer(request: web.Request) -> str:
    """The secret that a request carries."""
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def is_secret(given: str, secret: str) -> bool:
    """Compare in a time that gives nothing away."""
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


@asynccontextmanager
async def listening(app: web.Application, bind: str, port: int) -> AsyncIterator[str]:
    """Serve an application, and give its address. Port 0 is any that is free.

    Raises:
        BadInput: The port is taken, or the address is not this machine's.
    """
    # There is no access log, since it would hold addresses and the ids in recruitment links.
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, bind, port).start()
        except (OSError, UnicodeError) as error:
            cause = getattr(error, "strerror", None) or error
            raise BadInput(
                f"Cannot listen on {bind}, port {port}: {cause}. Choose another --port or --bind."
            ) from None
        host = f"[{bind}]" if ":" in bind else bind
        yield f"http://{host}:{runner.addresses[0][1]}/"
    finally:
        await runner.cleanup()


def on_interrupt(stop: Callable[[], None]) -> None:
    """Call `stop` on the running loop at Ctrl-C or SIGTERM."""
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None if loop.is_closed() else loop.call_soon_threadsafe(stop))


def _file(path: Path) -> Handler:
    body = path.read_bytes()

    async def handler(request: web.Request) -> web.Response:
        return web.Response(body=body, content_type=_TYPES[path.suffix], charset="utf-8")

    return handler


async def _without_slash(request: web.Request) -> web.Response:
    raise web.HTTPFound(f"..{request.path.removesuffix('/')}")


@web.middleware
async def _guarded(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        response = await handler(request)
    except ValidationError:
        response = web.Response(status=400, text="That was not understood. Please reload the page.")
    if not response.prepared:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
    return response
