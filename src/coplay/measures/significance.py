"""Standardised effects with their tests, and the correction for making several."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import nctdtrinc, stdtr

from coplay.measures.statistics import LEAST_FOR_INTERVAL


class Effect(NamedTuple):
    """A difference in standard deviations, with its 95% interval and its two-sided p."""

    size: float
    low: float
    high: float
    p: float
    n: int
    """The pairs, or the size of the smaller group."""


def effect(first: ArrayLike, second: ArrayLike) -> Effect | None:
    """Test `first` against `second`.

    Args:
        first: One sample. NaN is a missing value.
        second: The other, aligned with it.

    Returns:
        If they share positions, a paired t test, with the mean difference over the differences' standard
        deviation (d_z). If not, Welch's test, with the difference over the root of the mean variance. Both
        sizes have Hedges' correction. None for too few values, or for values with no spread.
    """
    difference, n, _, error, freedom, spread = t_test(first, second)
    if error is None:
        return None
    t, per_t = difference / error, error / spread
    low, high = (float(nctdtrinc(freedom, share, t)) * per_t for share in (0.975, 0.025))
    size = t * per_t * (1 - 3 / (4 * freedom - 1))
    return Effect(size, low, high, 2 * float(stdtr(freedom, -abs(t))), n)


class TTest(NamedTuple):
    difference: float
    n: int
    paired: bool
    error: float | None = None
    """The difference's standard error. None for too few values, or for values with no spread."""
    freedom: float = 0.0
    spread: float = 0.0


def t_test(first: ArrayLike, second: ArrayLike) -> TTest:
    """The difference of two aligned samples: paired on the positions that they share, or else Welch's."""
    one, other = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    paired = not np.isnan(one - other).all()
    samples = [each[~np.isnan(each)] for each in ([one - other] if paired else [one, other])]
    n = min(map(len, samples))
    difference = float(samples[0].mean() - sum(each.mean() for each in samples[1:])) if n else math.nan
    if n < LEAST_FOR_INTERVAL:
        return TTest(difference, n, paired)
    variances = [float(each.var(ddof=1)) for each in samples]
    if (spread := math.sqrt(sum(variances) / len(samples))) <= 1e-9 * abs(difference):
        return TTest(difference, n, paired)
    errors = [variance / len(each) for variance, each in zip(variances, samples, strict=True)]
    freedom = sum(errors) ** 2 / sum(e**2 / (len(each) - 1) for e, each in zip(errors, samples, strict=True))
    return TTest(difference, n, paired, math.sqrt(sum(errors)), freedom, spread)


def holm(p_values: Sequence[float]) -> list[float]:
    """The p values in the same order, raised by Holm's method for there being so many."""
    adjusted, highest = list(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
    return adjusted
