"""Projections for trees and for linear models. The rows' features must all be finite numbers."""

import numpy as np
from numpy.typing import NDArray

from wekarp.data.table import Table
from wekarp.jvm.projections import whitening
from wekarp.steps.projections import Projection

_NO_RIDGE = 1e-4  # Just enough to keep a matrix invertible.


def pair_rotation(columns: NDArray[np.intp]) -> Projection:
    """Return each pair's sum and difference: its principal components, once it is standardised."""
    matrix, firsts = np.eye(len(columns)), np.arange(0, len(columns) - 1, 2)
    matrix[firsts, firsts + 1], matrix[firsts + 1, firsts] = 1, -1
    return Projection(matrix, columns)


def discriminants(rows: Table, columns: NDArray[np.intp], ridge: float) -> Projection:
    """Return Fisher's directions, turned so that they are uncorrelated within classes."""
    seen = np.unique(rows.target).astype(np.intp)
    contrasts = np.eye(len(rows.header.classes))[seen[: max(1, min(len(seen) - 1, len(columns)))]]
    directions = whitening(rows.instances(), columns, ridge, contrasts)
    scores = Projection(directions, columns).apply(rows)
    turn = whitening(scores.instances(), np.arange(len(directions)), _NO_RIDGE)
    # Not BLAS, whose sums differ from machine to machine.
    matrix = sum(turn[:, [at]] * direction for at, direction in enumerate(directions))
    return Projection(np.asarray(matrix), columns)
