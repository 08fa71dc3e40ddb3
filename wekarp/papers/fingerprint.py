"""Recognising a data set by its values, whatever its columns and classes are called."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wekarp.data.table import Table
from wekarp.jvm.instances import Floats


@dataclass(frozen=True)
class Fingerprint:
    """What decides an experiment's figures, in parts that can differ one at a time.

    Attributes
    ----------
    rows, features, nominal : int
        The shape. `nominal` counts the features that are nominal.
    classes : dict
        Each declared class, in order, with a digest of its rows that ignores their order. The
        digest is empty for a class without rows.
    order : str
        A digest of all rows as they stand.
    """

    rows: int
    features: int
    nominal: int
    classes: dict[str, str]
    order: str

    @classmethod
    def of(cls, table: Table) -> "Fingerprint":
        values = _comparable_values(table)
        classes = {
            label: _digest(sorted(map(bytes, own))) if len(own := values[table.target == n]) else ""
            for n, label in enumerate(table.header.classes)
        }
        classes_as_they_appear = pd.factorize(table.target)[0].astype("<i8")
        return cls(
            rows=len(table),
            features=len(table.header.features),
            nominal=int(np.count_nonzero(table.header.label_counts)),
            classes=classes,
            order=_digest([values.tobytes(), classes_as_they_appear.tobytes()]),
        )

    def has_rows_of(self, other: "Fingerprint") -> bool:
        """Whether both hold the same rows in the same classes, in any order."""
        return sorted(self.occurring) == sorted(other.occurring)

    def difference_from(self, ours: "Fingerprint") -> str | None:
        """Say in a phrase the most important way in which this data differs from `ours`."""
        for what, found, wanted in (
            ("features", self.features, ours.features),
            ("rows", self.rows, ours.rows),
            ("nominal features", self.nominal, ours.nominal),
            ("classes", len(self.occurring), len(ours.occurring)),
        ):
            if found != wanted:
                return f"{found} {what} instead of {wanted}"
        if not self.has_rows_of(ours):
            return "the same shape, but other values"
        if self.order != ours.order:
            return "the same rows in another order, which gives other folds"
        if self.occurring != ours.occurring:
            return "the same rows with the classes declared in another order, which decides ties"
        return None

    @property
    def occurring(self) -> list[str]:
        return [digest for digest in self.classes.values() if digest]


def _comparable_values(table: Table) -> Floats:
    """The features and the weight of each row, with nominal values numbered alphabetically."""
    values = np.column_stack([table.features, table.weights]) + 0.0  # -0.0 becomes 0.0.
    for column, feature in enumerate(table.header.features):
        if feature.labels:
            known = ~np.isnan(values[:, column])
            labels = np.array(feature.labels)[values[known, column].astype(int)]
            values[known, column] = np.unique(labels, return_inverse=True)[1]
    return np.ascontiguousarray(values, dtype="<f8")


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:12]
