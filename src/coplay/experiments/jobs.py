"""What a worker does: play one game, or measure one again. All that goes in and out can be pickled."""

import pickle
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import Future, wait
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import cloudpickle

from coplay.agents.models.attempts import ModelCall
from coplay.agents.models.client import SharedRun
from coplay.agents.models.provider import CUT_OFF
from coplay.agents.models.reply import Attempted
from coplay.agents.runtime.seat import AgentSeat
from coplay.errors import BadInput, Failure
from coplay.experiments.conditions import Condition
from coplay.files.classes import travels_by_value
from coplay.files.frozen import FrozenDict
from coplay.files.loaded import build_hash, loaded_files, watching_files
from coplay.files.saving import NO_ROOM
from coplay.files.sharing import without_paths
from coplay.games.replaying import first_difference, give_answers
from coplay.games.setup import Setup
from coplay.match.clocks import run_until_waiting
from coplay.match.recording import Recording, open_recording
from coplay.measures.details import Details, Digest
from coplay.measures.result import measure_recording
from coplay.measures.thinking import why_spoiled
from coplay.worlds.world import World

UNFILED = "(code with no file)"
"""Stands among a game's files for a class of a notebook or a script, which no file vouches for."""
_MOST_WORLDS = 32
_thread = threading.local()
_InAWorld = TypeVar("_InAWorld", Setup, Recording)
_Value = TypeVar("_Value")
Send = Callable[[ModelCall], "Future[Attempted]"]
Pausing = Generator[list["Future[Any]"], None, _Value]
"""Work that yields the answers which it must wait for."""


class GameJob(NamedTuple):
    setup: bytes
    """A pickled Setup, which passes only from a sweep to its own workers."""
    seed: int
    labels: dict[str, Any]
    scratch: Path | None
    """Where the game is recorded while it is played. None is the worker's temporary folder."""
    build: str
    own: tuple[str, ...]
    """The user's classes that play, as `module:Class`."""
    recorded: bytes = b""
    """For `play_again`: the stored game."""
    answers: Path | None = None
    """Where a model's answers are kept meanwhile."""


class LoadedFile(NamedTuple):
    hash: str
    path: Path | None = None


class JobResult(NamedTuple):
    """A digest, or the cause of there being none."""

    digest: Digest | None = None
    cause: str = ""
    recording: bytes = b""
    spoiled: bool = False
    """It says more of its model's provider or limits than of its players."""
    charges: tuple[float, ...] = ()
    """The dollars of each call that it made by itself."""
    files: Mapping[str, LoadedFile] = FrozenDict()
    """What the user's own code has loaded, by names that can be shared."""
    repeats: bool = True
    """False if `play_again` found that today's code does not play one seed the same way twice."""


def own_classes(setup: Setup) -> tuple[str, ...]:
    return tuple(spec.source for spec in setup.seats if spec.source)


def job_of(
    experiment: str, condition: Condition, seed: int, scratch: Path | None, fits: Mapping[str, str]
) -> GameJob:
    """`fits` has the latency that was fitted for each model's server."""
    name = condition.name
    setup = replace(condition.setup, seats=tuple(each.fitted(fits) for each in condition.setup.seats))
    labels = {"experiment": experiment, "condition": name, "team": condition.team, "levels": condition.levels}
    labels["fingerprint"] = condition.fingerprint
    return GameJob(cloudpickle.dumps(setup), seed, labels, scratch, build_hash(), own_classes(setup))


def digest_of(path: str | Path) -> Digest:
    """Raises BadInput if the recording is damaged, or its moves do not lead to its last line."""
    return summed_up(in_known_world(open_recording(path)))


def summed_up(recording: Recording) -> Digest:
    """As `digest_of`, for a recording that is open."""
    details, ending = Details(recording), recording.ending
    result = measure_recording(recording, details.watch)
    if recording.complete and (ending.score, ending.hash) != (result.score, result.state_hash):
        raise BadInput(
            f"{recording.path}: its moves do not lead to the score and the state in its last line."
        )
    summary: dict[str, Any] = details.summary() | {"reason": ending.reason, "labels": recording.header.labels}
    for seat, setup in zip(summary["seats"], recording.header.seats, strict=True):
        seat["about"] = setup.traits.about
    return {"result": vars(result) | {"recording": recording.path.name}, "details": summary}


def measure_again(path: Path) -> JobResult:
    try:
        return judged(digest_of(path))
    except BadInput as error:
        return JobResult(cause=str(error))


def judged(digest: Digest) -> JobResult:
    """The digest, unless its game must have no score."""
    if digest["result"]["status"] != "finished":
        return JobResult(cause=f"the game was stopped: {digest['details']['reason']}")
    if why := why_spoiled(digest["result"]["seats"]):
        causes = [cause for seat in digest["details"]["seats"] for cause in seat["errors"]]
        return JobResult(cause=f"the game is spoiled: {why}. The first failure: {causes[0]}", spoiled=True)
    return JobResult(digest)


def play(job: GameJob) -> JobResult:
    """The recording comes back with the outcome, so a worker needs no disk in common with the sweep."""
    return _waited_out(playing(job))


def playing(job: GameJob, send: Send | None = None) -> Pausing[JobResult]:
    """As `play`, for a caller that has other work while a model answers. `send` makes the game's calls."""
    if job.build != build_hash():
        raise Failure(
            "a worker has other code of coplay than the sweep. Install the same on all, and start again"
        )
    with tempfile.TemporaryDirectory(prefix="coplay-", dir=job.scratch) as folder:
        path = Path(folder) / "game.part"
        run = SharedRun([], send, job.answers)
        cause = yield from _playing(job, path, run=run)
        if not path.exists():
            return JobResult(cause=cause)
        path.write_bytes(recording := shareable(path.read_bytes()))
        outcome = JobResult(cause=cause) if cause else with_room_to_answer(measure_again(path))
        return outcome._replace(recording=recording, files=_files(job), charges=tuple(run.charges))


def with_room_to_answer(outcome: JobResult) -> JobResult:
    """A game is spoiled if most of a model's answers were cut off."""
    digest = outcome.digest
    for measures, seat in (
        zip(digest["result"]["seats"], digest["details"]["seats"], strict=True) if digest else ()
    ):
        cut = {error: count for error, count in seat["errors"].items() if error.startswith(CUT_OFF)}
        if cut and 2 * sum(cut.values()) > measures["thoughts_asked"]:
            why = f"in {sum(cut.values())} of {measures['thoughts_asked']} thoughts {next(iter(cut))}"
            advice = "Raise max_tokens, or have the model reason less"
            return JobResult(cause=f"the game is spoiled: {why}. {advice}", spoiled=True)
    return outcome


def _waited_out(work: Pausing[_Value]) -> _Value:
    try:
        while True:
            wait(next(work))
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]


def play_again(job: GameJob) -> JobResult:
    """Play a stored game with its recorded answers. The `cause` says how it differs, if it does."""
    with tempfile.TemporaryDirectory(prefix="coplay-") as folder:
        stored, first, second = (Path(folder) / name for name in ("stored", "first", "second"))
        stored.write_bytes(job.recorded)
        cause = _waited_out(_playing(job, first, stored)) or first_difference(stored, first)
        if not cause or not measure_again(stored).digest:  # One that is damaged is played afresh in any case.
            return JobResult(files=_files(job))
        _waited_out(_playing(job, second, stored))
        repeats = not (first.exists() and second.exists() and first_difference(first, second))
        return JobResult(cause=cause, files=_files(job), repeats=repeats)


def shareable(recording: bytes) -> bytes:
    """A recording without this machine's paths in its settings and errors. What a model was sent stays."""
    lines = recording.split(b"\n")
    for number, line in enumerate(lines):
        if not line.startswith(b'{"tick"') or (b'"error"' in line and b'"prompt"' not in line):
            lines[number] = without_paths(line.decode(errors="replace")).encode()
    return b"\n".join(lines)


def _playing(
    job: GameJob, path: Path, stored: Path | None = None, run: SharedRun | None = None
) -> Pausing[str]:
    """Why the game failed, or nothing."""
    try:
        with watching_files() if job.own else nullcontext():
            game = unpacked(job.setup).game(job.seed, "virtual", path, job.labels)
            if stored:
                give_answers(game, open_recording(stored))
            for seat in game.seats:
                if isinstance(seat, AgentSeat):
                    seat.run = run
            with game:
                while awaited := run_until_waiting(game):
                    yield awaited
    except (Exception, SystemExit) as error:
        if isinstance(cause := error.__context__, OSError) and cause.errno in NO_ROOM:
            raise cause from None  # No other game would fare better, and a model's calls cost money.
        return cause_of(error)
    return ""


def _files(job: GameJob) -> dict[str, LoadedFile]:
    if not job.own:
        return {}
    modules = [name.partition(":")[0] for name in job.own]
    loaded = loaded_files([name.partition(".")[0] for name in modules])
    files = {without_paths(str(path)): LoadedFile(found, path) for path, found in loaded.items()}
    # A module that was imported before the watch began may have loaded anything.
    watched = all(Path(getattr(sys.modules.get(name), "__file__", None) or "") in loaded for name in modules)
    if not watched or any(map(travels_by_value, job.own)):
        files[UNFILED] = LoadedFile("")
    return files


def cause_of(error: BaseException) -> str:
    if isinstance(error, BadInput | Failure):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(place.filename).name}, line {place.lineno})"


def unpacked(pickled: bytes) -> Setup:
    setup: Setup = pickle.loads(pickled)
    return in_known_world(setup)


def in_known_world(game: _InAWorld) -> _InAWorld:
    """Paths and distances are cached on a world, so each thread keeps one object for each kitchen."""
    worlds: dict[str, World] = vars(_thread).setdefault("worlds", {})
    if len(worlds) > _MOST_WORLDS:
        worlds.clear()
    return replace(game, world=worlds.setdefault(game.world.kitchen.model_dump_json(), game.world))
