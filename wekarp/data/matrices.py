"""The few operations that are spelt differently for dense and for sparse rows."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from wekarp.data.limits import Limit
from wekarp.jvm.instances import Floats, Matrix


def as_sparse(array: Any) -> csr_array:
    """Return a copy with sorted columns, and with no zero or position stored twice."""
    matrix = csr_array(array, dtype=np.float64, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix


def dense(values: Matrix) -> Floats:
    if not isinstance(values, csr_array):
        return values
    Limit.of().check_dense(*values.shape, "This step")
    return np.asarray(values.toarray())


def stored(values: Matrix) -> Floats:
    """Return the stored values: all those of a dense matrix, and the non-zero ones of a sparse."""
    return values.data if isinstance(values, csr_array) else values


def column(values: Matrix, at: int) -> Floats:
    """Return a dense copy."""
    return dense(values[:, [at]])[:, 0]


def columns(values: Matrix, positions: Sequence[int] | np.ndarray) -> Matrix:
    """Return a copy of these columns."""
    if isinstance(values, csr_array):
        return csr_array(values[:, np.asarray(positions, np.intp)].sorted_indices())
    return values.take(np.asarray(positions, np.intp), axis=1)


def with_replaced(values: Matrix, new: Mapping[int, Floats]) -> Matrix:
    """Replace some columns, in place if the values are dense."""
    if not isinstance(values, csr_array):
        for at, replacement in new.items():
            values[:, at] = replacement
        return values
    if not new:
        return values
    order = np.arange(values.shape[1])
    order[list(new)] = values.shape[1] + np.arange(len(new))
    added = (csr_array(replacement[:, None]) for replacement in new.values())
    return columns(csr_array(hstack([values, *added])), order)
