"""The public Dataset, and the ways from a user's data to one."""

import html
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wekarp.data import matrices
from wekarp.data.arff.reader import ArffReader
from wekarp.data.block import (
    Block,
    Floats,
    Reader,
    choose_columns,
    find_columns,
    join,
    to_table,
)
from wekarp.data.learnable import class_doubt
from wekarp.data.limits import Limit
from wekarp.data.matching import Matcher
from wekarp.data.memory import frames
from wekarp.data.memory.arrays import table_for_fit
from wekarp.data.reading import USUAL, Reading, takes_reading
from wekarp.data.sheets.reader import SheetReader
from wekarp.data.sources import BlockReader, open_reader, path_of, split_name
from wekarp.data.table import Table
from wekarp.errors import DataError, WekarpWarning
from wekarp.jvm import Header


class Dataset:
    """A table with a class column. `load` makes one from a file; this makes one from X and y.

    Parameters
    ----------
    X : DataFrame, array or sparse array
        The features.
    y : Series or array
        The class labels. Numbers that measure something make a numeric class, as in `load`.
    weights : array, optional
        A weight for each row.
    relation : str, default="data"
        The name that results give it.

    Attributes
    ----------
    X : DataFrame
        The features. A nominal column is a categorical in declared order, and a date is
        milliseconds since 1970. Like `y`, it is a copy. Sparse data that is too large to be made
        dense gives a scipy sparse array instead.
    y : Series
        The class; categorical when it is nominal.
    weights, attribute_weights : ndarray
        A weight for each row, and for each column of `X`.
    relation : str
        ARFF's relation name; for other files, the file's name without its ending.

    Examples
    --------
    >>> Dataset([[1.5, 20], [2.25, 31]], ["pond", "creek"], relation="waters")
    <Dataset 'waters': 2 rows, 2 features, class 'class' with 2 labels>
    """

    table: Table
    path: Path | None = None
    ignored: tuple[str, ...] = ()
    infinity: str | None = None
    reading: Reading = USUAL
    class_is_settled = False

    def __init__(
        self, X: Any, y: Any, *, weights: ArrayLike | None = None, relation: str = "data"
    ) -> None:
        self.table = table_for_fit(X, y, weights, relation, numeric=None)

    @classmethod
    def of_table(cls, table: Table, path: Path | None = None) -> "Dataset":
        dataset = cls.__new__(cls)
        dataset.table, dataset.path = table, path
        return dataset

    @property
    def relation(self) -> str:
        return self.table.header.relation

    @property
    def name(self) -> str:
        """The file's name without its ending, or the relation if there is no file."""
        return self.relation if self.path is None else split_name(self.path)[0]

    @property
    def X(self) -> Any:
        rows, columns = self.table.matrix.shape
        if self.table.is_sparse and rows * columns > Limit.of().values:
            return self.table.matrix.copy()
        return frames.to_frame(self.table.header.features, self.table.features, datetimes=False)

    @property
    def y(self) -> "pd.Series[Any]":
        target = self.table.header.target
        column: pd.Series[Any] = pd.Series(
            frames.to_column(target, self.table.target), name=target.name, copy=True
        )
        return column

    @property
    def weights(self) -> Floats:
        return self.table.weights.copy()

    @property
    def attribute_weights(self) -> Floats:
        return np.array([feature.weight for feature in self.table.header.features])

    def to_frame(self) -> pd.DataFrame:
        """Return every column in file order, with dates as datetimes."""
        block = Block.of_table(self.table)
        return frames.to_frame(block.attributes, matrices.dense(block.values), datetimes=True)

    def _repr_html_(self) -> str:
        rows = Dataset.of_table(self.table.take(np.arange(min(len(self), 10)))).to_frame()
        table = rows.to_html(max_cols=20, index=False)
        return f"<p>{html.escape(repr(self).strip('<>'))}</p>{table}"

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        header = self.table.header
        kind = header.target.kind
        labels = f"with {len(header.classes):,} labels" if kind == "nominal" else f"({kind})"
        return (
            f"<Dataset {self.relation!r}: {len(self):,} rows, {len(header.features):,} features, "
            f"class {header.target.name!r} {labels}>"
        )


@takes_reading
def load(
    source: Any,
    *,
    max_values: float | None = None,
    **reading: Any,
) -> Dataset:
    """Read a data set.

    Parameters
    ----------
    source : path, DataFrame, array, sparse array, liac-arff dict, Instances or Dataset
        A file may be ARFF, CSV, TSV or .data, any of them gzipped, or xlsx.
    target : str or int, optional
        The class column: its name, or its position from 0. The default is the last column.
    ignore : str, int or list of them, optional
        Columns to leave out, such as ids.
    encoding : str, default="utf-8"
        A text file's encoding.
    max_values : int, default=200_000_000
        The most values to store. ``WEKARP_MAX_VALUES`` changes the default.
    text : str, int or list of them, optional
        Columns that hold free text, although it repeats too often to be taken for that.
    nominal : str, int or list of them, optional
        Columns whose values are labels, whatever they look like. Numbers are declared in rising
        order.
    numeric : str, int or list of them, optional
        Columns whose values are quantities, such as a class of whole numbers.
    missing : str, number or list of them, optional
        What stands for a missing value, in place of ``?``, ``NA``, ``null`` and their like. An
        empty cell always does.
    delimiter : str, optional
        The character between a text file's cells, or ``"tab"`` or ``"space"``.
    header : bool, optional
        Whether the first row holds the columns' names.

    Returns
    -------
    Dataset
        Whatever the type of its class; only learning needs labels or numbers.

    Raises
    ------
    DataError
        If the data cannot be read without guessing. The message gives file, line, cause and cure.
    """
    said, is_dataset = Reading.of(**reading), isinstance(source, Dataset)
    if is_dataset and not said.said().keys() & {
        "target",
        "ignore",
        "text",
        "nominal",
        "numeric",
        "missing",
    }:
        return source  # type: ignore[no-any-return]
    path = source.path if is_dataset else path_of(source)
    reader = _reader(source, said, Limit.of(max_values))
    name = path or "The data"
    chosen = reader.target if said.target is None else said.target
    kept, class_position = choose_columns(reader.names, chosen, said.ignore, name)
    if isinstance(reader, ArffReader):
        unused = set(reader.unused(reader.names[class_position], said.target is not None))
        kept = [position for position in kept if reader.names[position] not in unused]
    reader.check_size()
    texts = set(find_columns(reader.names, said.text, "--text", name))
    labelled = set(find_columns(reader.names, said.nominal, "--nominal", name))
    numbers = set(find_columns(reader.names, said.numeric, "--numeric", name))
    if isinstance(reader, SheetReader):
        reader.nominal, reader.numeric = labelled, numbers
    block = reader.read(kept, class_position).with_missing(said.missing, set(reader.names))
    if isinstance(reader, SheetReader):
        reader.warn_of_unlabelled()
    block = block.with_nominal(at for at, position in enumerate(kept) if position in labelled)
    block = block.with_numeric(at for at, position in enumerate(kept) if position in numbers)
    block = block.with_strings(at for at, position in enumerate(kept) if position in texts)
    dataset = Dataset.of_table(to_table(block, reader.relation, kept.index(class_position)), path)
    dataset.reading = (said.over(source.reading) if is_dataset else said).of_cells()
    dataset.ignored = tuple(np.delete(np.array(reader.names, dtype=object), kept))
    dataset.ignored += source.ignored if is_dataset else ()
    dataset.class_is_settled = (
        class_position in labelled | numbers
        or (is_dataset and said.target is None and source.class_is_settled)
        or (isinstance(reader, ArffReader) and not dataset.table.header.is_numeric)
    )
    dataset.infinity = block.first_infinity(name, range(len(kept)))
    return dataset


def as_dataset(data: Any, **reading: Any) -> Dataset:
    """Load data to learn from, refusing the faults that are best explained with its file's name."""
    dataset = load(data, **reading)
    name = dataset.path or "The data"
    if not len(dataset):
        raise DataError(f"{name} has no data rows to learn from.")
    if not dataset.class_is_settled and (doubt := class_doubt(dataset.table)):
        warnings.warn(f"{name}: {doubt}", WekarpWarning, stacklevel=2)
    if dataset.infinity:
        raise DataError(dataset.infinity)
    return dataset


def as_test_table(data: Any, header: Header, reading: Reading = USUAL) -> Table:
    """Return labelled test rows, matched to a training header by column name and by label."""
    trained = [column.name for column in header.attributes]
    reader = _reader(data, reading, Limit.of(), trained)
    matcher = Matcher(header, path_of(data) or "The test data", scored=True)
    blocks = reader.blocks(header)
    reader.check_size()
    first = next(blocks)
    matcher.check_names(first.names)
    whole = join([first, *blocks], range(len(first.attributes)))
    table = matcher.match(whole.with_missing(reading.missing, set(trained)))
    if isinstance(reader, SheetReader):
        reader.warn_of_unlabelled()
    matcher.warn()
    return table


def _reader(data: Any, reading: Reading, limit: Limit, trained_on: Sequence[str] = ()) -> Reader:
    if isinstance(data, Dataset):
        return BlockReader.of_table(data.table)
    return open_reader(data, reading, limit, trained_on)
