"""The X and y of scikit-learn's fit and predict, as tables."""

from collections.abc import Container
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import infer_dtype
from scipy.sparse import issparse

from wekarp.data import matrices
from wekarp.data.limits import Limit
from wekarp.data.matching import Matcher
from wekarp.data.memory import frames
from wekarp.data.table import Table
from wekarp.errors import DataError
from wekarp.jvm import Header


def class_name(y: Any, taken: Container[str]) -> str:
    name = getattr(y, "name", None)
    name = name if isinstance(name, str) else "class"
    while name in taken:
        name += "_"
    return name


def table_for_fit(
    X: Any,
    y: Any,
    sample_weight: ArrayLike | None = None,
    relation: str = "data",
    reads_text: bool = False,
    numeric: bool | None = False,
) -> Table:
    """Return training rows with the class last. Its labels are ``declared_labels(y)``, as text.

    `numeric` says whether the class is a number; None leaves that to its values.
    """
    from_class = {None: frames.from_class, True: frames.from_series, False: frames.from_labels}
    if issparse(X):
        block = frames.from_sparse(X, Limit.of())
    else:
        frame = frames.as_frame(X)
        block = frames.from_frame(frame)
        if reads_text and not any(each.kind == "string" for each in block.attributes):
            words = (at for at, (_, x) in enumerate(frame.items()) if infer_dtype(x) == "string")
            block = block.with_strings(words)
    attribute, target = from_class[numeric](class_name(y, block.names), pd.Series(y))
    if len(target) != len(block):
        raise DataError(
            f"X and y have inconsistent numbers of samples: {len(block)} and {len(target)}."
        )
    if infinity := block.first_infinity("X", range(len(block.attributes))):
        raise DataError(infinity)
    return Table(
        Header(relation, (*block.attributes, attribute), len(block.attributes)),
        block.values if issparse(X) else np.array(block.values, order="C"),
        target,
        frames.check_weights(sample_weight, len(block), "sample_weight"),
        block.sparse,
    )


def table_for_predict(X: Any, header: Header) -> Table:
    """Return rows with no class: a DataFrame matched by name and label, an array by position."""
    if issparse(X) and not any(header.label_counts):
        block = frames.from_sparse(X, Limit.of())
        if infinity := block.first_infinity("X", range(len(block.attributes))):
            raise DataError(infinity)
        return Table(header, block.values, np.full(len(block), np.nan), None, block.sparse)
    X = matrices.dense(matrices.as_sparse(X)) if issparse(X) else X
    like = {attribute.name: attribute for attribute in header.features}
    frame = frames.as_frame(X)
    # As in scikit-learn, only columns that are named by strings have names.
    named = isinstance(X, pd.DataFrame) and any(isinstance(name, str) for name in X.columns)
    names = frames.column_names(frame)
    fitted_without_names = list(like) == frames.default_names(len(like))
    if like.keys() <= set(names) and isinstance(X, pd.DataFrame):
        frame = frame.set_axis(names, axis=1)[list(like)]
    elif not named or fitted_without_names:
        if len(names) != len(like):
            raise DataError(f"X has {len(names)} features, but the model expects {len(like)}.")
        frame = frame.set_axis(list(like), axis=1)
    matcher = Matcher(header, "X", scored=False)
    matcher.check_names(frames.column_names(frame))
    table = matcher.match(frames.from_frame(frame, like))
    matcher.warn()
    return table
