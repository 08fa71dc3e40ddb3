"""The scikit-learn contract, kept once for every estimator."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from wekarp.data import declared_labels, table_for_fit, table_for_predict
from wekarp.data.learnable import check_learnable
from wekarp.data.table import Table
from wekarp.jvm import interruptible
from wekarp.jvm.instances import Floats
from wekarp.learners.core import TableLearner, class_counts
from wekarp.learners.inputs import as_weighted, checked_features, checked_labels, has_names


class Learner(TableLearner, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A `TableLearner` with scikit-learn's face for users."""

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
        fitted.class_counts_ = class_counts(table)  # A class of weight 0 stays in classes_.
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

    def table_of(self, X: Any) -> Table:
        """Return rows to predict, under the training header."""
        check_is_fitted(self)
        return table_for_predict(checked_features(X, self, self.n_features_in_), self.header_)

    def _predicted(self, X: Any) -> Floats:
        table = self.table_of(X)
        return interruptible(lambda: self.table_distributions(table))

    def _class_order(self) -> NDArray[np.intp]:
        seen = np.flatnonzero(self.class_counts_)
        labels = self.declared_classes()[seen]
        if labels.dtype == object and len({isinstance(label, str) for label in labels}) > 1:
            labels = labels.astype(str)
        return seen[np.argsort(labels, kind="stable")]
