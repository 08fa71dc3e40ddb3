"""WEKA's own .model files: a serialised classifier, and then its training header."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from wekarp.data import Dataset
from wekarp.data.limits import Limit
from wekarp.data.reading import USUAL, Reading
from wekarp.errors import DataError, JavaError, SchemeError
from wekarp.files import StrPath, replacing
from wekarp.jvm import OUT_OF_MEMORY, versions
from wekarp.jvm.model import full_scheme
from wekarp.jvm.saved import read_weka_model, weka_model_bytes
from wekarp.learners.base import Learner
from wekarp.learners.core import (
    scheme_text,
)
from wekarp.learners.weka_classifier import WekaClassifier


def twin_of(learner: Learner) -> WekaClassifier:
    """Return the same classifier wholly in Java, or refuse one that does not exist there."""
    try:
        return WekaClassifier(full_scheme(scheme_text(learner)))
    except SchemeError as error:
        raise SchemeError(
            f"{learner!r} has no twin in WEKA, so a .model file cannot hold it. End the name in "
            ".wekarp instead."
        ) from error


def write_weka_model(twin: WekaClassifier, path: StrPath, dataset: Dataset) -> None:
    columns = (replace(a, labels=()) if a.kind == "string" else a for a in twin.header_.attributes)
    header, note = replace(twin.header_, attributes=tuple(columns)), ""
    if dataset.ignored or dataset.reading != USUAL:
        note = json.dumps({"ignored": dataset.ignored, "dialect": dataset.reading.said()})
    with replacing(path) as scratch:
        scratch.write_bytes(weka_model_bytes(twin.model_, header, note))


def open_weka_model(path: StrPath) -> tuple[WekaClassifier, tuple[str, ...], Reading]:
    """Also return the ignored columns and the reading, if wekarp wrote the file."""
    limit, size = Limit.of(), Path(path).stat().st_size
    if size > limit.text:
        raise limit.refusal(path, f"it has {size:,} bytes")
    try:
        model, header, note = read_weka_model(Path(path).read_bytes())
        learner = WekaClassifier(model.scheme())
        noted = json.loads(note) if note.startswith('{"ignored"') else {"ignored": []}
        reading = Reading.of(**noted.get("dialect", {}))
    except (JavaError, ValueError, TypeError) as error:
        if isinstance(error, JavaError) and error.java_class in ("", OUT_OF_MEMORY):
            raise
        raise DataError(f"{path} cannot be opened: {java_cause(error)}.") from error
    if header is None:
        raise DataError(
            f"{path} has no training header, so its columns cannot be matched. Save it from the "
            "Explorer, with WEKA's -d, or with the header as a second object."
        )
    if header.target.kind != "nominal":
        raise DataError(f"{path} predicts a number, and wekarp predicts nominal classes only.")
    learner.model_, learner.header_ = model, header
    learner.class_counts_ = np.ones(len(header.classes), np.intp)
    learner.labels_, learner.has_names_, learner.seed_ = None, True, None
    return learner, tuple(map(str, noted["ignored"])), reading


def java_cause(error: Exception) -> str:
    """Say why a serialised object could not be read or written."""
    kind = getattr(error, "java_class", "").rpartition(".")[2]
    if kind == "ClassNotFoundException":
        return f"it needs {error}. Install that WEKA package, and set WEKARP_PACKAGES=1"
    if kind == "InvalidClassException" and "incompatible" in str(error):
        return (
            f"it comes from another version of WEKA, whose {str(error).partition(';')[0]} differs "
            f"from that of {versions()['weka']}. Train it again"
        )
    if kind in ("EOFException", "StreamCorruptedException", "UTFDataFormatException"):
        return "it is cut short or damaged. Copy it again"
    return str(error).rstrip(".")
