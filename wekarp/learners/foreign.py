"""Classifiers that are not wholly ours as learners."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
import sklearn
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, OrdinalEncoder, TargetEncoder
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from wekarp.data.limits import Limit
from wekarp.data.memory import frames
from wekarp.data.table import Outline, Table
from wekarp.errors import SchemeError, WekarpWarning
from wekarp.jvm.answers import Answers
from wekarp.jvm.instances import Floats
from wekarp.jvm.model import takes_strings
from wekarp.learners.base import Learner, overridden
from wekarp.learners.core import (
    declared_classes,
    unfitted_copy,
)
from wekarp.learners.in_java import JavaLearner
from wekarp.learners.provenance import full_name, spelt
from wekarp.learners.weka_filter import WekaFilter
from wekarp.schemes.keys import SchemeKey
from wekarp.steps.columns import check_indicators, indicators
from wekarp.steps.plugins import reseeded_copy, typed_classes, typed_labels

_ENCODERS = (ColumnTransformer, OneHotEncoder, OrdinalEncoder, TargetEncoder, WekaFilter)
_READ_TEXT = (ColumnTransformer, WekaFilter)
_NO_SCORE = -np.finfo(np.float64).max


class SklearnLearner(Learner):
    """A scikit-learn classifier on tables; the fitted copy is `estimator_`."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def _foreign_code(self) -> str | None:
        return f"{type(self.estimator).__name__} is a scikit-learn estimator"

    def _check_data(self, outline: Outline) -> None:
        if not (_reads_labels(self.estimator) and any(map(_takes_text, parts_of(self.estimator)))):
            super()._check_data(outline)
        if not _reads_labels(self.estimator):
            check_indicators(outline)
        if not get_tags(self.estimator).input_tags.sparse:
            outline.check_dense(type(self.estimator).__name__)

    def _learn(self, table: Table) -> None:
        rows = table.labelled()
        self.labels_ = typed_classes(table.header.classes)
        # Some learn differently from a sparse array, so they get one only if they must.
        whole = rows.view_of.whole if rows.view_of else rows
        self.is_sparse_ = (
            rows.is_sparse and len(whole) * len(rows.header.features) > Limit.of().values
        )
        y: Any = typed_labels(rows)
        if isinstance(self.estimator, Learner):
            y = pd.Categorical(y, categories=pd.Index(self.labels_))  # Their order decides ties.
        is_weighted = (rows.weights != 1).any() and has_fit_parameter(
            self.estimator, "sample_weight"
        )
        self.estimator_ = clone(self.estimator)
        self.estimator_.fit(
            self.features_of(rows), y, **({"sample_weight": rows.weights} if is_weighted else {})
        )

    def features_of(self, rows: Table) -> Any:
        """Return a copy of the rows in the form that the classifier receives."""
        header = rows.header
        if self.is_sparse_:
            return csr_array(rows.matrix, copy=True)
        if _reads_labels(self.estimator):
            return frames.to_frame(header.features, rows.features, datetimes=False)
        values = indicators(rows, missing_label=0).copy()
        if not any(isinstance(part, Learner) for part in parts_of(self.estimator)):
            return values
        names = [
            f"{each.name}={label}" if each.labels else each.name
            for each in header.features
            for label in each.labels or [""]
        ]
        return pd.DataFrame(values, columns=names)

    def _distributions(self, table: Table, resume: bool) -> Floats:
        return self._labelled(table).deciding

    def _answers(self, table: Table) -> Answers:
        found, model = self._labelled(table), self.estimator_
        if hasattr(model, "predict_proba") or not hasattr(model, "decision_function"):
            return found
        shapes = (getattr(part, "decision_function_shape", "") for part in parts_of(model))
        if len(model.classes_) > 2 and "ovo" in shapes:
            warnings.warn(
                "With decision_function_shape='ovo' no class has a score, so the areas under "
                "curves come from the predicted labels alone. Use 'ovr'.",
                WekarpWarning,
                stacklevel=1,
            )
            return found
        scores = np.asarray(model.decision_function(self.features_of(table)), np.float64)
        scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
        return found._replace(scores=self._by_class(scores, _NO_SCORE))

    def _labelled(self, table: Table) -> Answers:
        """Return the probabilities, and `predict`'s labels where they are not the likeliest."""
        model, count = self.estimator_, len(table.header.classes)
        if not len(table):
            return Answers(np.zeros((0, count)))
        shares = None
        if hasattr(model, "predict_proba"):
            shares = self._by_class(model.predict_proba(self.features_of(table)), 0)
            if overridden(model) - {"fit"} == {"predict_proba"}:
                return Answers(shares)  # The predict that it inherits knows nothing of these.
        certain = np.eye(count)[self._positions(model.predict(self.features_of(table)))]
        if shares is None:
            return Answers(certain)
        differs = (shares * certain).sum(axis=1) < shares.max(axis=1)
        return Answers(
            shares, np.where(differs[:, None], certain, shares) if differs.any() else None
        )

    def _by_class(self, values: Any, absent: float) -> Floats:
        columns = self._positions(self.estimator_.classes_)
        spread = np.full((len(values), len(declared_classes(self))), absent, np.float64)
        spread[:, columns] = values
        return spread

    def _positions(self, labels: Any) -> NDArray[np.intp]:
        labels = np.ravel(labels)
        positions = pd.Index(declared_classes(self)).get_indexer(pd.Index(labels))
        if (positions < 0).any():
            raise SchemeError(
                f"{type(self.estimator).__name__} answered {labels[positions.argmin()]!r}, which "
                "is not one of the labels that it was given in y."
            )
        return np.asarray(positions)

    def _key(self) -> SchemeKey:
        parameters = sorted(self.estimator.get_params(deep=False).items())
        options = " ".join(f"{name}={spelt(value)}" for name, value in parameters)
        return SchemeKey(full_name(type(self.estimator)), options, str(sklearn.__version__))

    def model_text(self) -> str:
        return repr(self.estimator_)

    def _with_seed(self, seed: int | None) -> Self:
        return unfitted_copy(self, estimator=reseeded_copy(self.estimator, seed))


def _takes_text(part: Any) -> bool:
    if isinstance(part, JavaLearner):
        return takes_strings(part._configuration())
    return isinstance(part, _READ_TEXT) or (isinstance(part, Learner) and part._reads_words())


def parts_of(model: Any) -> list[Any]:
    return [model, *model.get_params().values()]


def _reads_labels(model: Any) -> bool:
    """Whether a model can take nominal features as they are, in a DataFrame."""
    if isinstance(model, Learner) or any(isinstance(part, _ENCODERS) for part in parts_of(model)):
        return True
    # These see the features. A wekarp estimator's own parts, and a stack's last, do not.
    parts = {"": model, **model.get_params()}
    ours = tuple(f"{name}__" for name, part in parts.items() if isinstance(part, Learner))
    seeing = (p for n, p in parts.items() if not n.startswith(ours) and "final_estimator" not in n)
    return bool(ours) and not any(map(_needs_numbers, seeing))


def _needs_numbers(part: Any) -> bool:
    if not (hasattr(part, "fit") and type(part).__module__.startswith("sklearn.")):
        return False
    if isinstance(part, SimpleImputer):
        return part.strategy in ("mean", "median")
    passes_on = any(hasattr(inner, "fit") for inner in part.get_params().values())
    return not (passes_on or isinstance(part, FunctionTransformer | DummyClassifier))
