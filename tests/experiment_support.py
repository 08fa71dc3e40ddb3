"""WEKA's own experiments as an oracle, and classifiers that misbehave on purpose."""

import os
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from sklearn.base import BaseEstimator, ClassifierMixin

from wekarp.jvm.calls import java

FULL_NAMES = {
    "NaiveBayes": "weka.classifiers.bayes.NaiveBayes",
    "Bagging": "weka.classifiers.meta.Bagging",
    "J48": "weka.classifiers.trees.J48",
}


def weka_experiment(scheme, path, scratch, runs, folds=None, split=None, preserve_order=False):
    """Return what WEKA's Experiment class measures, at full precision."""
    evaluator = java("weka.experiment.ClassifierSplitEvaluator")()
    evaluator.setClassifier(java(FULL_NAMES[scheme])())
    if split is None:
        producer = java("weka.experiment.CrossValidationResultProducer")()
        producer.setNumFolds(folds)
    else:
        producer = java("weka.experiment.RandomSplitResultProducer")()
        producer.setTrainPercent(split)
        producer.setRandomizeData(not preserve_order)
    producer.setSplitEvaluator(evaluator)
    listener = java("weka.experiment.CSVResultListener")()
    listener.setOutputFile(java("java.io.File")(str(scratch / "weka.csv")))
    experiment = java("weka.experiment.Experiment")()
    experiment.setResultProducer(producer)
    experiment.setResultListener(listener)
    experiment.setRunUpper(runs)
    experiment.getDatasets().addElement(java("java.io.File")(str(path)))
    experiment.initialize()
    experiment.runExperiment(False)
    experiment.postProcess()
    return read_weka_csv(scratch / "weka.csv")


def read_weka_csv(path):
    text = pd.read_csv(path, quotechar="'", escapechar="\\", na_values="?", dtype=object)
    words = ["Key_Dataset", "Key_Scheme", "Key_Scheme_options", "Key_Scheme_version_ID", "Summary"]
    return text.astype({name: float for name in text if name not in words})


def untimed(results):
    frame = results if isinstance(results, pd.DataFrame) else results.to_frame()
    return frame.drop(columns=[name for name in frame if "_time" in name.lower()])


def write_awkward_data(path):
    """Write rows with fractional weights, missing classes, and a class that has no rows."""
    random = np.random.default_rng(0)
    lines = ["@relation awkward", "@attribute x numeric", "@attribute colour {red,blue}"]
    lines += ["@attribute class {a,unused,b,c}", "@data"]
    for row in range(83):
        kind = random.integers(3)
        label = "?" if row % 9 == 4 else "abc"[kind]
        colour = random.choice(["red", "blue", "?"])
        weight = random.choice([0.25, 1, 2.5])
        lines.append(f"{kind + random.normal():.3f},{colour},{label},{{{weight}}}")
    path.write_text("\n".join(lines) + "\n")
    return path


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)


class Probe(ClassifierMixin, BaseEstimator):
    """A nearest-centroid classifier that logs who fits it, and misbehaves as it is told.

    It fails, warns or kills its process on data with `on_width` features. While the file `log`
    has a sibling called hold, fits wait once the log has as many lines as that file says.
    """

    def __init__(self, log=None, trouble=None, on_width=None):
        self.log = log
        self.trouble = trouble
        self.on_width = on_width

    def fit(self, X, y):
        X, y = np.asarray(X, dtype=float), np.asarray(y)
        if self.log:
            with Path(self.log).open("a") as log:
                log.write(f"{os.getpid()}\n")
            hold = Path(self.log).with_name("hold")
            if hold.exists() and len(fitters(self.log)) > int(hold.read_text()):
                wait_until(lambda: not hold.exists())
        if X.shape[1] == self.on_width:
            if self.trouble == "raise":
                raise ArithmeticError("cannot cope")
            if self.trouble == "die":
                psutil.Process().kill()
            warnings.warn("barely coping", UserWarning, stacklevel=1)
        self.classes_ = np.unique(y)
        self.centres_ = np.array([X[y == label].mean(axis=0) for label in self.classes_])
        return self

    def predict(self, X):
        distances = ((np.asarray(X, dtype=float)[:, None] - self.centres_) ** 2).sum(axis=2)
        return self.classes_[distances.argmin(axis=1)]


def fitters(log):
    """Return the process id of each fit that a Probe has begun."""
    return [int(line) for line in Path(log).read_text().split()] if Path(log).exists() else []
