"""The scikit-learn contract, kept once for every estimator."""

import inspect
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from wekarp.data import declared_labels, table_for_fit, table_for_predict
from wekarp.data.table import Table
from wekarp.jvm import Header, interruptible
from wekarp.jvm.instances import Floats
from wekarp.learners.inputs import checked_features, checked_labels, has_names
from wekarp.learners.parameters import SEED, Option, as_java_int

Key = tuple[str, str, str]


class Learner(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier with two faces: scikit-learn's for users, and one on tables for wekarp."""

    _options: ClassVar[tuple[Option, ...]] = ()
    # The fitted attributes that a model file holds, besides those of every learner.
    _stored: ClassVar[tuple[str, ...]] = ()

    _header: Header
    _class_counts: NDArray[np.intp]
    # The user's own objects for the declared classes; without them, labels are text.
    _labels: NDArray[Any] | None = None
    _has_names = True
    _drawn_seed: int | None = None

    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from the rows that have a class.

        Parameters
        ----------
        X : DataFrame, array or sparse array of shape (n_rows, n_features)
            Categorical, boolean and text columns are nominal. NaN is a missing value.
        y : array-like of shape (n_rows,)
            The labels. If it is categorical, its categories are the declared classes.
        sample_weight : array-like of shape (n_rows,), optional
            Row weights, which the WEKA classifier treats as it would an ARFF file's.
        """
        features = checked_features(X, self)
        labels = checked_labels(y, self)
        table = table_for_fit(features, labels, sample_weight)
        fitted = self._fresh()  # So that a failed or interrupted fit changes nothing.
        interruptible(lambda: fitted._fit(table))
        fitted._labels = pd.Index(declared_labels(labels)).to_numpy()
        fitted._has_names = has_names(X)
        self.__dict__.update(fitted.__dict__)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the labels that WEKA would predict for these rows, in this order."""
        distributions = self._predicted(X)
        return np.asarray(self._declared()[np.nan_to_num(distributions).argmax(axis=1)])

    def predict_proba(self, X: Any) -> Floats:
        """Return a probability for each of `classes_`."""
        distributions = self._predicted(X)
        shares = distributions[:, self._class_order()]
        if distributions[:, self._class_counts == 0].any():
            # WEKA gives a share to declared classes that never occurred; scikit-learn cannot.
            shares[shares.sum(axis=1) == 0] = 1
            shares /= shares.sum(axis=1, keepdims=True)
        return shares

    @property
    def classes_(self) -> NDArray[Any]:
        """The sorted labels that occur in the training rows."""
        check_is_fitted(self)
        return self._declared()[self._class_order()]

    @property
    def n_features_in_(self) -> int:
        check_is_fitted(self)
        return len(self._header.features)

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        check_is_fitted(self)
        if not self._has_names:
            raise AttributeError("The features that this estimator was fitted on had no names.")
        return np.array([feature.name for feature in self._header.features], dtype=object)

    def __sklearn_is_fitted__(self) -> bool:
        return "_header" in self.__dict__

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _predicted(self, X: Any) -> Floats:
        table = self._rows_of(X)
        return interruptible(lambda: self._distributions(table))

    def _rows_of(self, X: Any) -> Table:
        check_is_fitted(self)
        return table_for_predict(checked_features(X, self, self.n_features_in_), self._header)

    def _declared(self) -> NDArray[Any]:
        return np.array(self._header.classes, object) if self._labels is None else self._labels

    def _class_order(self) -> NDArray[np.intp]:
        seen = np.flatnonzero(self._class_counts)
        labels = self._declared()[seen]
        if labels.dtype == object and len({isinstance(label, str) for label in labels}) > 1:
            labels = labels.astype(str)
        return seen[np.argsort(labels, kind="stable")]

    def _fit(self, table: Table) -> None:
        """Learn from a table. Call it on a `_fresh` copy."""
        self._check_parameters()
        table.check_learnable()
        self._drawn_seed = self._seed() if SEED in self._options else None
        self._learn(table)
        known = table.target[~np.isnan(table.target)].astype(np.intp)
        self._class_counts = np.bincount(known, minlength=len(table.header.classes))
        self._header = table.header

    def _learn(self, table: Table) -> None:
        raise NotImplementedError

    def _distributions(self, table: Table, resume: bool = False) -> Floats:
        """Return rows by declared classes. With `resume`, go on from the last call's state."""
        raise NotImplementedError

    def _key(self) -> Key:
        """Return the class name, options and version under which results are stored."""
        raise NotImplementedError

    def _scheme(self) -> str:
        """Return the configuration string, or raise a SchemeError if there can be none."""
        name, options, _ = self._key()
        return f"{name} {options}".strip()

    def _java_scheme(self) -> str:
        """Return the configuration string under which a WEKA meta-classifier can run this."""
        return self._scheme()

    def _text(self) -> str:
        """Describe the fitted model."""
        raise NotImplementedError

    def _java_classifier(self) -> Any:
        return None

    def _check_parameters(self) -> None:
        for option in self._options:
            option.check(getattr(self, option.name), type(self).__name__)

    def _option_words(self, **spelt: Any) -> list[str]:
        """Return the flags for the parameters, or for the values `spelt` in their place."""
        self._check_parameters()
        if SEED in self._options:
            spelt[SEED.name] = self._seed()
        return [
            word
            for option in self._options
            for word in option.words(spelt.get(option.name, getattr(self, option.name)))
        ]

    def _fresh(self, **changed: Any) -> Self:
        """Return an unfitted copy. It may share a base, since a base is never fitted itself."""
        kind: type = type(self)
        given = {name: getattr(self, name) for name in _parameter_names(kind)}
        return type(self)(**(given | changed))

    def _seed(self) -> int | None:
        """Return the seed, drawing one if the user left it open; None if nothing is random."""
        if SEED not in self._options:
            return None
        SEED.check(self.random_state, type(self).__name__)
        if isinstance(self.random_state, int | np.integer):
            return as_java_int(int(self.random_state))
        if self._drawn_seed is not None:
            return self._drawn_seed
        return int((self.random_state or np.random.RandomState()).randint(2**31 - 1))

    def _with_seed(self, seed: int) -> Self:
        """Return an unfitted copy that has this seed, if it takes one."""
        return self._fresh(random_state=seed) if SEED in self._options else self._fresh()

    def _seed_shifted(self, by: int) -> Self:
        """Return an unfitted copy whose seed is fixed, and larger by `by`."""
        seed = self._seed()
        return self._fresh() if seed is None else self._with_seed(as_java_int(seed + by))

    def _state(self) -> dict[str, Any]:
        """Return what fitting found. The keys are part of the model file's format."""
        labels = self._labels
        return {
            "header": self._header,
            "class_counts": self._class_counts,
            "labels": _plain(labels) if labels is not None and labels.dtype == object else labels,
            "has_names": self._has_names,
            **{name.strip("_"): getattr(self, name) for name in self._stored},
        }

    def _restore(self, state: dict[str, Any]) -> None:
        labels = state["labels"]
        self._labels = np.array(labels, dtype=object) if isinstance(labels, list) else labels
        self._class_counts = state["class_counts"]
        self._has_names = state["has_names"]
        self._header = state["header"]
        for name in self._stored:
            setattr(self, name, state[name.strip("_")])


def _plain(labels: NDArray[Any]) -> list[Any]:
    values = (label.item() if isinstance(label, np.generic) else label for label in labels)
    return [value if isinstance(value, str | int | float) else str(value) for value in values]


@cache
def _parameter_names(kind: type) -> tuple[str, ...]:
    return tuple(inspect.signature(kind).parameters)
