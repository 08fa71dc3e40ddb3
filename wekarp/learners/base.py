"""The scikit-learn contract, kept once for every estimator, and their interface on tables."""

import math
import warnings
from collections.abc import Iterator
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from wekarp.data import declared_labels, table_for_fit, table_for_predict
from wekarp.data.learnable import check_learnable, refuse_text
from wekarp.data.table import Outline, Table
from wekarp.errors import SchemeError, WekarpWarning
from wekarp.jvm import Header, interruptible
from wekarp.jvm.answers import Answers
from wekarp.jvm.instances import Floats
from wekarp.jvm.options import check_members
from wekarp.learners.inputs import as_weighted, checked_features, checked_labels, has_names
from wekarp.learners.parameters import SEED, Option, as_java_int, is_plug_in
from wekarp.results.keys import SchemeKey


class Learner(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier with two faces: scikit-learn's for users, and one on tables for wekarp.

    A kind of learner defines `learn_table`, `table_distributions`, `model_text` and `scheme_key`.
    All that it learns has a name that ends in an underscore.
    """

    scheme_options: ClassVar[tuple[Option, ...]] = ()

    header_: Header
    class_counts_: NDArray[np.intp]
    labels_: NDArray[Any] | None
    """The user's own objects for the declared classes; without them, labels are text."""
    has_names_: bool
    seed_: int | None

    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from the rows that have a class.

        Parameters
        ----------
        X : DataFrame, array or sparse array of shape (n_rows, n_features)
            Categorical, boolean and text columns are nominal. NaN is a missing value.
        y : array-like of shape (n_rows,)
            The labels. If it is categorical, its categories are the declared classes.
        sample_weight : array-like of shape (n_rows,), optional
            Row weights, which the WEKA classifier treats as it would an ARFF file's. A row of
            weight 0 is absent, and weights that add up to 1 are scaled to the number of rows.
        """
        features, labels = checked_features(X, self), checked_labels(y, self)
        table = table_for_fit(features, labels, sample_weight, reads_text=self.reads_words())
        check_learnable(table)
        self.check_data(table.outline)
        fitted = interruptible(lambda: self.fit_table(as_weighted(table)))
        fitted.class_counts_ = _class_counts(table)  # A class of weight 0 stays in classes_.
        fitted.labels_ = pd.Index(declared_labels(labels)).to_numpy()
        fitted.has_names_ = has_names(X)
        self.__dict__.update(fitted.__dict__)  # So a failed or interrupted fit changes nothing.
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the labels that WEKA would predict for these rows, in this order."""
        distributions = self._predicted(X)
        return np.asarray(self.declared_classes()[np.nan_to_num(distributions).argmax(axis=1)])

    def predict_proba(self, X: Any) -> Floats:
        """Return a probability for each of `classes_`."""
        distributions = self._predicted(X)
        shares = distributions[:, self._class_order()]
        if distributions[:, self.class_counts_ == 0].any():
            # WEKA gives a share to declared classes that never occurred; scikit-learn cannot.
            shares[shares.sum(axis=1) == 0] = 1
            shares /= shares.sum(axis=1, keepdims=True)
        return shares

    @property
    def classes_(self) -> NDArray[Any]:
        """The sorted labels that occur in the training rows."""
        check_is_fitted(self)
        return self.declared_classes()[self._class_order()]

    @property
    def n_features_in_(self) -> int:
        check_is_fitted(self)
        return len(self.header_.features)

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        check_is_fitted(self)
        if not self.has_names_:
            raise AttributeError("The features that this estimator was fitted on had no names.")
        return np.array([feature.name for feature in self.header_.features], dtype=object)

    def __sklearn_is_fitted__(self) -> bool:
        return "header_" in self.__dict__

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def fit_table(self, table: Table) -> Self:
        """Return a copy that has learnt from a table."""
        self.check_parameters()
        check_learnable(table)
        fitted = self.unfitted_copy()
        fitted.seed_, fitted.labels_, fitted.has_names_ = fitted.current_seed(), None, True
        fitted.learn_table(table)
        fitted.class_counts_ = _class_counts(table)
        fitted.header_ = table.header
        return fitted

    def learn_table(self, table: Table) -> None:
        raise NotImplementedError

    def table_distributions(self, table: Table, resume: bool = False) -> Floats:
        """Return rows by declared classes. With `resume`, go on from the last call's state."""
        raise NotImplementedError

    def table_answers(self, table: Table) -> Answers:
        return Answers(self.table_distributions(table))

    def check_data(self, outline: Outline) -> None:
        """Before any work, refuse parameters or data that cannot work, and warn of odd ones."""
        for each in with_bases(self):
            each.check_parameters()
        check_members(math.prod(getattr(each, "n_estimators", 1) for each in with_bases(self)))
        for option in self.scheme_options:
            option.warn(getattr(self, option.name), type(self).__name__)
        if not self.takes_text():
            refuse_text(outline.header)
        elif self.reads_words() and all(a.kind != "string" for a in outline.header.features):
            warnings.warn(
                f"This scheme learns from text, but {outline.header.relation!r} has no string "
                "attribute. Text that often repeats is read as nominal: name its column with "
                "--text (text= in Python).",
                WekarpWarning,
                stacklevel=2,
            )

    def takes_text(self) -> bool:
        """Whether it allows string attributes."""
        return False

    def reads_words(self) -> bool:
        """Whether it is meant for string attributes."""
        return False

    def model_text(self) -> str:
        """Describe the fitted model."""
        raise NotImplementedError

    def scheme_key(self) -> SchemeKey:
        """Return the class name, options and version under which results are filed."""
        raise NotImplementedError

    def scheme_text(self) -> str:
        """Return the configuration string, or raise a SchemeError if there can be none."""
        if (base := self.base_learner()) is not None:
            base.scheme_text()
        for option in self.scheme_options:
            if is_plug_in(part := getattr(self, option.name)):
                name = getattr(part, "__name__", type(part).__name__)
                raise SchemeError(
                    f"The {option.name} of {type(self).__name__}, {name}, is Python code, which "
                    "has no WEKA configuration string."
                )
        return self.scheme_key().configuration

    def base_learner(self) -> "Learner | None":
        return None

    def table_of(self, X: Any) -> Table:
        """Return rows to predict, under the training header."""
        check_is_fitted(self)
        return table_for_predict(checked_features(X, self, self.n_features_in_), self.header_)

    def declared_classes(self) -> NDArray[Any]:
        return np.array(self.header_.classes, object) if self.labels_ is None else self.labels_

    def check_parameters(self) -> None:
        for option in self.scheme_options:
            option.check(getattr(self, option.name), type(self).__name__)

    def option_words(self, **spelt: Any) -> list[str]:
        """Return the flags for the parameters, or for the values `spelt` in their place."""
        self.check_parameters()
        spelt[SEED.name] = self.current_seed()
        return [
            word
            for option in self.scheme_options
            for word in option.words(spelt.get(option.name, getattr(self, option.name)))
        ]

    def unfitted_copy(self, **changed: Any) -> Self:
        """It may share a base with the original, since a base is never fitted itself."""
        copy = object.__new__(type(self))
        copy.__dict__ = {k: v for k, v in vars(self).items() if not k.endswith("_")} | changed
        return copy

    def reseeded(self, seed: int | None = None, shift: int = 0) -> Self:
        """Return an unfitted copy with `seed`, or else its own seed fixed and larger by `shift`."""
        if (own := self.current_seed()) is None:
            return self.unfitted_copy()
        return self.unfitted_copy(random_state=as_java_int(own + shift) if seed is None else seed)

    def current_seed(self) -> int | None:
        """Return the seed, drawing one if the user left it open; None if it takes none."""
        if SEED not in self.scheme_options:
            return None
        SEED.check(self.random_state, type(self).__name__)
        if isinstance(self.random_state, int | np.integer):
            return as_java_int(int(self.random_state))
        if (drawn := getattr(self, "seed_", None)) is not None:
            return int(drawn)
        return int((self.random_state or np.random.RandomState()).randint(2**31 - 1))

    def _predicted(self, X: Any) -> Floats:
        table = self.table_of(X)
        return interruptible(lambda: self.table_distributions(table))

    def _class_order(self) -> NDArray[np.intp]:
        seen = np.flatnonzero(self.class_counts_)
        labels = self.declared_classes()[seen]
        if labels.dtype == object and len({isinstance(label, str) for label in labels}) > 1:
            labels = labels.astype(str)
        return seen[np.argsort(labels, kind="stable")]


def _class_counts(table: Table) -> NDArray[np.intp]:
    known = table.target[~np.isnan(table.target)].astype(np.intp)
    return np.bincount(known, minlength=len(table.header.classes))


def with_bases(learner: Learner | None) -> Iterator[Learner]:
    """Yield a learner, its base, that one's base, and so on."""
    while learner is not None:
        yield learner
        learner = learner.base_learner()
