"""Results fit for publication: as text, Markdown, CSV, LaTeX or one HTML page."""

from wekarp.report._compose import FORMATS, compose, format_of
from wekarp.report._formats import render

__all__ = ["FORMATS", "compose", "format_of", "render"]
