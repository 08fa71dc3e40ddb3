"""Noticing that rows to predict are unlike those that a model learnt from."""

from collections.abc import Container

import numpy as np

from wekarp.data.table import Table
from wekarp.data.text import listed, shown
from wekarp.jvm import Header
from wekarp.jvm.instances import Matrix

Ranges = dict[str, list[float]]

_SAMPLE_ROWS = 2000


def training_ranges(table: Table) -> Ranges | None:
    """Return, ready for JSON, each feature's range and its share of missing values.

    "low" and "high" leave out the outer 1% at each end, so that one outlier cannot hide a change
    of unit. Sparse rows have no summary.
    """
    if table.is_sparse or not len(table):
        return None
    values = table.features
    sample = np.sort(values[:: 1 + len(values) // _SAMPLE_ROWS], axis=0)
    last = (~np.isnan(sample)).sum(axis=0) - 1
    columns = np.arange(values.shape[1])
    summary = {
        "min": np.fmin.reduce(values),
        "max": np.fmax.reduce(values),
        "low": sample[last // 100, columns],
        "high": sample[last - last // 100, columns],
        "missing": 1 - (last + 1) / len(sample),
    }
    return {name: np.nan_to_num(each).tolist() for name, each in summary.items()}


class RangeCheck:
    """Counts, over blocks of rows, the values that are missing or far from the training ones."""

    def __init__(self, header: Header, ranges: Ranges | None) -> None:
        self._features = header.features
        self._ranges = {name: np.array(each, float) for name, each in (ranges or {}).items()}
        self._rows, self._present, self._far = 0, *np.zeros((2, len(header.features)), int)

    def add(self, values: Matrix) -> None:
        if not self._ranges or not isinstance(values, np.ndarray):
            return
        least, most, low, high = (self._ranges[name] for name in ("min", "max", "low", "high"))
        span = np.where(high > low, high - low, np.where(most > least, most - least, np.inf))
        far = (values < low - span) | (values > high + span)
        self._rows += len(values)
        self._present += (~np.isnan(values)).sum(axis=0)
        self._far += (far & ((values < least) | (values > most)).any(axis=0)).sum(axis=0)

    def messages(self, reported: Container[str]) -> list[str]:
        if not self._rows:
            return []
        messages, names = [], [feature.name for feature in self._features]
        is_unlikely = self._ranges["missing"] ** self._rows < 0.001
        gone = np.flatnonzero((self._present == 0) & is_unlikely & (self._rows > 2))
        if empty := [names[at] for at in gone if names[at] not in reported]:
            messages.append(
                f"{listed(empty)} had values in the training data, but every one is missing here "
                f"({self._rows:,} rows). Check how the table was made."
            )
        moved = np.flatnonzero(4 * self._far > self._present)
        if far := [at for at in moved if self._features[at].kind == "numeric"]:
            at, others = far[0], listed([names[other] for other in far[1:]], 5)
            messages.append(
                f"{self._far[at]:,} of {self._present[at]:,} values of {shown(names[at])} lie far "
                f"outside those learnt from, which ran from {self._ranges['min'][at]:g} to "
                f"{self._ranges['max'][at]:g}{f'; likewise {others}' if others else ''}. Check the "
                "units, since such predictions are unreliable."
            )
        return messages
