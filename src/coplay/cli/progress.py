"""What `sweep`, `bench` and `report` show before they begin, and when they are done."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, confirm

from coplay.errors import Failure

if TYPE_CHECKING:
    from coplay.experiments.model_run import ModelRun
    from coplay.experiments.sweep import Sweep
    from coplay.reports.results import Results
    from coplay.suite.run import Bench

Workers = Annotated[
    int | None, Option(min=1, max=1024, metavar="N", help="Processes.", show_default="one for each core")
]

ASK_ABOVE_USD = 5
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


def estimate_all(
    played: "Sequence[Sweep | Bench]", models: "ModelRun", workers: int | None, scheduler: str | None
) -> None:
    """Test the models, and say what the run will take. On a terminal, ask before spending much."""
    from coplay.experiments.estimate import in_dollars
    from coplay.experiments.experiment import model_minds
    from coplay.experiments.sweep import hired

    for each in played:
        each.check_room(workers)
    dollars = 0.0
    for each in played:
        if any(model_minds(condition.setup) for condition in each.experiment.conditions):
            with hired(workers, scheduler, warn) as players:
                if (estimate := models.estimate(each.experiment, each.folder, players, warn)).loads:
                    warn(str(estimate).replace("\n", " "))
                dollars += estimate.dollars or 0
    if (cap := models.spending.cap) is not None:
        if dollars > cap:
            warn(f"That is over --max-cost, so the run will stop at {in_dollars(cap)} with games unplayed.")
    elif (
        dollars > ASK_ABOVE_USD
        and sys.stdin
        and sys.stdin.isatty()
        and not confirm(f"Spend about {in_dollars(dollars)}?", err=True)
    ):
        raise Failure("No game was played. Lower --seeds, or give --max-cost.")


def dry_run_of(played: "Sweep | Bench", models: "ModelRun", workers: int | None, json: bool = False) -> None:
    """Print what the run would take, even if its folder is then refused."""
    from json import dumps

    from coplay.experiments.sweep import hired

    try:
        played.check_room(workers)
    finally:
        experiment, folder = played.experiment, played.folder
        with hired(workers, None, warn) as players:
            estimate = models.estimate(experiment, folder, players)
        if json:
            counts = {"games": experiment.games, "model_calls": estimate.calls}
            more = {
                "seconds": round(estimate.seconds),
                "dollars": estimate.dollars and round(estimate.dollars, 4),
            }
            print(dumps(counts | more if estimate.loads else counts), flush=True)
        else:
            sizes = f"{len(experiment.conditions)} conditions on {len(experiment.seeds)} seeds"
            print(f"{experiment.games} games: {sizes}.\n{estimate}", flush=True)
    if not json and (finished := sum(map(folder.finished, folder.slots()))):
        print(f"{finished} of the games are already in {folder.path}.")
