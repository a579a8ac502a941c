"""A report's table as Markdown and as LaTeX. Its text stays text in both."""

import re
from collections.abc import Callable

from coplay.reports.blocks import Table, TableCell

_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": "$<$", ">": "$>$", "|": "$|$", "−": "$-$", "–": "--", "·": r"$\cdot$", "…": r"\ldots{}"},
    **{"[": "{[}", "*": "{*}"},  # At the start of a row they would belong to the line break before it.
}


def as_markdown(table: Table) -> str:
    rule = [":--" if column < table.words else "--:" for column in range(len(table.head))]
    rows = [[_cell(_markdown, "**{}**", each) for each in row] for row in (table.head, *table.rows)]
    lines = "".join(f"| {' | '.join(row)} |\n" for row in (rows[0], rule, *rows[1:]))
    return lines + (f"\n{_markdown(table.caption.replace('`', ''))}\n" if table.caption else "")


def as_latex(table: Table) -> str:
    """A `table` environment, which needs the package booktabs."""
    rows = [[_cell(_latex, r"\textbf{{{}}}", each) for each in row] for row in (table.head, *table.rows)]
    head, *body = (" & ".join(row) + r" \\" for row in rows)
    columns = "l" * table.words + "r" * (len(table.head) - table.words)
    caption = [rf"\caption{{{_latex(table.caption.replace('`', ''))}}}"] if table.caption else []
    lines = [r"% Needs \usepackage{booktabs}", r"\begin{table}", r"\centering\small", *caption]
    lines += [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", head, r"\midrule", *body, r"\bottomrule"]
    return "\n".join([*lines, r"\end{tabular}", r"\end{table}", ""])


def _cell(escape: Callable[[str], str], bold: str, cell: str | TableCell) -> str:
    cell = TableCell(cell) if isinstance(cell, str) else cell
    text = bold.format(escape(cell.text)) if cell.strong and cell.text else escape(cell.text)
    return f"{text} ({escape(cell.small)})" if cell.small else text


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*|<\[\]$~&]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def _latex(text: str) -> str:
    return "".join(_LATEX.get(letter, letter) for letter in " ".join(text.split()))
