"""Participants' progress, answers and games, committed as they happen. One thread at a time may use it."""

import itertools
import json
import re
import secrets
import shutil
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, NamedTuple

from coplay.errors import BadInput, Failure
from coplay.match.recording import open_recording
from coplay.studies.database import DATA, connect, guarded, transaction
from coplay.studies.manifest import StudyManifest
from coplay.studies.schedule import Step, steps_for
from coplay.studies.study import Study

SLOT_KEPT_S = 2 * 3600
"""The place in the design of somebody who has been away this long, unfinished, goes to the next to come."""
MAX_ATTEMPTS = 3
SERVER_STOPPED = "the server stopped"

Status = Literal["playing", "finished", "interrupted", "stopped"]
"""An interrupted game is played again. One that a cap on spending stopped is not."""


class Participant(NamedTuple):
    id: str
    slot: int
    steps: list[Step]
    step: int
    joined: float
    active: float
    finished: float | None

    @property
    def at(self) -> Step:
        return self.steps[self.step]


class Attempt(NamedTuple):
    """One try at the game of one step."""

    participant: str
    step: int
    attempt: int
    status: Status = "playing"
    cause: str = ""


_PARTICIPANTS = "SELECT id, slot, steps, step, joined, active, finished FROM participants"
_ATTEMPTS = "SELECT participant, step, attempt, status, cause FROM games"
_THIS_GAME = "WHERE participant = ? AND step = ? AND attempt = ?"


class Store:
    """A study's folder: its participants, their answers and their games.

    Args:
        folder: Where the study is kept.
        manifest: If given, a new folder is made for this study, and a folder of another study is refused.
        recruits: Whether to open the file of recruitment ids too.

    Raises:
        BadInput: The folder holds no study, another study, or a damaged or newer database.
        Failure: From any method, if the database cannot be read or written.
    """

    def __init__(self, folder: Path, manifest: StudyManifest | None = None, recruits: bool = False) -> None:
        self.folder = folder
        self._connection, self.manifest = connect(folder, manifest, recruits)
        self._execute = self._connection.execute
        self._recruits = recruits

    def close(self) -> None:
        self._connection.close()

    def folder_of(self, participant: str) -> Path:
        if not re.fullmatch(r"[0-9a-z]+", participant):
            raise BadInput(
                f"{self.folder / DATA}: {participant!r:.40} is no participant's id. Restore a copy."
            )
        return self.folder / "participants" / participant

    def recording(self, game: Attempt) -> Path:
        return self.folder_of(game.participant) / f"step{game.step + 1:02}-attempt{game.attempt}.jsonl"

    def labels(self, game: Attempt, step: Step) -> dict[str, Any]:
        """For the header of the game's recording."""
        condition = "practice" if step.condition is None else self.manifest.conditions[step.condition].name
        return {"study": self.manifest.name, "participant": game.participant, "condition": condition}

    def enrol(self, study: Study, token: str, recruit: str | None, consent: str) -> Participant:
        """The participant with this token, who is new unless the same consent was posted before."""
        with self._writing():
            if known := self._find(token):
                return known
            if recruit and self._execute("SELECT 1 FROM recruits WHERE recruit = ?", (recruit,)).fetchone():
                raise BadInput("This link has been used. Please go on in the browser where you began.")
            if self._is_full(study):
                raise BadInput("This study has all the participants that it needs. Thank you for coming.")
            id_, slot, now = f"p{secrets.token_hex(5)}", self._free_slot(), time.time()
            steps = steps_for(study, slot)
            row = id_, _hash(token), slot, json.dumps([s._asdict() for s in steps]), consent, now, now
            self._execute("INSERT INTO participants VALUES (?, ?, ?, ?, 0, ?, ?, ?, NULL)", row)
            if self._recruits:
                self._recruit(study, id_, recruit)
            return Participant(id_, slot, steps, 0, now, now, None)

    def is_full(self, study: Study) -> bool:
        with self._reading():
            return self._is_full(study)

    def find(self, token: str) -> Participant | None:
        with self._reading():
            return self._find(token)

    def code(self, study: Study, participant: str) -> str:
        """The completion code. One is made anew if the file of recruitment ids was removed."""
        with self._writing():
            self._recruit(study, participant, None)
            found = self._execute("SELECT code FROM recruits WHERE participant = ?", (participant,))
            return str(found.fetchone()[0])

    def submit(self, participant: Participant, answers: Mapping[str, Any] | None) -> None:
        """Leave the participant's step, unless that has been done: the first answers stand."""
        with self._writing():
            if self._advance(participant.id, participant.step) and answers is not None:
                row = participant.id, participant.step, json.dumps(answers), time.time()
                self._execute("INSERT INTO answers VALUES (?, ?, ?, ?)", row)

    def begin(self, participant: Participant) -> Attempt | None:
        """A new try at the participant's game. None if they have moved on, or been erased."""
        with self._writing():
            key = participant.id, participant.step
            query = "UPDATE participants SET active = ? WHERE id = ? AND step = ?"
            if not self._execute(query, (time.time(), *key)).rowcount:
                return None
            game = Attempt(*key, len(self._attempts(*key)) + 1)
            self._execute("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, NULL)", (*game, time.time()))
            return game

    def settle(self, game: Attempt, status: Status, cause: str = "") -> None:
        """How a game ended. The participant moves on, unless it is to be played again."""
        with self._writing():
            self._execute(f"UPDATE games SET status = ?, cause = ? {_THIS_GAME}", (status, cause, *game[:3]))
            tries = sum(each.cause != SERVER_STOPPED for each in self._attempts(*game[:2]))
            if status != "interrupted" or tries >= MAX_ATTEMPTS:
                self._advance(*game[:2])

    def release(self, game: Attempt) -> None:
        """Nothing more will be written for this game. One that never began is forgotten."""
        with self._writing():
            if self.recording(game).exists():
                self._execute(f"UPDATE games SET closed = ? {_THIS_GAME}", (time.time(), *game[:3]))
            else:
                self._execute(f"DELETE FROM games {_THIS_GAME}", game[:3])

    def recover(self) -> None:
        """Settle the games that were under way when a server died, by what their recordings say."""
        with self._reading():
            games = [Attempt(*row) for row in self._execute(f"{_ATTEMPTS} WHERE closed IS NULL")]
        for game in games:
            if game.status == "playing" and _played_out(self.recording(game)):
                self.settle(game, "finished")
            elif game.status == "playing":
                self.settle(game, "interrupted", SERVER_STOPPED)
            self.release(game)

    def attempts(self, participant: Participant) -> list[Attempt]:
        """The tries at the participant's present step."""
        with self._reading():
            return self._attempts(participant.id, participant.step)

    def everyone(self) -> tuple[list[Participant], list[Attempt]]:
        with self._reading():
            people = [self._participant(row) for row in self._execute(f"{_PARTICIPANTS} ORDER BY rowid")]
            return people, [Attempt(*row) for row in self._execute(f"{_ATTEMPTS} ORDER BY 1, 2, 3")]

    def answers(self, participant: str) -> dict[int, dict[str, Any]]:
        """By step."""
        with self._reading():
            query = "SELECT step, answers FROM answers WHERE participant = ? ORDER BY step"
            return {step: json.loads(text) for step, text in self._execute(query, (participant,))}

    def payments(self) -> list[dict[str, Any]]:
        """What it takes to pay people, with no participant's id."""
        with self._reading():
            found = self._execute(
                """SELECT recruit AS recruitment_id, code, finished IS NOT NULL AS completed,
                   (SELECT count(*) FROM games WHERE participant = id AND status = 'finished')
                   AS games_finished
                   FROM recruits JOIN participants ON id = recruits.participant ORDER BY recruit, code"""
            )
            return [dict(zip((each[0] for each in found.description), row, strict=True)) for row in found]

    def named(self, name: str) -> str:
        """The id of the participant with this id or recruitment id, if they can be erased now."""
        with self._reading():
            query = """SELECT id FROM participants WHERE id = :name
                       UNION ALL SELECT participant FROM recruits WHERE recruit = :name"""
            if not (found := self._execute(query, {"name": name}).fetchone()):
                raise BadInput(f"{self.folder}: no participant has the id or recruitment id {name!r}.")
            self._refuse_if_playing(found[0])
            return str(found[0])

    def erase(self, participant: str) -> None:
        """The folder goes first, so that an erasure that is cut short can be run again."""
        with self._writing():
            self._refuse_if_playing(participant)
            if (folder := self.folder_of(participant)).exists():
                shutil.rmtree(folder)
            self._execute("DELETE FROM participants WHERE id = ?", (participant,))
            self._execute("DELETE FROM recruits WHERE participant = ?", (participant,))
        # secure_delete has zeroed the rows. Rewriting the files also drops what an index kept of their keys.
        with guarded(self.folder):
            self._connection.executescript("VACUUM; VACUUM recruitment")

    def _refuse_if_playing(self, participant: str) -> None:
        query = "SELECT 1 FROM games WHERE participant = ? AND closed IS NULL"
        if self._execute(query, (participant,)).fetchone():
            raise Failure(f"{participant} is in a game. Run this again when it is over, or stop the server.")

    def _reading(self) -> AbstractContextManager[None]:
        return transaction(self._connection, self.folder, writes=False)

    def _writing(self) -> AbstractContextManager[None]:
        return transaction(self._connection, self.folder)

    def _find(self, token: str) -> Participant | None:
        row = self._execute(f"{_PARTICIPANTS} WHERE token_hash = ?", (_hash(token),)).fetchone()
        return self._participant(row) if row else None

    def _participant(self, row: tuple[Any, ...]) -> Participant:
        try:
            steps = [Step(**step) for step in json.loads(row[2])]
        except (ValueError, TypeError):
            raise BadInput(
                f"{self.folder / DATA}: the steps of {row[0]} are damaged. Restore a copy."
            ) from None
        return Participant(row[0], row[1], steps, *row[3:])

    def _is_full(self, study: Study) -> bool:
        count: int = self._execute("SELECT count(*) FROM participants").fetchone()[0]
        return count >= study.file.max_participants

    def _free_slot(self) -> int:
        query = "SELECT slot FROM participants WHERE finished IS NOT NULL OR active > ?"
        taken = {slot for (slot,) in self._execute(query, (time.time() - SLOT_KEPT_S,))}
        return next(slot for slot in itertools.count() if slot not in taken)

    def _recruit(self, study: Study, participant: str, recruit: str | None) -> None:
        code = study.file.completion_code or "".join(secrets.choice("CDFHJKMNPRTVWXY34679") for _ in range(8))
        self._execute("INSERT OR IGNORE INTO recruits VALUES (?, ?, ?)", (participant, recruit, code))

    def _attempts(self, participant: str, step: int) -> list[Attempt]:
        query = f"{_ATTEMPTS} WHERE participant = ? AND step = ? ORDER BY attempt"
        return [Attempt(*row) for row in self._execute(query, (participant, step))]

    def _advance(self, participant: str, step: int) -> bool:
        query = """UPDATE participants SET step = step + 1, active = :now,
                   finished = CASE WHEN step + 2 = json_array_length(steps) THEN :now END
                   WHERE id = :id AND step = :step AND finished IS NULL"""
        return bool(self._execute(query, {"now": time.time(), "id": participant, "step": step}).rowcount)


def _hash(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def _played_out(path: Path) -> bool:
    try:
        return open_recording(path).complete
    except BadInput:
        return False
