"""Plays the games of an experiment that its folder still lacks."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING

from coplay.errors import BadInput, Failure
from coplay.experiments.experiment import Experiment, model_minds
from coplay.experiments.folder import Folder, Slot, locked, manifest_of, read_manifest
from coplay.experiments.jobs import GameJob, JobResult, job_of, measure_again, play
from coplay.experiments.progress import Progress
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
        self.check_room(workers)
        with locked(self.folder.path):
            check_room(self.folder.path, self.folder.manifest)  # Another sweep may have come before the lock.
            tally = play_missing(self.experiment, self.folder, workers, scheduler, calls, progress, warn)
            from coplay.experiments.publish import publish  # Matplotlib is slow to load.

            results = publish(self.folder)
        results.tally = tally
        return results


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
) -> Tally:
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

        keep_sources(experiment, folder)

        # A sweep that was killed may have kept a recording and not yet its measures.
        for slot, outcome in _measured(folder, local, _unmeasured(folder)):
            folder.store(slot, outcome)
        reused = sum(map(folder.finished, folder.slots()))
        progress(reused)

        conditions = {condition.name: condition for condition in experiment.conditions}
        calls_of = {
            name: sum(mind.thoughts_in_flight for mind in model_minds(condition.setup))
            for name, condition in conditions.items()
        }

        def jobs(with_model: bool) -> Iterator[tuple[Slot, GameJob]]:
            for slot in folder.slots():
                condition = conditions[slot.cell.name]
                if bool(calls_of[condition.name]) == with_model and not folder.finished(slot):
                    yield slot, job_of(experiment.name, condition, slot.seed, None if cluster else scratch)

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
    referred = len(folder.references)
    return Tally(experiment.games - reused, reused - referred, referred)


def measure_all(folder: Folder, workers: int | None = None, progress: Progress = lambda games: None) -> None:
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
