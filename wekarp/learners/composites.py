"""Passing weights and groups into scikit-learn's pipelines and searches, and reading choices."""

import warnings
from contextlib import suppress
from typing import Any

import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn.metrics import get_scorer
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import MetadataRouter, get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from wekarp.errors import WekarpWarning
from wekarp.learners.core import TableLearner, chosen
from wekarp.learners.provenance import as_plain

_WEIGHTS = "sample_weight"


def parts_of(model: Any) -> list[Any]:
    return [model, *model.get_params().values()]


def fit_with(
    model: Any, X: Any, y: Any, weights: NDArray[Any] | None, groups: NDArray[Any] | None
) -> None:
    """Fit a model so that weights and groups reach each part that takes them."""
    given = {k: v for k, v in {_WEIGHTS: weights, "groups": groups}.items() if v is not None}
    taken = {name: value for name, value in given.items() if has_fit_parameter(model, name)}
    if len(taken) < len(given):
        with sklearn.config_context(enable_metadata_routing=True):
            routed = {}
            with suppress(NotImplementedError):  # Some of scikit-learn's models cannot route.
                routed = _requested(model, given)
            if routed.keys() - taken.keys():
                _warn_of_lost_weights(model, weights, _WEIGHTS in routed)
                model.fit(X, y, **routed)
                return
    _warn_of_lost_weights(model, weights, _WEIGHTS in taken, is_routed=False)
    model.fit(X, y, **taken)


def _requested(model: Any, given: dict[str, Any]) -> dict[str, Any]:
    """Make each part request the metadata that it can use, and return what is requested."""
    for part in _estimators(model):
        for method in "fit", "score":
            if setter := getattr(part, f"set_{method}_request", None):
                routing = get_routing_for_object(part)
                if isinstance(routing, MetadataRouter):
                    routing = getattr(dict(routing).get("$self_request"), "router", None)
                requests = getattr(routing, method).requests if routing else {}
                setter(**{name: True for name in given if requests.get(name, False) is None})
        if _WEIGHTS in given and isinstance(scoring := getattr(part, "scoring", None), str):
            part.scoring = get_scorer(scoring).set_score_request(sample_weight=True)
    return {name: given[name] for name in get_routing_for_object(model).consumes("fit", [*given])}


def _estimators(model: Any) -> list[Any]:
    """Return a model's parts, and those that a search would put in their place."""
    parts = [part for part in parts_of(model) if hasattr(part, "get_params")]
    grids = [getattr(x, name, {}) for x in parts for name in ("param_grid", "param_distributions")]
    grids = [each for grid in grids for each in (grid if isinstance(grid, list) else [grid])]
    values = [x for grid in grids for own in grid.values() if isinstance(own, list) for x in own]
    others = [x for value in values if hasattr(value, "get_params") for x in _estimators(value)]
    return [part for part in parts + others if not isinstance(part, type)]


def _warn_of_lost_weights(model: Any, weights: Any, taken: bool, is_routed: bool = True) -> None:
    if weights is None or (taken and not is_routed):
        return
    learners = (x for x in _estimators(model) if hasattr(x, "predict") and not _estimators(x)[1:])
    lacking = [part for part in learners if not has_fit_parameter(part, _WEIGHTS)]
    if lacking or not taken:
        warnings.warn(
            f"The rows have weights, which cannot reach {type([*lacking, model][0]).__name__}, so "
            "it learns as if they were equal. They still count in the measures.",
            WekarpWarning,
            stacklevel=1,
        )


def choices_in(model: Any, names: list[str] | None) -> dict[str, Any]:
    """Return a search's best parameters and a selector's features. `names` are the columns'."""
    if isinstance(model, TableLearner):
        return chosen(model)
    found = {k: as_plain(v) for k, v in getattr(model, "best_params_", {}).items()}
    if hasattr(model, "best_estimator_"):
        return found | choices_in(model.best_estimator_, names)
    for step in [step for _, step in model.steps] if isinstance(model, Pipeline) else [model]:
        found |= {} if step is model else choices_in(step, None)
        if names is not None and hasattr(step, "transform"):
            names = _names_after(step, names)
            found |= {"features": names} if names and hasattr(step, "get_support") else {}
    return found


def _names_after(step: Any, names: list[str]) -> list[str] | None:
    if hasattr(step, "get_support") and len(step.get_support()) == len(names):
        return [names[at] for at in np.flatnonzero(step.get_support())]
    with suppress(AttributeError, ValueError):  # Not every step can name its columns.
        return list(map(str, step.get_feature_names_out(getattr(step, "feature_names_in_", names))))
    return None
