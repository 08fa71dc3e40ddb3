"""Other libraries' classifiers as learners."""

from typing import Any, Self

import joblib
import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn.base import clone, is_classifier
from sklearn.compose import ColumnTransformer
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, TargetEncoder
from sklearn.utils.validation import has_fit_parameter

from wekarp.data.memory import frames
from wekarp.data.table import Table
from wekarp.errors import SchemeError
from wekarp.jvm.instances import Floats
from wekarp.jvm.options import command_line
from wekarp.learners.base import Learner
from wekarp.learners.weka_classifier import WekaClassifier
from wekarp.results.keys import SchemeKey
from wekarp.steps.columns import indicators

_READ_FRAMES = (ColumnTransformer, OneHotEncoder, OrdinalEncoder, TargetEncoder, Learner)


def as_learner(classifier: Any) -> Learner:
    """Return a learner for a configuration string, or for any library's classifier."""
    if isinstance(classifier, Learner):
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
        "scikit-learn or python-weka-wrapper3 classifier."
    )


class SklearnLearner(Learner):
    """A scikit-learn classifier on tables; the fitted copy is `estimator_`.

    It gets nominal features as indicators, unless it has a step that can read a DataFrame.
    """

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def learn_table(self, table: Table) -> None:
        rows = table.labelled()
        parts = (self.estimator, *self.estimator.get_params().values())
        self.reads_frames_ = any(isinstance(part, _READ_FRAMES) for part in parts)
        self.labels_ = _typed(table.header.classes)
        is_weighted = (rows.weights != 1).any() and has_fit_parameter(
            self.estimator, "sample_weight"
        )
        self.estimator_ = clone(self.estimator).fit(
            self._features(rows),
            self.labels_[rows.target.astype(np.intp)],
            **({"sample_weight": rows.weights} if is_weighted else {}),
        )

    def table_distributions(self, table: Table, resume: bool = False) -> Floats:
        declared, features = self.declared_classes(), self._features(table)
        if not len(table):
            return np.zeros((0, len(declared)))
        if not hasattr(self.estimator_, "predict_proba"):
            predicted = self.estimator_.predict(features)
            return np.asarray(predicted[:, None] == declared, dtype=np.float64)
        distributions = np.zeros((len(table), len(declared)))
        columns = [list(declared).index(label) for label in self.estimator_.classes_]
        distributions[:, columns] = self.estimator_.predict_proba(features)
        return distributions

    def _features(self, table: Table) -> Any:
        if self.reads_frames_:
            return frames.to_frame(table.header.features, table.features, datetimes=False)
        return indicators(table, missing_label=0)

    def scheme_key(self) -> SchemeKey:
        parameters = sorted(self.estimator.get_params(deep=False).items())
        options = " ".join(f"{name}={_spelt(value)}" for name, value in parameters)
        return SchemeKey(_full_name(type(self.estimator)), options, str(sklearn.__version__))

    def scheme_text(self) -> str:
        raise SchemeError(
            f"{type(self.estimator).__name__} is a scikit-learn classifier, which has no WEKA "
            "configuration string."
        )

    def model_text(self) -> str:
        return repr(self.estimator_)

    def reseeded(self, seed: int | None = None, shift: int = 0) -> Self:
        seeds = {
            name: (int(own) + shift if seed is None else seed) % 2**32
            for name, own in self.estimator.get_params().items()
            if name.split("__")[-1] == "random_state"
            and (seed is not None or isinstance(own, int | np.integer))
        }
        return self.unfitted_copy(estimator=clone(self.estimator).set_params(**seeds))


def _typed(classes: tuple[str, ...]) -> NDArray[Any]:
    """Return labels as the user would write them in a parameter such as ``class_weight``."""
    are_whole = all(label.isdecimal() and label == str(int(label[:18])) for label in classes)
    return np.array(classes).astype(np.int64) if are_whole else np.array(classes, dtype=object)


def _spelt(value: Any) -> str:
    """Spell a parameter without the addresses and abbreviations of ``repr``."""
    if value is None or isinstance(value, str | int | float | np.generic):
        return repr(value)
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_spelt, value))}]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{_spelt(key)}:{_spelt(item)}" for key, item in value.items()) + "}"
    if hasattr(value, "__qualname__"):
        return _full_name(value)
    if hasattr(value, "get_params"):
        return f"{type(value).__name__}{_spelt(value.get_params(deep=False))}"
    return f"{type(value).__name__}#{joblib.hash(value)[:12]}"


def _full_name(thing: Any) -> str:
    public = (part for part in str(thing.__module__).split(".") if not part.startswith("_"))
    return ".".join([*public, thing.__qualname__])
