"""WEKA's evaluators of attributes and of subsets, such as InfoGain and CFS, and their searches."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wekarp.errors import SchemeError
from wekarp.jvm.calls import java, java_errors
from wekarp.jvm.classes import classes_named, is_a
from wekarp.jvm.instances import Floats, Instances
from wekarp.jvm.options import command_line, make

_PACKAGE = "weka.attributeSelection"


@lru_cache(maxsize=64)
def full_evaluator(text: str, subsets: bool = False) -> str:
    """Return an evaluator's whole configuration string, which may be one of `subsets`.

    Its name may leave out "AttributeEval" or "SubsetEval".
    """
    name, _, options = text.strip().partition(" ")
    spellings = [name + ending for ending in ("", "AttributeEval", "SubsetEval")]
    known = (
        spelling
        for spelling in spellings
        if any(is_a(full, f"{_PACKAGE}.ASEvaluation") for full in classes_named(spelling))
    )
    name = next(known, name if classes_named(name) or name.endswith("Eval") else spellings[1])
    kind = "selector" if subsets and any(map(scores_subsets, classes_named(name))) else "evaluator"
    try:
        evaluator = make(kind, f"{name} {options}")
    except SchemeError as error:
        raise SchemeError(
            f"{error} A ranker is t-test, anova, or a WEKA attribute evaluator such as InfoGain."
        ) from error
    if isinstance(evaluator, java(f"{_PACKAGE}.AttributeTransformer")):
        raise SchemeError(f"{name} makes new features, so it cannot rank the existing ones.")
    return command_line(evaluator)


def scores_subsets(evaluator: str) -> bool:
    """Whether an evaluator, by its whole string, judges subsets rather than single features."""
    return is_a(evaluator.split()[0], f"{_PACKAGE}.SubsetEvaluator")


@java_errors()
def merits(scheme: str, rows: Any) -> Floats:
    """Return the merit of each feature; larger is better."""
    evaluator = make("evaluator", scheme)
    evaluator.buildEvaluator(java("weka.core.Instances")(rows))
    features = (a for a in range(rows.numAttributes()) if a != rows.classIndex())
    return np.array([float(evaluator.evaluateAttribute(a)) for a in features])


class Search:
    """An evaluator with a search, as in the Explorer's Select attributes tab."""

    def __init__(self, evaluator: str, search: str) -> None:
        method = make("search", search)
        self.scheme = command_line(method)
        if isinstance(method, java(f"{_PACKAGE}.Ranker")) == scores_subsets(evaluator):
            raise SchemeError(
                f"{evaluator.split()[0]} cannot be searched by {self.scheme.split()[0]}. Ranker is "
                "for evaluators of single features, such as InfoGain. The other searches, such as "
                "BestFirst, are for evaluators of subsets, such as CfsSubsetEval."
            )
        self._ranks = isinstance(method, java(f"{_PACKAGE}.RankedOutputSearch")) and bool(
            method.getGenerateRanking()
        )
        self._selection = java(f"{_PACKAGE}.AttributeSelection")()
        self._selection.setEvaluator(make("selector", evaluator))
        self._selection.setSearch(method)

    @java_errors()
    def run(self, rows: Instances, *, whole: bool) -> tuple[NDArray[np.intp], Floats | None]:
        """Return the positions of the chosen features, and their merits if the search ranks.

        A `whole` ranking goes on past the number or threshold at which the search was told to stop.
        """
        copy = java("weka.core.Instances")(rows)
        self._selection.SelectAttributes(copy)
        chosen = [a for a in self._selection.selectedAttributes() if a != copy.classIndex()]
        scores = None
        if self._ranks:
            ranked = np.array([list(pair) for pair in self._selection.rankedAttributes()])
            chosen, scores = ranked[: None if whole else len(chosen)].reshape(-1, 2).T
        columns = np.array(chosen, dtype=np.intp)
        return columns - (columns > int(copy.classIndex())), scores
