"""Several schemes on several data sets, as WEKA's Experimenter compares them."""

import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from wekarp.data.reading import takes_reading
from wekarp.errors import DataError, SchemeError, WekarpWarning
from wekarp.experiment.datasets import Named, load_datasets, named_things, numbered_names
from wekarp.experiment.sweeps import scheme_label
from wekarp.files import StrPath
from wekarp.learners.base import Learner
from wekarp.learners.strings import as_learner
from wekarp.results import Results
from wekarp.running.runner import run_experiment
from wekarp.running.scorers import checked_scorers
from wekarp.splits.plan import plan
from wekarp.splits.presplit import Divided, presplit_sets, with_test_sets
from wekarp.splits.protocol import Protocol


@takes_reading
def compare(
    schemes: Any,
    datasets: Any,
    *,
    runs: int | None = None,
    folds: int | None = None,
    split: float | None = None,
    preserve_order: bool = False,
    reseed: bool = False,
    cv: Any = None,
    groups: Any = None,
    test: Any = None,
    presplit: bool = False,
    scoring: Any = None,
    output: StrPath | None = None,
    n_jobs: int | None = None,
    client: Any = None,
    progress: bool = False,
    **reading: Any,
) -> Results:
    """Compare classifiers as WEKA's Experimenter does, with the same folds and measures.

    Parameters
    ----------
    schemes : dict, list or one scheme
        WEKA configuration strings, or wekarp, scikit-learn or python-weka-wrapper3 classifiers.
        A dict's keys name the columns. The others are tested against the first.
    datasets : dict, list or one data set
        Files, folders of files, Datasets, DataFrames or Instances. A dict's keys name the rows.
    runs : int, optional
        The number of repetitions: by default 10, or 1 with `preserve_order`. A run's number is
        the seed of its folds.
    folds : int, optional
        The number of folds of stratified cross-validation. This is the default, with 10.
    split : float, optional
        Train on this percentage of each class instead, and test on the rest.
    preserve_order : bool, default=False
        Split the rows without shuffling or stratifying them.
    reseed : bool, default=False
        Add 1,000 x (run - 1) to each scheme's seed. WEKA uses one seed in all runs.
    cv : splitter or list of (train, test) indices, optional
        Folds of your own, in place of WEKA's.
    groups : str or array, optional
        The column, which is then no feature, or the value that names each row's group. Without
        `cv`, the folds are stratified and keep each group whole.
    test : data set, or a list or dict of them, optional
        Train on all of each data set, and test on this.
    presplit : bool, default=False
        `datasets` are folders of training and test files, named as by KEEL or the UCR archive.
    scoring : dict, list or str, optional
        scikit-learn scorers or their names, each of which adds a measure.
    target, ignore, encoding, text, nominal, missing, delimiter, header : optional
        As in `load`, for every data set.
    output : path, optional
        A folder for the results. Folds are stored there as they finish, and are not run again.
    n_jobs : int, optional
        The number of worker processes; -1 means one for each core. By default there are none.
    client : dask.distributed.Client or str, optional
        Run on this Dask cluster, or on that of the scheduler at this address, instead.
    progress : bool, default=False
        Show the work done and the time left on standard error.

    Returns
    -------
    Results
        It prints as the Analyse panel's table, and `to_frame()` has a row for each fold.

    Warns
    -----
    WekarpWarning
        For each scheme that failed on a data set, which leaves a hole in the table.

    See Also
    --------
    evaluate : One scheme on one data set, in detail.
    """
    usual = Protocol.of_flags(runs, folds, split, preserve_order, reseed)
    ways = {"cv": cv, "test": test, "presplit": bool(presplit), "split": split, "folds": folds}
    planned = plan(usual, runs, groups=groups, **ways)
    learners, scorers = label_learners(_flattened(schemes)), checked_scorers(scoring)
    if test is not None or presplit:
        divided = _divided(datasets, test, presplit, output, reading)
    else:
        divided = {
            name: (dataset, planned.parts(dataset, name))
            for name, dataset in load_datasets(datasets, output, reading, groups).items()
        }
    results = run_experiment(
        learners,
        {name: dataset for name, (dataset, _) in divided.items()},
        planned.protocol,
        given={name: parts for name, (_, parts) in divided.items() if parts},
        in_files=planned.cv is None,
        scorers=scorers,
        output=output,
        n_jobs=n_jobs,
        client=client,
        progress=progress,
    )
    for failure in results.failures:
        message = f"{failure.scheme} failed on {failure.dataset}: {failure.cause}"
        warnings.warn(message, FailureWarning, stacklevel=2)
    return results


class FailureWarning(WekarpWarning):
    """A scheme has left a hole in the table."""


def _flattened(schemes: Any) -> Named:
    """A list may hold dicts, such as sweeps, among its schemes."""
    return [
        each
        for label, scheme in named_things(schemes)
        for each in (named_things(scheme) if isinstance(scheme, Mapping) else [(label, scheme)])
    ]


def label_learners(
    schemes: Sequence[tuple[str | None, Any]], read: Callable[[Any], Learner] = as_learner
) -> dict[str, Learner]:
    """Return a learner for each (label, scheme), making up the labels that are None."""
    if not schemes:
        raise SchemeError("There is nothing to compare: give at least one scheme.")
    for label, count in Counter(label for label, _ in schemes if label is not None).items():
        if count > 1:
            raise SchemeError(f"{count} schemes are named {label!r}. Give each its own name.")
    labels = numbered_names([label or scheme_label(scheme) for label, scheme in schemes])
    return {label: read(scheme) for label, (_, scheme) in zip(labels, schemes, strict=True)}


def _divided(
    datasets: Any, test: Any, presplit: bool, output: StrPath | None, reading: dict[str, Any]
) -> dict[str, Divided]:
    """Read data that comes with its test rows."""
    if presplit:
        found = [x for _, folder in named_things(datasets) for x in presplit_sets(folder, reading)]
        return dict(
            zip(numbered_names([name for name, _ in found]), [x for _, x in found], strict=True)
        )
    loaded, tests = load_datasets(datasets, output, reading), named_things(test)
    if isinstance(test, Mapping) and len(tests) > 1:
        tests = [(name, test[name]) for name in loaded if name in test]
    if len(tests) != len(loaded):
        raise DataError(
            f"Give one test set for each data set, in order or by name: {list(loaded)}."
        )
    return {
        name: with_test_sets(dataset, [source], reading)
        for (name, dataset), (_, source) in zip(loaded.items(), tests, strict=True)
    }
