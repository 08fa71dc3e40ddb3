"""Classifiers that are not wholly ours as learners."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
import sklearn
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.base import clone, is_classifier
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
from wekarp.jvm.options import DEEPEST, check_depth, command_line
from wekarp.learners.base import Learner
from wekarp.learners.provenance import full_name, spelt
from wekarp.learners.weka_classifier import WekaClassifier
from wekarp.learners.weka_filter import WekaFilter
from wekarp.results.keys import SchemeKey
from wekarp.steps.columns import check_indicators, indicators
from wekarp.steps.plugins import reseeded_copy, typed_classes, typed_labels

_ENCODERS = (ColumnTransformer, OneHotEncoder, OrdinalEncoder, TargetEncoder, WekaFilter)
_READ_TEXT = (ColumnTransformer, WekaFilter)
_NO_SCORE = -np.finfo(np.float64).max


def as_learner(classifier: Any) -> Learner:
    """Return a learner for a configuration string, or for any library's classifier."""
    base, depth = classifier, 0
    while depth <= DEEPEST and (base := getattr(base, "estimator", None)) is not None:
        depth += 1
    check_depth(depth)
    if isinstance(classifier, Learner) and not _overridden(classifier):
        return classifier
    if isinstance(classifier, str):
        # A string may name any estimator, so this is the one import that goes against the layers.
        from wekarp.schemes import from_scheme

        return from_scheme(classifier)
    if isinstance(classifier, type):
        name = classifier.__name__
        raise SchemeError(f"{name} is a class. Pass an instance of it: {name}().")
    if hasattr(classifier, "jobject") and hasattr(classifier, "build_classifier"):
        return WekaClassifier(command_line(classifier.jobject))
    if hasattr(classifier, "__sklearn_tags__") and is_classifier(classifier):
        return SklearnLearner(classifier)
    raise SchemeError(
        f"{classifier!r} is not a classifier. Give a WEKA configuration string, or a wekarp, "
        "scikit-learn or python-weka-wrapper3 classifier. A class of your own needs "
        "scikit-learn's ClassifierMixin and BaseEstimator."
    )


def _overridden(model: Any) -> set[str]:
    """Return the methods that a user's subclass of one of ours has replaced."""
    kind, names = type(model), ("fit", "predict", "predict_proba")
    if not isinstance(model, Learner):
        return set()
    return {name for name in names if getattr(kind, name) is not getattr(Learner, name)}


class SklearnLearner(Learner):
    """A scikit-learn classifier on tables; the fitted copy is `estimator_`."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def has_foreign_code(self) -> bool:
        return True

    def check_data(self, outline: Outline) -> None:
        super().check_data(outline)
        if not _reads_labels(self.estimator):
            check_indicators(outline)
        if not get_tags(self.estimator).input_tags.sparse:
            outline.check_dense(type(self.estimator).__name__)

    def takes_text(self) -> bool:
        return _reads_labels(self.estimator) and any(
            part.takes_text() if isinstance(part, Learner) else isinstance(part, _READ_TEXT)
            for part in _parts(self.estimator)
        )

    def learn_table(self, table: Table) -> None:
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
        if not any(isinstance(part, Learner) for part in _parts(self.estimator)):
            return values
        names = [
            f"{each.name}={label}" if each.labels else each.name
            for each in header.features
            for label in each.labels or [""]
        ]
        return pd.DataFrame(values, columns=names)

    def table_distributions(self, table: Table, resume: bool = False) -> Floats:
        return self._labelled(table).deciding

    def table_answers(self, table: Table) -> Answers:
        answers, model = self._labelled(table), self.estimator_
        if hasattr(model, "predict_proba") or not hasattr(model, "decision_function"):
            return answers
        shapes = (getattr(part, "decision_function_shape", "") for part in _parts(model))
        if len(model.classes_) > 2 and "ovo" in shapes:
            warnings.warn(
                "With decision_function_shape='ovo' no class has a score, so the areas under "
                "curves come from the predicted labels alone. Use 'ovr'.",
                WekarpWarning,
                stacklevel=1,
            )
            return answers
        scores = np.asarray(model.decision_function(self.features_of(table)), np.float64)
        scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
        return answers._replace(scores=self._by_class(scores, _NO_SCORE))

    def _labelled(self, table: Table) -> Answers:
        """Return the probabilities, and `predict`'s labels where they are not the likeliest."""
        model, count = self.estimator_, len(table.header.classes)
        if not len(table):
            return Answers(np.zeros((0, count)))
        shares = None
        if hasattr(model, "predict_proba"):
            shares = self._by_class(model.predict_proba(self.features_of(table)), 0)
            if _overridden(model) - {"fit"} == {"predict_proba"}:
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
        spread = np.full((len(values), len(self.declared_classes())), absent, np.float64)
        spread[:, columns] = values
        return spread

    def _positions(self, labels: Any) -> NDArray[np.intp]:
        labels = np.ravel(labels)
        positions = pd.Index(self.declared_classes()).get_indexer(pd.Index(labels))
        if (positions < 0).any():
            raise SchemeError(
                f"{type(self.estimator).__name__} answered {labels[positions.argmin()]!r}, which "
                "is not one of the labels that it was given in y."
            )
        return np.asarray(positions)

    def scheme_key(self) -> SchemeKey:
        parameters = sorted(self.estimator.get_params(deep=False).items())
        options = " ".join(f"{name}={spelt(value)}" for name, value in parameters)
        return SchemeKey(full_name(type(self.estimator)), options, str(sklearn.__version__))

    def scheme_text(self) -> str:
        raise SchemeError(
            f"{type(self.estimator).__name__} is a scikit-learn classifier, which has no WEKA "
            "configuration string."
        )

    def model_text(self) -> str:
        return repr(self.estimator_)

    def reseeded(self, seed: int | None = None, shift: int = 0) -> Self:
        return self.unfitted_copy(estimator=reseeded_copy(self.estimator, seed, shift))


def _parts(model: Any) -> list[Any]:
    return [model, *model.get_params().values()]


def _reads_labels(model: Any) -> bool:
    """Whether a model can take nominal features as they are, in a DataFrame."""
    if isinstance(model, Learner) or any(isinstance(part, _ENCODERS) for part in _parts(model)):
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
