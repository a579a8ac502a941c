"""A report in a few lines of plain text, for a terminal or a notebook."""

import io

from rich import box
from rich.console import Console
from rich.table import Column, Table

from coplay.measures.statistics import LEAST_FOR_INTERVAL
from coplay.reports.blocks import interval, number
from coplay.reports.comparisons import label
from coplay.reports.outcomes import Outcomes, budget_words, planners_of
from coplay.reports.pooled import pooled_lines
from coplay.reports.pooling import pooling_of
from coplay.reports.results import Results
from coplay.reports.style import printable

_MOST_ROWS = 60


def summary_text(results: Results) -> str:
    """Each condition's score, if there are not too many, and then the findings."""
    text = io.StringIO()
    if 0 < len(results.played) <= _MOST_ROWS:
        numbers = (Column(name, justify="right") for name in ("n", "score", "95% interval"))
        table = Table("condition", *numbers, box=box.SIMPLE_HEAD)
        for group in results.played:
            score = group.estimate("score")
            name = printable(label(results, group))
            table.add_row(name, str(score.n), number(score.value), interval(score))
        Console(file=text, markup=False, highlight=False, emoji=False, force_jupyter=False).print(table)
    return text.getvalue() + "\n".join(findings(results))


def findings(results: Results) -> list[str]:
    """The pooled estimates, the planner and the latency budgets, a line each."""
    lines = [str(results.tally)] * bool(results.tally) + pooled_lines(pooling_of(results))
    lines += [f"An interval needs n of {LEAST_FOR_INTERVAL} or more."] * (results.units < LEAST_FOR_INTERVAL)
    lines.append(f"Planner: {planners_of(results.groups)}")
    for budget in Outcomes(results).budgets:
        value, note = budget_words(budget)
        lines.append(f"Latency budget of {budget.line} in {budget.panel}: {value}. {note}")
    return list(map(printable, lines))
