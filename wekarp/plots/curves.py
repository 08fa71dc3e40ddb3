"""Plots of one evaluation: its curves and its confusion matrix."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes

from wekarp.errors import DataError
from wekarp.plots.style import GREY, PALETTE, axes_for, plain

if TYPE_CHECKING:
    from wekarp.results.evaluation import Evaluation

CURVE_SIZE = (7.5, 4.5)
_LINES = ("-", "--", ":", "-.")
_MOST_NUMBERED = 20


def roc(evaluation: "Evaluation", positive: Any = None, *, ax: Axes | None = None) -> Axes:
    """Draw the ROC curve of a class against the rest, from the pooled test rows.

    `positive` is a label or "minority"; by default every class has a curve.
    """
    from sklearn.metrics import roc_curve

    def points(*ranked: Any, weights: Any) -> Any:
        return roc_curve(*ranked, sample_weight=weights)[:2]

    ax = _curves(evaluation, positive, points, "roc_area", ax, "default")
    ax.plot([0, 1], [0, 1], color=GREY, lw=0.8, zorder=0)
    ax.set(xlabel="False positive rate", ylabel="True positive rate")
    return ax


def precision_recall(
    evaluation: "Evaluation", positive: Any = None, *, ax: Axes | None = None
) -> Axes:
    """Draw the precision-recall curve of a class against the rest, as `roc` does."""
    from sklearn.metrics import precision_recall_curve

    def points(*ranked: Any, weights: Any) -> Any:
        return precision_recall_curve(*ranked, sample_weight=weights)[1::-1]

    ax = _curves(evaluation, positive, points, "prc_area", ax, "steps-post")
    ax.set(xlabel="Recall", ylabel="Precision")
    return ax


def confusion_matrix(evaluation: "Evaluation", *, ax: Axes | None = None) -> Axes:
    """Draw the confusion matrix, shaded by each cell's share of its actual class."""
    counts = evaluation.confusion_matrix
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
    ax = axes_for(ax, matrix_size(evaluation))
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    if len(counts) <= _MOST_NUMBERED:
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if shares[row, column] > 0.6 else "black"
            ax.text(column, row, f"{round(count, 1):.10g}", ha="center", va="center", color=colour)
    names = [plain(label, 24) for label in evaluation.classes]
    ax.set_xticks(range(len(names)), names, rotation=45, ha="right", rotation_mode="anchor")
    ax.set_yticks(range(len(names)), names)
    ax.set(xlabel="Predicted class", ylabel="Actual class")
    return ax


def matrix_size(evaluation: "Evaluation") -> tuple[float, float]:
    side = min(3.5 + 0.35 * len(evaluation.classes), 16)
    return side, side


def _curves(
    evaluation: "Evaluation",
    positive: Any,
    points: Callable[..., Any],
    area: str,
    ax: Axes | None,
    style: str,
) -> Axes:
    ranked = {label: evaluation.ranked(label) for label in evaluation.classes}
    sizes = {
        label: own[0].sum() for label, own in ranked.items() if own[0].any() and not own[0].all()
    }
    labels = list(sizes) if positive is None else [str(positive)]
    if positive == "minority" and positive not in ranked and sizes:
        labels = [min(sizes, key=sizes.__getitem__)]
    if not labels or labels[0] not in sizes:
        raise DataError(
            f"A curve needs test rows both in and outside its class, as these have: {list(sizes)}."
        )
    ax = axes_for(ax, CURVE_SIZE)
    lines = []
    for number, label in enumerate(labels):
        is_positive, scores, weights = ranked[label]
        pattern, colour = divmod(number, len(PALETTE))
        look: dict[str, Any] = {
            "color": PALETTE[colour],
            "ls": _LINES[pattern % len(_LINES)],
            "drawstyle": style,
        }
        lines += ax.plot(*points(is_positive, scores, weights=weights), **look)
    names = [f"{plain(label, 24)} ({evaluation.per_class[area][label]:.3f})" for label in labels]
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
    ax.legend(lines, names, title="Class (area)", ncols=1 + len(names) // 17, **place)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), box_aspect=1)
    return ax
