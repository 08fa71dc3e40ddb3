"""scikit-learn's scorers as further measures of a fold."""

from collections.abc import Mapping
from typing import Any

from sklearn.metrics import get_scorer

from wekarp.data.memory import frames
from wekarp.errors import DataError
from wekarp.jvm.evaluation import measure_names
from wekarp.learners.foreign import SklearnLearner
from wekarp.measures.counts import BY_CLASS
from wekarp.results.keys import ROW_KEYS
from wekarp.running.fold import Fold
from wekarp.steps.plugins import typed_classes, typed_labels

Scorers = dict[str, Any]


def checked_scorers(scoring: Any) -> Scorers:
    """Return a scorer for each name, from a dict, a list of names or one name."""
    if scoring is None:
        return {}
    if isinstance(scoring, str | list | tuple):
        scoring = {name: name for name in ([scoring] if isinstance(scoring, str) else scoring)}
    if not isinstance(scoring, Mapping) or not all(isinstance(name, str) for name in scoring):
        raise DataError(f"scoring is a dict of names and scorers, or names; got {scoring!r}.")
    taken = {name.lower() for name in (*measure_names(), *ROW_KEYS, BY_CLASS, "Date_time")}
    scorers = {}
    for name, scorer in scoring.items():
        if name.lower() in taken or name.startswith("Key_") or not name.strip():
            raise DataError(
                f"The results have a column like {name!r} already. Choose another name."
            )
        try:
            scorers[name] = get_scorer(scorer)
        except (ValueError, TypeError) as error:
            raise DataError(f"scoring {name!r}: {error}") from error
        if scorer is None or getattr(scorer, "__module__", "").startswith("sklearn.metrics._c"):
            raise DataError(f"scoring {name!r} is no scorer. Wrap a metric in make_scorer.")
    return scorers


def scores(scorers: Scorers, fold: Fold) -> dict[str, float]:
    if not scorers:
        return {}
    model, test = fold.model, fold.test
    rows = test.labelled()
    if isinstance(model, SklearnLearner):
        estimator, X = model.estimator_, model.features_of(rows)
    else:
        model.labels_ = typed_classes(test.header.classes)
        estimator = model
        X = rows.matrix if rows.is_sparse and not any(test.header.label_counts) else None
        if X is None:
            X = frames.to_frame(test.header.features, rows.features, datetimes=False)
    weights = {"sample_weight": rows.weights} if (rows.weights != 1).any() else {}
    y = typed_labels(rows)
    return {name: float(scorer(estimator, X, y, **weights)) for name, scorer in scorers.items()}
