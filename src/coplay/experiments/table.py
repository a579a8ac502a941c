"""results.csv: one row a game."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from coplay.files.saving import replacing
from coplay.measures.names import SEAT_MEASURES, TEAM_MEASURES

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r\n]")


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
        writer = csv.writer(file)
        writer.writerow(map(csv_cell, columns))
        for row in rows:
            writer.writerow([csv_cell(row.get(column)) for column in columns])


def csv_cell(value: Any) -> Any:
    """A value as a CSV file holds it. Text that a spreadsheet would take for a formula gets a leading `'`."""
    if isinstance(value, float):
        return f"{value:.8g}"
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
