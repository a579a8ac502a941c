"""`coplay report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from coplay.cli.progress import Workers, print_summary
from coplay.errors import BadInput, notify
from coplay.experiments.progress import progress_bar


def command(
    folders: Annotated[
        list[Path], Argument(metavar="DIR...", help="The folders of sweeps, benches or studies.")
    ],
    workers: Workers = None,
    against: Annotated[
        Path | None, Option(metavar="DIR", help="Compare one folder with this, condition by condition.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="Where a ranking or a comparison goes.", show_default="by the first DIR"),
    ] = None,
) -> None:
    """Rank several folders in one table. Or measure one again, and rebuild its results.csv and report."""
    from coplay.cli.study import report_study
    from coplay.studies.database import holds_study

    if against and len(folders) > 1:
        raise BadInput("--against compares one folder with another. To rank several, leave it out.")
    if against or out or len(folders) > 1:
        _compare(folders, against, out)
    elif holds_study(folders[0]):
        report_study(folders[0])
    else:
        _report_sweep(folders[0], workers)


def _compare(folders: list[Path], against: Path | None, out: Path | None) -> None:
    from coplay.analysis.ranking import rank
    from coplay.analysis.saved import open_results
    from coplay.reports.style import printable

    comparison = open_results(folders[0]).compare(against, out) if against else rank(folders, out)
    print(comparison, flush=True)
    for warning in comparison.warnings:
        notify(printable(warning))


def _report_sweep(path: Path, workers: int | None) -> None:
    from coplay.cli.bench import print_bench
    from coplay.experiments.folder import Folder, locked, read_manifest
    from coplay.experiments.sweep import measure_all
    from coplay.suite.run import holds_bench, publish_bench

    folder = Folder(path, read_manifest(path))
    with locked(path):
        with progress_bar(
            "Measuring", sum(folder.recording(slot).exists() for slot in folder.slots())
        ) as progress:
            measure_all(folder, workers, progress)
        if holds_bench(folder):
            print_bench(publish_bench(folder))
            return
        from coplay.experiments.publish import publish  # Matplotlib is slow to load.

        results = publish(folder)
    print_summary(results, path)
