"""From the game scores in a bench's folder to the suite's scale, with intervals from a paired bootstrap."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import fmean, median
from typing import TYPE_CHECKING, Any

import numpy as np

from coplay.experiments.folder import Folder, SavedCondition, Slot, read_manifest
from coplay.experiments.table import RESULTS_CSV, read_frame
from coplay.files.settings import milliseconds
from coplay.match.recording import read_header
from coplay.match.seat import only_plans
from coplay.measures.cpu import TOO_SLOW
from coplay.measures.statistics import Estimate, Floats, bootstrap, latency_budget
from coplay.reports.tally import Tally
from coplay.suite.admission import LEAST_HEADROOM
from coplay.suite.design import CANDIDATE, CEILING, FLOOR, VARIED, BenchDesign
from coplay.suite.scenarios import PLAIN, Scenario

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class FamilyScore:
    """The score of a family or a scenario with its 95% interval, and the mean game scores behind it."""

    score: float
    low: float | None
    high: float | None
    floor: float
    ceiling: float


@dataclass(frozen=True)
class BenchResult:
    """What a bench found. Scores run from the floor, 0, to the ceiling, 100, and are not clipped."""

    suite: str
    fingerprint: str
    seat: str
    score: float | None
    """The mean of the families that were played. None if only `plain` was."""
    low: float | None
    high: float | None
    """The 95% interval. None with fewer than 5 seeds."""
    plain_share: float | None
    """Where nothing is hidden, the candidate's share of the fast mind's score."""
    families: dict[str, FamilyScore]
    fact_accuracy: float | None
    """The share of the hidden facts that it held to be true. None if it makes no plans."""
    latency_s: float | None
    """The median time that a thought took."""
    seeds: int
    varied: list[dict[str, Any]]
    """For each latency of a curve or point of a map: its options, `score`, `low`, `high`, `families`."""
    budgets: dict[str, dict[str, float | None]]
    """With a curve, the `seconds`, `low` and `high` of the latency at which half of each family's score is
    gone. `seconds` is None if there is no clear gain, and infinite if half is left at the last latency."""
    folder: Path
    """It holds report.html, results.csv and the recordings."""
    name: str = ""
    """What its reports call the candidate."""
    by_seed: dict[int, float] = field(default_factory=dict)
    """The score on each seed, for paired comparisons. Their mean is `score`."""
    cost_usd_a_game: float | None = None
    """None unless a model with a known price played."""
    privileged: bool = False
    """Whether the candidate was handed the hidden facts, as the oracle is."""
    whole: bool = True
    """Whether the families that were played are those of the suite's score."""
    too_slow_share: float | None = None
    """The share of ticks in which the candidate's own code took longer than the tick, free of charge."""
    harness: str | None = None
    """The outside program that played the candidate's games, if one did."""
    citation: str = ""
    """A line to paste into a paper."""
    warnings: tuple[str, ...] = ()
    """What a reader must know before believing the score."""
    tally: Tally | None = field(default=None, compare=False)
    """How many games this run `played` and `reused`. None for a folder that is only opened."""

    @property
    def kept_up(self) -> bool:
        """Whether the candidate could have played so in real time."""
        return (self.too_slow_share or 0) <= TOO_SLOW

    def to_json(self) -> str:
        """One line. A latency budget that is beyond the curve's end is null, as JSON has no infinity."""
        data = asdict(self) | {"folder": str(self.folder), "kept_up": self.kept_up}
        data |= self.tally._asdict() if self.tally else {}
        del data["citation"], data["tally"]
        if not self.varied:
            del data["varied"], data["budgets"]
        return json.dumps(json.loads(json.dumps(data), parse_constant=lambda name: None))

    def to_pandas(self) -> "DataFrame":
        """The rows of results.csv, one for each game. Raises ImportError if pandas is not installed."""
        return read_frame(self.folder / RESULTS_CSV, read_manifest(self.folder).factors)

    def _repr_html_(self) -> str:
        from coplay.reports.notebook import chart_as_html  # Matplotlib is slow to load.

        chart = self.folder / "charts" / "families.svg"
        svg = chart.read_text("utf-8") if chart.is_file() else ""
        return chart_as_html(svg, [self.citation, str(self.tally or "")], self.warnings, self.folder)


class BenchGames:
    """The games of a finished bench. Each array has a row for each seed and a column for each scenario."""

    def __init__(self, design: BenchDesign, folder: Folder) -> None:
        self.design, self.folder = design, folder
        self.scored = [each for each in design.scenarios if each.family != PLAIN]
        self.plain = [each for each in design.scenarios if each.family == PLAIN]
        self.families: dict[str, list[Scenario]] = {
            family: [each for each in self.scored if each.family == family]
            for family in dict.fromkeys(each.family for each in self.scored)
        }
        self._results: dict[tuple[Any, ...], list[dict[str, Any]]] = {}
        named = {each.name: each for each in design.scenarios}
        for cell in folder.manifest.conditions:
            games = [self._game(Slot(cell, seed), named[cell.world]) for seed in folder.manifest.seed_list]
            self._results[cell.world, cell.team] = games
            if design.vary and None not in (levels := [cell.levels[name] for name in design.vary]):
                self._results[cell.world, VARIED, *levels] = games

    @cached_property
    def settings(self) -> Mapping[str, Any]:
        """The candidate's, as its first recording has them. No code that the folder names is loaded."""
        first, manifest = self.design.scenarios[0], self.folder.manifest
        seats = read_header(self.folder.recording(Slot(self._cell(first), manifest.seed_list[0]))).seats
        return seats[first.candidate_among(len(seats))].settings

    def _cell(self, scenario: Scenario) -> SavedCondition:
        cells = self.folder.manifest.conditions
        return next(each for each in cells if (each.world, each.team) == (scenario.name, CANDIDATE))

    def _game(self, slot: Slot, scenario: Scenario) -> dict[str, Any]:
        """The game's score, and the measures of the seat that is being scored."""
        if not (digest := self.folder.digest(slot)):
            return {"score": self.folder.references[slot.name].score}
        result = digest["result"]
        return {**result["seats"][scenario.candidate_among(len(result["seats"]))], "score": result["score"]}

    def points(
        self, scenarios: Sequence[Scenario], team: str, levels: Mapping[str, str] | None = None
    ) -> Floats:
        """The game scores of a team."""
        columns = (self._results[each.name, team, *(levels or {}).values()] for each in scenarios)
        return np.array([[game["score"] for game in column] for column in columns], dtype=float).T

    def score(self, scenarios: Sequence[Scenario], levels: Mapping[str, str] | None = None) -> FamilyScore:
        """The candidate's score over these scenarios, with each family weighing the same."""
        floor, ceiling = self.points(scenarios, FLOOR), self.points(scenarios, CEILING)
        own = self.points(scenarios, VARIED if levels else CANDIDATE, levels)
        found = scaled_score(own, floor, ceiling, [each.family for each in scenarios])
        return FamilyScore(
            found.value or 0.0, found.low, found.high, float(floor.mean()), float(ceiling.mean())
        )

    def budget(self, scenarios: Sequence[Scenario]) -> Estimate:
        """The latency at which half of the score at the curve's first latency is gone."""
        floor = self.points(scenarios, FLOOR)
        headroom = scale_of(floor.mean(axis=0), self.points(scenarios, CEILING).mean(axis=0))
        curve = self.curve()
        gains = [
            ((self.points(scenarios, VARIED, {"latency": level}) - floor) / headroom).mean(axis=1)
            for level in curve
        ]
        return latency_budget(list(curve.values()), gains, np.zeros(len(floor)))

    def curve(self) -> dict[str, float]:
        """If latency alone is varied: its levels with their seconds, rising."""
        levels = self.folder.manifest.factors["latency"] if list(self.design.vary) == ["latency"] else {}
        timed = ((level, seconds) for level, seconds in levels.items() if seconds is not None)
        return dict(sorted(timed, key=lambda pair: pair[1]))

    def measured(self, scenarios: Sequence[Scenario], name: str) -> list[float]:
        """A measure of the candidate's seat, from each game that has it."""
        games = (game for each in scenarios for game in self._results[each.name, CANDIDATE])
        return [game[name] for game in games if game.get(name) is not None]

    def losses(self, scenario: Scenario) -> list[tuple[Slot, Mapping[str, Any] | None]]:
        """Each of the candidate's games, with its `Losses.summary` if the candidate is an agent."""
        cell = self._cell(scenario)
        slots = [Slot(cell, seed) for seed in self.folder.manifest.seed_list]
        seats = ((self.folder.digest(slot) or {})["details"]["seats"] for slot in slots)
        return [
            (slot, each[scenario.candidate_among(len(each))].get("losses"))
            for slot, each in zip(slots, seats, strict=True)
        ]

    def fact_accuracy(self, scenarios: Sequence[Scenario]) -> float | None:
        """The mean of the scenarios' means. An oracle's is its setting.

        An architecture that never steers by a hidden fact has none, since it may act on one by its tasks.
        """
        if (given := self.settings).get("privileged"):
            return float(given["accuracy"])
        if not only_plans(given.get("architecture")) and not any(self.measured(self.scored, "fact_accuracy")):
            return None
        means = [fmean(values) for each in scenarios if (values := self.measured([each], "fact_accuracy"))]
        return fmean(means) if means else None

    def result(self) -> BenchResult:
        whole = self.score(self.scored) if self.scored else None
        shares = [
            self.points([each], CANDIDATE).sum() / self.points([each], FLOOR).sum() for each in self.plain
        ]
        return BenchResult(
            suite=self.design.suite.name,
            fingerprint=self.folder.manifest.versions["suite"],
            seat=self.design.seat,
            score=whole.score if whole else None,
            low=whole.low if whole else None,
            high=whole.high if whole else None,
            plain_share=fmean(shares) if shares else None,
            families={name: self.score(each) for name, each in self.families.items()},
            fact_accuracy=self.fact_accuracy(self.scored),
            latency_s=self._latency(),
            seeds=self.design.seeds,
            varied=[self._at(point) for point in self.design.points] if self.scored else [],
            budgets={
                name: dict(zip(("seconds", "low", "high"), self.budget(each), strict=False))
                for name, each in self.families.items()
                if self.curve()
            },
            folder=self.folder.path,
            name=self.design.title,
            by_seed=self._by_seed() if whole else {},
            cost_usd_a_game=fmean(costs)
            if (costs := self.measured(self.design.scenarios, "cost_usd"))
            else None,
            privileged=bool(self.settings.get("privileged")),
            whole=set(self.families) == set(self.design.suite.scored_families),
            too_slow_share=fmean(slow)
            if (slow := self.measured(self.design.scenarios, "too_slow_share"))
            else None,
            harness=self.folder.manifest.harness,
        )

    def _by_seed(self) -> dict[int, float]:
        own, floor, ceiling = (self.points(self.scored, team) for team in (CANDIDATE, FLOOR, CEILING))
        shares = (own - floor) / scale_of(floor.mean(axis=0), ceiling.mean(axis=0))
        scores = 100 * shares @ weights_of([each.family for each in self.scored])
        return dict(zip(self.folder.manifest.seed_list, map(float, scores), strict=True))

    def _at(self, point: Mapping[str, str]) -> dict[str, Any]:
        whole = self.score(self.scored, point)
        families = {name: self.score(each, point).score for name, each in self.families.items()}
        return {**point, "score": whole.score, "low": whole.low, "high": whole.high, "families": families}

    def _latency(self) -> float | None:
        if (given := self.settings).get("privileged"):
            return milliseconds(given["latency"]) / 1000
        latencies = self.measured(self.scored or self.plain, "latency_p50_s")
        return median(latencies) if latencies else None


def scale_of(floor: Floats, ceiling: Floats) -> Floats:
    """The game points that are worth 100, from mean game scores.

    On few seeds a ceiling may come close to its floor by luck, which would magnify that scenario without
    bound. So the scale is at least half of the headroom that admission asks for.
    """
    return np.asarray(np.maximum(ceiling - floor, np.maximum(LEAST_HEADROOM / 2 * np.abs(floor), 1)))


def weights_of(families: Sequence[str]) -> Floats:
    """Each scenario's weight in the score, given its family."""
    return np.array([1 / list(families).count(each) / len(set(families)) for each in families])


def scaled_score(own: Floats, floor: Floats, ceiling: Floats, families: Sequence[str]) -> Estimate:
    """A score on the suite's scale, with an interval from resampling the seeds of all three together.

    Args:
        own: A player's game scores, with a row for each seed and a column for each scenario.
        floor: Those of the floors, on the same seeds.
        ceiling: Those of the ceilings.
        families: The family of each column. Each family weighs the same.
    """
    weights = weights_of(families)

    def score(means: Floats) -> Floats:
        mine, least, most = np.split(means, 3, axis=1)
        return np.asarray(100 * ((mine - least) / scale_of(least, most)) @ weights)

    return bootstrap(np.hstack([own, floor, ceiling]), score)
