"""Plays the games of an experiment that its folder still lacks."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING

import cloudpickle

from coplay.errors import BadInput, Failure
from coplay.experiments.experiment import Experiment, model_minds
from coplay.experiments.folder import Folder, Slot, check_room, locked, manifest_of
from coplay.experiments.jobs import GameJob, measure_again, play
from coplay.experiments.progress import Progress
from coplay.experiments.workers import Cluster, Processes, Workers, cores

if TYPE_CHECKING:
    from coplay.reports.results import Results


class Sweep:
    """A checked experiment and its folder.

    Args:
        experiment: What to play.
        out: The folder. By default, one under `results`.
    """

    def __init__(self, experiment: Experiment, out: str | Path | None = None) -> None:
        self.experiment = experiment
        manifest = manifest_of(experiment)
        name = f"{experiment.name}-{manifest.content_hash()}" if experiment.from_dict else experiment.name
        self.folder = Folder(Path(out or Path("results") / name).expanduser(), manifest)

    def check_room(self) -> None:
        """Raises BadInput if the folder holds anything but this experiment, on the same or fewer seeds."""
        check_room(self.folder.path, self.folder.manifest)

    def play(
        self,
        workers: int | None = None,
        scheduler: str | None = None,
        calls: int | None = None,
        progress: Progress = lambda games: None,
        warn: Callable[[str], None] = lambda text: None,
    ) -> "Results":
        """Play the games that the folder lacks, and write results.csv and the report.

        Args:
            workers: How many processes play. By default, one for each core.
            scheduler: The address of a Dask cluster to play on.
            calls: How many calls to a model may overlap.
            progress: Is told of the games as they are settled.
            warn: Is told of what may keep the user waiting.

        Raises:
            BadInput: An argument is wrong, or the folder cannot be used.
            Failure: A model or the cluster is out of reach.
        """
        check_workers(workers, scheduler, calls)
        self.check_room()
        with locked(self.folder.path):
            self.check_room()  # Another sweep may have come before the lock.
            play_missing(self.experiment, self.folder, workers, scheduler, calls, progress, warn)
            from coplay.experiments.publish import publish  # Matplotlib is slow to load.

            return publish(self.folder)


def check_workers(workers: int | None, scheduler: str | None, calls: int | None = None) -> None:
    """Raises BadInput unless games can be played with these."""
    for name, count in (("workers", workers), ("calls_at_once", calls)):
        if count is not None and not (isinstance(count, Integral) and count >= 1):
            raise BadInput(f"{name} is a whole number from 1, not {count!r}.")
    if workers and scheduler:
        raise BadInput(
            "--workers counts local processes, and a cluster has its own. Give only one of the two."
        )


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
