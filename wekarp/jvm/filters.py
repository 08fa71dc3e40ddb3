"""WEKA's filters."""

import re
from typing import Any, NamedTuple

from wekarp.errors import DataError, SchemeError
from wekarp.jvm.calls import java, java_errors
from wekarp.jvm.instances import Instances
from wekarp.jvm.options import command_line, make

_KEEPS_ROWS = re.compile("NonSparseToSparse|SparseToNonSparse")


class FilterFacts(NamedTuple):
    options: list[str]
    listed_flags: list[str]
    members: int
    """How many filters a MultiFilter holds."""


@java_errors()
def filter_facts(configuration: str) -> FilterFacts:
    step = make("filter", configuration)
    if not isinstance(step, java("weka.core.OptionHandler")):
        return FilterFacts([], [], 0)
    return FilterFacts(
        list(map(str, step.getOptions())),
        [word for option in step.listOptions() for word in str(option.synopsis()).split()[:1]],
        len(step.getFilters()) if isinstance(step, java("weka.filters.MultiFilter")) else 0,
    )


def full_filter(configuration: str) -> str:
    return command_line(make("filter", configuration))


class FittedFilter:
    """A filter that has seen its training rows. It pickles."""

    def __init__(self, stored: bytes) -> None:
        self._stored = stored

    @classmethod
    def fit(cls, text: str, rows: Instances, has_class: bool) -> tuple["FittedFilter", Instances]:
        """Return the fitted filter and the filtered rows, whose last attribute is any class."""
        step = make("filter", text)
        with java_errors():
            if not has_class and isinstance(step, java("weka.filters.SupervisedFilter")):
                raise DataError(f"{text} is a supervised filter, so fit needs y.")
            if ".instance." in str(step.getClass().getName()) and not _KEEPS_ROWS.search(text):
                raise changes_rows(text)
            data = _filter_input(rows, has_class)
            step.setInputFormat(data)
            filtered = _filter_output(data, step)
            return cls(bytes(java("weka.classifiers.FittedModel").serialise(step))), filtered

    @java_errors()
    def apply(self, rows: Instances, has_class: bool) -> Instances:
        step = java("weka.classifiers.FittedModel").deserialise(self._stored)
        return _filter_output(_filter_input(rows, has_class), step)


def changes_rows(text: str) -> SchemeError:
    return SchemeError(
        f"{text} adds, drops or reorders rows, which a transformer cannot. Use WEKA's "
        f'FilteredClassifier -F "{text}" -W SCHEME, which filters the training rows alone.'
    )


def _filter_input(rows: Instances, has_class: bool) -> Any:
    data = java("weka.core.Instances")(rows)
    if not has_class:
        data.setClassIndex(-1)
        data.deleteAttributeAt(data.numAttributes() - 1)
    return data


def _filter_output(data: Any, step: Any) -> Instances:
    filtered = java("weka.filters.Filter").useFilter(data, step)
    if filtered.classIndex() < 0:
        last = filtered.numAttributes()
        filtered.insertAttributeAt(java("weka.core.Attribute")("no class\0"), last)
        filtered.setClassIndex(last)
    return Instances(filtered)


@java_errors()
def preprocessed(rows: Instances, filters: list[str], class_name: str | None) -> Instances:
    """Filter rows as the Preprocess tab does, and leave them with no class.

    The filters' class is the attribute called `class_name`, or else the last; "" is "No class".
    """
    data = java("weka.core.Instances")(rows)
    for configuration in filters:
        named = data.attribute(class_name or "")
        default = -1 if class_name == "" else data.numAttributes() - 1
        data.setClassIndex(default if named is None else named.index())
        step = make("filter", configuration)
        step.setInputFormat(data)
        data = java("weka.filters.Filter").useFilter(data, step)
    data.setClassIndex(-1)
    return Instances(data)
