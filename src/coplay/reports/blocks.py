"""The parts of a page. All their text is plain: the template escapes it."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.figure import Figure

from coplay.measures.statistics import LEAST_FOR_INTERVAL, Estimate


class Chart(NamedTuple):
    name: str
    """It is also saved as charts/NAME.svg and .pdf."""
    figure: Figure
    caption: str = ""


class TableCell(NamedTuple):
    text: str
    small: str = ""
    strong: bool = False
    link: str = ""
    """A path from the page's folder."""


class Table(NamedTuple):
    head: Sequence[str]
    rows: Sequence[Sequence[str | TableCell]]
    caption: str = ""
    words: int = 1
    """How many columns, from the left, hold words and not numbers."""


class Tile(NamedTuple):
    label: str
    value: str
    note: str = ""


class Tiles(NamedTuple):
    tiles: Sequence[Tile]


class Code(NamedTuple):
    text: str


Block = Chart | Table | Tiles | Code | str


class Section(NamedTuple):
    title: str
    blocks: Sequence[Block]


NOTHING = "–"


def number(value: float | None, sign: bool = False, beside: float = 0) -> str:
    """About three figures, of this number or of a larger one that it stands beside."""
    if value is None:
        return NOTHING
    size = max(abs(value), beside) if value else 0
    decimals = 0 if size >= 1000 or not size else 1 if size >= 10 else 2 if size >= 0.01 else 4
    return f"{value:{'+' if sign and value else ''},.{decimals}f}".replace("-", "−")


def heading(measure: str) -> str:
    """A measure's name in words, as `Agents: request done (s)`."""
    words = re.sub(r"_(s|ms|ticks)$", r" (\1)", measure).replace("_", " ")
    words = re.sub(r"^(agents|people|seat\d+)\.", r"\1: ", words)
    return words[:1].upper() + words[1:]


def count(value: float | None) -> str:
    return NOTHING if value is None else f"{value:,.0f}"


def span(sizes: Sequence[int]) -> str:
    """The sizes of some samples, as `5` or `5 to 8`."""
    return f"{min(sizes):,}" + f" to {max(sizes):,}" * (min(sizes) < max(sizes))


def means_over(sizes: Sequence[int], unit: str) -> str:
    """What a figure's points and bands are, given the number of seeds or participants behind each."""
    means = f"Means over n = {span(sizes)} {unit}{'s' * (max(sizes) != 1)}"
    if max(sizes) < LEAST_FOR_INTERVAL:
        return f"{means}, too few for intervals."
    return f"{means}. Bands and bars are 95% bootstrap intervals."


def interval(estimate: Estimate, sign: bool = False) -> str:
    if estimate.low is None or estimate.high is None or math.isinf(estimate.high):
        return ""
    return " to ".join(number(end, sign, _size(estimate)) for end in (estimate.low, estimate.high))


def _size(estimate: Estimate) -> float:
    return max((abs(each) for each in estimate[:3] if each is not None and math.isfinite(each)), default=0)


def estimate_cell(estimate: Estimate | None, difference: bool = False) -> TableCell:
    """A difference has a sign, and stands out if its interval leaves out 0."""
    if estimate is None:
        return TableCell("")
    small = interval(estimate, difference)
    return TableCell(
        number(estimate.value, difference, _size(estimate)), small, difference and estimate.clear
    )


def without_empty_columns(table: Table) -> Table:
    def filled(cell: str | TableCell) -> bool:
        return (cell if isinstance(cell, str) else cell.text) not in ("", NOTHING)

    kept = [
        column
        for column in range(len(table.head))
        if column < table.words or any(filled(row[column]) for row in table.rows)
    ]
    rows = [[row[column] for column in kept] for row in table.rows]
    return table._replace(head=[table.head[column] for column in kept], rows=rows)
