"""Draws estimates along an axis, shares of time, and the accuracy of guesses."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from coplay.measures.details import HORIZON
from coplay.measures.statistics import Estimate, Floats
from coplay.reports.comparisons import Axis, LatencyBudget, Series
from coplay.reports.results import Group
from coplay.reports.style import COLOURS, INK, MARKERS, MUTED, TIME_STYLES, new_figure, printable

_AT_ZERO = "at zero latency"
_BUDGET = "latency budget: half of the gain is gone"
_BUDGET_INCHES = 1.3
"""About the room that a budget's label needs."""


class Plot(NamedTuple):
    """One pair of axes in a figure."""

    title: str
    lines: Sequence[Series]
    estimate: Callable[[Group], Estimate | None]
    label: str = ""
    budgets: Sequence[LatencyBudget] = ()
    zero: bool = False
    """Mark 0, as for a difference."""
    note: str = ""
    """A second line under the title."""

    def estimates(self, line: Series) -> dict[str | None, Estimate]:
        found = {level: self.estimate(group) for level, group in line.groups.items()}
        return {level: each for level, each in found.items() if each and each.value is not None}


def along(
    axis: Axis, plots: Sequence[Plot], names: Sequence[str], title: str = "", subtitle: str = ""
) -> Figure:
    """Small multiples with one legend. `names` are all the report's lines, so that each keeps its colour."""
    columns = 1 if len(plots) == 1 else 2 if len(plots) in (2, 4) else 3
    rows = math.ceil(len(plots) / columns)
    figure = new_figure({1: 3.7, 2: 2.7, 3: 2.1}[columns] * rows + 0.35, title, subtitle)
    legend: dict[str, Any] = {}
    for index, plot in enumerate(plots):
        axes = figure.add_subplot(rows, columns, index + 1)
        axes.set_title("\n".join([printable(plot.title, 125 // columns), *filter(None, [plot.note])]))
        axes.set_ylabel(printable(plot.label, 50) if index % columns == 0 else "")
        axes.yaxis.set_major_locator(MaxNLocator(7 if columns == 1 else 5, steps=[1, 2, 2.5, 5, 10]))
        axes.grid(axis="y")
        _lay_axis(axes, axis, named=index + columns >= len(plots), crowded=columns > 1)
        if plot.zero:
            axes.axhline(0, color=MUTED, linewidth=1)
        # Over named levels, the points of one level stand side by side.
        pointed = [line for line in plot.lines if plot.estimates(line).keys() - {None}]
        offsets = {line.name: (at + 0.5) / len(pointed) / 2 - 0.25 for at, line in enumerate(pointed)}
        for line in plot.lines:
            offset = offsets.get(line.name, 0)
            legend |= _draw_line(axes, axis, plot, line, names.index(line.name), offset)
        if max(map(abs, axes.dataLim.intervaly)) < 1e-9:
            axes.set_ylim(-1, 1)  # Every value is 0.
    last = sorted(filter(None, legend), key=lambda name: (name == _BUDGET, name == _AT_ZERO))
    add_legend(figure, {name: legend[name] for name in last})
    return figure


def time_shares(rows: Sequence[tuple[str, Mapping[str, Counter[str]]]]) -> Figure:
    """A stacked bar for each row and each side of the team."""
    titles = {"agents": "Agents", "people": "People and proxies"}
    sides = [side for side in titles if any(time.get(side) for _, time in rows)]
    figure = new_figure(0.2 * len(rows) + 0.95)
    for index, side in enumerate(sides):
        axes = figure.add_subplot(1, len(sides), index + 1)
        times = [time.get(side, Counter()) for _, time in rows]
        left = np.zeros(len(rows))
        for use, (colour, hatch) in TIME_STYLES.items():
            shares = np.array([time[use] / (time.total() or 1) for time in times])
            at = np.flatnonzero(shares)  # A PDF would show an empty bar as a hairline.
            axes.barh(at, shares[at], 0.76, left[at], color=colour, hatch=hatch, linewidth=0)
            left += shares
        labels = [] if index else [printable(name, 56) for name, _ in rows]
        axes.set_yticks(range(len(labels)), labels)
        axes.set(xlim=(0, 1), ylim=(len(rows) - 0.4, -0.6), title=titles[side])
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.tick_params(axis="y", length=0, labelsize=8, labelcolor=INK)
        axes.spines["left"].set_visible(False)
    add_legend(figure, time_legend())
    return figure


def guesses(teams: Mapping[str, Floats], names: Sequence[str]) -> Figure:
    """Each team's tallies are those of `Details`: guesses, right ones and right nearest stations."""
    figure = new_figure(3.2)
    axes = figure.add_subplot()
    legend: dict[str, Any] = {}
    for team, tallies in teams.items():
        index = names.index(team)
        ahead = np.flatnonzero(tallies[:, 0])
        shares = tallies[ahead, 1:] / tallies[ahead, :1]
        colour, marker = COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)]
        (legend[team],) = axes.plot(ahead, shares[:, 0], color=colour, marker=marker, markersize=4.5)
        axes.plot(ahead, shares[:, 1], color=colour, linestyle="--", linewidth=1)
    legend["nearest suitable station, in the same games"] = Line2D(
        [], [], color=MUTED, linestyle="--", linewidth=1
    )
    axes.set_xticks(range(HORIZON + 1), [*map(str, range(HORIZON)), f"{HORIZON}+"])
    axes.set(
        ylim=(0, 1.03), xlabel="Ticks before the partner uses the station", ylabel="Guesses that were right"
    )
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")
    add_legend(figure, legend)
    return figure


def time_legend() -> dict[str, Any]:
    """The measure `idle_share` also counts blocked and waiting ticks, so the rest has another name."""
    return {
        "standing by" if use == "idle" else use: Patch(facecolor=colour, hatch=hatch, linewidth=0)
        for use, (colour, hatch) in TIME_STYLES.items()
    }


def add_legend(figure: Figure, handles: Mapping[str, Any]) -> None:
    """One legend under the figure, if there is anything to name."""
    if handles:
        labels = [printable(name, 60) for name in handles]
        fit = 130 // (max(map(len, labels)) + 8)
        columns = len(labels) if sum(len(label) + 8 for label in labels) < 135 else fit
        figure.legend(list(handles.values()), labels, loc="outside lower center", ncols=columns, fontsize=8.5)


def _lay_axis(axes: Axes, axis: Axis, named: bool, crowded: bool) -> None:
    name = axis.words if axis.key else ""
    if axis.places is None:
        labels = [printable(level, 24) for level in axis.levels]
        tilted = sum(map(len, labels)) > (30 if crowded else 95)
        tilt: dict[str, Any] = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"} if tilted else {}
        axes.set_xticks(range(len(labels)), labels, **tilt)
        axes.set_xlim(-0.5, len(labels) - 0.5)
    else:
        places = axis.places
        # Levels that double would crowd at the left of a linear axis.
        rooted = len(places) > 3 and places[0] >= 0 and places[-1] > 10 * places[1]
        if rooted:
            axes.set_xscale(
                "function", functions=(lambda x: np.sign(x) * np.sqrt(np.abs(x)), lambda x: x * abs(x))
            )
            axes.set_xlim(-0.0007 * places[-1], 1.05 * places[-1])
        else:
            margin = 0.04 * (places[-1] - places[0])
            axes.set_xlim(places[0] - margin, places[-1] + margin)
        axes.set_xticks(places, [f"{place:.3g}" for place in places] if axis.timed else axis.levels)
        name = f"imposed {name}" if axis.timed else name
        notes = ["s"] * axis.timed + ["√ scale" if crowded else "square-root scale"] * rooted
        name += f" ({', '.join(notes)})" if notes else ""
    axes.set_xlabel(printable(name[:1].upper() + name[1:], 60) if named else "")


def _draw_line(axes: Axes, axis: Axis, plot: Plot, line: Series, index: int, offset: float) -> dict[str, Any]:
    """Returns its entries for the legend."""
    estimates = plot.estimates(line)
    colour, marker = COLOURS[index % len(COLOURS)], MARKERS[(index + index // len(COLOURS)) % len(MARKERS)]
    if flat := estimates.get(None):
        if flat.low is not None and flat.high is not None:
            axes.axhspan(flat.low, flat.high, color=colour, alpha=0.08, linewidth=0)
        handle = axes.axhline(flat.value or 0, color=colour, linestyle="--", linewidth=1.3)
        thinks = any(group.totals for group in line.groups.values())
        note = "no slow mind" if axis.is_latency and not thinks else f"at any {axis.words}"
        return {f"{line.name} ({note})": handle}
    places = axis.places or [number + offset for number in range(len(axis.levels))]
    points = [
        (place, *estimates[level][:3])
        for place, level in zip(places, axis.levels, strict=True)
        if level in estimates
    ]
    if not points:
        return {}
    x, y, low, high = np.array(points, dtype=float).T
    if axis.places:
        axes.fill_between(x, low, high, color=colour, alpha=0.15, linewidth=0)
    else:
        axes.vlines(x, low, high, color=colour, linewidth=1.6)
    style = "-" if axis.places else "none"
    (handle,) = axes.plot(x, y, color=colour, marker=marker, markersize=4.5, linewidth=1.7, linestyle=style)
    legend = {line.name: handle}
    if axis.is_latency and x[0] == 0 and not plot.zero:
        axes.axhline(y[0], color=colour, linestyle=":", linewidth=1.1)
        legend[_AT_ZERO] = Line2D([], [], color=MUTED, linestyle=":")
    marked = [each for each in plot.budgets if math.isfinite(each.seconds.value or math.inf)]
    for row, budget in enumerate(marked):
        if budget.line == line.name:
            _mark_budget(axes, budget, y[0] - (budget.gain.value or 0) / 2, colour, row)
            legend[_BUDGET] = Line2D([], [], color=MUTED, marker="o", markerfacecolor="white", linestyle="")
    return legend


def _mark_budget(axes: Axes, budget: LatencyBudget, height: float, colour: str, row: int) -> None:
    """Read off at the foot of the axes, where each `row` has a line of its own."""
    seconds = budget.seconds.value or 0
    leftward = axes.transData.transform((seconds, 0))[0] - axes.bbox.x0 > _BUDGET_INCHES * axes.figure.dpi
    words = f"budget {budget.time(seconds)}" + (
        f" ({bounds.removesuffix(' s')})" if (bounds := budget.bounds) else ""
    )
    foot = axes.get_xaxis_transform()
    axes.annotate(
        "",
        (seconds, 0),
        (seconds, height),
        xycoords=foot,
        textcoords="data",
        arrowprops={"arrowstyle": "-", "color": colour, "linewidth": 0.7, "shrinkB": 0},
    )
    axes.annotate(
        words,
        (seconds, 0),
        (-4 if leftward else 4, 5 + 12 * row),
        ha="right" if leftward else "left",
        color=colour,
        size=8,
        weight="bold",
        bbox={"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1},
        zorder=4,
        in_layout=False,
        xycoords=foot,
        textcoords="offset points",
    )
    axes.plot([seconds], [height], marker="o", markersize=6, color=colour, markerfacecolor="white", zorder=4)
