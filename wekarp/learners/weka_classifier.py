"""Any WEKA classifier as an estimator."""

from typing import Self

from wekarp.data.table import Table
from wekarp.errors import DataError, JavaError, SchemeError
from wekarp.jvm.classes import serial_version
from wekarp.jvm.instances import Floats
from wekarp.jvm.model import JavaModel, full_scheme, scheme_seed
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


class JavaLearner(Learner):
    """A learner that runs in the JVM."""

    model_: JavaModel

    def weka_configuration(self) -> str:
        """Return a configuration string, which may use short names and leave out defaults."""
        raise NotImplementedError

    def scheme_key(self) -> SchemeKey:
        name, _, options = full_scheme(self.weka_configuration()).partition(" ")
        return SchemeKey(name, options, serial_version(name))

    def learn_table(self, table: Table) -> None:
        try:
            self.model_ = JavaModel.fit(self.weka_configuration(), table.instances())
        except JavaError as error:
            if error.java_class not in _UNSUITABLE:
                raise
            raise DataError(f"{error} Choose another classifier, or change the data.") from error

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
