"""Lining up test rows with a training header, by column name and by label.

WEKA itself compares nothing: the same labels declared in another order score 0% without an error.
"""

import difflib
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wekarp.data import matrices, spelling
from wekarp.data.block import Block, Floats, Reader, recode
from wekarp.data.labels import as_labels
from wekarp.data.ranges import RangeCheck, Ranges
from wekarp.data.table import Table
from wekarp.data.text import listed, shown
from wekarp.errors import DataError, WekarpWarning
from wekarp.jvm import Attribute, Header

_EXAMPLES = 5


class Matcher:
    """Turns a reader's blocks into tables with the training header.

    With `scored`, the rows must have the class column, and only labels that the header knows.
    Without it, the class is left missing, whatever the rows say.
    """

    def __init__(
        self,
        header: Header,
        reader: Reader,
        source: object,
        missing: Sequence[str] | None = None,
        ranges: Ranges | None = None,
        *,
        scored: bool,
    ) -> None:
        self._header, self._reader, self._source = header, reader, source
        self._missing, self._ranges = missing, RangeCheck(header, ranges)
        self._unseen: dict[Attribute, Counter[str]] = {}
        self._wanted = (*header.features, header.target) if scored else header.features
        position_of = {name: position for position, name in enumerate(reader.names)}
        if lacking := [each.name for each in self._wanted if each.name not in position_of]:
            known = {attribute.name for attribute in header.attributes}
            others = [name for name in reader.names if name not in known]
            raise DataError(
                f"{source} lacks the column{'s' * (len(lacking) > 1)} {listed(lacking)} of "
                f"the training data{f', and has {listed(others)}' if others else ''}. Columns are "
                "matched by name: add or rename what is missing, or train without it (--ignore)."
            )
        self._positions = [position_of[attribute.name] for attribute in self._wanted]

    def match(self, block: Block) -> Table:
        block, header = block.with_missing(self._missing, self._positions), self._header
        if infinity := block.first_infinity(self._positions):
            raise DataError(infinity.at(self._source))
        converted, texts, width = {}, {}, len(header.features)
        for column, (wanted, at) in enumerate(zip(self._wanted, self._positions, strict=True)):
            given = block.attributes[at]
            if column == width or given.kind != wanted.kind or given.labels != wanted.labels:
                values = matrices.column(block.values, at)
                if given.kind == "numeric" and wanted.kind in ("nominal", "string"):
                    given, values = as_labels(given, values)
                if wanted.kind == "string" and given.kind != "date":  # Any text will do.
                    texts[wanted.name] = replace(wanted, labels=given.labels)
                else:
                    values = self._convert(block, values, given, wanted)
                converted[column] = values
        target = converted.pop(width, np.full(len(block), np.nan))
        features = matrices.columns(block.values, self._positions[:width])
        features = matrices.with_replaced(features, converted)
        if texts:
            attributes = tuple(texts.get(each.name, each) for each in header.attributes)
            header = replace(header, attributes=attributes)
        self._ranges.add(features)
        return Table(header, features, target, block.weights, block.sparse)

    def warn(self) -> None:
        """Warn once of values that were dropped, made missing, or are unlike the training rows'."""
        self._reader.warn()
        messages = [
            f"the column {shown(attribute.name)} has labels that the training data lacks, such as "
            f"{listed(list(counts)[:_EXAMPLES])}. They count as missing ({counts.total():,} "
            f"value{'s' * (counts.total() > 1)}).{_nearly(list(counts), attribute.labels)}"
            for attribute, counts in self._unseen.items()
        ]
        for message in messages + self._ranges.messages({each.name for each in self._unseen}):
            warnings.warn(f"{self._source}: {message}", WekarpWarning, stacklevel=3)

    def _convert(self, block: Block, values: Floats, given: Attribute, wanted: Attribute) -> Floats:
        labels, is_nominal = given.labels, wanted.kind in ("nominal", "string")
        if given.kind in ("numeric", "date"):
            if is_nominal and not np.isnan(values).all():
                raise DataError(
                    f"{self._source}: the column {shown(wanted.name)} is {given.kind}, but "
                    f"{wanted.kind} in the training data. Give it the same type in both."
                )
            return values
        if is_nominal:
            result = recode(values, spelling.trained_codes(labels, wanted.labels))
        elif wanted.kind == "date":
            result = recode(values, np.array([spelling.date(x.strip()) for x in labels], float))
        else:
            result = recode(values, spelling.numbers(labels, self._reader.mark))
        lost = np.isnan(result) & ~np.isnan(values)
        unseen = Counter(labels[code] for code in values[lost].astype(np.intp))
        for label in list(unseen):
            if label.strip() in (
                spelling.MISSING if self._missing is None else ("", *self._missing)
            ):
                del unseen[label]
        if unseen and not is_nominal:
            word, kind = next(iter(unseen)), "date" if wanted.kind == "date" else "number"
            place = block.place(int((values == labels.index(word)).argmax()), self._reader.unit)
            raise DataError(
                f"{self._source}, {place}: {spelling.misfit(word, kind, self._reader.mark)} "
                f"{shown(wanted.name)} is {wanted.kind} in the training data. Correct it, or name "
                "the word with --missing."
            )
        if unseen and wanted is self._header.target:
            raise DataError(
                f"{self._source}: the class {shown(wanted.name)} has {listed(list(unseen))}, which "
                f"the training data does not declare (it has {listed(wanted.labels)}). Spell the "
                "labels alike, declare them in the training file, or leave those rows out."
                + _nearly(list(unseen), wanted.labels)
            )
        if unseen:
            counts = self._unseen.setdefault(wanted, Counter())
            for label, count in unseen.items():  # A stream of new labels must not fill the memory.
                counts[label if len(counts) <= _EXAMPLES else next(iter(counts))] += count
        return result


def _nearly(unseen: list[str], trained: Sequence[str]) -> str:
    """Name the training labels that some unseen ones nearly match."""
    known = {spelling.loosely(label): label for label in trained}
    return "".join(
        f" Is {shown(label)} meant to be {shown(known[close])}?"
        for label in unseen[:_EXAMPLES]
        for close in difflib.get_close_matches(spelling.loosely(label), known, 1, 0.75)
    )
