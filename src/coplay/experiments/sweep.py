"""Plays the games of an experiment that its folder still lacks."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING

from coplay.errors import BadInput
from coplay.experiments.experiment import Experiment, model_minds
from coplay.experiments.folder import Folder, Slot, locked, manifest_of, read_manifest
from coplay.experiments.jobs import GameJob, JobResult, job_of, measure_again
from coplay.experiments.model_run import ModelRun
from coplay.experiments.progress import Progress, no_progress
from coplay.experiments.reuse import check_room, find_room
from coplay.experiments.sources import keep_sources
from coplay.experiments.workers import Cluster, Processes, Workers, cores
from coplay.reports.tally import Tally

if TYPE_CHECKING:
    from coplay.reports.results import Results

_FEW = 30
"""So many games are measured sooner than a process starts."""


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
        path = Path(out or Path("results") / name).expanduser()
        self.folder = Folder(path, manifest, numbered=experiment.from_dict and not out)

    def check_room(self, workers: int | None = None) -> None:
        """Settle `folder`, as `find_room` does. Raises BadInput if it holds another experiment."""
        self.folder = find_room(self.experiment, self.folder, workers)

    def play(
        self,
        workers: int | None = None,
        scheduler: str | None = None,
        models: ModelRun | None = None,
        progress: Progress = no_progress,
        warn: Callable[[str], None] = lambda text: None,
    ) -> "Results":
        """Play the games that the folder lacks, and write results.csv and the report.

        Args:
            workers: How many processes play. By default, one for each core.
            scheduler: The address of a Dask cluster to play on.
            models: The command's limits on calls to a model.
            progress: Is told of the games as they are settled.
            warn: Is told of what may keep the user waiting, or cost money.

        Raises:
            BadInput: An argument is wrong, or the folder cannot be used.
            Failure: A model or the cluster is out of reach, or the cap on spending was hit.
        """
        check_workers(workers, scheduler)
        self.check_room(workers)
        with locked(self.folder.path):
            check_room(self.folder.path, self.folder.manifest)  # Another sweep may have come before the lock.
            tally = play_missing(self.experiment, self.folder, workers, scheduler, models, progress, warn)
            from coplay.experiments.publish import publish  # Matplotlib is slow to load.

            results = publish(self.folder)
        results.tally = tally
        return results


def check_workers(workers: int | None, scheduler: str | None) -> None:
    """Raises BadInput unless games can be played with these."""
    if workers is not None and not (isinstance(workers, Integral) and workers >= 1):
        raise BadInput(f"workers is a whole number from 1, not {workers!r}.")
    if workers and scheduler:
        raise BadInput(
            "--workers counts local processes, and a cluster has its own. Give only one of the two."
        )


@contextmanager
def hired(workers: int | None, scheduler: str | None, warn: Callable[[str], None]) -> Iterator[Workers]:
    """The cluster at that address, or else local processes. Raises Failure if the cluster is out of reach."""
    if scheduler is None:
        with closing(Processes(workers or cores())) as local:
            yield local
        return
    cluster = Cluster(scheduler)
    try:
        if not cluster.count:
            warn("The cluster has no workers yet. The games begin when one joins.")
        yield cluster
    finally:
        cluster.leave()


def play_missing(
    experiment: Experiment,
    folder: Folder,
    workers: int | None = None,
    scheduler: str | None = None,
    models: ModelRun | None = None,
    progress: Progress = no_progress,
    warn: Callable[[str], None] = lambda text: None,
) -> Tally:
    """Play every game that is not finished, those that failed before included. The folder must be locked."""
    models = models or ModelRun()
    with ExitStack() as stack:
        players = stack.enter_context(hired(workers, scheduler, warn))
        if (
            folder.path not in models.estimates
            and (estimate := models.estimate(experiment, folder, players, warn)).loads
        ):
            warn(str(estimate))
        scratch = stack.enter_context(folder.in_use())
        local = stack.enter_context(hired(None, None, warn)) if scheduler else players
        stack.callback(local.close)  # Before the games under way lose their folder.

        keep_sources(experiment, folder)

        # A sweep that was killed may have kept a recording and not yet its measures.
        for slot, outcome in _measured(folder, local, _unmeasured(folder)):
            folder.store(slot, outcome)
        reused = sum(map(folder.finished, folder.slots()))
        progress(reused)

        conditions = {condition.name: condition for condition in experiment.conditions}

        def jobs(with_model: bool) -> Iterator[tuple[Slot, GameJob]]:
            place, fits = None if scheduler else scratch, folder.manifest.fits
            for slot in folder.slots():
                condition = conditions[slot.cell.name]
                if bool(model_minds(condition.setup)) == with_model and not folder.finished(slot):
                    yield slot, job_of(experiment.name, condition, slot.seed, place, fits)

        if models.estimates[folder.path].loads:  # These go first, and no other game slows their calls.
            local.close()
            models.play(experiment, folder, jobs(with_model=True), players, progress)
        models.store(folder, players, jobs(with_model=False), progress)
    referred = len(folder.references)
    return Tally(experiment.games - reused, reused - referred, referred)


def measure_all(folder: Folder, workers: int | None = None, progress: Progress = no_progress) -> None:
    """Measure every recording again, whatever was kept of it. The folder must be locked."""
    with closing(Processes(workers or cores())) as local:
        for slot, outcome in _measured(folder, local, folder.slots()):
            folder.store(slot, outcome)
            progress(1)


def opened(path: Path) -> Folder:
    """A folder for reading. A recording that its measures do not vouch for is measured again, in memory."""
    folder = Folder(path, read_manifest(path))
    slots = [slot for slot in _unmeasured(folder) if folder.recording(slot).exists()]
    with closing(Processes(cores()) if len(slots) > _FEW else Workers(1)) as local:
        for slot, outcome in _measured(folder, local, slots):
            folder.remember(slot, outcome)
    return folder


def _unmeasured(folder: Folder) -> Iterator[Slot]:
    return (slot for slot in folder.slots() if not folder.digest(slot))


def _measured(folder: Folder, local: Workers, slots: Iterable[Slot]) -> Iterator[tuple[Slot, JobResult]]:
    paths: Iterator[tuple[Slot, Path]] = ((slot, folder.recording(slot)) for slot in slots)
    for slot, outcome in local.each(measure_again, (pair for pair in paths if pair[1].exists())):
        if outcome.digest and not slot.is_place_of(outcome.digest):
            outcome = JobResult(cause="its recording is that of another game")
        yield slot, outcome
