"""The outcome of one evaluation, and the Explorer's text for it."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wekarp.data.memory import frames
from wekarp.data.predictions import heading, prediction_lines
from wekarp.data.table import Table
from wekarp.errors import SchemeError
from wekarp.files import printable
from wekarp.grid import Grid, fixed
from wekarp.jvm import Attribute, interruptible
from wekarp.jvm.answers import Answers
from wekarp.jvm.evaluation import PooledScores, seconds_text
from wekarp.jvm.instances import Floats
from wekarp.learners.core import (
    TableLearner,
    fit_table,
    scheme_key,
    scheme_text,
)
from wekarp.measures.held_out import HeldOut

# From this many on, the Explorer does not list the attributes.
_MANY_ATTRIBUTES = 100


class Fitted(NamedTuple):
    model: TableLearner
    seconds: float


@dataclass(frozen=True)
class Mode:
    """How a test mode is worded in the Explorer's text."""

    description: str
    heading: str
    tested_on: str | None = None


def fit_timed(learner: TableLearner, table: Table) -> Fitted:
    """Fit a copy of the learner."""
    start = time.perf_counter()
    model = interruptible(lambda: fit_table(learner, table))
    return Fitted(model, time.perf_counter() - start)


class Evaluation:
    """What `evaluate` found. ``str()`` of it is the Explorer's text.

    Attributes
    ----------
    percent_correct, kappa : float
        The two statistics most often quoted.
    classes : list of str
        The class labels, in declared order.
    confusion_matrix : ndarray of shape (n_classes, n_classes)
        A row for each actual class and a column for each predicted one. It holds integers
        unless row weights make it fractional.
    statistics : dict of str to float
        Every figure of the summary, and the weighted averages over the classes.
    per_class : DataFrame
        The detailed accuracy, with a row for each class. An undefined measure is NaN.
    statistics_text : str
        The Explorer's text from the summary on, which needs no model of the full training set.
    """

    def __init__(
        self,
        learner: TableLearner,
        table: Table,
        mode: Mode,
        scores: PooledScores,
        held_out: list[HeldOut],
        test_seconds: float,
        first_fold: tuple[TableLearner, Table],
        full_fit: Fitted | None = None,
    ) -> None:
        self._learner = learner
        self._table = table
        self._mode = mode
        self.held_out = held_out
        self._test_seconds = test_seconds
        self.first_fold = first_fold
        self._full_fit = full_fit
        self.classes = list(table.header.classes)
        self.statistics = scores.statistics()
        self._costs_text = scores.costs_text()
        self.statistics_text = scores.text()
        self.entropy_summary = scores.entropy_summary()
        self.percent_correct = self.statistics["percent_correct"]
        self.kappa = self.statistics["kappa"]
        self.per_class = pd.DataFrame(
            scores.class_statistics(), index=pd.Index(self.classes, name="class")
        )
        matrix = scores.confusion_matrix()
        self.confusion_matrix: NDArray[Any] = (
            matrix if (matrix % 1).any() else matrix.astype(np.int64)
        )

    @property
    def scheme(self) -> str | None:
        """The configuration string to paste into the GUI; None if it holds code from Python."""
        try:
            return scheme_text(self._learner)
        except SchemeError:
            return None

    @property
    def model(self) -> Any:
        """The classifier fitted on the full training set, which is built when first asked for."""
        return self._fitted().model

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """A row for each test row, in file order: row, fold, actual, predicted and p_LABEL."""
        rows, fold, target, answers = self._in_file_order()
        classes = self._table.header.target
        return pd.DataFrame(
            {
                "row": rows + 1,
                "fold": fold,
                "actual": frames.to_column(classes, target),
                "predicted": frames.to_column(classes, answers.chosen),
                **{f"p_{x}": p for x, p in zip(self.classes, answers.distributions.T, strict=True)},
            }
        )

    def predictions_text(self, carried: Sequence[tuple[Attribute, Floats]] = ()) -> str:
        """Return `predictions` as CSV, followed by other columns of the file that was tested."""
        rows, fold, target, answers = self._in_file_order()
        header = self._table.header
        before = [(Attribute("fold"), fold.astype(float)), (header.target, target)]
        after = [(attribute, values[rows]) for attribute, values in carried]
        names = heading(["fold", "actual"], header, ",", [each.name for each, _ in carried])
        return names + prediction_lines(rows, before, header, answers, ",", after)

    def ranked(self, label: str) -> tuple[NDArray[np.bool_], Floats, Floats]:
        """Return whether each labelled test row has this class, its score, and its weight."""
        at = self.classes.index(label)
        folds = ((x.target, x.answers.ranking[:, at], x.weights) for x in self.held_out)
        target, scores, weights = map(np.concatenate, zip(*folds, strict=True))
        known = ~np.isnan(target)
        return target[known] == at, np.nan_to_num(scores[known]), weights[known]

    def _in_file_order(self) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[Any], Answers]:
        """Return the test rows' numbers, folds, classes and answers."""
        folds = [
            (
                rows,
                np.full(len(rows), n),
                target,
                found.distributions,
                found.deciding,
                found.ranking,
            )
            for n, (rows, target, found, _) in enumerate(self.held_out, start=1)
        ]
        columns = list(map(np.concatenate, zip(*folds, strict=True)))
        rows, fold, target, *answers = (column[np.argsort(columns[0])] for column in columns)
        return rows, fold, target, Answers(*answers)

    def to_dict(self) -> dict[str, Any]:
        """Return the figures as plain values that JSON can hold, with None where undefined."""
        return {
            "scheme": self.scheme,
            "relation": self._table.header.relation,
            "test_mode": self._mode.description,
            **{name: _defined(value) for name, value in self.statistics.items()},
            "classes": self.classes,
            "confusion_matrix": self.confusion_matrix.tolist(),
            "per_class": {
                label: {name: _defined(value) for name, value in measures.items()}
                for label, measures in self.per_class.iterrows()
            },
        }

    def __str__(self) -> str:
        model, seconds = self._fitted()
        test_time = ""
        if self._mode.tested_on:
            test_time = (
                f"\nTime taken to test model on {self._mode.tested_on}: "
                f"{seconds_text(self._test_seconds)} seconds\n\n"
            )
        return printable(
            f"=== Run information ===\n\n{self._run_information()}\n{self._costs_text}\n"
            f"=== Classifier model (full training set) ===\n\n{model.model_text()}\n\n"
            f"Time taken to build model: {seconds_text(seconds)} seconds\n\n"
            f"=== {self._mode.heading} ===\n{test_time}{self.statistics_text}"
        )

    def __repr__(self) -> str:
        return (
            f"<Evaluation on {self._table.header.relation}, {self._mode.description}: "
            f"{self.percent_correct:.4f}% correct>"
        )

    def _repr_html_(self) -> str:
        title = repr(self).strip("<>") + f", kappa {self.kappa:.4f}"
        detail = [[str(x), *(fixed(v, 3) for v in row)] for x, row in self.per_class.iterrows()]
        counts = [
            [x, *map("{:g}".format, row)]
            for x, row in zip(self.classes, self.confusion_matrix, strict=True)
        ]
        return (
            Grid(["Class", *self.per_class.columns], detail, title=title).html()
            + Grid(["Actual \\ predicted", *self.classes], counts, title="Confusion matrix").html()
        )

    def _fitted(self) -> Fitted:
        if self._full_fit is None:
            self._full_fit = fit_timed(self._learner, self._table)
        return self._full_fit

    def _run_information(self) -> str:
        header = self._table.header
        names = [attribute.name for attribute in header.attributes]
        listed = names if len(names) < _MANY_ATTRIBUTES else ["[list of attributes omitted]"]
        class_name, options, _ = scheme_key(self._learner)
        fields = [
            ("Scheme:", f"{class_name} {options}"),
            ("Relation:", header.relation),
            ("Instances:", len(self._table)),
            ("Attributes:", len(names)),
            *(("", name) for name in listed),
            ("Test mode:", self._mode.description),
        ]
        return "\n".join(f"{title:14}{value}" for title, value in fields)


def _defined(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
