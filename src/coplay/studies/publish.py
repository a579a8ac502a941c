"""From a study's folder to results.csv, answers.csv and report.html. It never opens the recruitment ids."""

from collections import defaultdict
from collections.abc import Iterator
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
from coplay.studies.erasure import recover_if_unserved
from coplay.studies.forecast import forecast
from coplay.studies.records import Attempt, Participant
from coplay.studies.store import Store
from coplay.studies.turnout import hats, turnout
from coplay.web.wire import Rating
from coplay.worlds.numbering import seat_number

_MOST_LISTED = 50
_SPENT = ("tokens_in", "tokens_out", "cost_usd")
_STAND_INS = {
    "stand_in": "a stand-in played for the missing partner",
    "person_then_stand_in": "a stand-in took over from a partner who dropped out",
}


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
        self._read: set[Path] = set()
        self._scored: set[Path] = set()
        """With the one above, so that a shared game counts once."""
        self._unfocused = 0
        self._round_trips: list[float] = []

    def read(self) -> tuple[Results, GameRows]:
        """What a report needs of the games, and the rows of results.csv. Nothing is written."""
        return self._results, GameRows(self._columns(), list(self._rows()))

    def _columns(self) -> list[str]:
        manifest = self._manifest
        grouped = ("group_id", "own_seat", "played_with", "stand_in_tick", "lobby_wait_s")
        columns = [
            *("participant", "completed", "study_outcome", *grouped * (manifest.group_size > 1)),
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
            lead = forecast(manifest, self._results, self._spent)
        else:
            lead = turnout(manifest, self._people, store.departures(), self._round_trips, self._unfocused)
            columns = ["participant", "world", "team", *manifest.factors, "question", "answer"]
            write_csv(folder / "answers.csv", columns, map(self._answer_row, self._entries))
        caption = "They are in no mean. results.csv has a row for each, with its recording."
        head = ("Participant", "Condition", "Status", "Cause")
        unscored = Table(head, self._unscored[:_MOST_LISTED], caption, words=4)
        sections = [
            lead,
            Section("Games that are not scored", [unscored] if self._unscored else []),
            *answers.answer_sections(manifest, self._entries, self._names),
            hats([] if manifest.rehearsal else self._people, self._names),
        ]
        write_report(self._results, folder, lambda: sections)
        return Published(self._results, lead)

    def _rows(self) -> Iterator[dict[str, Any]]:
        """One for each person's try at each game but the practice, with the answers that are about it."""
        for person in self._people:
            games, unit = self._games[person.id], self._units.get(person.group or person.id)
            given = list(answers.entries_of(self._manifest, person, self._store.answers(person.id)))
            rated = []
            for game in games:
                played, row = person.steps[game.step].condition, self._row(unit, person, game)
                if played is not None:
                    yield row | {
                        each.column: each.value for each in given if each.condition in (None, played)
                    }
                    rated += [
                        AnswerRow(person.id, played, key, row[key]) for key in answers.END_CARD if key in row
                    ]
            self._count(unit, person, [*given, *rated])

    def _count(self, unit: int | None, person: Participant, entries: list[AnswerRow]) -> None:
        """Answers about a partner who was not there throughout say nothing of their condition."""
        spoilt = {
            person.steps[game.step].condition
            for game in self._games[person.id]
            if game.played_with in _STAND_INS or game.status in ("left", "abandoned", "skipped")
        }
        ranks = [
            column for column, each in answers.questions_of(self._manifest).items() if each.ranks_partners
        ]
        met = {step.condition for step in person.steps if step.condition is not None}
        for entry in entries:
            counts = entry.condition not in spoilt and not (spoilt and entry.column in ranks)
            self._entries.append(entry._replace(unit=unit if counts else None))
            if counts and unit is not None and entry.column in self._compared:
                for condition in met - spoilt if entry.condition is None else [entry.condition]:
                    assert condition is not None
                    self._results.groups[condition].put(entry.column, unit, entry.value)

    def _row(self, unit: int | None, person: Participant, game: Attempt) -> dict[str, Any]:
        step, path = person.steps[game.step], self._store.games.recording(game)
        row: dict[str, Any] = {"participant": person.id, "completed": int(person.finished is not None)}
        row |= {"study_outcome": person.outcome, "group_id": person.group, "lobby_wait_s": person.waited}
        row |= {"position": step.position, "round": step.round, "hat": step.hat, "seed": step.seed}
        row |= {"attempt": game.attempt, "status": game.status, "cause": game.cause}
        row |= {"played_with": game.played_with, "stand_in_tick": game.stand_in_tick}
        digest = None if game.status in ("skipped", "erased") else self._measure(game, path, row)
        if game.rating:
            row |= answers.end_card(Rating.model_validate_json(game.rating).messages())
        if step.condition is None:
            return row
        why = _STAND_INS.get(game.played_with) or ("they were never matched" if unit is None else "")
        if digest and row["status"] == "finished" and unit is not None and not why:
            if path not in self._scored:
                self._results.groups[step.condition].add(unit, digest, path)
            self._scored.add(path)
            self._unfocused += bool(row.get("focus_losses"))
            self._round_trips += filter(None, [row.get(f"seat{row['own_seat']}_rtt_p50_ms")])
        else:
            row["score"] = row.get("score") if row["status"] == "finished" else None
            self._unscored.append(
                (person.id, self._names[step.condition], row["status"], row["cause"] or why)
            )
        return row | self._levels(step.condition)

    def _measure(self, game: Attempt, path: Path, row: dict[str, Any]) -> Digest | None:
        """Add to the row all that the recording says."""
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
        return levels | {"participant": entry.participant, "question": entry.column, "answer": entry.value}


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
