"""Columns that a scheme can learn from, but that make its score misleading."""

import re
from collections.abc import Container

import numpy as np
from numpy.typing import NDArray

from wekarp.data import matrices
from wekarp.data.block import Floats
from wekarp.data.labels import hardly_repeat
from wekarp.data.notes import Note
from wekarp.data.table import Table
from wekarp.data.text import shown
from wekarp.jvm import Attribute, Header

_ID_NAME = re.compile(r"(?i:(^|[\W_])id($|[\W_]))|[a-z]I[dD]$")
_FEWEST_ROWS, _MOST_ROWS, _SAMPLE_VALUES = 20, 5000, 1 << 19
_WORDS_IN_PROSE = 6


def find_traps(table: Table, skipped: Container[str]) -> list[Note]:
    """Return a note for each id, label for most rows and column that gives the class away.

    A sample of the rows is searched, so that the time does not grow with their number.
    """
    features, known = table.header.features, np.flatnonzero(np.isfinite(table.target))
    if len(known) < _FEWEST_ROWS or len(features) < 2:
        return []
    size = np.clip(_SAMPLE_VALUES // len(features), 200, _MOST_ROWS)
    rows = np.random.default_rng(0).permutation(known)[:size]
    sample, columns = table.matrix[rows], np.arange(len(features))
    if table.is_sparse:  # Nearly all of its columns are too empty to be any of these.
        columns = np.flatnonzero(20 * np.bincount(sample.nonzero()[1]) > len(rows))
    values = matrices.dense(matrices.columns(sample, columns))
    order = np.argsort(values, axis=0, kind="stable")
    rising = np.take_along_axis(values, order, axis=0)
    changes = rising[1:] > rising[:-1]
    are_labels = np.array([features[at].kind == "nominal" for at in columns], bool)
    telling = _give_away(
        table.target[rows][order], ~(changes & are_labels), table.header.is_numeric
    )
    are_whole = ((rising == rising.round()) | np.isnan(rising)).all(axis=0)
    are_varied = are_whole & (2 * changes.sum(axis=0) + 2 > (~np.isnan(rising)).sum(axis=0))
    notes = []
    for at, is_telling, is_varied in zip(columns.tolist(), telling, are_varied, strict=True):
        feature = features[at]
        if not (is_telling or is_varied) or feature.name in skipped or feature.kind == "string":
            continue
        text = _as_identifier(feature, matrices.column(table.matrix, at)) if is_varied else None
        if is_telling and not text:
            text = "gives the class away alone. Is it known before the class is?"
        if text:
            notes.append(_ignoring(feature, text))
    return notes if len(notes) < len(features) else []


def text_notes(header: Header, skipped: Container[str]) -> list[Note]:
    """Return a note for each string attribute that holds names or codes, rather than prose."""
    return [
        _ignoring(each, f"is text, such as {shown(each.labels[0])}, which most schemes cannot use.")
        for each in header.features
        if each.kind == "string" and each.name not in skipped and len(header.features) > 1
        if (some := each.labels[:200]) and len(" ".join(some).split()) < _WORDS_IN_PROSE * len(some)
    ]


def _ignoring(feature: Attribute, text: str) -> Note:
    return Note(feature.name, f"{shown(feature.name)} {text}", "ignore", (feature.name,))


def _as_identifier(feature: Attribute, column: Floats) -> str | None:
    """Describe a column of labels or whole numbers that only tells the rows apart."""
    present = column[~np.isnan(column)]
    distinct = len(np.unique(present))
    if not hardly_repeat(distinct, len(present)) or feature.kind == "date":
        return None
    if feature.kind == "nominal":
        return f"has a label for most rows: {distinct:,} among {len(present):,} values."
    steps = np.diff(present)
    is_counter = np.ptp(present) < 2 * distinct or (steps > 0).all() or (steps < 0).all()
    if (is_counter and distinct == len(column)) or _ID_NAME.search(feature.name):
        return "looks like an id or a row number."
    return None


def _give_away(targets: Floats, are_near: NDArray[np.bool_], is_numeric: bool) -> NDArray[np.bool_]:
    """Tell for each feature whether rows that are neighbours in it have the same class.

    Each column of `targets` is the class in the order of one feature. It is compared with what a
    random order would give. Rows with different labels of a feature are not `are_near`.
    """
    pairs, steps = are_near.sum(axis=0), np.diff(targets, axis=0)
    if is_numeric:
        by_chance = 2 * targets[:, :1].var() * pairs if targets.size else pairs
        return np.asarray((pairs >= 30) & ((steps**2 * are_near).sum(axis=0) < 0.01 * by_chance))
    shares = np.unique(targets[:, :1], return_counts=True)[1] / len(targets)
    by_chance = pairs * (1 - (shares**2).sum())
    # Along a number, the class must change once for each class after the first.
    surprises = ((steps != 0) & are_near).sum(axis=0) - are_near.all(axis=0) * (len(shares) - 1)
    is_telling = (by_chance >= 15 + len(shares)) & (surprises <= 0.02 * by_chance)
    return np.asarray(is_telling)
