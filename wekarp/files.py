"""Writing files without harming what is already there."""

import os
import re
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from wekarp.errors import DataError, WekarpError

StrPath = str | os.PathLike[str]

_NUMBER = re.compile(r"[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once it has been written whole."""
    named = Path(path)
    if named.exists() and not named.is_file() and not named.is_dir():
        yield named  # A pipe or a device, such as /dev/stdout, must not be replaced.
        return
    target = named.resolve()
    scratch = target.with_name(f".{secrets.token_hex(4)}.{target.name}")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        _move(scratch, target)
    except OSError as error:
        raise WekarpError(f"Cannot write {named}: {error.strerror or error}.") from error
    finally:
        if scratch.exists():
            scratch.unlink()


def _move(written: Path, target: Path) -> None:
    try:
        written.replace(target)
    except PermissionError as error:
        if not target.is_file():
            raise
        stem, dot, endings = target.name.partition(".")
        spares = (target.with_name(f"{stem} ({number}){dot}{endings}") for number in count(2))
        spare = written.rename(next(path for path in spares if not path.exists()))
        raise WekarpError(
            f"Cannot replace {target}: it is read-only, or open in another program such as Excel. "
            f"The new file is saved beside it as {spare.name}."
        ) from error


def as_text(name: str) -> str:
    """Spell out the bytes of a file's name that are not UTF-8, so that it can be written."""
    return re.sub("[\udc80-\udcff]", lambda byte: f"\\x{ord(byte[0]) & 0xFF:x}", name)


def unknown_encoding(name: str) -> DataError:
    return DataError(f"There is no text encoding {name!r}. Try utf-8, cp1252 or utf-16.")


def check_output(output: StrPath | None, *inputs: StrPath | None) -> None:
    """Refuse, before any work is done, an output that is an input or has no folder to go in."""
    if output is None:
        return
    path = Path(output)
    if not path.parent.is_dir():
        raise WekarpError(f"Cannot write {path}: there is no folder {path.parent}.")
    for source in inputs:
        if source and path.exists() and Path(source).exists() and path.samefile(source):
            raise WekarpError(f"{path} is also an input. Choose another name for the output.")


def spreadsheet_text(text: str) -> str:
    """Return a CSV cell that a spreadsheet shows as text instead of running it as a formula."""
    is_formula = len(text) > 1 and text[0] in "=+-@\t\r" and not _NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text


def printable(text: str) -> str:
    """Return text that ``print`` can write, whatever the encoding of standard output."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if not "±".encode(encoding, "ignore"):
        text = text.replace("±", "+/-")
    return text.encode(encoding, "backslashreplace").decode(encoding)
