"""`coplay report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from coplay.cli.progress import Workers, print_summary
from coplay.errors import BadInput, notify
from coplay.experiments.progress import progress_bar


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder of a sweep, a bench or a study.")],
    workers: Workers = None,
    against: Annotated[
        Path | None, Option(metavar="DIR", help="Compare it with this folder, and rebuild neither.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where the comparison goes.", show_default="inside DIR")
    ] = None,
) -> None:
    """Measure a folder's recordings again, and rebuild its results.csv and report.html. Or compare two."""
    from coplay.cli.study import report_study
    from coplay.studies.database import holds_study

    if against:
        _compare(folder, against, out)
    elif out:
        raise BadInput("--out is for a comparison. Add --against DIR, or leave it out.")
    elif holds_study(folder):
        report_study(folder)
    else:
        _report_sweep(folder, workers)


def _compare(folder: Path, against: Path, out: Path | None) -> None:
    from coplay.analysis.saved import open_results
    from coplay.reports.style import printable

    comparison = open_results(folder).compare(against, out)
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
