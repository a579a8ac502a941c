"""Who was recruited: the ids in their links, their codes, and what it takes to pay them."""

import json
import re
import secrets
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from coplay.errors import BadInput
from coplay.studies.database import Database
from coplay.studies.posts import MOST_CHARACTERS, MOST_PARAMETERS
from coplay.studies.records import Participant, attempts_where, minutes_spent, participants_where
from coplay.studies.study import Study

PLATFORM_IDS = ("PROLIFIC_PID", "workerId", "participantId", "survey_code", "id")
"""Where Prolific, Mechanical Turk, CloudResearch Connect and a Sona link put a person's id."""
PAYMENT_COLUMNS = ("recruitment_id", "code", "completed", "games_finished", "outcome", "minutes")

USED = "This link has been used. Please go on in the browser where you began."

_PLACEHOLDER = re.compile(r"\{\{.*\}\}|%\w+%|\$\{.*\}")


class Recruit(NamedTuple):
    """What a link says of the person who followed it."""

    id: str | None
    parameters: Mapping[str, str]


def read_link(study: Study, query: Mapping[str, str]) -> Recruit:
    """The id in a link, and all its parameters.

    Raises:
        BadInput: The link cannot be used. It says why, in words for the participant.
    """
    parameters = {name: value.strip() for name, value in query.items() if value.strip()}
    folded = {name.lower(): value for name, value in parameters.items()}
    names = (study.file.recruitment_parameter, *PLATFORM_IDS)
    id_ = next((folded[name.lower()] for name in names if name.lower() in folded), None)
    again = "Please go back to where you found this study, and follow its link from there."
    if id_ and (_PLACEHOLDER.fullmatch(id_) or len(id_) > MOST_CHARACTERS):
        raise BadInput(f"Your id was not filled in to this link. {again}")
    if study.file.require_id and not id_:
        raise BadInput(f"This link lacks your id, without which you could not be paid. {again}")
    kept = list(parameters.items())[:MOST_PARAMETERS]
    return Recruit(id_, {name[:MOST_CHARACTERS]: value[:MOST_CHARACTERS] for name, value in kept})


class Recruits:
    """The file of recruitment ids, which the database must have been opened with."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, participant: str, recruit: Recruit) -> None:
        """Inside a transaction. Raises BadInput, in words for the participant, if the id has been used."""
        if self._is_used(recruit.id):
            raise BadInput(USED)
        row = participant, recruit.id, _random_code(), json.dumps(dict(recruit.parameters))
        self._database.execute("INSERT OR IGNORE INTO recruits VALUES (?, ?, ?, ?)", row)

    def code(self, study: Study, participant: Participant) -> tuple[str, dict[str, str]]:
        """The code of somebody whose part is over, and their link's parameters.

        A code is made anew if the file of recruitment ids was removed.
        """
        database = self._database
        with database.writing():
            self.add(participant.id, Recruit(None, {}))
            query = "SELECT code, parameters FROM recruits WHERE participant = ?"
            code, parameters = database.execute(query, (participant.id,)).fetchone()
            code = _code(study, participant, code) or _random_code()
            database.execute("UPDATE recruits SET code = ? WHERE participant = ?", (code, participant.id))
            return code, json.loads(parameters)

    def is_used(self, recruit: str | None) -> bool:
        """Whether somebody has consented with this id."""
        with self._database.reading():
            return self._is_used(recruit)

    def _is_used(self, recruit: str | None) -> bool:
        return bool(self._database.execute("SELECT 1 FROM recruits WHERE recruit = ?", (recruit,)).fetchone())

    def without_id(self) -> int:
        """How many came by a link with no id."""
        with self._database.reading():
            return int(
                self._database.execute("SELECT count(*) FROM recruits WHERE recruit IS NULL").fetchone()[0]
            )

    def payments(self, study: Study) -> list[dict[str, Any]]:
        """What it takes to pay people, with no participant's id. Each link parameter is a `link.` column."""
        database = self._database
        with database.reading():
            people = {each.id: each for each in participants_where(database, "1")}
            played = attempts_where(
                database, "status = 'finished' OR (status = 'erased' AND score IS NOT NULL)"
            )
            query = "SELECT participant, recruit, code, parameters FROM recruits ORDER BY recruit, code"
            recruits = database.execute(query).fetchall()
            minutes = {id_: minutes_spent(database, each) for id_, each in people.items()}
        games = Counter(
            game.participant
            for game in played
            if people[game.participant].steps[game.step].condition is not None
        )
        return [
            {
                "recruitment_id": recruit,
                "code": _code(study, person, code),
                "completed": int(person.finished is not None),
                "games_finished": games[id_],
                "outcome": person.outcome or "unfinished",
                "minutes": round(minutes[id_]),
                **{f"link.{name}": value for name, value in json.loads(parameters).items()},
            }
            for id_, recruit, code, parameters in recruits
            if (person := people.get(id_))
        ]


def _code(study: Study, person: Participant, own: str) -> str:
    """Empty for somebody who is still at it. A folder may hold the completion code as anybody's `own`."""
    if not person.outcome:
        return ""
    return study.file.codes[person.outcome] or ("" if own == study.file.completion_code else own)


def _random_code() -> str:
    return "".join(secrets.choice("CDFHJKMNPRTVWXY34679") for _ in range(8))
