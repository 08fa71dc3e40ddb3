"""What a trained WEKA classifier has chosen by itself."""

from typing import Any

from wekarp.jvm.calls import java, java_errors
from wekarp.jvm.instances import header_of
from wekarp.jvm.options import command_line, join_options

_META = "weka.classifiers.meta."


@java_errors()
def choices_of(model: Any) -> dict[str, Any]:
    """Return its choices, and those of a base that it trains just once."""
    found: dict[str, Any] = {}
    if isinstance(model, java(f"{_META}CVParameterSelection")):
        return {"options": join_options([str(x) for x in model.getBestClassifierOptions() if x])}
    if isinstance(model, java(f"{_META}MultiScheme")):
        return {"scheme": command_line(model.getClassifier(model.getBestClassifierIndex()))}
    if isinstance(model, java("weka.classifiers.lazy.IBk")) and model.getCrossValidate():
        return {"K": int(model.getKNN())}
    if isinstance(model, java(f"{_META}AttributeSelectedClassifier")):
        field = java(f"{_META}AttributeSelectedClassifier").class_.getDeclaredField(
            "m_ReducedHeader"
        )
        field.setAccessible(True)
        found["features"] = _names(field.get(model))
    elif not isinstance(model, java(f"{_META}FilteredClassifier")):
        return found
    elif isinstance(
        model.getFilter(), java("weka.filters.supervised.attribute.AttributeSelection")
    ):
        found["features"] = _names(model.getFilter().getOutputFormat())
    return found | choices_of(model.getClassifier())


def _names(rows: Any) -> list[str]:
    return [feature.name for feature in header_of(rows).features]
