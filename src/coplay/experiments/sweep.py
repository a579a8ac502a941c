"""Plays the games of an experiment that its folder still lacks."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import cloudpickle

from coplay.errors import Failure
from coplay.experiments.experiment import Experiment, model_minds
from coplay.experiments.folder import Folder, Slot
from coplay.experiments.jobs import GameJob, measure_again, play
from coplay.experiments.workers import Cluster, Processes, Workers, cores

Progress = Callable[[int], None]
"""Is told of each number of games that are newly settled."""


def play_missing(
    experiment: Experiment,
    folder: Folder,
    workers: int | None = None,
    scheduler: str | None = None,
    calls: int | None = None,
    progress: Progress = lambda games: None,
    warn: Callable[[str], None] = lambda text: None,
) -> None:
    """Play every game that is not finished, those that failed before included. The folder must be locked."""
    with ExitStack() as stack:
        local = Processes(workers or cores())
        cluster = Cluster(scheduler) if scheduler else None
        if cluster:
            stack.callback(cluster.leave)
            if not cluster.count:
                warn("The cluster has no workers yet. The games begin when one joins.")
        scratch = stack.enter_context(folder.in_use())
        stack.callback(local.close)

        # A sweep that was killed may have kept a recording and not yet its measures.
        _measure(
            folder, local, (slot for slot in folder.slots() if not folder.digest(slot)), lambda games: None
        )
        progress(sum(folder.digest(slot) is not None for slot in folder.slots()))

        setups = {condition.name: condition.setup for condition in experiment.conditions}
        calls_of = {
            name: sum(mind.thoughts_in_flight for mind in model_minds(setup))
            for name, setup in setups.items()
        }

        def jobs(with_model: bool) -> Iterator[tuple[Slot, GameJob]]:
            for slot in folder.slots():
                cell = slot.cell
                if bool(calls_of[cell.name]) == with_model and not folder.digest(slot):
                    labels = {"experiment": experiment.name, "team": cell.team, "levels": cell.levels}
                    setup = cloudpickle.dumps(setups[cell.name])
                    yield slot, GameJob(setup, slot.seed, labels, None if cluster else scratch)

        # These go first, so that a model out of reach is known at once, and no other game slows its calls.
        at_once = max(1, (calls or experiment.default_calls) // max(1, *calls_of.values()))
        for slot, outcome in (cluster or Workers(at_once)).each(play, jobs(with_model=True), at_once):
            if not outcome.began:
                raise Failure(outcome.cause)
            folder.store(slot, outcome)
            progress(1)
        for slot, outcome in (cluster or local).each(play, jobs(with_model=False)):
            folder.store(slot, outcome)
            progress(1)


def measure_all(folder: Folder, workers: int | None = None, progress: Progress = lambda games: None) -> None:
    """Measure every recording again, whatever was kept of it. The folder must be locked."""
    with closing(Processes(workers or cores())) as local:
        _measure(folder, local, folder.slots(), progress)


def _measure(folder: Folder, local: Workers, slots: Iterator[Slot], progress: Progress) -> None:
    paths: Iterator[tuple[Slot, Path]] = ((slot, folder.recording(slot)) for slot in slots)
    for slot, outcome in local.each(measure_again, (pair for pair in paths if pair[1].exists())):
        if outcome.digest and outcome.digest["result"]["seed"] != slot.seed:
            outcome = outcome._replace(digest=None, cause="its recording is that of another seed")
        folder.store(slot, outcome)
        progress(1)
