"""The figures of a report, for its page and as files."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes

from wekarp import plots
from wekarp.errors import DataError, WekarpWarning
from wekarp.plots.scatter import draw_pair
from wekarp.plots.style import detached_axes, save_figure
from wekarp.results import Results
from wekarp.results.analysis import Analysis


@dataclass(frozen=True)
class Plot:
    """A figure that has not been drawn yet. Drawing raises DataError if the results forbid it."""

    stem: str
    description: str
    painter: Callable[..., Axes]

    def draw(self) -> Axes:
        return self.painter(ax=detached_axes())


def plan(results: Results, analysis: Analysis) -> dict[str, list[Plot]]:
    """Return the plots under "ranks", "pairs", "time" and "sweeps"."""
    ranks = Plot(
        "critical-difference",
        "Critical-difference diagram",
        partial(plots.critical_difference, results, analysis.metric, alpha=analysis.alpha),
    )
    pairs = [
        Plot(
            f"pair-{number}-" + re.sub(r"\W+", "-", scheme)[:40].strip("-"),
            f"{scheme} against {analysis.base}",
            partial(draw_pair, analysis, scheme),
        )
        for number, scheme in enumerate(analysis.schemes[1:], start=1)
    ]
    time = Plot(
        "time",
        f"{analysis.title} against time",
        partial(plots.accuracy_against_time, results, analysis.metric),
    )
    swept = dict.fromkeys(x for own in results.recipe.get("parameters", {}).values() for x in own)
    sweeps = [
        Plot(
            "sweep-" + re.sub(r"\W+", "-", name),
            f"{analysis.title} against {name}",
            partial(plots.sweep, results, name, analysis.metric),
        )
        for name in swept
    ]
    return {"ranks": [ranks], "pairs": pairs, "time": [time], "sweeps": sweeps}


def save_figures(results: Results, analysis: Analysis, folder: Path) -> None:
    """Write each figure as a PDF, and warn of those that cannot be drawn."""
    folder.mkdir(parents=True, exist_ok=True)
    for group in plan(results, analysis).values():
        for plot in group:
            try:
                save_figure(plot.draw(), folder / f"{plot.stem}.pdf")
            except DataError as reason:
                warnings.warn(str(reason), WekarpWarning, stacklevel=2)


def save_evaluation_figures(evaluation: Any, folder: Path) -> None:
    """Save an evaluation's curves and matrix, and any plots of its members, as PDF and PNG."""
    from wekarp.plots.ensemble import member_plots

    drawn = member_plots(*evaluation.first_fold)
    drawn["confusion-matrix"] = plots.confusion_matrix(evaluation, ax=detached_axes())
    try:
        for name, draw in ("roc", plots.roc), ("precision-recall", plots.precision_recall):
            drawn[name] = draw(evaluation, ax=detached_axes())
    except DataError as reason:
        warnings.warn(str(reason), WekarpWarning, stacklevel=2)
    folder.mkdir(exist_ok=True)
    for name, ax in drawn.items():
        for suffix in ("pdf", "png"):
            save_figure(ax, folder / f"{name}.{suffix}")
