"""Configuration strings to estimators and back."""

import re
from collections.abc import Callable
from inspect import signature
from itertools import chain, pairwise
from typing import Any

from wekarp.ensembles.filtered import FilteredClassifier
from wekarp.ensembles.meta import MetaLearner
from wekarp.errors import SchemeError
from wekarp.jvm.model import full_scheme
from wekarp.jvm.options import join_options, split_options
from wekarp.learners.base import Learner
from wekarp.learners.foreign import as_learner
from wekarp.learners.weka_classifier import WekaClassifier
from wekarp.schemes.registry import IN_JAVA, IN_PYTHON, python_class

Importer = Callable[[str], Any]

_IMPORT = re.compile(r"[\w./]+:[\w.]+")
# Options that WEKA gives every classifier, which change no answer, and whether they take a value.
_IDLE_FLAGS = {
    "-output-debug-info": False,
    "-do-not-check-capabilities": False,
    "-num-decimal-places": True,
    "-batch-size": True,
}


def from_scheme(text: str) -> Learner:
    """Return the estimator that a WEKA configuration string describes.

    Names may be short or full, and a base's own options follow ``--``. The result is a named
    estimator where one has all the options given, and otherwise a `WekaClassifier`.

    Examples
    --------
    >>> from_scheme("RandomProjectionEnsemble -I 30 -W NaiveBayes -- -K")
    RandomProjectionEnsemble(estimator=NaiveBayes(kernel_estimator=True),
                             n_estimators=30)
    """
    return read_scheme(text)


def read_scheme(text: str, importer: Importer | None = None) -> Learner:
    """Only with an `importer` may the string, or a Python ensemble's base, be ``module:name``."""
    if not isinstance(text, str):
        raise SchemeError(f'A configuration string is text, such as "J48 -C 0.1"; got {text!r}.')
    words = split_options(text)
    if words and _IMPORT.fullmatch(words[0]):
        if importer is None:
            raise SchemeError(
                f"{words[0]} names Python code, which only -W on the command line may import. In "
                "Python, import it and pass the estimator."
            )
        if words[1:]:
            raise SchemeError(f"{words[0]} takes no options. Set its parameters in its module.")
        return as_learner(importer(words[0]))
    kind = python_class(words[0]) if words else None
    if kind is None and (alone := _python_alone(words)):
        kind = FilteredClassifier
        if not f".{kind.weka_class}".endswith(f".{words[0].removeprefix('.')}"):
            raise SchemeError(
                f"{words[0]} is WEKA's, and needs a base that exists in Java. {alone} is Python "
                "alone; make it the outer classifier, or the base of a FilteredClassifier."
            )
    if kind is not None:
        estimator = kind(**_parameters(kind, words[1:], importer, strict=True))
        estimator.scheme_key()  # Refuses an unknown ranker now rather than in the first fold.
        return estimator
    scheme = full_scheme(text)
    name, *options = split_options(scheme)
    if named := IN_JAVA.get(name):
        try:
            candidate = named(**_parameters(named, options, None, strict=False))
            if candidate.scheme_text() == scheme:
                return candidate
        except SchemeError:
            pass  # WEKA allows a value that the named estimator does not.
    return WekaClassifier(text.strip())


def to_scheme(estimator: Any) -> str:
    """Return an estimator's configuration string in full, as WEKA's GUI takes and gives it.

    Examples
    --------
    >>> from wekarp import NaiveBayes
    >>> to_scheme(NaiveBayes(kernel_estimator=True))
    'weka.classifiers.bayes.NaiveBayes -K'
    """
    return as_learner(estimator).scheme_text()


def _python_alone(words: list[str]) -> str | None:
    """Return the name of a nested classifier that has no twin in Java, if there is one."""
    imports = (name for flag, name in pairwise(words) if flag == "-W" and _IMPORT.fullmatch(name))
    names = (kind.__name__ for kind in IN_PYTHON if kind.weka_class.startswith("wekarp."))
    return next(chain(imports, (name for name in names if name in " ".join(words[1:]))), None)


def _parameters(
    kind: type[Learner], words: list[str], importer: Importer | None, strict: bool
) -> dict[str, Any]:
    """Read flags as parameters. Unless `strict`, pass over those that stand for none."""
    own, of_base = _cut_at_dashes(words)
    options = {option.flag: option for option in kind.scheme_options if option.flag}
    has_base = "estimator" in signature(kind).parameters
    parameters: dict[str, Any] = {}
    base = ""
    seen = set()
    while own:
        flag = own.pop(0)
        if strict and flag in seen:
            raise SchemeError(f"{kind.__name__} is given {flag} twice.")
        seen.add(flag)
        if option := options.get(flag):
            is_switch = option.rule.parse is None
            value = is_switch or option.read(_value(kind, flag, own), kind.__name__)
            parameters[option.name] = value
        elif flag == "-W" and has_base:
            base = _value(kind, flag, own)
        elif _IDLE_FLAGS.get(flag):
            _value(kind, flag, own)
        elif strict and flag not in _IDLE_FLAGS:
            rest = " -W; its base's options follow --" if has_base else " alone"
            raise SchemeError(
                f"{kind.__name__} has no option {flag}. It takes {' '.join(options)}{rest}."
            )
    if of_base and strict and not has_base:
        raise SchemeError(f"{kind.__name__} has no base to take the options after --.")
    if of_base and not base and issubclass(kind, MetaLearner):
        base = kind.default_base.__name__
    if base:
        parameters["estimator"] = read_scheme(f"{base} {join_options(of_base)}", importer)
    return parameters


def _cut_at_dashes(words: list[str]) -> tuple[list[str], list[str]]:
    cut = words.index("--") if "--" in words else len(words)
    return words[:cut], words[cut + 1 :]


def _value(kind: type[Learner], flag: str, words: list[str]) -> str:
    if not words:
        raise SchemeError(f"{flag} of {kind.__name__} needs a value after it.")
    return words.pop(0)
