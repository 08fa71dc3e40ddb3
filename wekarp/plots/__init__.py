"""Plots of results and models. Each draws on `ax`, or on a new figure, and returns the axes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wekarp.plots.curves import calibration, confusion_matrix, precision_recall, roc
from wekarp.plots.features import importance
from wekarp.plots.ranks import critical_difference
from wekarp.plots.regression import predicted_against_actual, residuals
from wekarp.plots.scatter import accuracy_against_time, pairwise_scatter
from wekarp.plots.sweeps import sweep

if TYPE_CHECKING:
    from wekarp.plots.ensemble import accuracy_by_size, distance_distortion, kappa_error
    from wekarp.plots.trees import tree

__all__ = [
    "accuracy_against_time",
    "accuracy_by_size",
    "calibration",
    "confusion_matrix",
    "critical_difference",
    "distance_distortion",
    "importance",
    "kappa_error",
    "pairwise_scatter",
    "precision_recall",
    "predicted_against_actual",
    "residuals",
    "roc",
    "sweep",
    "tree",
]


def __getattr__(name: str) -> Any:
    # The plots of a model bring in Java and the learners, which plots of results can do without.
    if name in __all__:
        home = "trees" if name == "tree" else "ensemble"
        return getattr(import_module(f"wekarp.plots.{home}"), name)
    raise AttributeError(f"module 'wekarp.plots' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
