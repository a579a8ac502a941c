"""`coplay sweep`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from coplay.cli import options
from coplay.cli.progress import Workers, forecast, print_summary, progress_bar, warn
from coplay.errors import BadInput

_INTERRUPTED = 130


def command(
    experiment: Annotated[
        str, Argument(metavar="EXPERIMENT", help="A shipped name, such as latency, or a TOML file.")
    ],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where the results go.", show_default="results/EXPERIMENT")
    ] = None,
    workers: Workers = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster.")] = None,
    seeds: Annotated[
        int | None, Option(min=1, metavar="N", help="Play seeds 0 to N - 1.", show_default="the experiment's")
    ] = None,
    model: options.Model = None,
    api_base: options.ApiBase = None,
    calls: options.CallsAtOnce = None,
    sets: Annotated[
        list[str] | None,
        Option(
            "--set",
            metavar="KEY=VALUE",
            help="Fix a setting for every game, as in ticks=200 or cache=answers.",
        ),
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Count the games and model calls, and play none.")
    ] = False,
) -> None:
    """Play every game of an experiment, and write results.csv and report.html. Run it again to resume."""
    from coplay.experiments.experiment import load_experiment
    from coplay.experiments.folder import Folder, check_room, locked, manifest_of
    from coplay.experiments.sweep import play_missing
    from coplay.files.settings import fold, read_toml
    from coplay.files.shipped import find

    if workers and scheduler:
        raise BadInput(
            "--workers counts local processes, and a cluster has its own. Give only one of the two."
        )
    settings = options.settings_of(sets, model=model, api_base=api_base)
    if fold(read_toml(path := find(experiment, "experiments", "experiment")).get("kind")) == "bench":
        from coplay.cli.bench import play_bench
        from coplay.suite.design import load_bench

        play_bench(load_bench(path, {"seeds": seeds, **settings}), out, workers, scheduler, calls, dry_run)
        return
    loaded = load_experiment(experiment, settings, seeds)
    folder = Folder(out or Path("results") / loaded.name, manifest_of(loaded))
    if dry_run:
        print(forecast(loaded, calls), flush=True)  # It holds even if the folder is refused.
    check_room(folder.path, folder.manifest)
    if dry_run:
        if finished := sum(folder.digest(slot) is not None for slot in folder.slots()):
            print(f"{finished} of the games are already in {folder.path}.")
        return
    try:
        with locked(folder.path):
            check_room(folder.path, folder.manifest)  # Another sweep may have come before the lock.
            with progress_bar("Playing", loaded.games) as progress:
                play_missing(loaded, folder, workers, scheduler, calls, progress, warn)
            from coplay.experiments.publish import publish

            results = publish(folder)
    except KeyboardInterrupt:
        warn(f"Stopped. The finished games are kept in {folder.path}: run the command again for the rest.")
        raise typer.Exit(_INTERRUPTED) from None
    print_summary(results, folder.path)
