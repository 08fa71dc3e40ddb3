"""WEKA's filters."""

from typing import NamedTuple

from wekarp.jvm.calls import java, java_errors
from wekarp.jvm.instances import Instances
from wekarp.jvm.options import make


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
