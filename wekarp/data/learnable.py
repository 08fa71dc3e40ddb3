"""What a table must be like for any scheme to learn from it."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from wekarp.data.labels import label_text, label_value
from wekarp.data.notes import Note, flag
from wekarp.data.table import Table
from wekarp.data.text import listed, shown
from wekarp.errors import DataError
from wekarp.jvm import Header

_FEW, _MANY = 10, 20
_PAIR = re.compile(r"\d+:[-+.\deE]+")


def check_learnable(table: Table, name: str = "", *, whole: bool = True) -> None:
    """Refuse a table that no scheme can learn from, by its name if it has one.

    A numeric class must vary in a `whole` data set, but need not in a fold or a member's rows.
    """
    if fault := _fault(table, whole):
        raise DataError(f"{name}: {fault}" if name else fault)


def refuse_text(header: Header, traps: Sequence[Note] = ()) -> None:
    """Refuse string attributes, for a scheme that cannot use them. The flags settle `traps` too."""
    if texts := [each.name for each in header.features if each.kind in ("string", "relational")]:
        settling = [flag("ignore", name) for name in (*texts, *(trap.column for trap in traps))]
        raise DataError(
            f"{listed(texts)}: this scheme cannot use a string attribute. To learn from its words, "
            'put a filter first: FilteredClassifier -F "StringToWordVector -P w_" -W SCHEME. If '
            "it holds labels, name it with --nominal. To go on without it"
            f"{' and the traps' * bool(traps)}, add (in Python, as keywords): {' '.join(settling)}"
        )


def class_doubt(table: Table, path: Path | None, is_said: bool, is_guessed: bool) -> str | None:
    """Say why the class is hard to believe, if it is.

    Its kind `is_said` by the user, `is_guessed` from its values, or else is declared by its source.
    """
    target, known = table.header.target, table.target[~np.isnan(table.target)]
    distinct, name = np.unique(known), f"the class {shown(target.name)}"
    as_labels = f"If they are labels, give {flag('nominal', target.name)} (nominal= in Python)."
    as_numbers = (
        f"If they measure something, give {flag('numeric', target.name)} (numeric= in Python)."
    )
    if table.header.is_numeric:
        if (
            len(known) > 3
            and known[-1] > 0 <= known.min()
            and np.isclose(known[:-1].sum(), known[-1])
        ):
            return f"{name} ends in the sum of its other rows. If that row is a total, remove it."
        if is_said or len(distinct) < 2 or (distinct != distinct.round()).any():
            return None
        if len(distinct) <= min(_FEW, len(known) / 2):
            values = listed(list(map(label_text, distinct)))
            return f"{name} is numeric, but has only the values {values}. {as_labels}"
        guess = f"{name} has whole numbers that hardly repeat, so it is taken to be numeric."
        return f"{guess} {as_numbers} {as_labels}" if is_guessed else None
    are_numbers = np.isfinite(list(map(label_value, target.labels))).all()
    if target.kind == "nominal" and len(known) >= _FEW and 2 * len(distinct) > len(known) + 2:
        cure = "If another column is the class, name it with --class; check --delimiter too."
        if are_numbers:
            cure = f"{as_numbers} {cure}"
        elif path and path.suffix == ".data":
            cure = f"If the file is in C4.5's form, give {path.with_suffix('.names')}. {cure}"
        return (
            f"{name} has {len(distinct):,} labels in {len(known):,} rows, such as "
            f"{listed([target.labels[int(code)] for code in distinct[:3]])}, so little can be "
            f"learnt. {cure}"
        )
    if is_said or not is_guessed:
        return None
    if are_numbers and len(distinct) > _MANY:
        return (
            f"{name} has {len(distinct):,} different numbers, which count as labels. {as_numbers}"
        )
    others = table.header.attributes[1:]
    if others and all(each.labels and _PAIR.fullmatch(each.labels[0]) for each in others):
        return (
            f"{name} has labels such as {shown(others[-1].labels[0])}, as do the other columns. If "
            "these are pairs of an index and a value, end the file's name in .libsvm."
        )
    return None


def _fault(table: Table, whole: bool) -> str | None:
    target, known = table.header.target, table.target[~np.isnan(table.target)]
    another = "Choose another column with --class (target= in Python)"
    if target.kind not in ("nominal", "numeric"):
        cure = flag("numeric" if target.kind == "date" else "nominal", target.name)
        return (
            f"The class, {target.name!r}, is a {target.kind}, but it must be labels or numbers. "
            f"{another}, or give {cure}."
        )
    if not table.header.features:
        return f"{table.header.relation!r} has a class but no features to learn from."
    if not len(known):
        return (
            f"{table.header.relation!r} has no rows with a class to learn from: {target.name!r} is "
            f"always missing. {another}."
        )
    if not table.header.is_numeric:
        if len(target.labels) < 2:
            return (
                f"{target.name!r} has only one class, {target.labels[0]!r}, so there is nothing to "
                f"learn. {another}."
            )
    elif np.isinf(known).any():
        return (
            f"The class, {target.name!r}, is infinite in row {np.isinf(table.target).argmax() + 1}."
            " Replace it with a number or a missing value."
        )
    elif whole and known.min() == known.max():
        return (
            f"The class, {target.name!r}, is constant: it is {label_text(known[0])} in every row, "
            f"so there is nothing to learn. {another}."
        )
    return None
