"""One scheme on one data set, as WEKA's Explorer evaluates it."""

import time
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wekarp.data import as_dataset, as_test_table
from wekarp.data.costs import cost_matrix
from wekarp.data.dialect import Dialect
from wekarp.data.learnable import check_learnable
from wekarp.data.table import Table
from wekarp.errors import DataError
from wekarp.experiment.evaluation import Evaluation, HeldOut, Mode, fit_timed
from wekarp.experiment.folds import check_divisible, partitions
from wekarp.jvm import interruptible
from wekarp.jvm.evaluation import PooledScores
from wekarp.learners.base import Learner
from wekarp.learners.foreign import as_learner
from wekarp.results.protocol import Protocol, checked_seed
from wekarp.steps.sharing import SharedWork

_TEST_SET = "Evaluation on test set"


def evaluate(
    scheme: Any,
    data: Any,
    *,
    folds: int | None = None,
    split: float | None = None,
    test: Any = None,
    seed: int = 1,
    preserve_order: bool = False,
    target: str | None = None,
    ignore: Sequence[str] | None = None,
    encoding: str | None = None,
    text: Sequence[str] | None = None,
    nominal: Sequence[str] | None = None,
    missing: Any = None,
    delimiter: str | None = None,
    header: bool | None = None,
    cost: Any = None,
) -> Evaluation:
    """Evaluate a classifier as WEKA's Explorer does, with the same folds and statistics.

    Parameters
    ----------
    scheme : str or classifier
        A WEKA configuration string, or a wekarp, scikit-learn or python-weka-wrapper3
        classifier. It is copied, and never fitted itself.
    data : path, Dataset, DataFrame or Instances
        The data, whose class must be nominal.
    folds : int, optional
        The number of folds of stratified cross-validation. This is the default, with 10.
    split : float, optional
        Train on this percentage of the rows instead, and test on the rest.
    test : path, Dataset, DataFrame or Instances, optional
        Train on all of `data` instead, and test on this.
    seed : int, default=1
        The seed of the folds or the split. It does not reach the classifier.
    preserve_order : bool, default=False
        Split the rows without shuffling them.
    target, ignore, encoding, text, nominal, missing, delimiter, header : optional
        As in `load`.
    cost : array, str or path, optional
        A cost matrix, with a row for each actual class: an array, ``"[0 1; 5 0]"`` or the
        Explorer's file. `statistics` then has ``total_cost`` and ``average_cost``.

    Returns
    -------
    Evaluation
        It has `percent_correct`, `kappa`, `confusion_matrix`, `statistics`, `per_class`,
        `predictions` and `model`, and prints as the Explorer's text.

    See Also
    --------
    compare : Several schemes on several data sets, with tests of significance.
    """
    learner = as_learner(scheme)
    dataset = as_dataset(
        data,
        target=target,
        ignore=ignore,
        encoding=encoding,
        text=text,
        nominal=nominal,
        missing=missing,
        delimiter=delimiter,
        header=header,
    )
    table, dialect = dataset.table, Dialect.of(encoding, missing, delimiter, header)
    check_learnable(table, dataset.name)
    return evaluate_table(
        learner,
        table,
        folds=folds,
        split=split,
        test=None
        if test is None
        else as_test_table(test, table.header, dialect.over(dataset.dialect)),
        seed=seed,
        preserve_order=preserve_order,
        cost=cost,
    )


def evaluate_table(
    learner: Learner,
    table: Table,
    *,
    folds: int | None = None,
    split: float | None = None,
    test: Table | None = None,
    seed: int = 1,
    preserve_order: bool = False,
    cost: Any = None,
) -> Evaluation:
    """Do the work of `evaluate`. A test table must have the training table's header."""
    learner = learner.reseeded()
    learner.check_data(table.outline)
    seed = checked_seed(seed)
    costs = None if cost is None else cost_matrix(cost, len(table.header.classes))
    if test is not None:
        if folds is not None or split is not None or preserve_order:
            raise DataError("A test set takes the place of folds and of a split: give only one.")
        if np.isnan(test.target).all():
            raise DataError(
                "The test set has no row with a known class, so there is nothing to score. "
                "To label new rows, use train and predict."
            )
        mode = Mode(
            f"user supplied test set: {len(test)} instances", _TEST_SET, "supplied test set"
        )
        return _evaluate(learner, table, mode, [(table, test, np.arange(len(test)))], costs)

    protocol = Protocol.of_flags(1, folds, split, preserve_order, split_kind="explorer-split")
    check_divisible(protocol, table, table.header.relation)
    if split is None:
        mode = Mode(f"{protocol.folds}-fold cross-validation", "Stratified cross-validation")
    else:
        description = f"split {protocol.split}% train, remainder test"
        mode = Mode(description, "Evaluation on test split", "test split")
    with SharedWork(table).in_use():
        parts = (
            (table.take(part.train), table.take(part.test), part.test)
            for part in partitions(protocol, table, seed)
        )
        return _evaluate(learner, table, mode, parts, costs)


def _evaluate(
    learner: Learner,
    table: Table,
    mode: Mode,
    parts: Iterable[tuple[Table, Table, NDArray[np.intp]]],
    costs: NDArray[np.float64] | None,
) -> Evaluation:
    held_out: list[HeldOut] = []
    scored = []
    test_seconds = 0.0
    for train, test, rows in parts:
        fitted = fit_timed(learner, train)
        start = time.perf_counter()
        answers = interruptible(partial(fitted.model.table_answers, test))
        test_seconds += time.perf_counter() - start
        if not held_out:
            first_fold = fitted.model, test
        held_out.append(HeldOut(rows, test.target, answers, test.weights))
        # New views, which hold no copy of the features.
        scored.append((train.take(np.arange(len(train))), test.take(np.arange(len(test))), answers))
    full_fit = fitted if train is table else None
    scores = PooledScores(table, scored, costs)
    return Evaluation(learner, table, mode, scores, held_out, test_seconds, first_fold, full_fit)
