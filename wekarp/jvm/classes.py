"""Looking at Java's classes by name, without running any of their code."""

import re
import zipfile
from functools import cache
from typing import Any

import jpype

from wekarp.jvm.calls import java
from wekarp.jvm.locate import JAR

FAST_IB1 = "weka.classifiers.lazy.FastIB1"
CLASS_NAME = re.compile(r"\.?([a-z]\w*\.)*[A-Z][\w$]*")

_ORIGINAL_IB1 = "weka.classifiers.lazy.IB1"
_PART_TYPES = (
    "weka.attributeSelection.ASEvaluation",
    "weka.attributeSelection.AttributeEvaluator",
    "weka.classifiers.Classifier",
    "weka.core.OptionHandler",
    "weka.core.stemmers.Stemmer",
    "weka.core.stopwords.StopwordsHandler",
    "weka.estimators.UnivariateDensityEstimator",
    "weka.filters.Filter",
)
_NOT_PARTS = ("weka.gui.", "weka.knowledgeflow.", "weka.experiment.", "weka.core.converters.")


@cache
def classes_named(name: str) -> tuple[str, ...]:
    name = name.removeprefix(".")
    if name in ("IB1", "lazy.IB1") or (name == _ORIGINAL_IB1 and load_class(name) is None):
        return (FAST_IB1,)
    if not CLASS_NAME.fullmatch(name):
        return ()
    if "." in name and load_class(name) is not None:
        return (name,)
    found = classes_containing(f".{name}")
    return tuple(sorted({full for full in found if full.endswith(f".{name}")}))


def classes_containing(text: str) -> list[str]:
    discovery = java("weka.core.ClassDiscovery")
    discovery.clearCache()  # This is also what makes it list the classes for the first time.
    return [str(name) for name in discovery.find(text)]


@cache
def is_a(name: str, *types: str) -> bool:
    loaded = load_class(name)
    return (
        loaded is not None
        and not java("java.lang.reflect.Modifier").isAbstract(loaded.getModifiers())
        and any(java(wanted).class_.isAssignableFrom(loaded) for wanted in types)
    )


def is_part(name: str) -> bool:
    """Whether a class is a classifier or a filter, or a kernel, search, stemmer or the like."""
    return is_a(name, *_PART_TYPES) and not name.startswith(_NOT_PARTS)


@cache
def is_ours(name: str) -> bool:
    """Whether a class comes from our jar, and so is unknown to a WEKA without our package."""
    with zipfile.ZipFile(JAR) as jar:
        return f"{name.replace('.', '/')}.class" in jar.namelist()


def load_class(name: str) -> Any:
    """Return a class without running any of its code, or None if there is no such class."""
    try:
        return java("weka.core.WekaPackageClassLoaderManager").forName(name, False)
    except jpype.JException:
        return None


def serial_version(class_name: str) -> str:
    """Return what the Experimenter records as a scheme's version."""
    return str(
        java("java.io.ObjectStreamClass").lookup(load_class(class_name)).getSerialVersionUID()
    )


@cache
def uses_files_or_variables(name: str) -> bool:
    """Whether a class has a setting for a file, or reads environment variables."""
    loaded = load_class(name)
    paths = java("java.io.File").class_, java("java.nio.file.Path").class_
    return loaded is not None and bool(
        java("weka.core.EnvironmentHandler").class_.isAssignableFrom(loaded)
        or any(
            str(method.getName()).startswith("set") and kind in paths
            for method in loaded.getMethods()
            for kind in method.getParameterTypes()
        )
    )
