"""Plays a folder's games again, and sets what it finds beside the numbers that the folder states."""

import csv
import io
import json
import math
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from coplay.errors import BadInput, Failure
from coplay.experiments.folder import Folder, Slot
from coplay.experiments.jobs import JobResult, cause_of, in_known_world, judged, summed_up
from coplay.experiments.table import RESULTS_CSV, GameRows
from coplay.files.text import read_text
from coplay.games.replaying import first_difference, give_answers
from coplay.games.restaging import restaged
from coplay.match.clocks import run_virtual
from coplay.match.recording import open_recording, read_header

_OF_ANY_BUILD = ("score", "state_hash")
"""Another build of coplay may define the other measures otherwise."""
_LARGEST_TABLE = 1 << 31


class ReplayJob(NamedTuple):
    path: Path
    retold: tuple[int, ...] = ()
    """Seats that repeat their recorded turns, even if they could play afresh."""


def replay(job: ReplayJob) -> JobResult:
    """Measure a recording and play it again. With a digest, a `cause` says where the second game differs."""
    try:
        recording = in_known_world(open_recording(job.path)).in_memory()
        outcome = judged(summed_up(recording))
    except BadInput as error:
        return JobResult(cause=str(error).removeprefix(f"{job.path}: "))
    if not outcome.digest:
        return outcome
    with tempfile.TemporaryDirectory(prefix="coplay-") as scratch:
        again = Path(scratch) / "again"
        try:
            game = restaged(recording, job.retold).game(recording.header.seed, "virtual", again)
            give_answers(game, recording)
            with game:
                run_virtual(game)
            cause = first_difference(job.path, again)
        except Exception as error:
            cause = cause_of(error).rstrip(".")
    try:
        if cause:  # Otherwise the second game has vouched for each state.
            sum(1 for _ in recording.frames(verify=True))
    except Failure as error:
        return JobResult(cause=str(error).removeprefix(f"{job.path}: "))
    return outcome._replace(cause=cause or "")


def odd_ones(folder: Folder, slots: Iterable[Slot]) -> Iterator[str]:
    """Names each game whose kitchen, seats or team settings are not those of most in its condition."""
    casts: dict[str, dict[str, int]] = {}
    for slot in slots:
        header = read_header(folder.recording(slot))
        cast = header.model_dump_json(include={"world", "seats", "teamwork"})
        casts.setdefault(slot.cell.name, {})[slot.name] = hash(cast)
    for games in casts.values():
        usual = Counter(games.values()).most_common(1)[0][0]
        for name in (name for name, cast in games.items() if cast != usual):
            yield f"{name}: its kitchen, seats or settings are not those of its condition's other games."


def strays(folder: Folder) -> Iterator[str]:
    """Names each recording that the manifest leaves out, as it would if a poor seed had been struck off."""
    listed = {folder.recording(slot).name for slot in folder.slots()}
    for path in sorted((folder.path / "recordings").glob("*.jsonl")):
        if path.name not in listed and not path.name.startswith("."):
            yield f"{path.stem}: it is in recordings/, and in no score."


def misstated_measures(folder: Folder, slots: Iterable[Slot], every_measure: bool) -> Iterator[str]:
    """Names each file in measures/ that is not what this folder's digests say."""
    for slot in slots:
        path, true = folder.measures(slot), (folder.digest(slot) or {})["result"]
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):  # It states nothing then.
            stated = json.loads(path.read_bytes())["result"]
            for name in true.keys() - {"recording"} if every_measure else _OF_ANY_BUILD:
                if stated[name] != true[name]:
                    yield f"measures/{path.name}: its {name} is not that of the recording."
                    break


def misstated_rows(folder: Folder, true: GameRows, every_measure: bool) -> Iterator[str]:
    """Names each row of results.csv that is not as it should be."""
    if not (path := folder.path / RESULTS_CSV).is_file():
        return
    text = read_text(path, _LARGEST_TABLE)
    delimiter = max(",;\t", key=text.partition("\n")[0].count)  # A spreadsheet may have saved it.
    stated = list(csv.DictReader(io.StringIO(text), delimiter=delimiter))
    keys = ("world", "team", "seed", *folder.manifest.factors)

    def game(row: Mapping[str, Any]) -> tuple[str | float, ...]:
        return tuple(_read(row.get(key)) for key in keys)

    rows = {game(row): row for row in stated}
    if len(stated) != len(true.rows):
        yield f"{RESULTS_CSV}: it has {len(stated)} rows, for {len(true.rows)} games."
        return
    for row in true.rows:
        which = f"{RESULTS_CSV}: {row['team']} in {row['world']} on seed {row['seed']}"
        if (found := rows.get(game(row))) is None:
            yield f"{which} has no row."
            continue
        for name in true.columns if every_measure else _OF_ANY_BUILD[:1]:
            if not _same(_read(found.get(name)), _read(row.get(name))):
                yield f"{which} has the {name} {found.get(name)!s:.40}, and the game gives {row.get(name)}."
                break


def _read(cell: Any) -> str | float:
    text = "" if cell is None else str(cell).removeprefix("'")
    with suppress(ValueError):
        if math.isfinite(number := float(text.replace(",", "."))):
            return number
    return text


def _same(stated: str | float, true: str | float) -> bool:
    numbers = isinstance(stated, float) and isinstance(true, float)
    return math.isclose(float(stated), float(true), rel_tol=1e-5) if numbers else stated == true
