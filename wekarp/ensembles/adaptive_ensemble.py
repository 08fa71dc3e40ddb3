"""An ensemble that chooses its projections, after Cannings and Samworth."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from wekarp.data.table import Table
from wekarp.ensembles.candidates import Candidate, CandidateSource
from wekarp.ensembles.meta import VOTING, Ensemble
from wekarp.ensembles.projection import Projection
from wekarp.ensembles.scalings import SCALINGS, Scaler
from wekarp.ensembles.trials import ShareTrial, Trial, sample_size
from wekarp.errors import SchemeError
from wekarp.jvm.instances import Floats
from wekarp.jvm.random import JavaRandom
from wekarp.learners import IB1
from wekarp.learners.base import Learner
from wekarp.learners.parameters import COUNT, MEMBERS, PERCENT, SEED, Option, or_else

PYTHON_ALONE = "AdaptiveProjectionEnsemble is Python alone; make it the outer classifier instead."


class AdaptiveProjectionEnsemble(Ensemble):
    """An ensemble whose members each keep the best of several random projections.

    Candidates differ in scaling, in kind, and in how many and which columns they use. Later
    members draw more often what has won before.

    Parameters
    ----------
    estimator : estimator, optional
        The base: a wekarp or scikit-learn classifier. The default is `IB1`.
    n_estimators : int, default=40
        The number of members.
    n_candidates : int, default=8
        The projections that each member tries.
    sample_percent : float or "auto", default="auto"
        The share of the rows that each member learns from. With `IB1`, "auto" takes 10, 25, 50 or
        100 by the ensemble's leave-one-out error; with any other base it is 100.
    voting : {"majority", "average"}, default="majority"
        Whether to count the members' votes or to average their probabilities.
    random_state : int or None, default=1
        The seed of every draw and of a random base; None draws a fresh one.

    Attributes
    ----------
    estimators_ : list of estimators
        The fitted members.
    components_ : list of ndarray of shape (n_dimensions, n_columns)
        Each member's matrix, which applies after its scaling.
    choices_ : DataFrame
        For each member: its ``scaling``, its ``kind``, the number of ``columns`` that it uses, its
        ``dimensions``, and the ``error`` with which it won.
    sample_percent_ : float
        The share of the rows that each member learnt from.
    classes_ : ndarray
        The sorted labels that occur.

    See Also
    --------
    RandomProjectionEnsemble : Keeps every projection that it draws.

    References
    ----------
    T. I. Cannings and R. J. Samworth, "Random-projection ensemble classification", Journal of the
    Royal Statistical Society B 79(4), 2017.

    Examples
    --------
    >>> X = [[row % 2, 1000 * (row * 7 % 11)] for row in range(40)]
    >>> model = AdaptiveProjectionEnsemble().fit(X, list("ab") * 20)
    >>> model.predict([[0, 4500], [1, 4500]]).tolist()
    ['a', 'b']
    """

    _class_name = "wekarp.AdaptiveProjectionEnsemble"
    _default_base = IB1
    _options = (
        MEMBERS,
        Option("n_candidates", "-C", COUNT),
        Option("sample_percent", "-P", or_else(PERCENT, "auto")),
        VOTING,
        SEED,
    )
    _stored = ("estimators_", "sample_percent_", "_choices")

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 40,
        n_candidates: int = 8,
        sample_percent: float | str = "auto",
        voting: str = "majority",
        random_state: int | None = 1,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.n_candidates = n_candidates
        self.sample_percent = sample_percent
        self.voting = voting
        self.random_state = random_state

    @property
    def components_(self) -> list[Floats]:
        matrices = []
        for projection in self._projections:
            matrices.append(np.zeros((len(projection.matrix), len(self._scaler.mean))))
            matrices[-1][:, projection.columns] = projection.matrix
        return matrices

    @property
    def choices_(self) -> pd.DataFrame:
        frame = pd.DataFrame(self._choices).rename_axis("member")
        frame.insert(2, "columns", [each.matrix.shape[1] for each in self._projections])
        frame.insert(3, "dimensions", [len(each.matrix) for each in self._projections])
        return frame

    def _java_scheme(self) -> str:
        raise SchemeError(PYTHON_ALONE)

    def _learn(self, table: Table) -> None:
        rows = table.labelled()
        self._scaler = Scaler.fit(rows)
        scaled = {scaling: self._scaler.apply(rows, scaling) for scaling in SCALINGS}
        randoms = list(map(JavaRandom, self._member_seeds()))
        self.estimators_ = [self._base()._with_seed(random.seed()) for random in randoms]
        winners = self._choose_projections(scaled, randoms)
        self.sample_percent_ = self._choose_percent(scaled, randoms, winners)
        size = sample_size(len(rows), self.sample_percent_)
        for member, winner, random in zip(self.estimators_, winners, randoms, strict=True):
            sample = scaled[winner.scaling].take(np.sort(random.sample(len(rows), size)))
            member._fit(winner.projection.apply(sample))

    def _choose_projections(
        self, scaled: Mapping[str, Table], randoms: list[JavaRandom]
    ) -> list[Candidate]:
        source = CandidateSource(scaled)
        winners = []
        self._choices: list[dict[str, Any]] = []
        for member, random in zip(self.estimators_, randoms, strict=True):
            trial = Trial(scaled, random, member)
            drawn = (source.draw(random, trial.fitting) for _ in range(self.n_candidates))
            error, winner = min(((trial.error(each), each) for each in drawn), key=lambda e: e[0])
            source.reward(winner)
            winners.append(winner)
            self._choices.append({"scaling": winner.scaling, "kind": winner.kind, "error": error})
        self._projections = [winner.projection for winner in winners]
        return winners

    def _choose_percent(
        self, scaled: Mapping[str, Table], randoms: list[JavaRandom], winners: list[Candidate]
    ) -> float:
        if not isinstance(self.sample_percent, str):
            return self.sample_percent
        if not isinstance(self._base(), IB1):
            return 100
        trial = ShareTrial(scaled["none"], randoms[0])
        for winner, random in zip(winners, randoms, strict=True):
            trial.add(winner, scaled[winner.scaling], random)
        return trial.best_percent()

    def _member_tables(self, table: Table) -> Iterator[tuple[Learner, Table, Table]]:
        """Yield each member with the rows as it scales them, and as it projects them."""
        scalings = [choice["scaling"] for choice in self._choices]
        scaled = {scaling: self._scaler.apply(table, scaling) for scaling in set(scalings)}
        members = zip(self.estimators_, scalings, self._projections, strict=True)
        for member, scaling, projection in members:
            yield member, scaled[scaling], projection.apply(scaled[scaling])

    def _member_distributions(self, table: Table, resume: bool = False) -> Iterator[Floats]:
        for member, _, projected in self._member_tables(table):
            yield member._distributions(projected, resume)

    def _member_spaces(self, table: Table) -> Iterator[tuple[Floats, Floats]]:
        for _, scaled, projected in self._member_tables(table):
            yield scaled.features, projected.features

    def _text(self) -> str:
        lines = [
            f"Adaptive projection ensemble: {len(self.estimators_)} members, each learning from "
            f"{self.sample_percent_:g}% of the rows"
        ]
        for trait in ("scaling", "kind"):
            counts = Counter(choice[trait] for choice in self._choices).most_common()
            lines.append(f"By {trait}: {', '.join(f'{name} {n}' for name, n in counts)}")
        return "\n".join(lines)

    def _state(self) -> dict[str, Any]:
        return super()._state() | {
            "scaler": asdict(self._scaler),
            "matrices": [projection.matrix for projection in self._projections],
            "columns": [projection.columns for projection in self._projections],
        }

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        self._scaler = Scaler(**state["scaler"])
        self._projections = [
            Projection(matrix, self._header.classes, columns)
            for matrix, columns in zip(state["matrices"], state["columns"], strict=True)
        ]
