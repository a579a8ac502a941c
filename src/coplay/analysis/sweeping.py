"""`coplay.sweep`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from coplay.analysis.saved import SavedResults, open_results
from coplay.errors import BadInput, notify
from coplay.experiments.experiment import load_experiment
from coplay.experiments.from_python import as_written
from coplay.experiments.model_run import ModelRun
from coplay.experiments.progress import progress_bar
from coplay.experiments.sweep import Sweep, check_workers
from coplay.suite.candidates import benches_in
from coplay.suite.run import Bench


def sweep(
    experiment: str | Path | Mapping[str, Any],
    *,
    seeds: int | None = None,
    out: str | Path | None = None,
    model: str | None = None,
    api_base: str | None = None,
    settings: Mapping[str, Any] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    calls_at_once: int | None = None,
    max_cost: float | None = None,
) -> SavedResults:
    """Play every game of an experiment, as `coplay sweep` does. Calling it again resumes.

    Args:
        experiment: A shipped name, a file, or a dict with a file's keys. In a dict, a seat can also be an
            agent or a player, or its class, and a world can be a `World`.
        seeds: Play seeds 0 to `seeds` - 1, in place of the experiment's.
        out: The folder for the games and the report. By default, one under `results`. A dict's is named
            after its contents, and a change to those or to its agents starts a new one.
        model: The language model of every seat that thinks.
        api_base: Where that model is served.
        settings: Settings to fix for every game, as `--set` takes them.
        workers: How many processes play. By default, one for each core.
        scheduler: The address of a Dask cluster to play on.
        calls_at_once: How many calls to a model may overlap. By default it is found.
        max_cost: The most US dollars that this call may spend.

    Returns:
        The results. Games that failed are among their rows, and a `Notice` gives the first cause.

    Raises:
        BadInput: The experiment, an argument or the folder is wrong. No game has been played.
        Failure: A model or the cluster is out of reach, or `max_cost` was reached.
    """
    fixed = as_written({"model": model, "api_base": api_base, **(settings or {})}, {})
    seeds = None if seeds is None else as_written(seeds, {}, "seeds")
    designs = [] if isinstance(experiment, Mapping) else benches_in(experiment, {"seeds": seeds, **fixed})
    if len(designs) > 1:
        raise BadInput(
            f"{experiment}: it has {len(designs)} candidates. Give it to the command `coplay sweep`, or call "
            "coplay.bench for each and give the results to coplay.rank."
        )
    played = Bench(designs[0], out) if designs else Sweep(load_experiment(experiment, fixed, seeds), out)
    check_workers(workers, scheduler)
    models = ModelRun(calls_at_once, max_cost)
    played.check_room(workers)
    with progress_bar("Playing", played.experiment.games, in_logs=False) as progress:
        tally = played.play(workers, scheduler, models, progress, notify).tally
    results = open_results(played.folder.path)
    results.scores.tally = tally
    for game, cause in results.failures[:1]:
        notify(f"Some games failed, and are in no mean. The first is {game}: {cause}")
    return results
