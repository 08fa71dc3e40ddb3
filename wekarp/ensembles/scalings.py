"""The scalings that an adaptive ensemble chooses among."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wekarp.data.table import Table
from wekarp.ensembles.columns import as_numbers, means, numeric_table, ordered_sums
from wekarp.jvm.instances import Floats

SCALINGS = ("none", "standard", "rank")

_QUANTILES = 65


@dataclass(frozen=True)
class Scaler:
    """What the training rows say of each column. A missing value becomes the mean."""

    mean: Floats
    deviation: Floats
    quantiles: Floats

    @classmethod
    def fit(cls, table: Table) -> "Scaler":
        values = as_numbers(table)
        mean = means(values)
        values = np.where(np.isnan(values), mean, values)
        ordered = np.sort(values.T, axis=1)
        quantiles = ordered[:, np.arange(_QUANTILES) * (len(values) - 1) // (_QUANTILES - 1)]
        span = quantiles[:, -1] - quantiles[:, 0]
        # Squaring in units of the span neither overflows nor underflows.
        squares = ((values - mean) / np.where(span > 0, span, 1)) ** 2
        return cls(mean, span * np.sqrt(ordered_sums(squares) / len(values)), quantiles)

    def apply(self, table: Table, scaling: str) -> Table:
        values = as_numbers(table)
        if not table.is_plain:
            values = np.where(np.isnan(values), self.mean, values)
        if scaling == "rank":
            columns = zip(np.ascontiguousarray(values.T), self._rank_curves, strict=True)
            return numeric_table(np.array([np.interp(x, *curve) for x, curve in columns]).T, table)
        # "none" keeps the columns' proportions, but not a unit that IB1 might take for no range.
        unit = self.deviation if scaling == "standard" else self.deviation.max()
        return numeric_table((values - self.mean) / np.where(unit > 0, unit, 1), table)

    @cached_property
    def _rank_curves(self) -> list[tuple[Floats, Floats]]:
        """Return each column's distinct quantiles, and their mid-ranks between -1 and 1."""
        curves = []
        for column in self.quantiles:
            knots, first, count = np.unique(column, return_index=True, return_counts=True)
            curves.append((knots, (2 * first + count - 1) / (len(column) - 1) - 1))
        return curves
