"""Rows as a file or a DataFrame has them, before any column is singled out as the class."""

import difflib
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from wekarp.data import matrices
from wekarp.data.labels import label_text, label_value
from wekarp.data.table import Table
from wekarp.data.text import listed, shown
from wekarp.errors import DataError
from wekarp.jvm import Attribute, Header
from wekarp.jvm.instances import Matrix, with_column

Floats = NDArray[np.float64]
Column = str | int
Columns = Column | Iterable[Column] | None

VALUES_PER_BLOCK = 1 << 19


@dataclass(frozen=True)
class Block:
    """Consecutive rows. The labels of a text column may differ from block to block."""

    attributes: tuple[Attribute, ...]
    values: Matrix
    weights: Floats | None = None
    sparse: NDArray[np.bool_] | None = None
    lines: NDArray[np.integer] | None = None

    def __len__(self) -> int:
        return int(self.values.shape[0])

    @property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    def first_infinity(self, source: object, columns: Sequence[int]) -> str | None:
        """Return a message that says where these columns hold infinity, if they do."""
        # Picking columns copies them, so the usual case is settled first.
        if not np.isinf(matrices.stored(self.values)).any():
            return None
        infinite: Any = abs(matrices.columns(self.values, columns)) == np.inf
        rows, places = infinite.nonzero()
        if not len(rows):
            return None
        row, column = rows[0], places[0]
        place = f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"
        return (
            f"{source}, {place}: {shown(self.names[columns[column]])} is infinite, and classifiers "
            "cannot use infinity. Replace it with a number or a missing value."
        )

    def with_strings(self, positions: Iterable[int]) -> "Block":
        """Return the block with these nominal columns as free text."""
        attributes = list(self.attributes)
        for at in positions:
            if attributes[at].kind not in ("nominal", "string"):
                raise DataError(f"{shown(attributes[at].name)} is {attributes[at].kind}, not text.")
            attributes[at] = replace(attributes[at], kind="string")
        return replace(self, attributes=tuple(attributes))

    def with_nominal(self, positions: Iterable[int]) -> "Block":
        """Return the block with these columns as labels, which rise if they are numbers."""
        attributes, recoded = list(self.attributes), {}
        for at in positions:
            attribute = attributes[at]
            if attribute.kind == "date":
                raise DataError(f"{shown(attribute.name)} holds dates, so it cannot be --nominal.")
            if attribute.kind == "numeric":
                values = matrices.column(self.values, at)
                distinct = np.unique(values[~np.isnan(values)])
                attribute = replace(attribute, labels=tuple(map(label_text, distinct)))
                recoded[at] = np.where(np.isnan(values), np.nan, distinct.searchsorted(values))
            attributes[at] = replace(attribute, kind="nominal")
        whole = matrices.with_replaced(self.values.copy(), recoded) if recoded else self.values
        return replace(self, attributes=tuple(attributes), values=whole)

    def with_numeric(self, positions: Iterable[int]) -> "Block":
        """Return the block with these columns as numbers, which their labels must spell."""
        attributes, recoded = list(self.attributes), {}
        for at in positions:
            attribute, codes = attributes[at], matrices.column(self.values, at)
            if attribute.labels:
                recoded[at] = recode(codes, list(map(label_value, attribute.labels)))
                if len(words := codes[np.isnan(recoded[at]) & ~np.isnan(codes)]):
                    raise DataError(
                        f"{shown(attribute.name)} holds {shown(attribute.labels[int(words[0])])}, "
                        "so it cannot be --numeric. Name that word with --missing, or correct it."
                    )
            attributes[at] = Attribute(attribute.name, weight=attribute.weight)
        whole = matrices.with_replaced(self.values.copy(), recoded) if recoded else self.values
        return replace(self, attributes=tuple(attributes), values=whole)

    def with_missing(self, words: Sequence[str] | None, among: Collection[str]) -> "Block":
        """Return the block with these labels or numbers made missing in the columns named."""
        if not words:
            return self
        numbers, recoded = list(map(label_value, words)), {}
        for at, attribute in enumerate(self.attributes):
            if attribute.name in among and attribute.kind != "date":
                values = matrices.column(self.values, at)
                codes = [code for code, label in enumerate(attribute.labels) if label in words]
                if (
                    found := np.isin(values, numbers if attribute.kind == "numeric" else codes)
                ).any():
                    recoded[at] = np.where(found, np.nan, values)
        return replace(self, values=matrices.with_replaced(self.values.copy(), recoded))

    @classmethod
    def of_table(cls, table: Table) -> "Block":
        values = with_column(table.matrix, table.header.class_index, table.target)
        return cls(table.header.attributes, values, table.weights, table.sparse)


class Reader(Protocol):
    """A file or a table in memory, whose column names are known."""

    relation: str
    names: list[str]
    target: str | None
    """The class column, if the file names one."""

    def check_size(self) -> None:
        """Refuse data that is too large to be held whole."""

    def read(self, kept: Sequence[int], class_position: int) -> Block:
        """Return these columns of every row."""

    def blocks(self, like: Header) -> Iterator[Block]:
        """Yield the rows in one block or more. Where types are not declared, `like` gives them."""


def find_columns(names: Sequence[str], wanted: Columns, flag: str, source: object) -> list[int]:
    """Return the positions of columns that the user has named or numbered."""
    if wanted is None:
        return []
    found: list[int] = []
    for column in (
        wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
    ):
        if isinstance(column, str) and column not in names and "," in column:
            found += find_columns(names, [part.strip() for part in column.split(",")], flag, source)
        else:
            found.append(find_column(names, column, flag, source))
    return found


def find_column(names: Sequence[str], column: Column, flag: str, source: object) -> int:
    text, count = str(column), len(names)
    if text in names:
        return names.index(text)
    if isinstance(column, int | np.integer):
        if -count <= column < count:
            return int(column) % count
    elif text in ("first", "last"):
        return 0 if text == "first" else count - 1
    elif text.isdecimal() and 1 <= int(text) <= count:
        return int(text) - 1
    close = difflib.get_close_matches(text, names)
    hint = f" Did you mean {' or '.join(map(shown, close))}?" if close else ""
    raise DataError(
        f"{source} has no column {shown(text)} for {flag}. It has {listed(list(names), 30)}.{hint}"
    )


def choose_columns(
    names: Sequence[str], target: Column | None, ignore: Columns, source: object
) -> tuple[list[int], int]:
    """Return the positions of the columns to keep and of the class, by default the last kept."""
    ignored = set(find_columns(names, ignore, "--ignore", source))
    kept = [position for position in range(len(names)) if position not in ignored]
    if not kept:
        raise DataError(f"{source} has no columns{' left after --ignore' if ignored else ''}.")
    class_position = kept[-1] if target is None else find_column(names, target, "--class", source)
    if class_position in ignored:
        raise DataError(f"{shown(names[class_position])} is the class, so it cannot be ignored.")
    return kept, class_position


def recode(codes: Floats, positions: Sequence[float] | Floats) -> Floats:
    """Replace each index into one list of labels by `positions[index]`, keeping missing values."""
    lookup = np.append(np.asarray(positions, dtype=np.float64), np.nan)
    return lookup[np.nan_to_num(codes, nan=len(positions)).astype(np.intp)]


def join(blocks: Iterable[Block], kept: Sequence[int]) -> Block:
    """Put blocks end to end, with the labels of each column in order of first appearance."""
    waiting = deque(blocks)
    lengths = [len(block) for block in waiting]
    first = waiting[0]
    attributes = [first.attributes[position] for position in kept]
    merged: dict[int, dict[str, int]] = {}
    weights = _end_to_end([block.weights for block in waiting])
    sparse = _end_to_end([block.sparse for block in waiting])
    lines = _end_to_end([block.lines for block in waiting])
    is_sparse = isinstance(waiting[-1].values, csr_array)
    whole, parts, start = np.empty((0 if is_sparse else sum(lengths), len(kept))), [], 0
    for length in lengths:
        block = waiting.popleft()  # Each is freed once copied, so the data is never held twice.
        part = block.values
        if len(kept) < len(block.attributes):
            part = matrices.columns(part, kept)
        recoded = {}
        for column, position in enumerate(() if block.attributes is first.attributes else kept):
            attribute = block.attributes[position]
            if attribute.kind != "numeric" and attribute != first.attributes[position]:
                known = attributes[column].labels
                if column not in merged:
                    merged[column] = {label: code for code, label in enumerate(known)}
                codes = merged[column]
                attributes[column] = attribute
                if attribute.labels:
                    positions = [codes.setdefault(label, len(codes)) for label in attribute.labels]
                    recoded[column] = recode(matrices.column(part, column), positions)
        if is_sparse:
            parts.append(matrices.with_replaced(csr_array(part), recoded))
        else:
            whole[start : start + length] = matrices.dense(part)
            matrices.with_replaced(whole[start : start + length], recoded)
        start += length
    values = csr_array(vstack([csr_array(part) for part in parts])) if is_sparse else whole
    for column, codes in merged.items():
        attributes[column] = replace(attributes[column], labels=tuple(codes))
    return Block(tuple(attributes), values, weights, sparse, lines)


def _end_to_end(parts: list[NDArray[Any] | None]) -> NDArray[Any] | None:
    present = [part for part in parts if part is not None]
    return np.concatenate(present) if present else None


def to_table(block: Block, relation: str, class_index: int) -> Table:
    weighted = block.weights is not None and bool((block.weights != 1).any())
    return Table(
        Header(relation, block.attributes, class_index),
        matrices.columns(block.values, np.delete(np.arange(len(block.attributes)), class_index)),
        matrices.column(block.values, class_index),
        block.weights if weighted else None,
        block.sparse if block.sparse is not None and block.sparse.any() else None,
    )
