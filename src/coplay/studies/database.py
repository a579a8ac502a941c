"""Opens a study's two SQLite files: the data, and apart from it, who was recruited.

A server or a rehearsal locks a study's folder, and a report or an erasure its `participants`.
"""

import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path
from tomllib import TOMLDecodeError
from typing import Any

from pydantic import ValidationError

from coplay.errors import BadInput, Failure
from coplay.studies.manifest import StudyManifest
from coplay.studies.schema import DATA_STEPS, RECRUITMENT_STEPS, SCHEMA

DATA = "study.db"
RECRUITMENT = "recruitment.db"


def holds_study(folder: Path) -> bool:
    """Whether this folder has a study's database."""
    return os.path.isfile(folder / DATA)  # noqa: PTH113 (Path.is_file raises for a folder that is closed to us)


class Database:
    """A study's files, open. One thread at a time may use it.

    The journal is SQLite's default, which is deleted at each commit. A write-ahead log would keep what was
    erased, and could not commit to both files as one.

    Args:
        folder: The study's folder.
        manifest: If given, a new folder is made for this study, and a folder of another study is refused.
        recruits: Whether to open the file of recruitment ids too. With neither this nor a manifest, a
            database of an earlier schema is upgraded in memory only.

    Raises:
        BadInput: The folder holds no study, another study, or a damaged or newer database.
    """

    def __init__(self, folder: Path, manifest: StudyManifest | None, recruits: bool) -> None:
        self.folder = folder
        if not holds_study(folder):
            _check_new(folder, manifest)
        try:
            with ExitStack() as stack:
                self._connection = stack.enter_context(closing(_connection(folder / DATA)))
                self.manifest = self._open(manifest, recruits)
                stack.pop_all()
        except (sqlite3.Error, ValidationError, UnicodeError, TOMLDecodeError) as error:
            cause = error if isinstance(error, sqlite3.Error) else "its record of the study is damaged"
            raise BadInput(
                f"{folder}: the study's database cannot be opened: {cause}. "
                "Check the folder, or restore it from a copy."
            ) from None

    def execute(self, query: str, values: Sequence[Any] | Mapping[str, Any] = ()) -> sqlite3.Cursor:
        """Run a statement, inside `reading` or `writing`."""
        return self._connection.execute(query, values)

    def reading(self) -> AbstractContextManager[None]:
        """A transaction. Raises Failure if the database cannot be read."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[None]:
        """A transaction. Raises Failure, and changes nothing, if the database cannot be written."""
        return self._transaction("BEGIN IMMEDIATE")

    def rewrite(self) -> None:
        """secure_delete has zeroed deleted rows. This also drops what an index kept of their keys."""
        with self._guarded():
            self._connection.executescript("VACUUM; VACUUM recruitment")

    def close(self) -> None:
        self._connection.close()

    def _open(self, manifest: StudyManifest | None, recruits: bool) -> StudyManifest:
        is_new = manifest is not None and not self.execute("SELECT 1 FROM sqlite_master").fetchone()
        is_old = self._schema("main", DATA) < SCHEMA
        # Another study is refused before anything is changed.
        held = manifest if manifest and is_new else self._held(manifest)
        if is_old and not (manifest or recruits):
            with closing(self._connection) as on_disk:
                self._connection = _connection(":memory:")
                on_disk.backup(self._connection)
        if recruits:
            self.execute("ATTACH ? AS recruitment", (str(self.folder / RECRUITMENT),))
        self._connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        if is_old or manifest or recruits:
            with self.writing():
                self._upgrade("main", DATA, DATA_STEPS)
                if recruits:
                    self._upgrade("recruitment", RECRUITMENT, RECRUITMENT_STEPS)
                if manifest:
                    self.execute("DELETE FROM study")
                    self.execute("INSERT INTO study VALUES (?)", (held.model_dump_json(),))
        return held

    def _held(self, manifest: StudyManifest | None) -> StudyManifest:
        row = self.execute("SELECT manifest FROM study").fetchone()
        held = StudyManifest.model_validate_json(row[0] if row else "")
        if manifest and (why := held.difference(manifest)):
            raise BadInput(
                f"{self.folder}: this folder holds a different study ({held.name}): {why}. "
                "Choose another --out."
            )
        return manifest.model_copy(update={"id": held.id}) if manifest else held

    def _schema(self, name: str, file: str) -> int:
        if (found := int(self.execute(f"PRAGMA {name}.user_version").fetchone()[0])) > SCHEMA:
            raise BadInput(
                f"{self.folder / file}: the study is in schema {found}, and this coplay reads up to schema "
                f"{SCHEMA}. Upgrade coplay."
            )
        return found

    def _upgrade(self, name: str, file: str, steps: Sequence[Sequence[str]]) -> None:
        for step in steps[self._schema(name, file) :]:
            for statement in (*step, f"PRAGMA {name}.user_version = {SCHEMA}"):
                self.execute(statement)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._guarded(), self._connection:
            self.execute(begin)
            yield

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise Failure(f"{self.folder / DATA}: {error}. All that was saved before is kept.") from None


def _connection(path: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)


def _check_new(folder: Path, manifest: StudyManifest | None) -> None:
    if manifest is None:
        raise BadInput(f"{folder}: this is not a study's folder: it has no {DATA}. Check the path.")
    for name in ("results.csv", "report.html", "sweep.json", "participants", RECRUITMENT):
        if os.path.lexists(folder / name):
            raise BadInput(f"{folder}: it has {name}, but is not a study's folder. Choose another --out.")
