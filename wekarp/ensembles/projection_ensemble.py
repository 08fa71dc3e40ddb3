"""Schclar and Rokach's ensemble."""

import math
from collections.abc import Iterator
from typing import Any

from wekarp.data.table import Table
from wekarp.ensembles.meta import VOTING, ProjectingEnsemble
from wekarp.errors import SchemeError
from wekarp.jvm.random import JavaRandom
from wekarp.learners import IB1
from wekarp.learners.parameters import (
    COUNT,
    MEMBERS,
    PERCENT,
    SEED,
    Option,
    Rule,
    one_of,
    or_else,
    or_plug_in,
)
from wekarp.steps.columns import sources
from wekarp.steps.plugins import OwnProjection
from wekarp.steps.projections import Projection, draw_projection
from wekarp.steps.scalings import Scaling
from wekarp.steps.sharing import applied

_MOST_ENTRIES = 2**28
_TRANSFORMER = or_plug_in(
    Rule("None", lambda value: value is None, str), "a transformer", "fit", "transform"
)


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
    projection : transformer, optional
        Any scikit-learn transformer, in place of the random matrix. Each member fits a reseeded
        clone of it to the training rows, after `scale`.

    Attributes
    ----------
    estimators_ : list of estimators
        The fitted members.
    components_ : list of ndarray of shape (n_components, n_columns)
        Each member's matrix. A nominal feature has a column for each of its labels.
    projections_ : list
        Each member's fitted transformer or, by default, its matrix.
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
        Option("projection", "", _TRANSFORMER),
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
        projection: Any = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.percent = percent
        self.n_components = n_components
        self.distribution = distribution
        self.scale = scale
        self.voting = voting
        self.random_state = random_state
        self.projection = projection

    @property
    def projections_(self) -> list[Any]:
        return [
            step.transformer if isinstance(step, OwnProjection) else step.matrix
            for step in self.steps_
        ]

    @property
    def components_(self) -> list[Any]:
        own = self.projection is not None
        return [each.components_ if own else each for each in self.projections_]

    def check_parameters(self) -> None:
        super().check_parameters()
        of_matrix = self.percent, self.n_components, self.distribution
        if self.projection is not None and of_matrix != (50, None, "gaussian"):
            raise SchemeError(
                "percent, n_components and distribution describe the random matrix, which "
                "projection replaces. Set the transformer's own parameters instead."
            )

    def learn_table(self, table: Table) -> None:
        rows = table.labelled()
        self.scaling_ = Scaling.fit(rows, self.scale)
        scaled = self.scaling_.apply(rows)
        self.steps_: list[Projection | OwnProjection] = []
        self.estimators_ = []
        for base, random in self.seeded_bases():
            self.steps_.append(self._draw(scaled, random))
            self.estimators_.append(base.fit_table(applied(self.steps_[-1], scaled)))

    def _draw(self, rows: Table, random: JavaRandom) -> Projection | OwnProjection:
        if self.projection is not None:
            return OwnProjection.fit(self.projection, rows, random.seed())
        inputs = len(rows.header.features)
        return draw_projection(random, self.distribution, self._outputs(inputs), inputs)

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
        outputs, inputs = self.steps_[0].outputs, len(sources(self.header_.label_counts))
        return (
            f"Random projection ensemble: {len(self.estimators_)} members, each projecting "
            f"{inputs} columns to {outputs}"
        )
