"""Finished folds, kept in SQLite so that an experiment can be resumed or extended."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from wekarp.data.table import Table
from wekarp.errors import WekarpError
from wekarp.experiment.batches import Cell, Measures

FILE_NAME = "folds.sqlite"
FORMAT_VERSION = 1
_SECONDS_BETWEEN_COMMITS = 0.5

_SCHEMA = (
    "CREATE TABLE recipes (id INTEGER PRIMARY KEY, recipe TEXT NOT NULL UNIQUE)",
    """CREATE TABLE folds (
        recipe INTEGER NOT NULL REFERENCES recipes,
        run INTEGER NOT NULL,
        fold INTEGER NOT NULL,
        measures TEXT NOT NULL,
        PRIMARY KEY (recipe, run, fold)
    )""",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


def content_hash(table: Table) -> str:
    """Return a digest of all that a learner can see, whichever file the table came from."""
    header = table.header
    attributes = [asdict(attribute) for attribute in header.attributes]
    digest = hashlib.sha256(json.dumps([attributes, header.class_index, len(table)]).encode())
    for values in table.features, table.target, table.weights:
        digest.update(np.ascontiguousarray(values, dtype="<f8").ravel().data)
    digest.update(table.sparse.tobytes())
    return digest.hexdigest()


class Store:
    """The folds of an output folder, which stays locked until `close`.

    A fold is filed under a recipe: everything that decides its result, as a JSON object.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._committed = 0.0
        with self._errors():
            self._database = sqlite3.connect(self._path, timeout=1)
            try:
                self._lock_and_prepare()
            except BaseException:
                self._database.close()
                raise

    def read(self, recipe: Mapping[str, Any]) -> dict[Cell, Measures]:
        """Return the finished folds of a recipe."""
        with self._errors():
            rows = self._database.execute(
                "SELECT run, fold, measures FROM folds JOIN recipes ON folds.recipe = id "
                "WHERE recipes.recipe = ?",
                [_canonical(recipe)],
            )
            return {Cell(run, fold): json.loads(measures) for run, fold, measures in rows}

    def write(self, recipe: Mapping[str, Any], folds: Mapping[Cell, Measures]) -> None:
        """Add finished folds, which are safe once `commit` or `close` has run."""
        key = _canonical(recipe)
        with self._errors():
            self._database.execute("INSERT OR IGNORE INTO recipes (recipe) VALUES (?)", [key])
            self._database.executemany(
                "INSERT OR REPLACE INTO folds SELECT id, ?, ?, ? FROM recipes WHERE recipe = ?",
                [(*cell, json.dumps(measures), key) for cell, measures in folds.items()],
            )

    def commit(self) -> None:
        """Write to disk, unless that has just been done: quick folds would wait for the disk."""
        if time.monotonic() - self._committed >= _SECONDS_BETWEEN_COMMITS:
            self.flush()

    def flush(self) -> None:
        """Write to disk now."""
        if self._database.in_transaction:
            with self._errors():
                self._database.commit()
            self._committed = time.monotonic()

    def close(self) -> None:
        try:
            self.flush()
        finally:
            self._database.close()

    def _lock_and_prepare(self) -> None:
        # The lock outlives the transaction, and the system lifts it if the process is killed.
        self._database.execute("BEGIN EXCLUSIVE")
        self._database.execute("PRAGMA locking_mode = EXCLUSIVE")
        (version,) = self._database.execute("PRAGMA user_version").fetchone()
        if version == 0:
            for statement in _SCHEMA:
                self._database.execute(statement)
        elif version != FORMAT_VERSION:
            raise WekarpError(
                f"{self._path} has format {version}, and this wekarp reads format "
                f"{FORMAT_VERSION}. Upgrade wekarp, or choose another output folder."
            )
        self._database.commit()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = error.sqlite_errorcode & 0xFF
            if code == sqlite3.SQLITE_BUSY:
                message = (
                    f"Another experiment is using {self._path.parent}. "
                    "Wait for it to end, or choose another output folder."
                )
            elif code in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
                message = f"{self._path} is damaged ({error}). Move it away to start afresh."
            else:
                message = (
                    f"Cannot write {self._path}: {error}. Make sure that the folder is writable "
                    "and has free space; the same command will then carry on."
                )
            raise WekarpError(message) from error


def _canonical(recipe: Mapping[str, Any]) -> str:
    return json.dumps(recipe, sort_keys=True)
