"""The intervals are checked by simulation: about 95% of them must cover an effect that is known."""

import math

import numpy as np
import pytest

from coplay.measures.statistics import (
    latency_budget,
    mean_interval,
    paired_difference,
    pooled_ratio,
    unpaired_difference,
)

TRIALS = 1000
LATENCIES = [0, 1, 2, 4, 8, 16]


def coverage(estimates, truth):
    return np.mean([estimate.low <= truth <= estimate.high for estimate in estimates])


@pytest.mark.parametrize("seeds", [10, 30])
def test_paired_intervals_cover_a_known_effect(seeds):
    chance = np.random.default_rng(seeds)

    def trial():
        # Seeds differ far more than conditions do, and scores come in whole dishes.
        luck = 20 * chance.poisson(30, seeds)
        return paired_difference(luck + 20 * chance.poisson(5, seeds), luck + 20 * chance.poisson(4, seeds))

    assert 0.93 <= coverage([trial() for _ in range(TRIALS)], truth=20) <= 0.97


def test_intervals_cover_the_mean_of_skewed_scores():
    chance = np.random.default_rng(1)
    estimates = [mean_interval(chance.gamma(4, 25, 20)) for _ in range(TRIALS)]
    assert 0.925 <= coverage(estimates, truth=100) <= 0.97


def test_unpaired_intervals_cover_a_known_effect():
    chance = np.random.default_rng(2)
    estimates = [unpaired_difference(chance.normal(7, 9, 15), chance.normal(2, 5, 20)) for _ in range(TRIALS)]
    assert 0.93 <= coverage(estimates, truth=5) <= 0.975


def test_intervals_cover_a_known_latency_budget():
    chance = np.random.default_rng(3)
    gains = np.array([60, 56, 50, 40, 20, 0])  # Half is gone at 6 s.

    def trial():
        luck = chance.normal(100, 40, 20)
        scores = luck + gains[:, None] + chance.normal(0, 20, (6, 20))
        return latency_budget(LATENCIES, scores, luck + chance.normal(0, 20, 20))

    assert 0.93 <= coverage([trial() for _ in range(TRIALS // 2)], truth=6) <= 0.98


def test_intervals_cover_a_known_pooled_ratio():
    chance = np.random.default_rng(4)
    scales, gains = np.array([[40], [100], [400]]), np.array([[1.5], [1.0], [1.1]])

    def trial():
        luck = scales * chance.gamma(16, 1 / 16, 10)  # A seed is lucky in every kitchen at once.
        return pooled_ratio(*(luck * each * chance.gamma(25, 1 / 25, (3, 10)) for each in (gains, 1)))

    assert 0.92 <= coverage([trial() for _ in range(TRIALS)], truth=1.2) <= 0.98


def test_the_budget_is_interpolated_undefined_or_past_the_last_latency():
    control = np.arange(8.0)

    def budget(*gains):
        return latency_budget(LATENCIES, [control + gain for gain in gains], control)

    assert budget(40, 40, 30, 10, 30, 0) == (3, 3, 3, 8)
    assert budget(40, 40, 40, 40, 40, 21).value == math.inf
    assert budget(np.array([9, -8] * 4), 0, 0, 0, 0, 0).value is None
    assert budget(-5, -9, -9, -9, -9, -9).value is None


def test_missing_games_drop_their_pairs_and_a_few_games_get_no_interval():
    estimate = paired_difference([5, None, 9, 4], [1, 2, math.nan, 2])
    assert estimate == (3, None, None, 2)
    assert mean_interval([None]) == (None, None, None, 0)
    assert mean_interval(range(9)) == mean_interval(range(9))
