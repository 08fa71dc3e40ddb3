"""Random matrices, and multiplying rows by them."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wekarp.data.table import Table
from wekarp.ensembles.columns import numeric_header, ordered_sums
from wekarp.jvm import java, java_errors, to_java
from wekarp.jvm.instances import Floats, empty_instances
from wekarp.jvm.random import JavaRandom


def random_matrix(random: JavaRandom, outputs: int, inputs: int, distribution: str) -> Floats:
    """Draw a matrix row by row, and scale each column to unit length."""
    draw = random.gaussians if distribution == "gaussian" else random.signs
    matrix = draw(outputs * inputs).reshape(outputs, inputs)
    return matrix / np.sqrt(ordered_sums(matrix * matrix))


class Projection:
    """A matrix that is applied in the JVM, where the sums have a fixed order.

    With `columns`, the matrix has a column for each of those features alone.
    """

    def __init__(
        self, matrix: Floats, classes: tuple[str, ...], columns: NDArray[np.intp] | None = None
    ) -> None:
        self.matrix = matrix
        self.columns = columns
        self._classes = classes

    def __reduce__(self) -> tuple[Any, ...]:
        return Projection, (self.matrix, self._classes, self.columns)

    @cached_property
    def _multiplier(self) -> Any:
        chosen = None if self.columns is None else to_java(self.columns)
        return java("weka.core.OrderedProjection")(to_java(self.matrix), *self.matrix.shape, chosen)

    def apply(self, table: Table) -> Table:
        """Project a table whose features are all finite numbers."""
        shape = len(self.matrix), self._classes
        with java_errors():
            projected = self._multiplier.apply(table.instances(), _no_rows(*shape))
        return table.with_instances(numeric_header(*shape), projected)


@lru_cache(maxsize=256)
def _no_rows(width: int, classes: tuple[str, ...]) -> Any:
    return empty_instances(numeric_header(width, classes))
