"""One scheme on one data set, as WEKA's Explorer evaluates it."""

import time
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wekarp.data import as_dataset, as_test_table
from wekarp.data.costs import cost_matrix
from wekarp.data.learnable import check_learnable
from wekarp.data.reading import Reading, takes_reading
from wekarp.data.table import Table
from wekarp.errors import DataError
from wekarp.experiment.evaluation import Evaluation, HeldOut, Mode, fit_timed
from wekarp.jvm import in_threads, interruptible
from wekarp.jvm.evaluation import PooledScores
from wekarp.learners.core import TableLearner
from wekarp.learners.in_java import JavaScheme
from wekarp.learners.jobs import thread_count
from wekarp.splits.protocol import Protocol, checked_seed
from wekarp.splits.weka import check_divisible, partitions
from wekarp.steps.sharing import SharedWork

_TEST_SET = "Evaluation on test set"


@takes_reading
def evaluate(
    scheme: Any,
    data: Any,
    *,
    folds: int | None = None,
    split: float | None = None,
    test: Any = None,
    seed: int = 1,
    preserve_order: bool = False,
    cost: Any = None,
    n_jobs: int | None = None,
    **reading: Any,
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
    n_jobs : int, optional
        The number of threads, or -1 for one on each core. It changes no answer.

    Returns
    -------
    Evaluation
        It has `percent_correct`, `kappa`, `confusion_matrix`, `statistics`, `per_class`,
        `predictions` and `model`, and prints as the Explorer's text.

    See Also
    --------
    compare : Several schemes on several data sets, with tests of significance.
    """
    learner = scheme if type(scheme) is JavaScheme else _as_learner(scheme)
    dataset = as_dataset(data, **reading)
    table, said = dataset.table, Reading.of(**reading)
    check_learnable(table, dataset.name)
    return evaluate_table(
        learner,
        table,
        folds=folds,
        split=split,
        test=None
        if test is None
        else as_test_table(test, table.header, said.over(dataset.reading)),
        seed=seed,
        preserve_order=preserve_order,
        cost=cost,
        n_jobs=n_jobs,
    )


def _as_learner(scheme: Any) -> TableLearner:
    from wekarp.learners.foreign import as_learner  # The command may never need scikit-learn.

    return as_learner(scheme)


def evaluate_table(
    learner: TableLearner,
    table: Table,
    *,
    folds: int | None = None,
    split: float | None = None,
    test: Table | None = None,
    seed: int = 1,
    preserve_order: bool = False,
    cost: Any = None,
    n_jobs: int | None = None,
) -> Evaluation:
    """Do the work of `evaluate`. A test table must have the training table's header."""
    learner = learner.reseeded()
    learner.check_data(table.outline)
    seed, threads = checked_seed(seed), thread_count(n_jobs, learner)
    learner = learner.on_threads(threads) if threads > 1 else learner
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
        return _evaluate(learner, table, mode, [(table, test, np.arange(len(test)))], costs, 1)

    protocol = Protocol.of_flags(1, folds, split, preserve_order, split_kind="explorer-split")
    check_divisible(protocol, table, table.header.relation)
    if split is None:
        mode = Mode(f"{protocol.folds}-fold cross-validation", "Stratified cross-validation")
    else:
        description = f"split {protocol.split}% train, remainder test"
        mode = Mode(description, "Evaluation on test split", "test split")
    with SharedWork(table, protocol.folds_per_run).in_use():
        parts = (
            (table.take(part.train), table.take(part.test), part.test)
            for part in partitions(protocol, table, seed)
        )
        by_members = split is not None or learner.folds_share_most_work
        return _evaluate(learner, table, mode, parts, costs, 1 if by_members else threads)


def _evaluate(
    learner: TableLearner,
    table: Table,
    mode: Mode,
    parts: Iterable[tuple[Table, Table, NDArray[np.intp]]],
    costs: NDArray[np.float64] | None,
    threads: int,
) -> Evaluation:
    in_fold, first = learner, []
    if threads > 1:
        table.instances()  # Now, so that threads do not each make their own.
        in_fold = learner.on_threads(1)

    def run(fold: tuple[int, tuple[Table, Table, NDArray[np.intp]]]) -> tuple[Any, ...]:
        number, (train, test, rows) = fold
        # New views, which will hold no copy of the features.
        views = [part.take(np.arange(len(part))) for part in (train, test)]
        if threads > 1:
            train = train.take(np.arange(len(train)))  # The list of folds is not to keep its rows.
        fitted = fit_timed(in_fold, train)
        start = time.perf_counter()
        answers = interruptible(partial(fitted.model.table_answers, test))
        seconds = time.perf_counter() - start
        if number == 0:
            first.append((fitted, train, test))
        return HeldOut(rows, test.target, answers, test.weights), (*views, answers), seconds

    held_out, scored, seconds = zip(*in_threads(run, enumerate(parts), threads), strict=True)
    fitted, train, test = first[0]
    full_fit = fitted if train is table else None
    scores, first_fold = PooledScores(table, scored, costs), (fitted.model, test)
    return Evaluation(
        learner, table, mode, scores, list(held_out), sum(seconds), first_fold, full_fit
    )
