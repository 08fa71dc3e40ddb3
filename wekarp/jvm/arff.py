"""ARFF text to arrays and back, through WEKA's own reader and writer."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wekarp.errors import JavaError
from wekarp.jvm.calls import OUT_OF_MEMORY, java, java_errors
from wekarp.jvm.header import Attribute
from wekarp.jvm.instances import Floats, Matrix, from_java, header_of, sparse_from_java

_ROWS = "weka.core.converters.ArffRows"


@dataclass
class ParseFailure(Exception):
    """WEKA refused a line, counted from 1; `column` is set if it refused one value, `token`."""

    line: int
    reason: str
    column: int | None = None
    token: str = ""


@dataclass(frozen=True)
class Rows:
    """Parsed rows. A string is an index into the labels of these rows' own attribute."""

    attributes: tuple[Attribute, ...]
    values: Matrix
    weights: Floats
    sparse: NDArray[np.bool_]
    lines: NDArray[np.int64]


class ArffParser:
    def __init__(self, header: str) -> None:
        text = _java_text(header)
        try:
            with java_errors():
                self._template = java(_ROWS).header(text)
        except JavaError as error:
            raise ParseFailure(int(text.line()), _reason(error)) from None
        parsed = header_of(self._template)
        self.relation, self.attributes = parsed.relation, parsed.attributes
        self._strings = [at for at, column in enumerate(self.attributes) if column.kind == "string"]

    def rows(self, passage: str, most: int, dense: bool) -> Iterator[Rows]:
        """Parse whole lines, at most so many rows at a time."""
        most = min(most, passage.count("\n") + 1)
        text = _java_text(passage)
        with java_errors():
            reader = java(_ROWS)(self._template, text)
        count = most
        while count == most:
            try:
                with java_errors():
                    count = int(reader.read(most, dense))
            except JavaError as error:
                column = None if reader.column() < 0 else int(reader.column())
                line, token = int(text.line()), str(reader.token())
                raise ParseFailure(line, _reason(error), column, token) from None
            if count:
                yield Rows(
                    self._with_strings(reader),
                    from_java(reader.values).reshape(count, -1)
                    if dense
                    else sparse_from_java(reader.stored, len(self.attributes)),
                    from_java(reader.weights)[:count],
                    from_java(reader.sparse, np.bool_)[:count],
                    from_java(reader.lines, np.int64)[:count],
                )

    def _with_strings(self, reader: Any) -> tuple[Attribute, ...]:
        if not self._strings:
            return self.attributes
        attributes = list(self.attributes)
        for at in self._strings:
            attributes[at] = replace(attributes[at], labels=tuple(map(str, reader.strings(at))))
        return tuple(attributes)


@java_errors()
def header_text(instances: Any) -> str:
    """Return the header as WEKA writes it, up to and including the @data line."""
    return str(java("weka.core.Instances")(instances, 0).toString())


@java_errors()
def rows_text(instances: Any) -> str:
    return bytes(java(_ROWS).written(instances)).decode()


@java_errors()
def _java_text(text: str) -> Any:
    return java(f"{_ROWS}$Text")(text.encode())


def _reason(error: JavaError) -> str:
    if error.java_class == OUT_OF_MEMORY:
        raise error
    if "IndexOutOfBounds" in error.java_class:
        return "it has more values than there are attributes"
    return str(error).partition(", read Token")[0].rstrip(".")
