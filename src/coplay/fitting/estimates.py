"""What can be read straight from a tally: gaps, habits, reaction, and the spread between players."""

from collections.abc import Sequence
from math import log, sqrt
from statistics import fmean, variance
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import ndtr, ndtri

from coplay.fitting.tally import Interval, PlayTally, total
from coplay.human_input.proxy.limits import GAPS, HABITS

Floats = NDArray[np.float64]

_GUESS: dict[str, float] = {
    **dict.fromkeys(map(str, GAPS), 0.3),
    "reaction": 0.3,
    "caution": 1.0,
    "jitter": 0.5,
    "lapses": 0.03,
    "lapse": 1.0,
    "waits": 0.05,
    "wait": 1.5,
}
"""Where the search starts, and what a setting falls back to if the games say nothing of it. The last two are
the share and length of the waits in gaps that had no clear purpose. They only keep those out of the rest."""
_GUESS_WEIGHT = 1.0
_OUTLIERS = 1e-5
_WITHIN_TICK = (np.arange(4) + 0.5) / 4
_QUANTILES = ndtri((np.arange(16) + 0.5) / 16)
_LONG_MS = 1000
_LAPSED_MS = 1500
_AWAY_MS = 10_000
_FEWEST_PLAYERS = 4


def direct_estimates(tally: PlayTally) -> dict[str, Any]:
    """Settings by name, with times in seconds."""
    habits: dict[str, float] = {
        habit: tally.gave_in[habit] / max(tally.tempted[habit], 1) for habit in HABITS
    }
    return {**_timing(tally), **habits, "hands_over": tally.free_handovers > tally.dishes / 2}


def _timing(tally: PlayTally) -> dict[str, float]:
    """The most likely gaps: each is log-normal, plus at times an exponential lapse, and rounded to ticks."""
    names = list(_GUESS)
    rows = [
        (names.index(each.kind), each.crowded, _interruption(each), each.tick_ms, each.ticks, count)
        for each, count in tally.intervals.items()
    ]
    rows += [(names.index("reaction"), False, 0, *key, count) for key, count in tally.reactions.items()]
    kind, near, interruption, tick_ms, ticks, counts = np.array(rows).T
    guess = np.log(list(_GUESS.values()))

    def cost(logs: Floats) -> float:
        value = dict(zip(names, np.exp(logs), strict=True))
        median = np.exp(logs)[kind] * value["caution"] ** near
        share = np.array([0, value["lapses"], value["waits"]])[interruption]
        length = np.array([1, value["lapse"], value["wait"]])[interruption]

        def at_most(limit: NDArray[np.int64]) -> Floats:
            seconds = (limit[:, None] + _WITHIN_TICK) * tick_ms[:, None] / 1000
            plain = ndtr(np.log(seconds / median[:, None]) / value["jitter"]).mean(axis=1)
            spare = seconds[:, :, None] - median[:, None, None] * np.exp(value["jitter"] * _QUANTILES)
            lapsed = 1 - np.exp(-spare.clip(0) / length[:, None, None]).mean(axis=(1, 2))
            return np.where(limit > 0, (1 - share) * plain + share * lapsed, 0.0)

        likelihood = counts @ np.log(at_most(ticks) - at_most(ticks - 1) + _OUTLIERS)
        return float((_GUESS_WEIGHT * np.square(logs - guess).sum() - likelihood) / counts.sum())

    highest = {"jitter": 2.0, "lapses": 0.9, "waits": 0.9, "caution": 10.0}
    bounds = [(log(0.001 if name == "lapses" else 0.01), log(highest.get(name, 60))) for name in names]
    best = minimize(cost, guess, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-12, "gtol": 1e-7})
    return {name: float(np.exp(x)) for name, x in zip(names, best.x, strict=True) if "wait" not in name}


def _interruption(interval: Interval) -> int:
    """What may lengthen this gap: 0 nothing, 1 a lapse, 2 a lapse or a wait."""
    return 0 if interval.kind == "gap_repeat" else 1 if interval.purposeful else 2


def spread_between(players: Sequence[PlayTally]) -> dict[str, float]:
    """The standard deviations of the logarithms, less what chance alone would show. Empty for too few."""
    players = [player for player in players if player.intervals]
    if len(players) < _FEWEST_PLAYERS:
        return {}
    everybody = total(players)
    usual = {kind: _mean_gap(everybody, kind) for kind in GAPS}
    slowness = []
    for player in players:
        counts = {kind: sum(n for each, n in player.intervals.items() if each.kind == kind) for kind in GAPS}
        taken = sum(n * _mean_gap(player, kind) for kind, n in counts.items())
        slowness.append(log(taken / sum(n * usual[kind] for kind, n in counts.items())))
    spread = {"slowness": sqrt(variance(slowness))}
    spread["lapses"] = _spread_of_shares([_long_gaps(player) for player in players])
    for habit in HABITS:
        spread[habit] = _spread_of_shares([(each.gave_in[habit], each.tempted[habit]) for each in players])
    return {name: round(min(sigma, 3), 2) for name, sigma in spread.items()}


def _mean_gap(tally: PlayTally, kind: str) -> float:
    """In milliseconds, with the long ones cut short, so that lapses and waits count for little."""
    gaps = [(min(i.ticks * i.tick_ms, _LONG_MS), n) for i, n in tally.intervals.items() if i.kind == kind]
    return sum(length * n for length, n in gaps) / max(sum(n for _, n in gaps), 1)


def overruns(tally: PlayTally) -> list[float]:
    """The seconds by which long gaps that were no waits ran over, which is about the length of a lapse."""
    lengths = [gap.ticks * gap.tick_ms for gap in tally.intervals.elements() if _interruption(gap) == 1]
    return [(min(length, _AWAY_MS) - _LAPSED_MS) / 1000 for length in lengths if length > _LAPSED_MS]


def _long_gaps(tally: PlayTally) -> tuple[int, int]:
    gaps = [(i.ticks * i.tick_ms, n) for i, n in tally.intervals.items() if _interruption(i) == 1]
    return sum(n for length, n in gaps if length > _LONG_MS), sum(n for _, n in gaps)


def _spread_of_shares(shares: Sequence[tuple[int, int]]) -> float:
    """From each player's hits and tries: the log-normal spread that has the same coefficient of variation."""
    shares = [(hits, tries) for hits, tries in shares if tries > 1]
    if len(shares) < _FEWEST_PLAYERS or not (mean := fmean(hits / tries for hits, tries in shares)):
        return 0.0
    by_chance = fmean(mean * (1 - mean) / tries for _, tries in shares)
    between = max(variance(hits / tries for hits, tries in shares) - by_chance, 0)
    return sqrt(log(1 + between / mean**2))
