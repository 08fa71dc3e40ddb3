"""The .ts files of the time series archives, as a table with a column for each step."""

from itertools import takewhile

import numpy as np

from wekarp.data import spelling
from wekarp.data.block import Block
from wekarp.data.memory.frames import default_names
from wekarp.data.text import TextFile, fault, listed, shown
from wekarp.errors import DataError
from wekarp.jvm import Attribute

_OTHER_KINDS = {
    ("@univariate", "false"): "multivariate series",
    ("@equallength", "false"): "series of unequal length",
    ("@timestamps", "true"): "series with time stamps",
}


def read_series(file: TextFile) -> Block:
    numbered = enumerate(map(str.strip, file.whole(",").split("\n")), 1)
    content = [(number, line) for number, line in numbered if line and line[0] not in "#%"]
    declared = [line.split() for _, line in takewhile(lambda each: each[1][0] == "@", content)]
    said = {keyword.lower(): words for keyword, *words in declared}
    facts = {(keyword, words[0].lower()) for keyword, words in said.items() if words}
    if "@data" not in said:
        raise DataError(f"{file.path} is not a time series file: it has no @data after its header.")
    if kinds := [kind for fact, kind in _OTHER_KINDS.items() if fact in facts]:
        raise _other_kind(file, " and ".join(kinds))
    labels = (
        tuple(dict.fromkeys(said["@classlabel"][1:])) if ("@classlabel", "true") in facts else ()
    )
    has_class = bool(labels) or ("@targetlabel", "true") in facts
    lines, rows = content[len(declared) :], []
    for number, line in lines:
        series, *target = line.split(":")
        if len(target) > has_class:
            raise _other_kind(file, f"multivariate series (line {number})")
        if len(target) < has_class or (labels and target[0].strip() not in (*labels, "?")):
            raise fault(file.path, number, f"it must end in : and a class ({listed(labels)}).")
        if labels and target[0].strip() != "?":
            target = [str(labels.index(target[0].strip()))]
        cells = [*series.split(","), *target]
        rows.append(spelling.numbers(cells, "."))
        for at in np.flatnonzero(np.isnan(rows[-1])):
            if cells[at].strip() not in spelling.MISSING:
                raise fault(file.path, number, f"{shown(cells[at])} is not a number.")
        if len(cells) != len(rows[0]):
            raise _other_kind(file, f"series of unequal length (line {number})")
    width = len(rows[0]) if rows else 1
    attributes = [*map(Attribute, default_names(width - has_class))]
    attributes += [Attribute("target", "nominal" if labels else "numeric", labels)] * has_class
    numbers = np.array([number for number, _ in lines], np.int64)
    return Block(tuple(attributes), np.array(rows).reshape(-1, width), lines=numbers)


def _other_kind(file: TextFile, kind: str) -> DataError:
    return DataError(
        f"{file.path} holds {kind}. wekarp reads only univariate .ts files of equal length, "
        "without time stamps."
    )
