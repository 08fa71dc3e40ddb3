"""The figures of a report, for its page and as files."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from matplotlib.axes import Axes

from wekarp import plots
from wekarp.errors import DataError, WekarpWarning
from wekarp.plots.ranks import diagram_size
from wekarp.plots.scatter import PAIR_SIZE, TIME_SIZE, draw_pair
from wekarp.plots.style import Size, detached_axes, save_figure
from wekarp.results import Results
from wekarp.results.analysis import Analysis
from wekarp.results.measures import in_words


@dataclass(frozen=True)
class Plot:
    """A figure that has not been drawn yet. Drawing raises DataError if the results forbid it."""

    stem: str
    description: str
    size: Size
    painter: Callable[..., Axes]

    def draw(self) -> Axes:
        return self.painter(ax=detached_axes(self.size))


def plan(results: Results, analysis: Analysis) -> dict[str, list[Plot]]:
    """Return the plots under "ranks", "pairs" and "time"."""
    ranks = Plot(
        "critical-difference",
        "Critical-difference diagram",
        diagram_size(results),
        partial(plots.critical_difference, results, analysis.metric, alpha=analysis.alpha),
    )
    pairs = [
        Plot(
            f"pair-{number}-" + re.sub(r"\W+", "-", scheme)[:40].strip("-"),
            f"{scheme} against {analysis.base}",
            PAIR_SIZE,
            partial(draw_pair, analysis, scheme),
        )
        for number, scheme in enumerate(analysis.schemes[1:], start=1)
    ]
    time = Plot(
        "time",
        f"{in_words(analysis.metric)} against time",
        TIME_SIZE,
        partial(plots.accuracy_against_time, results, analysis.metric),
    )
    return {"ranks": [ranks], "pairs": pairs, "time": [time]}


def save_figures(results: Results, analysis: Analysis, folder: Path) -> None:
    """Write each figure as a PDF, and warn of those that cannot be drawn."""
    folder.mkdir(parents=True, exist_ok=True)
    for group in plan(results, analysis).values():
        for plot in group:
            try:
                save_figure(plot.draw(), folder / f"{plot.stem}.pdf")
            except DataError as reason:
                warnings.warn(str(reason), WekarpWarning, stacklevel=2)
