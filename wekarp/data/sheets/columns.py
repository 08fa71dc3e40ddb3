"""Deciding what a column of text holds, once all of it has been seen."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from wekarp.data import dates, spelling
from wekarp.data.block import Floats, recode
from wekarp.data.labels import are_class_codes, are_identifiers
from wekarp.data.text import listed, shown
from wekarp.errors import DataError, WekarpWarning
from wekarp.jvm import Attribute

Typed = tuple[Attribute, Floats]


def not_a_number(text: str, name: str, mark: str) -> str:
    if spelling.is_number(text):
        cure = f"Its other numbers have the decimal mark {mark!r}; use one mark throughout."
    else:
        cure = (
            "Correct it, or write a missing value as ? or an empty cell; or name the word with "
            "--missing, or the column with --nominal."
        )
    return f"{shown(text)} is not a number, in the numeric column {shown(name)}. {cure}"


@dataclass(frozen=True)
class TextColumn:
    """A column as labels; `place` names the file and line of the row with some index."""

    attribute: Attribute
    codes: Floats
    mark: str
    place: Callable[[int], str]

    def typed(self, *, is_class: bool, is_nominal: bool) -> Typed:
        labels = self.attribute.labels
        counts = np.bincount(self.codes[~np.isnan(self.codes)].astype(np.intp))
        numbers = np.array([spelling.number(label, self.mark) for label in labels], dtype=float)
        if is_nominal:
            return (
                (self.attribute, self.codes) if np.isnan(numbers).any() else self._rising(numbers)
            )
        if not np.isnan(numbers).any():
            return self._of_numbers(numbers, is_class)
        if typed := self._of_values(numbers, counts, is_class):
            return typed
        if not is_class and are_identifiers(len(labels), int(counts.sum())):
            return replace(self.attribute, kind="string"), self.codes
        self._warn_of_lookalikes(list(map(spelling.loosely, labels)))
        return self.attribute, self.codes

    def _of_numbers(self, numbers: Floats, is_class: bool) -> Typed:
        values = recode(self.codes, numbers)
        if not is_class:  # It was kept as text because a double would change its digits.
            return replace(self.attribute, kind="string"), self.codes
        if not are_class_codes(values):
            return Attribute(self.attribute.name), values
        return self._rising(numbers)

    def _rising(self, numbers: Floats) -> Typed:
        labels = self.attribute.labels
        self._warn_of_lookalikes(numbers.tolist())
        order = np.argsort(numbers, kind="stable")
        rising = replace(self.attribute, labels=tuple(labels[code] for code in order))
        return rising, recode(self.codes, np.argsort(order).astype(np.float64))

    def _of_values(self, numbers: Floats, counts: np.ndarray, is_class: bool) -> Typed | None:
        """Deal with a column that is mostly numbers or dates; return None for any other."""
        name, labels = self.attribute.name, self.attribute.labels

        def are_most(fitting: np.ndarray) -> bool:
            return bool(
                2 * counts[fitting].sum() >= counts.sum() or 2 * fitting.sum() > len(labels)
            )

        if are_most(np.array(list(map(spelling.is_number, labels)))):
            words = np.isnan(numbers)
            code = int(words.argmax())
            are_grades = len(labels) <= 10 and (numbers[~words] % 1 == 0).all()
            are_common = counts[words].min() > 1 and 10 * counts[words].sum() >= counts.sum()
            are_labels = (
                are_class_codes(recode(self.codes, numbers))
                if is_class
                else are_grades and are_common
            )
            if not are_labels or spelling.is_number(labels[code]):
                raise DataError(self._at(code, not_a_number(labels[code], name, self.mark)))
            self._warn(code, f"{shown(labels[code])} is not a number, so {shown(name)} is nominal.")
            return self.attribute, self.codes
        if is_class:
            return None
        moments = np.array(list(map(spelling.date, labels)), dtype=float)
        if are_most(~np.isnan(moments)):
            if np.isnan(moments).any():
                code = int(np.isnan(moments).argmax())
                raise DataError(self._at(code, not_a_date(labels[code], name)))
            dated = Attribute(name, "date", date_format=dates.date_format(moments))
            return dated, recode(self.codes, moments)
        for pattern, cure in (
            (spelling.OTHER_DATE, "write dates as 2024-01-31"),
            (spelling.WITH_UNIT, "write numbers with no unit"),
        ):
            fitting = np.array([bool(pattern.fullmatch(label)) for label in labels])
            if are_most(fitting):
                code = int(fitting.argmax())
                kept = (
                    f"{shown(labels[code])} is kept as text. To learn from {shown(name)}, {cure}, "
                    "or name it with --nominal."
                )
                self._warn(code, kept)
                return replace(self.attribute, kind="string"), self.codes
        return None

    def _warn_of_lookalikes(self, meanings: list[str] | list[float]) -> None:
        labels = self.attribute.labels
        first_with: dict[object, int] = {}
        for code, meaning in enumerate(meanings):
            if (earlier := first_with.setdefault(meaning, code)) != code:
                self._warn(
                    code,
                    f"{shown(self.attribute.name)} has the labels "
                    f"{listed([labels[earlier], labels[code]])}, which count as different. If they "
                    "mean the same, spell them alike.",
                )
                return

    def _at(self, code: int, message: str) -> str:
        return f"{self.place(int((self.codes == code).argmax()))}: {message}"

    def _warn(self, code: int, message: str) -> None:
        warnings.warn(self._at(code, message), WekarpWarning, stacklevel=2)


def not_a_date(text: str, name: str) -> str:
    if skipped := dates.skipped_time(text):
        return skipped
    return (
        f"{shown(text)} is not a date of the form 2024-01-31 or 2024-01-31 23:59, in the date "
        f"column {shown(name)}. Correct it, or write a missing value as ? or an empty cell."
    )
