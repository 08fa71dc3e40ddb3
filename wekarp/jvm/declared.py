"""What a WEKA class declares of its options, its abilities and its origin."""

from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from wekarp.errors import JavaError
from wekarp.jvm.calls import java, java_errors
from wekarp.jvm.classes import is_a, load_class
from wekarp.jvm.model import new_classifier
from wekarp.jvm.options import cached_by_scheme, listed_flags

_OPTION_HANDLER = "weka.core.OptionHandler"
_CAPABILITY = "weka.core.Capabilities$Capability"
_UNLIKELY_SEED = 918273645


class SeedOption(NamedTuple):
    flag: str
    default: int


@cache
@java_errors()
def seed_option(name: str, switches: tuple[str, ...]) -> SeedOption | None:
    """Find the flag of a class's seed, by setting the seed and seeing where it is printed.

    Some classes use their seed only under one of their `switches`, as J48 does under -R.
    """
    if not is_a(name, _OPTION_HANDLER):
        return None
    part = load_class(name).getConstructor().newInstance()
    if switches:
        with suppress(JavaError), java_errors():
            part.setOptions(list(switches))
    for word in "Seed", "RandomSeed":
        if hasattr(part, f"set{word}") and hasattr(part, f"get{word}"):
            default = int(getattr(part, f"get{word}")())
            getattr(part, f"set{word}")(_UNLIKELY_SEED)
            words = _options_in_silence(part)
            if str(_UNLIKELY_SEED) in words:
                return SeedOption(words[words.index(str(_UNLIKELY_SEED)) - 1], default)
    return None


def _options_in_silence(part: Any) -> list[str]:
    """Return the options, without the warning that some classes print about an unused seed."""
    system = java("java.lang.System")
    usual = system.err
    system.setErr(java("java.io.PrintStream")(java("java.io.ByteArrayOutputStream")()))
    try:
        return list(map(str, part.getOptions()))
    finally:
        system.setErr(usual)


@cache
@java_errors()
def own_flags(name: str) -> tuple[str, ...]:
    is_handler = is_a(name, _OPTION_HANDLER)
    return listed_flags(load_class(name).getConstructor().newInstance()) if is_handler else ()


def with_variables(text: str) -> str:
    """Fill in ${NAME} as WEKA does, or leave the text alone if there is no such variable."""
    try:
        return str(java("weka.core.Environment").getSystemWide().substitute(text))
    except java("java.lang.Exception"):
        return text


@cached_by_scheme
@java_errors()
def takes_only(scheme: str, numeric: bool) -> bool:
    """Whether a classifier can learn a numeric class and no nominal one, or else the reverse."""
    able, kinds = new_classifier(scheme).getCapabilities(), java(_CAPABILITY)
    labels = able.handles(kinds.NOMINAL_CLASS) or able.handles(kinds.BINARY_CLASS)
    return bool(able.handles(kinds.NUMERIC_CLASS) == numeric != labels)


@cache
@java_errors()
def package_of(name: str) -> dict[str, str]:
    """Return the name and version of the WEKA package that a class comes from, if any does."""
    loader = (loaded := load_class(name)) and loaded.getClassLoader()
    if not isinstance(loader, java("weka.core.WekaPackageLibIsolatingClassLoader")):
        return {}
    package = java("weka.core.WekaPackageManager").getInstalledPackageInfo(loader.getPackageName())
    return {str(package.getName()): str(package.getPackageMetaDataElement("Version"))}
