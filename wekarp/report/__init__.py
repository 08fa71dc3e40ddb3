"""Results fit for publication: as text, Markdown, CSV, LaTeX or one HTML page."""

from wekarp.report.document import FORMATS, compose, format_of
from wekarp.report.formats import render
