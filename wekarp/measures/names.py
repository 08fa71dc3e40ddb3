"""The Experimenter's measures: finding one by name, and knowing which way is better."""

import difflib
import math
import re
from collections.abc import Sequence

from wekarp.errors import DataError
from wekarp.measures.counts import NEW_MEASURES

DEFAULT_METRIC = "Percent_correct"
TIMES = ("Elapsed_Time_training", "Elapsed_Time_testing")

_ALIASES = {
    "accuracy": "Percent_correct",
    "error": "Percent_incorrect",
    "kappa": "Kappa_statistic",
    "auc": "Area_under_ROC",
    "mae": "Mean_absolute_error",
    "rmse": "Root_mean_squared_error",
    "precision": "IR_precision",
    "recall": "IR_recall",
}
_LOWER_IS_BETTER = re.compile(
    r"incorrect|unclassified|error|false_|scheme_entropy|_time_|size|measurenum", re.IGNORECASE
)


def lower_is_better(metric: str) -> bool:
    """Whether the measure is an error, a time or a size."""
    return bool(_LOWER_IS_BETTER.search(metric))


def placeholders(metric: str) -> list[float]:
    """The values that stand for no score. WEKA writes -1 for what it was told not to measure."""
    optional = metric.startswith("Serialized_") or metric == "measureOutOfBagError"
    return [math.inf, -math.inf, *([-1] if optional else [])]


def in_words(metric: str) -> str:
    """Return a measure's name as a heading."""
    return metric.replace("_", " ")


def find_metric(name: str | None, recorded: Sequence[str]) -> str:
    """Return the recorded measure that `name` means, whatever its case and separators."""
    if not recorded:
        return name or DEFAULT_METRIC  # Everything failed, and the table will say why.
    if name is None:
        # Like the Analyse panel, which turns to the second for a numeric class.
        usual = (DEFAULT_METRIC, "Root_relative_squared_error", *recorded)
        return next(metric for metric in usual if metric in recorded)
    known = {_bare(metric): metric for metric in (*NEW_MEASURES, *recorded)}
    for candidate in (name, _ALIASES.get(_bare(name), name)):
        if _bare(candidate) in known:
            return known[_bare(candidate)]
    close = [known[match] for match in difflib.get_close_matches(_bare(name), known)]
    hint = f"Did you mean {' or '.join(close)}?" if close else f"They have: {', '.join(recorded)}."
    raise DataError(f"The results have no measure called {name!r}. {hint}")


def _bare(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()
