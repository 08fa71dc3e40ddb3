"""An ensemble of several kinds of member, weighted by their errors on rows that they left out."""

from collections.abc import Iterable
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wekarp.data.table import Outline, Table
from wekarp.ensembles.adaptive_ensemble import AdaptiveProjectionEnsemble
from wekarp.ensembles.auto_boosting import (
    ADDED_KINDS,
    AddedKind,
    Member,
    lightgbm,
    restored,
    stratified_parts,
)
from wekarp.ensembles.auto_members import (
    KINDS,
    NEIGHBOURS,
    UNSCALED,
    Kind,
    Plan,
    Planner,
    columns_that_fit,
)
from wekarp.ensembles.auto_weights import tempered, weights_by_log_loss, weights_by_mistakes
from wekarp.ensembles.meta import Ensemble
from wekarp.ensembles.validation import sample_size
from wekarp.grid import Grid, fixed
from wekarp.jvm.instances import Floats
from wekarp.jvm.options import join_options
from wekarp.jvm.projections import nearest_labels
from wekarp.jvm.random import JavaRandom
from wekarp.learners.base import Classifier, Learner
from wekarp.learners.core import State, class_counts, distributions, fit_table, option_words
from wekarp.learners.named import IB1
from wekarp.learners.parameters import SEED, SWITCH, Option
from wekarp.schemes.keys import SchemeKey
from wekarp.schemes.registry import entry_of
from wekarp.steps.columns import check_indicators
from wekarp.steps.label_shares import LabelShares, outline_with_shares
from wekarp.steps.projections import Projection
from wekarp.steps.scalings import Summary

_SCORED_ROWS = 1000
# With boosting: the rows that the weights are fitted to, and those that WEKA's members learn from.
_FITTED_ROWS = 4000
_MOST_ROWS = 30_000


class AutoEnsemble(Ensemble, Classifier):
    """An ensemble of several kinds of classifier, with nothing to tune.

    It averages the probabilities of nearest neighbours, three kinds of tree and a linear model.
    Each kind counts for more the fewer mistakes it makes on training rows that it left out.

    Parameters
    ----------
    boosting : bool, default=False
        Add boosted trees and logistic regression, and fit the weights and a temperature by log
        loss. This helps most on tables of thousands of rows, and needs the extra ``boost``.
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
        The fitted members that are WEKA's, kind after kind.
    temperature_ : float or None
        With boosting, the probabilities are raised to the power of one over this, and rescaled.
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

    _options = (Option("boosting", "-boost", SWITCH), SEED)
    _stored = ("estimators", "scalings", "mixture", "columns")

    def __init__(
        self, *, boosting: bool = False, random_state: int | None = 1, n_jobs: int | None = None
    ) -> None:
        self.boosting = boosting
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
        check_indicators(outline_with_shares(outline))
        if self.boosting:
            lightgbm()

    def _libraries(self) -> list[str]:
        return [lightgbm().__name__] if self.boosting else []

    def _learn(self, table: Table) -> None:
        assert self.seed_ is not None
        self.columns_ = columns_that_fit(table.labelled())
        self.label_shares_, whole = LabelShares.fit(self._dense(table.labelled()), self.seed_)
        occurs, random = class_counts(whole) > 0, JavaRandom(self.seed_)
        rows, chosen = whole, np.arange(len(whole))
        if self.boosting and len(whole) > _MOST_ROWS:
            chosen = np.sort(random.sample(len(whole), _MOST_ROWS))
            rows = _copied(whole.take(chosen))
        most = _FITTED_ROWS if self.boosting else _SCORED_ROWS
        scaled, scored, tallies = self._add_weka_kinds(rows, most, random)
        self.added_: list[Member] = []
        if self.boosting and len(np.unique(rows.target)) > 1:
            # Boosted trees are cheap enough to learn from every row.
            seen = {UNSCALED: (whole, chosen[scored]), "standard": (scaled["standard"], scored)}
            tallies += [self._add_in_python(kind, *seen[kind.scaling]) for kind in ADDED_KINDS]
        mistakes = np.array([(x.argmax(axis=1) != rows.target[scored]).sum() for x in tallies])
        priors = [1, *(kind.prior for kind in KINDS), *(1 for _ in ADDED_KINDS)]
        weights = weights_by_mistakes(mistakes, priors[: len(tallies)])
        self.temperature_: float | None = None
        if self.added_:
            weights, self.temperature_ = weights_by_log_loss(
                tallies, weights, rows.take(scored), occurs
            )
        for kind, weight, wrong in zip(self.mixture_, weights, mistakes, strict=True):
            kind.update(weight=float(weight), error=int(wrong) / len(scored))

    def _add_weka_kinds(
        self, rows: Table, most_scored: int, random: JavaRandom
    ) -> tuple[dict[str, Table], NDArray[np.intp], list[Floats]]:
        """Fit WEKA's kinds. Return the rows in each scaling, the scored rows, and each tally."""
        # With frozen ranges, a row's answer does not depend on the rows predicted before it.
        neighbours = AdaptiveProjectionEnsemble(
            IB1(frozen_ranges=True), random_state=random.seed(), n_jobs=self.n_jobs
        )
        neighbours = fit_table(neighbours, rows)
        self.summary_ = neighbours.summary_
        self.scalings_ = [winner["scaling"] for winner in neighbours.winners_]
        self.steps_: list[Projection | None] = list(neighbours.steps_)
        self.estimators_ = list(neighbours.estimators_)
        self.mixture_: list[dict[str, Any]] = [{"kind": NEIGHBOURS, "members": len(self.steps_)}]
        scaled = self._scaled(rows, [*self.summary_.SCALINGS, UNSCALED])
        scored = np.sort(random.sample(len(rows), min(len(rows), most_scored)))
        size = sample_size(len(rows), neighbours.sample_percent_)
        tallies = [self._leave_one_out(scaled, scored, size, random)]
        planner = Planner(scaled, neighbours)
        tallies += [self._add(kind, planner, scaled, scored, random) for kind in KINDS]
        return scaled, scored, tallies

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
        self.mixture_.append({"kind": kind.name, "members": kind.members})
        return tally

    def _add_in_python(self, kind: AddedKind, rows: Table, scored: NDArray[np.intp]) -> Floats:
        """Fit the members of a kind that boosting adds, and return their held-out answers."""
        assert self.seed_ is not None
        random = JavaRandom(~self.seed_)  # Every added kind leaves out the same parts.
        parts = [(*part, random.seed()) for part in stratified_parts(rows, random)]
        members = list(self._each(lambda part: kind.fit(rows, *part), parts))
        tally = np.zeros((len(scored), len(rows.header.classes)))
        for member, (_, left_out, _) in zip(members, parts, strict=True):
            is_out = np.isin(scored, left_out)
            tally[is_out] = member.distributions(rows.take(scored[is_out]))
        self.added_ += members
        self.scalings_ += [kind.scaling] * len(members)
        self.mixture_.append({"kind": kind.name, "members": len(members)})
        return tally

    def _dense(self, table: Table) -> Table:
        rows = table if self.columns_ is None else table.select(self.columns_)
        return _copied(rows) if rows.is_sparse or rows.sparse.any() else rows

    def _scaled(self, rows: Table, scalings: Iterable[str]) -> dict[str, Table]:
        scaled = {x: rows if x == UNSCALED else self.summary_.scaled(rows, x) for x in scalings}
        for each in scaled.values():
            each.instances()  # Now, so that threads do not each make their own.
        return scaled

    def _member_distributions(self, table: Table, resume: bool = False) -> Iterable[Floats]:
        """Yield each member's probabilities times its weight."""
        scaled = self._scaled(self.label_shares_.apply(self._dense(table)), set(self.scalings_))
        weights = [x["weight"] / x["members"] for x in self.mixture_ for _ in range(x["members"])]

        def answer(at: int) -> Floats:
            rows = scaled[self.scalings_[at]]
            if at < len(self.estimators_):
                shares = distributions(self.estimators_[at], _seen(self.steps_[at], rows), resume)
            else:
                shares = self.added_[at - len(self.estimators_)].distributions(rows)
            return np.asarray(weights[at] * np.nan_to_num(shares))

        return self._each(answer, range(len(weights)))

    def _distributions(self, table: Table, resume: bool) -> Floats:
        shares = super()._distributions(table, resume)
        if self.temperature_ is None:
            return shares
        return tempered(shares, self.temperature_, self.class_counts_ > 0)

    def _ballot(self, shares: Floats) -> Floats:
        return shares

    def _is_for_numbers(self) -> bool:
        return False

    def _needs_labels(self) -> tuple[str, str]:
        return "AutoEnsemble", "RandomForest"

    def _chosen(self) -> dict[str, Any]:
        return {f"weight of {each['kind']}": each["weight"] for each in self.mixture_}

    def _state(self) -> State:
        return super()._state() | {
            "scaler": asdict(self.summary_),
            "steps": [step and [step.matrix, step.columns] for step in self.steps_],
            "label_shares": asdict(self.label_shares_),
            "added": [member.state() for member in self.added_],
            "temperature": self.temperature_,
        }

    def _restore(self, state: State) -> None:
        super()._restore(state)
        self.summary_ = Summary(**state["scaler"])
        self.steps_ = [step and Projection(*step) for step in state["steps"]]
        self.label_shares_ = LabelShares(**state.get("label_shares", {}))
        self.added_ = list(map(restored, state.get("added", [])))
        self.temperature_ = state.get("temperature")
        if len(self.estimators_) + len(self.added_) != len(self.scalings_):
            raise ValueError("some of its members are missing")

    def model_text(self) -> str:
        rows = [
            [x["kind"], str(x["members"]), fixed(x["weight"], 3), f"{fixed(100 * x['error'], 1)}%"]
            for x in self.mixture_
        ]
        notes = ["The errors compare the kinds on training rows, and may be too low."]
        if self.temperature_ is not None:
            notes.append(f"Its temperature is {fixed(self.temperature_, 2)}.")
        if self.columns_ is not None:
            notes.append(f"It uses the best {len(self.columns_):,} of the sparse columns.")
        table = Grid(["Kind", "Members", "Weight", "Estimated error"], rows, notes=notes)
        return f"Automatic ensemble: {len(self.scalings_)} members\n\n{table}"


def _seen(step: Projection | None, rows: Table) -> Table:
    return rows if step is None else step.apply(rows)


def _copied(rows: Table) -> Table:
    """Return the same rows as a dense table that is no view of a larger one."""
    return Table(rows.header, rows.features, rows.target, rows.weights)
