"""``-W module:name``. Nothing outside the command line imports what a string names."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from wekarp.errors import SchemeError, WekarpError, describe
from wekarp.learners.core import TableLearner, has_foreign_code
from wekarp.learners.strings import read_scheme

if TYPE_CHECKING:
    from wekarp.learners.base import Learner


def typed_scheme(text: str) -> "Learner":
    """Return the learner for what follows -W."""
    return read_scheme(text, _imported)


@contextmanager
def short_failures(learner: TableLearner) -> Iterator[None]:
    """Give an exception from a user's classifier as one line, which --traceback extends."""
    try:
        yield
    except Exception as error:
        if isinstance(error, WekarpError) or not has_foreign_code(learner):
            raise
        raise WekarpError(f"{describe(error)} (--traceback shows where)") from error


def _imported(reference: str) -> Any:
    """Return the estimator that a name holds, or that its class or function makes."""
    module, _, name = reference.partition(":")
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, folder)
    try:
        found = resolve_name(f"{module.removesuffix('.py').strip('./').replace('/', '.')}:{name}")
        is_maker = isinstance(found, type) or (callable(found) and not hasattr(found, "fit"))
        return found() if is_maker else found
    except (Exception, SystemExit) as error:
        raise SchemeError(
            f"Cannot take {name} from {module}, looking in {folder} first: {describe(error)} "
            "(--traceback shows where)"
        ) from error
