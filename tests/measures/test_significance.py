import math

import pytest
from scipy import stats

from coplay.measures.significance import effect, holm

# Student's sleep data (Cushny and Peebles 1905).
ONE = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
OTHER = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
NONE = [math.nan] * 10


def test_samples_that_share_positions_are_paired():
    found = effect(ONE, OTHER)
    assert found.p == pytest.approx(stats.ttest_rel(ONE, OTHER).pvalue)
    assert found[:3] == pytest.approx((1.17, 0.41, 2.12), abs=0.01)


def test_separate_groups_get_welchs_test():
    found = effect(ONE + NONE, NONE + OTHER)
    assert found.p == pytest.approx(stats.ttest_ind(ONE, OTHER, equal_var=False).pvalue)
    assert found[:3] == pytest.approx((0.80, -0.10, 1.74), abs=0.01)


def test_too_few_values_or_no_spread_give_no_effect():
    assert effect(ONE[:4], OTHER[:4]) is effect([3] * 9, [1] * 9) is effect(ONE, ONE) is None


def test_holm_keeps_the_order_and_never_lowers_a_later_value():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
