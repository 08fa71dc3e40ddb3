"""A file of any length through a model, a block of rows at a time."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from wekarp.data import writing
from wekarp.data.block import VALUES_PER_BLOCK, Floats
from wekarp.data.limits import Limit
from wekarp.data.matching import Matcher
from wekarp.data.sources import open_reader, split_name
from wekarp.data.table import Table
from wekarp.errors import DataError
from wekarp.jvm import Attribute, Header, interruptible

_NUMBER = Attribute("number")


def delimiter_for(output: Path | None) -> str:
    suffix = "" if output is None else split_name(output)[1]
    if suffix in (".arff", ".xlsx"):
        raise DataError(
            f"Predictions are written as CSV, so {output} is a misleading name. End it in .csv or "
            f".tsv; wekarp convert can then turn it into {suffix}."
        )
    return writing.DELIMITERS.get(suffix, ",")


def predictions_text(
    path: Path,
    encoding: str | None,
    header: Header,
    ignored: Sequence[str],
    distributions: Callable[[Table, bool], Floats],
    delimiter: str,
) -> Iterator[str]:
    """Yield delimited text: row, any columns that the model does not use, predicted, p_LABEL.

    `distributions` is told whether to go on from its last call, so blocks act as one pass.
    """
    trained = [attribute.name for attribute in header.attributes]
    reader = open_reader(path, encoding, Limit.of(), [*trained, *ignored])
    matcher = Matcher(header, path, scored=False)
    used = set(trained)
    step = max(1, VALUES_PER_BLOCK // (len(header.classes) + 4))
    done, heading = 0, None
    for block in reader.blocks(header):
        table = matcher.match(block)
        carried = [at for at, name in enumerate(block.names) if name not in used]
        if heading is None:
            heading = _heading([block.attributes[at].name for at in carried], header, delimiter)
        for first in range(0, len(block), step):
            rows = np.arange(first, min(first + step, len(block)))
            part = table if len(rows) == len(table) else table.take(rows)
            shares = interruptible(partial(distributions, part, done > 0))
            # Like WEKA, give no label where the classifier has no opinion.
            predicted = np.where(shares.max(axis=1) > 0, shares.argmax(axis=1), np.nan)
            columns = [
                list(map(str, range(done + 1, done + 1 + len(rows)))),
                *(writing.cells(block.attributes[at], block.values[rows, at]) for at in carried),
                writing.cells(header.target, predicted),
                *(writing.cells(_NUMBER, column) for column in shares.T),
            ]
            yield heading + writing.lines(columns, delimiter)
            done, heading = done + len(rows), ""
    yield heading or ""
    matcher.warn()


def _heading(carried: list[str], header: Header, delimiter: str) -> str:
    own = ["row", "predicted", *(f"p_{label}" for label in header.classes)]
    names = own[:1]
    for name in carried:
        while name in own or name in names:
            name += "_"
        names.append(name)
    names += own[1:]
    return writing.lines([[writing.text_cell(name)] for name in names], delimiter)
