"""What a study's folder remembers of its study: enough to tell it from another, and to report on it."""

import platform
import secrets
import tomllib
from pathlib import Path

from pydantic import BaseModel

from coplay.experiments.conditions import fingerprint
from coplay.experiments.folder import SavedCondition
from coplay.files.settings import fold
from coplay.games.setup import Setup
from coplay.studies.participant_files import personal
from coplay.studies.questionnaire import Questionnaire
from coplay.studies.schedule import orders_of, steps_for
from coplay.studies.study import Study
from coplay.studies.study_file import Protocol
from coplay.version import VERSION

_FIXED = {
    "rehearsal": "one is a rehearsal and the other is not, or their proxies differ",
    "conditions": "its worlds, teams or settings are not these",
    "practice": "its practice round is not this one",
    "protocol": "its assignment, rounds, seeds, questionnaires, keys, aids or exclusions are not these",
    "questionnaires": "its questions are not these",
}


class StudyManifest(BaseModel):
    id: str
    """Random. Under it a browser keeps its participant's token."""
    name: str
    about: str
    source: str
    versions: dict[str, str]
    rehearsal: str | None
    """The proxy that took the participants' seats, if one did."""
    control: str
    measures: list[str]
    factors: dict[str, dict[str, float | None]]
    conditions: list[SavedCondition]
    practice: str | None
    protocol: Protocol
    questionnaires: dict[str, Questionnaire]
    block: int
    """How many participants, or groups of them, it takes to balance the order."""
    group_size: int = 1
    schema_1: bool = True
    """Its fingerprints were taken by a release whose agents had fewer settings."""
    playing_s: float
    words: int
    questions: int
    """With the two above, what one participant plays, reads and answers."""

    def difference(self, other: "StudyManifest") -> str | None:
        """Why the two are not one study. Its texts and limits may change."""
        held = self
        if self.schema_1 and self._written_design() == other._written_design():
            held = self.model_copy(update={"conditions": other.conditions, "practice": other.practice})
        return next((why for key, why in _FIXED.items() if getattr(held, key) != getattr(other, key)), None)

    def _written_design(self) -> object:
        table = {fold(key): value for key, value in tomllib.loads(self.source).items()}
        cells = [cell.model_dump(exclude={"fingerprint"}) for cell in self.conditions]
        return cells, [table.get(key) for key in ("worlds", "teams", "set", "vary", "practice")]


def manifest_of(study: Study, rehearsal: bool = False) -> StudyManifest:
    file, block = study.file, len(orders_of(study))
    steps = [step for slot in range(block) for step in steps_for(study, slot)]
    worlds = [study.condition(step.condition).setup.world for step in steps if step.kind == "game"]
    return StudyManifest(
        id=secrets.token_hex(8),
        name=study.name,
        about=file.about,
        source=study.source,
        versions={"coplay": VERSION, "Python": platform.python_version(), "system": platform.system()},
        rehearsal=study.proxy if rehearsal else None,
        control=file.control or next(iter(file.teams)),
        measures=list(file.measures),
        factors=file.timed_levels(study.path),
        conditions=[SavedCondition.of(each, _fingerprint(each.setup)) for each in study.conditions],
        practice=_fingerprint(study.practice.setup) if study.practice else None,
        protocol=study.protocol,
        questionnaires=study.questionnaires,
        block=block,
        group_size=study.group_size,
        schema_1=False,
        playing_s=sum(world.ticks * world.tick_ms for world in worlds) / 1000 / block,
        words=len(f"{file.consent} {file.instructions} {file.thanks}".split()),
        questions=sum(len(study.questionnaires[step.form].questions) for step in steps if step.form) // block,
    )


def _fingerprint(setup: Setup) -> str:
    """The same from whichever folder the command is run."""
    return fingerprint(personal(setup, Path(), "any"))
