"""WEKA's own command line and Experimenter, as oracles."""

import re

import jpype
import numpy as np
from support import SAMPLES

import wekarp
from wekarp.jvm.calls import java
from wekarp.jvm.model import full_scheme
from wekarp.jvm.options import make, split_options

DATA = [SAMPLES / "cases" / name for name in ("data-a.arff", "verify-csv-na-a.csv")]
SCHEMES = "NaiveBayes -K", "J48 -C 0.1"


def weka(scheme, *options):
    """Return what WEKA's command line prints. This is the method that its main calls."""
    name, *own = split_options(full_scheme(scheme))
    own = [] if "-l" in options else own  # A model has its own options.
    words = jpype.JArray(java("java.lang.String"))([*map(str, options), *own])
    return str(java("weka.classifiers.Evaluation").evaluateModel(java(name)(), words))


def wekas_predictions(scheme, model, data):
    """Return the probabilities, or the one number, that -l with -T gives for each row."""
    name = full_scheme(scheme).split()[0]
    form = "weka.classifiers.evaluation.output.prediction.CSV -distribution -decimals 12"
    options = ["-l", str(model), "-T", str(data), "-classifications", form]
    words = jpype.JArray(java("java.lang.String"))(options)
    text = str(java("weka.classifiers.Evaluation").evaluateModel(java(name)(), words))
    rows = [line.replace("*", "").split(",") for line in text.splitlines() if line[:1].isdigit()]
    return np.array([row[4:] or row[2:3] for row in rows], dtype=float)


def experiment(
    folder, producer, options, schemes=SCHEMES, data=DATA, evaluator="ClassifierSplitEvaluator"
):
    """Build what the Experimenter's simple mode does."""
    setup, producer = java("weka.experiment.Experiment")(), java(f"weka.experiment.{producer}")()
    words = f"{options} -W weka.experiment.{evaluator} -- -W ZeroR".split()

    producer.setOptions(jpype.JArray(java("java.lang.String"))(words))
    path = []
    for owner, name in (producer, "splitEvaluator"), (producer.getSplitEvaluator(), "classifier"):
        found = java("java.beans.PropertyDescriptor")(name, owner.getClass())
        value = found.getReadMethod().invoke(owner)
        path.append(java("weka.experiment.PropertyNode")(value, found, owner.getClass()))
    setup.setResultProducer(producer)
    setup.setPropertyPath(path)
    classifiers = [make("classifier", scheme) for scheme in schemes]
    setup.setPropertyArray(jpype.JArray(java("weka.classifiers.Classifier"))(classifiers))
    setup.setUsePropertyIterator(True)
    setup.setRunUpper(1 if "-R" in words else 2)
    for file in data:
        setup.getDatasets().addElement(java("java.io.File")(str(file)))
    listener = java("weka.experiment.InstancesResultListener")()
    listener.setOutputFile(java("java.io.File")(str(folder / "weka.arff")))
    setup.setResultListener(listener)
    return setup


def run(setup):
    """Unlike WEKA's runExperiment, this does not swallow an exception and leave rows out."""
    setup.initialize()
    while setup.hasMoreIterations():
        setup.nextIteration()
    setup.postProcess()


def saved(setup, path):
    java("weka.experiment.Experiment").write(str(path), setup)
    return path


def assert_setup_is_equal(cli, setup, path):
    """Save a set-up, and run it both in WEKA and with compare."""
    saved(setup, path)
    run(setup)
    outcome = cli("compare", path, "-o", path.parent / "ours", "--jobs", 1)
    assert outcome.status == 0, outcome.err
    theirs, ours = (
        wekarp.load(each).to_frame()
        for each in (path.parent / "weka.arff", path.parent / "ours" / "results.arff")
    )
    keys = [name for name in theirs if name.startswith("Key_")]
    theirs, ours = (
        x.astype(dict.fromkeys(keys, str)).set_index(keys).sort_index() for x in (theirs, ours)
    )
    assert list(theirs.index) == list(ours.index)
    measures = [name for name in theirs if not re.search("(?i)time|Serialized|Summary", name)]
    np.testing.assert_allclose(ours[measures], theirs[measures], rtol=0, atol=1e-6)
