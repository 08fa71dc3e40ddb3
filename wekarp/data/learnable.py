"""What a table must be like for any scheme to learn from it."""

import numpy as np

from wekarp.data.labels import label_text, label_value
from wekarp.data.table import Table
from wekarp.data.text import listed
from wekarp.errors import DataError
from wekarp.jvm import Header

_FEW, _MANY = 10, 20


def check_learnable(table: Table, name: str = "", *, whole: bool = True) -> None:
    """Refuse a table that no scheme can learn from, by its name if it has one.

    A numeric class must vary in a `whole` data set, but need not in a fold or a member's rows.
    """
    if fault := _fault(table, whole):
        raise DataError(f"{name}: {fault}" if name else fault)


def refuse_text(header: Header) -> None:
    """Refuse string attributes, for a classifier that cannot use them."""
    if texts := [each for each in header.features if each.kind in ("string", "relational")]:
        flags = " ".join(f"--ignore {attribute.name!r}" for attribute in texts)
        raise DataError(
            f"{texts[0].name!r} is a {texts[0].kind} attribute, which this classifier cannot use. "
            f"Leave it out with {flags} (ignore= in Python), or declare it nominal with "
            "--nominal. To learn from "
            'its words, put a filter first: FilteredClassifier -F "StringToWordVector" -W SCHEME.'
        )


def class_doubt(table: Table) -> str | None:
    """Say so if a numeric class looks like labels, or if labels look like a quantity."""
    target = table.header.target
    distinct = np.unique(table.target[~np.isnan(table.target)])
    if table.header.is_numeric:
        if 1 < len(distinct) <= min(_FEW, len(table) / 2) and (distinct == distinct.round()).all():
            return (
                f"the class {target.name!r} is numeric, but has only the values "
                f"{listed(list(map(label_text, distinct)))}. If they are labels, give "
                f"--nominal {target.name!r} (nominal= in Python)."
            )
    elif len(distinct) > _MANY and np.isfinite(list(map(label_value, target.labels))).all():
        return (
            f"the class {target.name!r} has {len(distinct):,} different numbers, which are learnt "
            f"as labels. If they measure something, give --numeric {target.name!r} (numeric= in "
            "Python)."
        )
    return None


def _fault(table: Table, whole: bool) -> str | None:
    target, known = table.header.target, table.target[~np.isnan(table.target)]
    another = "Choose another column with --class (target= in Python)"
    if target.kind not in ("nominal", "numeric"):
        return (
            f"The class, {target.name!r}, is a {target.kind}, but it must be labels or numbers. "
            f"{another}, or give {'--numeric' if target.kind == 'date' else '--nominal'} "
            f"{target.name!r}."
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
