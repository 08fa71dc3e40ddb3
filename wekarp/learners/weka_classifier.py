"""Any WEKA classifier as an estimator."""

from typing import Any, Self

from wekarp.data.table import Table
from wekarp.errors import DataError, JavaError, SchemeError
from wekarp.jvm.instances import Floats
from wekarp.jvm.model import JavaModel, full_scheme, scheme_seed
from wekarp.jvm.options import serial_version
from wekarp.learners.base import Key, Learner

# What WEKA throws when a classifier's capabilities rule the data out.
_UNSUITABLE = (
    "weka.core.UnsupportedAttributeTypeException",
    "weka.core.UnsupportedClassTypeException",
    "weka.core.NoSupportForMissingValuesException",
    "weka.core.WekaException",
)


class JavaLearner(Learner):
    """A learner that runs in the JVM."""

    _stored = ("_model",)

    def _configuration(self) -> str:
        """Return a configuration string, which may use short names and leave out defaults."""
        raise NotImplementedError

    def _key(self) -> Key:
        name, _, options = full_scheme(self._configuration()).partition(" ")
        return name, options, serial_version(name)

    def _learn(self, table: Table) -> None:
        try:
            self._model = JavaModel.fit(self._configuration(), table.instances())
        except JavaError as error:
            if error.java_class not in _UNSUITABLE:
                raise
            raise DataError(f"{error} Choose another classifier, or change the data.") from error

    def _distributions(self, table: Table, resume: bool = False) -> Floats:
        return self._model.distributions(table.instances(), resume)

    def _text(self) -> str:
        return self._model.text()

    def _java_classifier(self) -> Any:
        return self._model.classifier()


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

    def _configuration(self) -> str:
        if not isinstance(self.scheme, str):
            raise SchemeError(
                'scheme of WekaClassifier must be a string, such as "J48 -C 0.1"; '
                f"got {self.scheme!r}."
            )
        return self.scheme

    def _seed(self) -> int | None:
        return scheme_seed(self._configuration())

    def _with_seed(self, seed: int) -> Self:
        if self._seed() is None:
            return self._fresh()
        return self._fresh(scheme=full_scheme(self.scheme, seed))
