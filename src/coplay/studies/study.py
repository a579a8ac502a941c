"""A study file, read and checked."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from coplay.errors import BadInput
from coplay.experiments.conditions import Condition, Design, conditions_of
from coplay.experiments.experiment import model_minds
from coplay.files.locations import Source, message
from coplay.files.settings import Folded, Settings, fold, read_toml, suggest, validate
from coplay.files.shipped import find
from coplay.files.text import read_text
from coplay.games.seats import resolve_seat
from coplay.games.setup import Setup
from coplay.human_input.keyboard.keymap import COMMANDS, Keymap, load_keymap
from coplay.measures.names import SEAT_MEASURES, TEAM_MEASURES
from coplay.measures.selectors import check_pick
from coplay.studies.questionnaire import Questionnaire, load_questionnaire
from coplay.ui.art.atlas import HATS

OWN_HAT, *PARTNER_HATS = HATS
_MOST_CONDITIONS = 64
_COLUMNS = (
    *("participant", "completed", "world", "team", "seed", "position", "round", "attempt", "hat", "ticks"),
    *("status", "cause", "recording", "focus_losses", "focus_lost_s", *TEAM_MEASURES, *SEAT_MEASURES),
)

Prose = Annotated[str, Field(min_length=1, max_length=50_000)]
Forms = Annotated[tuple[str, ...], Field(max_length=20)]


class Protocol(Settings):
    """What participants go through, beside the conditions. None of it may change while a study runs."""

    assignment: Annotated[Literal["within", "between"], Folded] = "within"
    rounds: Annotated[int, Field(ge=1, le=20)] = 1
    """Games in a row under each condition."""
    seeds: Annotated[tuple[Annotated[int, Field(ge=0, lt=1 << 63)], ...], Field(max_length=1000)] = ()
    """With none, there are as many as one participant plays games."""
    at_start: Forms = ()
    after_each: Forms = ()
    at_end: Forms = ()
    feedback: tuple[Annotated[Literal["briefing", "rating"], Folded], ...] = ("briefing", "rating")
    hotkeys: bool = True
    """The fast mind obeys these at once. Without them, all that a participant says takes a thought."""
    mind_panel: bool = False
    latency_keys: bool = False


class StudyFile(Design, Protocol):
    kind: Annotated[Literal["study"], Folded]
    about: str = ""
    """For researchers. Participants see the `title`."""
    title: Annotated[str, Field(min_length=1, max_length=200)] = "A cooking game"
    consent: Prose
    instructions: Prose
    thanks: Prose = "Thank you for taking part."
    practice: dict[str, Any] | None = None
    """Written as a team is, with an optional `world`."""
    completion_code: Annotated[str, Field(min_length=1, max_length=100)] | None = None
    recruitment_parameter: Annotated[str, Field(pattern=r"^\w[\w-]*$")] = "id"
    max_games: Annotated[int, Field(ge=1, le=1000)] = 50
    max_participants: Annotated[int, Field(ge=1, le=100_000)] = 1000
    proxy: str = "typical"
    """Who takes the participant's seat in a rehearsal."""
    control: str | None = None
    measures: tuple[Annotated[str, Folded, AfterValidator(check_pick)], ...] = Field((), max_length=12)


@dataclass(frozen=True)
class Study:
    path: Path
    source: str
    file: StudyFile
    protocol: Protocol
    """With the questionnaires by their names, and the seeds filled in."""
    conditions: list[Condition]
    practice: Condition | None
    questionnaires: dict[str, Questionnaire]

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def setups(self) -> list[Setup]:
        return [each.setup for each in (*self.conditions, self.practice) if each]

    @property
    def uses_model(self) -> bool:
        return any(map(model_minds, self.setups))

    def condition(self, index: int | None) -> Condition:
        """None is the practice."""
        condition = self.practice if index is None else self.conditions[index]
        assert condition is not None
        return condition

    def keymap(self, setup: Setup) -> Keymap:
        """The participant's keys, without those that the study leaves off."""
        keymap = load_keymap(setup.seats[own_seat(setup)].setup.traits.keys or "solo", self.path.parent)
        protocol = self.protocol
        is_on = dict.fromkeys(("north", "south", "west", "east", "interact", "chat", "read"), True)
        is_on |= dict.fromkeys(("slower", "quicker"), protocol.latency_keys)
        is_on |= {"mind": protocol.mind_panel, "help": protocol.hotkeys or protocol.latency_keys}
        return keymap.without(*(each for each in COMMANDS if not is_on.get(each, protocol.hotkeys)))


def own_seat(setup: Setup) -> int:
    """The participant's."""
    return next(seat for seat, spec in enumerate(setup.seats) if spec.setup.kind == "person")


def load_study(name: str | Path) -> Study:
    """The study of a shipped name or a file. Raises BadInput, naming the place, for any mistake in it."""
    path = find(name, "experiments", "study")
    table, source = read_toml(path), read_text(path)
    if fold(table.get("kind")) != "study":
        raise BadInput(f'{path}: this is not a study. One begins with kind = "study".')
    where = Source({path: source})
    file = validate(StudyFile, table, where)
    if file.control is not None and file.control not in file.teams:
        cause = f"there is no team {file.control!r}. {suggest(file.control, file.teams)}"
        raise BadInput(message(where, ["control"], cause))
    conditions = conditions_of(file, path)
    _check_count(file, len(conditions), path)
    questionnaires, names = _questionnaires(file, path, where)
    games = file.rounds * (len(conditions) if file.assignment == "within" else 1)
    written = file.model_dump(include=set(Protocol.model_fields))
    protocol = Protocol.model_validate(written | names | {"seeds": file.seeds or tuple(range(games))})
    study = Study(path, source, file, protocol, conditions, _practice(file, path), questionnaires)
    for condition in filter(None, (*conditions, study.practice)):
        _check_seats(condition, path)
        study.keymap(condition.setup)
    _check_rankings(study, where)
    try:
        if resolve_seat(file.proxy, beside=path.parent).setup.kind != "proxy":
            raise BadInput(f"{file.proxy!r} is not a persona. See `coplay list personas`.")
    except BadInput as error:
        raise BadInput(message(where, ["proxy"], str(error))) from None
    return study


def _check_count(file: StudyFile, count: int, path: Path) -> None:
    if count > _MOST_CONDITIONS:
        raise BadInput(f"{path}: {count} conditions are over a study's limit of {_MOST_CONDITIONS}.")
    if file.assignment == "within" and count > len(PARTNER_HATS):
        raise BadInput(
            f"{path}: {count} conditions for each participant are over the limit of {len(PARTNER_HATS)}, "
            'one for each hat. Vary less, or write assignment = "between".'
        )


def _practice(file: StudyFile, path: Path) -> Condition | None:
    if file.practice is None:
        return None
    team = {fold(key): value for key, value in file.practice.items()}
    worlds = [team.pop("world", file.worlds[0])]
    design = validate(Design, {"worlds": worlds, "teams": {"practice": team}}, f"{path}: practice")
    return conditions_of(design, path)[0]


def _check_seats(condition: Condition, path: Path) -> None:
    kinds = [spec.setup.kind for spec in condition.setup.seats]
    if kinds.count("person") != 1 or "remote" in kinds:
        raise BadInput(
            f"{path}: team {condition.team!r}: give it one keyboard seat for the participant, "
            'and no remote seat, as in ["keyboard", "dual"].'
        )


def _questionnaires(
    file: StudyFile, path: Path, where: Source
) -> tuple[dict[str, Questionnaire], dict[str, tuple[str, ...]]]:
    """Each questionnaire by its name, and the names under each key that lists some."""
    found: dict[str, Questionnaire] = {}
    names: dict[str, tuple[str, ...]] = {}
    for key in ("at_start", "after_each", "at_end"):
        for written in getattr(file, key):
            name = re.sub(r"[^\w-]", "_", fold(Path(written).stem))
            try:
                if name in found or name in _COLUMNS or name in file.timed_levels(path):
                    raise BadInput(f"the name {name!r} is taken. Give the questionnaire's file another.")
                found[name] = load_questionnaire(written, path.parent)
            except BadInput as error:
                raise BadInput(message(where, [key], str(error))) from None
            names[key] = (*names.get(key, ()), name)
    return found, names


def _check_rankings(study: Study, where: Source) -> None:
    protocol = study.protocol
    several = protocol.assignment == "within" and len(study.conditions) > 1
    for key in ("at_start", "after_each", "at_end"):
        for name in getattr(protocol, key):
            ranks = any(question.ranks_partners for question in study.questionnaires[name].questions)
            if ranks and not (several and key == "at_end"):
                cause = f"{name!r} ranks the partners, so it goes in at_end, after two or more conditions"
                raise BadInput(message(where, [key], cause))
