"""What a worker does: play one game, or measure one again. All that goes in and out can be pickled."""

import pickle
import tempfile
import threading
import traceback
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from coplay.errors import BadInput, Failure
from coplay.files.saving import NO_ROOM
from coplay.games.setup import Setup
from coplay.match.clocks import run_virtual
from coplay.match.recording import open_recording
from coplay.measures.details import Details, Digest
from coplay.measures.result import measure_recording
from coplay.measures.thinking import why_spoiled
from coplay.version import VERSION
from coplay.worlds.world import World

_MOST_WORLDS = 16
_thread = threading.local()


class GameJob(NamedTuple):
    setup: bytes
    """A pickled Setup, which passes only from a sweep to its own workers."""
    seed: int
    labels: dict[str, Any]
    scratch: Path | None
    """Where the game is recorded while it is played. None is the worker's temporary folder."""
    version: str = VERSION


class JobResult(NamedTuple):
    """A digest, or the cause of there being none."""

    digest: Digest | None = None
    cause: str = ""
    recording: bytes = b""
    began: bool = True


def digest_of(path: str | Path) -> Digest:
    recording = open_recording(path)
    details = Details(recording)
    result = measure_recording(recording, details.watch)
    summary: dict[str, Any] = details.summary() | {"reason": recording.ending.reason}
    for seat, setup in zip(summary["seats"], recording.header.seats, strict=True):
        seat["about"] = setup.traits.about
    return {"result": vars(result), "details": summary}


def measure_again(path: Path) -> JobResult:
    try:
        digest = digest_of(path)
    except BadInput as error:
        return JobResult(cause=str(error))
    if digest["result"]["status"] != "finished":
        return JobResult(cause=f"the game was stopped: {digest['details']['reason']}")
    if why := why_spoiled(digest["result"]["seats"]):
        causes = [cause for seat in digest["details"]["seats"] for cause in seat["errors"]]
        return JobResult(cause=f"the game is spoiled: {why}. The first failure: {causes[0]}")
    return JobResult(digest)


def play(job: GameJob) -> JobResult:
    """The recording comes back with the outcome, so a worker needs no disk in common with the sweep."""
    if job.version != VERSION:
        raise Failure(
            f"a worker has coplay {VERSION} and the sweep has {job.version}. Install the same on all"
        )
    with tempfile.TemporaryDirectory(prefix="coplay-", dir=job.scratch) as folder:
        path = Path(folder) / "game.part"
        try:
            with _unpacked(job.setup).game(job.seed, "virtual", path, job.labels) as game:
                run_virtual(game)
            outcome = measure_again(path)
        except (Exception, SystemExit) as error:
            if isinstance(cause := error.__context__, OSError) and cause.errno in NO_ROOM:
                raise cause from None  # No other game would fare better, and a model's calls cost money.
            outcome = JobResult(cause=_cause(error))
        if not path.exists():
            return outcome._replace(began=False)
        return outcome._replace(recording=path.read_bytes())


def _cause(error: BaseException) -> str:
    if isinstance(error, BadInput | Failure):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(place.filename).name}, line {place.lineno})"


def _unpacked(pickled: bytes) -> Setup:
    """Paths and distances are cached on a world, so each thread plays all its games in the same object."""
    setup: Setup = pickle.loads(pickled)
    worlds: dict[str, World] = vars(_thread).setdefault("worlds", {})
    if len(worlds) > _MOST_WORLDS:
        worlds.clear()
    world = worlds.setdefault(setup.world.kitchen.model_dump_json(), setup.world)
    return replace(setup, world=world)
