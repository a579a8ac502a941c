"""Whether the games in a folder are those that the code and the settings of today would play.

coplay's own seats are settled by its build and their settings. A user's code can load anything, so a stored
game of each of its conditions is played again, with a model's recorded answers. That must give the same
game, from files with the same contents. If the stored games loaded a file that these did not, or came from
a notebook, no file can vouch for them, and every game is played again.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import closing
from itertools import count
from pathlib import Path

from coplay.errors import BadInput, notify
from coplay.experiments.experiment import Experiment
from coplay.experiments.folder import MANIFEST, OURS, Folder, Slot, SweepManifest, read_manifest
from coplay.experiments.jobs import UNFILED, GameJob, job_of, own_classes, play_again
from coplay.experiments.table import RESULTS_CSV
from coplay.experiments.workers import Processes, Workers, cores


def find_room(experiment: Experiment, folder: Folder, workers: int | None = None) -> Folder:
    """The folder in which to play, once any games in it are known to be fit for reuse. No model is called.

    Args:
        experiment: What is to be played.
        folder: If it is `numbered` and holds the games of other code, the next number is tried.
        workers: How many processes may play stored games again.

    Raises:
        BadInput: The folder holds anything but this experiment, on the same or fewer seeds.
    """
    if folder.checked:
        return folder
    taken = [folder.path]
    if folder.numbered:
        later = (folder.path.with_name(f"{folder.path.name}-{number}") for number in count(2))
        while (taken[-1] / MANIFEST).exists():
            taken.append(next(later))
    with closing(Processes(workers or cores())) as local:
        replays, why = _Replays(experiment, local), None
        for path in reversed(taken[:-1]) if folder.numbered else taken:
            held = _held(path)
            cause = held and (_why_other(held, folder.manifest) or replays.why_stale(Folder(path, held)))
            if not cause:
                break
            if not folder.numbered:
                raise _refusal(path, cause)
            why = why or f"The games in {path} are not reused: {cause}."
        else:
            path = taken[-1]
            if why:
                notify(why)
    check_room(path, folder.manifest)
    return Folder(path, folder.manifest, checked=True)


def check_room(path: Path, manifest: SweepManifest) -> None:
    """Refuse a folder whose manifest is of anything but this experiment, with the same or fewer seeds."""
    if not (held := _held(path)):
        return
    if why := _why_other(held, manifest):
        raise _refusal(path, why)
    if not set(held.seed_list) <= set(manifest.seed_list):
        raise _refusal(path, f"it has {len(held.seed_list)} seeds, and this one lacks some of them")


def check_for_ranking(path: Path) -> None:
    """Refuse a folder whose report a ranking or a comparison would write over."""
    if (path / MANIFEST).exists() or (path / RESULTS_CSV).exists():
        raise BadInput(f"{path}: it has a report of its own. Give --out another folder.")


def _held(path: Path) -> SweepManifest | None:
    if os.path.exists(path / MANIFEST):  # noqa: PTH110 (Path.exists raises for a folder that is closed to us)
        return read_manifest(path)
    if taken := [name for name in OURS if os.path.lexists(path / name)]:
        raise BadInput(f"{path}: it has {taken[0]}, but is not a sweep's folder. Choose another --out.")
    return None


def _refusal(path: Path, why: str) -> BadInput:
    return BadInput(f"{path}: this folder holds a different experiment: {why}. Choose another --out.")


def _why_other(held: SweepManifest, manifest: SweepManifest) -> str | None:
    then, now = held.versions, manifest.versions
    if then.get("coplay") != now["coplay"]:
        return f"it was played by coplay {then.get('coplay')}, and this is {now['coplay']}"
    if then.get("build") != now["build"]:
        return "coplay's own code has changed since its games were played"
    if (held.conditions, held.factors, then.get("suite")) != (
        manifest.conditions,
        manifest.factors,
        now.get("suite"),
    ):
        return "its worlds, teams or settings are not these"
    if held.harness != manifest.harness:
        return f"its games came from {held.harness or 'coplay itself'}"
    return None


class _Replays:
    def __init__(self, experiment: Experiment, local: Workers) -> None:
        self._experiment, self._local = experiment, local
        self._own = {each.name: each for each in experiment.conditions if own_classes(each.setup)}
        self._files: dict[str, str] = {}
        """What the games have loaded today."""

    def why_stale(self, folder: Folder) -> str | None:
        stored = [
            slot for slot in folder.slots() if slot.cell.name in self._own and folder.recording(slot).exists()
        ]
        if not stored:
            return None
        then, sampled = folder.manifest.files, set[str]()

        def jobs() -> Iterator[tuple[Slot, GameJob]]:
            for slot in stored:
                vouched = UNFILED not in then and then.keys() <= self._files.keys()
                if not (vouched and slot.cell.name in sampled):
                    if folder.digest(slot):  # One that is damaged is no sample.
                        sampled.add(slot.cell.name)
                    yield slot, self._job(folder, slot)

        if why := self._changed(then):
            return why
        for slot, outcome in self._local.each(play_again, jobs(), self._local.count):
            self._files |= {name: each.hash for name, each in outcome.files.items()}
            why = self._changed(then)
            if not outcome.repeats:
                unseeded = f"{slot.cell.name} plays one seed differently each time"
                if UNFILED in then:
                    why = f"{unseeded}. Draw its random choices from the seat's seed"
                elif not why:
                    notify(f"{unseeded}, so only its files show that its stored games are of today's code.")
            elif outcome.cause:
                why = why or f"{slot.name} now plays otherwise: {outcome.cause}"
            if why:
                self._local.close()
                return why
        return None

    def _changed(self, then: Mapping[str, str]) -> str | None:
        changed = (name for name, now in self._files.items() if then.get(name, now) != now)
        return next((f"{name} has changed since its games were played" for name in changed), None)

    def _job(self, folder: Folder, slot: Slot) -> GameJob:
        job = job_of(self._experiment.name, self._own[slot.cell.name], slot.seed, None, folder.manifest.fits)
        return job._replace(recorded=folder.recording(slot).read_bytes())
