"""Lining up test rows with a training header, by column name and by label.

WEKA itself compares nothing: the same labels declared in another order score 0% without an error.
"""

import warnings
from dataclasses import replace

import numpy as np

from wekarp.data import matrices
from wekarp.data.block import Block, Floats, recode
from wekarp.data.labels import label_value
from wekarp.data.table import Table
from wekarp.data.text import listed, shown
from wekarp.errors import DataError, WekarpWarning
from wekarp.jvm import Attribute, Header

_EXAMPLES = 5


class Matcher:
    """Turns blocks of rows into tables with the training header.

    With `scored`, the rows must have the class column, and only labels that the header knows.
    Without it, the class is left missing, whatever the rows say.
    """

    def __init__(self, header: Header, source: object, *, scored: bool) -> None:
        self._header = header
        self._source = source
        self._scored = scored
        self._unseen_labels: dict[str, list[str]] = {}
        self._unseen_count: dict[str, int] = {}

    def check_names(self, names: list[str]) -> None:
        needed = self._header.attributes if self._scored else self._header.features
        present = set(names)
        if missing := [attribute.name for attribute in needed if attribute.name not in present]:
            known = {attribute.name for attribute in self._header.attributes}
            others = [name for name in names if name not in known]
            raise DataError(
                f"{self._source} lacks the column{'s' * (len(missing) > 1)} {listed(missing)} of "
                f"the training data{f', and has {listed(others)}' if others else ''}. Columns are "
                "matched by name: add or rename what is missing, or train without it (--ignore)."
            )

    def match(self, block: Block) -> Table:
        self.check_names(block.names)
        position_of = {name: position for position, name in enumerate(block.names)}
        wanted = self._header.features
        positions = [position_of[attribute.name] for attribute in wanted]
        converted, texts = {}, {}
        for column, (attribute, position) in enumerate(zip(wanted, positions, strict=True)):
            given = block.attributes[position]
            if attribute.kind == "string" and given.kind in ("nominal", "string"):
                texts[attribute.name] = replace(attribute, labels=given.labels)  # Any text will do.
            elif given.kind != attribute.kind or given.labels != attribute.labels:
                values = matrices.column(block.values, position)
                converted[column] = self._convert(values, given, attribute)
        features = matrices.with_replaced(matrices.columns(block.values, positions), converted)
        header = self._header
        if texts:
            header = replace(
                header, attributes=tuple(texts.get(a.name, a) for a in header.attributes)
            )
        if self._scored:
            positions.append(position_of[self._header.target.name])
        if infinity := block.first_infinity(self._source, positions):
            raise DataError(infinity)
        target = np.full(len(block), np.nan)
        if self._scored:
            position = position_of[self._header.target.name]
            given = block.attributes[position]
            target = self._convert(
                matrices.column(block.values, position), given, self._header.target
            )
        return Table(header, features, target, block.weights, block.sparse)

    def warn(self) -> None:
        """Report, once for all blocks, the values that were made missing."""
        for name, labels in self._unseen_labels.items():
            count = self._unseen_count[name]
            warnings.warn(
                f"{self._source}: the column {shown(name)} has labels that the training data "
                f"lacks, such as {listed(labels)}. They count as missing "
                f"({count:,} value{'s' * (count > 1)}).",
                WekarpWarning,
                stacklevel=3,
            )

    def _convert(self, values: Floats, given: Attribute, wanted: Attribute) -> Floats:
        if given.kind == "numeric" and wanted.kind == "nominal":
            label_of = {label_value(label): label for label in wanted.labels}
            if len(label_of) == len(wanted.labels) and not np.isnan(list(label_of)).any():
                # The training column was numbers too, until --nominal.
                block = Block((given,), values[:, None]).with_nominal([0])
                labels = (label_of.get(float(x), x) for x in block.attributes[0].labels)
                given = replace(block.attributes[0], labels=tuple(labels))
                values = matrices.column(block.values, 0)
        is_text = given.kind in ("nominal", "string")
        if is_text and wanted.kind == "numeric":
            numbers = recode(values, list(map(label_value, given.labels)))
            if (np.isnan(numbers) == np.isnan(values)).all():
                return numbers
        if is_text != (wanted.kind in ("nominal", "string")) and not np.isnan(values).all():
            raise DataError(
                f"{self._source}: the column {shown(wanted.name)} is {given.kind}, but "
                f"{wanted.kind} in the training data. Give it the same type in both."
            )
        if not is_text:
            return values
        code_of = {label: code for code, label in enumerate(wanted.labels)}
        result = recode(values, [code_of.get(label, np.nan) for label in given.labels])
        unseen = values[np.isnan(result) & ~np.isnan(values)].astype(np.intp)
        if len(unseen):
            self._note_unseen(
                wanted, [given.labels[code] for code in np.unique(unseen)], len(unseen)
            )
        return result

    def _note_unseen(self, attribute: Attribute, labels: list[str], count: int) -> None:
        name = attribute.name
        if name == self._header.target.name:
            raise DataError(
                f"{self._source}: the class {shown(name)} has {listed(labels)}, which the training "
                f"data does not declare (it has {listed(attribute.labels)}). Spell the labels "
                "alike, declare them in the training file, or leave those rows out."
            )
        examples = dict.fromkeys(self._unseen_labels.get(name, []) + labels)
        self._unseen_labels[name] = list(examples)[:_EXAMPLES]
        self._unseen_count[name] = self._unseen_count.get(name, 0) + count
