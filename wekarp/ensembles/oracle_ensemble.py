"""The random oracle ensemble."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wekarp.data.table import Table
from wekarp.ensembles.meta import VOTING, Ensemble, normalised
from wekarp.jvm.instances import Floats
from wekarp.learners import NaiveBayes, WekaClassifier
from wekarp.learners.base import Learner
from wekarp.learners.parameters import MEMBERS, SEED, Option, one_of
from wekarp.steps.oracles import KINDS, Flags, Oracle, draw_oracle
from wekarp.steps.scalings import Scaling


class RandomOracleEnsemble(Ensemble):
    """An ensemble whose members each cut the rows in two at random, and learn each side apart.

    Parameters
    ----------
    estimator : estimator, optional
        The base: a wekarp or scikit-learn classifier. The default is `NaiveBayes`.
    n_estimators : int, default=10
        The number of members.
    oracle : {"linear", "spherical", "mixed"}, default="linear"
        The cut: the hyperplane between two random rows, a sphere around one, or either, drawn
        for each member.
    voting : {"majority", "average"}, default="majority"
        Whether to count the members' votes or to average their probabilities.
    random_state : int or None, default=1
        The seed of the oracles and of a random base; None draws a fresh one.

    Attributes
    ----------
    estimators_ : list of list of estimators
        Each member's two classifiers, or its only one if its oracle could not cut the rows.
        A side that holds one class has WEKA's ZeroR instead of the base.
    oracles_ : list
        Each member's `LinearOracle` or `SphericalOracle`; None where it has one classifier.
    classes_ : ndarray
        The sorted labels that occur.

    See Also
    --------
    TopFeaturesClassifier : Adds the feature selection of Ooi et al.

    Notes
    -----
    Oracles measure distance as IB1 does, on the training ranges; the sides learn from the
    original features. A side cannot vote for a class that it has not seen.

    References
    ----------
    L. I. Kuncheva and J. J. Rodríguez, "Classifier Ensembles with a Random Linear Oracle",
    IEEE Transactions on Knowledge and Data Engineering 19, 2007.

    J. J. Rodríguez and L. I. Kuncheva, "Naïve Bayes Ensembles with a Random Oracle", MCS 2007.

    Examples
    --------
    >>> X = [[0, 0], [1, 0], [0, 1], [9, 9], [8, 9], [9, 8]]
    >>> RandomOracleEnsemble().fit(X, list("aaabbb")).predict([[8, 8]])[0]
    'b'
    """

    weka_class = "weka.classifiers.meta.RandomOracleEnsemble"
    default_base = NaiveBayes
    scheme_options = (MEMBERS, Option("oracle", "-O", one_of(*KINDS, "mixed")), VOTING, SEED)

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 10,
        oracle: str = "linear",
        voting: str = "majority",
        random_state: int | None = 1,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.oracle = oracle
        self.voting = voting
        self.random_state = random_state

    def learn_table(self, table: Table) -> None:
        rows = table.labelled()
        self.scaling_ = Scaling.as_ib1(rows)
        columns, nominal = self._columns(rows)
        self.oracles_: list[Oracle | None] = []
        self.estimators_: list[list[Learner]] = []
        for base, random in self.seeded_bases():
            oracle = draw_oracle(self.oracle, random, columns, nominal)
            sides = _sides(oracle, columns, nominal)
            if not all(map(len, sides)):
                oracle, sides = None, _sides(None, columns, nominal)
            self.oracles_.append(oracle)
            self.estimators_.append([_fit_side(base, rows.take(side)) for side in sides])

    def _columns(self, rows: Table) -> tuple[Floats, Flags]:
        """Return features by rows, so that distances are summed in order, and the nominal ones."""
        nominal = np.array(rows.header.label_counts) > 0
        return np.ascontiguousarray(self.scaling_.values(rows).T), nominal

    def member_distributions(self, table: Table, resume: bool = False) -> Iterator[Floats]:
        columns, nominal = self._columns(table)
        for oracle, classifiers in zip(self.oracles_, self.estimators_, strict=True):
            distributions = np.empty((len(table), len(table.header.classes)))
            for side, classifier in zip(_sides(oracle, columns, nominal), classifiers, strict=True):
                # Even a side with no rows is asked, so that it goes back to its fitted state.
                answers = classifier.table_distributions(table.take(side), resume)
                distributions[side] = _among_seen(answers, classifier)
            yield distributions

    def model_text(self) -> str:
        cut = sum(oracle is not None for oracle in self.oracles_)
        return (
            f"Random oracle ensemble: {len(self.oracles_)} members, of which {cut} cut the rows "
            f"in two ({self.oracle} oracles)"
        )


def _sides(oracle: Oracle | None, columns: Floats, nominal: Flags) -> list[Any]:
    if oracle is None:
        return [np.arange(columns.shape[1])]
    first = oracle.first_side(columns, nominal)
    return [np.flatnonzero(first), np.flatnonzero(~first)]


def _fit_side(base: Learner, side: Table) -> Learner:
    # Many bases refuse rows of one class, and none could give another answer.
    has_one_class = (side.target == side.target[0]).all()
    return (WekaClassifier("ZeroR") if has_one_class else base).fit_table(side)


def _among_seen(distributions: Floats, side: Learner) -> Floats:
    """Keep the classes that a side has seen. If that leaves nothing, take its commonest."""
    kept = np.where((side.class_counts_ > 0) & (distributions > 0), distributions, 0)
    kept[~kept.any(axis=1), side.class_counts_.argmax()] = 1
    return normalised(kept)
