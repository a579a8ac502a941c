"""Opens a study's two SQLite files: the data, and apart from it, who was recruited.

A server or a rehearsal locks a study's folder, and a report or an erasure its `participants`.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from coplay.errors import BadInput, Failure
from coplay.studies.manifest import StudyManifest

SCHEMA = 1
DATA = "study.db"
RECRUITMENT = "recruitment.db"

_TABLES = (
    "CREATE TABLE study (manifest TEXT NOT NULL)",
    """CREATE TABLE participants (
        id TEXT PRIMARY KEY, token_hash TEXT UNIQUE NOT NULL, slot INTEGER NOT NULL, steps TEXT NOT NULL,
        step INTEGER NOT NULL, consent TEXT NOT NULL, joined REAL NOT NULL, active REAL NOT NULL,
        finished REAL)""",
    """CREATE TABLE answers (
        participant TEXT NOT NULL REFERENCES participants ON DELETE CASCADE, step INTEGER NOT NULL,
        answers TEXT NOT NULL, given REAL NOT NULL, PRIMARY KEY (participant, step))""",
    """CREATE TABLE games (
        participant TEXT NOT NULL REFERENCES participants ON DELETE CASCADE, step INTEGER NOT NULL,
        attempt INTEGER NOT NULL, status TEXT NOT NULL, cause TEXT NOT NULL, started REAL NOT NULL,
        closed REAL, PRIMARY KEY (participant, step, attempt))""",
    f"PRAGMA user_version = {SCHEMA}",
)
# Without a rowid, the order of its rows does not tell who came when.
_RECRUITS = f"""
    CREATE TABLE IF NOT EXISTS recruitment.recruits (
        participant TEXT PRIMARY KEY, recruit TEXT UNIQUE, code TEXT NOT NULL) WITHOUT ROWID;
    PRAGMA recruitment.user_version = {SCHEMA};
"""


def holds_study(folder: Path) -> bool:
    """Whether this folder has a study's database."""
    return os.path.isfile(folder / DATA)  # noqa: PTH113 (Path.is_file raises for a folder that is closed to us)


def connect(
    folder: Path, manifest: StudyManifest | None, recruits: bool
) -> tuple[sqlite3.Connection, StudyManifest]:
    """Open the folder's study. Given a manifest, make the study if it is new, and refuse any other.

    The journal is SQLite's default, which is deleted at each commit. A write-ahead log would keep what was
    erased, and could not commit to both files as one.
    """
    if not holds_study(folder):
        if manifest is None:
            raise BadInput(f"{folder}: this is not a study's folder: it has no {DATA}. Check the path.")
        for name in ("results.csv", "report.html", "sweep.json", "participants", RECRUITMENT):
            if os.path.lexists(folder / name):
                raise BadInput(f"{folder}: it has {name}, but is not a study's folder. Choose another --out.")
    connection = None
    try:
        connection = sqlite3.connect(folder / DATA, timeout=30, isolation_level=None, check_same_thread=False)
        _check_schema(connection, "main", folder / DATA)
        if recruits:
            connection.execute("ATTACH ? AS recruitment", (str(folder / RECRUITMENT),))
            _check_schema(connection, "recruitment", folder / RECRUITMENT)
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        held = _manifest(connection, folder, manifest)
        if recruits:
            connection.executescript(_RECRUITS)
        return connection, held
    except BaseException as error:
        if connection:
            connection.close()
        if isinstance(error, sqlite3.Error | ValidationError | UnicodeError):
            cause = "its record of the study is damaged" if isinstance(error, ValidationError) else error
            raise BadInput(
                f"{folder}: the study's database cannot be opened: {cause}. "
                "Check the folder, or restore it from a copy."
            ) from None
        raise


@contextmanager
def transaction(connection: sqlite3.Connection, folder: Path, writes: bool = True) -> Iterator[None]:
    with guarded(folder), connection:
        connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
        yield


@contextmanager
def guarded(folder: Path) -> Iterator[None]:
    """A full disk or a damaged file is a Failure."""
    try:
        yield
    except sqlite3.Error as error:
        raise Failure(f"{folder / DATA}: {error}. All that was saved before is kept.") from None


def _check_schema(connection: sqlite3.Connection, name: str, path: Path) -> None:
    if (found := connection.execute(f"PRAGMA {name}.user_version").fetchone()[0]) > SCHEMA:
        raise BadInput(
            f"{path}: the study is in schema {found}, and this coplay reads up to schema {SCHEMA}. "
            "Upgrade coplay."
        )


def _manifest(connection: sqlite3.Connection, folder: Path, manifest: StudyManifest | None) -> StudyManifest:
    is_empty = not connection.execute("SELECT 1 FROM main.sqlite_master").fetchone()
    if manifest and is_empty:
        with transaction(connection, folder):
            for statement in _TABLES:
                connection.execute(statement)
            connection.execute("INSERT INTO study VALUES (?)", (manifest.model_dump_json(),))
    row = connection.execute("SELECT manifest FROM study").fetchone()
    held = StudyManifest.model_validate_json(row[0] if row else "")
    if manifest is None:
        return held
    if why := held.difference(manifest):
        raise BadInput(
            f"{folder}: this folder holds a different study ({held.name}): {why}. Choose another --out."
        )
    manifest = manifest.model_copy(update={"id": held.id})
    with transaction(connection, folder):
        connection.execute("UPDATE study SET manifest = ?", (manifest.model_dump_json(),))
    return manifest
