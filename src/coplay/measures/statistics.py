"""Means, paired differences and latency budgets, with 95% bootstrap intervals over seeds or participants.

Samples are aligned: position i of each holds the same seed, and NaN stands for a game that is missing.
The resampling is seeded, so the same games always give the same interval.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr, stdtrit

LEAST_FOR_INTERVAL = 5
"""With fewer values, not even their whole range would cover the mean about 95% of the time."""
_RESAMPLES = 2000
_BLOCK = 1 << 17
_TINY = 1e-12

Floats = NDArray[np.float64]


class Estimate(NamedTuple):
    """A value with its 95% interval, if it has one, and the size of its sample."""

    value: float | None
    low: float | None = None
    high: float | None = None
    n: int = 0

    @property
    def clear(self) -> bool:
        """Whether the interval leaves out 0."""
        return self.low is not None and self.high is not None and (self.low > 0 or self.high < 0)

    def bare(self) -> "Estimate":
        """Without the interval, for a sample that is one game over and over."""
        return Estimate(self.value, n=self.n)


def mean_interval(values: ArrayLike) -> Estimate:
    """Estimate a mean.

    Args:
        values: The sample. None and NaN are left out.

    Returns:
        The mean with its interval.
    """
    sample = _present(values)
    return bootstrap(sample, lambda means: means[:, 0]) if len(sample) else Estimate(None)


def paired_difference(first: ArrayLike, second: ArrayLike) -> Estimate:
    """Estimate the mean of `first` minus `second`.

    Args:
        first: One sample.
        second: The other, aligned with it. Only positions that both have are used.

    Returns:
        The difference with its interval.
    """
    return mean_interval(np.asarray(first, dtype=float) - np.asarray(second, dtype=float))


def unpaired_difference(first: ArrayLike, second: ArrayLike) -> Estimate:
    """Estimate the difference between the means of two separate groups.

    Args:
        first: One group.
        second: The group whose mean is subtracted.

    Returns:
        The difference with its interval. `n` is the size of the smaller group.
    """
    one, other = _present(first), _present(second)
    if not (n := min(len(one), len(other))):
        return Estimate(None)
    draws = _resampled_means(one, seed=0) - _resampled_means(other, seed=1)
    return _estimate(float(one.mean() - other.mean()), draws[:, 0], n)


def difference(first: ArrayLike, second: ArrayLike) -> Estimate:
    """The paired difference of two aligned samples, or the unpaired one if they share no position."""
    estimate = paired_difference(first, second)
    return estimate if estimate.n else unpaired_difference(first, second)


def pooled_ratio(own: Sequence[ArrayLike], control: Sequence[ArrayLike]) -> Estimate:
    """Estimate the mean, over strata, of one mean over another. All strata are resampled together.

    Args:
        own: A sample for each stratum, such as a kitchen.
        control: The samples to divide by, aligned with those. Each mean is above 0.

    Returns:
        The ratio with its interval. `n` counts the positions of `own`, or of `control` if it has fewer.
    """
    scores = np.array([*own, *control], dtype=float).T
    present = ~np.isnan(scores)
    n = int(min(side.any(axis=1).sum() for side in np.split(present, 2, axis=1)))
    ratios = np.divide(*np.split(np.nanmean(scores, axis=0), 2))
    sample = np.hstack([np.nan_to_num(scores), present])[present.any(axis=1)]
    totals, counts = np.split(_resampled_means(sample, seed=0), 2, axis=1)
    first, second = np.split(totals / np.maximum(counts, _TINY), 2, axis=1)
    # A resample may miss a stratum's few games, or hold only those in which its control scored nothing.
    usable = (second > 0) & (np.split(counts, 2, axis=1)[0] > 0)
    draws = np.where(usable, first / np.maximum(second, _TINY), ratios).mean(axis=1)
    # A ratio of means runs a little high, and its resamples higher again. Over many strata that would show.
    return _estimate(float(ratios.mean()), draws - np.median(draws) + ratios.mean(), n)


def latency_budget(
    latencies: Sequence[float],
    scores: Sequence[ArrayLike],
    control: ArrayLike,
    least: int = LEAST_FOR_INTERVAL,
) -> Estimate:
    """Estimate the latency at which half of the gain over a control is gone, by linear interpolation.

    Args:
        latencies: In rising order. The gain is taken at the first.
        scores: A sample for each latency.
        control: The control's sample.
        least: The fewest games from which a gain can be clear, from 2.

    Returns:
        The latency, or None if the gain is not clear. It or a bound is infinite if half always remains.
    """
    gains = np.asarray(scores, dtype=float).T - np.asarray(control, dtype=float)[:, None]
    gains = gains[~np.isnan(gains).any(axis=1)]
    gain = bootstrap(gains[:, :1], lambda means: means[:, 0], least) if len(gains) else Estimate(None)
    if gain.low is None or gain.low <= 0:
        return Estimate(None, n=len(gains))
    return bootstrap(gains, lambda means: _half_gone(np.asarray(latencies, dtype=float), means), least)


def _half_gone(latencies: Floats, gains: Floats) -> Floats:
    """For each row of mean gains, the first latency at which the gain is down to half of its first."""
    over = gains - gains[:, :1] / 2
    after = (over <= 0).argmax(axis=1)
    before, rows = np.maximum(after - 1, 0), np.arange(len(gains))
    fall = over[rows, before] - over[rows, after]
    share = np.divide(over[rows, before], fall, out=np.zeros(len(gains)), where=fall > 0)
    crossing = latencies[before] + share * (latencies[after] - latencies[before])
    return np.where((over <= 0).any(axis=1), crossing, np.inf)


def bootstrap(
    sample: Floats, statistic: Callable[[Floats], Floats], least: int = LEAST_FOR_INTERVAL
) -> Estimate:
    """Estimate a statistic of the column means, by resampling the rows.

    Args:
        sample: A row for each seed or participant.
        statistic: Gives a value for each row of an array of column means.
        least: The fewest rows that get an interval, from 2.

    Returns:
        The statistic of the whole sample, with its interval.
    """
    value = float(statistic(sample.mean(axis=0)[None])[0])
    return _estimate(value, statistic(_resampled_means(sample, seed=0)), len(sample), least)


def _resampled_means(sample: Floats, seed: int) -> Floats:
    rng, n = np.random.default_rng(seed), len(sample)
    step = max(1, _BLOCK // sample.size)
    blocks = (min(step, _RESAMPLES - done) for done in range(0, _RESAMPLES, step))
    return np.concatenate([sample[rng.integers(n, size=(size, n))].mean(axis=1) for size in blocks])


def _estimate(value: float, draws: Floats, n: int, least: int = LEAST_FOR_INTERVAL) -> Estimate:
    """Plain percentiles are too narrow for the 10 or 20 seeds of a usual sweep, so the tails are widened
    as Student's t widens the normal: the expanded percentile interval."""
    if n < least:
        return Estimate(value, n=n)
    tail = ndtr(math.sqrt(n / (n - 1)) * stdtrit(n - 1, 0.025))
    low, high = np.quantile(draws, [tail, 1 - tail], method="inverted_cdf")
    return Estimate(value, float(low), float(high), n)


def _present(values: ArrayLike) -> Floats:
    """As one column, without None and NaN."""
    sample = np.asarray(values, dtype=float)
    return np.extract(~np.isnan(sample), sample).reshape(-1, 1)
