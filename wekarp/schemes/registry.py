"""Every estimator of ours that a configuration string or a model file can name."""

from wekarp import ensembles
from wekarp.ensembles.filtered import FilteredClassifier
from wekarp.ensembles.meta import MetaLearner
from wekarp.learners.base import Learner
from wekarp.learners.named import IB1, Bagging, NaiveBayes, NamedLearner, RandomSubSpace
from wekarp.learners.weka_classifier import WekaClassifier

ESTIMATORS: dict[str, type[Learner]] = {
    kind.__name__: kind
    for kind in (
        *(IB1, Bagging, NaiveBayes, RandomSubSpace, WekaClassifier),
        *(getattr(ensembles, name) for name in ensembles.__all__),
    )
    if isinstance(kind, type)
}
IN_PYTHON = [kind for kind in ESTIMATORS.values() if issubclass(kind, MetaLearner)]
# A string means this one only if its base does not exist in Java.
ESTIMATORS[FilteredClassifier.__name__] = FilteredClassifier
IN_JAVA = {k.weka_class: k for k in ESTIMATORS.values() if issubclass(k, NamedLearner)}


def python_class(name: str) -> type[MetaLearner] | None:
    """Return the class that is written in Python and has this short or full name."""
    suffix = f".{name.removeprefix('.')}"
    return next((kind for kind in IN_PYTHON if f".{kind.weka_class}".endswith(suffix)), None)
