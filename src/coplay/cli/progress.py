"""What `sweep` and `report` show before they begin, and when they are done."""

import sys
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

_MOST_FAILURES = 10


def print_summary(results: "Results", folder: Path) -> None:
    """The scores, the latency budgets and where the files are. Raises Failure if any game failed."""
    from coplay.reports.page import warnings_of
    from coplay.reports.style import printable
    from coplay.reports.summary import summary_text

    print(summary_text(results))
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
    from coplay.experiments.experiment import model_minds
    from coplay.match.seat import only_plans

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
        if any(
            not only_plans(mind.architecture)
            for each in experiment.conditions
            for mind in model_minds(each.setup)
        ):
            lines.append("An architecture asks when it likes, so that is a guess. Set max_calls for a limit.")
    else:
        lines.append("0 model calls.")
    return "\n".join(lines)
