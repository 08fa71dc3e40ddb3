"""WEKA's statistics for distributions that were computed elsewhere."""

from collections.abc import Sequence
from functools import cache
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from wekarp.jvm import Header, java, java_errors, to_java
from wekarp.jvm.folds import class_column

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


class PooledScores:
    """The Explorer's statistics, which pool the predictions of all folds."""

    @java_errors()
    def __init__(self, data: Rows) -> None:
        self._classes = len(data.header.classes)
        self._evaluation = java("weka.classifiers.Evaluation")(_classes_of(data))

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
        parts = scores.toSummaryString(), scores.toClassDetailsString(), scores.toMatrixString()
        return "\n".join(map(str, parts))


@java_errors()
def fold_measures(train: Rows, test: Rows, distributions: NDArray[np.float64]) -> dict[str, float]:
    """Return the Experimenter's numeric measures of one fold. The caller fills in the timings."""
    values = np.array(_replay(distributions).measure(_classes_of(train), _classes_of(test)))
    measures = dict(zip(_measure_names(), values.tolist(), strict=True))
    del measures["Summary"]
    return measures


@java_errors()
def model_measures(classifier: Any) -> dict[str, float]:
    """Return what a fitted Java classifier reports about itself, such as measureTreeSize."""
    if not isinstance(classifier, java("weka.core.AdditionalMeasureProducer")):
        return {}
    measures = {}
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


def _classes_of(rows: Rows) -> Any:
    return class_column(rows.header.classes, rows.target, rows.weights)


def _replay(distributions: NDArray[np.float64]) -> Any:
    return java("weka.experiment.Replay")(to_java(np.asarray(distributions, dtype=np.float64)))
