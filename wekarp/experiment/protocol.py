"""How data is divided into training and test rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal

from wekarp.data.learnable import check_learnable
from wekarp.data.table import Table
from wekarp.errors import DataError
from wekarp.jvm import folds as weka_folds
from wekarp.jvm.folds import Partition

DEFAULT_RUNS = 10
DEFAULT_FOLDS = 10
# Far enough apart that no two runs of Bagging share a bag, whose seeds are consecutive.
RESEED_STEP = 1000
JAVA_INT_MAX = 2**31 - 1

Kind = Literal["cross-validation", "split", "explorer-split"]


def whole_number(name: str, value: object, least: int, most: int = JAVA_INT_MAX) -> int:
    """Return `value` as an int, or refuse it in the name of the parameter."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise DataError(f"{name} must be a whole number of at least {least}; got {value!r}.")
    if int(value) > most:
        raise DataError(f"{name} must be at most {most}; got {value!r}.")
    return int(value)


def checked_seed(seed: object) -> int:
    """Return a seed that the Explorer would accept."""
    return whole_number("seed", seed, -JAVA_INT_MAX - 1)


def _percentage(split: object) -> float:
    percent = float(split) if isinstance(split, Real) and not isinstance(split, bool) else math.nan
    if 0 < percent < 1:
        raise DataError(f"split is a percentage: write {percent * 100:g}, not {percent:g}.")
    if not 1 <= percent < 100:
        raise DataError(
            f"split is the percentage of rows to train on, at least 1 and below 100; got {split!r}."
        )
    return percent


@dataclass(frozen=True)
class Protocol:
    """Repeated cross-validation, or repeated splits as the Experimenter or Explorer makes them.

    Runs and folds count from 1, a run's number is its seed, and a split is a run with one fold.
    """

    kind: Kind = "cross-validation"
    runs: int = DEFAULT_RUNS
    folds: int | None = None
    split: float | None = None
    preserve_order: bool = False
    reseed: bool = False

    def __post_init__(self) -> None:
        if self.folds is not None and self.split is not None:
            raise DataError("Give either folds (cross-validation) or split, not both.")
        object.__setattr__(self, "runs", whole_number("runs", self.runs, 1, 100_000))
        if self.kind != "cross-validation":
            object.__setattr__(self, "split", _percentage(self.split))
        elif self.preserve_order:
            raise DataError("Order can be preserved only in a percentage split: give split too.")
        else:
            folds = DEFAULT_FOLDS if self.folds is None else self.folds
            object.__setattr__(self, "folds", whole_number("folds", folds, 2))

    @property
    def folds_per_run(self) -> int:
        return self.folds or 1

    def seed_shift(self, run: int) -> int:
        """Return what is added to a scheme's own seed in a run."""
        return RESEED_STEP * (run - 1) if self.reseed else 0

    def check(self, table: Table, name: str) -> None:
        """Refuse data that cannot be learned from, or cannot be divided in this way."""
        check_learnable(table, name)
        rows = len(table)
        if self.folds is not None and self.folds > rows:
            raise DataError(
                f"{name} has {rows} rows, too few for {self.folds} folds. "
                f"Use at most {rows} folds, which is leave-one-out."
            )
        if self.split is not None and not 0.5 <= rows * self.split / 100 < rows - 0.5:
            raise DataError(self._empty_part(name, rows))

    def partitions(self, table: Table, run: int) -> Iterator[Partition]:
        """Yield the folds of a run, one at a time: all of them together can be very large."""
        labels, target = table.header.classes, table.target
        if self.split is None:
            yield from weka_folds.cross_validation(labels, target, self.folds_per_run, run)
            return
        if self.kind == "explorer-split":
            part = weka_folds.explorer_split(len(table), self.split, run, self.preserve_order)
        else:
            part = weka_folds.experimenter_split(
                labels, target, self.split, run, self.preserve_order
            )
        if not (len(part.train) and len(part.test)):
            raise DataError(self._empty_part(f"run {run}", len(table)))
        yield part

    def _empty_part(self, name: str, rows: int) -> str:
        return (
            f"A split of {self.split:g}% leaves no training rows or no test rows among the "
            f"{rows} of {name}. Choose a percentage nearer to 50."
        )
