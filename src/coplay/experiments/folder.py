"""A sweep's folder: what it is a sweep of, and the games that are in it so far."""

import hashlib
import json
import platform
import shutil
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field

from coplay.errors import BadInput, Failure
from coplay.experiments.conditions import Condition
from coplay.experiments.experiment import MAX_GAMES, Experiment, model_minds
from coplay.experiments.jobs import JobResult, LoadedFile
from coplay.files.loaded import build_hash
from coplay.files.saving import save, unwritable
from coplay.files.sealing import sealed, unsealed
from coplay.files.settings import as_toml, validate
from coplay.files.sharing import without_keys, without_paths
from coplay.files.text import read_text
from coplay.measures.details import Digest
from coplay.teamwork.messages import MAX_SEATS
from coplay.version import VERSION

FORMAT = 1
MANIFEST = "sweep.json"
REFERENCES = "reference.json"
OURS = (
    "results.csv",
    "report.html",
    "recordings",
    "measures",
    "failed",
    "charts",
    "tables",
    ".playing",
    ".answers",
    "source",
    REFERENCES,
)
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
    files: dict[str, str] = {}
    """A hash of each file that the user's own code loaded in these games."""
    fits: dict[str, str] = {}
    """The latency that was fitted for each model whose seat was given none."""
    harness: str | None = None
    """The outside program that played the candidate's games, if one did."""

    @property
    def seed_list(self) -> Sequence[int]:
        return range(self.seeds) if isinstance(self.seeds, int) else self.seeds

    def content_hash(self, first_seed: int = 0) -> str:
        """Six characters that change with the conditions and with coplay's code, and not with more seeds."""
        content = self.model_dump_json(include={"conditions", "factors", "harness"})
        content += f"{self.versions['build']} {first_seed}"
        return hashlib.blake2b(content.encode(), digest_size=3).hexdigest()


class Reference(NamedTuple):
    """How a game ended that was played elsewhere, and has no recording in the folder."""

    score: int
    state_hash: str


class Slot(NamedTuple):
    """The place of one game in a sweep."""

    cell: SavedCondition
    seed: int

    @property
    def name(self) -> str:
        return f"{self.cell.name}-seed{self.seed}"

    def is_place_of(self, digest: Digest) -> bool:
        """Whether a game has this seed, and no label that puts it in another condition or sweep."""
        cell, labels = self.cell, digest["details"]["labels"]
        own = {
            "team": cell.team,
            "levels": cell.levels,
            "condition": cell.name,
            "fingerprint": cell.fingerprint,
        }
        return digest["result"]["seed"] == self.seed and all(labels.get(k, v) == v for k, v in own.items())


def manifest_of(experiment: Experiment) -> SweepManifest:
    versions = {"coplay": VERSION, "build": build_hash()}
    versions |= {"Python": platform.python_version(), "system": platform.system()}
    uses_model = any(model_minds(condition.setup) for condition in experiment.conditions)
    for package in ("numpy", "scipy", "litellm") if uses_model else ("numpy", "scipy"):
        with suppress(PackageNotFoundError):
            versions[package] = version(package)
    seeds = experiment.seeds
    manifest = SweepManifest(
        format=1,
        name=experiment.name,
        about=experiment.about,
        versions=versions,
        seeds=len(seeds) if isinstance(seeds, range) else list(seeds),
        control=experiment.control,
        measures=list(experiment.measures),
        factors=experiment.factors,
        conditions=[SavedCondition.of(each, each.fingerprint) for each in experiment.conditions],
        experiment=as_toml(experiment.table),
    )
    return SweepManifest.model_validate_json(without_paths(manifest.model_dump_json()))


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
    """A game is finished once its recording is in recordings/. Its measures can be made again from that.

    Args:
        path: Where it is.
        manifest: What it is a sweep of.
        numbered: Its name was made from its contents, so the games of other code go to one with a number.
        checked: Its games are known to be fit for reuse.
    """

    def __init__(
        self, path: Path, manifest: SweepManifest, *, numbered: bool = False, checked: bool = False
    ) -> None:
        self.path, self.manifest, self.numbered, self.checked = path, manifest, numbered, checked
        self._hashes: dict[str, tuple[tuple[int, int], str]] = {}
        self._unsaved: dict[str, JobResult] = {}

    def slots(self) -> Iterator[Slot]:
        """Seed by seed, so that a sweep that is stopped has whole pairs."""
        return (Slot(cell, seed) for seed in self.manifest.seed_list for cell in self.manifest.conditions)

    def recording(self, slot: Slot) -> Path:
        return self.path / "recordings" / f"{slot.name}.jsonl"

    def answers(self, slot: Slot) -> Path:
        """Where a model's answers are kept while their game is unfinished."""
        return (self.path / ".answers" / slot.name).absolute()

    @contextmanager
    def in_use(self) -> Iterator[Path]:
        """Claims the folder for its experiment, and gives a place for the games under way."""
        if (self.path / MANIFEST).exists():
            held = read_manifest(self.path)
            self.manifest.fits |= held.fits
            if any(self.recording(slot).exists() for slot in self.slots()):
                self.manifest.files = held.files
        self._save_manifest()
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
            with suppress(OSError):
                (self.path / ".answers").rmdir()

    def store(self, slot: Slot, outcome: JobResult) -> None:
        """Keep a game that was played, or what was found on measuring its recording again.

        Raises:
            Failure: It was played from other contents of a file than the games before it.
        """
        failed = [self._failed(slot, suffix) for suffix in (".txt", ".jsonl")]
        if outcome.digest:
            self._note_files(outcome.files)
        if outcome.recording:
            save(self.recording(slot) if outcome.digest else failed[1], outcome.recording)
        if outcome.digest:
            result = outcome.digest["result"] | {"recording": f"recordings/{slot.name}.jsonl"}
            save(self.measures(slot), sealed(outcome.digest | {"result": result}, self._hash(slot)))
        else:
            save(failed[0], without_paths(outcome.cause) + "\n")
        for stale in failed if outcome.digest else [self.measures(slot)]:
            with suppress(OSError):
                stale.unlink()
        shutil.rmtree(self.answers(slot), ignore_errors=True)

    def remember(self, slot: Slot, outcome: JobResult) -> None:
        """As `store`, for a reader that must change nothing."""
        self._unsaved[slot.name] = outcome

    def digest(self, slot: Slot) -> Digest | None:
        """None unless the game's recording is there, and neither it nor its measures have changed since."""
        if found := self._unsaved.get(slot.name):
            return found.digest
        try:
            return unsealed(self.measures(slot).read_bytes(), self._hash(slot))
        except OSError:
            return None

    def finished(self, slot: Slot) -> bool:
        """Whether the game has a score, from its recording or as a reference."""
        return slot.name in self.references or self.digest(slot) is not None

    def cause(self, slot: Slot) -> str | None:
        """Why the game failed, if it did."""
        if found := self._unsaved.get(slot.name):
            return without_paths(found.cause)
        try:
            return self._failed(slot, ".txt").read_text(encoding="utf-8", errors="replace").strip()
        except OSError:
            return None

    @cached_property
    def references(self) -> dict[str, Reference]:
        """By the name of their slots. If the file was edited there are none, and those games are unplayed."""
        with suppress(OSError, TypeError):
            found = unsealed((self.path / REFERENCES).read_bytes(), REFERENCES) or {}
            return {name: Reference(*each) for name, each in found.items()}
        return {}

    def refer(self, references: Mapping[str, Reference]) -> None:
        """Take these scores in place of playing their games."""
        if references:
            self.references |= references
            save(self.path / REFERENCES, sealed(self.references, REFERENCES))

    def _note_files(self, files: Mapping[str, LoadedFile]) -> None:
        """Keeps their hashes, and a copy of the user's modules. Data is not copied: it may be private."""
        held = self.manifest.files
        for name, (found, _) in files.items():
            if held.get(name, found) != found:
                raise Failure(f"{name} changed while games were being played from it. Run the command again.")
        if new := {name: each for name, each in files.items() if name not in held}:
            for name, (_, path) in new.items():
                if path and path.suffix == ".py" and path.is_file():
                    self.keep_source(name, path.read_text("utf-8", errors="replace"))
            held |= {name: each.hash for name, each in new.items()}
            self._save_manifest()

    def keep_source(self, name: str, text: str) -> None:
        """Put a file under source/, less any key or path of this machine in it."""
        save(self.path / "source" / name.replace("…", "elsewhere-"), without_keys(without_paths(text)))

    def _save_manifest(self) -> None:
        save(self.path / MANIFEST, self.manifest.model_dump_json(indent=1))

    def _hash(self, slot: Slot) -> str:
        """Of the recording and its place. Raises OSError if there is none."""
        path = self.recording(slot)
        stamp = (found := path.stat()).st_mtime_ns, found.st_size
        if (known := self._hashes.get(slot.name)) is None or known[0] != stamp:
            known = self._hashes[slot.name] = stamp, hashlib.sha256(path.read_bytes()).hexdigest()[:16]
        return slot.name + known[1]

    def measures(self, slot: Slot) -> Path:
        return self.path / "measures" / f"{slot.name}.json"

    def _failed(self, slot: Slot, suffix: str) -> Path:
        return self.path / "failed" / f"{slot.name}{suffix}"
