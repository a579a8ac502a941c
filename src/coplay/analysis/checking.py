"""`coplay check FOLDER`: works a sweep's or a bench's numbers out afresh, and says what that proves."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from coplay.experiments.checking import (
    ReplayJob,
    misstated_measures,
    misstated_rows,
    odd_ones,
    replay,
    strays,
)
from coplay.experiments.folder import REFERENCES, Folder, Reference, Slot, read_manifest
from coplay.experiments.jobs import JobResult
from coplay.experiments.progress import Progress, progress_bar
from coplay.experiments.sweep import check_workers
from coplay.experiments.workers import Processes, Workers, cores
from coplay.files.loaded import build_hash
from coplay.games.restaging import rebuilt
from coplay.match.recording import read_header
from coplay.suite.checking import BenchCheck, play_reference, wrong_design
from coplay.suite.design import CEILING, FLOOR
from coplay.suite.run import design_of, holds_bench, read_bench

_MOST_LISTED = 10


@dataclass
class CheckResult:
    """What a check of a folder found."""

    folder: Path
    problems: list[str] = field(default_factory=list)
    """Each thing in the folder that is not as its games make it."""
    proved: list[str] = field(default_factory=list)
    unproved: list[str] = field(default_factory=list)
    """What no replay, or none by this coplay, can show."""
    score: float | None = None
    """A bench's, worked out afresh."""
    in_part: bool = False
    """Whether another coplay played it, whose seats this one cannot play again."""

    @property
    def holds(self) -> bool:
        """Whether no problem was found."""
        return not self.problems

    def __repr__(self) -> str:
        more = len(self.problems) - _MOST_LISTED
        parts = {"It does not hold": [*self.problems[:_MOST_LISTED], *[f"And {more:,} more."] * (more > 0)]}
        if self.holds:
            parts = {f"It holds{' in part' * self.in_part}. Proved": self.proved, "Not proved": self.unproved}
        listed = ("\n  ".join([f"{title}:", *lines]) for title, lines in parts.items() if lines)
        text = f"{self.folder}: " + "\n".join(listed)
        return "".join(letter for letter in text if letter.isprintable() or letter == "\n")


def check(folder: str | Path, *, workers: int | None = None) -> CheckResult:
    """Play the games of a sweep or a bench again, as `coplay check` does. Nothing in the folder is changed.

    No model is called, and no code that the folder names is run.

    Args:
        folder: The folder.
        workers: How many processes play. By default, one for each core.

    Returns:
        What was proved and what was not, or else what is wrong.

    Raises:
        BadInput: It is not the folder of a sweep or a bench.
    """
    check_workers(workers, None)
    path = Path(folder).expanduser()
    games = Folder(path, read_manifest(path))
    total = len(games.manifest.conditions) * len(games.manifest.seed_list)
    with (
        closing(Processes(workers or cores())) as local,
        progress_bar("Playing again", total, in_logs=False) as progress,
    ):
        return _Check(games, local, progress).run()


class _Check:
    def __init__(self, folder: Folder, local: Workers, progress: Progress) -> None:
        self._folder, self._local, self._progress = folder, local, progress
        self._found = CheckResult(folder.path)
        self._versions = folder.manifest.versions
        self._same_build = self._versions.get("build") == build_hash()
        self._design = design_of(folder) if holds_bench(folder) else None
        self._bench: BenchCheck | None = None
        self._recorded = [slot for slot in folder.slots() if folder.recording(slot).exists()]
        self._differing: dict[str, tuple[Slot, str]] = {}
        """By name, the sound games that went otherwise when they were played again."""

    def run(self) -> CheckResult:
        """Each step builds on those before it, so the first that finds a problem is the last."""
        for step in (self._listed, self._games, self._seats, self._references, self._numbers):
            self._found.problems = list(step())
            if self._found.problems:
                return CheckResult(self._found.folder, self._found.problems)
        return self._found

    def _listed(self) -> Iterator[str]:
        folder = self._folder
        if self._design:
            yield from wrong_design(self._design, folder)
        if (folder.path / REFERENCES).exists() and not folder.references:
            yield f"{REFERENCES}: it was edited."
        for slot in folder.slots():
            known = self._design and slot.cell.team in (FLOOR, CEILING) and slot.name in folder.references
            if not known and not folder.recording(slot).exists():
                yield f"{slot.name}: it has no recording{', as it failed' * bool(folder.cause(slot))}."
        yield from strays(folder)

    def _games(self) -> Iterator[str]:
        folder = self._folder
        for slot, outcome in self._replayed((slot, ()) for slot in self._recorded):
            self._progress(1)
            if not outcome.digest:
                yield f"{slot.name}: {outcome.cause.rstrip('.')}."
            elif not slot.is_place_of(outcome.digest):
                yield f"{slot.name}: its recording is that of another game."
            else:
                folder.remember(slot, outcome)
                if outcome.cause:
                    self._differing[slot.name] = slot, outcome.cause

    def _seats(self) -> Iterator[str]:
        found, excused = self._found, not self._same_build
        yield from odd_ones(self._folder, self._recorded)
        found.proved.append(f"In all {len(self._recorded):,} recordings, the moves lead to the score.")
        if self._design:
            self._bench = bench = BenchCheck(self._design, self._folder)
            stated, suite = self._versions["suite"], self._design.suite.name
            excused = excused and bench.shipped and not bench.can_play(stated)
            yield from bench.wrong_candidates()
            if not excused:
                yield from bench.wrong_scenarios()
            if bench.fingerprint == stated:
                whose = f"suite {suite}, " * bench.shipped
                found.proved.append(f"Their kitchens and partners are those of {whose}fingerprint {stated}.")
            elif excused or not bench.fingerprint:
                found.unproved.append(f"That the kitchens and partners are those of fingerprint {stated}.")
            else:
                yield f"Its fingerprint is {stated}, and its games give {bench.fingerprint}.{self._advice()}"
            if not self._same_build and not excused:
                self._retell_candidates(bench)
        found.in_part = excused and bool(self._differing or self._bench)
        if excused and self._differing:
            games = f"{len(self._differing):,} of the games"
            found.unproved.append(f"That the seats named made the moves of {games}.{self._advice()}")
            return
        for slot, cause in self._differing.values():
            yield f"{slot.name}: its seats do not play so. When it is played again, {cause}.{self._advice()}"
        self._say_who_played()

    def _retell_candidates(self, bench: BenchCheck) -> None:
        """In another build the suite may be the same, and yet a shipped agent play otherwise."""
        jobs = [(slot, bench.candidate_in(slot.cell)) for slot, _ in self._differing.values()]
        if sound := [slot for slot, outcome in self._replayed(jobs) if not outcome.cause]:
            text = f"That the candidate made its moves in {len(sound):,} games, where they were repeated."
            self._found.unproved.append(text + self._advice())
            for slot in sound:
                del self._differing[slot.name]

    def _say_who_played(self) -> None:
        samples = {slot.cell.name: self._folder.recording(slot) for slot in self._recorded}
        seats = [seat for path in samples.values() for seat in read_header(path).seats]
        played = [(seat.name.partition(",")[0], bool(rebuilt(seat)), seat) for seat in seats]
        if self._bench:
            partners = {name for each in self._bench.design.scenarios for name in each.partner}
            played = [("the partners" if e[2].name in partners and e[1] else e[0], *e[1:]) for e in played]
        found = self._found
        if afresh := _some(name for name, again, _ in played if again):
            but = ", but for the candidate as below" * any("were repeated" in e for e in found.unproved)
            found.proved.append(f"Played again from the seeds, these make the same moves{but}: {afresh}.")
        if models := _some(seat.traits.model for _, _, seat in played):
            found.unproved.append(f"Which model answered, and how soon. The recordings name {models}.")
        if retold := _some(name for name, again, _ in played if not again):
            found.unproved.append(
                f"How these chose their moves, and what they knew: {retold}. Their recorded turns were "
                "repeated, since they depend on code, a file or a clock that is not coplay's."
            )
        if oracles := _some(name for name, _, seat in played if seat.settings.get("privileged")):
            found.proved += [f"Handed the hidden facts: {oracles}."] * (not self._bench)
        found.unproved.append("That these seeds were not picked, or this run kept, for a good result.")

    def _references(self) -> Iterator[str]:
        folder, bench = self._folder, self._bench
        slots = [slot for slot in folder.slots() if not folder.recording(slot).exists()]
        if not bench or not slots:
            return
        jobs = ((slot, job) for slot in slots if (job := bench.reference_job(slot)))
        played = 0
        for slot, outcome in self._local.each(play_reference, jobs):
            self._progress(1)
            played, stated = played + 1, folder.references[slot.name]
            if not outcome.digest:
                yield f"{slot.name}: {outcome.cause}."
            elif (true := Reference(**outcome.digest)) != stated:
                how = f"scores {true.score}, not {stated.score}" if true[0] != stated[0] else "ends otherwise"
                yield f"{slot.name}: when it is played again, it {how}.{self._advice()}"
        if played:
            self._found.proved.append(f"Played again, {played:,} floors and ceilings score as is stated.")
        if played < len(slots):
            text = f"The scores of {len(slots) - played:,} floors and ceilings, which need the suite's files."
            self._found.unproved.append(text)

    def _numbers(self) -> Iterator[str]:
        from coplay.experiments.publish import read_results  # Matplotlib is slow to load.
        from coplay.reports.page import first_misstatement, report_page
        from coplay.suite.report import bench_page

        folder, found = self._folder, self._found
        results, rows = read_results(folder)
        yield from misstated_measures(folder, self._recorded, self._same_build)
        yield from misstated_rows(folder, rows, self._same_build)
        bench = read_bench(folder, results) if self._bench else None
        # The bootstrap's draws may change with the version of a library.
        if self._same_build and all(self._versions.get(name) == version(name) for name in ("numpy", "scipy")):
            if stated := first_misstatement(
                bench_page(*bench) if bench else report_page(results), folder.path
            ):
                yield f"report.html: it says {stated}. `coplay report` writes it again."
            found.proved.append("Every number in results.csv and in the report's text is the games' own.")
        else:
            found.proved.append("The scores in results.csv are the games' own.")
            found.unproved.append("The report, which other versions wrote. `coplay report` writes it again.")
        if bench:
            found.score = bench[1].score
            found.proved.append(f"Worked out afresh: {bench[1].citation}")

    def _replayed(self, jobs: Iterable[tuple[Slot, tuple[int, ...]]]) -> Iterator[tuple[Slot, JobResult]]:
        path_of = self._folder.recording
        return self._local.each(replay, ((slot, ReplayJob(path_of(slot), retold)) for slot, retold in jobs))

    def _advice(self) -> str:
        build = f" (build {self._versions['build']})" if "build" in self._versions else ""
        played = f" Check it with the coplay that played it: {self._versions.get('coplay')}{build}."
        return "" if self._same_build else played


def _some(names: Iterable[str | None]) -> str:
    found = list(dict.fromkeys(filter(None, names)))
    return ", ".join(found[:_MOST_LISTED]) + f" and {len(found) - _MOST_LISTED} more" * (
        len(found) > _MOST_LISTED
    )
