"""The folder of a sweep, a bench or a study, opened for reading."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from coplay.errors import BadInput
from coplay.experiments.folder import MANIFEST, Folder
from coplay.experiments.publish import read_results
from coplay.experiments.reuse import check_for_ranking
from coplay.experiments.sweep import opened
from coplay.experiments.table import RESULTS_CSV, GameRows, read_frame
from coplay.measures.statistics import Estimate
from coplay.reports.blocks import Tile, interval, number
from coplay.reports.notebook import results_as_html
from coplay.reports.ranking import difference_of
from coplay.reports.results import Results
from coplay.reports.summary import summary_text
from coplay.reports.two_folders import Comparison, NamedResults, write_comparison
from coplay.studies.database import holds_study
from coplay.studies.publish import Publisher
from coplay.studies.store import Store
from coplay.suite.design import CEILING, FLOOR
from coplay.suite.ranking import entry_of
from coplay.suite.run import holds_bench, read_bench
from coplay.suite.scores import BenchResult
from coplay.suite.wording import points

if TYPE_CHECKING:
    from pandas import DataFrame


class SavedResults:
    """The games in a folder, as they were when it was opened. In a notebook it shows as its main chart."""

    folder: Path
    """It holds report.html, results.csv and the recordings."""
    kind: str
    """`sweep`, `bench` or `study`."""

    def __init__(
        self, folder: Path, kind: str, scores: Results, rows: GameRows, games: Folder | None = None
    ) -> None:
        self.folder, self.kind, self.scores, self._rows, self._games = folder, kind, scores, rows, games

    def to_pandas(self) -> "DataFrame":
        """The rows of results.csv, one for each game. Each `recording` is a path inside `folder`.

        Raises:
            ImportError: pandas is not installed.
        """
        levels = list(self.scores.factors)
        if (
            self.kind != "study"
            and not self.scores.played
            and not self.scores.failed
            and (self.folder / RESULTS_CSV).is_file()
        ):
            return read_frame(self.folder / RESULTS_CSV, levels)  # It was shared without its recordings.
        return self._rows.to_pandas(levels)

    @property
    def failures(self) -> list[tuple[str, str]]:
        """The first 50 games of a sweep that failed, each with its cause."""
        return self.scores.failures

    @cached_property
    def bench(self) -> BenchResult | None:
        """A bench's score, as `coplay.bench` returns it. None for other folders and an unfinished bench."""
        if not self._games or self.kind != "bench" or self.scores.failed or self.scores.unplayed:
            return None
        return replace(read_bench(self._games, self.scores)[1], tally=self.scores.tally)

    def compare(self, other: "SavedResults | str | Path", out: str | Path | None = None) -> Comparison:
        """Compare these scores with another folder's, as `coplay report --against` does.

        Args:
            other: The results that serve as the control, or their folder.
            out: Where the comparison's report goes. By default, `against-OTHER` inside `folder`.

        Returns:
            The differences, in each condition that both have and pooled.

        Raises:
            BadInput: They share no condition, or `out` holds other results or cannot be written to.
        """
        other = other if isinstance(other, SavedResults) else open_results(other)
        paths = self.folder.resolve(), other.folder.resolve()
        names = [path.name for path in paths]
        if names[0] == names[1]:
            names = [str(self.folder), str(other.folder)]
        folder = Path(out or self.folder / f"against-{paths[1].name}")
        check_free(folder)
        lead = _bench_tiles(self.bench, other.bench, names) if self.bench and other.bench else []
        own, theirs = map(NamedResults, names, (self._own_games(), other._own_games()))
        return write_comparison(own, theirs, folder, lead)

    def _own_games(self) -> Results:
        """Less a bench's floors and ceilings, of which one folder may have recordings and another none."""
        own = [
            each for each in self.scores.groups if self.kind != "bench" or each.team not in (FLOOR, CEILING)
        ]
        return replace(self.scores, groups=own)

    def __repr__(self) -> str:
        lines = self.bench.citation if self.bench else summary_text(self.scores)
        return f"The {self.kind} in {self.folder}\n{lines}"

    def _repr_html_(self) -> str:
        return self.bench._repr_html_() if self.bench else results_as_html(self.scores, self.folder)


def check_free(folder: Path) -> None:
    """Raises BadInput if a page that is written there would replace the report of some results."""
    check_for_ranking(folder)
    if holds_study(folder):
        raise BadInput(f"{folder}: it holds a study, with a report of its own. Give --out another folder.")


def _bench_tiles(own: BenchResult, other: BenchResult, names: Sequence[str]) -> list[Tile]:
    """Each one's score on the suite's scale, and the first minus the second where the two compare."""
    if own.score is None or other.score is None:
        return []
    entries = list(map(entry_of, (own, other), names))
    tiles = [
        Tile(f"Bench score of {each.name}", points(each.score.value), _note(each.score)) for each in entries
    ]
    if own.fingerprint != other.fingerprint:
        return [*tiles, Tile("Difference", "none", "their fingerprints differ")]
    gain, _, paired = difference_of(entries[0], entries[1])
    note = f"{_note(gain)}, {'paired by seed' if paired else 'unpaired'}"
    return [*tiles, Tile("Difference", number(gain.value, sign=True), note)]


def _note(estimate: Estimate) -> str:
    return (
        f"{f'95% interval {bounds}' if (bounds := interval(estimate)) else 'no interval'}, n = {estimate.n}"
    )


def open_results(folder: str | Path) -> SavedResults:
    """Open the folder of a sweep, a bench or a study, finished or not. Nothing in it is changed.

    Args:
        folder: The folder, or its results.csv or report.html.

    Returns:
        The games that it holds now.

    Raises:
        BadInput: It is no such folder, or is damaged.
    """
    path = Path(folder).expanduser()
    path = path.parent if path.name in (RESULTS_CSV, "report.html", MANIFEST) else path
    if holds_study(path):
        with closing(Store(path)) as store:
            return SavedResults(path, "study", *Publisher(store).read())
    if not (path / MANIFEST).is_file():
        cause = "it holds no sweep, bench or study" if path.is_dir() else "there is no such folder"
        raise BadInput(f"{path}: {cause}. Give the folder that has report.html in it.")
    games = opened(path)
    return SavedResults(path, "bench" if holds_bench(games) else "sweep", *read_results(games), games)
