"""What the Python meta-classifiers share: a base, a configuration string, and the vote."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from wekarp.data.table import Table
from wekarp.jvm.instances import Floats
from wekarp.jvm.options import join_options
from wekarp.jvm.random import JavaRandom
from wekarp.learners.base import Key, Learner
from wekarp.learners.foreign import learner_for
from wekarp.learners.parameters import Option, one_of

VOTING = Option("voting", "-vote", one_of("majority", "average"), unspoken="majority")


class MetaLearner(Learner):
    """A Python classifier around a base."""

    _class_name: ClassVar[str]
    _default_base: ClassVar[type[Learner]]
    estimator: Any

    def _base(self) -> Learner:
        return self._default_base() if self.estimator is None else learner_for(self.estimator)

    def _key(self) -> Key:
        name, options, _ = self._base()._key()
        own = join_options([*self._option_words(), "-W", name])
        # The version is the serialVersionUID of the Java twins.
        return self._class_name, f"{own} -- {options}" if options else own, "1"

    def _scheme(self) -> str:
        self._base()._scheme()
        return super()._scheme()

    def _java_scheme(self) -> str:
        self._base()._java_scheme()
        return self._scheme()


class Ensemble(MetaLearner):
    """A meta-classifier whose members vote."""

    n_estimators: int
    voting: str

    def _member_distributions(self, table: Table, resume: bool = False) -> Iterator[Floats]:
        raise NotImplementedError

    def _member_seeds(self) -> list[int]:
        assert self._drawn_seed is not None
        random = JavaRandom(self._drawn_seed)
        return [random.seed() for _ in range(self.n_estimators)]

    def _ballot(self, distributions: Floats) -> Floats:
        """Return what one member adds to the tally."""
        return distributions if self.voting == "average" else votes(distributions)

    def _distributions(self, table: Table, resume: bool = False) -> Floats:
        tally = np.zeros((len(table), len(table.header.classes)))
        for distributions in self._member_distributions(table, resume):
            tally += self._ballot(distributions)
        return normalised(tally)


def votes(distributions: Floats) -> Floats:
    """Return 1 for each row's first largest share. A member with no opinion casts no vote."""
    rows, chosen = np.arange(len(distributions)), distributions.argmax(axis=1)
    cast = np.zeros_like(distributions)
    cast[rows, chosen] = distributions[rows, chosen] > 0
    return cast


def normalised(shares: Floats) -> Floats:
    """Return rows that add up to 1, but for those that are all zero."""
    totals = np.cumsum(shares, axis=1)[:, -1:]
    return shares / np.where(totals > 0, totals, 1)
