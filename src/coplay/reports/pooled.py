"""The section that leads a report on several kitchens or partners, and its chart."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from coplay.measures.statistics import LEAST_FOR_INTERVAL, Estimate
from coplay.reports import charts
from coplay.reports.blocks import (
    NOTHING,
    Block,
    Chart,
    Section,
    Table,
    TableCell,
    Tile,
    Tiles,
    without_empty_columns,
)
from coplay.reports.comparisons import MOST_LINES, Series, axis_of, level_words
from coplay.reports.outcomes import provenance
from coplay.reports.pooling import Pooled, Pooling
from coplay.reports.results import Results
from coplay.reports.style import COLOURS, INK, MUTED, new_figure, printable

_MOST_TILES = 6
_MOST_BARS = 40
_MOST_NAMED = 12


def pooled_section(results: Results, pooling: Pooling | None, title: str = "Pooled score") -> Section:
    """The estimates, their chart and their method. It is empty without a `pooling`."""
    if pooling is None:
        return Section(title, [])
    rows = [row for row in pooling.rows if row.shares]
    blocks: list[Block] = []
    if 0 < len(rows) <= _MOST_TILES:
        tiles = [
            Tile(row.name, f"{_percent(row.share.value)} of {pooling.control}", _note(row)) for row in rows
        ]
        blocks.append(Tiles(tiles))
    if rows:
        beyond = f"{len(rows) - _MOST_BARS} more are only in the table." * (len(rows) > _MOST_BARS)
        curves = _curves(results, pooling, rows)
        chart = Chart("pooled", curves) if curves else Chart("pooled", _bars(results, pooling, rows), beyond)
        blocks += [chart, _table(results, pooling, rows)]
    if left_out := list(dict.fromkeys(stratum for row in pooling.rows for stratum in row.left_out)):
        more = f" and {len(left_out) - _MOST_NAMED} more" * (len(left_out) > _MOST_NAMED)
        blocks.append(
            f"Left out, as `{pooling.control}` does not score clearly above 0 there: "
            f"{', '.join(left_out[:_MOST_NAMED])}{more}."
        )
    return Section(title, blocks)


def pooled_lines(pooling: Pooling | None) -> list[str]:
    """Each estimate as a line of plain text."""
    if pooling is None:
        return []
    rows = [row for row in pooling.rows if row.shares]
    lines = [f"  {row.name}: {_percent(row.share.value)}. {_note(row)}" for row in rows[:_MOST_BARS]]
    return [f"Pooled over {pooling.over}, as a share of the score of {pooling.control}:", *lines] * bool(rows)


def _note(row: Pooled) -> str:
    bounds = _bounds(row.share)
    note = f"95% interval {bounds}, n = {row.share.n}." if bounds else f"No interval, n = {row.share.n}."
    if across := _bounds(row.across_kitchens):
        note += f" Across kitchens {across}."
    return note + f" {len(row.left_out)} of {len(row.left_out) + len(row.shares)} left out." * bool(
        row.left_out
    )


def _table(results: Results, pooling: Pooling, rows: Sequence[Pooled]) -> Table:
    head = ["Condition", "n", f"Share of {pooling.control}", "Across kitchens", "Ahead in", "Least", "Most"]
    cells: list[list[str | TableCell]] = []
    for row in rows:
        shares, (value, low, high, n) = row.shares, row.share
        clear = low is not None and high is not None and not low <= 1 <= high
        ends = (pick(shares, key=shares.__getitem__) for pick in (min, max))
        cells.append(
            [
                *(row.name, str(n), TableCell(_percent(value), _bounds(row.share), clear)),
                _bounds(row.across_kitchens),
                f"{sum(share > 1 for share in shares.values())} of {len(shares)}",
                *(TableCell(_percent(shares[stratum]), printable(stratum, 36)) for stratum in ends),
            ]
        )
    caption = (
        f"In each kitchen and with each partner, the mean score is divided by that of `{pooling.control}`. "
        f"These shares weigh the same. The 95% interval resamples the {results.unit}s, so it holds for these "
        "kitchens. A share is bold where it leaves out 100%. The interval across kitchens resamples those, "
        f"given {LEAST_FOR_INTERVAL} or more, and holds for others that are chosen as they were."
    )
    return without_empty_columns(Table(head, cells, caption))


def _titles(results: Results, pooling: Pooling) -> tuple[str, str]:
    return f"Score pooled over {pooling.over}", provenance(results, results.played)


def _curves(results: Results, pooling: Pooling, rows: Sequence[Pooled]) -> Figure | None:
    """If a setting with a scale is varied, the shares along it."""
    axis = axis_of(results)
    if not axis.places or axis.key in pooling.partner_keys:
        return None
    lines: dict[str, Series] = {}
    for row in rows:
        group, elsewhere = row.first, (axis.key, *pooling.partner_keys)
        levels = {key: level for key, level in group.levels.items() if key not in elsewhere}
        name = " · ".join([group.team, *level_words(results, levels)])
        lines.setdefault(name, Series(name, {})).groups[axis.level_of(group)] = group
    if len(lines) >= MOST_LINES:
        return None
    shares = {row.first: row.share for row in rows}
    plot = charts.Plot("", list(lines.values()), shares.get, f"Share of the score of {pooling.control}")
    figure = charts.along(
        axis, [plot], list(dict.fromkeys([results.control, *lines])), *_titles(results, pooling)
    )
    figure.axes[0].axhline(1, color=INK, linewidth=1)
    figure.axes[0].yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def _bars(results: Results, pooling: Pooling, rows: Sequence[Pooled]) -> Figure:
    rows = rows[:_MOST_BARS]
    figure = new_figure(0.36 * len(rows) + 1.05, *_titles(results, pooling))
    axes = figure.add_subplot()
    axes.axvline(1, color=INK, linewidth=1)
    for place, row in enumerate(rows):
        axes.plot(list(row.shares.values()), [place + 0.22] * len(row.shares), "|", color=MUTED, markersize=5)
        if row.share.low is not None and row.share.high is not None:
            axes.hlines(place, row.share.low, row.share.high, color=COLOURS[1], linewidth=2)
        axes.plot([row.share.value or 0], [place], "o", color=COLOURS[1])
    axes.set_yticks(range(len(rows)), [printable(row.name, 56) for row in rows])
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel=printable(f"Share of the score of {pooling.control}", 80))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.tick_params(axis="y", length=0, labelcolor=INK)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    handles = {
        "pooled, with its 95% interval": Line2D([], [], color=COLOURS[1], marker="o", linewidth=2),
        "one kitchen with one partner": Line2D([], [], color=MUTED, marker="|", linestyle=""),
    }
    charts.add_legend(figure, handles)
    return figure


def _percent(share: float | None) -> str:
    return NOTHING if share is None else f"{share:,.0%}".replace("-", "−")


def _bounds(estimate: Estimate) -> str:
    return "" if estimate.low is None else f"{_percent(estimate.low)} to {_percent(estimate.high)}"
