"""Reads Overcooked-AI's trial CSVs, in the forms of 2019 and 2020, one trial at a time."""

import csv
import json
import math
from collections.abc import Callable, Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from coplay.errors import BadInput
from coplay.files.literals import parse_literal
from coplay.files.settings import fold, validate
from coplay.files.text import read_lines
from coplay.importing.trial import Trial, TrialStep, no_known_form, terrain
from coplay.match.seat import SeatKind
from coplay.worlds.layouts.states import Snapshot, joint_action

_NEEDED = {"state", "joint_action"}
# A file of 2019 has no trial_id: a trial there is one worker's unbroken rows on one layout.
_TRIAL_KEYS = ("layout_name", "run", "workerid_num", "round_num", "agent_type")
_AGENT_ID = "i am robot"
"""How the id begins that their data gives every agent."""
_LINES_ABOVE_HEADER = 20

T = TypeVar("T")


class _Row(NamedTuple):
    path: Path
    line: int
    cells: dict[str, str]

    def read(self, column: str, parse: Callable[[str], T], wanted: str) -> T:
        try:
            return parse(self.cells[column])
        except (KeyError, TypeError, ValueError):
            raise BadInput(
                f"{self.path}: line {self.line}: {column}: {self.cells[column]!r:.50} is not {wanted}. "
                "Mend the cell, or remove the trial's rows."
            ) from None

    def is_false(self, column: str) -> bool:
        return self.cells.get(column, "").lower() in ("false", "0", "0.0", "no", "n", "f")


def read_csv_trials(path: Path) -> Iterator[Trial]:
    # In 2019 both players' browsers logged each game, and the leader's copy is the one to keep.
    rows = (row for row in _rows(path) if not row.is_false("is_leader"))
    groups = groupby(
        rows, lambda row: row.cells.get("trial_id") or [row.cells.get(key) for key in _TRIAL_KEYS]
    )
    trial = None
    for _, group in groups:
        yield (trial := _trial(list(group)))
    if trial is None:
        raise BadInput(f"{path}: there is no row under the header. Give a file with a trial in it.")


def _rows(path: Path) -> Iterator[_Row]:
    lines = read_lines(path)
    line, delimiter, columns = _header(path, lines)

    def texts() -> Iterator[str]:
        nonlocal line
        for line, text in lines:  # noqa: B007 (the rows below read it)
            yield text

    try:
        for cells in csv.reader(texts(), delimiter=delimiter, skipinitialspace=True):
            row = dict(zip(columns, map(str.strip, cells), strict=False))
            if not any(row.values()) or fold(row.get("state")) == "state":
                continue
            if len(row) < len(set(columns)) - ("" in columns):
                raise BadInput(
                    f"{path}: line {line}: the row has {len(cells)} cells of {len(columns)}. "
                    "If the file was cut off, remove this line."
                )
            yield _Row(path, line, row)
    except csv.Error as error:
        raise BadInput(f"{path}: line {line}: not valid CSV: {error}. Check the quotes there.") from None


def _header(path: Path, lines: Iterator[tuple[int, str]]) -> tuple[int, str, list[str]]:
    """The line that names the columns, which also shows the delimiter."""
    for number, text in islice(lines, _LINES_ABOVE_HEADER):
        for delimiter in ",;\t|":
            columns = [fold(cell.strip().strip("\ufeff\"'")) for cell in text.split(delimiter)]
            if _NEEDED.issubset(columns):
                return number, delimiter, columns
    raise no_known_form(path, "no header names the columns state and joint_action")


def _trial(rows: list[_Row]) -> Trial:
    first = rows[0]
    steps = [_step(row) for row in rows]
    seats = range(len(steps[0].actions))
    return Trial(
        first.path,
        fold(first.cells.get("layout_name", "")),
        first.read("layout", _grid, "a grid") if first.cells.get("layout") else None,
        steps[0].before,
        steps,
        tuple(_kind(first, seat) for seat in seats),
        [first.cells[key] for seat in seats if (key := f"player_{seat}_id") in first.cells],
    )


def _kind(row: _Row, seat: int) -> SeatKind:
    """A seat is a person's unless the row says otherwise in one of three ways."""
    cells = row.cells
    # The human-AI trials of 2019 name the partner in agent_type, and the person's seat in player_index.
    partnered = cells.get("agent_type", "").lower() not in ("", "human") and cells.get("player_index")
    marks = (
        row.is_false(f"player_{seat}_is_human"),
        cells.get(f"player_{seat}_id", "").lower().startswith(_AGENT_ID),
        partnered and row.read("player_index", _number, "a number") != seat,
    )
    return "agent" if any(marks) else "person"


def _step(row: _Row) -> TrialStep:
    state = validate(Snapshot, row.read("state", _data, "a state"), f"{row.path}: line {row.line}: state")
    chefs = len(state.players)
    actions = row.read(
        "joint_action", lambda text: joint_action(_data(text), chefs), f"a list of {chefs} actions"
    )
    reward = row.read("reward", _number, "a number") if row.cells.get("reward") else None
    return TrialStep(f"line {row.line}", actions, reward, state)


def _data(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return parse_literal(text)


def _grid(text: str) -> tuple[str, ...]:
    return terrain("".join(row) for row in _data(text))


def _number(text: str) -> float:
    if not math.isfinite(number := float(text.replace(",", "."))):
        raise ValueError
    return number
