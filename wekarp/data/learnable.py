"""What a table must be like for any classifier to learn from it."""

import numpy as np

from wekarp.data.table import Table
from wekarp.errors import DataError
from wekarp.jvm import Header


def check_learnable(table: Table, name: str = "") -> None:
    """Refuse a table that no classifier can learn from, by its name if it has one."""
    if fault := _fault(table):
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


def _fault(table: Table) -> str | None:
    target = table.header.target
    if target.kind != "nominal":
        return (
            f"The class, {target.name!r}, is {target.kind}, but classifiers need a nominal "
            "one. Choose another column with --class (target= in Python), or declare its "
            f"values as labels: --nominal {target.name!r} (nominal= in Python), @attribute NAME "
            "{0,1} in ARFF, .astype('category') in pandas."
        )
    if not table.header.features:
        return f"{table.header.relation!r} has a class but no features to learn from."
    if np.isnan(table.target).all():
        return f"{table.header.relation!r} has no rows with a class to learn from."
    if len(target.labels) < 2:
        return (
            f"{target.name!r} has only one class, {target.labels[0]!r}, so there is nothing to "
            "learn. Choose another column with --class (target= in Python)."
        )
    return None
