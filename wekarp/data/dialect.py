"""What the user says about a table that its file cannot say itself."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any

from wekarp.data.labels import label_text
from wekarp.errors import DataError

_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


@dataclass(frozen=True)
class Dialect:
    """None leaves a matter to the usual rules."""

    encoding: str | None = None
    missing: tuple[str, ...] | None = None
    delimiter: str | None = None
    header: bool | None = None

    @classmethod
    def of(
        cls,
        encoding: str | None = None,
        missing: Any = None,
        delimiter: str | None = None,
        header: bool | None = None,
    ) -> "Dialect":
        """Check the keywords of `load`."""
        if missing is not None:
            is_many = isinstance(missing, Iterable) and not isinstance(missing, str)
            missing = tuple(label_text(x).strip() for x in (missing if is_many else [missing]))
        if delimiter is not None:
            delimiter = _DELIMITER_NAMES.get(delimiter, delimiter)
            if not isinstance(delimiter, str) or len(delimiter) != 1 or delimiter in '"\r\n':
                raise DataError(
                    f"--delimiter takes one character, tab or space; got {delimiter!r}."
                )
        if not (header is None or isinstance(header, bool)):
            raise DataError(f"header must be True or False; got {header!r}.")
        return cls(encoding, missing, delimiter, header)

    @classmethod
    def among(cls, keywords: dict[str, Any]) -> "Dialect":
        return cls(*(keywords[each.name] for each in fields(cls)))

    def over(self, training: "Dialect") -> "Dialect":
        """Fill in what is not said here from the training data's, but for its encoding."""
        said = {x.name: value for x in fields(self) if (value := getattr(self, x.name)) is not None}
        return replace(training, **{"encoding": None, **said})


USUAL = Dialect()
