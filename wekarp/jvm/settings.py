"""What the user may choose about the JVM before it starts."""

import os
import re
from pathlib import Path
from typing import Any

import jpype

from wekarp.errors import JavaError
from wekarp.files import StrPath

_UNITS = {"k": 2**10, "m": 2**20, "g": 2**30}
_SMALLEST_HEAP = 32 * 2**20
_LARGEST_HEAP = 2048 * 2**30
_SWITCHES = {
    **dict.fromkeys(("1", "true", "yes", "on"), True),
    **dict.fromkeys(("", "0", "false", "no", "off"), False),
}

_chosen: dict[str, Any] = {}


def configure_jvm(*, max_heap: str | None = None, packages: bool | StrPath | None = None) -> None:
    """Choose how the JVM will start. Call it before anything else that uses WEKA.

    Parameters
    ----------
    max_heap : str, optional
        The most memory that Java may use, such as ``"4g"`` or ``"512m"``. The default is
        ``WEKARP_MAX_HEAP``, or else a quarter of the machine's memory.
    packages : bool or path, optional
        Whether to load your installed WEKA packages; a path names the WEKA home that holds them.
        The default is ``WEKARP_PACKAGES``, or else no.
    """
    wanted: dict[str, Any] = {}
    if max_heap is not None:
        wanted["max_heap"] = _checked_heap(max_heap, "max_heap")
    if packages is not None:
        wanted["packages"] = _checked_packages(packages, "packages")
    if jpype.isJVMStarted() and not wanted.items() <= jvm_settings().items():
        raise JavaError(
            "The JVM is already running and cannot be changed. Call configure_jvm at the top of "
            "the script (in a notebook, restart the kernel first)."
        )
    _chosen.update(wanted)


def jvm_settings() -> dict[str, Any]:
    """Return the arguments of `configure_jvm` that are in force."""
    settings = {"max_heap": None, "packages": False, **_chosen}
    for name, check in (("max_heap", _checked_heap), ("packages", _checked_packages)):
        variable = f"WEKARP_{name.upper()}"
        if name not in _chosen and os.environ.get(variable):
            settings[name] = check(os.environ[variable], variable)
    return settings


def _checked_heap(size: object, source: str) -> str:
    # Checked here because a size that Java dislikes ends the whole process.
    parts = re.fullmatch(r"([0-9]+)([kmg])", str(size).strip().lower())
    if not parts or not _SMALLEST_HEAP <= int(parts[1]) * _UNITS[parts[2]] <= _LARGEST_HEAP:
        raise JavaError(
            f"{source} must be a whole number followed by m or g, such as 512m or 4g, "
            f"from 32m to 2048g; got {size!r}."
        )
    return parts[0]


def _checked_packages(choice: bool | StrPath, source: str) -> bool | str:
    if (switch := _SWITCHES.get(str(choice).lower())) is not None:
        return switch
    home = Path(str(choice)).expanduser()
    if not home.is_dir():
        raise JavaError(
            f"{source} must be true, false or a WEKA home folder; there is no folder {home}."
        )
    return str(home.resolve())
