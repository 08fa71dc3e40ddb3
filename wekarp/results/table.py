"""The results of an experiment."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from wekarp.errors import DataError
from wekarp.results.analysis import Analysis
from wekarp.results.keys import ROW_KEYS, Failure, SchemeKey
from wekarp.results.measures import find_metric, placeholders


class Results:
    """Every measure of every scheme on every fold. It prints as the Analyse panel's table.

    `wekarp.compare` and `wekarp.load_results` make one.

    Attributes
    ----------
    schemes : dict
        Each label's class name, options and version, in the order of the columns.
    datasets : list of str
        The names of the data sets, in the order of the rows.
    recipe : dict
        The protocol, the data files and the versions, as far as they are known.
    failures : list
        The `dataset`, `scheme`, `cause` and `traceback` of each hole that an error left.
    """

    def __init__(
        self,
        frame: pd.DataFrame,
        schemes: Mapping[str, SchemeKey],
        *,
        datasets: Iterable[str] | None = None,
        recipe: Mapping[str, Any] | None = None,
        failures: Iterable[Failure] = (),
    ) -> None:
        if frame.columns.empty:
            frame = pd.DataFrame(columns=list(ROW_KEYS))
        self._frame = frame.reset_index(drop=True)
        self.schemes = {label: SchemeKey(*map(str, key)) for label, key in schemes.items()}
        self.datasets = list(frame["dataset"].unique() if datasets is None else datasets)
        self.recipe = dict(recipe or {})
        self.failures = [each if isinstance(each, Failure) else Failure(*each) for each in failures]

    @property
    def metrics(self) -> list[str]:
        """The names of the numeric measures."""
        return [
            name for name in self._frame.select_dtypes("number").columns if name not in ROW_KEYS
        ]

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each data set, scheme, run and fold, with a column for each measure."""
        return self._frame.copy()

    def means(self, metric: str | None = None) -> pd.DataFrame:
        """Return a measure's means as data sets by schemes, with NaN in the holes.

        Parameters
        ----------
        metric : str, default="Percent_correct"
            One of `metrics`.
        """
        metric = find_metric(metric, self.metrics)
        means = self._scores(metric).groupby([self._frame["dataset"], self._frame["scheme"]]).mean()
        return means.unstack().reindex(index=self.datasets, columns=list(self.schemes))

    def analyse(
        self,
        metric: str | None = None,
        *,
        base: str | None = None,
        significance: str = "corrected-t",
        alpha: float = 0.05,
        rope: float | None = None,
    ) -> Analysis:
        """Test every scheme against a base on every data set.

        Parameters
        ----------
        metric : str, default="Percent_correct"
            One of `metrics`; case and separators do not matter.
        base : str, optional
            A scheme's label. By default, the first scheme.
        significance : {"corrected-t", "paired-t", "mann-whitney", "bayesian"}
            The test. The first, the default, is WEKA's.
        alpha : float, default=0.05
            The level of significance.
        rope : float, optional
            The largest difference that the Bayesian test counts as none. By default 1 for a
            percentage and 0.01 otherwise.

        Returns
        -------
        Analysis
            It prints as a table, and has `means`, `scores` and `tally(scheme)`.
        """
        first, metric = self.label_of(base), find_metric(metric, self.metrics)
        return Analysis(
            self._frame.assign(**{metric: self._scores(metric)}),
            self.datasets,
            [first, *(label for label in self.schemes if label != first)],
            self.failures,
            metric=metric,
            significance=significance,
            alpha=alpha,
            rope=rope,
        )

    def _scores(self, metric: str) -> "pd.Series[float]":
        return self._frame.reindex(columns=[metric])[metric].replace(placeholders(metric), np.nan)

    def label_of(self, name: str | None) -> str:
        """Return the label that `name` means: a label, a class name or a column number from 1."""
        if name is None:
            return next(iter(self.schemes))
        if name in self.schemes:
            return name
        matches = [
            label
            for number, (label, key) in enumerate(self.schemes.items(), start=1)
            if str(name).lower()
            in (label.lower(), key.name.lower(), key.name.rpartition(".")[2].lower(), str(number))
        ]
        if len(matches) == 1:
            return matches[0]
        problem = "Several schemes are" if matches else "No scheme is"
        choices = ", ".join(map(repr, matches or self.schemes))
        raise DataError(f"{problem} called {name!r}. Choose one of {choices}.")

    def __repr__(self) -> str:
        return repr(self.analyse())

    def _repr_html_(self) -> str:
        return self.analyse()._repr_html_()
