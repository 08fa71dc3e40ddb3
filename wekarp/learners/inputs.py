"""The checks that scikit-learn's users expect on X and y."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_array, column_or_1d

from wekarp.data.table import Table
from wekarp.errors import DataError


def has_names(X: Any) -> bool:
    return isinstance(X, pd.DataFrame) and all(isinstance(name, str) for name in X.columns)


def checked_features(X: Any, owner: Any, width: int | None = None) -> Any:
    """Return a DataFrame as it is, and anything else as a two-dimensional array."""
    if isinstance(X, pd.DataFrame):
        return X
    checks = {"accept_sparse": "csr", "ensure_all_finite": False, "estimator": owner}
    array = check_array(X, dtype=None, **checks)
    if array.dtype.kind in "OUS":
        array = np.asarray(X, dtype=object)  # Numbers beside text must stay numbers.
        if not any(isinstance(value, str) for value in array.flat):
            array = np.where(pd.isna(array), np.nan, array).astype(np.float64)
    if width is not None and array.shape[1] != width:
        raise DataError(
            f"X has {array.shape[1]} features, but {type(owner).__name__} is expecting "
            f"{width} features as input."
        )
    return array


def checked_labels(y: Any, owner: Any) -> "pd.Series[Any]":
    """Return the labels as a Series, refusing numbers that measure something."""
    if y is None:
        raise DataError(
            f"{type(owner).__name__} requires y to be passed, but the target y is None."
        )
    if not isinstance(y, pd.Series | pd.Categorical):
        y = column_or_1d(y if isinstance(y, pd.DataFrame) else np.asarray(y), warn=True)
    labels: pd.Series[Any] = pd.Series(y)
    if pd.api.types.infer_dtype(labels) in ("floating", "mixed-integer-float"):
        numbers = labels.dropna().to_numpy(np.float64)
        if not np.isfinite(numbers).all() or (numbers % 1).any():
            raise DataError(
                "Unknown label type: continuous. A classifier needs a nominal class; if these "
                "numbers are labels, pass pandas.Series(y, dtype='category')."
            )
    return labels


def as_weighted(table: Table) -> Table:
    """Read weights as scikit-learn's bagging and boosting mean them, where WEKA counts rows."""
    if not table.weights.all():
        table = table.take(np.flatnonzero(table.weights))
    if not np.isclose(table.weights.sum(), 1, rtol=0, atol=1e-6):
        return table
    counts = table.weights * (len(table) / table.weights.sum())
    # Equal shares must give exactly 1, since J48 and others compare sums of weights with counts.
    counts = np.ones(len(table)) if np.ptp(table.weights) == 0 else counts
    return Table(table.header, table.matrix, table.target, counts, table.sparse)
