from itertools import combinations

import numpy as np
import pytest
import scipy.stats

from wekarp import DataError, stats
from wekarp.stats.outcome import Tally

A, B = np.random.default_rng(0).normal([[81], [80]], 2, (2, 30))


def test_corrected_t_worked_by_hand():
    # Differences 1, 3, 1, 3: mean 2, variance 4/3, and (1/4 + 1/2) * 4/3 = 1.
    found = stats.corrected_t_test([2, 4, 2, 4], [1, 1, 1, 1], 1 / 2)
    assert found.statistic == pytest.approx(2)
    assert str(found) == (
        "Corrected paired t-test, two-tailed, correction: Nadeau-Bengio, alpha 0.05: "
        "statistic = 2, p = 0.1393 (n = 4)."
    )


def test_plain_t_is_scipys_on_the_side_of_the_difference():
    greater = scipy.stats.ttest_rel(A, B, alternative="greater").pvalue
    assert stats.paired_t_test(A, B).p == pytest.approx(greater)
    assert stats.paired_t_test(B, A).p == pytest.approx(greater)
    assert stats.paired_t_test(B, A).direction == -1
    assert stats.paired_t_test(A, B, tails=2).p == pytest.approx(2 * greater)


@pytest.mark.parametrize(
    ("a", "b", "p", "note"),
    [
        ([1, 2], [1, 2], 1, "identical"),
        ([2, 3], [1, 2], 0, "same amount"),
        ([1], [2], None, "at least two pairs"),
        ([1, np.nan, 3], [0, 1, np.inf], None, "2 of 3 pairs lack a score"),
    ],
)
def test_degenerate_samples_are_explained(a, b, p, note):
    found = stats.corrected_t_test(a, b, 0.1)
    assert found.p == p
    assert note in str(found)
    assert note in str(stats.bayesian_t_test(a, b, 0.1))
    assert "nan" not in str(found)


def test_mann_whitney_is_exact_for_five_splits():
    apart = stats.mann_whitney([6, 7, 8, 9, 10], [1, 2, 3, 4, 5])
    assert (apart.statistic, apart.p, apart.verdict) == (25, pytest.approx(2 / 252), 1)
    # The printed tables reject at U <= 2 for five against five.
    assert stats.mann_whitney([1, 2, 3, 4, 7], [5, 6, 8, 9, 10]).verdict == -1
    assert stats.mann_whitney([1, 2, 3, 4, 8], [5, 6, 7, 9, 10]).verdict == 0


def test_mann_whitney_with_ties_equals_a_count_of_all_orders():
    a, b = [3, 4, 4, 5, 5], [1, 2, 3, 3, 4]
    ranks = scipy.stats.rankdata(a + b)
    as_high = sum(sum(chosen) >= ranks[:5].sum() for chosen in combinations(ranks, 5))
    assert stats.mann_whitney(a, b).p == pytest.approx(2 * as_high / 252)


def test_mann_whitney_on_large_small_and_constant_samples():
    assert stats.mann_whitney(A, B).p == pytest.approx(scipy.stats.mannwhitneyu(A, B).pvalue)
    assert "cannot fall to 0.05" in stats.mann_whitney([4, 5, 6], [1, 2, 3]).note
    assert stats.mann_whitney([0.1 + 0.2] * 30, [0.3] * 30).p == 1


def test_tally_leaves_out_what_was_not_tested():
    outcomes = [stats.paired_t_test(*pair) for pair in [(A + 9, B), (A, A), (A, A), ([1], [2])]]
    assert stats.tally(outcomes) == (1, 2, 0)
    assert stats.tally(outcomes, lower_is_better=True) == (0, 2, 1)


@pytest.mark.parametrize(
    ("counts", "ratio"), [((10, 17, 3), 1.35), ((3, 7, 20), 0.37), ((11, 15, 4), 1.37)]
)
def test_ratio_gives_table_4_of_ooi_et_al_from_their_table_3(counts, ratio):
    assert round(Tally(*counts).ratio, 2) == ratio


def test_bayesian_probabilities_worked_by_hand():
    # The posterior is Student's t with 3 degrees of freedom, centre 2 and scale 1.
    found = stats.bayesian_t_test([2, 4, 2, 4], [1, 1, 1, 1], 1 / 2, rope=2)
    assert (found.better, found.equivalent, found.worse) == pytest.approx(
        (0.5, 0.485996, 0.014004), abs=1e-6
    )
    lower = stats.bayesian_t_test([2, 4, 2, 4], [1, 1, 1, 1], 1 / 2, rope=2, lower_is_better=True)
    assert lower.worse == pytest.approx(0.5)


def test_binomial_interval():
    found = stats.binomial_interval(50, 100)
    assert (found.low, found.high) == pytest.approx((0.5 - 0.098, 0.5 + 0.098), abs=1e-5)
    edge = stats.binomial_interval(99, 100)
    assert edge.high == 1
    assert "too narrow" in str(edge)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: stats.paired_t_test([1, 2], [1]), "equally many"),
        (lambda: stats.paired_t_test(["a"], [1]), "must be numbers"),
        (lambda: stats.paired_t_test(A, B, tails=3), "1 or 2"),
        (lambda: stats.corrected_t_test(A, B, -1), "at least 0"),
        (lambda: stats.binomial_interval(5, 4), "5 of 4"),
        (lambda: stats.friedman(A), "data sets by schemes"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(DataError, match=message):
        call()
