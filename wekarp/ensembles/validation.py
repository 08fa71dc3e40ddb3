"""Estimating errors on training rows alone."""

from collections.abc import Mapping

import numpy as np

from wekarp.data.table import Table
from wekarp.jvm.projections import nearest_labels
from wekarp.jvm.random import JavaRandom
from wekarp.learners.base import Learner
from wekarp.learners.core import distributions, fit_table
from wekarp.learners.named import IB1
from wekarp.steps.candidates import Candidate

_SCORED_ROWS = 300
_TRIAL_ROWS = 600
_FITTING_ROWS = 1000
_PERCENTS = (10, 25, 50, 100)
_VOTED_ROWS = 500
# Past this many rows, shares are compared on a sample.
_MOST_NEIGHBOURS = 4000


class Trial:
    """One member's random sample of the rows, on which all its candidates are scored."""

    def __init__(self, scaled: Mapping[str, Table], random: JavaRandom, base: Learner) -> None:
        count = len(scaled["none"])
        self._base = base
        self._scored = min(_SCORED_ROWS, count // 2)
        order = random.sample(count, min(count, self._scored + _FITTING_ROWS))
        self._sample = {name: table.take(order[:_TRIAL_ROWS]) for name, table in scaled.items()}
        # A projection that had learnt from the scored rows would be flattered by them.
        self.fitting = {name: table.take(order[self._scored :]) for name, table in scaled.items()}

    def error(self, candidate: Candidate) -> float:
        """Return IB1's leave-one-out error, or another base's error on held-out rows."""
        if not self._scored:
            return 0
        projected = candidate.projection.apply(self._sample[candidate.scaling])
        scored, everyone = np.arange(self._scored), np.arange(len(projected))
        if isinstance(self._base, IB1):
            predicted = nearest_labels(projected.instances(), scored, everyone, [len(everyone)])[0]
        else:
            model = fit_table(self._base, projected.take(everyone[self._scored :]))
            predicted = distributions(model, projected.take(scored)).argmax(axis=1)
        return float((predicted != projected.target[scored]).mean())


class ShareTrial:
    """Finds the share of the rows that IB1 members should learn from.

    Members that each hold a few rows vote like a wide neighbourhood, which suits noisy classes.
    """

    def __init__(self, rows: Table, random: JavaRandom) -> None:
        self._pool = random.sample(len(rows), min(len(rows), _MOST_NEIGHBOURS))
        self._voted = np.arange(min(len(self._pool), _VOTED_ROWS))
        self._actual = rows.target[self._pool[self._voted]]
        # The last column collects the rows that had no other row to be near.
        self._tally = np.zeros((len(_PERCENTS), len(self._voted), len(rows.header.classes) + 1))

    def add(self, candidate: Candidate, scaled: Table, random: JavaRandom) -> None:
        projected = candidate.projection.apply(scaled.take(self._pool))
        count = len(projected)
        sizes = [sample_size(count, percent) for percent in _PERCENTS]
        labels = nearest_labels(
            projected.instances(), self._voted, random.sample(count, count), sizes
        )
        self._tally[np.arange(len(sizes))[:, None], self._voted, labels] += 1

    def best_percent(self) -> int:
        """Return the share under which the members' vote errs least; the largest on a tie."""
        errors = (self._tally[:, :, :-1].argmax(axis=2) != self._actual).sum(axis=1)
        return _PERCENTS[np.flatnonzero(errors == errors.min())[-1]]


def sample_size(rows: int, percent: float) -> int:
    return max(1, int(rows * percent / 100))
