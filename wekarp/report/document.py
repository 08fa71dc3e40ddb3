"""Which tables go into a report in each format."""

from pathlib import Path

from wekarp.errors import WekarpError
from wekarp.report import sections
from wekarp.report.formats import render
from wekarp.results import Results
from wekarp.results.analysis import Analysis

FORMATS = {
    "text": (".txt",),
    "markdown": (".md", ".markdown"),
    "csv": (".csv",),
    "latex": (".tex",),
    "html": (".html", ".htm"),
}


def format_of(output: Path | None) -> str:
    """Return the format that a file's suffix asks for; text when there is no file or no suffix."""
    if output is None or not output.suffix:
        return "text"
    for form, suffixes in FORMATS.items():
        if output.suffix.lower() in suffixes:
            return form
    known = ", ".join(suffixes[0] for suffixes in FORMATS.values())
    raise WekarpError(
        f"No format goes with the name {output.name}. End it in one of {known}, or give --format."
    )


def compose(
    results: Results,
    analysis: Analysis,
    form: str,
    *,
    decimals: int | None = None,
    intervals: bool = False,
) -> str:
    """Return the whole report on an analysis of the results, in one of `FORMATS`."""
    if form == "csv":
        if intervals:
            raise WekarpError("A CSV file holds one table. For the intervals, use another format.")
        return render([sections.spreadsheet(analysis, decimals)], form)
    tables = [analysis.grid(decimals), *sections.evidence(analysis)]
    if intervals:
        tables.append(sections.intervals(results, analysis))
    if form == "html":
        from wekarp.report.page import page  # Only this format has to wait for matplotlib.

        return page(results, analysis, tables)
    tables += sections.across_datasets(results, analysis)
    if form != "latex":  # A configuration string is too long for a line of a paper.
        tables.append(sections.key(results))
    return render(tables, form)
