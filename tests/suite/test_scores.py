import numpy as np
import pytest

from coplay.suite.scores import scaled_score


def games(*columns):
    return np.array(columns, dtype=float).T


def test_a_scenario_is_scored_from_its_means_and_is_not_clipped():
    floor, ceiling = games([100, 120]), games([180, 240])
    scores = [
        scaled_score(games(own), floor, ceiling, ["told"]).value for own in ([150, 170], [60, 60], [260] * 2)
    ]
    assert scores == pytest.approx([50, -50, 150])


def test_each_family_weighs_the_same_however_many_scenarios_it_has():
    floor, ceiling = games([0], [0], [0]), games([10], [100], [50])
    found = scaled_score(games([10], [50], [0]), floor, ceiling, ["told", "told", "booked"])
    assert found.value == pytest.approx(37.5) and found.low is None


def test_luck_that_all_three_share_does_not_widen_the_interval():
    luck = games([0, 300, -200, 50, 120, 700])
    paired = scaled_score(luck + 40, luck, luck + 100, ["told"])
    shuffled = scaled_score(luck[::-1] + 40, luck, luck + 100, ["told"])
    assert (paired.low, paired.high) == pytest.approx((40, 40))
    assert shuffled.value == pytest.approx(40) and shuffled.high - shuffled.low > 100


def test_a_ceiling_that_ties_with_its_floor_by_luck_does_not_magnify_the_scenario():
    assert scaled_score(games([450]), games([480]), games([480]), ["unaware"]).value == pytest.approx(-50)
