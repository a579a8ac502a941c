"""`coplay sweep`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from coplay.cli import options
from coplay.cli.progress import Workers, dry_run_of, estimate_all, print_summary, warn
from coplay.experiments.progress import progress_bar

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
    latency: options.Latency = None,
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
    max_cost: options.MaxCost = None,
    dry_run: options.DryRun = False,
) -> None:
    """Play every game of an experiment, and write results.csv and report.html. Run it again to resume."""
    from coplay.experiments.experiment import load_experiment
    from coplay.experiments.model_run import ModelRun
    from coplay.experiments.sweep import Sweep, check_workers
    from coplay.suite.candidates import benches_in

    check_workers(workers, scheduler)
    models = ModelRun(calls, max_cost)
    settings = options.settings_of(sets, latency=latency, model=model, api_base=api_base)
    if designs := benches_in(experiment, {"seeds": seeds, **settings}):
        from coplay.cli.bench import play_bench

        play_bench(designs, out, workers, scheduler, models, dry_run)
        return
    sweep = Sweep(load_experiment(experiment, settings, seeds), out)
    if dry_run:
        dry_run_of(sweep, models, workers)
        return
    estimate_all([sweep], models, workers, scheduler)
    folder = sweep.folder
    try:
        with progress_bar("Playing", sweep.experiment.games) as progress:
            results = sweep.play(workers, scheduler, models, progress, warn)
    except KeyboardInterrupt:
        warn(f"Stopped. The finished games are kept in {folder.path}: run the command again for the rest.")
        raise typer.Exit(_INTERRUPTED) from None
    print_summary(results, folder.path)
