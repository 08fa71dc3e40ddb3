"""Files that WEKA writes, or reads in a way of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from wekarp.errors import DataError
from wekarp.jvm.allowed import ALLOWED_CLASSES
from wekarp.jvm.calls import java, java_errors, versions
from wekarp.jvm.header import Header
from wekarp.jvm.instances import empty_instances, header_of
from wekarp.jvm.model import JavaModel, new_classifier

SERIALISED = b"\xac\xed\x00\x05"

_FITTED_MODEL = "weka.classifiers.FittedModel"
_GUARDED_STREAM = "weka.classifiers.GuardedStream"
_RANGES = "wekarp.ranges"
_SETUP_PARTS = """Experiment PropertyNode CSVResultListener InstancesResultListener
    DatabaseResultListener DatabaseUtils CrossValidationResultProducer RandomSplitResultProducer
    ClassifierSplitEvaluator RegressionSplitEvaluator"""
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


def java_cause(error: Exception, cure: str = "Train it again") -> str:
    """Say why a serialised object could not be read or written, and the cure if it is too old."""
    kind, words = getattr(error, "java_class", "").rpartition(".")[2], str(error).rstrip(".")
    if kind == "ClassNotFoundException":
        return (
            f"it needs {words.rpartition('.')[2]} ({words}), which is not in WEKA itself. Install "
            "the WEKA package that has it, and set WEKARP_PACKAGES=1"
        )
    if kind in ("EOFException", "StreamCorruptedException", "UTFDataFormatException"):
        return "it is cut short or damaged. Copy it again"
    if kind == "NotSerializableException":
        return f"Java cannot store its {words}"
    weka = versions()["weka"] if kind else ""
    if words == "it comes from an older WEKA":
        return f"{words}, whose files WEKA {weka} cannot read. {cure}"
    if kind == "InvalidClassException":
        name = words.partition(";")[0]
        maker = f"WEKA than {weka}" if name.startswith("weka.") else "Java"
        return f"it comes from another version of {maker}, with another {name}. {cure}"
    if kind in ("", "IOException"):  # These are our own words.
        return words
    return f"it is damaged, or comes from another version of WEKA than {weka} ({kind}). {cure}"


@java_errors()
def read_weka_model(stored: bytes) -> tuple[JavaModel, Header | None, str, str]:
    """Return a .model file's classifier, its header if it has one, and any note and ranges."""
    first, *others = java(_GUARDED_STREAM).read(stored, ALLOWED_CLASSES, 3)
    if not isinstance(first, java("weka.classifiers.Classifier")):
        raise DataError("it holds no classifier")
    java("weka.classifiers.OutsideReferences").refuse(first)
    note = str(others[1]) if len(others) > 1 else ""
    header = _header_among(others)
    marks = None if header is None else others[0].attribute(header.class_index).getMetadata()
    ranges = "" if marks is None else str(marks.getProperty(_RANGES, ""))
    return JavaModel(java(_FITTED_MODEL).of(first)), header, note, ranges


@java_errors()
def weka_model_bytes(model: JavaModel, header: Header, note: str, ranges: str) -> bytes:
    """Serialise a classifier, its header and our note. WEKA reads only the first two.

    python-weka-wrapper3 refuses a third object, so the ranges, which every model has, go into the
    metadata of the class attribute instead.
    """
    marks, target = java("java.util.Properties")(), header.target
    marks.setProperty(_RANGES, ranges)
    labels = [] if header.is_numeric else [java("java.util.ArrayList")(list(target.labels))]
    marked = java("weka.core.Attribute")(
        target.name, *labels, java("weka.core.ProtectedProperties")(marks)
    )
    marked.setWeight(target.weight)
    rows = java("weka.core.Instances")(empty_instances(header), 0)
    rows.replaceAttributeAt(marked, header.class_index)
    parts = [model.classifier(), rows, *([note] if note else [])]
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
    (experiment,) = java(_GUARDED_STREAM).read(stored, _SETUP_CLASSES, 1)
    if not isinstance(experiment, java("weka.experiment.Experiment")):
        raise DataError("it holds no experiment")
    # Its results go to our folder, so a listener that would use a database is never asked anything.
    experiment.setResultListener(java("weka.experiment.InstancesResultListener")())
    return str(java("weka.experiment.xml.XMLExperiment")().toXML(experiment).toString())


@java_errors()
def read_costs(text: str, classes: int) -> list[list[str]]:
    """Read a cost file as WEKA's -m does: as a matrix under its size, or else in the old format."""
    matrix_class, reader = java("weka.classifiers.CostMatrix"), java("java.io.StringReader")(text)
    if len(text.partition("\n")[0].split()) == 2:
        matrix = matrix_class(reader)
    else:
        matrix = matrix_class(classes)
        matrix.readOldFormat(reader)
    places = range(matrix.size())
    return [[str(matrix.getCell(row, column)) for column in places] for row in places]


@contextmanager
def warnings_once() -> Iterator[None]:
    system = java("java.lang.System")
    before = system.err
    system.setErr(java("weka.core.OnceEach")(before))
    try:
        yield
    finally:
        system.setErr(before)
