"""Choosing the reader for a file, or for a table that is already in memory."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse

from wekarp.data.arff.reader import ArffReader, starts_as_arff
from wekarp.data.block import BlockReader, Reader
from wekarp.data.limits import Limit
from wekarp.data.memory import frames
from wekarp.data.reading import Reading
from wekarp.data.sheets.reader import SheetReader
from wekarp.data.sheets.rows import TextRecords, WorkbookRecords
from wekarp.data.spelling import trained_names
from wekarp.data.table import Table
from wekarp.data.text import TextFile
from wekarp.errors import DataError
from wekarp.files import StrPath, as_text
from wekarp.jvm import Header
from wekarp.jvm.instances import instances_in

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


def open_like(data: Any, reading: Reading, header: Header, ignored: Sequence[str] = ()) -> Reader:
    """Return a reader of rows to test, given the training header and the columns left out of it."""
    names = [*(attribute.name for attribute in header.attributes), *ignored]
    return open_reader(data, reading, Limit.of(), names, header.target.name)


def open_reader(
    data: Any,
    reading: Reading,
    limit: Limit,
    trained_on: Sequence[str] = (),
    target: str | None = None,
) -> Reader:
    """Return a reader, whose columns have the names that they had in any training data."""
    reader = _open(data, reading, limit, trained_on, target)
    reader.names = trained_names(reader.names, trained_on)
    return reader


def _open(
    data: Any, reading: Reading, limit: Limit, trained_on: Sequence[str], target: str | None
) -> Reader:
    if isinstance(table := getattr(data, "table", None), Table):
        return BlockReader.of_table(table)
    if (path := path_of(data)) is not None:
        return _open_file(path, reading, limit, trained_on, target)
    if isinstance(data := frames.from_other_library(data), pd.DataFrame | np.ndarray | list):
        return frames.FrameReader(frames.as_frame(data))
    if scipy.sparse.issparse(data):
        return BlockReader(frames.from_sparse(data, limit), declares_numbers=False)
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


def _open_file(
    path: Path, reading: Reading, limit: Limit, trained_on: Sequence[str], target: str | None
) -> Reader:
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
            WorkbookRecords(path, limit), stem, trained_on, target, reading, usually_bare=False
        )
    if suffix == ".arff" or starts_as_arff(file):
        return ArffReader(file)
    records = TextRecords(file, reading.delimiter, spaces_separate=suffix not in (".csv", ".tsv"))
    return SheetReader(
        records, stem, trained_on, target, reading, usually_bare=suffix in (".data", ".test")
    )
