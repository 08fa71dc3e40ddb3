"""Any WEKA classifier as an estimator."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from wekarp.data.table import Outline, Table
from wekarp.errors import DataError, JavaError, SchemeError
from wekarp.jvm.classes import serial_version
from wekarp.jvm.instances import Floats
from wekarp.jvm.model import JavaModel, full_scheme, scheme_seed, takes_strings
from wekarp.learners.base import Learner
from wekarp.learners.parameters import as_java_int
from wekarp.results.keys import SchemeKey

# What WEKA throws when a classifier's capabilities rule the data out.
_UNSUITABLE = (
    "weka.core.UnsupportedAttributeTypeException",
    "weka.core.UnsupportedClassTypeException",
    "weka.core.NoSupportForMissingValuesException",
    "weka.core.WekaException",
)
_MAKES_DENSE = re.compile("IB1|Random(Oracle|Projection)Ensemble|TopFeaturesClassifier")
READS_WORDS = re.compile("NaiveBayesMultinomialText|SGDText|StringToWordVector")


@contextmanager
def unsuitable_data() -> Iterator[None]:
    try:
        yield
    except JavaError as error:
        if error.java_class not in _UNSUITABLE:
            raise
        raise DataError(f"{error} Choose another classifier, or change the data.") from error


class JavaLearner(Learner):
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
        if "FilteredClassifier" not in scheme and (ours := _MAKES_DENSE.search(scheme)):
            outline.check_dense(ours[0])

    def learn_table(self, table: Table) -> None:
        with unsuitable_data():
            self.model_ = JavaModel.fit(self.weka_configuration(), table.instances())

    def table_distributions(self, table: Table, resume: bool = False) -> Floats:
        return self.model_.distributions(table.instances(), resume)

    def model_text(self) -> str:
        return self.model_.text()


class WekaClassifier(JavaLearner):
    """Any of WEKA's classifiers, by its configuration string.

    Parameters
    ----------
    scheme : str, default="ZeroR"
        A short or full class name and its options, as the GUI's "Copy configuration" gives them.
        A random classifier takes its seed from there too, usually as ``-S``.

    Attributes
    ----------
    classes_ : ndarray
        The sorted labels that occur.

    See Also
    --------
    from_scheme : Gives the named estimator for a string, where there is one.

    Examples
    --------
    >>> WekaClassifier("J48 -M 1").fit([[1], [2], [8], [9]], list("aabb")).predict([[7]])[0]
    'b'
    """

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
