"""`coplay draw`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from coplay.cli.progress import Workers


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="A new folder for the suite.")],
    seed: Annotated[int, Option(metavar="N", help="Decides the maps, menus, partners and phrases.")],
    workers: Workers = None,
) -> None:
    """Draw a suite of your own for `coplay bench --suite`, with its floors, in minutes."""
    from coplay.experiments.workers import cores
    from coplay.suite.admission import Admission
    from coplay.suite.drawing.draw import draw_suite
    from coplay.suite.scenarios import Scenario

    def report(scenario: Scenario, admission: Admission) -> None:
        outcome = "admitted" if admission.admitted else "outside the score"
        scores = f"floor {admission.floor:4.0f}  ceiling {admission.ceiling:4.0f}"
        print(f"{scenario.name:14}{scores}  {outcome:19}{admission.player}", flush=True)

    path = draw_suite(seed, folder, workers or cores(), report)
    print(f"Score a seat on it with: coplay bench --suite {path}")
