"""The size limit, which stops a file that would not fit in memory before it is read."""

import os
from dataclasses import dataclass

from wekarp.errors import DataError

DEFAULT_MAX_VALUES = 200_000_000
VARIABLE = "WEKARP_MAX_VALUES"


@dataclass(frozen=True)
class Limit:
    """The most values that one table may store, and the limits on files that follow from it."""

    values: int

    @classmethod
    def of(cls, max_values: float | None = None) -> "Limit":
        """Return the limit that a keyword sets, or else the environment, or else the default."""
        given = os.environ.get(VARIABLE) or DEFAULT_MAX_VALUES if max_values is None else max_values
        try:
            values = int(float(given))
        except (ValueError, OverflowError):
            values = 0
        if values < 1:
            name = VARIABLE if max_values is None else "max_values"
            raise DataError(f"{name} must be a positive number, such as 5e8; got {given!r}.")
        return cls(values)

    @property
    def _scale(self) -> int:
        return max(self.values, DEFAULT_MAX_VALUES)

    @property
    def columns(self) -> int:
        return self._scale // 200

    @property
    def line(self) -> int:
        """The most characters in one line, or in an ARFF header."""
        return self._scale // 10

    @property
    def text(self) -> int:
        """The most characters in a file, after decompression."""
        return self._scale * 10

    @property
    def workbook(self) -> int:
        """The most bytes in a workbook or another file that is parsed whole, once unpacked."""
        return self._scale * 2

    def check_shape(self, source: object, rows: int, columns: int) -> None:
        if columns > self.columns:
            raise self.refusal(source, f"it has more than {self.columns:,} columns")
        # A row costs memory beyond its values, so very narrow ones count as four.
        if rows * max(columns, 4) > self.values:
            raise self.refusal(source, f"it has at least {rows:,} rows of {columns:,} columns")

    def check_stored(self, source: object, count: int) -> None:
        if count > self.values:
            raise self.refusal(source, f"it stores at least {count:,} values")

    def check_dense(self, rows: int, columns: int, who: str) -> None:
        if rows * columns > self.values:
            raise DataError(
                f"{who} would have to make the sparse data dense, and {rows:,} rows of {columns:,} "
                f"columns pass the limit of {self.values:,} values ({VARIABLE}). These keep it "
                "sparse: NaiveBayesMultinomial, and RandomProjectionEnsemble -D sparse -N auto."
            )

    def refusal(self, source: object, reason: str) -> DataError:
        return DataError(
            f"{source} is too large: {reason}. The limit is {self.values:,} values, of 8 bytes "
            f"each. If you have the memory, raise it with the environment variable {VARIABLE}."
        )
