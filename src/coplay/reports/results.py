"""What a report is made from: a few numbers for each game, by condition and by seed or participant."""

import math
from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from coplay.measures.details import HORIZON, Digest
from coplay.measures.names import TALK_MEASURES
from coplay.measures.selectors import pick, side_of
from coplay.measures.statistics import Estimate, Floats, difference, mean_interval
from coplay.reports.tally import Tally

FLUENCY = {
    "concurrent_activity": "Concurrent activity (share of ticks)",
    "agents.idle_share": "Agents idle (share of ticks)",
    "people.idle_share": "People idle (share of ticks)",
    "functional_delay_s": "Functional delay (s)",
    "blocked_moves": "Blocked moves",
    "handoffs_constructive": "Constructive handoffs",
    "duplicated_work": "Duplicated work (items)",
    "completion_rate": "Completion rate",
}
_THINKING = (
    "latency_p50_s",
    "latency_p95_s",
    "plan_age_s",
    "planned_share",
    "goal_accuracy",
    "role_accuracy",
)
_DELAYS = ("see_delay_s", "act_delay_s", "say_delay_s")
_AVERAGED = (*_THINKING, *_DELAYS, *TALK_MEASURES, "initiative_entropy", "too_slow_share")
_FATES = ("asked", "applied", "dropped", "failed", "overrun", "overlapped")
_SUMMED = (*(f"thoughts_{fate}" for fate in _FATES), "tokens_in", "tokens_out", "cost_usd")
_MOST_LISTED = 50
_MOST_CAUSES = 8


class Group:
    """The games of one condition. Of each game it keeps only the few measures that get an interval."""

    def __init__(
        self, world: str, team: str, levels: Mapping[str, str | None], units: int, kept: Sequence[str]
    ) -> None:
        self.world, self.team, self.levels = world, team, dict(levels)
        self.games = 0
        self.seats: list[tuple[str, str]] = []
        """Each seat's name and kind."""
        self.abouts: dict[str, str] = {}
        """By the name of a seat's file, what that says of it."""
        self.example: Path | None = None
        self.planners: set[str] = set()
        self.inflated = 0
        """The calls that overlapped while their latency was measured."""
        self.calls: dict[str, list[Sequence[float]]] = {}
        """By model, the fields of each `TimedCall`."""
        self.errors: Counter[str] = Counter()
        self.totals: dict[str, float] = {}
        """Thoughts, tokens and cost over all games and seats, where any was reported."""
        self.time: dict[str, Counter[str]] = {}
        """Ticks by their use, for `agents` and for `people`."""
        self.horizons = np.zeros((HORIZON + 1, 3))
        self._units, self._kept = units, kept
        self._samples: dict[str, tuple[Floats, Floats]] = {}
        self._means: dict[str, tuple[float, int]] = {}
        self._plays = array("Q")

    def add(self, unit: int, digest: Digest, recording: Path) -> None:
        """Count a finished game of the seed or participant with this index."""
        result, seats = digest["result"], digest["details"]["seats"]
        kinds = [seat["kind"] for seat in seats]
        self.games += 1
        self._plays.append(int(digest["details"]["play"], 16) ^ int(result["state_hash"], 16))
        if self.example is None:
            self.example = recording
            self.seats = [(seat["name"], kind) for seat, kind in zip(result["seats"], kinds, strict=True)]
            named = zip(self.seats, seats, strict=True)
            self.abouts = {name.split(",")[0]: seat.get("about") or kind for (name, kind), seat in named}
        for model, calls in digest["details"].get("calls", {}).items():
            self.calls.setdefault(model, []).extend(calls)
        for name in self._kept:
            self.put(name, unit, pick(name, result, kinds))
        for name in _AVERAGED:
            value = pick(name, result, kinds)
            if name == "requests_done" and pick("requests", result, kinds) == 0:
                value = 0  # It stands beside `requests`, so both are means over the same games.
            if value is not None:
                total, count = self._means.get(name, (0, 0))
                self._means[name] = total + value, count + 1
        for measures, seat in zip(result["seats"], seats, strict=True):
            for name in _SUMMED:
                if measures.get(name) is not None:
                    self.totals[name] = self.totals.get(name, 0) + measures[name]
            self.planners.update(seat["planners"])
            if seat.get("latency") == "measured":
                self.inflated += measures.get("thoughts_overlapped") or 0
            for cause, count in seat["errors"].items():
                listed = cause in self.errors or len(self.errors) < _MOST_CAUSES
                self.errors[cause if listed else "other causes"] += count
            self.time.setdefault(side_of(seat["kind"]), Counter()).update(seat["time"])
            if seat["horizons"] and side_of(seat["kind"]) == "agents":
                self.horizons += seat["horizons"]

    def put(self, name: str, unit: int, value: float | None) -> None:
        """Keep any number, such as a questionnaire's. Several for one unit are averaged."""
        if value is not None:
            if name not in self._samples:
                self._samples[name] = np.zeros(self._units), np.zeros(self._units)
            totals, counts = self._samples[name]
            totals[unit] += value
            counts[unit] += 1

    def sample(self, name: str) -> Floats:
        """One value for each unit, or NaN."""
        values = np.full(self._units, math.nan)
        if name in self._samples:
            totals, counts = self._samples[name]
            np.divide(totals, counts, out=values, where=counts > 0)
        return values

    @property
    def distinct(self) -> int:
        """How many of the games differ in an action or in their last state."""
        return len(np.unique(self._plays))

    def mean(self, name: str) -> float | None:
        total, count = self._means.get(name, (0, 0))
        return total / count if count else None

    def games_with(self, name: str) -> int:
        """How many games are behind `mean`."""
        return self._means.get(name, (0, 0))[1]

    def estimate(self, name: str) -> Estimate:
        estimate = mean_interval(self.sample(name))
        return estimate.bare() if self.distinct == 1 else estimate

    def minus(self, other: "Group", name: str) -> Estimate:
        """Paired, unless participants were split between the two so that there is no pair."""
        estimate = difference(self.sample(name), other.sample(name))
        return estimate.bare() if self.distinct == other.distinct == 1 else estimate


@dataclass
class Results:
    title: str
    about: str
    units: int
    """How many seeds or participants there are."""
    factors: Mapping[str, Mapping[str, float | None]]
    """As `Design.timed_levels` gives them."""
    control: str
    """The team that the others are paired with."""
    unit: str = "seed"
    measures: Sequence[str] = ()
    """More to chart and to pair, beside the score: names of measures, or any given to `Group.put`."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """What some of those are called, where the name does not say which way they run."""
    versions: Mapping[str, str] = field(default_factory=dict)
    source: str = ""
    """The settings, in TOML, and the command that runs them."""
    command: str = ""
    paired: bool = True
    """False where each unit meets only one condition."""
    seeds: Sequence[int] = ()
    """The seed of each unit, where the units are seeds."""
    groups: list[Group] = field(default_factory=list)
    worlds: dict[str, dict[str, dict[frozenset[tuple[str, str | None]], Group]]] = field(default_factory=dict)
    """The same groups by world, team and levels."""
    unplayed: int = 0
    failed: int = 0
    failures: list[tuple[str, str]] = field(default_factory=list)
    """The first games that failed, each with its cause."""
    tally: Tally | None = None
    """Of the run that gave these results. A folder that is only opened has none."""

    def group(self, world: str, team: str, levels: Mapping[str, str | None]) -> Group:
        """Add a condition."""
        kept = tuple(dict.fromkeys(("score", *FLUENCY, *self.measures)))
        group = Group(world, team, levels, self.units, kept)
        self.groups.append(group)
        self.worlds.setdefault(world, {}).setdefault(team, {})[frozenset(levels.items())] = group
        return group

    def find(self, world: str, team: str, levels: Mapping[str, str | None]) -> Group | None:
        """That team's games under these levels, leaving aside the settings that change nothing for it."""
        groups = self.worlds[world].get(team, {})
        idle = {key: None for key, level in next(iter(groups), ()) if level is None}
        group = groups.get(frozenset({**levels, **idle}.items()))
        return group if group and group.games else None

    def fail(self, game: str, cause: str) -> None:
        self.failed += 1
        if len(self.failures) < _MOST_LISTED:
            self.failures.append((game, cause))

    @property
    def played(self) -> list[Group]:
        return [group for group in self.groups if group.games]

    @property
    def scored_units(self) -> int:
        """How many seeds or participants have a scored game."""
        return int(np.any([~np.isnan(group.sample("score")) for group in self.groups], axis=0).sum())

    def total(self, name: str) -> float:
        return sum(group.totals.get(name, 0) for group in self.groups)
