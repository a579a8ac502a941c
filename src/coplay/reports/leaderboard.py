"""The page of a ranking: one table, each pair's difference, and the figures. It is static."""

import io
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter
from rich import box
from rich.console import Console
from rich.table import Column
from rich.table import Table as TextTable

from coplay.files.data_frames import pandas
from coplay.measures.statistics import LEAST_FOR_INTERVAL, Estimate
from coplay.reports.blocks import (
    NOTHING,
    Block,
    Chart,
    Section,
    Table,
    TableCell,
    estimate_cell,
    interval,
    number,
    span,
    without_empty_columns,
)
from coplay.reports.charts import add_legend
from coplay.reports.notebook import chart_as_html
from coplay.reports.page import PageHead, write_page
from coplay.reports.ranking import Difference, Entry, Ranks
from coplay.reports.style import COLOURS, INK, MARKERS, MUTED, new_figure, printable, styled

if TYPE_CHECKING:
    from pandas import DataFrame

_MOST_PAIRS = 66
_MOST_PANELS = 12


@dataclass(frozen=True)
class Ranking:
    """Several results in one ranked table. In a notebook it shows as its chart."""

    folder: Path
    """It holds report.html, with each table as Markdown and LaTeX under tables/."""
    ranks: Ranks
    warnings: Sequence[str]

    def to_pandas(self) -> "DataFrame":
        """A row for each candidate, from the best down, with its difference from the best."""
        rows = []
        for place, each in enumerate(self.ranks.entries):
            behind = _from_best(self.ranks, place)
            row = {"rank": place + 1, "name": each.name}
            row |= zip(("score", "low", "high", "n"), each.score, strict=True)
            if behind:
                row |= zip(("difference", "difference_low", "difference_high"), behind.estimate, strict=False)
            row |= {"p": behind and behind.p, "latency_s": each.latency_s, "cost_usd": each.cost_usd}
            rows.append(row | {name: part.value for name, part in each.parts.items()})
        return pandas().DataFrame(rows)

    def __repr__(self) -> str:
        numbers = (
            Column(name, justify="right") for name in ("score", "95% interval", "n", "minus the best", "p")
        )
        table = TextTable("", Column("candidate", overflow="fold"), *numbers, box=box.SIMPLE_HEAD)
        for place, each in enumerate(self.ranks.entries):
            behind = _from_best(self.ranks, place)
            cells = [number(behind.estimate.value, sign=True), _p(behind)] if behind else []
            score = number(each.score.value), interval(each.score), str(each.score.n)
            table.add_row(str(place + 1), printable(each.name), *score, *cells)
        text = io.StringIO()
        Console(file=text, markup=False, highlight=False, emoji=False, force_jupyter=False).print(table)
        return f"{text.getvalue()}{_corrected(self.ranks)}\nReport: {self.folder / 'report.html'}"

    def _repr_html_(self) -> str:
        chart = (self.folder / "charts" / "candidates.svg").read_text("utf-8")
        return chart_as_html(chart, [], self.warnings, self.folder)


def write_ranking(
    entries: Sequence[Entry], head: PageHead, unit: str, more: Sequence[Section], folder: Path
) -> Ranking:
    """Rank the entries, and write report.html with its charts and tables.

    Args:
        entries: All have the same parts.
        head: What stands at the top.
        unit: What n counts, such as `seeds`.
        more: Sections to end with.
        folder: Where to write.
    """
    ranks = Ranks(entries)
    sizes = [each.score.n for each in entries]
    bands = f"Means over n = {span(sizes)} {unit}. " + (
        f"Lines are 95% bootstrap intervals over {unit}."
        if max(sizes) >= LEAST_FOR_INTERVAL
        else f"There is no interval below {LEAST_FOR_INTERVAL} {unit}."
    )
    with styled():
        sections = [
            Section("Ranking", [_ranked(ranks, unit, folder)]),
            Section("Scores by part", [Chart("candidates", _by_part(ranks, bands)), _parts(ranks, bands)]),
            Section("Latency and cost", _trade_offs(ranks, bands)),
            Section("Every pair", _pairs(ranks, unit)),
            *more,
        ]
        write_page(head, sections, folder)
    return Ranking(folder, ranks, head.warnings)


def _from_best(ranks: Ranks, place: int) -> Difference | None:
    if not (lead := ranks.differences.get((0, place))):
        return None
    value, high, low = (None if each is None else -each for each in lead.estimate[:3])
    return lead._replace(estimate=Estimate(value, low, high, lead.estimate.n))


def _p(difference: Difference) -> str:
    return NOTHING if difference.p is None else "< 0.001" if difference.p < 0.001 else f"{difference.p:.3f}"


def _corrected(ranks: Ranks) -> str:
    pairs = ranks.differences.values()
    how = "paired by seed" if all(each.paired for each in pairs) else "paired where seeds are shared"
    how = how if any(each.paired for each in pairs) else "unpaired"
    corrected = f", with Bonferroni's correction for all {len(pairs)} pairs" if len(pairs) > 1 else ""
    return f"Differences have t tests, {how}{corrected}."


def _ranked(ranks: Ranks, unit: str, folder: Path) -> Table:
    rows: list[list[str | TableCell]] = []
    for place, each in enumerate(ranks.entries):
        behind, (best, worst) = _from_best(ranks, place), ranks.spread(place)
        report = each.folder.resolve() / "report.html"
        # A link that leaves the folder's parent would show a path of this machine.
        near = report.is_relative_to(folder.resolve().parent) and report.is_file()
        link = Path(os.path.relpath(report, folder.resolve())).as_posix() if near else ""
        rows.append(
            [
                TableCell(each.name, each.remark, strong=True, link=link),
                TableCell(str(place + 1), f"{best} to {worst}" if best < worst else ""),
                estimate_cell(each.score),
                str(each.score.n),
                estimate_cell(behind and behind.estimate, difference=True),
                _p(behind) if behind else "",
                number(each.latency_s),
                NOTHING if each.cost_usd is None else f"{each.cost_usd:.3g}",
            ]
        )
    head = ["Candidate", "Rank", "Score", "n", "Minus the best", "p", "Latency (s)", "USD a game"]
    caption = (
        f"n counts {unit}. Each score has its 95% bootstrap interval, and each rank the range that the clear "
        f"differences leave open. {_corrected(ranks)} A difference is bold where its 95% interval leaves out "
        "0. Latency is the median time that a thought took."
    )
    return without_empty_columns(Table(head, rows, caption))


def _parts(ranks: Ranks, bands: str) -> Table:
    names = list(ranks.entries[0].parts)
    rows: list[list[str | TableCell]] = [
        [each.name, *(estimate_cell(each.parts[name]) for name in names)] for each in ranks.entries
    ]
    return Table(["Candidate", *names], rows, bands.replace("Lines are", "With"))


def _pairs(ranks: Ranks, unit: str) -> list[Block]:
    names, pairs = [each.name for each in ranks.entries], ranks.differences
    shown = {
        pair: each for pair, each in pairs.items() if len(pairs) <= _MOST_PAIRS or pair[1] == pair[0] + 1
    }
    rows: list[list[str | TableCell]] = [
        [names[higher], names[lower], estimate_cell(each.estimate, True), str(each.estimate.n), _p(each)]
        for (higher, lower), each in shown.items()
    ]
    caption = f"{_corrected(ranks)} With 95% confidence, all the intervals hold at once. n counts {unit}."
    caption += " Only neighbours are listed." * (len(shown) < len(pairs))
    head = ["Higher", "Lower", "Difference", "n", "p"]
    return [Table(head, rows, caption, words=2)] if len(pairs) > 1 else []


def _by_part(ranks: Ranks, bands: str) -> Figure:
    entries = ranks.entries
    panels = {"All": [each.score for each in entries]}
    if len(names := list(entries[0].parts)) > 1:
        panels |= {name: [each.parts[name] for each in entries] for name in names[: _MOST_PANELS - 1]}
    columns = min(len(panels), 4 if len(panels) in (4, 7, 8) else 3)
    rows = -(-len(panels) // columns)
    figure = new_figure((0.24 * len(entries) + 0.75) * rows, "Scores of all the candidates", bands)
    first = None
    for index, (name, scores) in enumerate(panels.items()):
        axes = figure.add_subplot(rows, columns, index + 1, sharex=first)
        first = first or axes
        for place, (value, low, high, _) in enumerate(scores):
            if low is not None and high is not None:
                axes.hlines(place, low, high, color=_look(place)[0], linewidth=1.7)
            axes.plot([value or 0], [place], _look(place)[1], color=_look(place)[0], markersize=5)
        labels = [] if index % columns else [printable(each.name, 44) for each in entries]
        axes.set_yticks(range(len(labels)), labels)
        axes.axvline(0, color=MUTED, linewidth=1)
        axes.set(ylim=(len(entries) - 0.4, -0.6), title=printable(name, 30))
        axes.set_xlabel("Score" if index + columns >= len(panels) else "")
        axes.tick_params(axis="y", length=0, labelcolor=INK)
        axes.spines["left"].set_visible(False)
        axes.grid(axis="x")
    return figure


def _trade_offs(ranks: Ranks, bands: str) -> list[Block]:
    measures: dict[str, Callable[[Entry], float | None]] = {
        "latency": lambda each: each.latency_s,
        "cost": lambda each: each.cost_usd,
    }
    known = {name: of for name, of in measures.items() if any(of(each) is not None for each in ranks.entries)}
    if not known:
        return []
    figure = new_figure(3.3 + 0.1 * len(ranks.entries), f"Score against {' and '.join(known)}", bands)
    for index, (name, of) in enumerate(known.items()):
        axes = figure.add_subplot(1, len(known), index + 1)
        _scatter(axes, [(place, of(each), each.score) for place, each in enumerate(ranks.entries)])
        axes.set_xlabel("Median latency of a thought (s)" if name == "latency" else "Cost of a game (USD)")
    shown = [
        (place, each)
        for place, each in enumerate(ranks.entries)
        if any(of(each) is not None for of in known.values())
    ]
    add_legend(
        figure,
        {
            f"{place + 1}. {each.name}": Line2D([], [], color=_look(place)[0], marker=_look(place)[1], ls="")
            for place, each in shown
        },
    )
    caption = "Each point has its rank. A candidate that does not think, or has no known price, is left out."
    return [Chart("trade-offs", figure, caption + " No candidate has a cost." * ("cost" not in known))]


def _scatter(axes: Axes, points: Sequence[tuple[int, float | None, Estimate]]) -> None:
    places = [x for _, x, _ in points if x is not None]
    for place, x, (value, low, high, _) in points:
        if x is not None:
            colour, marker = _look(place)
            if low is not None and high is not None:
                axes.vlines(x, low, high, color=colour, linewidth=1.4)
            axes.plot([x], [value or 0], marker, color=colour, markersize=6)
            axes.annotate(str(place + 1), (x, value or 0), (7, -3), textcoords="offset points", color=colour)
    if min(places) > 0 and max(places) > 20 * min(places):
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:g}"))
    else:
        most = max(places) or 1
        axes.set_xlim(-0.04 * most, 1.12 * most)
    axes.set_ylabel("Score")
    axes.grid(axis="y")


def _look(place: int) -> tuple[str, str]:
    return COLOURS[place % len(COLOURS)], MARKERS[(place + place // len(COLOURS)) % len(MARKERS)]
