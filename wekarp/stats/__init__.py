"""Tests of significance on plain arrays. Each result prints its test, tails, correction and p."""

from wekarp.stats._across import friedman, holm, nemenyi, wilcoxon
from wekarp.stats._estimates import bayesian_t_test, binomial_interval
from wekarp.stats._outcome import tally
from wekarp.stats._paired import corrected_t_test, mann_whitney, paired_t_test

__all__ = [
    "bayesian_t_test",
    "binomial_interval",
    "corrected_t_test",
    "friedman",
    "holm",
    "mann_whitney",
    "nemenyi",
    "paired_t_test",
    "tally",
    "wilcoxon",
]
