"""Work that is done once for all the folds of a table."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Protocol, TypeVar, cast

from wekarp.data.table import Table
from wekarp.jvm.model import SharedSearch

Value = TypeVar("Value")

_MOST_BYTES = 512 * 2**20  # Past this, work is simply done again.
_ROW_BYTES = 320  # Java's objects for a row, and its list of neighbours.


class Step(Protocol):
    """An unchanging map from rows to as many rows, each of which depends on no other."""

    @property
    def recipe(self) -> Hashable | None:
        """A key that determines the step, or None if it has learnt from training rows."""

    @property
    def outputs(self) -> int: ...

    def apply(self, rows: Table) -> Table: ...


class SharedWork:
    """What learners on views of one table have worked out. An experiment owns it."""

    def __init__(self, table: Table, folds: int) -> None:
        self._table, self._folds = table, folds
        self._lock = threading.Lock()
        self._searches = {table: SharedSearch(folds)}
        self.forget_steps()

    def forget_steps(self) -> None:
        """Forget the work that depends on the learner's seed."""
        self._searches = {self._table: self._searches[self._table]}
        self._kept: dict[Hashable, tuple[threading.Lock, list[Any]]] = {}
        self._bytes = 0

    @contextmanager
    def in_use(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def get(self, key: Hashable, size: int, compute: Callable[[], Value]) -> Value | None:
        """Return what is kept under a key, computing it once; or None if there is no room."""
        with self._lock:
            if key not in self._kept:
                if self._bytes + size > _MOST_BYTES:
                    return None
                self._kept[key] = threading.Lock(), []
                self._bytes += size
            lock, box = self._kept[key]
        with lock:
            if not box:
                box.append(compute())
        return cast(Value, box[0])

    def search_in(self, whole: Table) -> SharedSearch | None:
        return self._searches.get(whole)

    def result_of(self, step: Step, whole: Table) -> Table | None:
        """Return a step's result for the table or for one made from it, if that can be kept."""

        def compute() -> Table:
            result = step.apply(whole)
            result.instances()  # Now, so that threads do not each make their own.
            self._searches[result] = SharedSearch(self._folds)
            return result

        if whole not in self._searches or step.recipe is None:
            return None
        return self.get((whole, step.recipe), len(whole) * (8 * step.outputs + _ROW_BYTES), compute)


_current: ContextVar[SharedWork | None] = ContextVar("shared work", default=None)


def remembered(key: Hashable, size: int, compute: Callable[[], Value]) -> Value:
    """Return `compute()`, of about `size` bytes, which must depend on `key` and on no row."""
    work = _current.get()
    kept = work.get(key, size, compute) if work else None
    return compute() if kept is None else kept


def applied(step: Step, rows: Table) -> Table:
    """Return `step.apply(rows)`, as a view of the whole table's result if folds can share that."""
    work, view = _current.get(), rows.view_of
    if work and view and (result := work.result_of(step, view.whole)) is not None:
        return result.take(view.positions)
    return step.apply(rows)


def shared_search(rows: Table) -> Any:
    """Return what IB1 may share between the folds of the table that these rows are from."""
    work, view = _current.get(), rows.view_of
    search = work and view and work.search_in(view.whole)
    return search.over(view.whole.instances()) if search and view else None
