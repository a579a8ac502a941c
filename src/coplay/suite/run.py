"""Plays a bench as a sweep, and writes its table and its report."""

import secrets
import time
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coplay.errors import BadInput, Failure, notify
from coplay.experiments.experiment import Experiment
from coplay.experiments.folder import MANIFEST, Folder, locked, manifest_of
from coplay.experiments.from_python import as_written
from coplay.experiments.jobs import measure_again, shareable, with_room_to_answer
from coplay.experiments.model_run import ModelRun
from coplay.experiments.progress import Progress, no_progress, progress_bar
from coplay.experiments.reuse import check_for_ranking, check_room, find_room
from coplay.experiments.sweep import check_workers, play_missing
from coplay.files.settings import validate
from coplay.files.shipped import shipped_suites
from coplay.games.replaying import misfit
from coplay.games.seats import split_seat
from coplay.match.recording import open_recording
from coplay.suite.admission import with_floors
from coplay.suite.candidates import designs_of
from coplay.suite.design import CANDIDATE, CEILING, CURVE, FLOOR, BenchDesign, safe_name
from coplay.suite.fingerprint import fingerprint_of
from coplay.suite.references import keep, refer
from coplay.suite.scenarios import DEFAULT_SUITE
from coplay.suite.scores import BenchGames, BenchResult
from coplay.suite.wording import cautions, citation, unadmitted

if TYPE_CHECKING:
    from coplay.reports.results import Results

_MOST_FAILURES = 10


def bench(
    seat: Any = "dual",
    *,
    suite: str | Path = DEFAULT_SUITE,
    model: str | None = None,
    api_base: str | None = None,
    latency: str | None = None,
    families: Sequence[str] = (),
    seed: int = 0,
    seeds: int | None = None,
    curve: bool = False,
    out: str | Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    calls_at_once: int | None = None,
    max_cost: float | None = None,
) -> BenchResult:
    """Score a seat on the suite, as `coplay bench` does. Calling it again resumes.

    Args:
        seat: Any seat that needs no person, written as on the command line, or `oracle`. An agent or
            a player will do too, or its class.
        suite: A shipped suite, or a suite's file.
        model: The language model of a seat that thinks.
        api_base: Where that model is served.
        latency: How long its thoughts take. By default, a model's is fitted to a few timed calls.
        families: The families to play. By default all.
        seed: The first seed.
        seeds: How many seeds to play. By default, as the suite says.
        curve: Whether to repeat the candidate over latencies from 0 to 30 s.
        out: The folder for the games and the report. By default, one under `results/bench`.
        workers: How many processes play. By default, one for each core.
        scheduler: The address of a Dask cluster to play on.
        calls_at_once: How many calls to a model may overlap. By default it is found.
        max_cost: The most US dollars that this call may spend.

    Returns:
        The score with its interval, and those of the families.

    Raises:
        BadInput: The seat, a setting or the folder is wrong.
        Failure: A model is out of reach, some games failed, or `max_cost` was reached.
    """
    settings = {
        "seat": as_written(seat, {}, "seat"),
        "suite": suite,
        "model": model,
        "api_base": api_base,
        "latency": latency,
        "families": [families] if isinstance(families, str) else families,
        "seed": seed,
        **({} if seeds is None else {"seeds": seeds}),
        "vary": {"latency": CURVE} if curve else {},
    }
    if len(designs := designs_of(settings)) > 1:
        raise BadInput("bench scores one candidate. Call it for each, and give the results to coplay.rank.")
    played = Bench(designs[0], out)
    with progress_bar("Playing", played.experiment.games, in_logs=False) as progress:
        return played.play(workers, scheduler, ModelRun(calls_at_once, max_cost), progress, notify)


class Bench:
    """A checked bench and its folder.

    Args:
        design: What to play.
        out: The folder. By default, one under `results/bench`.
        dry_run: Whether to leave unfound the floors that the suite does not name.
        harness: The outside program that plays the candidate's games, and gives them to `hand_in`.

    Raises:
        BadInput: The seat or a setting is wrong.
    """

    def __init__(
        self,
        design: BenchDesign,
        out: str | Path | None = None,
        dry_run: bool = False,
        harness: str | None = None,
    ) -> None:
        if not dry_run:
            design = design.model_copy(update={"suite": with_floors(design.suite, design.families)})
        self.design = design
        self.fingerprint = fingerprint_of(design.scenarios)
        self.experiment: Experiment = design.experiment()
        manifest = manifest_of(self.experiment)
        manifest.versions["suite"], manifest.harness = self.fingerprint, harness
        name = f"{safe_name(Path(split_seat(design.seat)[0]).stem)[:40]}-{manifest.content_hash(design.seed)}"
        if harness:  # Nothing shows whether it would play an earlier run's games again.
            name = f"{safe_name(harness)}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}"
        self.folder = Folder(
            Path(out or Path("results/bench") / name).expanduser(), manifest, numbered=not out
        )

    def check_room(self, workers: int | None = None) -> None:
        """Settle `folder`, as `find_room` does. Raises BadInput if it holds another bench."""
        self.folder = find_room(self.experiment, self.folder, workers)

    def hand_in(self, scenario: str, seed: int, recording: Path) -> None:
        """Keep a finished game that the harness has played. Once all are in, `play` gives the score.

        Raises:
            BadInput: It is not that scenario's game on that seed, or the folder cannot be used.
            Failure: It is unfinished or spoiled.
        """
        self.check_room()
        slots = (each for each in self.folder.slots() if each.cell.team == CANDIDATE)
        if not (
            slot := next((each for each in slots if (each.cell.world, each.seed) == (scenario, seed)), None)
        ):
            raise BadInput(f"This bench has no game of {scenario} on seed {seed}.")
        played, wanted = (
            open_recording(recording),
            next(e for e in self.design.scenarios if e.name == scenario),
        )
        setup = next(each.setup for each in self.experiment.conditions if each.name == slot.cell.name)
        why = misfit(played, setup, [wanted.candidate_among(len(setup.seats))])
        if why or played.header.seed != seed:
            raise BadInput(
                f"{recording} is not a game of {scenario} on seed {seed}: {why or 'its seed differs'}."
            )
        if not (outcome := with_room_to_answer(measure_again(recording))).digest:
            raise Failure(f"{recording} cannot be scored: {outcome.cause}.")
        with locked(self.folder.path), self.folder.in_use():
            self.folder.store(slot, outcome._replace(recording=shareable(recording.read_bytes())))

    def play(
        self,
        workers: int | None = None,
        scheduler: str | None = None,
        models: ModelRun | None = None,
        progress: Progress = no_progress,
        warn: Callable[[str], None] = lambda text: None,
    ) -> BenchResult:
        """Play the games that the folder lacks, and publish. The arguments are those of a sweep.

        Raises:
            BadInput: The folder cannot be used.
            Failure: A model is out of reach, or some games failed.
        """
        check_workers(workers, scheduler)
        self.check_room(workers)
        if harness := self.folder.manifest.harness:
            own = (slot for slot in self.folder.slots() if slot.cell.team not in (FLOOR, CEILING))
            if missing := [slot.name for slot in own if not self.folder.finished(slot)]:
                raise Failure(f"{harness} has not played {len(missing)} games, such as {missing[0]}.")
        with locked(self.folder.path):
            check_room(self.folder.path, self.folder.manifest)  # Another command may have come first.
            with self.folder.in_use():
                refer(self.design, self.folder)
            try:
                tally = play_missing(self.experiment, self.folder, workers, scheduler, models, progress, warn)
            finally:
                keep(self.design, self.folder)
            return replace(publish_bench(self.folder), tally=tally)


def benches_of(designs: Sequence[BenchDesign], out: str | Path | None, dry_run: bool = False) -> list[Bench]:
    """A bench for each candidate. With several, `out` is for their ranking, and has a folder for each.

    Raises:
        BadInput: A seat or a setting is wrong, or `out` holds the results of something else.
    """
    if len(designs) == 1:
        return [Bench(designs[0], out, dry_run)]
    if not dry_run:  # Floors that the suite does not name are found once for all.
        suite = with_floors(designs[0].suite, designs[0].families)
        designs = [each.model_copy(update={"suite": suite}) for each in designs]
    benches = [Bench(each, None, dry_run) for each in designs]
    if out:
        check_for_ranking(folder := Path(out).expanduser())
        for each in benches:
            each.folder.path = folder / each.folder.path.name
    return benches


def holds_bench(folder: Folder) -> bool:
    """Whether a sweep's folder is that of a bench."""
    return "suite" in folder.manifest.versions


def publish_bench(folder: Folder) -> BenchResult:
    """Write a bench's results.csv and report.html, and return its result.

    Raises:
        BadInput: The folder's manifest is damaged, or is of other scenarios than this coplay has.
        Failure: Some games failed or are unplayed. A score without them would not compare.
    """
    from coplay.experiments.publish import write_results  # Matplotlib is slow to load.
    from coplay.reports.page import write_page
    from coplay.suite.report import bench_page

    games, result = read_bench(folder, write_results(folder))
    write_page(*bench_page(games, result), folder.path)
    return result


def design_of(folder: Folder) -> BenchDesign:
    """The settings that a bench's folder keeps. No code that they name is loaded. Raises BadInput."""
    where = folder.path / MANIFEST
    try:
        table = {"suite": "v1"} | tomllib.loads(folder.manifest.experiment)
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{where}: experiment: {error}. Put back the file that the bench wrote.") from None
    if isinstance(table["suite"], str) and table["suite"] not in shipped_suites():
        # Loading a suite's file would import the code that it names.
        raise BadInput(f"{where}: this coplay has no suite {table['suite']!r:.60}. Upgrade it.")
    design = validate(BenchDesign, table, where)
    if {each.name for each in design.scenarios} != {cell.world for cell in folder.manifest.conditions}:
        raise BadInput(
            f"{where}: it has other scenarios than this coplay. Open it with the one that played it."
        )
    return design


def read_bench(folder: Folder, results: "Results") -> tuple[BenchGames, BenchResult]:
    """The games and the result of the bench whose folder gave `results`. Raises as `publish_bench` does."""
    from coplay.reports.page import warnings_of

    design = design_of(folder)
    if results.failed or results.unplayed:
        listed = "".join(f"\n  {game}: {cause}" for game, cause in results.failures[:_MOST_FAILURES])
        raise Failure(
            f"{results.failed} games failed and {results.unplayed} are unplayed, so there is no score. "
            f"{folder.path / 'results.csv'} lists them. Run the bench again to play them.{listed}"
        )
    games = BenchGames(design, folder)
    result = games.result()
    warnings = (*warnings_of(results), *cautions(result), *unadmitted(games))
    return games, replace(result, citation=citation(design, result), warnings=warnings)
