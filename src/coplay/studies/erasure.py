"""Erases a participant from a study's folder, and from all that was made of it."""

import shutil
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import NamedTuple

from coplay.errors import BadInput, Failure
from coplay.experiments.folder import locked
from coplay.studies.records import attempts_where
from coplay.studies.store import Store

_MADE = ("results.csv", "answers.csv", "report.html")


class Erased(NamedTuple):
    """Who was erased, and what went with them."""

    participant: str
    had_report: bool
    """Whether the folder had a report, which is now gone."""
    shared_games: int
    """The games with other participants, whose recordings are gone too."""


class InAGame(Failure):
    """Somebody cannot be erased yet, since a recording of theirs is still being written."""


def erase(folder: Path, name: str) -> Erased:
    """Erase one participant, and the tables and report that held them. It may run while the study is served.

    A shared game's recording holds their moves and words, and cannot be played back without them. So it goes
    whole, with what agents stored of the group. Their partners keep their own answers and games.

    Args:
        folder: The study's folder.
        name: The participant's id or recruitment id.

    Raises:
        BadInput: Nobody has that id, or a report is being made.
        Failure: They are in a game, or a file cannot be removed.
    """
    with closing(Store(folder, recruits=True)) as store, locked(folder / "participants"):
        recover_if_unserved(store)
        had_report = any((folder / each).exists() for each in _MADE)
        try:
            with store.database.writing():
                participant = _named(store, name)
                shared_games = _erase(store, participant)
        except OSError as error:
            raise Failure(
                f"{error.filename}: cannot be removed: {error.strerror}. Mend that, and run this again."
            ) from None
        store.database.rewrite()
    return Erased(participant, had_report, shared_games)


def recover_if_unserved(store: Store) -> None:
    """Settle the games that a server left open, if it was killed or could not save."""
    with ExitStack() as unserved, suppress(BadInput):
        unserved.enter_context(locked(store.folder))
        store.games.recover()


def _named(store: Store, name: str) -> str:
    execute = store.database.execute
    query = """SELECT id FROM participants WHERE id = :name
               UNION ALL SELECT participant FROM recruits WHERE recruit = :name"""
    if not (found := execute(query, {"name": name}).fetchone()):
        raise BadInput(f"{store.folder}: no participant has the id or recruitment id {name!r}.")
    query = """SELECT 1 FROM games WHERE closed IS NULL
               AND (participant = :id OR shared IN (SELECT shared FROM games WHERE participant = :id))"""
    if execute(query, {"id": found[0]}).fetchone():
        raise InAGame(f"{found[0]} is in a game. Run this again when it is over, or stop the server.")
    return str(found[0])


def _erase(store: Store, participant: str) -> int:
    """The files go before the rows are committed, so that an erasure that is cut short can be run again."""
    folder, games, execute = store.folder, store.games, store.database.execute
    shared = attempts_where(store.database, "participant = ? AND shared IS NOT NULL", participant)
    gone = [
        *map(folder.joinpath, (*_MADE, "charts", "tables")),
        *folder.glob("*.part"),
        games.folder_of(participant),
    ]
    for game in shared:
        recording = games.recording(game)
        gone += [recording, recording.with_name("cache"), recording.with_name("memory")]
        query = """UPDATE games SET status = 'erased', cause = 'a partner was erased'
                   WHERE shared = ? AND step = ? AND attempt = ?"""
        execute(query, (game.shared, game.step, game.attempt))
    for path in gone:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    # The token is random, and is known only to their browser, which can now be told what happened.
    query = "INSERT INTO erased SELECT token_hash, ended = 'erasing' FROM participants WHERE id = ?"
    execute(query, (participant,))
    execute("DELETE FROM participants WHERE id = ?", (participant,))
    execute("DELETE FROM recruits WHERE participant = ?", (participant,))
    return len(shared)
