"""Seeing why an ensemble works: its members' predictions, their diversity and their projections.

Each function takes a fitted ensemble, or a `TopFeaturesClassifier` around one. Give it rows that
the ensemble was not trained on. `wekarp.plots` draws what they return.
"""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial.distance import pdist

from wekarp.data.memory import frames
from wekarp.data.table import Table
from wekarp.ensembles import TopFeaturesClassifier
from wekarp.ensembles.meta import Ensemble, ProjectingEnsemble
from wekarp.errors import DataError, SchemeError
from wekarp.learners.base import Learner
from wekarp.learners.named import NamedEnsemble

__all__ = ["accuracy_by_size", "distance_distortion", "kappa_error", "member_predictions"]

# Distances are measured between this many rows at most, evenly spaced.
_DISTORTION_ROWS = 300


def member_predictions(ensemble: Any, X: Any) -> pd.DataFrame:
    """Return the label that each member predicts: a row for each row, a column for each member."""
    inner, rows = _opened(ensemble, X)
    frame = pd.DataFrame(ensemble.declared_classes()[_choices(inner, rows).T])
    return frame.rename_axis(columns="member")


def kappa_error(ensemble: Any, X: Any, y: Any) -> pd.DataFrame:
    """Return the points of the kappa-error diagram: a row for each pair of members.

    The columns are ``first`` and ``second``, the members' positions; ``kappa``, Cohen's kappa
    between their predicted labels, which is 1 where they always agree; and ``error``, the mean of
    their error rates.
    """
    inner, rows = _opened(ensemble, X)
    actual, known = _actual(ensemble, y, len(rows))
    choices = _choices(inner, rows)[:, known]
    errors = (choices != actual).mean(axis=1)
    classes = len(rows.header.classes)
    shares = [np.bincount(each, minlength=classes) / len(actual) for each in choices]
    points = []
    for a, b in combinations(range(len(choices)), 2):
        agreement, chance = (choices[a] == choices[b]).mean(), shares[a] @ shares[b]
        kappa = 1.0 if agreement == 1 else (agreement - chance) / (1 - chance)
        points.append((a, b, kappa, (errors[a] + errors[b]) / 2))
    return pd.DataFrame(points, columns=["first", "second", "kappa", "error"])


def accuracy_by_size(ensemble: Any, X: Any, y: Any) -> pd.DataFrame:
    """Return the percentage correct as members are added, indexed by their number.

    The column ``ensemble`` is for the members so far, and ``member`` for the newest one alone.
    """
    inner, rows = _opened(ensemble, X)
    actual, known = _actual(ensemble, y, len(rows))
    tally = np.zeros((len(actual), len(rows.header.classes)))
    scores = []
    for distributions in inner.member_distributions(rows):
        tally += inner.ballot(distributions[known])
        both = tally, distributions[known]
        scores.append([100 * (each.argmax(axis=1) == actual).mean() for each in both])
    sizes = pd.RangeIndex(1, len(scores) + 1, name="members")
    return pd.DataFrame(scores, index=sizes, columns=["ensemble", "member"])


def distance_distortion(ensemble: Any, X: Any) -> pd.DataFrame:
    """Return the distances between rows after each projection, as multiples of those before it.

    There is a column for each member, and a row for each pair of different rows among at most
    300 evenly spaced ones. "Before" is after any scaling; 1 means no distortion.
    """
    inner, rows = _opened(ensemble, X)
    if not isinstance(inner, ProjectingEnsemble):
        raise SchemeError(f"{type(inner).__name__} has no projections to distort distances.")
    spaced = np.linspace(0, len(rows) - 1, min(len(rows), _DISTORTION_ROWS)).astype(np.intp)
    ratios = []
    for before, after in inner.member_spaces(rows.take(spaced)):
        original = pdist(before.features)
        ratios.append(pdist(after.features) / np.where(original > 0, original, np.nan))
    frame = pd.DataFrame(np.transpose(ratios)).dropna(how="all")
    return frame.rename_axis(columns="member").reset_index(drop=True)


def ensemble_in(model: Any) -> Any:
    """Return the ensemble that an estimator is or selects features for."""
    while isinstance(model, TopFeaturesClassifier):
        model = getattr(model, "estimator_", None) or model.base_learner()
    if not isinstance(model, Ensemble | NamedEnsemble):
        name = model.scheme_key()[0] if isinstance(model, Learner) else type(model).__name__
        raise SchemeError(
            f"{name.rpartition('.')[2]} has no members that wekarp can look into. Use a "
            "projection or oracle ensemble, Bagging or RandomSubSpace."
        )
    return model


def _opened(model: Any, X: Any) -> tuple[Any, Table]:
    inner = ensemble_in(model)
    rows = X if isinstance(X, Table) else model.table_of(X)
    while model is not inner:
        model, rows = model.estimator_, model.selected(rows)
    return inner, rows


def _choices(ensemble: Any, rows: Table) -> NDArray[np.intp]:
    return np.array([each.argmax(axis=1) for each in ensemble.member_distributions(rows)])


def _actual(model: Learner, y: Any, count: int) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Return the known labels as declared classes, -1 for a new one, and which rows have them."""
    classes = model.header_.classes
    attribute, codes = frames.from_labels("y", y, classes)
    known = ~np.isnan(codes)
    if len(codes) != count or not known.any():
        raise DataError(f"y must have a label for each of the {count} rows; got {known.sum()}.")
    return pd.Index(classes).get_indexer(pd.Index(attribute.labels))[
        codes[known].astype(int)
    ], known
