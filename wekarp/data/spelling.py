"""How people spell numbers, dates and missing values in the cells of a table."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime

import numpy as np

from wekarp.data import dates
from wekarp.data.block import Floats
from wekarp.data.text import shown

MISSING = frozenset(["", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"])

_SPACES = " \u00a0\u202f'\u2019"
_ISO_DATE = re.compile(r"\d{4}[-/]\d\d[-/]\d\d([T ]\d\d:\d\d.*)?")
_INFINITY = re.compile(r"[+-]?inf(inity)?", re.IGNORECASE)
_FORMULA_GUARD = re.compile(r"^'(?='*[=+\-@].)")

OTHER_DATE = re.compile(
    r"(\d\d?([./-])\w{1,3}\2(\d\d){1,2}|\d{4}([./-])\d\d?\4\d\d?"
    r"|(\d\d? [A-Z][a-z]{2,8}|[A-Z][a-z]{2,8} \d\d?,) \d{4})([T ,].*)?"
)
WITH_UNIT = re.compile(r"[-+(]?([$€£¥]\s?-?[\d.,\s]+\)?|[\d.,\s]+[$€£¥%]\)?)")


def _number_pattern(mark: str) -> re.Pattern[str]:
    group = "[" + ".,".replace(mark, "") + _SPACES + "]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+)"
    return re.compile(
        rf"[+\-\u2212]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?", re.ASCII
    )


_NUMBER = {mark: _number_pattern(mark) for mark in ".,"}
_TO_PLAIN = {
    mark: str.maketrans(f"{mark}\u2212", ".-", ".,".replace(mark, "") + _SPACES) for mark in ".,"
}


def cleaned(cell: str) -> str:
    """Drop what a spreadsheet does not show: stray spaces, and how an accent or a space is coded.

    The apostrophe that keeps it from seeing a formula goes too.
    """
    text = cell.strip()
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\u00a0", " ")
    return _FORMULA_GUARD.sub("", text) if text[:1] == "'" else text


def guarded(text: str) -> str:
    """Double an apostrophe that belongs to the text, where `cleaned` would drop it."""
    return _FORMULA_GUARD.sub("''", text)


def loosely(text: str) -> str:
    """Return a name or label in a form that ignores case, width and a final full stop."""
    return unicodedata.normalize("NFKC", cleaned(text)).casefold().removesuffix(".")


def meaning(label: str) -> str | float:
    """Return a label in a form that ignores how a number or a truth value is spelt."""
    text = cleaned(label)
    if (value := number(text)) is not None:
        return value
    return text.lower() if text.lower() in ("true", "false") else text.removesuffix(".")


def trained_names(names: Sequence[str], trained: Sequence[str]) -> list[str]:
    """Respell the names that differ from the training data's only in case, spaces or width."""
    known = set(trained)
    absent = {loosely(name): name for name in sorted(known.difference(names))}
    return [
        absent.pop(loosely(name), name) if absent and name not in known else name for name in names
    ]


def trained_codes(labels: Sequence[str], trained: Sequence[str]) -> list[float]:
    """Return each label's place among the training labels, or NaN if none of them means it."""
    exact = {label: code for code, label in enumerate(trained)}
    codes = [exact.get(label, np.nan) for label in labels]
    for reduced in cleaned, meaning:
        if np.isnan(codes).any():
            meanings = list(map(reduced, trained))
            counts = Counter(meanings)
            unique = {each: code for code, each in enumerate(meanings) if counts[each] == 1}
            codes = [
                unique.get(reduced(label), np.nan) if np.isnan(code) else code
                for label, code in zip(labels, codes, strict=True)
            ]
    return codes


def is_number(text: str) -> bool:
    """Tell whether text is a number with either decimal mark."""
    return any(pattern.fullmatch(text) for pattern in _NUMBER.values())


def number(text: str, mark: str = ".") -> float | None:
    if _NUMBER[mark].fullmatch(text):
        return float(text.translate(_TO_PLAIN[mark]))
    return float(text) if _INFINITY.fullmatch(text) else None


def numbers(labels: Sequence[str], mark: str) -> Floats:
    """Return the number that each label spells, or NaN."""
    plain = plain_numbers(labels, mark)
    return np.array([number(x.strip(), mark) for x in labels], float) if plain is None else plain


def misfit(text: str, kind: str, mark: str) -> str:
    """Say that a text is not a "number", or not a "date"."""
    if kind == "date":
        form = "is not a date of the form 2024-01-31 or 2024-01-31 23:59."
        return dates.skipped_time(text) or f"{shown(text)} {form}"
    other_mark = f" with the others' decimal mark, {mark!r}; use one mark throughout"
    return f"{shown(text)} is not a number{other_mark * is_number(text)}."


def plain_numbers(cells: Sequence[str], mark: str) -> Floats | None:
    """Convert a column in one step, or return None if its cells need a closer look."""
    text = "\0".join(cells)
    if "_" in text or not text.isascii() or (mark == "," and "." in text):
        return None
    with suppress(ValueError):
        if mark == ",":
            cells = text.replace(",", ".").split("\0", len(cells) - 1)
        return np.array(cells, dtype=np.float64)
    return None


def date(text: str) -> float | None:
    if _ISO_DATE.fullmatch(text):
        with suppress(ValueError, OverflowError, OSError):
            return dates.to_milliseconds(datetime.fromisoformat(text.replace("/", "-")))
    return None


def decimal_evidence(cells: Iterable[str]) -> tuple[str | None, list[str]]:
    """Return the decimal mark that most of these cells show, and those that fit either mark."""
    votes, either = {".": 0, ",": 0}, []
    for cell in cells:
        if "." in cell or "," in cell:
            fitting = [mark for mark in ".," if _NUMBER[mark].fullmatch(cell.strip())]
            if len(fitting) == 2:
                either.append(cell)
            elif fitting:
                votes[fitting[0]] += 1
                if votes[fitting[0]] > 2000:
                    break
    return (max(votes, key=votes.__getitem__) if any(votes.values()) else None), either
