"""Rows as the learners see them: numbers in WEKA's coding, in numpy, in the JVM or in both."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wekarp.errors import DataError
from wekarp.jvm import Header, arrays_of, header_of, to_instances
from wekarp.jvm.instances import Floats, take_rows

Shared = TypeVar("Shared")

# The most that `reuse` keeps; past it, work is simply done again.
_REUSE_BYTES = 512 * 2**20


class Table:
    """An unchanging table. NaN is a missing value; a nominal value is its label's index."""

    def __init__(
        self,
        header: Header,
        features: Floats,
        target: Floats,
        weights: Floats | None = None,
        sparse: NDArray[np.bool_] | None = None,
    ) -> None:
        self._set_rows(header, target, weights, sparse)
        self.features = np.asarray(features, dtype=np.float64)

    def _set_rows(
        self, header: Header, target: Floats, weights: Floats | None, sparse: ArrayLike | None
    ) -> None:
        self.header = header
        self.target = np.asarray(target, dtype=np.float64)
        count = len(self.target)
        self.weights = np.ones(count) if weights is None else np.asarray(weights, np.float64)
        self.sparse = np.zeros(count, bool) if sparse is None else np.asarray(sparse, bool)
        self._view_of: tuple[Table, NDArray[np.intp]] | None = None
        self._instances: Any = None
        self._memo: dict[Hashable, Any] | None = None
        self._memo_bytes = 0

    @classmethod
    def from_instances(cls, instances: Any) -> "Table":
        """Copy WEKA's Instances. With no class set, the class is the last attribute."""
        header = header_of(instances)
        if instances.classIndex() < 0:
            instances = take_rows(instances, np.arange(instances.numInstances()))
            instances.setClassIndex(header.class_index)
        return cls(header, *arrays_of(instances))

    def with_instances(self, header: Header, instances: Any) -> "Table":
        """Return these rows with other features, which were computed in the JVM and stay there."""
        table = Table.__new__(Table)
        table._set_rows(header, self.target, self.weights, None)
        table._instances = instances
        return table

    def __len__(self) -> int:
        return len(self.target)

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (self.header, self.features, self.target, self.weights, self.sparse)

    @cached_property
    def features(self) -> Floats:
        """Rows by attributes, without the class."""
        if self._view_of is None:
            return arrays_of(self._instances)[0]
        whole, rows = self._view_of
        return whole.features[rows]

    def instances(self) -> Any:
        """Return the rows as WEKA's Instances, which the caller must not change."""
        if self._instances is None:
            if self._view_of is None:
                self._instances = to_instances(
                    _dates_as_numbers(self.header),
                    self.features,
                    self.target,
                    self.weights,
                    self.sparse,
                )
            else:
                whole, rows = self._view_of
                self._instances = take_rows(whole.instances(), rows)
        return self._instances

    def take(self, rows: ArrayLike) -> "Table":
        """Return a view of the rows with these indices."""
        chosen = np.asarray(rows, dtype=np.intp)
        view = Table.__new__(Table)
        view._set_rows(self.header, self.target[chosen], self.weights[chosen], self.sparse[chosen])
        whole, positions = self._view_of or (self, None)
        view._view_of = whole, chosen if positions is None else positions[chosen]
        return view

    def select(self, columns: NDArray[np.intp]) -> "Table":
        """Return a table of the features with these indices, and then the class."""
        kept = tuple(self.header.features[column] for column in columns)
        header = replace(self.header, attributes=(*kept, self.header.target), class_index=len(kept))
        return Table(header, self.features[:, columns], self.target, self.weights)

    def labelled(self) -> "Table":
        """Return the rows that have a class."""
        known = ~np.isnan(self.target)
        return self if known.all() else self.take(np.flatnonzero(known))

    def check_learnable(self) -> None:
        """Refuse a table that no classifier can learn from."""
        target = self.header.target
        if target.kind != "nominal":
            raise DataError(
                f"The class, {target.name!r}, is {target.kind}, but classifiers need a nominal "
                "one. Choose another column with --class (target= in Python), or declare its "
                "values as labels: @attribute NAME {0,1} in ARFF, .astype('category') in pandas."
            )
        texts = [a for a in self.header.features if a.kind in ("string", "relational")]
        if texts:
            flags = " ".join(f"--ignore {attribute.name!r}" for attribute in texts)
            raise DataError(
                f"{texts[0].name!r} is a {texts[0].kind} attribute, which classifiers cannot use. "
                f"Leave it out with {flags} (ignore= in Python), or declare it nominal."
            )
        if not self.header.features:
            raise DataError(f"{self.header.relation!r} has a class but no features to learn from.")
        if np.isnan(self.target).all():
            raise DataError(f"{self.header.relation!r} has no rows with a class to learn from.")
        if len(target.labels) < 2:
            raise DataError(
                f"{target.name!r} has only one class, {target.labels[0]!r}, so there is nothing to "
                "learn. Choose another column with --class (target= in Python)."
            )

    @contextmanager
    def reuse(self) -> Iterator[None]:
        """Let learners that are fitted on views of this table, such as folds, share their work."""
        whole = self._whole
        if whole._memo is not None:
            yield
            return
        whole._memo, whole._memo_bytes = {}, 0
        try:
            yield
        finally:
            whole._memo = None

    def remembered(self, key: Hashable, size: int, compute: Callable[[], Shared]) -> Shared:
        """Return `compute()`, of about `size` bytes, which must depend on `key` and no row."""
        whole = self._whole
        if whole._memo is None or not whole._has_room(key, size):
            return compute()
        if key not in whole._memo:
            whole._memo[key] = compute()
            whole._memo_bytes += size
        return cast(Shared, whole._memo[key])

    def mapped(self, key: Hashable, width: int, each_row: Callable[["Table"], "Table"]) -> "Table":
        """Return `each_row(self)`, where a row's `width` new values depend on no other row."""
        whole = self._whole
        size = len(whole) * (8 * width + 128)
        if self._view_of is None or not whole._has_room(key, size):
            return each_row(self)
        return self.remembered(key, size, lambda: each_row(whole)).take(self._view_of[1])

    @cached_property
    def is_plain(self) -> bool:
        """Whether every feature is known to be a finite number, here and in any parent table."""
        if self._view_of is not None:
            return self._whole.is_plain
        return not any(self.header.label_counts) and bool(np.isfinite(self.features).all())

    @property
    def _whole(self) -> "Table":
        return self if self._view_of is None else self._view_of[0]

    def _has_room(self, key: Hashable, size: int) -> bool:
        memo = self._memo
        return memo is not None and (key in memo or self._memo_bytes + size <= _REUSE_BYTES)


def _dates_as_numbers(header: Header) -> Header:
    """NaiveBayes, for one, refuses a date, although it is a number to WEKA."""
    attributes = (
        replace(each, kind="numeric", date_format="") if each.kind == "date" else each
        for each in header.attributes
    )
    return replace(header, attributes=tuple(attributes))
