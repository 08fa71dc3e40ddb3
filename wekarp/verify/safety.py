"""Refusing the schemes and filters through which a saved file could reach outside its data."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from wekarp.errors import SchemeError
from wekarp.jvm.classes import CLASS_NAME, classes_named, is_part, uses_files_or_variables
from wekarp.jvm.model import as_built
from wekarp.jvm.options import split_options
from wekarp.schemes.tree import parse

_LOADS_MODEL = "load a serialised model"
_USES_FILE = "read or write a file"
_DEEPEST = 20
_MOST_CLASSES = 500  # WEKA searches anew for each, so thousands would take minutes.
_FLAGS_THAT_TAKE_CLASSES = ("-A", "-B", "-C", "-E", "-F", "-K", "-M", "-Q", "-S", "-W")
# What a class would do, and the flags that make it do so; with no flags, it always does.
_RISKS = {
    "weka.attributeSelection.ClassifierSubsetEval": (_USES_FILE, ("-H",)),
    "weka.classifiers.bayes.BayesNet": (_USES_FILE, ("-B",)),
    "weka.classifiers.bayes.net.BIFReader": (_USES_FILE, ()),
    "weka.classifiers.bayes.net.BayesNetGenerator": (_USES_FILE, ()),
    "weka.classifiers.bayes.net.EditableBayesNet": (_USES_FILE, ("-B",)),
    "weka.classifiers.bayes.net.search.fixed.FromFile": (_USES_FILE, ()),
    "weka.classifiers.functions.MultilayerPerceptron": ("open a window", ("-G",)),
    "weka.classifiers.functions.supportVector.PrecomputedKernelMatrixKernel": (_USES_FILE, ()),
    "weka.classifiers.meta.CostSensitiveClassifier": (_USES_FILE, ("-C", "-N")),
    "weka.classifiers.meta.Vote": (_LOADS_MODEL, ("-P",)),
    "weka.classifiers.misc.InputMappedClassifier": (_LOADS_MODEL, ("-L",)),
    "weka.classifiers.misc.SerializedClassifier": (_LOADS_MODEL, ()),
    "weka.core.stopwords.RegExpFromFile": (_USES_FILE, ()),
    "weka.core.stopwords.WordsFromFile": (_USES_FILE, ()),
    "weka.filters.supervised.attribute.AddClassification": (_LOADS_MODEL, ("-serialized",)),
    "weka.filters.unsupervised.attribute.AddCluster": (_LOADS_MODEL, ("-serialized",)),
    "weka.filters.unsupervised.attribute.FixedDictionaryStringToWordVector": (_USES_FILE, ()),
    "weka.filters.unsupervised.attribute.KernelFilter": (_USES_FILE, ("-F",)),
    "weka.filters.unsupervised.attribute.StringToWordVector": (_USES_FILE, ("-dictionary",)),
}
# The value that ClassifierSubsetEval prints for -H when it has no file.
_NO_FILE = "Click to set hold out or test instances"
# In WEKA's expressions, java(...) calls any static method.
_JAVA_MACRO = re.compile(r"(?<![A-Za-z_])java\s*\(")
_SCRIPTING = re.compile(r"script|groovy|jython|python|\.mlr\.", re.IGNORECASE)


def check_harmless(configuration: str) -> None:
    """Refuse a configuration from a file that would do more than learn from the data.

    Its text is screened first, since setting an option can already load a file. What decides
    whether it may be trained is the object that WEKA builds from it, however that was spelt.
    """
    named = sum(bool(CLASS_NAME.fullmatch(word.strip('\\"'))) for word in configuration.split())
    if named > _MOST_CLASSES:
        raise _refusal(f"{named:,} classes in one scheme", "take too long to build")
    _screen(configuration)
    try:
        spelt_by_weka, reference = as_built(configuration)
    except SchemeError:
        # Whoever builds it says what is wrong, unless it is Python's, whose parts WEKA does build.
        for setting in parse(configuration).settings:
            if setting.part:
                check_harmless(str(setting.part))
        return
    _screen(spelt_by_weka)
    if reference:
        raise _refusal(reference, "reach outside the data")


def _screen(configuration: str) -> None:
    # CVParameterSelection sets its base's flags itself, out of sight.
    _check(split_options(configuration), "CVParameterSelection" in configuration, _DEEPEST)


def _check(tokens: Sequence[str], any_flag: bool, depth: int) -> None:
    if not depth:
        raise SchemeError(f"its options are nested more than {_DEEPEST} deep.")
    for position, token in enumerate(tokens):
        if _JAVA_MACRO.search(token):
            raise _refusal("an expression with java(...)", "call any Java method")
        if (inner := _inner_tokens(token)) != [token]:
            _check(inner, any_flag, depth - 1)
            continue
        for name, (harm, flags) in _risks_of(token).items():
            short = name.rpartition(".")[2]
            if not flags:
                raise _refusal(short, harm)
            own = _own_flags(tokens, position)
            if given := [flag for flag in flags if any_flag or flag in own]:
                raise _refusal(f"{short} {given[0]}", harm)
    for flag, value in pairwise(tokens):
        if flag.startswith("-"):
            _check_is_part(flag, next(iter(value.split()), ""))


def _check_is_part(flag: str, name: str) -> None:
    classes = classes_named(name)
    is_meant = "." in name or flag in _FLAGS_THAT_TAKE_CLASSES
    if classes and is_meant and name != "java.lang.Math" and not any(map(is_part, classes)):
        raise SchemeError(f"{name} is not a WEKA classifier, a filter or a part of one.")


def _inner_tokens(token: str) -> list[str]:
    try:
        return split_options(token)
    except SchemeError:
        return [token]  # WEKA cannot split it either, so it is no configuration.


def _own_flags(tokens: Sequence[str], position: int) -> set[str]:
    """Return a class's flags, which end at the next "--", or at the second if it is a base."""
    rest = tokens[position + 1 :]
    # After a flag, "--" may be that flag's value, and then it ends nothing.
    pairs = enumerate(pairwise(tokens[position:]))
    ends = [at for at, (last, token) in pairs if token == "--" and last[:1] != "-"][
        bool(position) :
    ]
    own = rest[: min(ends, default=len(rest))]
    return {flag for flag, value in zip(own, [*own[1:], ""], strict=False) if value != _NO_FILE}


@cache
def _risks_of(word: str) -> dict[str, tuple[str, tuple[str, ...]]]:
    # WEKA takes any ending of a class's name for the class, unless the word is a whole name.
    meant = classes_named(word) or [name for name in _RISKS if word and name.endswith(word)]
    risks = {name: _RISKS[name] for name in meant if name in _RISKS}
    if word.islower():  # A plain word, such as "or". Were it a class, the built object would tell.
        risks = {name: risk for name, risk in risks.items() if risk[1]}
    for name in classes_named(word):
        if name not in _RISKS and (_SCRIPTING.search(name) or uses_files_or_variables(name)):
            risks[name] = ("use a file, a script or an environment variable", ())
    return risks


def _refusal(what: str, harm: str) -> SchemeError:
    return SchemeError(
        f"it uses {what}, which would {harm}, and wekarp does not let a saved file do that. If you "
        "trust the file, run its scheme with `wekarp evaluate`."
    )
