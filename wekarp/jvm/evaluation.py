"""WEKA's statistics for distributions that were computed elsewhere."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from wekarp.jvm.calls import java, java_errors
from wekarp.jvm.folds import class_column
from wekarp.jvm.header import Header
from wekarp.jvm.instances import from_java, to_instances, to_java
from wekarp.jvm.model import JavaModel

_SERIALIZED_SIZE = "weka.experiment.SerializedSize"

# Our name for a statistic, and the method of WEKA's Evaluation that gives it.
_STATISTICS = {
    "instances": "numInstances",
    "correct": "correct",
    "incorrect": "incorrect",
    "unclassified": "unclassified",
    "missing_class": "missingClass",
    "percent_correct": "pctCorrect",
    "percent_incorrect": "pctIncorrect",
    "percent_unclassified": "pctUnclassified",
    "kappa": "kappa",
    "mean_absolute_error": "meanAbsoluteError",
    "root_mean_squared_error": "rootMeanSquaredError",
    "relative_absolute_error": "relativeAbsoluteError",
    "root_relative_squared_error": "rootRelativeSquaredError",
    "weighted_tp_rate": "weightedTruePositiveRate",
    "weighted_fp_rate": "weightedFalsePositiveRate",
    "weighted_precision": "weightedPrecision",
    "weighted_recall": "weightedRecall",
    "weighted_f_measure": "weightedFMeasure",
    "weighted_mcc": "weightedMatthewsCorrelation",
    "weighted_roc_area": "weightedAreaUnderROC",
    "weighted_prc_area": "weightedAreaUnderPRC",
}
_CLASS_STATISTICS = {
    "tp_rate": "truePositiveRate",
    "fp_rate": "falsePositiveRate",
    "precision": "precision",
    "recall": "recall",
    "f_measure": "fMeasure",
    "mcc": "matthewsCorrelationCoefficient",
    "roc_area": "areaUnderROC",
    "prc_area": "areaUnderPRC",
}


class Rows(Protocol):
    """What scoring reads of a table."""

    @property
    def header(self) -> Header: ...
    @property
    def target(self) -> NDArray[np.float64]: ...
    @property
    def weights(self) -> NDArray[np.float64]: ...
    @property
    def sparse(self) -> NDArray[np.bool_]: ...
    def instances(self) -> Any: ...


class PooledScores:
    """The Explorer's statistics, which pool the predictions of all folds."""

    @java_errors()
    def __init__(self, data: Rows) -> None:
        self._classes = len(data.header.classes)
        self._evaluation = java("weka.classifiers.evaluation.Evaluation")(_classes_of(data))

    @java_errors()
    def add(self, train: Rows, test: Rows, distributions: NDArray[np.float64]) -> None:
        """Count one fold. Its training rows give the priors for the relative errors."""
        self._evaluation.setPriors(_classes_of(train))
        self._evaluation.evaluateModel(_replay(distributions), _classes_of(test))

    @java_errors()
    def statistics(self) -> dict[str, float]:
        return {
            name: float(getattr(self._evaluation, method)()) for name, method in _STATISTICS.items()
        }

    @java_errors()
    def class_statistics(self) -> dict[str, list[float]]:
        return {
            name: [float(getattr(self._evaluation, method)(i)) for i in range(self._classes)]
            for name, method in _CLASS_STATISTICS.items()
        }

    @java_errors()
    def confusion_matrix(self) -> NDArray[np.float64]:
        return np.array([np.array(row) for row in self._evaluation.confusionMatrix()])

    @java_errors()
    def text(self) -> str:
        """Return the summary, the accuracy by class and the confusion matrix."""
        scores = self._evaluation
        parts = self._summary(False), scores.toClassDetailsString(), scores.toMatrixString()
        return "\n".join(map(str, parts))

    @java_errors()
    def entropy_summary(self) -> str:
        """Return the summary as it is with the Explorer's "Output entropy evaluation measures"."""
        return self._summary(True)

    def _summary(self, with_entropy: bool) -> str:
        return str(self._evaluation.toSummaryString("=== Summary ===\n", with_entropy))


@java_errors()
def fold_measures(train: Rows, test: Rows, distributions: NDArray[np.float64]) -> dict[str, Any]:
    """Return the Experimenter's measures of one fold, but for its timings and its model's own."""
    values = from_java(_replay(distributions).measure(_classes_of(train), _classes_of(test)))
    return {
        **dict(zip(_measure_names(), values.tolist(), strict=True)),
        "Serialized_Train_Set_Size": _serialized_size(train),
        "Serialized_Test_Set_Size": _serialized_size(test),
    }


@java_errors()
def model_measures(model: JavaModel | None) -> dict[str, Any]:
    """Return a Java model's size and what it reports, such as measureTreeSize."""
    classifier = None if model is None else model.classifier()
    measures: dict[str, Any] = {"Serialized_Model_Size": math.nan, "Summary": None}
    if classifier is not None:
        measures["Serialized_Model_Size"] = float(java(_SERIALIZED_SIZE).ofModel(classifier))
    if isinstance(classifier, java("weka.core.Summarizable")):
        measures["Summary"] = str(classifier.toSummaryString())
    if not isinstance(classifier, java("weka.core.AdditionalMeasureProducer")):
        return measures
    for name in java("java.util.Collections").list(classifier.enumerateMeasures()):
        try:
            measures[str(name)] = float(classifier.getMeasure(name))
        except java("java.lang.RuntimeException"):
            # Some measures exist only under certain options. The Experimenter skips them too.
            continue
    return measures


@java_errors()
def seconds_text(seconds: float) -> str:
    """Return a duration as the Explorer prints it."""
    return str(java("weka.core.Utils").doubleToString(seconds, 2))


@cache
def _measure_names() -> Sequence[str]:
    return [str(name) for name in java("weka.experiment.Replay").measureNames()]


def _serialized_size(rows: Rows) -> float:
    if rows.sparse.any():
        return float(java(_SERIALIZED_SIZE).of(rows.instances()))
    one, two = _sizes_of_dense_rows(rows.header)
    return one + (len(rows.target) - 1) * (two - one)


@lru_cache(maxsize=4)
def _sizes_of_dense_rows(header: Header) -> list[float]:
    """Return the sizes of one row and of two: each further row adds as much as the second."""
    tables = (
        to_instances(
            header, np.zeros((n, len(header.features))), np.zeros(n), np.ones(n), np.zeros(n, bool)
        )
        for n in (1, 2)
    )
    return [float(java(_SERIALIZED_SIZE).of(table)) for table in tables]


def _classes_of(rows: Rows) -> Any:
    return class_column(rows.header.classes, rows.target, rows.weights)


def _replay(distributions: NDArray[np.float64]) -> Any:
    return java("weka.experiment.Replay")(to_java(np.asarray(distributions, dtype=np.float64)))
