"""Several schemes on several data sets, as WEKA's Experimenter compares them."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from wekarp.data import Dataset, as_dataset, data_files
from wekarp.errors import DataError, SchemeError, WekarpError, WekarpWarning
from wekarp.experiment.runner import run_experiment
from wekarp.files import StrPath, as_text
from wekarp.learners.base import Learner
from wekarp.learners.foreign import as_learner
from wekarp.results import Results
from wekarp.results.protocol import Protocol


def compare(
    schemes: Any,
    datasets: Any,
    *,
    runs: int | None = None,
    folds: int | None = None,
    split: float | None = None,
    preserve_order: bool = False,
    reseed: bool = False,
    target: str | None = None,
    ignore: Sequence[str] | None = None,
    encoding: str | None = None,
    text: Sequence[str] | None = None,
    output: StrPath | None = None,
    n_jobs: int | None = None,
    client: Any = None,
    progress: bool = False,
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
    target, ignore, encoding, text : optional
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
    protocol = Protocol.of_flags(runs, folds, split, preserve_order, reseed)
    learners = label_learners(_named(schemes))
    loaded = load_datasets(
        datasets, output, target=target, ignore=ignore, encoding=encoding, text=text
    )
    results = run_experiment(
        learners, loaded, protocol, output=output, n_jobs=n_jobs, client=client, progress=progress
    )
    for failure in results.failures:
        message = f"{failure.scheme} failed on {failure.dataset}: {failure.cause}"
        warnings.warn(message, WekarpWarning, stacklevel=2)
    return results


def label_learners(
    schemes: Sequence[tuple[str | None, Any]], read: Callable[[Any], Learner] = as_learner
) -> dict[str, Learner]:
    """Return a learner for each (label, scheme), making up the labels that are None."""
    if not schemes:
        raise SchemeError("There is nothing to compare: give at least one scheme.")
    for label, count in Counter(label for label, _ in schemes if label is not None).items():
        if count > 1:
            raise SchemeError(f"{count} schemes are named {label!r}. Give each its own name.")
    labels = _numbered([label or _label(scheme) for label, scheme in schemes])
    return {label: read(scheme) for label, (_, scheme) in zip(labels, schemes, strict=True)}


def load_datasets(sources: Any, output: StrPath | None, **reading: Any) -> dict[str, Dataset]:
    """Read files and folders, and give each data set a name of its own."""
    named: list[tuple[str | None, Dataset]] = []
    seen = set()
    for name, source in _expand_folders(_named(sources), output):
        if isinstance(source, Path):
            if (name, source.resolve()) in seen:
                continue
            seen.add((name, source.resolve()))
        named.append((name, as_dataset(source, **reading)))
    if not named:
        raise DataError("There is nothing to compare on: give at least one data set.")
    stems = Counter(dataset.name for name, dataset in named if name is None)
    names = [as_text(name or _distinct_name(dataset, named, stems)) for name, dataset in named]
    return dict(zip(_numbered(names), (dataset for _, dataset in named), strict=True))


def _named(things: Any) -> list[tuple[str | None, Any]]:
    is_liac_arff = isinstance(things, Mapping) and {"attributes", "data"} <= things.keys()
    if isinstance(things, Mapping) and not is_liac_arff:
        return [(str(name), thing) for name, thing in things.items()]
    if isinstance(things, set | frozenset):
        things = sorted(things, key=str)
    is_many = isinstance(things, list | tuple | Iterator)
    return [(None, thing) for thing in (things if is_many else [things])]


def _expand_folders(
    sources: Iterable[tuple[str | None, Any]], output: StrPath | None
) -> Iterator[tuple[str | None, Any]]:
    for name, source in sources:
        if not isinstance(source, str | os.PathLike):
            yield name, source
        elif not Path(source).is_dir():
            yield name, Path(source)
        elif output is not None and Path(output).resolve() == Path(source).resolve():
            raise WekarpError(
                f"{source} holds the data, and results written there would be taken for data "
                "next time. Choose another output folder."
            )
        elif files := data_files(source):
            yield from ((name and f"{name}/{file.stem}", file) for file in files)
        else:
            raise DataError(f"There are no data files, such as .arff or .csv, in {source}.")


def _label(scheme: Any) -> str:
    if isinstance(scheme, str):
        return " ".join(scheme.split())
    return str(getattr(scheme, "classname", type(scheme).__name__)).rpartition(".")[2]


def _distinct_name(
    dataset: Dataset, named: Sequence[tuple[str | None, Dataset]], stems: Counter[str]
) -> str:
    path = dataset.path
    if stems[dataset.name] == 1 or path is None:
        return dataset.name
    namesakes = [other.path for _, other in named if other.name == dataset.name and other.path]
    if len({other.resolve().parent for other in namesakes}) == 1:
        return path.name
    return f"{path.resolve().parent.name}/{dataset.name}"


def _numbered(names: Sequence[str]) -> list[str]:
    """Return the names, with a number after each that has been used before."""
    unique: list[str] = []
    for name in names:
        candidate, number = name, 1
        while candidate in unique:
            number += 1
            candidate = f"{name} #{number}"
        unique.append(candidate)
    return unique
