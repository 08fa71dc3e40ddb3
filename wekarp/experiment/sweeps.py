"""One scheme over a grid of parameters."""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from wekarp.errors import SchemeError, UnknownParameterError
from wekarp.learners.base import Learner
from wekarp.learners.core import (
    scheme_key,
    scheme_text,
)
from wekarp.learners.foreign import SklearnLearner
from wekarp.learners.named import NamedLearner
from wekarp.learners.provenance import spelt
from wekarp.learners.strings import as_learner
from wekarp.learners.weka_classifier import WekaClassifier


class Label(str):
    """A scheme's name. It carries the swept values, so that they survive any merging of dicts."""

    parameters: dict[str, Any]

    def __new__(cls, text: str, parameters: Mapping[str, Any] | None = None) -> Self:
        label = super().__new__(cls, text)
        label.parameters = dict(parameters or {})
        return label


def sweep(scheme: Any, /, **grid: Any) -> dict[str, Any]:
    """Return a scheme for each combination of values, by name, for `compare`.

    Parameters
    ----------
    scheme : str or classifier
    **grid : list
        The values of each parameter. ``estimator__NAME`` reaches a base. A WEKA option goes by
        its flag without the dash.

    Examples
    --------
    >>> list(sweep("J48", C=[0.1, 0.25]))
    ['J48 C=0.1', 'J48 C=0.25']
    """
    return swept(scheme_label(scheme), scheme, grid)


def swept(name: str, scheme: Any, grid: Mapping[str, Any]) -> dict[str, Any]:
    lists = {}
    for parameter, values in grid.items():
        is_many = isinstance(values, Iterable) and not isinstance(values, str)
        lists[parameter] = list(values) if is_many else []
        if not lists[parameter]:
            raise SchemeError(f"Give a list of values to sweep {parameter} over; got {values!r}.")
    schemes: dict[str, Any] = {}
    for values in product(*lists.values()):
        model, shown = as_learner(scheme), {}
        for parameter, value in zip(lists, values, strict=True):
            value = value.item() if isinstance(value, np.generic) else value
            model = _changed(model, parameter, value)
            shown[parameter] = (
                value if isinstance(value, str | int | float | None) else _text(value)
            )
        scheme_key(model)  # It refuses a value that the parameter does not allow.
        label = Label(" ".join([name, *(f"{key}={x}" for key, x in shown.items())]), shown)
        if label in schemes:
            raise SchemeError(f"The sweep has {label} twice.")
        schemes[label] = model.estimator if isinstance(model, SklearnLearner) else model
    return schemes


def scheme_label(scheme: Any) -> str:
    if isinstance(scheme, str):
        return " ".join(scheme.split())
    return str(getattr(scheme, "classname", type(scheme).__name__)).rpartition(".")[2]


def _text(value: Any) -> str:
    if hasattr(value, "get_params"):
        return " ".join(repr(value).split())
    return str(getattr(value, "__name__", None) or spelt(value))


def _changed(model: Learner, path: str, value: Any) -> Learner:
    """Return a copy with one parameter or option set."""
    copy = clone(model.estimator if isinstance(model, SklearnLearner) else model)
    try:
        return as_learner(copy.set_params(**{path: clone(value, safe=False)}))
    except UnknownParameterError:
        if not isinstance(model, NamedLearner) or not path[:1].isupper():
            raise
        return _changed(WekaClassifier(scheme_text(model)), path, value)
    except (ValueError, AttributeError) as error:
        if isinstance(error, SchemeError):
            raise
        known = ", ".join(copy.get_params())
        message = f"{type(copy).__name__} has no parameter {path!r} to sweep. It has {known}."
        raise UnknownParameterError(message) from error
