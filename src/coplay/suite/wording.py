"""A bench's result in words, for its report and for the terminal."""

import math
from collections.abc import Mapping

from coplay.measures.statistics import LEAST_FOR_INTERVAL
from coplay.suite.admission import LEAST_HEADROOM, is_admitted
from coplay.suite.design import BenchDesign
from coplay.suite.scenarios import PLAIN
from coplay.suite.scores import BenchGames, BenchResult

NOTHING = "–"


def points(value: float | None) -> str:
    """A score, to the whole point."""
    return NOTHING if value is None else str(round(value)).replace("-", "−")


def between(low: float | None, high: float | None) -> str:
    return "" if low is None or high is None else f"{points(low)} to {points(high)}"


def over_seeds(seeds: int) -> str:
    return f"Means over n = {seeds} seed{'s' * (seeds != 1)}"


def share(value: float | None) -> str:
    return NOTHING if value is None else f"{value:.2f}"


def budget_words(budget: Mapping[str, float | None]) -> str:
    """A family's latency budget, with its interval."""
    seconds, low, high = budget["seconds"], budget["low"], budget["high"]
    if seconds is None:
        return "no clear gain"
    if math.isinf(seconds):
        return "beyond the curve"
    if low is None or high is None:
        return f"{seconds:.1f} s"
    return f"{seconds:.1f} s ({low:.1f} {'or more' if math.isinf(high) else f'to {high:.1f}'})"


def total_name(result: BenchResult) -> str:
    """What the mean of the families is called. Only that of them all is the suite's score."""
    return "suite" if result.whole else "mean of these"


def citation(design: BenchDesign, result: BenchResult) -> str:
    """One line to paste into a paper."""
    part = "" if result.whole else f", families {' and '.join(result.families) or PLAIN} only"
    interval = f" (95% CI {bounds})" if (bounds := between(result.low, result.high)) else ""
    latency = "" if result.latency_s is None else f" at a median latency of {result.latency_s:g} s"
    found = f"scores {points(result.score)}{interval}"
    if result.score is None:
        found = f"has a plain share of {share(result.plain_share)}"
    seeds = f"seeds {design.seed} to {design.seed + design.seeds - 1}"
    through = f" through {result.harness}" if result.harness else ""
    if result.harness and design.latency != "measured":
        latency = f" at an assumed latency of {design.latency}"
    slow = f" It could not have kept up in real time: {result.too_slow_share or 0:.0%} of its ticks overran."
    return (
        f"{design.title} {found}{latency} on coplay bench {result.suite}{through} "
        f"(fingerprint {result.fingerprint}, {seeds}{part}).{'' if result.kept_up else slow}"
    )


def cautions(result: BenchResult) -> list[str]:
    """What a reader must know before believing the score."""
    rough = f"With fewer than {LEAST_FOR_INTERVAL} seeds the score is rough, and has no interval."
    harness = f"The answers came through {result.harness}, a harness, which may remember earlier prompts."
    return [rough] * (result.seeds < LEAST_FOR_INTERVAL) + [harness] * bool(result.harness)


def unadmitted(games: BenchGames) -> list[str]:
    """A caution for the scenarios in which, on these seeds, thinking has too little to add."""
    scores = {each.name: games.score([each]) for each in games.scored}
    names = ", ".join(name for name, each in scores.items() if not is_admitted(each.floor, each.ceiling))
    cause = f"the ceiling is less than {LEAST_HEADROOM:.0%} above the floor, so the score there means little"
    return [f"On these seeds {names} would not be admitted: {cause}."] if names else []
