"""Folds that the user gives: by a splitter, by groups, or as index pairs."""

import hashlib
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedGroupKFold

from wekarp.data import Dataset
from wekarp.data.limits import Limit
from wekarp.errors import DataError, WekarpWarning
from wekarp.jvm.folds import Partition
from wekarp.running.batches import Cell
from wekarp.splits.protocol import Protocol
from wekarp.steps.plugins import typed_classes

Folds = dict[Cell, Partition]

_RESAMPLERS = [
    "KFold",
    "RepeatedKFold",
    "RepeatedStratifiedKFold",
    "ShuffleSplit",
    "StratifiedKFold",
    "StratifiedShuffleSplit",
    "WekaKFold",
]
ONE_TEST_SET = (
    "every run has the same test set, so it sees no chance but that of the seeds. Use the "
    "tests across data sets, or confidence intervals"
)
_OF_GROUPS = "its correction is for rows drawn at random, and not for whole groups"
_NOT_RANDOM = "it assumes that they are drawn at random, and are of one size and not tiny"


def given_protocol(runs: int | None, reseed: bool, design: str, caveat: str | None) -> Protocol:
    """`runs` is how often all the given folds are gone through."""
    protocol = Protocol.of_flags(1 if runs is None else runs, reseed=reseed)
    if protocol.runs > 1 and not reseed:
        raise DataError(f"With {design}, all {runs} runs would be alike. Add reseed, or drop runs.")
    return replace(protocol, kind="given", folds=None, design=design, caveat=caveat)


def splitter_protocol(cv: Any, runs: int | None, reseed: bool, groups: str | None) -> Protocol:
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise DataError(
            f"cv is a scikit-learn splitter, or a list of (train, test) indices; got {cv!r}. For a "
            "number of WEKA's folds, use folds=."
        )
    name = " ".join(repr(cv).split()) if hasattr(cv, "get_n_splits") else "the given folds"
    name = type(cv).__name__ if " at 0x" in name else name
    caveat = None if type(cv).__name__ in _RESAMPLERS else _NOT_RANDOM
    if groups:
        name, caveat = f"{name} on {groups}", _OF_GROUPS
    return given_protocol(runs, reseed, name, caveat)


def grouped_protocol(usual: Protocol, groups: str) -> tuple[Protocol, Any]:
    """Return stratified cross-validation that keeps each group whole, and its splitter."""
    design = f"{replace(usual, reseed=False)} on {groups} (StratifiedGroupKFold)"
    return given_protocol(1, usual.reseed, design, _OF_GROUPS), _RepeatedGroups(usual)


class _RepeatedGroups:
    def __init__(self, usual: Protocol) -> None:
        self._folds, self._runs = usual.folds_per_run, usual.runs

    def split(self, X: Any, y: Any, groups: Any) -> Iterator[Any]:
        if (count := len(np.unique(groups))) < self._folds:
            raise ValueError(f"{count} groups are too few for {self._folds} folds")
        for run in range(1, self._runs + 1):
            yield from StratifiedGroupKFold(self._folds, shuffle=True, random_state=run).split(
                X, y, groups
            )


def split_by(cv: Any, dataset: Dataset, groups: NDArray[Any] | None, name: str) -> list[Partition]:
    """Return a splitter's folds, or those of a list, once they have been checked."""
    table = dataset.table
    if groups is not None and groups.shape != (len(table),):
        raise DataError(f"groups has the shape {groups.shape}, but {name} has {len(table)} rows.")
    codes = np.nan_to_num(table.target, nan=-1).astype(np.intp)
    y = codes if (codes < 0).any() else typed_classes(table.header.classes)[codes]
    parts: list[Partition] = []
    held = 0
    try:
        for pair in cv.split(dataset.X, y, groups) if hasattr(cv, "split") else cv:
            parts.append(_partition(pair, len(table), len(parts) + 1))
            held += sum(map(len, parts[-1]))
            Limit.of().check_stored("The list of folds", held)
    except (ValueError, TypeError, IndexError) as error:
        raise DataError(f"{name} cannot be split as asked: {str(error).rstrip('.')}.") from error
    if not parts:
        raise DataError(f"cv gives no folds for {name}.")
    if groups is not None and any(np.isin(groups[b], groups[a]).any() for a, b in parts):
        warnings.warn(
            f"cv puts rows of one group of {name} on both sides. GroupKFold keeps groups whole.",
            WekarpWarning,
            stacklevel=2,
        )
    return parts


def _partition(pair: Any, rows: int, number: int) -> Partition:
    train, test = (np.asarray(part) for part in pair)
    train, test = (
        np.flatnonzero(x) if x.shape == (rows,) and x.dtype == bool else x for x in (train, test)
    )
    for part in train, test:
        if not part.size:
            raise ValueError(f"fold {number} has no training rows or no test rows")
        if part.ndim != 1 or part.dtype.kind not in "iu" or part.min() < 0 or part.max() >= rows:
            raise ValueError(
                f"the indices of fold {number} must be whole numbers from 0 to {rows - 1}"
            )
    if len(both := np.intersect1d(train, test)):
        raise ValueError(
            f"the training and test rows of fold {number} overlap in {len(both)} rows, such as "
            f"row {both[0]}"
        )
    return Partition(train.astype(np.intp), test.astype(np.intp))


def numbered(parts: list[Partition], repeats: int) -> Folds:
    """Number folds. A run ends where a row would be tested for the second time."""
    folds: Folds = {}
    run = 0
    for _ in range(repeats):
        tested: set[int] | None = None
        for part in parts:
            if tested is None or not tested.isdisjoint(part.test.tolist()):
                run, fold, tested = run + 1, 0, set()
            fold += 1
            tested.update(part.test.tolist())
            folds[Cell(run, fold)] = part
    return folds


def digest(folds: Mapping[Cell, Partition]) -> str:
    found = hashlib.sha256()
    for cell, part in folds.items():
        for numbers in (*cell, *map(len, part)), *part:
            found.update(np.asarray(numbers, "<i8").tobytes())
    return found.hexdigest()
