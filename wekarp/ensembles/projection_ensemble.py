"""Schclar and Rokach's ensemble."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import asdict
from functools import partial
from typing import Any

from wekarp.data.table import Table
from wekarp.ensembles.columns import Encoder
from wekarp.ensembles.meta import VOTING, Ensemble
from wekarp.ensembles.projection import Projection, random_matrix
from wekarp.errors import SchemeError
from wekarp.jvm.instances import Floats
from wekarp.jvm.random import JavaRandom
from wekarp.learners import IB1
from wekarp.learners.base import Learner
from wekarp.learners.parameters import COUNT, MEMBERS, PERCENT, SEED, Option, one_of, or_else

_MOST_ENTRIES = 2**28


class RandomProjectionEnsemble(Ensemble):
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

    _class_name = "weka.classifiers.meta.RandomProjectionEnsemble"
    _default_base = IB1
    _options = (
        MEMBERS,
        Option("percent", "-P", PERCENT),
        Option("n_components", "-N", or_else(COUNT, None)),
        Option("distribution", "-D", one_of("gaussian", "bernoulli")),
        Option("scale", "-scale", one_of("none", "minmax", "standard")),
        VOTING,
        SEED,
    )
    _stored = ("estimators_",)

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
        return [projection.matrix for projection in self._projections]

    def _learn(self, table: Table) -> None:
        rows = table.labelled()
        self._encoder = Encoder.fit(rows, self.scale)
        encoded = self._encoder.apply(rows)
        shape = self._shape(len(self._encoder.mean))
        base = self._base()
        self._projections: list[Projection] = []
        # What determines each matrix, so that folds can share it and the rows that it projects.
        self._recipes: list[Hashable] = []
        self.estimators_: list[Learner] = []
        for seed in self._member_seeds():
            random = JavaRandom(seed)
            member = base._with_seed(random.seed())
            recipe = (seed, self.distribution, shape)
            draw = partial(self._draw, random, shape, rows.header.classes)
            self._projections.append(rows.remembered(recipe, 16 * math.prod(shape), draw))
            self._recipes.append(recipe)
            member._fit(self._projected(-1, encoded))
            self.estimators_.append(member)

    def _shape(self, inputs: int) -> tuple[int, int]:
        outputs = int(self.n_components or max(1, math.floor(inputs * self.percent / 100)))
        if outputs * inputs > _MOST_ENTRIES:
            raise SchemeError(
                f"Projecting {inputs:,} columns to {outputs:,} takes a matrix of more than "
                f"{_MOST_ENTRIES:,} entries. Choose fewer dimensions with n_components (-N)."
            )
        return outputs, inputs

    def _draw(
        self, random: JavaRandom, shape: tuple[int, int], classes: tuple[str, ...]
    ) -> Projection:
        return Projection(random_matrix(random, *shape, self.distribution), classes)

    def _projected(self, member: int, encoded: Table) -> Table:
        projection = self._projections[member]
        if not self._recipes:
            return projection.apply(encoded)
        key = ("projected", self._recipes[member])
        return encoded.mapped(key, len(projection.matrix), projection.apply)

    def _member_distributions(self, table: Table, resume: bool = False) -> Iterator[Floats]:
        encoded = self._encoder.apply(table)
        for number, member in enumerate(self.estimators_):
            yield member._distributions(self._projected(number, encoded), resume)

    def _member_spaces(self, table: Table) -> Iterator[tuple[Floats, Floats]]:
        """Yield the rows as each member's matrix receives them, and as it leaves them."""
        encoded = self._encoder.apply(table)
        for projection in self._projections:
            yield encoded.features, projection.apply(encoded).features

    def _text(self) -> str:
        outputs, inputs = self.components_[0].shape
        return (
            f"Random projection ensemble: {len(self.estimators_)} members, each projecting "
            f"{inputs} columns to {outputs}"
        )

    def _state(self) -> dict[str, Any]:
        return super()._state() | {"encoder": asdict(self._encoder), "matrices": self.components_}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        self._encoder = Encoder(**state["encoder"])
        self._projections = [Projection(each, self._header.classes) for each in state["matrices"]]
        self._recipes = []
