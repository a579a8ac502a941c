"""From a study's folder to results.csv, answers.csv and report.html. It never opens the recruitment ids."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from coplay.errors import BadInput
from coplay.experiments.folder import locked
from coplay.experiments.jobs import digest_of
from coplay.experiments.table import RESULTS_CSV, GameRows, flat_measures, measure_columns, write_csv
from coplay.match.recording import Recording, open_recording
from coplay.measures.details import Digest
from coplay.reports.blocks import Section, Table
from coplay.reports.comparisons import label
from coplay.reports.page import write_report
from coplay.reports.results import Results
from coplay.studies import answers
from coplay.studies.answers import AnswerRow
from coplay.studies.effects import PlacedValue, effects, order
from coplay.studies.erasure import recover_if_unserved
from coplay.studies.forecast import forecast
from coplay.studies.records import Attempt, Participant
from coplay.studies.store import Store
from coplay.studies.turnout import GameQuality, exclusions, hats, turnout
from coplay.web.wire import Rating
from coplay.worlds.numbering import seat_number

_MOST_LISTED = 50
_SPENT = ("tokens_in", "tokens_out", "cost_usd")
_STAND_INS = {
    "stand_in": "a stand-in played for the missing partner",
    "person_then_stand_in": "a stand-in took over from a partner who dropped out",
}


class _Try(NamedTuple):
    """One person's try at a game of a condition, with its row of results.csv."""

    person: Participant
    game: Attempt
    condition: int
    row: dict[str, Any]
    digest: Digest | None


class Published(NamedTuple):
    results: Results
    lead: Section
    """Who took part, or what a rehearsal foretells."""


def publish(folder: Path) -> Published:
    """Write a study's tables and report into its folder. It may run while the study is served.

    Returns:
        The results, and the report's first section.

    Raises:
        BadInput: The folder holds no study, or another report or erasure is under way.
    """
    with closing(Store(folder)) as store, locked(folder / "participants"):
        recover_if_unserved(store)
        return Publisher(store).write()


class Publisher:
    """The unit of the statistics is the group where people play in groups, and otherwise the participant."""

    def __init__(self, store: Store) -> None:
        self._store, self._manifest = store, store.manifest
        manifest = store.manifest
        self._people, games = store.everyone()
        self._games: dict[str, list[Attempt]] = defaultdict(list)
        for game in games:
            self._games[game.participant].append(game)
        size, proxy = manifest.group_size, manifest.rehearsal
        units = dict.fromkeys(each.group or each.id for each in self._people if each.group or size == 1)
        self._units = {name: index for index, name in enumerate(units)}
        self._compared = [] if proxy else answers.compared_columns(manifest)
        unit = {1: "participant", 2: "pair"}.get(size, "group")
        self._results = Results(
            title=f"{manifest.name}: a rehearsal" if proxy else manifest.name,
            about=f"The proxy {proxy} played, and no person. {manifest.about}" if proxy else manifest.about,
            units=len(units),
            factors=manifest.factors,
            control=manifest.control,
            unit=unit if not proxy else "proxy run" if size == 1 else f"proxy {unit}",
            paired=manifest.protocol.assignment == "within",
            measures=[*self._compared, *manifest.measures],
            titles=answers.column_titles(manifest),
            versions=manifest.versions,
            source=manifest.source,
            command=f"coplay study {manifest.name}.toml" + f" --rehearse {len(self._people)}" * bool(proxy),
        )
        for cell in manifest.conditions:
            self._results.group(cell.world, cell.team, cell.levels)
        self._names = [label(self._results, group) for group in self._results.groups]
        self._entries: list[AnswerRow] = []
        self._unscored: list[tuple[str, ...]] = []
        self._spent: dict[str, float] = defaultdict(float)
        self._thought: dict[int, bool] = {}
        """For each condition with an agent that can think, whether it ever did."""
        self._read: set[Path] = set()
        self._scored: set[Path] = set()
        """With the one above, so that a shared game counts once."""
        self._quality: list[GameQuality] = []
        self._placed: list[PlacedValue] = []
        self._minutes = {each.id: store.minutes(each) for each in self._people}
        self._rules = () if proxy else manifest.protocol.exclude
        self._excluded: Counter[str | None] = Counter()
        """The people who meet each rule, by its words. Under None, all who are left out."""

    def read(self) -> tuple[Results, GameRows]:
        """What a report needs of the games, and the rows of results.csv. Nothing is written."""
        return self._results, GameRows(self._columns(), list(self._rows()))

    def _columns(self) -> list[str]:
        manifest = self._manifest
        grouped = ("group_id", "own_seat", "played_with", "stand_in_tick", "lobby_wait_s")
        columns = [
            *(
                "participant",
                "completed",
                "study_outcome",
                "minutes",
                "excluded",
                *grouped * (manifest.group_size > 1),
            ),
            *("world", "team", "seed", *manifest.factors),
            *("position", "round", "hat", "attempt", "status", "cause", "score"),
            *([] if manifest.rehearsal else [*answers.END_CARD, *answers.answer_columns(manifest)]),
            *measure_columns(max(cell.seats for cell in manifest.conditions)),
            *("focus_losses", "focus_lost_s", "state_hash", "recording"),
        ]
        return list(dict.fromkeys(columns))

    def write(self) -> Published:
        manifest, store, folder = self._manifest, self._store, self._store.folder
        write_csv(folder / RESULTS_CSV, self._columns(), self._rows())
        if manifest.rehearsal:
            unspoken = [self._names[each] for each, thought in sorted(self._thought.items()) if not thought]
            lead = forecast(manifest, self._results, self._spent, unspoken)
        else:
            lead = turnout(manifest, self._people, store.departures(), self._minutes, self._quality)
            columns = ["participant", "world", "team", *manifest.factors, "question", "answer", "counted"]
            write_csv(folder / "answers.csv", columns, map(self._answer_row, self._entries))
        caption = "They are in no mean. results.csv has a row for each, with its recording."
        head = ("Participant", "Condition", "Status", "Cause")
        unscored = Table(head, self._unscored[:_MOST_LISTED], caption, words=4)
        sections = [
            lead,
            exclusions(self._rules, self._excluded),
            effects(self._results),
            order(self._results, self._placed),
            Section("Games that are not scored", [unscored] if self._unscored else []),
            *answers.answer_sections(manifest, self._entries, self._names),
            hats([] if manifest.rehearsal else self._people, self._names),
        ]
        write_report(self._results, folder, lambda: sections)
        return Published(self._results, lead)

    def _rows(self) -> Iterator[dict[str, Any]]:
        """One for each person's try at each game but the practice, with the answers that are about it."""
        together: dict[str, list[Participant]] = defaultdict(list)
        for person in self._people:
            together[person.group or person.id].append(person)
        for name, people in together.items():
            given = {
                each.id: list(answers.entries_of(self._manifest, each, self._store.answers(each.id)))
                for each in people
            }
            tries = [each for person in people for each in self._tries(person, given[person.id])]
            excluded = self._exclude(people, tries, given)
            unit = None if excluded else self._units.get(name)
            for each in tries:
                self._score(unit, each, excluded or "they were never matched")
                yield each.row | {"excluded": excluded}
            for person in people:
                self._count(unit, person, given[person.id], [each for each in tries if each.person is person])

    def _tries(self, person: Participant, given: Sequence[AnswerRow]) -> Iterator[_Try]:
        for game in self._games[person.id]:
            step = person.steps[game.step]
            row: dict[str, Any] = {"participant": person.id, "completed": int(person.finished is not None)}
            row |= {"study_outcome": person.outcome, "minutes": round(self._minutes[person.id], 1)}
            row |= {"group_id": person.group, "lobby_wait_s": person.waited}
            row |= {"position": step.position, "round": step.round, "hat": step.hat, "seed": step.seed}
            row |= {"attempt": game.attempt, "status": game.status, "cause": game.cause}
            row |= {"played_with": game.played_with, "stand_in_tick": game.stand_in_tick}
            digest = (
                None if game.status in ("skipped", "erased") else self._measure(game, step.condition, row)
            )
            if game.rating:
                row |= answers.end_card(Rating.model_validate_json(game.rating).messages())
            if game.status != "interrupted":
                row |= {each.column: each.value for each in given if each.condition in (None, step.condition)}
            if row["status"] != "finished":
                row["score"] = None
            if step.condition is not None:
                yield _Try(person, game, step.condition, row | self._levels(step.condition), digest)

    def _exclude(
        self, people: Sequence[Participant], tries: Sequence[_Try], given: Mapping[str, Sequence[AnswerRow]]
    ) -> str:
        """The rules that any of one unit's people meet, in words. A try that was cut short is not judged."""
        rows = [(each.person.id, each.row) for each in tries if each.game.status != "interrupted"]
        rows += [(id_, {each.column: each.value}) for id_, own in given.items() for each in own]
        met = dict.fromkeys(
            (rule.why, id_)
            for rule in self._rules
            for id_, row in rows
            if rule.is_met(_own(row, rule.column))
        )
        self._excluded.update(why for why, _ in met)
        self._excluded[None] += len(people) * bool(met)
        return "; ".join(dict.fromkeys(why for why, _ in met))

    def _score(self, unit: int | None, played: _Try, no_unit: str) -> None:
        """`no_unit` says why there is none."""
        person, game, condition, row, digest = played
        why = _STAND_INS.get(game.played_with) or (no_unit if unit is None else "")
        if why or unit is None or digest is None or row["status"] != "finished":
            self._unscored.append((person.id, self._names[condition], row["status"], row["cause"] or why))
            return
        if (path := self._store.games.recording(game)) not in self._scored:
            self._results.groups[condition].add(unit, digest, path)
            self._placed.append(PlacedValue("score", unit, condition, self._place(row), row["score"]))
        self._scored.add(path)
        self._quality.append(GameQuality(*(_own(row, name) for name in GameQuality._fields)))

    def _count(
        self, unit: int | None, person: Participant, given: Sequence[AnswerRow], tries: Sequence[_Try]
    ) -> None:
        """Answers about a game that was not played out with its partner say nothing of their condition."""
        last = {each.game.step: each for each in tries if each.game.step < person.step}
        spoilt = {
            each.condition
            for each in last.values()
            if each.game.played_with in _STAND_INS or each.game.status not in ("finished", "erased")
        }
        questions = answers.questions_of(self._manifest)
        rated = [
            (AnswerRow(person.id, each.condition, key, each.row[key]), self._place(each.row))
            for each in tries
            for key in answers.END_CARD
            if key in each.row
        ]
        places: dict[int | None, int] = {
            each.condition: each.row["position"] for each in tries if self._results.paired
        }
        for entry, place in (*((each, places.get(each.condition, 0)) for each in given), *rated):
            is_rank = entry.column in questions and questions[entry.column].ranks_partners
            counts = entry.condition not in spoilt and not (spoilt and is_rank)
            self._entries.append(entry._replace(unit=unit if counts else None))
            if counts and unit is not None and entry.condition is not None and entry.column in self._compared:
                self._results.groups[entry.condition].put(entry.column, unit, entry.value)
                if place:
                    self._placed.append(PlacedValue(entry.column, unit, entry.condition, place, entry.value))

    def _place(self, row: dict[str, Any]) -> int:
        """Where a game came for its people: among their conditions, or if they meet one, among its rounds."""
        return int(row["position" if self._results.paired and len(self._names) > 1 else "round"])

    def _measure(self, game: Attempt, condition: int | None, row: dict[str, Any]) -> Digest | None:
        """Add to the row all that the recording says."""
        path = self._store.games.recording(game)
        row["recording"] = path.relative_to(self._store.folder).as_posix()
        try:
            recording, digest = open_recording(path), digest_of(path)
        except BadInput as error:
            cause = str(error).replace(str(path), path.name)
            row |= {} if game.status == "interrupted" else {"status": "unreadable", "cause": cause}
            return None
        result, kinds = digest["result"], [seat.kind for seat in recording.header.seats]
        seat = game.seat if game.seat is not None else kinds.index("person") if "person" in kinds else 0
        row |= flat_measures(result) | {"seed": result["seed"], "state_hash": result["state_hash"]}
        row["own_seat"] = seat_number(seat)
        if not self._manifest.rehearsal:
            feedback = (sent.message for sent in recording.ending.feedback if sent.message.sender == seat)
            row |= _focus(recording, seat) | answers.end_card(feedback)
        if condition is not None and any(each.traits.thinks for each in recording.header.seats):
            thought = any(each["thoughts_asked"] for each in result["seats"])
            self._thought[condition] = self._thought.get(condition, False) or thought
        if path not in self._read:
            for name, value in ((name, each[name]) for each in result["seats"] for name in _SPENT):
                if value is not None:
                    self._spent[name] += value
        self._read.add(path)
        if game.status == "finished" and result["status"] != "finished":
            row |= {"status": "unreadable", "cause": "the recording was cut off"}
        return digest

    def _levels(self, condition: int) -> dict[str, Any]:
        cell = self._manifest.conditions[condition]
        return {"world": cell.world, "team": cell.team, **cell.levels}

    def _answer_row(self, entry: AnswerRow) -> dict[str, Any]:
        levels = {} if entry.condition is None else self._levels(entry.condition)
        row = {"participant": entry.participant, "question": entry.column, "answer": entry.value}
        return levels | row | {"counted": int(entry.unit is not None)}


def _own(row: dict[str, Any], column: str) -> Any:
    """A cell of the row, or that measure of the person's own seat."""
    return row.get(column, row.get(f"seat{row.get('own_seat')}_{column}"))


def _focus(recording: Recording, seat: int) -> dict[str, Any]:
    """How often this seat's page lost the keyboard during a game, and for how long in all."""
    focused, losses, ticks = True, 0, 0
    for frame in recording.frames():
        for noted, note in frame.notes:
            if noted == seat and note.get("kind") == "focus":
                focused = bool(note.get("on"))
                losses += not focused
        ticks += not focused
    return {"focus_losses": losses, "focus_lost_s": ticks * recording.world.tick_ms / 1000}
