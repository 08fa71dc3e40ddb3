"""The tables that both papers' reports have, and how figures are set beside each other."""

from collections.abc import Callable, Sequence

from wekarp.grid import Grid, fixed
from wekarp.papers.paper import Accuracy
from wekarp.papers.reproduction import Reproduction
from wekarp.report import render
from wekarp.report.sections import key


def shown(accuracy: Accuracy) -> str:
    spread = "" if accuracy.deviation is None else f"±{fixed(accuracy.deviation)}"
    return fixed(accuracy.mean) + spread


def signed(number: float, decimals: int = 2) -> str:
    text = fixed(number, decimals)
    return f"+{text}" if float(text) > 0 else text


def gap(ours: float, published: float) -> float:
    """Ours minus the paper's, as both are printed, so that a reader's subtraction agrees."""
    return round(float(fixed(ours)) - float(fixed(published)), 2)


def listed(names: Sequence[str]) -> str:
    """Return a count with the names behind it."""
    return f"{len(names)} ({', '.join(names)})" if names else "0"


def coverage(run: Reproduction) -> list[str]:
    """A warning that the figures rest on part of the paper's table, if they do."""
    done, printed = len(run.rows), len(run.paper.rows)
    if done == printed:
        return []
    return [
        f"Only {done} of the paper's {printed} rows were run. Counts, averages and conclusions "
        "cover those alone, and say little about the paper's."
    ]


def spreadsheet(run: Reproduction) -> Grid:
    """Every cell of the paper's table on a line of its own, with one value a column."""
    rows = []
    for row in run.rows:
        for column in run.paper.columns:
            theirs, ours = row.accuracies[column.label], run.accuracy(row, column.label)
            figures = [*theirs, *ours, gap(ours.mean, theirs.mean)]
            texts = ["" if figure is None else fixed(figure) for figure in figures]
            rows.append([row.name, column.printed, column.label, *texts])
    header = ["dataset", "column", "scheme", "paper", "paper sd", "ours", "ours sd", "difference"]
    return Grid(header, rows)


def data_problems(run: Reproduction) -> list[Grid]:
    """What was wrong with the data; nothing if all of it was as documented."""
    rows = [
        [file, state, remark]
        for state, remarks in (
            ("missing", run.missing),
            ("unusable", run.unusable),
            ("differs", run.altered),
            ("failed", {f.dataset: f"{f.scheme}: {f.cause}" for f in run.results.failures}),
        )
        for file, remark in remarks.items()
    ]
    title = "Data sets that were left out, or differ from those behind the documented figures"
    grid = Grid(["Data set", "State", "Remark"], rows, title=title, text_columns=3)
    return [grid] if rows else []


def compose(run: Reproduction, findings: Callable[[Reproduction], list[Grid]], form: str) -> str:
    """Return the whole report in a format of `render`'s."""
    if form == "csv":
        return render([spreadsheet(run)], form)
    grids = findings(run)
    if form == "latex":  # A path or a configuration string is too long for a line of a paper.
        return render(grids, form)
    return render([*grids, *data_problems(run), key(run.results)], form)
