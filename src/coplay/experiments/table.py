"""results.csv: one row a game."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

from coplay.files.data_frames import pandas
from coplay.files.saving import replacing
from coplay.measures.names import SEAT_MEASURES, TEAM_MEASURES

if TYPE_CHECKING:
    from pandas import DataFrame

RESULTS_CSV = "results.csv"
_TEXT_COLUMNS = ("participant", "group_id", "world", "team", "state_hash")
"""Their text may look like a number."""
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r\n]")


class GameRows(NamedTuple):
    """What results.csv would hold."""

    columns: Sequence[str]
    rows: Sequence[Mapping[str, Any]]

    def to_pandas(self, levels: Iterable[str] = ()) -> "DataFrame":
        """The table, as `read_frame` would read it from the file."""
        file = io.StringIO(newline="")
        _write(file, self.columns, self.rows)
        file.seek(0)
        return read_frame(file, levels)


def measure_columns(seats: int) -> list[str]:
    """`score`, then the measures of the team and of each of this many seats."""
    each = (f"seat{number}_{name}" for number in range(1, seats + 1) for name in SEAT_MEASURES)
    return ["score", "ticks", *TEAM_MEASURES, *each]


def flat_measures(result: Mapping[str, Any]) -> dict[str, Any]:
    """A result, as `--json` prints it, by `measure_columns`."""
    row = {"score": result["score"], "ticks": result["ticks"], **result["team"]}
    for number, seat in enumerate(result["seats"], 1):
        row |= {f"seat{number}_{name}": value for name, value in seat.items()}
    return row


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Streams the rows. A missing value is an empty cell, and no text can be taken for a formula."""
    with (
        replacing(path) as partial,
        partial.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        _write(file, columns, rows)


def read_frame(file: Path | TextIO, levels: Iterable[str] = ()) -> "DataFrame":
    """Read a results.csv into pandas. Only an empty cell is missing, and text is as it was written.

    Args:
        file: The table.
        levels: The varied settings. Each is a column of text, unless all its levels are plain numbers.
    """
    texts = dict.fromkeys([*_TEXT_COLUMNS, *levels], str)
    frame = pandas().read_csv(file, dtype=texts, keep_default_na=False, na_values=[""], low_memory=False)
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        frame[name] = frame[name].map(_unguarded)
        if name not in _TEXT_COLUMNS and name in texts and all(map(_is_number, frame[name].dropna())):
            frame[name] = pandas().to_numeric(frame[name])
    return frame


def _unguarded(cell: Any) -> Any:
    return cell[1:] if isinstance(cell, str) and cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def _is_number(level: str) -> bool:
    return bool(re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", level))


def _write(file: TextIO, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    writer = csv.writer(file)
    writer.writerow(map(csv_cell, columns))
    writer.writerows([csv_cell(row.get(column)) for column in columns] for row in rows)


def csv_cell(value: Any) -> Any:
    """A value as a CSV file holds it. Text that a spreadsheet would take for a formula gets a leading `'`."""
    if isinstance(value, float):
        return f"{value:.8g}"
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
