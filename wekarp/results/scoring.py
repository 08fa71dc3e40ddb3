"""One measure of every fold or run: for which class, and whether its mean can be trusted."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from wekarp.errors import DataError, WekarpWarning
from wekarp.measures import counts as by_class
from wekarp.measures.counts import BY_CLASS, OF_ONE_CLASS, Counts
from wekarp.measures.names import DEFAULT_METRIC, TIMES, in_words, lower_is_better, placeholders
from wekarp.results.keys import TEST_ROWS, TRAINING_ROWS

Entry = Mapping[str, Any]
"""What a recipe says of a data set."""

_CELL = ["dataset", "scheme"]


@dataclass(frozen=True)
class Measure:
    """A measure as the user chose it. `classes` holds each data set's positive label."""

    name: str
    lower_is_better: bool
    title: str
    pooled: bool = False
    classes: dict[str, str] = field(default_factory=dict)


def scored(
    rows: pd.DataFrame,
    recipe: Mapping[str, Any],
    metric: str,
    positive: Any,
    pooled: bool,
) -> tuple[Measure, pd.DataFrame]:
    """Return the measure, and the rows with a column for it: one for each run if `pooled`."""
    entries = {entry["name"]: entry for entry in recipe.get("datasets", [])}
    entries = {name: entries.get(name, {}) for name in rows["dataset"].unique()}
    is_own = metric in recipe.get("scoring", ())
    of_one_class = metric in OF_ONE_CLASS and not is_own
    can_pool = (of_one_class or metric in by_class.OF_ALL_ROWS) and metric not in by_class.AREAS
    if (pooled and (is_own or not can_pool)) or (is_own and positive is not None):
        raise DataError(
            f"{metric} does not follow from a confusion matrix, so it cannot be "
            f"{'pooled' if pooled else 'given another positive class'}."
        )
    is_derived = pooled or (metric not in rows and metric in by_class.NEW_MEASURES)
    is_derived |= of_one_class and positive is not None
    if is_derived:
        _check_has_classes(rows, metric)
    labels = {name: _position(name, entry, positive) for name, entry in entries.items()}
    if pooled:
        rows = _pooled(rows)
    if is_derived:
        folds = zip(rows["dataset"], rows.get(BY_CLASS, []), strict=True)
        values = [by_class.value_of(metric, _counts(text), labels[name]) for name, text in folds]
        rows = rows.assign(**{metric: values})
    column = rows.reindex(columns=[metric])[metric].replace(placeholders(metric), np.nan)
    rows = rows.assign(**{metric: column})

    title, classes = in_words(metric), {}
    if of_one_class:
        classes = {n: e["classes"][labels[n]] for n, e in entries.items() if "classes" in e}
        is_one = len(set(classes.values())) == 1 and len(classes) == len(entries)
        which = "the first class" if positive is None else "the minority class"
        title += f" of {f'class {next(iter(classes.values()))}' if is_one else which}"
        if metric == "f1" and positive is None:
            _warn(f"This is the {title}. Choose another with positive= (--positive).")
    if not pooled and not is_own:
        _warn_of_small_folds(rows, metric, labels)
    lower = not is_own and lower_is_better(metric)
    return Measure(metric, lower, title + ", pooled" * pooled, pooled, classes), rows


def warn_of_undefined(rows: pd.DataFrame, metric: str) -> None:
    undefined = rows[metric].isna().groupby([rows[key] for key in _CELL], sort=False)
    counts = undefined.sum()[undefined.any() & ~undefined.all()]
    if len(counts):
        dataset, scheme = counts.index[0]
        instead = {"F_measure": "f1", "Matthews_correlation": "mcc"}.get(metric)
        _warn(
            f"{metric} is undefined in {counts.sum()} folds, such as some of {scheme} on "
            f"{dataset}. The means leave them out, which can flatter a scheme."
            + (f" {instead} counts them as 0." if instead else "")
        )


def _check_has_classes(rows: pd.DataFrame, metric: str) -> None:
    lacking = rows[rows.reindex(columns=[BY_CLASS])[BY_CLASS].isna()]
    if len(lacking):
        raise DataError(
            f"{metric}, as asked for, needs each fold's confusion matrix, which the results of "
            f"{', '.join(lacking['scheme'].unique())} lack: they come from WEKA or from wekarp "
            "0.1.0. Run them again into a new folder."
        )


def _position(name: str, entry: Entry, positive: Any) -> int:
    """Return the position of a data set's positive class."""
    classes = entry.get("classes")
    if positive is None or classes is None:
        return 0
    if str(positive) in classes:
        return int(classes.index(str(positive)))
    if positive == "minority":
        return int(np.argmin([count or np.inf for count in entry["class_counts"]]))
    raise DataError(
        f"{name} has no class {str(positive)!r} to be the positive one. Choose "
        f"{', '.join(map(repr, classes[:20]))} or 'minority'."
    )


def _counts(folds: str | list[str]) -> Counts:
    return Counts.of([folds] if isinstance(folds, str) else folds)


def _pooled(rows: pd.DataFrame) -> pd.DataFrame:
    how: dict[str, Any] = {BY_CLASS: list, TRAINING_ROWS: "sum", TEST_ROWS: "sum"}
    how |= dict.fromkeys([DEFAULT_METRIC, *TIMES], "mean")
    return rows.groupby([*_CELL, "run"], sort=False).agg(how).reset_index() if len(rows) else rows


def _warn_of_small_folds(rows: pd.DataFrame, metric: str, labels: dict[str, int]) -> None:
    if metric not in (*OF_ONE_CLASS, *by_class.OF_EVERY_CLASS, *by_class.OF_TWO_OR_MORE):
        return
    small = []
    for name, own in rows.groupby("dataset", sort=False):
        folds = own[own["scheme"] == own["scheme"].iloc[0]].reindex(columns=[BY_CLASS, TEST_ROWS])
        if folds[BY_CLASS].isna().any():
            is_small = (folds[TEST_ROWS] < 2).any()
        else:
            present = np.array([_counts(text).actual > 0 for text in folds[BY_CLASS]])
            is_small = (present.sum(axis=1) < 2).any()
            if metric in OF_ONE_CLASS:
                is_small |= not present[:, labels[str(name)]].all()
            elif metric in by_class.OF_EVERY_CLASS:
                is_small |= (present != present.any(axis=0)).any()
        if is_small and not metric.startswith("Num_"):
            small.append(str(name))
    if small:
        cure = "Use fewer folds" if metric in by_class.AREAS else "Use pooled=True (--pooled)"
        _warn(
            f"Some folds of {', '.join(small)} are too small for {metric}: they lack a class that "
            f"it needs, so a mean over folds misleads. {cure}."
        )


def _warn(message: str) -> None:
    warnings.warn(message, WekarpWarning, stacklevel=2)
