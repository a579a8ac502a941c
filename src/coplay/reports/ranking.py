"""Ranks any number of candidates, with their differences paired by seed and corrected for their number."""

import itertools
import math
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from coplay.measures.significance import t_test
from coplay.measures.statistics import Estimate

_LEVEL = 0.05


class Entry(NamedTuple):
    """One row of a ranking."""

    name: str
    score: Estimate
    by_unit: Mapping[Hashable, float]
    """Its score on each seed, or with each participant."""
    parts: Mapping[str, Estimate]
    """Its score in each family or kitchen."""
    latency_s: float | None
    cost_usd: float | None
    """Of one game."""
    folder: Path
    remark: str = ""


class Difference(NamedTuple):
    estimate: Estimate
    """With an interval that holds at once with those of all the other pairs."""
    p: float | None
    paired: bool


class Ranks:
    """The entries from the best down, and the difference of each pair.

    Each difference has a t test, paired on the units that both have, or else Welch's. Bonferroni's
    correction is used, since it gives intervals that agree with its p values.
    """

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = sorted(entries, key=lambda each: -(each.score.value or 0))
        pairs = list(itertools.combinations(range(len(entries)), 2))
        self.differences = {
            (higher, lower): difference_of(self.entries[higher], self.entries[lower], len(pairs))
            for higher, lower in pairs
        }

    def spread(self, place: int) -> tuple[int, int]:
        """The best and the worst rank, from 1, that the clear differences leave open to an entry."""
        leads = [
            (each.estimate.value or 0) * (1 if place == pair[0] else -1)
            for pair, each in self.differences.items()
            if place in pair and each.estimate.clear
        ]
        return 1 + sum(lead < 0 for lead in leads), len(self.entries) - sum(lead > 0 for lead in leads)


def difference_of(first: Entry, second: Entry, comparisons: int = 1) -> Difference:
    """The first minus the second, as one of so many comparisons."""
    units = list(dict.fromkeys([*first.by_unit, *second.by_unit]))
    one, other = (np.array([each.by_unit.get(unit, math.nan) for unit in units]) for each in (first, second))
    test = t_test(one, other)
    if test.error is None:
        return Difference(Estimate(test.difference, n=test.n), None, test.paired)
    reach = test.error * float(stdtrit(test.freedom, 1 - _LEVEL / 2 / comparisons))
    p = min(1.0, comparisons * 2 * float(stdtr(test.freedom, -abs(test.difference) / test.error)))
    return Difference(
        Estimate(test.difference, test.difference - reach, test.difference + reach, test.n), p, test.paired
    )
