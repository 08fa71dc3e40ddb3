"""Files that WEKA writes, or reads in a way of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from wekarp.errors import DataError
from wekarp.jvm.calls import java, java_errors
from wekarp.jvm.header import Header
from wekarp.jvm.instances import Instances, empty_instances, header_of
from wekarp.jvm.model import ALLOWED_CLASSES, JavaModel, new_classifier

SERIALISED = b"\xac\xed\x00\x05"

_FITTED_MODEL = "weka.classifiers.FittedModel"
_SETUP_PARTS = """Experiment PropertyNode CSVResultListener InstancesResultListener
    CrossValidationResultProducer RandomSplitResultProducer ClassifierSplitEvaluator"""
_SETUP_CLASSES = ";".join(
    [
        *(f"weka.experiment.{name}" for name in _SETUP_PARTS.split()),
        "javax.swing.DefaultListModel;javax.swing.AbstractListModel",
        "javax.swing.event.EventListenerList",
        ALLOWED_CLASSES,
    ]
)
# These give their base other columns than they were given.
_CHANGE_COLUMNS = ("FilteredClassifier", "AttributeSelected", "InputMapped", "RandomSubSpace")


@java_errors()
def read_weka_model(stored: bytes) -> tuple[JavaModel, Header | None, str]:
    """Return a .model file's classifier, its header if it has one, and any note that follows."""
    first, *others = java(_FITTED_MODEL).readFiltered(stored, ALLOWED_CLASSES, 3)
    if not isinstance(first, java("weka.classifiers.Classifier")):
        raise DataError("it holds no classifier")
    java("weka.classifiers.OutsideReferences").refuse(first)
    note = str(others[1]) if len(others) > 1 else ""
    return JavaModel(java(_FITTED_MODEL).of(first)), _header_among(others), note


@java_errors()
def weka_model_bytes(model: JavaModel, header: Header, note: str) -> bytes:
    """WEKA reads the first two objects, and leaves a note alone."""
    parts = [model.classifier(), empty_instances(header), *([note] if note else [])]
    stream = java("java.io.ByteArrayOutputStream")()
    java("weka.core.SerializationHelper").writeAll(stream, parts)
    return bytes(stream.toByteArray())


@lru_cache(maxsize=64)
def serialized_paths(scheme: str) -> list[str]:
    """Return the files of the SerializedClassifiers that get the scheme's own columns."""

    def paths(classifier: Any) -> list[str]:
        if isinstance(classifier, java("weka.classifiers.misc.SerializedClassifier")):
            return [str(classifier.getModelFile())]
        if isinstance(classifier, java("weka.classifiers.MultipleClassifiersCombiner")):
            return [path for member in classifier.getClassifiers() for path in paths(member)]
        is_meta = isinstance(classifier, java("weka.classifiers.SingleClassifierEnhancer"))
        changes = any(part in str(classifier.getClass().getName()) for part in _CHANGE_COLUMNS)
        return paths(classifier.getClassifier()) if is_meta and not changes else []

    return paths(new_classifier(scheme)) if "SerializedClassifier" in scheme else []


@java_errors()
def trusted_header(path: str) -> Header | None:
    return _header_among(list(java("weka.core.SerializationHelper").readAll(path))[1:])


def _header_among(objects: list[Any]) -> Header | None:
    has_header = objects and isinstance(objects[0], java("weka.core.Instances"))
    return header_of(objects[0]) if has_header else None


@java_errors()
def setup_as_xml(stored: bytes) -> str:
    """Return the XML of a set-up that the Experimenter saved as .exp."""
    (experiment,) = java(_FITTED_MODEL).readFiltered(stored, _SETUP_CLASSES, 1)
    if not isinstance(experiment, java("weka.experiment.Experiment")):
        raise DataError("it holds no experiment")
    return str(java("weka.experiment.xml.XMLExperiment")().toXML(experiment).toString())


@java_errors()
def csv_instances(text: str, relation: str) -> Instances:
    """Read CSV with WEKA's own loader, to which NA is a label and ids are nominal."""
    loader = java("weka.core.converters.CSVLoader")()
    loader.setSource(java("java.io.ByteArrayInputStream")(text.encode()))
    rows = loader.getDataSet()
    rows.setRelationName(relation)
    return Instances(rows)


@contextmanager
def warnings_once() -> Iterator[None]:
    system = java("java.lang.System")
    before = system.err
    system.setErr(java("weka.core.OnceEach")(before))
    try:
        yield
    finally:
        system.setErr(before)
