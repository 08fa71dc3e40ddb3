"""Column statistics, summed in an order that Java can repeat, and the numbers that they give."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from wekarp.data.table import Table
from wekarp.errors import DataError
from wekarp.jvm import Attribute, Header
from wekarp.jvm.instances import Floats
from wekarp.learners.indicators import indicators


def ordered_sums(values: Floats) -> Floats:
    """Add up each column from the first row to the last."""
    if values.shape[1] == 1 and len(values):
        return np.cumsum(values)[-1:]  # numpy sums a lone column in pairs.
    sums: Floats = np.add.reduce(np.ascontiguousarray(values), axis=0)
    return sums


def means(values: Floats) -> Floats:
    """Return each column's mean without its missing values, or 0 if it has no others."""
    sums = ordered_sums(values)
    if not np.isnan(sums).any():
        return sums / len(values)
    missing = np.isnan(values)
    counts = np.maximum(len(values) - missing.sum(axis=0), 1)
    return np.asarray(ordered_sums(np.where(missing, 0, values)) / counts)


def finite_features(table: Table) -> Floats:
    """Return the features, refusing infinite values, which have no mean, range or projection."""
    if not table.is_plain and (infinite := np.isinf(table.features).any(axis=0)).any():
        raise DataError(
            f"{table.header.features[infinite.argmax()].name!r} holds an infinite value, which "
            "this classifier cannot use. Replace it with a number or with a missing value."
        )
    return table.features


def as_numbers(table: Table) -> Floats:
    """Return the features with nominal ones as indicators. Missing values stay NaN."""
    return indicators(finite_features(table), table.header.label_counts)


@lru_cache(maxsize=512)
def numeric_header(width: int, classes: tuple[str, ...]) -> Header:
    features = (Attribute(f"x{number}") for number in range(1, width + 1))
    return Header("projected", (*features, Attribute("class", "nominal", classes)), width)


def numeric_table(values: Floats, like: Table) -> Table:
    """Return the rows of `like` with these features."""
    header = numeric_header(values.shape[1], like.header.classes)
    return Table(header, values, like.target, like.weights)


@dataclass(frozen=True)
class Encoder:
    """Turns rows into complete numbers: ``(value - shift) / spread``, or the mean if missing."""

    mean: Floats
    shift: Floats | None = None
    spread: Floats | None = None

    @classmethod
    def fit(cls, table: Table, scale: str = "none") -> "Encoder":
        values = as_numbers(table)
        mean = means(values)
        if scale == "none":
            return cls(mean)
        values = np.where(np.isnan(values), mean, values)
        low, high = values.min(axis=0), values.max(axis=0)
        if scale == "minmax":
            shift, spread = low, high - low
        else:
            shift, spread = mean, np.sqrt(ordered_sums((values - mean) ** 2) / len(values))
        return cls(mean, shift, np.where((high > low) & (spread > 0), spread, 1))

    def apply(self, table: Table) -> Table:
        if self.shift is None and table.is_plain:
            return table
        values = as_numbers(table)
        values = np.where(np.isnan(values), self.mean, values)
        if self.shift is not None and self.spread is not None:
            values = (values - self.shift) / self.spread
        return numeric_table(values, table)
