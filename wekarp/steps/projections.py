"""Random matrices, and multiplying rows by them."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from wekarp.data.table import Table
from wekarp.jvm.instances import Floats
from wekarp.jvm.projections import Multiplier, Positions
from wekarp.jvm.random import JavaRandom
from wekarp.steps.columns import numeric_header, ordered_sums
from wekarp.steps.sharing import remembered


@dataclass(frozen=True)
class Projection:
    """A matrix, which has a column for each feature or for each of `columns`."""

    matrix: Floats
    columns: Positions | None = None
    recipe: Hashable | None = None

    @property
    def outputs(self) -> int:
        return len(self.matrix)

    def apply(self, rows: Table) -> Table:
        """Project rows whose features are all finite numbers."""
        header = numeric_header(self.outputs, rows.header.classes)
        return rows.with_instances(header, self._multiplier.apply(rows.instances(), header))

    @cached_property
    def _multiplier(self) -> Multiplier:
        return Multiplier(self.matrix, self.columns)

    def __reduce__(self) -> tuple[Any, ...]:
        return Projection, (self.matrix, self.columns)


def draw_projection(random: JavaRandom, distribution: str, outputs: int, inputs: int) -> Projection:
    """Draw a matrix row by row, and scale each column to unit length."""
    recipe = random.first_seed, distribution, outputs, inputs

    def draw() -> Projection:
        entries = random.gaussians if distribution == "gaussian" else random.signs
        matrix = entries(outputs * inputs).reshape(outputs, inputs)
        return Projection(matrix / np.sqrt(ordered_sums(matrix * matrix)), None, recipe)

    return remembered(recipe, 16 * outputs * inputs, draw)
