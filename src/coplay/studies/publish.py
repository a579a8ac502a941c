"""From a study's folder to results.csv, answers.csv and report.html. It never opens the recruitment ids."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from coplay.errors import BadInput
from coplay.experiments.folder import locked
from coplay.experiments.jobs import digest_of
from coplay.experiments.table import flat_measures, measure_columns, write_csv
from coplay.match.recording import open_recording
from coplay.reports.blocks import Block, Section, Table, Tile, Tiles, count, number
from coplay.reports.comparisons import label
from coplay.reports.page import write_report
from coplay.reports.results import Results
from coplay.studies import answers
from coplay.studies.forecast import forecast
from coplay.studies.store import Attempt, Participant, Store

_MOST_LISTED = 50
_SPENT = ("tokens_in", "tokens_out", "cost_usd")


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
        return Publisher(store).write()


class Publisher:
    def __init__(self, store: Store) -> None:
        self._store, self._manifest = store, store.manifest
        manifest = store.manifest
        self._people, games = store.everyone()
        self._games: dict[str, list[Attempt]] = defaultdict(list)
        for game in games:
            self._games[game.participant].append(game)
        proxy = manifest.rehearsal
        self._compared = [] if proxy else answers.compared_columns(manifest)
        self._results = Results(
            title=f"{manifest.name}: a rehearsal" if proxy else manifest.name,
            about=f"The proxy {proxy} played, and no person. {manifest.about}" if proxy else manifest.about,
            units=len(self._people),
            factors=manifest.factors,
            control=manifest.control,
            unit="proxy run" if proxy else "participant",
            measures=[*self._compared, *manifest.measures],
            versions=manifest.versions,
            source=manifest.source,
            command=f"coplay study {manifest.name}.toml" + f" --rehearse {len(self._people)}" * bool(proxy),
        )
        for cell in manifest.conditions:
            self._results.group(cell.world, cell.team, cell.levels)
        self._names = [label(self._results, group) for group in self._results.groups]
        self._entries: list[answers.AnswerRow] = []
        self._unscored: list[tuple[str, ...]] = []
        self._spent: dict[str, float] = defaultdict(float)
        self._unfocused = 0
        self._round_trips: list[float] = []

    def write(self) -> Published:
        manifest, folder = self._manifest, self._store.folder
        columns = [
            *("participant", "completed", "world", "team", "seed", *manifest.factors),
            *("position", "round", "hat", "attempt", "status", "cause", "score"),
            *([] if manifest.rehearsal else answers.answer_columns(manifest)),
            *measure_columns(max(cell.seats for cell in manifest.conditions)),
            *("focus_losses", "focus_lost_s", "state_hash", "recording"),
        ]
        write_csv(folder / "results.csv", list(dict.fromkeys(columns)), self._rows())
        if manifest.rehearsal:
            lead = forecast(manifest, self._results, self._spent)
        else:
            lead = self._turnout()
            columns = ["participant", "world", "team", *manifest.factors, "question", "answer"]
            write_csv(folder / "answers.csv", columns, map(self._answer_row, self._entries))
        caption = "They are in no mean. results.csv has a row for each, with its recording."
        head = ("Participant", "Condition", "Status", "Cause")
        unscored = Table(head, self._unscored[:_MOST_LISTED], caption, words=4)
        sections = [
            lead,
            Section("Interrupted games", [unscored] if self._unscored else []),
            *answers.answer_sections(manifest, self._entries, self._names),
        ]
        write_report(self._results, folder, lambda: sections)
        return Published(self._results, lead)

    def _rows(self) -> Iterator[dict[str, Any]]:
        """One for each game but the practice, with the answers about its condition and about none."""
        for unit, person in enumerate(self._people):
            entries = list(answers.entries_of(self._manifest, person, self._store.answers(person.id)))
            self._entries += entries
            met = {step.condition for step in person.steps if step.condition is not None}
            for entry in (each for each in entries if each.column in self._compared):
                for condition in met if entry.condition is None else [entry.condition]:
                    self._results.groups[condition].put(entry.column, unit, entry.value)
            for game in self._games[person.id]:
                played, row = person.steps[game.step].condition, self._row(unit, person, game)
                if played is not None:
                    yield row | {
                        each.column: each.value for each in entries if each.condition in (None, played)
                    }

    def _row(self, unit: int, person: Participant, game: Attempt) -> dict[str, Any]:
        step, path = person.steps[game.step], self._store.recording(game)
        row: dict[str, Any] = {"participant": person.id, "completed": int(person.finished is not None)}
        row |= {"position": step.position, "round": step.round, "hat": step.hat, "seed": step.seed}
        row |= {"attempt": game.attempt, "status": game.status, "cause": game.cause}
        row["recording"] = path.relative_to(self._store.folder).as_posix()
        try:
            digest = digest_of(path)
            result = digest["result"]
            row |= flat_measures(result) | {"seed": result["seed"], "state_hash": result["state_hash"]}
            row |= {} if self._manifest.rehearsal else _focus(path)
        except BadInput as error:
            cause = str(error).replace(str(path), path.name)
            row |= {"status": "unreadable", "cause": cause}
        else:
            for name, value in ((name, seat[name]) for seat in result["seats"] for name in _SPENT):
                if value is not None:
                    self._spent[name] += value
            if game.status == "finished" and result["status"] != "finished":
                row |= {"status": "unreadable", "cause": "the recording was cut off"}
        if step.condition is None:
            return row
        if row["status"] == "finished":
            self._results.groups[step.condition].add(unit, digest, path)
            self._unfocused += bool(row.get("focus_losses"))
            self._round_trips += [seat["rtt_p50_ms"] for seat in result["seats"] if seat["rtt_p50_ms"]]
        else:
            row["score"] = None
            self._unscored.append((person.id, self._names[step.condition], row["status"], row["cause"]))
        return row | self._levels(step.condition)

    def _levels(self, condition: int) -> dict[str, Any]:
        cell = self._manifest.conditions[condition]
        return {"world": cell.world, "team": cell.team, **cell.levels}

    def _answer_row(self, entry: answers.AnswerRow) -> dict[str, Any]:
        levels = {} if entry.condition is None else self._levels(entry.condition)
        return levels | {"participant": entry.participant, "question": entry.column, "answer": entry.value}

    def _turnout(self) -> Section:
        people, block = self._people, self._manifest.block
        minutes = [(each.finished - each.joined) / 60 for each in people if each.finished is not None]
        orders = Counter(each.slot % block for each in people if each.finished is not None)
        balance = ", ".join(str(orders[row]) for row in range(block))
        trip = f"{number(median(self._round_trips))} ms" if self._round_trips else number(None)
        blocks: list[Block] = [
            Tiles(
                [
                    Tile("Completed", count(len(minutes)), f"of {len(people)} who consented"),
                    Tile("Duration", f"{median(minutes):.1f} min" if minutes else number(None), "the median"),
                    Tile("Round trip", trip, "the median over games"),
                    Tile("Games that lost the focus", count(self._unfocused), "they are scored"),
                ]
            ),
            "Every finished game and every answer counts, also of those who left early. Participants who "
            f"completed each of the {block} orders or groups: {balance}.",
        ]
        return Section("Participants", blocks)


def _focus(path: Path) -> dict[str, Any]:
    """How often the page lost the keyboard during a game, and for how long in all."""
    recording = open_recording(path)
    focused, losses, ticks = True, 0, 0
    for frame in recording.frames():
        for _, note in frame.notes:
            if note.get("kind") == "focus":
                focused = bool(note.get("on"))
                losses += not focused
        ticks += not focused
    return {"focus_losses": losses, "focus_lost_s": ticks * recording.world.tick_ms / 1000}
