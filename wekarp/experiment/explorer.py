"""One scheme on one data set, as WEKA's Explorer evaluates it."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from wekarp.data import as_test_table
from wekarp.data.costs import cost_matrix
from wekarp.data.learnable import check_learnable
from wekarp.data.reading import Reading, takes_reading
from wekarp.data.table import Table
from wekarp.errors import DataError
from wekarp.experiment.datasets import with_groups
from wekarp.experiment.evaluation import Evaluation, Fitted, Mode
from wekarp.jvm import in_threads, interruptible
from wekarp.jvm.evaluation import PooledScores
from wekarp.jvm.folds import Partition
from wekarp.learners.core import (
    TableLearner,
    check_data,
    folds_share_most_work,
    on_threads,
    seeded,
)
from wekarp.learners.in_java import JavaScheme
from wekarp.learners.jobs import thread_count
from wekarp.learners.strings import as_learner
from wekarp.running.fold import Fold, run_fold
from wekarp.splits.plan import plan
from wekarp.splits.protocol import Protocol, checked_seed
from wekarp.splits.weka import check_divisible, partitions
from wekarp.steps.sharing import SharedWork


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
    cv: Any = None,
    groups: Any = None,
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
    cv, groups : optional
        Folds of your own, or groups of rows to keep whole, as in `compare`.
    cost : array, str or path, optional
        A cost matrix, with a row for each actual class: an array, ``"[0 1; 5 0]"`` or the
        Explorer's file. `statistics` then has ``total_cost`` and ``average_cost``.
    n_jobs : int, optional
        The number of threads, or -1 for one on each core. It changes no answer.
    **reading
        `target`, `ignore` and the other keywords of `load`.

    Returns
    -------
    Evaluation
        It has `percent_correct`, `kappa`, `confusion_matrix`, `statistics`, `per_class`,
        `predictions` and `model`, and prints as the Explorer's text.

    See Also
    --------
    compare : Several schemes on several data sets, with tests of significance.
    """
    learner = scheme if type(scheme) is JavaScheme else as_learner(scheme)
    usual = Protocol.of_flags(1, folds, split, preserve_order, split_kind="explorer-split")
    ways = {"cv": cv, "test": test, "split": split, "folds": folds}
    planned = plan(usual, 1, checked_seed(seed), groups=groups, **ways)
    dataset = with_groups(data, groups, reading)
    table = dataset.table
    check_learnable(table, dataset.name)
    if test is not None:
        test = as_test_table(test, table.header, Reading.of(**reading).over(dataset.reading))
    given = planned.parts(dataset, dataset.name)
    return _evaluate(learner, table, planned.protocol, seed, given, test, cost, n_jobs)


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
) -> Evaluation:
    """Evaluate in one of the Explorer's test modes. A test table has the training header."""
    protocol = Protocol.of_flags(1, folds, split, preserve_order, split_kind="explorer-split")
    return _evaluate(learner, table, protocol, checked_seed(seed), [], test, cost, None)


def _evaluate(
    learner: TableLearner,
    table: Table,
    protocol: Protocol,
    seed: int,
    given: list[Partition],
    test: Table | None,
    cost: Any,
    n_jobs: int | None,
) -> Evaluation:
    learner = seeded(learner)
    check_data(learner, table.outline)
    costs = None if cost is None else cost_matrix(cost, len(table.header.classes))
    mode, count = _mode(table, protocol, test), len(given) or protocol.folds_per_run
    threads = thread_count(n_jobs, learner)
    learner = in_fold = on_threads(learner, threads) if threads > 1 else learner
    if test is not None or count == 1 or folds_share_most_work(learner):
        threads = 1  # The members get them instead.
    elif threads > 1:
        table.instances()  # Now, so that threads do not each make their own.
        in_fold = on_threads(learner, 1)
    first: list[Fold] = []

    def run(numbered: tuple[int, Partition]) -> tuple[Any, ...]:
        number, part = numbered
        train, tested = _tables(table, test, part)
        fold = interruptible(partial(run_fold, in_fold, train, tested, part.test))
        first.extend([] if number else [fold])
        # New views, which will hold no copy of the features.
        views = (each.take(np.arange(len(each))) for each in (train, tested))
        return fold.held_out, (*views, fold.held_out.answers), fold.testing[0]

    with SharedWork(table, count).in_use():
        parts = enumerate(_partitions(table, protocol, seed, given, test))
        held_out, scored, seconds = zip(*in_threads(run, parts, threads), strict=True)
    (fold,) = first
    full_fit = Fitted(fold.model, fold.training[0]) if fold.train is table else None
    scores, first_fold = PooledScores(table, scored, costs), (fold.model, fold.test)
    return Evaluation(
        learner, table, mode, scores, list(held_out), sum(seconds), first_fold, full_fit
    )


def _mode(table: Table, protocol: Protocol, test: Table | None) -> Mode:
    """Word the test mode, or refuse one that the data does not allow."""
    if test is not None:
        if np.isnan(test.target).all():
            raise DataError(
                "The test set has no row with a known class, so there is nothing to score. "
                "To label new rows, use train and predict."
            )
        description = f"user supplied test set: {len(test)} instances"
        return Mode(description, "Evaluation on test set", "supplied test set")
    check_divisible(protocol, table, table.header.relation)
    if protocol.design:
        return Mode(protocol.design.removeprefix("1 run of "), "Evaluation on the given folds")
    if protocol.split is not None:
        description = f"split {protocol.split}% train, remainder test"
        return Mode(description, "Evaluation on test split", "test split")
    return Mode(f"{protocol.folds}-fold cross-validation", "Stratified cross-validation")


def _partitions(
    table: Table, protocol: Protocol, seed: int, given: list[Partition], test: Table | None
) -> Iterator[Partition]:
    if test is not None:
        return iter([Partition(np.arange(len(table)), np.arange(len(test)))])
    return iter(given) if given else partitions(protocol, table, seed)


def _tables(table: Table, test: Table | None, part: Partition) -> tuple[Table, Table]:
    return (table.take(part.train), table.take(part.test)) if test is None else (table, test)
