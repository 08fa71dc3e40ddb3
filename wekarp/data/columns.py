"""Deciding what each column holds, by the same rules for a file and for a DataFrame."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wekarp.data import dates, matrices, spelling
from wekarp.data.block import CELLS, WORDS, Block, Floats, Reader, Typed, recode
from wekarp.data.labels import are_class_codes, are_identifiers, as_labels, hardly_repeat
from wekarp.data.notes import Note
from wekarp.data.text import listed, shown
from wekarp.errors import DataError
from wekarp.jvm import Attribute

_MOST_MISSING_WORDS = 8
_KEPT_AS_TEXT = {
    spelling.OTHER_DATE: "write dates as 2024-01-31",
    spelling.WITH_UNIT: "write numbers with no unit",
}


def typed(
    block: Block, reader: Reader, said: Mapping[int, str], class_at: int | None
) -> tuple[Block, list[Note]]:
    """Give each column the kind that the user gave it, or else the one that its values show.

    A dense block's values are changed in place. A column with a fault is left as text.
    """
    attributes, recoded, notes = list(block.attributes), {}, []
    classes = () if class_at is None else attributes[class_at].labels
    for at, attribute in enumerate(block.attributes):
        if attribute.kind in (CELLS, WORDS) or at in said or at == class_at:
            values = matrices.column(block.values, at)
            column = _Column(attribute, values, at == class_at, block, reader, classes)
            attributes[at], new = column.as_said(said[at]) if at in said else column.as_found()
            notes += column.notes
            if new is not values:
                recoded[at] = new
    whole = matrices.with_replaced(block.values, recoded)
    return replace(block, attributes=tuple(attributes), values=whole), notes


@dataclass
class _Column:
    attribute: Attribute
    values: Floats
    is_class: bool
    block: Block
    reader: Reader
    classes: Collection[str]
    notes: list[Note] = field(default_factory=list)

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        codes = self.values[~np.isnan(self.values)].astype(np.intp)
        return np.bincount(codes, minlength=len(self.attribute.labels))

    @cached_property
    def numbers(self) -> Floats:
        """The number that each label spells, or NaN."""
        return spelling.numbers(self.attribute.labels, self.reader.mark)

    @cached_property
    def words(self) -> NDArray[np.bool_]:
        """Which labels occur, and are not numbers."""
        return np.asarray(np.isnan(self.numbers) & (self.counts > 0))

    def as_said(self, kind: str) -> Typed:
        attribute, values = self.attribute, self.values
        if attribute.kind in ("numeric", "date"):
            if kind == "numeric":
                return Attribute(attribute.name, weight=attribute.weight), values
            if attribute.kind == "date":
                raise DataError(f"{shown(attribute.name)} holds dates, so it cannot be {kind}.")
            attribute, values = as_labels(attribute, values)
        elif kind == "numeric":
            return self._refused(self.words, "number") if self.words.any() else self._as_numbers()
        elif kind == "nominal" and attribute.kind == CELLS and not self.words.any():
            return self._rising()
        return replace(attribute, kind=kind), values

    def as_found(self) -> Typed:
        kind = self.attribute.kind
        if kind == "numeric" and not self.reader.declares_numbers and are_class_codes(self.values):
            return as_labels(self.attribute, self.values)
        if kind not in (CELLS, WORDS):
            return self.attribute, self.values
        if kind == WORDS and self.is_class:
            return self._as("nominal")
        if found := self._among_numbers() if self.words.any() else self._of_numbers():
            return found
        if kind == CELLS and not self.is_class and (found := self._of_other_values()):
            return found
        if not self.is_class and are_identifiers(len(self.counts), int(self.counts.sum())):
            return self._as("string")
        self._note_lookalikes(list(map(spelling.loosely, self.attribute.labels)))
        return self._as("nominal")

    def _of_numbers(self) -> Typed | None:
        if self.attribute.kind == WORDS:  # Whole numbers that a program holds as text are codes.
            return None if (self.numbers == self.numbers.round()).all() else self._as_numbers()
        if not self.is_class:  # It was kept as text because a double would change its digits.
            return self._as("string")
        are_codes = are_class_codes(recode(self.values, self.numbers))
        return self._rising() if are_codes else self._as_numbers()

    def _among_numbers(self) -> Typed | None:
        """Deal with words in a column that is mostly numbers; return None for any other."""
        labels, words, counts = self.attribute.labels, self.words, self.counts
        is_cells, first = self.attribute.kind == CELLS, int(words.argmax())
        if not self._are_most(
            np.array(list(map(spelling.is_number, labels))) if is_cells else ~words
        ):
            return None
        are_grades = len(labels) <= 10 and not (self.numbers % 1 > 0).any()
        if self.is_class:
            are_labels = are_class_codes(recode(self.values, self.numbers))
        elif is_cells:
            is_common = counts[words].min() > 1 and 10 * counts[words].sum() >= counts.sum()
            are_labels = are_grades and is_common
        else:
            are_labels = are_grades and not {"?", ""} & set(labels)
        if not are_labels or (is_cells and spelling.is_number(labels[first])):
            return self._refused(words, "number")
        name = shown(self.attribute.name)
        self._note(first, f"{shown(labels[first])} is not a number, so {name} is nominal.")
        return self._as("nominal")

    def _of_other_values(self) -> Typed | None:
        """Deal with a column that is mostly dates or amounts; return None for any other."""
        name, labels = self.attribute.name, self.attribute.labels
        moments = np.array(list(map(spelling.date, labels)), dtype=float)
        if self._are_most(~np.isnan(moments)):
            if np.isnan(moments).any():
                return self._refused(np.isnan(moments), "date")
            dated = Attribute(name, "date", date_format=dates.date_format(moments))
            return dated, recode(self.values, moments)
        for pattern, cure in _KEPT_AS_TEXT.items():
            fitting = np.array([bool(pattern.fullmatch(label)) for label in labels])
            if self._are_most(fitting):
                self._note(
                    first := int(fitting.argmax()),
                    f"{shown(labels[first])} is kept as text. To learn from {shown(name)}, {cure}, "
                    "or name it with --nominal.",
                )
                return self._as("string")
        return None

    def _are_most(self, fitting: NDArray[np.bool_]) -> bool:
        in_most_rows = 2 * self.counts[fitting].sum() >= self.counts.sum()
        return bool(
            2 * fitting.sum() > len(fitting) or (in_most_rows and self.attribute.kind == CELLS)
        )

    def _refused(self, misfits: NDArray[np.bool_], kind: str) -> Typed:
        """Note the cells that are not a number or a date, and the flag that keeps most data."""
        name, labels = self.attribute.name, self.attribute.labels
        words = [labels[code] for code in np.flatnonzero(misfits)]
        text = spelling.misfit(words[0], kind, self.reader.mark)
        text += f" {shown(name)} holds mostly {kind}s, but also {listed(words, 3)}."
        is_scattered = not self.is_class and hardly_repeat(len(labels), int(self.counts.sum()))
        is_measured = kind == "date" or (self.numbers % 1 > 0).any()
        # A word with a digit, such as 4+ or (0.75), may be a grade or a value in another form.
        has_digits = any(letter.isdigit() for letter in "".join(words))
        is_grade = has_digits and not is_measured and len(labels) <= 20
        is_rare = not has_digits or 20 * self.counts[misfits].sum() <= self.counts.sum()
        is_class_label = not self.is_class and not set(words).isdisjoint(self.classes)
        if len(words) <= _MOST_MISSING_WORDS and is_rare and not (is_grade or is_class_label):
            # The flag replaces the usual words, so it must repeat those that the file uses.
            note = Note(name, text, "missing", (*words, *sorted(self.reader.missing_words)))
        elif is_measured:
            note = Note(name, f"{text} Correct them, or name the column with --nominal.")
        else:
            note = Note(name, text, "ignore" if is_scattered else "nominal", (name,))
        self.notes.append(note._replace(place=self._place(int(misfits.argmax())), is_fault=True))
        return self._as("string" if is_scattered else "nominal")

    def _as(self, kind: str) -> Typed:
        return replace(self.attribute, kind=kind), self.values

    def _as_numbers(self) -> Typed:
        numeric = Attribute(self.attribute.name, weight=self.attribute.weight)
        return numeric, recode(self.values, self.numbers)

    def _rising(self) -> Typed:
        self._note_lookalikes(self.numbers.tolist())
        order = np.argsort(self.numbers, kind="stable")
        labels = tuple(self.attribute.labels[code] for code in order)
        rising = Attribute(self.attribute.name, "nominal", labels)
        return rising, recode(self.values, np.argsort(order).astype(np.float64))

    def _note_lookalikes(self, meanings: Sequence[object]) -> None:
        labels = self.attribute.labels
        first_with: dict[object, int] = {}
        for code, meaning in enumerate(meanings):
            if (earlier := first_with.setdefault(meaning, code)) != code:
                self._note(
                    code,
                    f"{shown(self.attribute.name)} has the labels "
                    f"{listed([labels[earlier], labels[code]])}, which count as different. If they "
                    "mean the same, spell them alike.",
                )
                return

    def _note(self, code: int, text: str) -> None:
        self.notes.append(Note(self.attribute.name, text, place=self._place(code)))

    def _place(self, code: int) -> str:
        return self.block.place(int((self.values == code).argmax()), self.reader.unit)
