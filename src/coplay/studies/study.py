"""A study file, read and checked."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from coplay.errors import BadInput
from coplay.experiments.conditions import Condition, Design, conditions_of
from coplay.experiments.experiment import model_minds
from coplay.experiments.table import measure_columns
from coplay.files.locations import Source, message
from coplay.files.settings import fold, read_toml, suggest, validate
from coplay.files.shipped import find
from coplay.files.text import read_text
from coplay.games.par import ordinary_player
from coplay.games.seats import SeatSpec, resolve_seat
from coplay.games.setup import Setup
from coplay.human_input.keyboard.keymap import COMMANDS, Keymap, load_keymap
from coplay.measures.names import SEAT_MEASURES, TEAM_MEASURES
from coplay.studies.questionnaire import Questionnaire, load_questionnaire
from coplay.studies.study_file import Protocol, StudyFile
from coplay.ui.art.atlas import HATS
from coplay.web.player import is_undelayed
from coplay.worlds.numbering import seat_number

OWN_HAT, *PARTNER_HATS = HATS
_MOST_CONDITIONS = 64
_COLUMNS = (
    *("participant", "completed", "world", "team", "seed", "position", "round", "attempt", "hat", "ticks"),
    *("study_outcome", "group_id", "own_seat", "played_with", "stand_in_tick", "lobby_wait_s"),
    *("status", "cause", "recording", "focus_losses", "focus_lost_s", *TEAM_MEASURES, *SEAT_MEASURES),
    *("end_rating", "end_preference", "end_comment", "score", "minutes", "excluded"),
)


@dataclass(frozen=True)
class Study:
    """A study with every file read and every setting checked."""

    path: Path
    source: str
    file: StudyFile
    protocol: Protocol
    """With the questionnaires by their names, and the seeds filled in."""
    conditions: list[Condition]
    practice: Condition | None
    questionnaires: dict[str, Questionnaire]
    stand_in: SeatSpec
    """Who takes the seat of a missing person."""

    @property
    def name(self) -> str:
        return self.path.stem

    @cached_property
    def group_size(self) -> int:
        """How many participants go through the games together."""
        return max(len(people_seats(each.setup)) for each in self.conditions)

    @property
    def hides_people(self) -> bool:
        """Whether participants must not learn if a partner is a person."""
        return self.group_size > 1 and self.protocol.blind

    @property
    def setups(self) -> list[Setup]:
        """Every game that may be played, those with stand-ins included."""
        setups = [each.setup for each in (*self.conditions, self.practice) if each]
        if "agent" not in (self.protocol.unmatched, self.protocol.dropout):
            return setups
        shared = [(setup, seats) for setup in setups if len(seats := people_seats(setup)) > 1]
        return setups + [seating(setup, self.stand_in, seats[1:]) for setup, seats in shared]

    @cached_property
    def walks(self) -> bool:
        """Whether pages show their own steps at once. If any condition delays people, none does, so that
        the conditions differ by that delay alone."""
        setups = (each.setup for each in self.conditions)
        return all(is_undelayed(setup.seats[seat].setup) for setup in setups for seat in people_seats(setup))

    @property
    def proxy(self) -> str:
        """Who takes the participants' seats in a rehearsal: the same under every condition."""
        return self.file.proxy or ordinary_player([each.setup for each in self.conditions])

    @property
    def uses_model(self) -> bool:
        return any(map(model_minds, self.setups))

    def condition(self, index: int | None) -> Condition:
        """None is the practice."""
        condition = self.practice if index is None else self.conditions[index]
        assert condition is not None
        return condition

    def is_shared(self, index: int | None) -> bool:
        """Whether a group plays this condition together. If not, each of them plays a game of their own."""
        return len(people_seats(self.condition(index).setup)) > 1

    def game_of(self, index: int | None, member: int) -> tuple[Setup, int]:
        """The game that this member of a group plays under a condition, and their seat in it.

        A member has the same chef beside an agent as beside a person. Otherwise the two conditions would
        differ in the work that falls to them, and the chef would give the partner away.
        """
        setup = self.condition(index).setup
        if self.is_shared(index):
            return setup, people_seats(setup)[member]
        (own,) = people_seats(setup)
        shared = (people_seats(each.setup) for each in self.conditions)
        home = next((seats[member] for seats in shared if len(seats) > 1), own)
        if index is None or home == own or max(home, own) >= setup.world.chefs:
            return setup, own
        return _swapped(setup, own, home), home

    def keymap(self, setup: Setup, seat: int) -> Keymap:
        """The keys of the participant in this seat, without those that the study leaves off."""
        keymap = load_keymap(setup.seats[seat].setup.traits.keys or "solo", self.path.parent)
        protocol = self.protocol
        is_on = dict.fromkeys(("north", "south", "west", "east", "interact", "chat", "read"), True)
        is_on |= dict.fromkeys(("slower", "quicker"), protocol.latency_keys)
        is_on |= {"mind": protocol.mind_panel, "help": protocol.hotkeys or protocol.latency_keys}
        is_on["mute"] = protocol.sound
        return keymap.without(*(each for each in COMMANDS if not is_on.get(each, protocol.hotkeys)))


def people_seats(setup: Setup) -> list[int]:
    """The participants' seats."""
    return [seat for seat, spec in enumerate(setup.seats) if spec.setup.kind == "person"]


def seating(setup: Setup, other: SeatSpec, seats: list[int]) -> Setup:
    """The game with a proxy or an agent in these seats. It takes on their delays."""
    specs = list(setup.seats)
    for seat in seats:
        person = specs[seat].setup
        specs[seat] = replace(
            other, setup=replace(other.setup, see=person.see, act=person.act, say=person.say)
        )
    return replace(setup, seats=tuple(specs))


def _swapped(setup: Setup, one: int, other: int) -> Setup:
    seats, teamwork = list(setup.seats), setup.teamwork
    seats[one], seats[other] = seats[other], seats[one]
    if teamwork.people:
        numbers = {seat_number(one): seat_number(other), seat_number(other): seat_number(one)}
        people = tuple(numbers.get(number, number) for number in teamwork.people)
        teamwork = teamwork.model_copy(update={"people": people})
    return replace(setup, seats=tuple(seats), teamwork=teamwork)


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
    if file.proxy:
        _seat(file.proxy, "proxy", ("proxy",), path, where)
    stand_in = _seat(file.stand_in, "stand_in", ("agent", "proxy", "plugin"), path, where)
    study = Study(path, source, file, protocol, conditions, _practice(file, path), questionnaires, stand_in)
    _check_seats(study, where)
    _check_rankings(study, where)
    _check_exclusions(study, where)
    return study


def _seat(text: str, key: str, kinds: tuple[str, ...], path: Path, where: Source) -> SeatSpec:
    try:
        spec = resolve_seat(text, beside=path.parent)
        if spec.setup.kind not in kinds or not spec.setup.cooks:
            what = "a persona" if key == "proxy" else "an agent or a persona that cooks"
            raise BadInput(f"{text!r} is not {what}. See `coplay list`.")
    except BadInput as error:
        raise BadInput(message(where, [key], str(error))) from None
    return spec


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


def _check_seats(study: Study, where: Source) -> None:
    for condition in filter(None, (*study.conditions, study.practice)):
        setup, most = condition.setup, 1 if condition is study.practice else max(1, study.group_size)
        seats = people_seats(setup)
        if len(seats) not in (1, most) or any(spec.setup.kind == "remote" for spec in setup.seats):
            raise BadInput(
                f"{study.path}: team {condition.team!r}: give it one keyboard seat for the participant, "
                + f"or {most} as the fullest team has, " * (most > 1)
                + 'and no remote seat, as in ["keyboard", "dual"].'
            )
        for seat in seats:
            study.keymap(setup, seat)
    for key in ("mind_panel", "latency_keys"):
        if study.hides_people and getattr(study.protocol, key):
            cause = "this would show who is an agent. Turn it off, or write blind = false"
            raise BadInput(message(where, [key], cause))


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


def _check_exclusions(study: Study, where: Source) -> None:
    """A rule that could never be met would leave nobody out, without a word."""
    forms = study.questionnaires
    questions = {f"{name}.{each.name}": each for name in forms for each in forms[name].questions}
    seats = max(len(each.setup.seats) for each in study.conditions)
    known = {*_COLUMNS, *measure_columns(seats), *questions, *(name for name in forms if forms[name].scored)}
    for index, rule in enumerate(study.protocol.exclude):
        question, cause = questions.get(rule.column), ""
        if rule.column not in known:
            cause = f"there is no column {rule.column!r}. {suggest(rule.column, known)}"
        elif question and question.type == "choice" and not {*question.options} >= {*rule.unless} != set():
            cause = f"give `unless` with some of its options: {', '.join(map(repr, question.options))}"
        elif question and question.type == "scale" and not set(rule.unless) <= set(question.points):
            cause = f"give `unless` with points of its scale, such as [{question.scale[0]}]"
        if cause:
            raise BadInput(message(where, ["exclude", index, "column"], cause))
