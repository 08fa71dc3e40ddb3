"""Reading a result buffer saved from the Explorer's Classify tab."""

import math
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from wekarp.errors import DataError

RUN_HEADING = "=== Run information ==="
COMMAND_LINE_HEADING = re.compile(
    r"^=== (Error on (?:training|test) (?:data|split)|(?:Stratified c|C)ross-validation) ===$",
    re.MULTILINE,
)
SUMMARY, BY_CLASS, MATRIX = "Summary", "Detailed accuracy by class", "Confusion matrix"
WEIGHTED = "Weighted Avg."

# Java prints decimal commas in many locales, and each locale's own signs for minus and infinity.
NUMBER = r"(?:[-−]?(?:\d+(?:[.,]\d+)?|Infinity|∞)|\?|NaN)"
_SUMMARY_LINE = re.compile(
    rf"(\D+?|.*?(?:order 0|level\))) +({NUMBER})(?: *(%|bits))?(?: +({NUMBER}) *(%|bits/instance))?"
)
_CLASS_COLUMN = re.compile(r"(?:TP|FP) Rate|(?:ROC|PRC) Area|\S+")
_HEADING = re.compile(r"^=== (.+?) ===$", re.MULTILINE)
_ROUNDING = 0.00006  # The summary has four decimals.


class Place(NamedTuple):
    """Where a figure stands. A row of a table is a class's index, or a name."""

    section: str
    row: int | str
    column: int | str = ""


@dataclass
class Statistics:
    """The figures as they were printed, but with decimal points, and the class labels."""

    figures: dict[Place, str] = field(default_factory=dict)
    labels: list[str] = field(default_factory=list)

    @property
    def is_numeric(self) -> bool:
        """Whether the class is a number."""
        return Place(SUMMARY, "Correlation coefficient") in self.figures

    def baseline_error(self) -> tuple[float, float] | None:
        """Return bounds on the RMSE of predicting the training mean, if the figures give it."""
        error = self.figures.get(Place(SUMMARY, "Root mean squared error"), "?")
        percent = self.figures.get(Place(SUMMARY, "Root relative squared error", "%"), "?")
        if "?" in (error, percent) or Place(SUMMARY, "UnClassified Instances") in self.figures:
            return None
        if not _ROUNDING < float(percent) < math.inf:
            return None
        return (
            100 * (float(error) - _ROUNDING) / (float(percent) + _ROUNDING),
            100 * (float(error) + _ROUNDING) / (float(percent) - _ROUNDING),
        )

    def class_totals(self) -> list[float] | None:
        """Return the test rows' weight in each class, if the confusion matrix accounts for all."""
        cells = {place: text for place, text in self.figures.items() if place.section == MATRIX}
        if not cells or Place(SUMMARY, "UnClassified Instances") in self.figures:
            return None
        totals = [0.0] * len(self.labels)
        for place, text in cells.items():
            totals[int(place.row)] += float(text.replace("?", "nan"))
        return totals


@dataclass(frozen=True)
class SavedRun:
    """One press of Start. `attributes` is empty where the Explorer does not list them."""

    scheme: str
    relation: str
    rows: int
    width: int
    attributes: tuple[str, ...]
    mode: str
    statistics: Statistics
    predictions: str
    reevaluated: bool
    costs: str = ""

    @property
    def folds(self) -> int | None:
        found = re.fullmatch(r"(\d+)-fold cross-validation", self.mode)
        return int(found[1]) if found else None

    @property
    def split(self) -> float | None:
        found = re.fullmatch(r"split (\d+(?:[.,]\d+)?) ?% train, remainder test", self.mode)
        return float(found[1].replace(",", ".")) if found else None

    @property
    def tests_on_training_data(self) -> bool:
        return self.mode == "evaluate on training data"

    @property
    def has_test_set(self) -> bool:
        return self.mode.startswith("user supplied test set")


def run_texts(text: str) -> list[str]:
    """Return the text of each run. Saving onto an existing file appends to it."""
    return _tidy(text).split(RUN_HEADING)[1:]


def _tidy(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.replace("\xa0", " ").expandtabs().split("\n"))


def read_run(text: str) -> SavedRun:
    """Read one of `run_texts`."""
    own, reevaluated, _ = text.partition("=== Re-evaluation on test set ===")
    head = _HEADING.split(own, maxsplit=1)[0]
    if re.search("^Evaluator:", head, re.MULTILINE):
        raise DataError(
            "it comes from the Select attributes tab, and verify checks the Classify tab. "
            "wekarp rank lists features by the same evaluators."
        )
    scheme = _field(head, "Scheme", r"\S.*")
    if "=== Summary ===" not in own:
        raise DataError(
            f"the run of {scheme.split()[0]} has no summary. It was stopped, was cut short in "
            "saving, or does not come from the Classify tab."
        )
    before, _, after = own.rpartition("=== Summary ===")
    listing = re.search(r"^Attributes:.*\n((?: .*\n)*)", head, re.MULTILINE)
    names = [line.strip() for line in listing[1].splitlines()] if listing else []
    predictions = re.search(r"^=== Predictions on .*", before, re.MULTILINE | re.DOTALL)
    return SavedRun(
        scheme=scheme,
        relation=_field(head, "Relation", ".*"),
        rows=int(_field(head, "Instances", r"\d{1,10}")),
        width=int(_field(head, "Attributes", r"\d{1,10}")),
        attributes=() if names == ["[list of attributes omitted]"] else tuple(names),
        mode=_field(head, "Test mode", ".*"),
        statistics=read_statistics(f"=== Summary ==={after}"),
        predictions=predictions[0] if predictions else "",
        reevaluated=bool(reevaluated),
        costs=_costs(head),
    )


def command_line_runs(text: str, scheme: str, folds: int, split: float | None) -> list[SavedRun]:
    """Read what WEKA's command line printed, which names neither its scheme nor its data."""
    modes = {
        "Error on training data": "evaluate on training data",
        "Stratified cross-validation": f"{folds}-fold cross-validation",
        "Cross-validation": f"{folds}-fold cross-validation",
        "Error on test data": "user supplied test set",
        "Error on test split": f"split {split}% train, remainder test",
    }
    head, *parts = COMMAND_LINE_HEADING.split(_tidy(text))
    runs = []
    for title, body in zip(parts[::2], parts[1::2], strict=True):
        if title == "Error on test split" and split is None:
            raise DataError("WEKA's command line does not print its split. Give it with --split.")
        if title in modes:
            figures = re.sub("(?m)^Time taken.*", "", body.removeprefix("\n=== Summary ==="))
            statistics = read_statistics(f"=== Summary ==={figures}")
            runs.append(
                SavedRun(scheme, "", 0, 0, (), modes[title], statistics, "", False, _costs(head))
            )
    return runs


def _costs(head: str) -> str:
    found = re.search(
        rf"(?i)Evaluation cost matrix(?::| ===)\n+((?:(?: *{NUMBER}(?= |\n))+\n)+)", head
    )
    return f"[{plain_number(found[1]).strip().replace(chr(10), ';')}]" if found else ""


def _field(head: str, title: str, pattern: str) -> str:
    if not (found := re.search(rf"^{title}: *({pattern})$", head, re.MULTILINE)):
        raise DataError(f"its run information has no readable line {title + ':'!r}.")
    return found[1]


def read_statistics(text: str) -> Statistics:
    """Read WEKA's text from the summary on."""
    _, *parts = _HEADING.split(text)
    sections = {
        title: [line for line in body.split("\n") if line.strip()]
        for title, body in zip(parts[::2], parts[1::2], strict=True)
    }
    statistics = Statistics()
    _read_summary(sections.get("Summary", []), statistics)
    if not statistics.figures:
        raise DataError("its summary has no figures. The file may be cut short.")
    if (lines := sections.get("Detailed Accuracy By Class")) is not None:
        _read_by_class(lines, statistics, len(sections.get("Confusion Matrix", [])[1:]))
    if (lines := sections.get("Confusion Matrix")) is not None:
        _read_matrix(lines, statistics)
    return statistics


def _read_summary(lines: list[str], statistics: Statistics) -> None:
    for line in lines:
        if found := _SUMMARY_LINE.fullmatch(line.rstrip()):
            name, *values = found.groups()
            for value, unit in zip(values[::2], values[1::2], strict=True):
                if value:
                    place = Place(SUMMARY, " ".join(name.split()), unit or "")
                    statistics.figures[place] = plain_number(value)
        elif Place(SUMMARY, "Total Number of Instances") not in statistics.figures:
            raise DataError(f"this line of its summary cannot be read: {line.strip()!r}.")


def _read_by_class(lines: list[str], statistics: Statistics, classes: int) -> None:
    columns = _CLASS_COLUMN.findall("".join(lines[:1]))[:-1]
    row = re.compile(rf"({re.escape(WEIGHTED)})?((?: *{NUMBER}(?= |$)){{{len(columns)}}}) *(.*)")
    for index, line in enumerate(lines[1:]):
        if not (found := row.fullmatch(line)):
            break
        weighted, values, label = found.groups()
        for column, value in zip(columns, values.split(), strict=True):
            statistics.figures[Place(BY_CLASS, weighted or index, column)] = plain_number(value)
        if weighted:
            return
        statistics.labels.append(label.strip())
    # Before 3.6 there were no weighted averages, and no MCC either.
    if "MCC" in columns or not 0 < len(statistics.labels) == len(lines) - 1 <= classes:
        raise DataError("its accuracy by class is damaged or cut short.")


def _read_matrix(lines: list[str], statistics: Statistics) -> None:
    size = len("".join(lines[:1]).partition("<--")[0].split())
    rows = [line.partition(" | ") for line in lines[1 : size + 1]]
    cells = [row[0].split() for row in rows]
    is_whole = size and len(rows) == size and all(len(row) == size for row in cells)
    if not is_whole or not all(re.fullmatch(NUMBER, cell) for row in cells for cell in row):
        raise DataError("its confusion matrix is damaged or cut short.")
    statistics.labels = [row[2].partition("=")[2].strip() for row in rows]
    for actual, row in enumerate(cells):
        for predicted, cell in enumerate(row):
            statistics.figures[Place(MATRIX, actual, predicted)] = plain_number(cell)


def plain_number(text: str) -> str:
    """Return a printed number as WEKA prints it in English."""
    return text.replace(",", ".").replace("−", "-").replace("∞", "Infinity").replace("NaN", "?")


def outline(name: str) -> str:
    """Return the part of a name that is the same in any encoding, as a buffer states none."""
    return re.sub(r"[^\x20-\x3e\x40-\x7e]+", "?", name.strip())
