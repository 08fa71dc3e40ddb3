"""Classifiers of tables that run in the JVM."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from wekarp.data.costs import wrong_size
from wekarp.data.table import Outline, Table
from wekarp.errors import DataError, JavaError, SchemeError
from wekarp.jvm import Header
from wekarp.jvm.classes import serial_version
from wekarp.jvm.instances import Floats
from wekarp.jvm.model import JavaModel, full_scheme, scheme_seed, takes_strings
from wekarp.jvm.saved import serialized_paths, trusted_header
from wekarp.learners.core import TableLearner
from wekarp.learners.parameters import as_java_int
from wekarp.results.keys import SchemeKey
from wekarp.steps.sharing import shared_search

# What WEKA throws when a classifier's capabilities rule the data out.
_UNSUITABLE = (
    "weka.core.UnsupportedAttributeTypeException",
    "weka.core.UnsupportedClassTypeException",
    "weka.core.NoSupportForMissingValuesException",
    "weka.core.WekaException",
)
OUR_JAVA_CLASSES = re.compile("IB1|Random(Oracle|Projection)Ensemble|TopFeaturesClassifier")
_COST_MATRIX = re.compile(r'-cost-matrix [\\"]*\[(.*?)\]')
_OTHER_CLASSES = re.compile("MultiClassClassifier|FilteredClassifier|Dichotomies|OrdinalClass")
READS_WORDS = re.compile("NaiveBayesMultinomialText|SGDText|StringToWordVector")


@contextmanager
def unsuitable_data() -> Iterator[None]:
    try:
        yield
    except JavaError as error:
        if str(error).startswith("On-demand cost file"):
            raise SchemeError(
                f'CostSensitiveClassifier needs -cost-matrix "[0 1; 5 0]", or the like. {error}.'
            ) from error
        if error.java_class not in _UNSUITABLE:
            raise
        raise DataError(f"{error} Choose another classifier, or change the data.") from error


def _check_same_order(saved: Header | None, given: Header, path: str) -> None:
    """SerializedClassifier reads columns and labels by position, whatever they are called."""
    if saved is None:
        return
    orders = [[[each.name for each in header.attributes] for header in (saved, given)]]
    for pair in zip(saved.attributes, given.attributes, strict=False):
        orders.append([list(each.labels) for each in pair if each.kind == "nominal"])
    for order in orders:
        places = [{name: at for at, name in enumerate(names)} for names in order]
        moved = [
            name
            for own in places[:1]
            for name in own
            if places[-1].get(name, own[name]) != own[name]
        ]
        if moved:
            raise DataError(
                f"{moved[0]!r} has another place in this data than in the model {path}, and "
                "SerializedClassifier would misread it. wekarp predict (load_model in Python) "
                "matches columns and labels by name."
            )


class JavaLearner(TableLearner):
    """A learner that runs in the JVM."""

    model_: JavaModel

    def weka_configuration(self) -> str:
        """Return a configuration string, which may use short names and leave out defaults."""
        raise NotImplementedError

    def scheme_key(self) -> SchemeKey:
        name, _, options = full_scheme(self.weka_configuration()).partition(" ")
        return SchemeKey(name, options, serial_version(name))

    def takes_text(self) -> bool:
        return takes_strings(self.weka_configuration())

    def reads_words(self) -> bool:
        return bool(READS_WORDS.search(self.weka_configuration()))

    def check_data(self, outline: Outline) -> None:
        super().check_data(outline)
        scheme = full_scheme(self.weka_configuration())
        if "FilteredClassifier" not in scheme and (ours := OUR_JAVA_CLASSES.search(scheme)):
            outline.check_dense(ours[0])
        classes = len(outline.header.classes)
        for matrix in () if _OTHER_CLASSES.search(scheme) else _COST_MATRIX.findall(scheme):
            if (size := matrix.count(";") + 1) != classes:
                raise wrong_size((size, size), classes)

    def learn_table(self, table: Table) -> None:
        with unsuitable_data():
            self.model_ = JavaModel.fit(self.weka_configuration(), table.instances())
        for path in serialized_paths(full_scheme(self.weka_configuration())):
            _check_same_order(trusted_header(path), table.header, path)

    def table_distributions(self, table: Table, resume: bool = False) -> Floats:
        return self.model_.distributions(table.instances(), resume, shared_search(table))

    def model_text(self) -> str:
        return self.model_.text()


class JavaScheme(JavaLearner):
    """The learner that a configuration string describes."""

    def __init__(self, scheme: str = "ZeroR") -> None:
        self.scheme = scheme

    def weka_configuration(self) -> str:
        if not isinstance(self.scheme, str):
            raise SchemeError(
                'scheme of WekaClassifier must be a string, such as "J48 -C 0.1"; '
                f"got {self.scheme!r}."
            )
        return self.scheme

    def reseeded(self, seed: int | None = None, shift: int = 0) -> Self:
        if (own := scheme_seed(self.weka_configuration())) is None:
            return self.unfitted_copy()
        seed = as_java_int(own + shift) if seed is None else seed
        return self.unfitted_copy(scheme=full_scheme(self.scheme, seed))
