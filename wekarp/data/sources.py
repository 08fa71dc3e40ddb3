"""Choosing the reader for a file, or for a table that is already in memory."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse

from wekarp.data import matrices
from wekarp.data.arff.reader import ArffReader, starts_as_arff
from wekarp.data.block import Block, Floats, Reader, join
from wekarp.data.limits import Limit
from wekarp.data.memory import frames
from wekarp.data.reading import Reading
from wekarp.data.sheets.reader import SheetReader
from wekarp.data.sheets.rows import TextRecords, WorkbookRecords
from wekarp.data.table import Table
from wekarp.data.text import TextFile
from wekarp.errors import DataError
from wekarp.files import StrPath, as_text
from wekarp.jvm import Attribute, Header
from wekarp.jvm.instances import instances_in, with_column

_DATA_SUFFIXES = (".arff", ".csv", ".tsv", ".xlsx", ".data")
_OTHER_FORMATS = (".xls", ".ods", ".numbers", ".zip", ".parquet", ".json", ".xrff", ".sav", ".mat")


def split_name(path: Path) -> tuple[str, str]:
    """Return a file's name without its endings, and its format's ending in lower case."""
    plain = Path(path.stem) if path.suffix.lower() == ".gz" else path
    return as_text(plain.stem), plain.suffix.lower()


def data_files(folder: StrPath) -> list[Path]:
    """Return a folder's data files by name, without hidden files and spreadsheets' lock files."""
    found = (
        path
        for path in Path(folder).iterdir()
        if not path.name.startswith((".", "~$")) and path.is_file() and _holds_data(path)
    )
    return sorted(found, key=lambda path: path.name)  # Paths sort without case on Windows.


def _holds_data(path: Path) -> bool:
    if (suffix := split_name(path)[1]) == ".dat":  # KEEL's ending, and that of much else.
        with suppress(DataError):
            return starts_as_arff(TextFile(path, None, Limit.of()))
    return suffix in _DATA_SUFFIXES


def path_of(data: Any) -> Path | None:
    return Path(data).expanduser() if isinstance(data, str | os.PathLike) else None


def open_reader(
    data: Any, reading: Reading, limit: Limit, trained_on: Sequence[str] = ()
) -> Reader:
    """`trained_on` names the columns of the training data, if these are rows to test."""
    if (path := path_of(data)) is not None:
        return _open_file(path, reading, limit, trained_on)
    if isinstance(data, pd.DataFrame | np.ndarray | list):
        return FrameReader(frames.as_frame(data))
    if scipy.sparse.issparse(data):
        return SparseReader(frames.from_sparse(data, limit), "data")
    if isinstance(data, Mapping) and {"attributes", "data"} <= data.keys():
        return BlockReader(frames.from_liac(data, limit), str(data.get("relation") or "data"))
    if found := instances_in(data):
        instances, rows, columns = found
        limit.check_shape("The data", rows, columns)
        return BlockReader.of_table(Table.from_instances(instances))
    raise DataError(
        "Data must be a path, a Dataset, a DataFrame, an array, a liac-arff dict or WEKA's "
        f"Instances; got {type(data).__name__}. For separate X and y, pass wekarp.Dataset(X, y)."
    )


def _open_file(path: Path, reading: Reading, limit: Limit, trained_on: Sequence[str]) -> Reader:
    if not path.exists():
        raise DataError(f"There is no file {path}.")
    if not path.is_file():
        kind = "a folder" if path.is_dir() else "a pipe or a device"
        raise DataError(f"{path} is {kind}. Name a data file, such as an .arff or a .csv file.")
    stem, suffix = split_name(path)
    if suffix in _OTHER_FORMATS:
        raise DataError(f"{path}: wekarp cannot read {suffix} files. Save it as CSV or .xlsx.")
    file = TextFile(path, reading.encoding, limit)
    if suffix == ".xlsx":
        return SheetReader(
            WorkbookRecords(path, limit), stem, trained_on, reading, usually_bare=False
        )
    if suffix == ".arff" or starts_as_arff(file):
        return ArffReader(file)
    records = TextRecords(file, reading.delimiter, spaces_separate=suffix not in (".csv", ".tsv"))
    return SheetReader(
        records, stem, trained_on, reading, usually_bare=suffix in (".data", ".test")
    )


class BlockReader:
    """Rows in memory whose types are declared."""

    def __init__(self, block: Block, relation: str, target: str | None = None) -> None:
        self._block = block
        self.relation, self.names, self.target = relation, block.names, target

    @classmethod
    def of_table(cls, table: Table) -> "BlockReader":
        return cls(Block.of_table(table), table.header.relation, table.header.target.name)

    def check_size(self) -> None:
        """They fit already."""

    def read(self, kept: Sequence[int], class_position: int) -> Block:
        return join([self._block], kept)

    def blocks(self, like: Header) -> Iterator[Block]:
        yield self._block


class SparseReader(BlockReader):
    """A sparse array, whose columns are numbers, but for the class."""

    def read(self, kept: Sequence[int], class_position: int) -> Block:
        block = self._with_class(class_position, frames.from_class)
        return join([block], kept)

    def blocks(self, like: Header) -> Iterator[Block]:
        if like.is_numeric or like.target.name not in self.names:
            yield self._block
        else:
            as_labels = partial(frames.from_labels, known=like.classes)
            yield self._with_class(self.names.index(like.target.name), as_labels)

    def _with_class(self, at: int, typed: Callable[[str, Any], tuple[Attribute, Floats]]) -> Block:
        block, attributes = self._block, list(self._block.attributes)
        attributes[at], codes = typed(self.names[at], pd.Series(matrices.column(block.values, at)))
        values = matrices.with_replaced(block.values, {at: codes})
        return replace(block, attributes=tuple(attributes), values=values)


class FrameReader:
    """A DataFrame, whose columns get their types from their dtypes and from which is the class."""

    relation = "data"
    target: str | None = None

    def __init__(self, frame: pd.DataFrame) -> None:
        self.names = frames.column_names(frame)
        self._frame = frame.set_axis(self.names, axis=1)

    def check_size(self) -> None:
        """It fits already."""

    def read(self, kept: Sequence[int], class_position: int) -> Block:
        name, at = self.names[class_position], kept.index(class_position)
        target, labels = frames.from_class(name, self._frame[name])
        features = frames.from_frame(self._frame.iloc[:, [*kept[:at], *kept[at + 1 :]]])
        attributes = (*features.attributes[:at], target, *features.attributes[at:])
        return Block(attributes, with_column(features.values, at, labels))

    def blocks(self, like: Header) -> Iterator[Block]:
        wanted = {attribute.name: attribute for attribute in like.attributes}
        yield frames.from_frame(self._frame[[n for n in self.names if n in wanted]], wanted)
