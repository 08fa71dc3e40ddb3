"""Work that is done once for all the folds of a table."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Protocol, TypeVar, cast

from wekarp.data.table import Table

Value = TypeVar("Value")

_MOST_BYTES = 512 * 2**20  # Past this, work is simply done again.


class Step(Protocol):
    """An unchanging map from rows to as many rows, each of which depends on no other."""

    @property
    def recipe(self) -> Hashable | None:
        """All that determines it, or None if it has learnt from training rows."""

    @property
    def outputs(self) -> int: ...

    def apply(self, rows: Table) -> Table: ...


class SharedWork:
    """What learners on views of one table have worked out. An experiment owns it."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._kept: dict[Hashable, Any] = {}
        self._bytes = 0

    @contextmanager
    def in_use(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def has_room(self, key: Hashable, size: int) -> bool:
        return key in self._kept or self._bytes + size <= _MOST_BYTES

    def get(self, key: Hashable, size: int, compute: Callable[[], Value]) -> Value:
        if key not in self._kept:
            self._kept[key] = compute()
            self._bytes += size
        return cast(Value, self._kept[key])


_current: ContextVar[SharedWork | None] = ContextVar("shared work", default=None)


def remembered(key: Hashable, size: int, compute: Callable[[], Value]) -> Value:
    """Return `compute()`, of about `size` bytes, which must depend on `key` and on no row."""
    work = _current.get()
    return work.get(key, size, compute) if work and work.has_room(key, size) else compute()


def applied(step: Step, rows: Table) -> Table:
    """Return `step.apply(rows)`, as a view of the whole table's result if folds can share that."""
    work, (whole, positions) = _current.get(), rows.view_of or (None, None)
    if work and whole is work.table and positions is not None and step.recipe is not None:
        key, size = ("applied", step.recipe), len(work.table) * (8 * step.outputs + 128)
        if work.has_room(key, size):
            return work.get(key, size, lambda: step.apply(work.table)).take(positions)
    return step.apply(rows)
