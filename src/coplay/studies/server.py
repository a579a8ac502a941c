"""Serves a study until it is told to stop."""

import asyncio
import os
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from coplay.errors import BadInput
from coplay.experiments.folder import locked
from coplay.match.seat import Seat
from coplay.studies.manifest import manifest_of
from coplay.studies.matchmaker import Matchmaker
from coplay.studies.participant_files import personal
from coplay.studies.routes import application
from coplay.studies.running import RunningStudy
from coplay.studies.store import Store
from coplay.studies.study import Study
from coplay.studies.study_game import StudyGame
from coplay.web.game_server import tuned
from coplay.web.site import listening, on_interrupt

SECRET_VARIABLE = "COPLAY_STUDY_SECRET"
_SHORTEST_SECRET = 16


class Served(NamedTuple):
    """A study that is being served: the participants' link, the researcher's secret, and its parts."""

    url: str
    secret: str
    running: RunningStudy
    games: list[StudyGame]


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
        stop = asyncio.Event()
        async with serving(study, folder, bind, port) as served:
            on_interrupt(stop.set)
            tuned()
            announce(served)
            await stop.wait()

    asyncio.run(until_stopped())


@asynccontextmanager
async def serving(study: Study, folder: Path, bind: str, port: int) -> AsyncIterator[Served]:
    """Serve a study for as long as the context lasts. The arguments and errors are those of `serve`."""
    secret = os.environ.get(SECRET_VARIABLE) or secrets.token_urlsafe(24)
    if len(secret) < _SHORTEST_SECRET or not secret.replace("-", "").replace("_", "").isalnum():
        raise BadInput(f"{SECRET_VARIABLE}: give {_SHORTEST_SECRET} or more letters, digits, - or _.")
    _try_out(study)
    with locked(folder), closing(Store(folder, manifest_of(study), recruits=True)) as store:
        store.games.recover()
        erasing = [each.id for each in store.everyone()[0] if each.erasing]
        with closing(RunningStudy(study, store)) as run:
            matchmaker = Matchmaker(run)
            async with listening(application(run, matchmaker, secret), bind, port) as url:
                try:
                    for participant in erasing:
                        run.spawn(matchmaker.erase(participant))
                    yield Served(url, secret, run, matchmaker.games)
                finally:
                    await run.stop()


def _try_out(study: Study) -> None:
    """Start every setup once. The workers come up, and a model out of reach is found before anybody joins."""
    with TemporaryDirectory() as scratch:
        for number, written in enumerate(study.setups):
            setup = personal(written, Path(scratch), "trial")
            seats = tuple(spec if spec.make else spec.seated(Seat()) for spec in setup.seats)
            with replace(setup, seats=seats).game(0, "wall", Path(scratch, f"{number}.jsonl")):
                pass
