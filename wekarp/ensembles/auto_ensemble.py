"""An ensemble of several kinds of member, weighted by their errors on rows that they left out."""

from collections.abc import Iterable
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wekarp.data.table import Outline, Table
from wekarp.ensembles.adaptive_ensemble import AdaptiveProjectionEnsemble
from wekarp.ensembles.auto_members import KINDS, NEIGHBOURS, UNSCALED, Kind, Plan, Planner
from wekarp.ensembles.meta import Ensemble
from wekarp.ensembles.validation import sample_size
from wekarp.grid import Grid, fixed
from wekarp.jvm.instances import Floats
from wekarp.jvm.options import join_options
from wekarp.jvm.projections import nearest_labels
from wekarp.jvm.random import JavaRandom
from wekarp.learners.base import Classifier, Learner
from wekarp.learners.core import (
    State,
    distributions,
    fit_table,
    option_words,
)
from wekarp.learners.parameters import SEED
from wekarp.schemes.keys import SchemeKey
from wekarp.schemes.registry import entry_of
from wekarp.steps.columns import check_indicators, ordered_sums
from wekarp.steps.projections import Projection
from wekarp.steps.scalings import Summary

_SCORED_ROWS = 1000
# Every kind is charged this many more mistakes, so that a few rows decide little.
_HANDICAP = 5
# Sparse rows are made dense, in as many columns as fill this many values.
_MOST_VALUES = 2**23
_FEWEST_COLUMNS = 500


class AutoEnsemble(Ensemble, Classifier):
    """The ensemble to pick for the best answer, with no option to set.

    It averages the probabilities of nearest neighbours, three kinds of tree and a linear model.
    Each kind counts for more the fewer mistakes it makes on training rows that it left out.

    Parameters
    ----------
    random_state : int or None, default=1
        The seed of every draw; None draws a fresh one.
    n_jobs : int, optional
        The number of threads, or -1 for one on each core. It changes no answer.

    Attributes
    ----------
    kinds_ : DataFrame
        For each kind: its number of ``members``, its ``weight``, and its estimated ``error``.
        The estimates serve to compare the kinds, and flatter them on wide data.
    estimators_ : list of estimators
        The fitted members, kind after kind.
    classes_ : ndarray
        The sorted labels that occur.

    See Also
    --------
    AdaptiveProjectionEnsemble : Its nearest-neighbour members alone.

    Examples
    --------
    >>> X = [[row % 2, 1000 * (row * 7 % 11)] for row in range(40)]
    >>> AutoEnsemble().fit(X, list("ab") * 20).predict([[0, 4500], [1, 4500]]).tolist()
    ['a', 'b']
    """

    _options = (SEED,)
    _stored = ("estimators", "scalings", "mixture", "columns")

    def __init__(self, *, random_state: int | None = 1, n_jobs: int | None = None) -> None:
        self.random_state = random_state
        self.n_jobs = n_jobs

    @property
    def kinds_(self) -> pd.DataFrame:
        return pd.DataFrame(self.mixture_).set_index("kind")

    def _base(self) -> Any:
        return None

    def _key(self) -> SchemeKey:
        return SchemeKey(entry_of(self).weka_class, join_options(option_words(self)), "1")

    def _check_data(self, outline: Outline) -> None:
        Learner._check_data(self, outline)  # noqa: SLF001
        check_indicators(outline)

    def _learn(self, table: Table) -> None:
        assert self.seed_ is not None
        self.columns_ = _columns_that_fit(table.labelled())
        rows, random = self._dense(table.labelled()), JavaRandom(self.seed_)
        neighbours = AdaptiveProjectionEnsemble(random_state=random.seed(), n_jobs=self.n_jobs)
        neighbours = fit_table(neighbours, rows)
        self.summary_ = neighbours.summary_
        self.scalings_ = [winner["scaling"] for winner in neighbours.winners_]
        self.steps_: list[Projection | None] = list(neighbours.steps_)
        self.estimators_ = list(neighbours.estimators_)
        scaled = self._scaled(rows, [*self.summary_.SCALINGS, UNSCALED])
        scored = np.sort(random.sample(len(rows), min(len(rows), _SCORED_ROWS)))
        size = sample_size(len(rows), neighbours.sample_percent_)
        tallies = [self._leave_one_out(scaled, scored, size, random)]
        planner = Planner(scaled, neighbours)
        tallies += [self._add(kind, planner, scaled, scored, random) for kind in KINDS]
        mistakes = np.array([(x.argmax(axis=1) != rows.target[scored]).sum() for x in tallies])
        kinds = [(NEIGHBOURS, neighbours.n_estimators, 1), *((*k[:2], k.prior) for k in KINDS)]
        weights = np.array([prior for *_, prior in kinds]) / (mistakes + _HANDICAP) ** 2
        weights /= ordered_sums(weights[:, None])
        self.mixture_ = [
            {"kind": name, "members": members, "weight": weight, "error": wrong / len(scored)}
            for (name, members, _), weight, wrong in zip(
                kinds, weights.tolist(), mistakes.tolist(), strict=True
            )
        ]

    def _leave_one_out(
        self, scaled: dict[str, Table], scored: NDArray[np.intp], size: int, random: JavaRandom
    ) -> Floats:
        """Return the votes that IB1 members of this size give the scored rows, each left out."""
        rows = scaled[UNSCALED]
        seeds = [random.seed() for _ in self.steps_]

        def vote(at: int) -> NDArray[np.intp]:
            projected = _seen(self.steps_[at], scaled[self.scalings_[at]])
            sample = JavaRandom(seeds[at]).sample(len(rows), size)
            return np.asarray(nearest_labels(projected.instances(), scored, sample, [size])[0])

        # The last column collects the rows that had no other row to be near.
        tally = np.zeros((len(scored), len(rows.header.classes) + 1))
        for labels in self._each(vote, range(len(seeds))):
            tally[np.arange(len(scored)), labels] += 1
        return tally[:, :-1]

    def _add(
        self,
        kind: Kind,
        planner: Planner,
        scaled: dict[str, Table],
        scored: NDArray[np.intp],
        random: JavaRandom,
    ) -> Floats:
        """Fit a kind's members, and return what they say of the scored rows that they left out."""
        rows = scaled[UNSCALED]
        shuffles = [random.seed() for _ in range(0, kind.members, kind.parts)]
        seeds = [random.seed() for _ in range(kind.members)]

        def fit(number: int) -> tuple[Plan, NDArray[np.bool_], Floats]:
            order = JavaRandom(shuffles[number // kind.parts]).sample(len(rows), len(rows))
            part = np.s_[number % kind.parts :: kind.parts]
            sample = np.delete(order, part) if len(rows) > 1 else order
            plan = kind.plan(planner, number, JavaRandom(seeds[number]), sample)
            seen, is_out = partial(_seen, plan.step), np.isin(scored, order[part])
            model = fit_table(plan.base, seen(scaled[plan.scaling].take(sample)))
            shares = distributions(model, seen(scaled[plan.scaling].take(scored[is_out])))
            return plan._replace(base=model), is_out, np.nan_to_num(shares)

        tally = np.zeros((len(scored), len(rows.header.classes)))
        for (scaling, step, model), is_out, shares in self._each(fit, range(kind.members)):
            self.scalings_.append(scaling)
            self.steps_.append(step)
            self.estimators_.append(model)
            tally[is_out] += shares
        return tally

    def _dense(self, table: Table) -> Table:
        rows = table if self.columns_ is None else table.select(self.columns_)
        if not (rows.is_sparse or rows.sparse.any()):
            return rows
        return Table(rows.header, rows.features, rows.target, rows.weights)

    def _scaled(self, rows: Table, scalings: Iterable[str]) -> dict[str, Table]:
        scaled = {x: rows if x == UNSCALED else self.summary_.scaled(rows, x) for x in scalings}
        for each in scaled.values():
            each.instances()  # Now, so that threads do not each make their own.
        return scaled

    def _member_distributions(self, table: Table, resume: bool = False) -> Iterable[Floats]:
        """Yield each member's probabilities times its weight."""
        scaled = self._scaled(self._dense(table), set(self.scalings_))
        weights = [x["weight"] / x["members"] for x in self.mixture_ for _ in range(x["members"])]

        def answer(at: int) -> Floats:
            rows = _seen(self.steps_[at], scaled[self.scalings_[at]])
            shares = distributions(self.estimators_[at], rows, resume)
            return np.asarray(weights[at] * np.nan_to_num(shares))

        return self._each(answer, range(len(weights)))

    def _ballot(self, shares: Floats) -> Floats:
        return shares

    def _is_for_numbers(self) -> bool:
        return False

    def _instead_for_numbers(self) -> str:
        return "RandomForest"

    def _chosen(self) -> dict[str, Any]:
        return {f"weight of {each['kind']}": each["weight"] for each in self.mixture_}

    def _state(self) -> State:
        steps = [step and [step.matrix, step.columns] for step in self.steps_]
        return super()._state() | {"scaler": asdict(self.summary_), "steps": steps}

    def _restore(self, state: State) -> None:
        super()._restore(state)
        self.summary_ = Summary(**state["scaler"])
        self.steps_ = [step and Projection(*step) for step in state["steps"]]

    def model_text(self) -> str:
        rows = [
            [x["kind"], str(x["members"]), fixed(x["weight"], 3), f"{fixed(100 * x['error'], 1)}%"]
            for x in self.mixture_
        ]
        notes = ["The errors compare the kinds on training rows, and may be too low."]
        if self.columns_ is not None:
            notes.append(f"It uses the best {len(self.columns_):,} of the sparse columns.")
        table = Grid(["Kind", "Members", "Weight", "Estimated error"], rows, notes=notes)
        return f"Automatic ensemble: {len(self.estimators_)} members\n\n{table}"


def _seen(step: Projection | None, rows: Table) -> Table:
    return rows if step is None else step.apply(rows)


def _columns_that_fit(rows: Table) -> NDArray[np.intp] | None:
    """Of sparse columns too many to be dense, keep those whose presence says most of the class."""
    most = max(_FEWEST_COLUMNS, _MOST_VALUES // len(rows))
    if not rows.is_sparse or len(rows.header.features) <= most:
        return None
    present = csr_array(rows.matrix).astype(bool)
    groups = [np.flatnonzero(rows.target == label) for label in np.unique(rows.target)]
    counts = np.array([present[group].sum(axis=0) for group in groups], np.float64)
    expected = np.outer([len(group) / len(rows) for group in groups], counts.sum(axis=0))
    chi_squared = ordered_sums((counts - expected) ** 2 / np.where(expected > 0, expected, 1))
    return np.sort(np.argsort(-chi_squared, kind="stable")[:most])
