"""Parquet files, through pyarrow."""

from pathlib import Path
from typing import Any

import pandas as pd

from wekarp.data.limits import Limit
from wekarp.errors import DataError
from wekarp.files import replacing


def read_parquet(path: Path, limit: Limit) -> pd.DataFrame:
    """Read the file. An index that pandas stored becomes a column if it has a name."""
    arrow = _pyarrow(path)
    try:
        with path.open("rb") as stream:
            file = arrow.parquet.ParquetFile(stream)
            limit.check_shape(path, file.metadata.num_rows, file.metadata.num_columns)
            frame: pd.DataFrame = file.read().to_pandas()
    except (arrow.ArrowException, OSError) as error:
        raise DataError(f"{path} is damaged, or is not a Parquet file ({error}).") from error
    named = [name for name in frame.index.names if name is not None and name not in frame]
    return frame.reset_index(named) if named else frame


def write_parquet(frame: pd.DataFrame, path: Path) -> None:
    arrow = _pyarrow(path)
    with replacing(path) as scratch, scratch.open("wb") as stream:
        arrow.parquet.write_table(arrow.Table.from_pandas(frame, preserve_index=False), stream)


def _pyarrow(path: Path) -> Any:
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise DataError(
            f'{path}: Parquet needs pyarrow. Install it with pip install "wekarp[parquet]".'
        ) from error
    return pyarrow
