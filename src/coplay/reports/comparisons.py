"""What is compared with what: the axis, the lines along it, their controls and latency budgets."""

import math
import re
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from coplay.measures.statistics import Estimate, latency_budget
from coplay.reports.results import Group, Results

MOST_LINES = 7


class Axis(NamedTuple):
    key: str | None
    """The varied setting along it. With none, it runs over the teams."""
    levels: list[str]
    places: list[float] | None
    """Where each level lies, if they are all different numbers or times."""
    timed: bool = False

    @property
    def is_latency(self) -> bool:
        return self.timed and (self.key or "").endswith("latency")

    @property
    def words(self) -> str:
        return re.sub(r"^seat(\d+)", r"seat \1", self.key or "team").replace("_", " ").replace(".", " ")

    def level_of(self, group: Group) -> str | None:
        return group.levels[self.key] if self.key else group.team


class Series(NamedTuple):
    """Conditions that differ only along the axis. One that the axis does not change has the level None."""

    name: str
    groups: dict[str | None, Group]


class Facet(NamedTuple):
    title: str
    lines: list[Series]


class LatencyBudget(NamedTuple):
    panel: str
    line: str
    gain: Estimate
    """Over the control, at the least latency."""
    seconds: Estimate
    least: str
    most: float

    def time(self, seconds: float) -> str:
        return f"{seconds:.1f} s" if math.isfinite(seconds) else f"over {self.most:g} s"

    @property
    def bounds(self) -> str:
        """Its interval in words, if it has one."""
        _, low, high, _ = self.seconds
        if low is None or high is None or math.isinf(low):
            return ""
        return f"{low:.1f} to {self.time(high)}"


def label(results: Results, group: Group) -> str:
    """The condition in words, without what all conditions share."""
    several = len(results.worlds) > 1
    return " · ".join([*([group.world] if several else []), group.team, *level_words(results, group.levels)])


def axis_of(results: Results) -> Axis:
    """Latency if it is varied, else the first setting that has numbers or times, else the first."""
    axes = [_axis(key, levels) for key, levels in results.factors.items() if len(levels) > 1]
    axes.sort(key=lambda axis: (not axis.is_latency, axis.places is None))
    return axes[0] if axes else Axis(None, list(dict.fromkeys(group.team for group in results.groups)), None)


def panels_of(results: Results, axis: Axis) -> list[Facet]:
    """One for each world, and for each mix of the other settings where a panel would have too many lines."""

    def others(group: Group) -> dict[str, str | None]:
        return {key: level for key, level in group.levels.items() if key != axis.key}

    groups = results.played
    split = len({(group.team, *others(group).values()) for group in groups}) > MOST_LINES
    panels: dict[str, dict[str, Series]] = {}
    # Under a split, a condition that a setting does not change belongs in the panel of each of its levels.
    fullest = max((len(level_words(results, others(group))) for group in groups), default=0)
    mixes = [others(group) for group in groups if len(level_words(results, others(group))) == fullest]
    mixes = list({tuple(mix.values()): mix for mix in mixes}.values()) if split else [{}]
    for mix in mixes:
        for group in groups:
            if split and not _agrees(others(group), mix):
                continue
            title = " · ".join([group.world, *level_words(results, mix)])
            words = [
                *([group.team] if axis.key else []),
                *([] if split else level_words(results, others(group))),
            ]
            name = " · ".join(words)
            line = panels.setdefault(title, {}).setdefault(name, Series(name, {}))
            line.groups[axis.level_of(group)] = group
    return [Facet(title, list(lines.values())) for title, lines in panels.items()]


def control_of(results: Results, group: Group) -> Group | None:
    """The control team under the same settings."""
    return None if group.team == results.control else results.find(group.world, results.control, group.levels)


def first_levels(results: Results) -> dict[str, str | None]:
    """The first level of each setting: for latency, the least."""
    return {key: _axis(key, levels).levels[0] for key, levels in results.factors.items()}


def first_of(results: Results, group: Group, key: str) -> Group | None:
    """The same team at the first level of one setting: for latency, at the least."""
    first = _axis(key, results.factors[key]).levels[0]
    if group.levels[key] in (None, first):
        return None
    return results.find(group.world, group.team, group.levels | {key: first})


def budgets_of(results: Results, axis: Axis, panels: list[Facet]) -> list[LatencyBudget]:
    """For each line along a latency axis that has a control which latency does not touch."""
    budgets = []
    for panel in panels if axis.is_latency and axis.places else ():
        for line in panel.lines:
            places = zip(axis.levels, axis.places or (), strict=True)
            points = [(level, place, line.groups[level]) for level, place in places if level in line.groups]
            control = control_of(results, points[0][2]) if len(points) > 1 else None
            if control is None or axis.level_of(control) is not None:
                continue
            levels, latencies, groups = zip(*points, strict=True)
            scores = [group.sample("score") for group in groups]
            seconds = latency_budget(latencies, scores, control.sample("score"))
            if all(group.distinct == 1 for group in (*groups, control)):
                seconds = seconds.bare()
            gain = groups[0].minus(control, "score")
            budgets.append(LatencyBudget(panel.title, line.name, gain, seconds, levels[0], latencies[-1]))
    return budgets


def _axis(key: str, levels: Mapping[str, float | None]) -> Axis:
    timed = None not in levels.values()
    places = [seconds if timed else _number(level) for level, seconds in levels.items()]
    known = sorted((place, level) for place, level in zip(places, levels, strict=True) if place is not None)
    # Jitter at an equal mean has times that differ only by rounding.
    apart = all(high - low > 0.02 * abs(high) for (low, _), (high, _) in pairwise(known))
    if len(known) < len(levels) or not apart:
        return Axis(key, list(levels), None)
    return Axis(key, [level for _, level in known], [place for place, _ in known], timed)


def _number(text: str) -> float | None:
    try:
        return float(text) if math.isfinite(float(text)) else None
    except ValueError:
        return None


def level_words(results: Results, levels: Mapping[str, str | None]) -> list[str]:
    """The levels that tell a condition from others, as in `latency 2s`."""
    return [
        f"{key} {level}"
        for key, level in levels.items()
        if level is not None and len(results.factors[key]) > 1
    ]


def _agrees(levels: Mapping[str, str | None], wanted: Mapping[str, str | None]) -> bool:
    return all(level in (None, wanted[key]) for key, level in levels.items())
