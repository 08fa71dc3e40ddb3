"""Walks over a whole scheme, whose parts may be WEKA's, ours and other libraries'."""

from collections.abc import Iterator
from importlib import metadata
from typing import Any

from sklearn.base import clone

from wekarp.jvm.declared import package_of
from wekarp.jvm.filters import full_filter
from wekarp.jvm.model import full_scheme
from wekarp.jvm.options import join_options
from wekarp.learners.base import overridden
from wekarp.learners.core import TableLearner, current_seed, option_words, unfitted_copy
from wekarp.learners.foreign import SklearnLearner
from wekarp.learners.in_java import JavaLearner, JavaScheme
from wekarp.learners.parameters import is_plug_in
from wekarp.learners.weka_filter import WekaFilter
from wekarp.schemes.registry import entry_of
from wekarp.schemes.tree import Node, parse
from wekarp.schemes.walks import as_java_int, with_seeds_shifted
from wekarp.steps.plugins import reseeded_copy


def own_parts(model: Any) -> Iterator[Any]:
    """Yield each of wekarp's estimators and filters in a scheme, at any depth."""
    if isinstance(model, WekaFilter) or (_is_ours(model) and not isinstance(model, SklearnLearner)):
        yield model
    for part in _just_below(model).values():
        yield from own_parts(part)


def trees(model: Any) -> Iterator[Node]:
    """Yield a tree, with full names, for each part of a scheme that has a configuration string."""
    for part in own_parts(model):
        if isinstance(part, WekaFilter):
            yield parse(full_filter(part.scheme))
        elif isinstance(part, JavaLearner):
            yield part._tree()
        else:
            yield parse(join_options([entry_of(part).weka_class, *option_words(part)]))


def libraries(model: Any) -> dict[str, str]:
    """Return the versions of the WEKA packages in a scheme, and of the extras that ours use."""
    ours = (x for x in own_parts(model) if isinstance(x, TableLearner))
    found = {name: metadata.version(name) for part in ours for name in part._libraries()}
    for node in (node for tree in trees(model) for node in tree.walk()):
        found |= package_of(node.name)
    return found


def shifted(model: Any, shift: int) -> Any:
    """Return an unfitted copy in which every seed, at any depth, is larger by `shift`."""
    if isinstance(model, WekaFilter):
        return clone(model).set_params(scheme=with_seeds_shifted(full_filter(model.scheme), shift))
    if isinstance(model, JavaScheme):
        return unfitted_copy(model, scheme=with_seeds_shifted(full_scheme(model.scheme), shift))
    below = {name: shifted(part, shift) for name, part in _just_below(model).items()}
    if not _is_ours(model):
        copy = reseeded_copy(model, shift=shift)
        return copy.set_params(**below) if below else copy
    for option in model._options:
        if option.spell and isinstance(text := getattr(model, option.name), str):
            below[option.name] = with_seeds_shifted(option.spell(text), shift)
    if (seed := current_seed(model)) is not None:
        below["random_state"] = as_java_int(seed + shift)
    return unfitted_copy(model, **below)


def _is_ours(model: Any) -> bool:
    return isinstance(model, TableLearner) and not overridden(model)


def _just_below(model: Any) -> dict[str, Any]:
    """Return a learner's base and plug-ins; for another library's model, our estimators in it."""
    if isinstance(model, SklearnLearner):
        return {"estimator": model.estimator}
    if _is_ours(model):
        values = {option.name: getattr(model, option.name) for option in model._options}
        base = model._base()
        base = base.estimator if isinstance(base, SklearnLearner) else base
        return {k: v for k, v in (values | {"estimator": base}).items() if is_plug_in(v)}
    values = model.get_params() if hasattr(model, "get_params") else {}
    ours = {k: v for k, v in values.items() if isinstance(v, TableLearner | WekaFilter)}
    return {k: v for k, v in ours.items() if not k.startswith(tuple(f"{x}__" for x in ours))}
