"""One scheme over a grid of parameters."""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from wekarp.errors import SchemeError
from wekarp.jvm.options import join_options, split_options
from wekarp.learners.base import Learner
from wekarp.learners.foreign import SklearnLearner, as_learner
from wekarp.learners.provenance import spelt
from wekarp.learners.weka_classifier import WekaClassifier


class UnknownParameterError(SchemeError):
    pass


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
        model.scheme_key()  # It refuses a value that the parameter does not allow.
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
    if isinstance(model, SklearnLearner):
        return SklearnLearner(_with_parameter(model.estimator, path, value))
    if isinstance(model, WekaClassifier) and path != "scheme":
        return _with_flag(model, path, value)
    head, _, rest = path.partition("__")
    if head == "estimator" and rest and (base := model.base_learner()) is not None:
        return model.unfitted_copy(estimator=_changed(as_learner(base), rest, value))
    names = {each.flag.removeprefix("-"): each.name for each in model.scheme_options if each.flag}
    return as_learner(_with_parameter(model, names.get(path, path), value))


def _with_parameter(model: Any, path: str, value: Any) -> Any:
    if path not in (known := model.get_params()):
        raise UnknownParameterError(
            f"{type(model).__name__} has no parameter {path!r} to sweep. It has {', '.join(known)}."
        )
    return clone(model).set_params(**{path: clone(value, safe=False)})


def _with_flag(model: WekaClassifier, path: str, value: Any) -> Learner:
    """Set a flag of a WEKA classifier, or of a base, whose own follow a "--"."""
    *bases, name = path.split("__")
    flag, words = f"-{name}", split_options(model.scheme_text())
    if set(bases) - {"estimator"} or len(bases) > words.count("-W"):
        raise UnknownParameterError(f"{model.scheme} has no base for {path!r} to be an option of.")
    words += ["--"] * (len(bases) - words.count("--"))
    starts = [0, *(at for at, word in enumerate(words) if word == "--"), len(words)]
    start, end = starts[len(bases)] + 1, starts[len(bases) + 1]
    own, is_switch = words[start:end], isinstance(value, bool)
    if flag in own:
        del own[own.index(flag) : own.index(flag) + (1 if is_switch else 2)]
    added = ([flag] if value else []) if is_switch else [flag, str(value)]
    changed = WekaClassifier(join_options([*words[:start], *added, *own, *words[end:]]))
    try:
        changed.scheme_key()
    except SchemeError as error:
        is_unknown = "unknown option" in str(error)
        raise (UnknownParameterError if is_unknown else SchemeError)(str(error)) from error
    return changed
