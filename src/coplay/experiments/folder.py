"""A sweep's folder: what it is a sweep of, and the games that are in it so far."""

import hashlib
import json
import os
import platform
import re
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

import tomli_w
from pydantic import BaseModel, ConfigDict, Field

from coplay.errors import BadInput
from coplay.experiments.conditions import Condition, fingerprint
from coplay.experiments.experiment import MAX_GAMES, Experiment, model_minds
from coplay.experiments.jobs import JobResult
from coplay.files.saving import save, unwritable
from coplay.files.settings import validate
from coplay.files.text import read_text
from coplay.measures.details import Digest
from coplay.teamwork.messages import MAX_SEATS
from coplay.version import VERSION

FORMAT = 1
MANIFEST = "sweep.json"
_OURS = ("results.csv", "report.html", "recordings", "measures", "failed", "charts", ".playing")
_LARGEST_MANIFEST = 64 << 20


class SavedCondition(BaseModel):
    """A condition, as the folder remembers it."""

    model_config = ConfigDict(frozen=True)

    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]+$")]
    world: str
    team: str
    levels: dict[str, str | None]
    seats: Annotated[int, Field(ge=1, le=MAX_SEATS)]
    fingerprint: str

    @classmethod
    def of(cls, condition: Condition, fingerprint: str) -> Self:
        return cls(
            name=condition.name,
            world=condition.world,
            team=condition.team,
            levels=condition.levels,
            seats=len(condition.setup.seats),
            fingerprint=fingerprint,
        )


class SweepManifest(BaseModel):
    format: Literal[1]
    name: str
    about: str
    versions: dict[str, str]
    seeds: Annotated[int, Field(ge=1, le=MAX_GAMES)] | Annotated[list[int], Field(min_length=1)]
    control: str
    measures: list[str]
    factors: dict[str, dict[str, float | None]]
    conditions: Annotated[list[SavedCondition], Field(min_length=1)]
    experiment: str
    """The experiment as it was run, in TOML."""
    sources: dict[str, str] = {}
    """By seat, a hash of the user's own code in it."""

    @property
    def seed_list(self) -> Sequence[int]:
        return range(self.seeds) if isinstance(self.seeds, int) else self.seeds

    def content_hash(self) -> str:
        """Six characters that change with the conditions and the user's code, and not with the seeds."""
        content = self.model_dump_json(include={"conditions", "factors", "sources"}) + self.versions["coplay"]
        return hashlib.blake2b(content.encode(), digest_size=3).hexdigest()


class Slot(NamedTuple):
    """The place of one game in a sweep."""

    cell: SavedCondition
    seed: int

    @property
    def name(self) -> str:
        return f"{self.cell.name}-seed{self.seed}"


def manifest_of(experiment: Experiment) -> SweepManifest:
    versions = {"coplay": VERSION, "Python": platform.python_version(), "system": platform.system()}
    uses_model = any(model_minds(condition.setup) for condition in experiment.conditions)
    for package in ("numpy", "scipy", "litellm") if uses_model else ("numpy", "scipy"):
        with suppress(PackageNotFoundError):
            versions[package] = version(package)
    seeds = experiment.seeds
    return SweepManifest(
        format=1,
        name=experiment.name,
        about=experiment.about,
        versions=versions,
        seeds=len(seeds) if isinstance(seeds, range) else list(seeds),
        control=experiment.control,
        measures=list(experiment.measures),
        factors=experiment.factors,
        conditions=[SavedCondition.of(each, fingerprint(each.setup)) for each in experiment.conditions],
        experiment=_toml(experiment.table),
        sources={
            spec.setup.name: spec.source
            for condition in experiment.conditions
            for spec in condition.setup.seats
            if spec.source
        },
    )


def _toml(table: dict[str, Any]) -> str:
    """With each list on one line, as people write it."""

    def joined(found: re.Match[str]) -> str:
        return "= [" + found[1].replace(",\n    ", ", ").strip().removesuffix(",") + "]"

    return re.sub(r"= \[\n((?:    [^ \[\]\n].*,\n)+)\]", joined, tomli_w.dumps(table))


def read_manifest(path: Path) -> SweepManifest:
    file = path / MANIFEST
    if not file.is_file():
        raise BadInput(
            f"{path}: this is not a sweep's folder: it has no {MANIFEST}. Give the --out of a sweep."
        )
    try:
        table = json.loads(read_text(file, _LARGEST_MANIFEST))
    except (json.JSONDecodeError, RecursionError) as error:
        raise BadInput(f"{file}: not valid JSON: {error}. Put back the file that the sweep wrote.") from None
    if isinstance(table, dict) and isinstance(found := table.get("format"), int) and found > FORMAT:
        raise BadInput(
            f"{file}: the sweep is in format {found}, and this coplay reads up to format {FORMAT}. "
            "Upgrade coplay."
        )
    manifest = validate(SweepManifest, table, file)
    for cell in manifest.conditions:
        known = all(cell.levels.get(key, "") in (None, *levels) for key, levels in manifest.factors.items())
        if not known or len(cell.levels) != len(manifest.factors):
            raise BadInput(f"{file}: the levels of {cell.name} are not among its factors. Put back the file.")
    return manifest


def check_room(path: Path, manifest: SweepManifest) -> None:
    """Refuse a folder that holds anything but the same experiment, with the same or fewer seeds."""
    if not os.path.exists(path / MANIFEST):  # noqa: PTH110 (Path.exists raises for a folder that is closed to us)
        if taken := [name for name in _OURS if os.path.lexists(path / name)]:
            raise BadInput(f"{path}: it has {taken[0]}, but is not a sweep's folder. Choose another --out.")
        return
    held = read_manifest(path)
    if held.versions.get("coplay") != VERSION:
        why = f"it was played by coplay {held.versions.get('coplay')}, and this is {VERSION}"
    elif (held.conditions, held.factors) != (manifest.conditions, manifest.factors):
        why = "its worlds, teams or settings are not these"
    elif changed := [seat for seat, source in manifest.sources.items() if held.sources.get(seat) != source]:
        why = f"the source code of {changed[0]} has changed since its games were played"
    elif not set(held.seed_list) <= set(manifest.seed_list):
        why = f"it has {len(held.seed_list)} seeds, and this one lacks some of them"
    else:
        return
    raise BadInput(
        f"{path}: this folder holds a different experiment ({held.name}): {why}. Choose another --out."
    )


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other commands out. SQLite's lock works on every system, and ends with its process."""
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock = sqlite3.connect(path / ".lock", timeout=0, isolation_level=None)
    except OSError as error:
        raise unwritable(path, error) from None
    except sqlite3.Error:
        raise unwritable(path, OSError("no file can be made there")) from None
    with closing(lock):
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise BadInput(
                    f"{path}: another coplay command is using this folder. Wait for it, or stop it."
                ) from None
            raise BadInput(f"{path / '.lock'}: cannot be locked: {error}. Choose another folder.") from None
        yield


class Folder:
    """A game is finished once its recording is in recordings/. All else here can be made again from those."""

    def __init__(self, path: Path, manifest: SweepManifest) -> None:
        self.path = path
        self.manifest = manifest

    def slots(self) -> Iterator[Slot]:
        """Seed by seed, so that a sweep that is stopped has whole pairs."""
        return (Slot(cell, seed) for seed in self.manifest.seed_list for cell in self.manifest.conditions)

    def recording(self, slot: Slot) -> Path:
        return self.path / "recordings" / f"{slot.name}.jsonl"

    @contextmanager
    def in_use(self) -> Iterator[Path]:
        """Claims the folder for its experiment, and gives a place for the games under way."""
        save(self.path / MANIFEST, self.manifest.model_dump_json(indent=1))
        scratch = self.path / ".playing"
        shutil.rmtree(scratch, ignore_errors=True)
        save(scratch / "README", "Games that are under way. Nothing here is needed.\n")
        for place in ("recordings", "measures", "failed"):
            for draft in (self.path / place).glob("*.part"):  # Left by a sweep that was killed.
                draft.unlink()
        try:
            yield scratch.absolute()
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def store(self, slot: Slot, outcome: JobResult) -> None:
        """Keep a game that was played, or what was found on measuring its recording again."""
        failed = [self._failed(slot, suffix) for suffix in (".txt", ".jsonl")]
        if outcome.recording:
            save(self.recording(slot) if outcome.digest else failed[1], outcome.recording)
        if outcome.digest:
            size = self.recording(slot).stat().st_size
            save(self._measures(slot), json.dumps({**outcome.digest, "bytes": size}))
        else:
            save(failed[0], outcome.cause + "\n")
        for stale in failed if outcome.digest else [self._measures(slot)]:
            with suppress(OSError):
                stale.unlink()

    def digest(self, slot: Slot) -> Digest | None:
        """None unless the game's recording is there, and was measured as it now is."""
        try:
            digest: dict[str, Any] = json.loads(self._measures(slot).read_bytes())
            return digest if digest["bytes"] == self.recording(slot).stat().st_size else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def cause(self, slot: Slot) -> str | None:
        """Why the game failed, if it did."""
        try:
            return self._failed(slot, ".txt").read_text(encoding="utf-8", errors="replace").strip()
        except OSError:
            return None

    def _measures(self, slot: Slot) -> Path:
        return self.path / "measures" / f"{slot.name}.json"

    def _failed(self, slot: Slot, suffix: str) -> Path:
        return self.path / "failed" / f"{slot.name}{suffix}"
