"""The report as one HTML page, with no script and nothing to fetch."""

import base64
import warnings
from collections.abc import Sequence

import jinja2

from wekarp.errors import DataError
from wekarp.grid import Grid
from wekarp.plots.style import as_svg
from wekarp.report import sections
from wekarp.report.figures import Plot, plan
from wekarp.results import Results
from wekarp.results.analysis import Analysis
from wekarp.splits.protocol import Protocol
from wekarp.version import __version__


def page(results: Results, analysis: Analysis, tables: Sequence[Grid]) -> str:
    """Return the page. The first table is the main one; the rest fold away under it."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("wekarp.report", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return templates.get_template("page.html.jinja").render(
        measure=analysis.title,
        analysis=analysis,
        protocol=Protocol.of_recipe(results.recipe),
        tables=tables,
        across=sections.across_datasets(results, analysis),
        figures={name: list(map(_image, group)) for name, group in plan(results, analysis).items()},
        recipe=[sections.key(results), *sections.data_files(results)],
        version=__version__,
    )


def _image(plot: Plot) -> dict[str, str]:
    try:
        with warnings.catch_warnings():
            # The browser draws the text, with fonts of its own.
            warnings.filterwarnings("ignore", "Glyph .* missing")
            svg = as_svg(plot.draw())
    except DataError as reason:
        return {"source": "", "text": str(reason)}
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode('ascii')}"
    return {"source": source, "text": plot.description}
