"""Participants' progress, groups and answers, committed as they happen. One thread at a time may use it."""

import itertools
import json
import secrets
import time
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from coplay.errors import BadInput
from coplay.studies.database import Database
from coplay.studies.game_store import GameStore
from coplay.studies.manifest import StudyManifest
from coplay.studies.records import (
    UNPLACED,
    Attempt,
    Ended,
    Participant,
    advance,
    attempts_where,
    minutes_spent,
    participants_where,
    steps_json,
)
from coplay.studies.recruitment import Recruit, Recruits
from coplay.studies.schedule import steps_for
from coplay.studies.study import Study

SLOT_KEPT_S = 2 * 3600
"""The place in the design of somebody who has been away this long, unfinished, goes to the next to come."""


class Store:
    """A study's folder: its participants and their answers, with its `games` and its `recruits`.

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
        self.database = database = Database(folder, manifest, recruits)
        self.manifest = database.manifest
        self.games, self.recruits = GameStore(database), Recruits(database)
        self._execute = database.execute

    def close(self) -> None:
        self.database.close()

    def enrol(self, study: Study, token: str, recruit: Recruit | None, consent: str) -> Participant:
        """The participant with this token, who is new unless the same consent was posted before.

        Raises:
            BadInput: They cannot take part. It says why, in words for them.
        """
        with self.database.writing():
            if known := self._find(token):
                return known
            if self._erased(token) is not None:
                raise BadInput("Your data was erased, so you cannot take part again.")
            if self._is_full(study):
                raise BadInput("This study has all the participants that it needs. Thank you for coming.")
            id_, now = f"p{secrets.token_hex(5)}", time.time()
            if recruit:
                self.recruits.add(id_, recruit)
            slot = UNPLACED if study.group_size > 1 else self._free_slot(1)
            steps = steps_for(study, max(slot, 0))
            self._execute(
                """INSERT INTO participants (id, token_hash, slot, steps, step, consent, joined, active)
                   VALUES (?, ?, ?, ?, 0, ?, ?, ?)""",
                (id_, _hash(token), slot, steps_json(steps), consent, now, now),
            )
            return Participant(id_, slot, steps, 0, now, now, None)

    def is_full(self, study: Study) -> bool:
        with self.database.reading():
            return self._is_full(study)

    def find(self, token: str) -> Participant | None:
        with self.database.reading():
            return self._find(token)

    def erased(self, token: str) -> bool | None:
        """For the token of somebody who was erased, whether they withdrew by themselves. Otherwise None."""
        with self.database.reading():
            return self._erased(token)

    def consent(self, participant: str) -> str:
        """The text that they agreed to."""
        with self.database.reading():
            row = self._execute("SELECT consent FROM participants WHERE id = ?", (participant,)).fetchone()
            return str(row[0]) if row else ""

    def submit(
        self, participant: Participant, answers: Mapping[str, Any] | None, screens_out: bool = False
    ) -> bool:
        """Leave the participant's step. False if that had been done: the first answers stand."""
        with self.database.writing():
            if not advance(self.database, participant.id, participant.step):
                return False
            if answers is not None:
                row = participant.id, participant.step, json.dumps(answers), time.time()
                self._execute("INSERT INTO answers VALUES (?, ?, ?, ?)", row)
            if screens_out:
                query = "UPDATE participants SET ended = 'screened_out', finished = NULL WHERE id = ?"
                self._execute(query, (participant.id,))
            return True

    def wait(self, participant: str, waited: float) -> None:
        """Keep somebody's seconds in the lobby so far."""
        with self.database.writing():
            row = round(waited, 1), time.time(), participant
            self._execute("UPDATE participants SET waited = ?, active = ? WHERE id = ?", row)

    def end(self, participant: str, ended: Ended) -> None:
        """Somebody stops early. For one who has already stopped or finished, only `erasing` is news.

        They have not finished while their last rating card is open.
        """
        with self.database.writing():
            for person in participants_where(self.database, "id = ?", participant):
                is_rating = attempts_where(self.database, "participant = ? AND rating = ''", participant)
                is_over = person.ended or (person.finished and not is_rating)
                if person.erasing or (is_over and ended != "erasing"):
                    return
                row = "erasing_afterwards" if is_over and person.ended != "withdrawn" else ended, participant
                self._execute("UPDATE participants SET ended = ?, finished = NULL WHERE id = ?", row)

    def take_back_consent(self, token: str) -> bool:
        """Forget somebody who consented and has done nothing since. False if there is more of them."""
        with self.database.writing():
            if (person := self._find(token)) is None or person.step or person.ended:
                return person is None
            self._execute("DELETE FROM participants WHERE id = ?", (person.id,))
            self._execute("DELETE FROM recruits WHERE participant = ?", (person.id,))
        self.database.rewrite()
        return True

    def match(self, study: Study, waited: Mapping[str, float]) -> bool:
        """Make a group of these people in the lobby, who have waited so long, and give it its place.

        One alone is in no group. Such people take places in a design of their own, so that they do not
        upset the balance of the groups. False if any of them is no longer in the lobby.
        """
        with self.database.writing():
            people = [each for id_ in waited for each in participants_where(self.database, "id = ?", id_)]
            if sum(each.at.kind == "lobby" and not each.ended for each in people) < len(waited):
                return False
            group = f"g{secrets.token_hex(5)}" if len(people) > 1 else None
            slot = self._free_slot(len(people))
            # Whoever waited longer must not always have the first chef.
            for member, each in enumerate(secrets.SystemRandom().sample(people, len(people))):
                self._execute(
                    """UPDATE participants SET slot = ?, steps = ?, group_id = ?, member = ?, waited = ?
                       WHERE id = ?""",
                    (slot, steps_json(steps_for(study, slot)), group, member, waited[each.id], each.id),
                )
                advance(self.database, each.id, each.step)
            return True

    def expected(self, study: Study, participant: Participant) -> list[Participant]:
        """Who is to start this participant's present game with them. Empty if they have moved on, or left.

        Games beside an agent start together too, so that a wait gives no partner away.
        """
        database, step = self.database, participant.step
        with database.reading():
            own = participants_where(database, "id = ? AND step = ? AND ended = ''", participant.id, step)
            if not own or own[0].apart or not own[0].group:
                return own
            query = "group_id = ? AND step <= ? AND ended = '' AND NOT apart"
            people = participants_where(database, query, own[0].group, step)
            if study.is_shared(participant.at.condition):
                return people
            yet = [each for each in people if not attempts_where(database, _TRIED, each.id, step)]
            return yet if own[0] in yet else own

    def part(self, participants: Sequence[str]) -> None:
        """These people's groups go on without them."""
        with self.database.writing():
            for id_ in participants:
                self._execute("UPDATE participants SET apart = 1 WHERE id = ?", (id_,))

    def count_departure(self, outcome: str) -> None:
        """Somebody left before consent. Nothing is kept of them but this count."""
        with self.database.writing():
            self._execute(
                "INSERT INTO departures VALUES (?, 1) ON CONFLICT (outcome) DO UPDATE SET times = times + 1",
                (outcome,),
            )

    def departures(self) -> dict[str, int]:
        """How often people `declined` or were `screened_out` before consent, and how many were `erased`."""
        with self.database.reading():
            query = "SELECT outcome, times FROM departures UNION ALL SELECT 'erased', count(*) FROM erased"
            return {"declined": 0, "screened_out": 0} | dict(self._execute(query).fetchall())

    def everyone(self) -> tuple[list[Participant], list[Attempt]]:
        """All participants and all their tries."""
        with self.database.reading():
            return participants_where(self.database, "1"), attempts_where(self.database, "1")

    def minutes(self, person: Participant) -> float:
        """The time that they spent on the study, without breaks."""
        with self.database.reading():
            return minutes_spent(self.database, person)

    def answers(self, participant: str) -> dict[int, dict[str, Any]]:
        """By step."""
        with self.database.reading():
            query = "SELECT step, answers FROM answers WHERE participant = ? ORDER BY step"
            return {step: json.loads(text) for step, text in self._execute(query, (participant,))}

    def _find(self, token: str) -> Participant | None:
        return next(iter(participants_where(self.database, "token_hash = ?", _hash(token))), None)

    def _erased(self, token: str) -> bool | None:
        row = self._execute("SELECT withdrew FROM erased WHERE token_hash = ?", (_hash(token),)).fetchone()
        return bool(row[0]) if row else None

    def _is_full(self, study: Study) -> bool:
        count: int = self._execute("SELECT count(*) FROM participants").fetchone()[0]
        return count >= study.file.max_participants

    def _free_slot(self, size: int) -> int:
        """The first place that no whole group of this size has finished, or is still on its way through."""
        query = """SELECT slot FROM participants WHERE (group_id IS NULL) = (:size = 1)
                   GROUP BY coalesce(group_id, id) HAVING count(*) = :size
                   AND min(ended = '' AND NOT apart AND (finished IS NOT NULL OR active > :since))"""
        taken = {slot for (slot,) in self._execute(query, {"size": size, "since": time.time() - SLOT_KEPT_S})}
        return next(slot for slot in itertools.count() if slot not in taken)


_TRIED = "participant = ? AND step = ?"


def _hash(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()
