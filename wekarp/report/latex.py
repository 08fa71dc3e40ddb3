"""A table as a LaTeX float with booktabs rules."""

import math
import re
import unicodedata
import warnings

from wekarp.errors import WekarpWarning
from wekarp.grid import Cell, Grid, one_line

PREAMBLE = (
    r"% Needs \usepackage{booktabs}. With \usepackage{graphicx}, a wide table shrinks to fit."
)

_ROWS_A_PAGE = 32
_GREEK = {
    letter: "$\\" + unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda") + "$"
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_ESCAPES = str.maketrans(
    {
        **{special: f"\\{special}" for special in "#$%&_{}"},
        # After a row's \\, a bracket or a star would be taken as an argument.
        **{bracket: f"{{{bracket}}}" for bracket in "[]*"},
        **_GREEK,
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "±": r"$\pm$",
        "−": "$-$",
    }
)
_BEYOND_PDFLATEX = re.compile(r"[^\x00-\u017f–—‘’“”…€]")  # noqa: RUF001
_NEGATIVE_NUMBER = re.compile(r"^-(?=\d)")


def latex(grid: Grid, label: str) -> str:
    """Return a table. A long one is several floats under one number, which needs no package."""
    header, body, footer = grid.sections()
    marked = [width > 0 for width in grid.mark_widths()]
    # Marks have a column of their own, so that the figures stay aligned.
    columns = "".join(
        ("l" if column < grid.text_columns else "r") + (r"@{\,}l" if has_marks else "")
        for column, has_marks in enumerate(marked)
    )
    pages = math.ceil(len(body) / _ROWS_A_PAGE) or 1
    step, lines = math.ceil(len(body) / pages), []
    for page in range(pages):
        is_last = page == pages - 1
        lines += [r"\begin{table}[htbp]", r"\centering"]
        if grid.title and page:
            lines.append(
                rf"\addtocounter{{table}}{{-1}}\caption[]{{{_text(grid.title)} (continued)}}"
            )
        elif grid.title:
            lines += [rf"\caption{{{_text(grid.title)}}}", rf"\label{{tab:{label}}}"]
        lines += [
            r"\smallskip",
            r"\providecommand{\resizebox}[3]{#3}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{columns}}}",
        ]
        parts = header, body[page * step : (page + 1) * step], footer if is_last else []
        for rule, rows in zip((r"\toprule", r"\midrule", r"\midrule"), parts, strict=True):
            if rows:
                lines.append(rule)
                lines += [" & ".join(map(_cell, row, marked)) + r" \\" for row in rows]
        lines += [r"\bottomrule", r"\end{tabular}}"]
        if grid.notes and is_last:
            lines.append(r"\par\smallskip\footnotesize\raggedright")
            lines += [rf"{_text(note)}\par" for note in grid.notes]
        lines.append(r"\end{table}")
    table = "\n".join(lines)
    if _BEYOND_PDFLATEX.search(table):
        warnings.warn(
            "Some names have letters that pdflatex lacks. Use lualatex or xelatex, with a font "
            "that has them.",
            WekarpWarning,
            stacklevel=1,
        )
    return table


def _cell(cell: Cell, has_marks: bool) -> str:
    text = _text(_NEGATIVE_NUMBER.sub("−", cell.text))
    if cell.bold:
        text = rf"\textbf{{{text}}}"
    return f"{text} & {_text(cell.mark)}" if has_marks else text


def _text(text: str) -> str:
    escaped = unicodedata.normalize("NFC", one_line(text)).translate(_ESCAPES)
    return re.sub("-(?=-)", "-{}", escaped)  # WEKA's -- is not a dash.
