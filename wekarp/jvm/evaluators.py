"""WEKA's attribute evaluators, such as InfoGain and ReliefF."""

from functools import lru_cache
from typing import Any

import numpy as np

from wekarp.errors import SchemeError
from wekarp.jvm.calls import java, java_errors
from wekarp.jvm.instances import Floats
from wekarp.jvm.options import command_line, make

_SUFFIX = "AttributeEval"


@lru_cache(maxsize=64)
def full_evaluator(text: str) -> str:
    """Return an evaluator's whole configuration string. Its name may leave out "AttributeEval"."""
    name, _, options = text.strip().partition(" ")
    if "." not in name and not name.endswith(_SUFFIX) and name != "PrincipalComponents":
        name += _SUFFIX
    try:
        evaluator = make("evaluator", f"{name} {options}")
    except SchemeError as error:
        raise SchemeError(
            f"{error} A ranker is t-test, anova, or a WEKA attribute evaluator such as InfoGain."
        ) from error
    if isinstance(evaluator, java("weka.attributeSelection.AttributeTransformer")):
        raise SchemeError(f"{name} makes new features, so it cannot rank the existing ones.")
    return command_line(evaluator)


@java_errors()
def merits(scheme: str, rows: Any) -> Floats:
    """Return the merit of each feature; larger is better."""
    evaluator = make("evaluator", scheme)
    evaluator.buildEvaluator(java("weka.core.Instances")(rows))
    features = (a for a in range(rows.numAttributes()) if a != rows.classIndex())
    return np.array([float(evaluator.evaluateAttribute(a)) for a in features])
