"""Serves a study until it is told to stop."""

import asyncio
import gc
import os
import secrets
import signal
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from aiohttp import web

from coplay.errors import BadInput
from coplay.experiments.folder import locked
from coplay.match.seat import Seat
from coplay.studies.live_game import LiveGame
from coplay.studies.manifest import manifest_of
from coplay.studies.participant_files import personal
from coplay.studies.routes import application
from coplay.studies.running import RunningStudy
from coplay.studies.store import Store
from coplay.studies.study import Study

SECRET_VARIABLE = "COPLAY_STUDY_SECRET"
_SHORTEST_SECRET = 16
# A thread that starts a game gives the interpreter back to the ticks within this time, and not within 5 ms.
_SWITCH_S = 0.0005


class Served(NamedTuple):
    """A study that is being served: the participants' link, the researcher's secret, and its parts."""

    url: str
    secret: str
    running: RunningStudy
    games: dict[str, LiveGame]


def serve(study: Study, folder: Path, bind: str, port: int, announce: Callable[[Served], None]) -> None:
    """Serve a study until Ctrl-C or SIGTERM, which end the games under way as interrupted.

    Args:
        study: What to serve.
        folder: Where its data goes. A folder of the same study is resumed.
        bind: The address to listen on.
        port: The port, or 0 for any free one.
        announce: Called once, when participants can come.

    Raises:
        BadInput: The folder or the port is taken, or a seat cannot start.
    """

    async def until_stopped() -> None:
        loop, stop = asyncio.get_running_loop(), asyncio.Event()
        async with serving(study, folder, bind, port) as served:
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
            tuned()
            announce(served)
            await stop.wait()

    asyncio.run(until_stopped())


def tuned() -> None:
    """Set up a process that does nothing but serve, so that its ticks come on time."""
    gc.collect()
    gc.freeze()  # A full collection would walk all that is loaded by now, in the middle of a tick.
    sys.setswitchinterval(_SWITCH_S)


@asynccontextmanager
async def serving(study: Study, folder: Path, bind: str, port: int) -> AsyncIterator[Served]:
    secret = os.environ.get(SECRET_VARIABLE) or secrets.token_urlsafe(24)
    if len(secret) < _SHORTEST_SECRET or not secret.replace("-", "").replace("_", "").isalnum():
        raise BadInput(f"{SECRET_VARIABLE}: give {_SHORTEST_SECRET} or more letters, digits, - or _.")
    _try_out(study)
    with locked(folder), closing(Store(folder, manifest_of(study), recruits=True)) as store:
        store.recover()
        with closing(RunningStudy(study, store)) as run:
            games: dict[str, LiveGame] = {}
            # There is no access log, since it would hold addresses and the ids in recruitment links.
            runner = web.AppRunner(application(run, games, secret), access_log=None, shutdown_timeout=2)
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
                yield Served(f"http://{host}:{runner.addresses[0][1]}/", secret, run, games)
            finally:
                await run.stop()
                await runner.cleanup()


def _try_out(study: Study) -> None:
    """Start every setup once. The workers come up, and a model out of reach is found before anybody joins."""
    with TemporaryDirectory() as scratch:
        for number, written in enumerate(study.setups):
            setup = personal(written, Path(scratch), "trial")
            seats = tuple(spec if spec.make else spec.seated(Seat()) for spec in setup.seats)
            with replace(setup, seats=seats).game(0, "wall", Path(scratch, f"{number}.jsonl")):
                pass
