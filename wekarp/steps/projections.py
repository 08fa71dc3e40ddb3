"""Matrices, and multiplying rows by them. The rows' features must all be finite numbers."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from wekarp.data.table import Table
from wekarp.jvm.instances import Floats, Matrix
from wekarp.jvm.projections import DrawnMultiplier, Multiplier, Positions
from wekarp.steps.columns import numeric_header
from wekarp.steps.sharing import remembered

DENSE, SPARSE = ("gaussian", "bernoulli"), ("sparse", "achlioptas")

_MOST_KEPT = 2**21  # Entries. A larger matrix is drawn again whenever it is used.


@dataclass(frozen=True)
class Projection:
    """A given matrix, which has a column for each feature or for each of `columns`."""

    matrix: Floats
    columns: Positions | None = None
    recipe = None

    @property
    def outputs(self) -> int:
        return len(self.matrix)

    def apply(self, rows: Table) -> Table:
        return _projected(rows, self._multiplier, self.outputs)

    @cached_property
    def _multiplier(self) -> Multiplier:
        return Multiplier(self.matrix, self.columns)

    def __reduce__(self) -> tuple[Any, ...]:
        return Projection, (self.matrix, self.columns)


@dataclass(frozen=True)
class RandomProjection:
    """The matrix that a member's seed stands for."""

    seed: int
    distribution: str
    outputs: int
    inputs: int

    @property
    def recipe(self) -> Hashable:
        return self

    @property
    def matrix(self) -> Matrix:
        return (
            self._multiplier.sparse() if self.distribution in SPARSE else self._multiplier.dense()
        )

    def apply(self, rows: Table) -> Table:
        return _projected(rows, self._multiplier, self.outputs)

    @cached_property
    def _multiplier(self) -> DrawnMultiplier:
        shape = self.outputs, self.inputs
        size = 8 * min(self.outputs * self.inputs, _MOST_KEPT)
        return remembered(
            self, size, lambda: DrawnMultiplier(self.seed, self.distribution, shape, _MOST_KEPT)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return RandomProjection, (self.seed, self.distribution, self.outputs, self.inputs)


def _projected(rows: Table, multiplier: Multiplier, outputs: int) -> Table:
    header = numeric_header(outputs, rows.header.classes)
    return rows.with_instances(header, multiplier.apply(rows.instances(), header))
