"""Random matrices, and multiplying rows by them."""

from functools import cached_property
from typing import Any

import numpy as np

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
    """A matrix that is applied in the JVM, where the sums have a fixed order."""

    def __init__(self, matrix: Floats, classes: tuple[str, ...]) -> None:
        self.matrix = matrix
        self._header = numeric_header(len(matrix), classes)

    def __reduce__(self) -> tuple[Any, ...]:
        return Projection, (self.matrix, self._header.classes)

    @cached_property
    def _in_java(self) -> tuple[Any, Any]:
        multiplier = java("weka.core.OrderedProjection")(to_java(self.matrix), *self.matrix.shape)
        return multiplier, empty_instances(self._header)

    def apply(self, table: Table) -> Table:
        """Project a table whose features are all finite numbers."""
        with java_errors():
            multiplier, empty = self._in_java
            return table.with_instances(self._header, multiplier.apply(table.instances(), empty))
