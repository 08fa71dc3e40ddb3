"""Schclar and Rokach's ensemble."""

import math
from collections.abc import Iterator
from typing import Any

from wekarp.data.table import Table
from wekarp.ensembles.meta import VOTING, ProjectingEnsemble
from wekarp.errors import SchemeError
from wekarp.jvm.instances import Floats
from wekarp.learners import IB1
from wekarp.learners.parameters import COUNT, MEMBERS, PERCENT, SEED, Option, one_of, or_else
from wekarp.steps.projections import draw_projection
from wekarp.steps.scalings import Scaling
from wekarp.steps.sharing import applied

_MOST_ENTRIES = 2**28


class RandomProjectionEnsemble(ProjectingEnsemble):
    """An ensemble whose members each learn from a random projection of the rows.

    Parameters
    ----------
    estimator : estimator, optional
        The base: a wekarp or scikit-learn classifier. The default is `IB1`.
    n_estimators : int, default=10
        The number of members.
    percent : float, default=50
        The projections' dimension, as a percentage of the features, rounded down but at least 1.
    n_components : int, optional
        Their dimension as a number, which overrides `percent`.
    distribution : {"gaussian", "bernoulli"}, default="gaussian"
        The matrices' entries, before each column is scaled to unit length: normal, or 1 and -1.
    scale : {"none", "minmax", "standard"}, default="none"
        How features are scaled, by the training rows, before projecting. The paper does not
        scale, which lets a feature of large values drown the others.
    voting : {"majority", "average"}, default="majority"
        Whether to count the members' votes or to average their probabilities.
    random_state : int or None, default=1
        The seed of the matrices and of a random base; None draws a fresh one.

    Attributes
    ----------
    estimators_ : list of estimators
        The fitted members.
    components_ : list of ndarray of shape (n_components, n_columns)
        Each member's matrix. A nominal feature has a column for each of its labels.
    classes_ : ndarray
        The sorted labels that occur.

    See Also
    --------
    AdaptiveProjectionEnsemble : Chooses its projections by their error on the training rows.

    Notes
    -----
    A missing value becomes the training mean before it is projected.

    References
    ----------
    A. Schclar and L. Rokach, "Random Projection Ensemble Classifiers", ICEIS 2009.

    Examples
    --------
    >>> X = [[0, 0, 0, 0], [1, 0, 1, 0], [9, 9, 9, 9], [8, 9, 8, 9]]
    >>> model = RandomProjectionEnsemble().fit(X, list("aabb"))
    >>> model.components_[0].shape, model.predict([[9, 8, 9, 8]])[0]
    ((2, 4), 'b')
    """

    weka_class = "weka.classifiers.meta.RandomProjectionEnsemble"
    default_base = IB1
    scheme_options = (
        MEMBERS,
        Option("percent", "-P", PERCENT),
        Option("n_components", "-N", or_else(COUNT, None)),
        Option("distribution", "-D", one_of("gaussian", "bernoulli")),
        Option("scale", "-scale", one_of("none", "minmax", "standard")),
        VOTING,
        SEED,
    )

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 10,
        percent: float = 50,
        n_components: int | None = None,
        distribution: str = "gaussian",
        scale: str = "none",
        voting: str = "majority",
        random_state: int | None = 1,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.percent = percent
        self.n_components = n_components
        self.distribution = distribution
        self.scale = scale
        self.voting = voting
        self.random_state = random_state

    @property
    def components_(self) -> list[Floats]:
        return [step.matrix for step in self.steps_]

    def learn_table(self, table: Table) -> None:
        rows = table.labelled()
        self.scaling_ = Scaling.fit(rows, self.scale)
        scaled = self.scaling_.apply(rows)
        inputs = len(scaled.header.features)
        outputs = self._outputs(inputs)
        self.steps_, self.estimators_ = [], []
        for base, random in self.seeded_bases():
            step = draw_projection(random, self.distribution, outputs, inputs)
            self.steps_.append(step)
            self.estimators_.append(base.fit_table(applied(step, scaled)))

    def _outputs(self, inputs: int) -> int:
        outputs = int(self.n_components or max(1, math.floor(inputs * self.percent / 100)))
        if outputs * inputs > _MOST_ENTRIES:
            raise SchemeError(
                f"Projecting {inputs:,} columns to {outputs:,} takes a matrix of more than "
                f"{_MOST_ENTRIES:,} entries. Choose fewer dimensions with n_components (-N)."
            )
        return outputs

    def member_spaces(self, table: Table) -> Iterator[tuple[Table, Table]]:
        scaled = self.scaling_.apply(table)
        return ((scaled, applied(step, scaled)) for step in self.steps_)

    def model_text(self) -> str:
        outputs, inputs = self.components_[0].shape
        return (
            f"Random projection ensemble: {len(self.estimators_)} members, each projecting "
            f"{inputs} columns to {outputs}"
        )
