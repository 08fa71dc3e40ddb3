"""The kinds of member that `AutoEnsemble` mixes: what each sees, and what learns from it."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wekarp.data.table import Table
from wekarp.ensembles.adaptive_ensemble import AdaptiveProjectionEnsemble
from wekarp.jvm.random import JavaRandom
from wekarp.learners.base import Learner
from wekarp.learners.named import NaiveBayes
from wekarp.learners.weka_classifier import WekaClassifier
from wekarp.steps.candidates import relevance_of, weighted_sample
from wekarp.steps.columns import ordered_sums
from wekarp.steps.projections import Projection
from wekarp.steps.rotations import discriminants, pair_rotation

NEIGHBOURS = "IB1 on chosen projections"
UNSCALED = "as given"

_ROTATED_COLUMNS = 128
_LINEAR_COLUMNS = 256
# Sparse rows are made dense, in as many columns as fill this many values.
_MOST_VALUES = 2**23
_FEWEST_COLUMNS = 500


class Plan(NamedTuple):
    """A member before it is fitted."""

    scaling: str
    step: Projection | None
    base: Learner


class Planner:
    """Plans members for the rows in `scaled`, each of which will learn from those in `sample`."""

    def __init__(self, scaled: dict[str, Table], neighbours: AdaptiveProjectionEnsemble) -> None:
        self._scaled, self._neighbours = scaled, neighbours
        self._relevance = relevance_of(scaled["standard"]) + 1e-12

    def projected_tree(self, number: int, random: JavaRandom, sample: NDArray[np.intp]) -> Plan:
        at = -1 - number % len(self._neighbours.steps_)  # The last were drawn with most hindsight.
        step = self._neighbours.steps_[at]
        return Plan(self._neighbours.winners_[at]["scaling"], step, _tree(step.outputs))

    def plain_tree(self, number: int, random: JavaRandom, sample: NDArray[np.intp]) -> Plan:
        return Plan(UNSCALED, None, _tree(len(self._scaled[UNSCALED].header.features)))

    def rotated_tree(self, number: int, random: JavaRandom, sample: NDArray[np.intp]) -> Plan:
        columns = self._columns(random, _ROTATED_COLUMNS)
        step = pair_rotation(columns[random.sample(len(columns), len(columns))])
        return Plan("standard", step, _tree(step.outputs))

    def linear(self, number: int, random: JavaRandom, sample: NDArray[np.intp]) -> Plan:
        scaling, columns = ("standard", "rank")[number // 5], self._columns(random, _LINEAR_COLUMNS)
        ridge = (0.1, 0.01)[number % 2] + len(columns) / len(sample)
        step = discriminants(self._scaled[scaling].take(sample), columns, ridge)
        return Plan(scaling, step, NaiveBayes())

    def _columns(self, random: JavaRandom, most: int) -> NDArray[np.intp]:
        """Return all the columns or, of very many, a sample that favours the relevant."""
        return weighted_sample(random, self._relevance, min(most, len(self._relevance)))


def _tree(width: int) -> Learner:
    # WEKA mixes its seed with one of the shuffled rows, so each tree draws differently.
    return WekaClassifier(f"RandomTree -K {max(min(2, width), round(math.sqrt(width)))}")


class Kind(NamedTuple):
    name: str
    members: int
    parts: int
    """The rows are cut into this many parts, of which each member leaves out one."""
    prior: float
    plan: Callable[[Planner, int, JavaRandom, NDArray[np.intp]], Plan]


KINDS = (
    Kind("Trees on those projections", 36, 4, 1, Planner.projected_tree),
    Kind("Trees on the features as given", 48, 3, 1, Planner.plain_tree),
    Kind("Trees on rotated pairs", 36, 4, 1, Planner.rotated_tree),
    Kind("NaiveBayes on linear discriminants", 10, 5, 0.5, Planner.linear),
)


def columns_that_fit(rows: Table) -> NDArray[np.intp] | None:
    """If sparse columns are too many to be dense, keep those that best predict the class."""
    most = max(_FEWEST_COLUMNS, _MOST_VALUES // len(rows))
    if not rows.is_sparse or len(rows.header.features) <= most:
        return None
    present = csr_array(rows.matrix).astype(bool)
    groups = [np.flatnonzero(rows.target == label) for label in np.unique(rows.target)]
    counts = np.array([present[group].sum(axis=0) for group in groups], np.float64)
    expected = np.outer([len(group) / len(rows) for group in groups], counts.sum(axis=0))
    chi_squared = ordered_sums((counts - expected) ** 2 / np.where(expected > 0, expected, 1))
    return np.sort(np.argsort(-chi_squared, kind="stable")[:most])
