"""Random-projection and random-oracle ensembles over WEKA's learners, with WEKA's own numbers.

The names in ``__all__`` are the public interface; everything else may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wekarp.errors import DataError, JavaError, SchemeError, WekarpError, WekarpWarning
from wekarp.version import __version__

if TYPE_CHECKING:
    from wekarp import diagnostics, plots, stats
    from wekarp.data import Dataset, load
    from wekarp.ensembles import (
        AdaptiveProjectionEnsemble,
        AutoEnsemble,
        RandomOracleEnsemble,
        RandomOracleRegressor,
        RandomProjectionEnsemble,
        RandomProjectionRegressor,
        TopFeaturesClassifier,
        t_test_scores,
    )
    from wekarp.experiment.experimenter import compare
    from wekarp.experiment.explorer import evaluate
    from wekarp.experiment.sweeps import sweep
    from wekarp.inspection.selection import rank
    from wekarp.jvm import configure_jvm
    from wekarp.learners.named import IB1, Bagging, NaiveBayes, RandomSubSpace
    from wekarp.learners.strings import from_scheme, to_scheme
    from wekarp.learners.weka_classifier import WekaClassifier, WekaRegressor
    from wekarp.learners.weka_filter import WekaFilter
    from wekarp.models import load_model, save_model
    from wekarp.report import save_report
    from wekarp.results import Results, check, load_results, save_results
    from wekarp.results.evaluation import Evaluation
    from wekarp.splits.kfold import WekaKFold

__all__ = [
    "IB1",
    "AdaptiveProjectionEnsemble",
    "AutoEnsemble",
    "Bagging",
    "DataError",
    "Dataset",
    "Evaluation",
    "JavaError",
    "NaiveBayes",
    "RandomOracleEnsemble",
    "RandomOracleRegressor",
    "RandomProjectionEnsemble",
    "RandomProjectionRegressor",
    "RandomSubSpace",
    "Results",
    "SchemeError",
    "TopFeaturesClassifier",
    "WekaClassifier",
    "WekaFilter",
    "WekaKFold",
    "WekaRegressor",
    "WekarpError",
    "WekarpWarning",
    "__version__",
    "check",
    "compare",
    "configure_jvm",
    "diagnostics",
    "evaluate",
    "from_scheme",
    "load",
    "load_model",
    "load_results",
    "plots",
    "rank",
    "save_model",
    "save_report",
    "save_results",
    "stats",
    "sweep",
    "t_test_scores",
    "to_scheme",
]

# Imported on first use, so that `wekarp --help` does not wait for scikit-learn.
_HOMES = {
    "data": ("Dataset", "load"),
    "ensembles": (
        "AdaptiveProjectionEnsemble",
        "AutoEnsemble",
        "RandomOracleEnsemble",
        "RandomOracleRegressor",
        "RandomProjectionEnsemble",
        "RandomProjectionRegressor",
        "TopFeaturesClassifier",
        "t_test_scores",
    ),
    "results.evaluation": ("Evaluation",),
    "experiment.experimenter": ("compare",),
    "experiment.explorer": ("evaluate",),
    "splits.kfold": ("WekaKFold",),
    "experiment.sweeps": ("sweep",),
    "report": ("save_report",),
    "inspection.selection": ("rank",),
    "jvm": ("configure_jvm",),
    "learners.named": ("IB1", "Bagging", "NaiveBayes", "RandomSubSpace"),
    "learners.weka_classifier": ("WekaClassifier", "WekaRegressor"),
    "learners.weka_filter": ("WekaFilter",),
    "models": ("load_model", "save_model"),
    "results": ("Results", "check", "load_results", "save_results"),
    "learners.strings": ("from_scheme", "to_scheme"),
}


def __getattr__(name: str) -> Any:
    if name in ("diagnostics", "plots", "stats"):
        return import_module(f"wekarp.{name}")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"wekarp.{home}"), name)
    raise AttributeError(f"module 'wekarp' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
