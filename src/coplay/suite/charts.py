"""A bench's charts: the families beside the baselines, the latency curves, and the map."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from coplay.reports.charts import add_legend
from coplay.reports.style import COLOURS, INK, MARKERS, MUTED, new_figure, printable
from coplay.suite.baselines import MapPoint
from coplay.suite.scores import FamilyScore

_OWN = COLOURS[1]
_OTHERS = (INK, *COLOURS[2:])
_CAUSES = (("#0b5c8f", ""), ("#d55e00", ""), ("#f2c14e", "////"), ("#009e73", "\\\\\\\\"), ("#cfd5dd", ""))


def beside_baselines(
    name: str,
    scores: Mapping[str, FamilyScore],
    baselines: Mapping[str, Mapping[str, float]],
    title: str = "",
) -> Figure:
    """A row for each of `scores`, with the candidate's interval and a mark for each baseline."""
    figure = new_figure(0.42 * len(scores) + 1.1, title)
    axes = figure.add_subplot()
    rows = np.arange(len(scores))
    values = [each.score for each in scores.values()]
    axes.barh(rows, values, 0.5, color=_OWN, alpha=0.28, linewidth=0)
    for row, each in enumerate(scores.values()):
        if each.low is not None and each.high is not None:
            axes.hlines(row, each.low, each.high, color=_OWN, linewidth=2)
    axes.plot(values, rows, "o", color=_OWN, markersize=7, label=printable(name, 50), zorder=4)
    for index, (other, theirs) in enumerate(baselines.items()):
        marks = [theirs[row] for row in scores]
        style = {"color": _OTHERS[index], "marker": MARKERS[(0, 2, 3, 4)[index]], "markerfacecolor": "white"}
        axes.plot(marks, rows + 0.3, linestyle="", markersize=5, label=printable(other, 50), **style)  # type: ignore[arg-type]
    for place, words in ((0, "floor"), (100, "ceiling")):
        axes.axvline(place, color=MUTED, linewidth=1, linestyle="--" if place else "-")
        axes.text(place, 1.01, words, color=MUTED, ha="center", transform=axes.get_xaxis_transform())
    axes.set_yticks(rows, list(scores))
    axes.set(ylim=(len(scores) - 0.4, -0.6), xlabel="Score")
    axes.tick_params(axis="y", length=0, labelcolor=INK)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    figure.legend(loc="outside lower center", ncols=min(3, len(baselines) + 1) if len(name) > 20 else 4)
    return figure


def lost_by_cause(rows: Mapping[str, Mapping[str, float]]) -> Figure:
    """A stacked bar for each row. All have the same causes."""
    figure = new_figure(0.36 * len(rows) + 1.0)
    axes = figure.add_subplot()
    left, legend = np.zeros(len(rows)), {}
    for cause, (colour, hatch) in zip(next(iter(rows.values())), _CAUSES, strict=True):
        lost = np.array([row[cause] for row in rows.values()])
        axes.barh(range(len(rows)), lost, 0.6, left, color=colour, hatch=hatch, linewidth=0)
        legend[cause] = Patch(facecolor=colour, hatch=hatch, linewidth=0)
        left += lost
    axes.set_yticks(range(len(rows)), list(rows))
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlim=(0, max(100, 1.03 * left.max())), xlabel="Short of 100 by")
    axes.tick_params(axis="y", length=0, labelcolor=INK)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    add_legend(figure, legend)
    return figure


def latency_curves(
    seconds: Sequence[float], curves: Mapping[str, Sequence[FamilyScore]], budgets: Mapping[str, float | None]
) -> Figure:
    """A panel for each curve, with a mark at its latency budget."""
    columns = min(3, len(curves))
    rows = -(-len(curves) // columns)
    figure = new_figure(2.2 * rows + 0.3)
    first = None
    for index, (name, scores) in enumerate(curves.items()):
        axes = figure.add_subplot(rows, columns, index + 1, sharey=first)
        first = first or axes
        values, low, high = np.array([(each.score, each.low, each.high) for each in scores], dtype=float).T
        axes.fill_between(seconds, low, high, color=_OWN, alpha=0.15, linewidth=0)
        axes.plot(seconds, values, "o-", color=_OWN, markersize=4)
        axes.axhline(0, color=MUTED, linewidth=1)
        axes.axhline(100, color=MUTED, linewidth=1, linestyle="--")
        if (budget := budgets.get(name)) is not None and np.isfinite(budget):
            axes.plot([budget], [values[0] / 2], "o", color=_OWN, markerfacecolor="white", zorder=4)
            name += f": budget {budget:.1f} s"
        _latency_axis(axes, seconds, named=index + columns >= len(curves))
        axes.set(title=name, ylabel="" if index % columns else "Score")
        axes.grid(axis="y")
    return figure


def accuracy_map(
    points: Sequence[MapPoint], marks: Mapping[str, tuple[float, float]], title: str = ""
) -> Figure:
    """The oracle's score over a whole grid of points, with lines of equal score.

    Args:
        points: The grid.
        marks: For each player to show, its latency in seconds and its accuracy.
        title: For a chart that stands alone.
    """
    latencies = sorted({each.latency_s for each in points})
    accuracies = sorted({each.accuracy for each in points})
    score = {(each.accuracy, each.latency_s): each.score for each in points}
    grid = [[score[accuracy, latency] for latency in latencies] for accuracy in accuracies]
    figure = new_figure(4.2, title)
    axes = figure.add_subplot()
    levels = MaxNLocator(10, steps=[1, 2, 5, 10]).tick_values(
        min(0, *score.values()), max(100, *score.values())
    )
    # Lines are interpolated on the square-root scale on which they are drawn.
    places = np.sqrt(latencies)
    filled = axes.contourf(places, accuracies, grid, levels, cmap="RdBu", vmin=-170, vmax=170)
    lines = axes.contour(places, accuracies, grid, levels, colors=INK, linewidths=0.6)
    axes.clabel(lines, fmt="%.0f", fontsize=8)
    figure.colorbar(filled, label="Score of the oracle", pad=0.02).outline.set_visible(False)
    axes.plot(*np.meshgrid(places, accuracies), ".", color=MUTED, markersize=3, clip_on=False)
    for name, (latency, accuracy) in marks.items():
        at = (
            float(np.clip(np.sqrt(latency), *places[[0, -1]])),
            min(max(accuracy, accuracies[0]), accuracies[-1]),
        )
        beyond = not (latencies[0] <= latency <= latencies[-1] and at[1] == accuracy)
        axes.plot(*at, "*", color=COLOURS[2], markersize=15, markeredgecolor="white", clip_on=False, zorder=5)
        right = at[0] > 0.5 * places[-1]
        axes.annotate(
            printable(name, 28) + f"\noff the map: {latency:g} s, {accuracy:.0%}" * beyond,
            at,
            (-10 if right else 10, -4 if at[1] > np.mean(accuracies) else 4),
            textcoords="offset points",
            ha="right" if right else "left",
            va="top" if at[1] > np.mean(accuracies) else "bottom",
            in_layout=False,
            zorder=5,
            weight="bold",
            bbox={"facecolor": "white", "alpha": 0.95, "linewidth": 0, "pad": 2},
        )
    axes.set_xticks(places, [f"{each:g}" for each in latencies])
    axes.set(xlabel="Latency (s, square-root scale)", ylabel="Accuracy")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return figure


def _latency_axis(axes: Axes, seconds: Sequence[float], named: bool) -> None:
    axes.set_xscale("function", functions=(lambda x: np.sign(x) * np.sqrt(np.abs(x)), lambda x: x * abs(x)))
    axes.set_xlim(-0.002 * seconds[-1], 1.08 * seconds[-1] or 1)
    axes.set_xticks(seconds, [f"{each:g}" for each in seconds])
    axes.set_xlabel("Latency (s, square-root scale)" if named else "")
