"""Cost matrices, as the Explorer shows and saves them."""

import os
import re
from pathlib import Path
from typing import Any

import numpy as np

from wekarp.data.block import Floats
from wekarp.errors import DataError

_LARGEST_FILE = 10_000_000


def cost_matrix(cost: Any, classes: int) -> Floats:
    """Read an array, "[0 1; 5 0]", or a file. Rows are actual classes, and columns predicted."""
    if isinstance(cost, str) and cost.lstrip().startswith("["):
        cost = _rows(cost.strip().strip("[]").replace(";", "\n"))
    elif isinstance(cost, str | os.PathLike):
        if not Path(cost).is_file() or Path(cost).stat().st_size > _LARGEST_FILE:
            raise DataError(f'{cost} is neither a cost file nor a matrix such as "[0 1; 5 0]".')
        cost = _rows(Path(cost).read_text("utf-8-sig", "replace"))
        if cost and cost[0] == [str(len(cost) - 1)] * 2:
            del cost[0]  # The Explorer's file starts with its size.
    try:
        matrix = np.array(cost, dtype=np.float64, ndmin=2)
    except (ValueError, TypeError):
        matrix = np.array(np.nan)
    if not np.isfinite(matrix).all():
        raise DataError('A cost matrix has rows of numbers of one length, as in "[0 1; 5 0]".')
    if matrix.shape != (classes, classes):
        raise wrong_size(matrix.shape, classes)
    return matrix


def wrong_size(shape: tuple[int, ...], classes: int) -> DataError:
    return DataError(
        f"The cost matrix is {' x '.join(map(str, shape))}, and {classes} classes need one of "
        f"{classes} x {classes}: a row for each actual class, in declared order."
    )


def _rows(text: str) -> list[list[str]]:
    return [line.split() for line in re.sub("%.*", "", text).splitlines() if line.strip()]
