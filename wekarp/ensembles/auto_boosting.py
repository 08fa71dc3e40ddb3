"""The members that ``AutoEnsemble(boosting=True)`` adds: boosted trees and logistic regression."""

import hashlib
import threading
import warnings
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from wekarp.data.table import Table
from wekarp.ensembles.auto_members import UNSCALED
from wekarp.errors import SchemeError
from wekarp.jvm.instances import Floats
from wekarp.jvm.random import JavaRandom
from wekarp.steps.projections import Projection

Positions = NDArray[np.intp]

_PARTS = 5
_MOST_ROUNDS = 500
_COLUMNS_A_TREE = 128
# The limit on BLAS's threads belongs to the whole process, so one fit at a time sets it.
_one_blas_thread = threading.Lock()


def lightgbm() -> Any:
    """Return the optional library, or say how to install it."""
    try:
        import lightgbm
    except (ImportError, OSError) as error:
        raise SchemeError(
            f"AutoEnsemble's boosting needs LightGBM ({error}). Install it with: pip install "
            '"wekarp[boost]". On macOS it also needs: brew install libomp'
        ) from error
    return lightgbm


def stratified_parts(rows: Table, random: JavaRandom) -> list[tuple[Positions, Positions]]:
    """Return the rows that each member learns from, and those that it leaves out."""
    order = random.sample(len(rows), len(rows))
    order = order[np.argsort(rows.target[order], kind="stable")]
    parts = []
    for part in range(min(_PARTS, len(rows))):
        kept = np.delete(order, np.s_[part::_PARTS])
        has_two_classes = len(np.unique(rows.target[kept])) > 1
        parts.append((np.sort(kept if has_two_classes else order), np.sort(order[part::_PARTS])))
    return parts


@dataclass(frozen=True)
class BoostedTrees:
    """A LightGBM model as its own text, and the positions of the classes that it knows."""

    text: str
    classes: Positions

    @classmethod
    def fit(
        cls, rows: Table, kept: Positions, left_out: Positions, seed: int, shape: dict[str, float]
    ) -> "BoostedTrees":
        """Add trees until the left-out rows stop gaining, and keep every one.

        The last trees overfit a little, which averaging the members turns into accuracy.
        """
        library = lightgbm()
        classes, target = np.unique(rows.target.astype(np.intp), return_inverse=True)
        weights, counts = rows.weights / rows.weights.mean(), rows.header.label_counts
        options = shape | {
            "objective": "multiclass" if len(classes) > 2 else "binary",
            "num_class": len(classes) if len(classes) > 2 else 1,
            "learning_rate": 0.1,
            "lambda_l2": 1,
            "min_data_in_leaf": min(20, max(2, len(kept) // 50)),
            "min_data_per_group": 20,
            "min_sum_hessian_in_leaf": 0.5,
            "max_bin": min(255, max(32, len(kept) // 10)),
            "max_cat_to_onehot": 64,
            "feature_fraction": min(1, _COLUMNS_A_TREE / len(counts)),
            "seed": seed,
            # Members run side by side, each on one thread, so that threads change no sum.
            "num_threads": 1,
            "deterministic": True,
            "force_col_wise": True,
            "verbosity": -1,
        }
        nominal = [column for column, count in enumerate(counts) if count]
        learning, checking = (
            library.Dataset(
                rows.features[part], target[part], weight=weights[part], categorical_feature=nominal
            )
            for part in (kept, left_out)
        )
        booster = library.train(
            options, learning, _MOST_ROUNDS, valid_sets=[checking], keep_training_booster=True
        )
        return cls(booster.model_to_string(num_iteration=-1), classes)

    def distributions(self, rows: Table) -> Floats:
        shares = np.zeros((len(rows), len(rows.header.classes)))
        if len(rows):
            found = self._booster.predict(rows.features, num_threads=1)
            shares[:, self.classes] = found if found.ndim > 1 else np.c_[1 - found, found]
        return shares

    @cached_property
    def _booster(self) -> Any:
        return lightgbm().Booster(model_str=self.text)

    def state(self) -> dict[str, Any]:
        stored = self.text.encode()
        digest = hashlib.sha256(stored).hexdigest()
        return {"trees": np.frombuffer(stored, np.uint8), "sha256": digest, "classes": self.classes}

    def __reduce__(self) -> tuple[Any, ...]:
        return BoostedTrees, (self.text, self.classes)


@dataclass(frozen=True)
class Logistic:
    """Logistic regression with a ridge, on standardised columns."""

    slopes: Floats
    intercepts: Floats
    classes: Positions

    @classmethod
    def fit(cls, rows: Table, kept: Positions, left_out: Positions, seed: int) -> "Logistic":
        model, weights = LogisticRegression(C=0.1), rows.weights[kept] / rows.weights.mean()
        with _one_blas_thread, threadpool_limits(1), warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # Its weight judges the result.
            model.fit(rows.features[kept], rows.target[kept].astype(np.intp), weights)
        return cls(model.coef_, model.intercept_, model.classes_)

    def distributions(self, rows: Table) -> Floats:
        # Not BLAS, whose sums for a row depend on how many rows there are.
        scores = Projection(self.slopes).apply(rows).features + self.intercepts
        if len(self.slopes) == 1:
            scores = np.c_[np.zeros(len(rows)), scores]
        shares = np.zeros((len(rows), len(rows.header.classes)))
        shares[:, self.classes] = softmax(scores, axis=1)
        return shares

    def state(self) -> dict[str, Any]:
        return asdict(self)


Member = BoostedTrees | Logistic


def restored(state: dict[str, Any]) -> Member:
    """Return the member whose `state` a model file holds."""
    if "slopes" in state:
        return Logistic(**state)
    stored = state["trees"].tobytes()
    # LightGBM trusts its text: damage can end the process, or change answers in silence.
    if hashlib.sha256(stored).hexdigest() != state["sha256"]:
        raise ValueError("its boosted trees are not those that were saved")
    return BoostedTrees(stored.decode(), state["classes"])


class AddedKind(NamedTuple):
    name: str
    scaling: str
    fit: Callable[[Table, Positions, Positions, int], Member]


_DEEP: dict[str, float] = {"num_leaves": 31, "early_stopping_round": 50}
_SHALLOW = {
    "num_leaves": 6,
    "early_stopping_round": 20,
    "feature_fraction_bynode": 0.5,
    "bagging_fraction": 0.8,
    "bagging_freq": 1,
}
ADDED_KINDS = (
    AddedKind("Boosted deep trees", UNSCALED, partial(BoostedTrees.fit, shape=_DEEP)),
    AddedKind("Boosted shallow trees", UNSCALED, partial(BoostedTrees.fit, shape=_SHALLOW)),
    AddedKind("Logistic regression", "standard", Logistic.fit),
)
