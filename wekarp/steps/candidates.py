"""Drawing candidate projections, more often of the sorts that have won before."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wekarp.data.table import Table
from wekarp.jvm.instances import Floats
from wekarp.jvm.projections import whitening
from wekarp.jvm.random import JavaRandom
from wekarp.steps.columns import ordered_sums
from wekarp.steps.projections import Projection
from wekarp.steps.scalings import Summary

KINDS = ("axis", "sparse", "dense", "whitened", "discriminant")
# How columns are favoured: not at all, by relevance, by its square, or by their use in winners.
_FAVOURS = ("none", "relevant", "most relevant", "used")
_MOST_COLUMNS = 128
_WIDTHS = 6
# Every alternative starts as if it had won this often, so that none dies out.
_HEAD_START = 2
# A sparse candidate adds each column, times a normal draw of this deviation, to one other.
_BLEND = 0.7
_RIDGES = (1, 0.1, 0.01, 0.001)


@dataclass(frozen=True)
class Candidate:
    scaling: str
    kind: str
    projection: Projection
    alternatives: tuple[int, ...]
    """Which scaling, kind, favour and width were drawn."""


class CandidateSource:
    """Draws candidates for the rows in `scaled`, which holds a table for each scaling."""

    def __init__(self, scaled: Mapping[str, Table]) -> None:
        rows = scaled["standard"]
        self._classes = rows.header.classes
        self._relevance = {name: relevance_of(table) for name, table in scaled.items()}
        self._varies = rows.features.max(axis=0) > rows.features.min(axis=0)
        most = min(max(int(self._varies.sum()), 1), _MOST_COLUMNS)
        self._widths = np.unique(np.geomspace(min(2, most), most, _WIDTHS).round().astype(int))
        self._seen_classes = len(np.unique(rows.target))
        self._uses = np.zeros(len(self._varies))
        self._wins = [
            np.full(len(alternatives), _HEAD_START)
            for alternatives in (Summary.SCALINGS, KINDS, _FAVOURS, self._widths)
        ]

    def draw(self, random: JavaRandom, fitting: Mapping[str, Table]) -> Candidate:
        """Draw a candidate. The kinds that learn from rows see those in `fitting` alone."""
        uniforms = random.uniforms(len(self._wins))
        alternatives = tuple(map(int, map(_weighted_choice, self._wins, uniforms)))
        scaling, kind = Summary.SCALINGS[alternatives[0]], KINDS[alternatives[1]]
        weights = self._weights(_FAVOURS[alternatives[2]], scaling)
        width = int(self._widths[alternatives[3]])
        if kind == "axis":
            # IB1 scales each dimension by its range, so repeating a column is what gives it weight.
            drawn = _weighted_choice(weights, random.uniforms(width))
            columns, places = np.unique(drawn, return_inverse=True)
            matrix = np.eye(len(columns))[places]
        else:
            columns = weighted_sample(random, weights, width)
            matrix = self._matrix(random, kind, columns, fitting[scaling])
        return Candidate(scaling, kind, Projection(matrix, columns), alternatives)

    def reward(self, winner: Candidate) -> None:
        for wins, alternative in zip(self._wins, winner.alternatives, strict=True):
            wins[alternative] += 1
        columns = winner.projection.columns
        assert columns is not None
        self._uses[columns] += 1 / len(columns)

    def _weights(self, favour: str, scaling: str) -> Floats:
        relevance = self._relevance[scaling]
        weights = {
            "none": np.ones(len(relevance)),
            "relevant": relevance,
            "most relevant": relevance * relevance,
            "used": self._uses + 1 / len(relevance),
        }[favour]
        return np.where(self._varies, weights + 1e-12, 1e-100)

    def _matrix(
        self, random: JavaRandom, kind: str, columns: NDArray[np.intp], fitting: Table
    ) -> Floats:
        width = len(columns)
        if kind == "dense":
            return random.gaussians(width * width).reshape(width, width)
        if kind == "sparse":
            matrix = np.eye(width)
            matrix[random.sample(width, width), np.arange(width)] += _BLEND * random.gaussians(
                width
            )
            return matrix
        ridge = _RIDGES[random.below(len(_RIDGES))]
        outputs = max(1, min(width, self._seen_classes - 1))
        mixtures = None if kind == "whitened" else random.gaussians(outputs * len(self._classes))
        return whitening(fitting.instances(), columns, ridge, mixtures)


def relevance_of(table: Table) -> Floats:
    """Return the share of each column's variance that lies between classes."""
    centred = table.features - ordered_sums(table.features) / len(table)
    groups = (centred[table.target == label] for label in np.unique(table.target))
    between = ordered_sums(np.array([ordered_sums(rows) ** 2 / len(rows) for rows in groups]))
    whole = ordered_sums(centred * centred)
    return between / np.where(whole > 0, whole, 1)


def _weighted_choice(weights: NDArray[np.number], uniforms: Floats) -> NDArray[np.intp]:
    totals = np.cumsum(weights)
    return np.asarray(np.searchsorted(totals, uniforms * totals[-1]))


def weighted_sample(random: JavaRandom, weights: Floats, count: int) -> NDArray[np.intp]:
    """Draw without replacement, by giving each item an exponential time and taking the first."""
    clocks = -np.log1p(-random.uniforms(len(weights))) / weights
    return np.sort(np.argsort(clocks, kind="stable")[:count])
