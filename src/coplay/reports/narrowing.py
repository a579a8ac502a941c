"""Lays a chart out again for a phone, where the wide one's text would be too small to read."""

import textwrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coplay.reports.style import WIDE_ONLY, put_titles

_WIDTH = 4.3
_TITLE_LETTERS, _LABEL_LETTERS, _LEGEND_LETTERS = 44, 18, 64
_LINE_INCHES = 0.15


def narrow(figure: Figure) -> Figure:
    """Change the figure itself: its panels go one under another, and its words wrap."""
    panels = [axes for axes in figure.axes if axes.get_subplotspec()]
    rows, columns = panels[0].get_gridspec().get_geometry()  # type: ignore[union-attr]
    titles = [
        " ".join(e.get_text() for e in figure.texts if e.get_fontweight() == w) for w in ("bold", "normal")
    ]
    height = figure.get_figheight() - (0.22 + 0.18 * len(figure.texts) if figure.texts else 0)
    height *= 0.85 * len(panels) / rows if columns > 1 else 1
    grid = figure.add_gridspec(len(panels), 1)
    for index, axes in enumerate(panels if columns > 1 else ()):
        _name_like(axes, panels[index - index % columns], panels[-1])
        axes.set_subplotspec(grid[index])
    height += sum(map(_wrap, panels)) + _restack_legend(figure)
    for text in list(figure.texts):
        text.remove()
    put_titles(figure, _WIDTH, height, *titles)
    return figure


def _name_like(axes: Axes, leftmost: Axes, last: Axes) -> None:
    """Side by side, only the outer panels name their axes."""
    axes.set_ylabel(leftmost.get_ylabel())
    axes.set_xlabel(last.get_xlabel())
    if not len(axes.get_yticks()):
        axes.set_yticks(leftmost.get_yticks(), [each.get_text() for each in leftmost.get_yticklabels()])


def _wrap(axes: Axes) -> float:
    """Returns the inches of height that this takes."""
    for text in axes.texts:
        text.set_visible(text.get_gid() != WIDE_ONLY)
        if text.get_in_layout() and len(text.get_text()) > _TITLE_LETTERS:
            text.set_text(text.get_text()[: _TITLE_LETTERS - 1] + "…")
    title = axes.get_title("left").splitlines()
    axes.set_title("\n".join(textwrap.fill(line, _TITLE_LETTERS) for line in title))
    axes.set_xlabel(textwrap.fill(axes.get_xlabel(), _TITLE_LETTERS))
    if sum(len(each.get_text()) + 2 for each in axes.get_xticklabels()) > _LEGEND_LETTERS:
        for each in axes.get_xticklabels():
            each.set(rotation=30, horizontalalignment="right", rotation_mode="anchor")
    labels = [textwrap.wrap(each.get_text(), _LABEL_LETTERS) for each in axes.get_yticklabels()]
    if (lines := max(map(len, labels), default=0)) < 2:
        return 0
    axes.set_yticks(axes.get_yticks(), ["\n".join(each) for each in labels])
    return _LINE_INCHES * (lines - 1) * len(labels)


def _restack_legend(figure: Figure) -> float:
    """Returns the inches of height that this takes."""
    if not figure.legends:
        return 0
    old = figure.legends.pop()
    labels = [text.get_text() for text in old.get_texts()]
    columns = max(1, _LEGEND_LETTERS // (max(map(len, labels)) + 6))
    handles = [each for each in old.legend_handles if each]
    figure.legend(handles, labels, loc="outside lower center", ncols=columns, fontsize=8.5)
    return _LINE_INCHES * len(labels) / columns
