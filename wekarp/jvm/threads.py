"""Work in other threads, which run side by side while they are in Java and which Ctrl-C stops."""

import contextvars
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from wekarp.jvm.calls import java

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def interruptible(work: Callable[[], Outcome]) -> Outcome:
    """Do `work` in another thread, so that Ctrl-C need not wait for a Java call to end."""
    if threading.current_thread() is not threading.main_thread():
        return work()
    return _spread(lambda _: work(), [None], 1)[0]


def in_threads(
    work: Callable[[Item], Outcome], items: Iterable[Item], threads: int
) -> Iterable[Outcome]:
    """Return ``map(work, items)``. The error that it raises is the first item's that has one."""
    return map(work, items) if threads == 1 else _spread(work, list(items), threads)


def _spread(work: Callable[[Item], Outcome], items: Sequence[Item], threads: int) -> list[Outcome]:
    java_thread = java("java.lang.Thread")
    waiting = iter(list(enumerate(items)))
    outcomes: dict[int, Outcome] = {}
    errors: dict[int, BaseException] = {}
    running: list[Any] = []
    stopped, ended = threading.Event(), threading.Semaphore(0)

    def run() -> None:
        java_thread.attachAsDaemon()
        running.append(java_thread.currentThread())
        while not stopped.is_set() and (task := next(waiting, None)):
            try:
                outcomes[task[0]] = work(task[1])
            except BaseException as error:
                errors[task[0]] = error
                stopped.set()
        java_thread.detach()
        ended.release()

    helpers = [
        threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True)
        for _ in range(min(threads, len(items)))
    ]
    try:
        for helper in helpers:
            helper.start()
        for _ in helpers:
            while not ended.acquire(timeout=0.2):  # On Windows an endless wait ignores Ctrl-C.
                if java_thread.interrupted():  # This thread is itself a helper.
                    raise KeyboardInterrupt
    except KeyboardInterrupt:
        stopped.set()
        for thread in running:
            thread.interrupt()
        raise
    for helper in helpers:
        helper.join()
    try:
        if errors:
            raise errors[min(errors)]
    finally:
        errors.clear()  # It and its exceptions would keep each other alive.
    return [outcomes[number] for number in range(len(items))]
