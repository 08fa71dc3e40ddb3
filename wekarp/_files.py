"""Writing files without harming what is already there."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wekarp.errors import WekarpError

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
        scratch.replace(target)
    except OSError as error:
        raise WekarpError(f"Cannot write {named}: {error.strerror or error}.") from error
    finally:
        if scratch.exists():
            scratch.unlink()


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
