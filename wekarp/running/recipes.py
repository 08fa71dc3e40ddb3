"""All that decides a fold's result, under which the store files it."""

import hashlib
import json
from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from wekarp.data import Dataset, matrices
from wekarp.data.limits import DEFAULT_MAX_VALUES
from wekarp.data.table import Table
from wekarp.errors import SchemeError
from wekarp.files import as_text
from wekarp.jvm import versions
from wekarp.learners.base import Learner
from wekarp.learners.core import (
    scheme_key,
    scheme_text,
    with_bases,
)
from wekarp.learners.provenance import provenance
from wekarp.running.scorers import Scorers
from wekarp.splits.protocol import Protocol
from wekarp.version import ANSWERS, EXTREME_ANSWERS

Recipe = dict[str, Any]

_SQUARES_SAFELY = 1e140


class SchemeRecipe:
    """A scheme's part of a recipe. With `own_code` it has none, as that may have been edited."""

    def __init__(self, learner: Learner, scorers: Scorers) -> None:
        self._key, self._libraries = list(scheme_key(learner)), {}
        self.own_code: list[str] = []
        is_built_in = _is_built_in(learner)
        if scorers or not is_built_in:
            found = provenance((None if is_built_in else learner, scorers))
            self._key.append(found.digest)
            self._libraries, self.own_code = found.libraries, found.own_code

    def on(self, data: dict[str, Any], answers: str, protocol: Protocol) -> Recipe:
        """Java's version and the number of runs decide nothing."""
        design = {
            k: v for k, v in protocol.record().items() if k not in ("runs", "design", "caveat")
        }
        return {
            "data": data["content"],
            "scheme": self._key,
            "protocol": design | ({"folds": data["folds"]} if "folds" in data else {}),
            "versions": {**self._libraries, "wekarp": answers, "weka": versions()["weka"]},
        }


def _is_built_in(learner: Learner) -> bool:
    try:
        scheme_text(learner)
    except SchemeError:
        return False
    return all(type(each).__module__.startswith("wekarp.") for each in with_bases(learner))


def answers_version(table: Table) -> str:
    """Return the oldest release that gives today's answers on a table."""
    values = matrices.stored(table.matrix)
    sizes = np.abs(values) if table.is_sparse else np.fmax.reduce(np.abs(values), axis=0)
    is_extreme = (sizes > _SQUARES_SAFELY) | ((sizes > 0) & (sizes < 1 / _SQUARES_SAFELY))
    return EXTREME_ANSWERS if is_extreme.any() else ANSWERS


def content_hash(table: Table) -> str:
    """Return a digest of all that a learner can see, whichever file the table came from."""
    header = table.header
    attributes = [vars(attribute) for attribute in header.attributes]
    digest = hashlib.sha256(json.dumps([attributes, header.class_index, len(table)]).encode())
    rows, matrix = len(table), table.matrix
    parts: Iterable[Any] = [matrix]
    if isinstance(matrix, csr_array) and rows * matrix.shape[1] > DEFAULT_MAX_VALUES:
        parts = matrix.indptr, matrix.indices, matrix.data
    elif isinstance(matrix, csr_array):  # As when it was held densely, to find older folds.
        parts = (matrix[first : first + 100].toarray() for first in range(0, rows, 100))
    for values in chain(parts, [table.target, table.weights]):
        digest.update(np.ascontiguousarray(values, dtype="<f8").ravel().data)
    digest.update(table.sparse.tobytes())
    return digest.hexdigest()


def describe_data(name: str, dataset: Dataset) -> dict[str, Any]:
    """Return what the results record of a data set."""
    table, path = dataset.table, dataset.path
    sha256 = None
    if path is not None and path.is_file():
        with path.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    return {
        "name": name,
        "relation": table.header.relation,
        "file": None if path is None else as_text(str(path)),
        "sha256": sha256,
        "content": content_hash(table),
        "rows": len(table),
        "features": len(table.header.features),
        "target": table.header.target.name,
        "classes": list(table.header.classes),
        "class_counts": [int((table.target == n).sum()) for n in range(len(table.header.classes))],
    }
