"""What `sweep` and `report` show while they work, and when they are done."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from coplay.errors import Failure

if TYPE_CHECKING:
    from coplay.experiments.experiment import Experiment
    from coplay.reports.results import Results

Workers = Annotated[
    int | None, Option(min=1, max=1024, metavar="N", help="Processes.", show_default="one for each core")
]

_MOST_ROWS = 60
_MOST_FAILURES = 10


@contextmanager
def progress_bar(title: str, total: int) -> Iterator[Callable[[int], None]]:
    from rich import progress
    from rich.console import Console

    columns = (
        title,
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
    )
    with progress.Progress(*columns, console=Console(stderr=True), refresh_per_second=4) as bar:
        task = bar.add_task(title, total=total)
        yield lambda games: bar.advance(task, games)


def print_summary(results: "Results", folder: Path) -> None:
    """The scores, the latency budgets and where the files are. Raises Failure if any game failed."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    from coplay.measures.statistics import LEAST_FOR_INTERVAL
    from coplay.reports.blocks import interval, number
    from coplay.reports.comparisons import label
    from coplay.reports.outcomes import Outcomes, budget_words, planners_of
    from coplay.reports.page import warnings_of
    from coplay.reports.style import printable

    numbers = (Column(name, justify="right") for name in ("n", "score", "95% interval"))
    table = Table("condition", *numbers, box=box.SIMPLE_HEAD)
    for group in results.played[:_MOST_ROWS]:
        score = group.estimate("score")
        table.add_row(printable(label(results, group)), str(score.n), number(score.value), interval(score))
    if 0 < len(results.played) <= _MOST_ROWS:
        Console(markup=False, highlight=False, emoji=False).print(table)
    if results.units < LEAST_FOR_INTERVAL:
        print(f"An interval needs n of {LEAST_FOR_INTERVAL} or more.")
    print(f"Planner: {printable(planners_of(results.groups))}")
    for budget in Outcomes(results).budgets:
        value, note = budget_words(budget)
        print(printable(f"Latency budget of {budget.line} in {budget.panel}: {value}. {note}"))
    print(f"Report:  {folder / 'report.html'}\nResults: {folder / 'results.csv'}", flush=True)
    for warning in warnings_of(results):
        print(f"Warning: {printable(warning)}", file=sys.stderr)
    if results.failed:
        listed = "".join(
            f"\n  {game}: {printable(cause)}" for game, cause in results.failures[:_MOST_FAILURES]
        )
        raise Failure(
            f"Some games failed. results.csv lists them all, and the sweep tries them again.{listed}"
        )


def warn(text: str) -> None:
    print(f"coplay: {text}", file=sys.stderr)


def forecast(experiment: "Experiment", calls: int | None) -> str:
    """How many games and model calls an experiment takes."""
    lines = [
        f"{experiment.games} games: {len(experiment.conditions)} conditions on {len(experiment.seeds)} seeds."
    ]
    usual, most = experiment.model_calls()
    if most:
        at_once = calls or experiment.default_calls
        lines.append(
            f"About {usual} model calls, up to {at_once} at once. "
            f"Messages and surprises add more, up to about {most} in all."
        )
    else:
        lines.append("0 model calls.")
    return "\n".join(lines)
