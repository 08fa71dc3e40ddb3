"""What the Python meta-classifiers share: a base, a configuration string, and the vote."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from wekarp.data.table import Outline, Table
from wekarp.jvm import in_threads
from wekarp.jvm.instances import Floats
from wekarp.jvm.options import join_options
from wekarp.jvm.random import JavaRandom
from wekarp.learners.base import Learner
from wekarp.learners.foreign import as_learner
from wekarp.learners.jobs import job_count, thread_count
from wekarp.learners.parameters import Option, one_of
from wekarp.results.keys import SchemeKey
from wekarp.steps.columns import check_indicators, numeric_header
from wekarp.steps.sharing import applied

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

VOTING = Option("voting", "-vote", one_of("majority", "average"), unspoken="majority")


class MetaLearner(Learner):
    """A Python classifier around a base."""

    weka_class: ClassVar[str]
    default_base: ClassVar[type[Learner]]
    estimator: Any

    def base_learner(self) -> Learner:
        return self.default_base() if self.estimator is None else as_learner(self.estimator)

    def check_data(self, outline: Outline) -> None:
        super().check_data(outline)
        self.base_learner().check_data(self.base_outline(outline))

    def base_outline(self, outline: Outline) -> Outline:
        """Return the like of what the base will see, or refuse the data."""
        raise NotImplementedError

    def scheme_key(self) -> SchemeKey:
        name, options, _ = self.base_learner().scheme_key()
        own = join_options([*self.option_words(), "-W", name])
        # The version is the serialVersionUID of the Java twins.
        return SchemeKey(self.weka_class, f"{own} -- {options}" if options else own, "1")


class Ensemble(MetaLearner):
    """A meta-classifier whose members vote."""

    n_estimators: int
    voting: str
    n_jobs: int | None = None

    def member_distributions(self, table: Table, resume: bool = False) -> Iterable[Floats]:
        raise NotImplementedError

    def check_parameters(self) -> None:
        super().check_parameters()
        job_count(self.n_jobs)

    def on_threads(self, threads: int) -> Self:
        return self.unfitted_copy(n_jobs=threads)

    def each(self, work: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterable[Outcome]:
        """Return ``map(work, items)``, worked out on the ensemble's threads."""
        return in_threads(work, items, thread_count(self.n_jobs, self))

    def seeded_bases(self) -> list[tuple[Learner, JavaRandom]]:
        """Return each member's base, and its generator, whose first draw has seeded that base."""
        assert self.seed_ is not None
        base, seeds = self.base_learner(), JavaRandom(self.seed_)
        randoms = [JavaRandom(seeds.seed()) for _ in range(self.n_estimators)]
        return [(base.reseeded(random.seed()), random) for random in randoms]

    def ballot(self, distributions: Floats) -> Floats:
        """Return what one member adds to the tally."""
        return distributions if self.voting == "average" else votes(distributions)

    def table_distributions(self, table: Table, resume: bool = False) -> Floats:
        tally = np.zeros((len(table), len(table.header.classes)))
        for distributions in self.member_distributions(table, resume):
            tally += self.ballot(distributions)
        return normalised(tally)


class ProjectingEnsemble(Ensemble):
    """An ensemble whose members each learn from their own projection of the rows."""

    estimators_: list[Learner]
    steps_: list[Any]

    def base_outline(self, outline: Outline) -> Outline:
        check_indicators(outline)
        outline.check_dense(type(self).__name__)
        return Outline(numeric_header(1, outline.header.classes), outline.rows)

    def member_inputs(self, table: Table) -> list[Table]:
        """Return the rows as each member's projection receives them."""
        raise NotImplementedError

    def member_spaces(self, table: Table) -> Iterator[tuple[Table, Table]]:
        """Yield those rows, and the same after the projection."""
        for rows, step in zip(self.member_inputs(table), self.steps_, strict=True):
            yield rows, applied(step, rows)

    def member_distributions(self, table: Table, resume: bool = False) -> Iterable[Floats]:
        inputs = self.member_inputs(table)

        def answer(at: int) -> Floats:
            projected = applied(self.steps_[at], inputs[at])
            return self.estimators_[at].table_distributions(projected, resume)

        return self.each(answer, range(len(inputs)))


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
