"""WEKA's FilteredClassifier around a base that exists only in Python."""

from typing import Any

from wekarp.data.table import Outline, Table
from wekarp.ensembles.meta import MetaLearner
from wekarp.errors import DataError
from wekarp.jvm.answers import Answers
from wekarp.jvm.filters import full_filter
from wekarp.jvm.instances import Floats
from wekarp.jvm.model import JavaModel
from wekarp.jvm.options import join_options
from wekarp.learners.base import Learner
from wekarp.learners.in_java import READS_WORDS, unsuitable_data
from wekarp.learners.named import IB1
from wekarp.learners.parameters import SEED, Option, Rule

_FILTER = Rule("a WEKA filter", lambda value: isinstance(value, str), str)


class FilteredClassifier(MetaLearner):
    """WEKA's own class fits the filter, and gives the base its rows and its seed."""

    weka_class = "weka.classifiers.meta.FilteredClassifier"
    default_base = IB1
    scheme_options = (Option("filter", "-F", _FILTER), SEED)

    def __init__(
        self,
        estimator: Any = None,
        *,
        filter: str = "weka.filters.supervised.attribute.Discretize",
        random_state: int | None = 1,
    ) -> None:
        self.estimator = estimator
        self.filter = filter
        self.random_state = random_state

    def takes_text(self) -> bool:
        return True

    def reads_words(self) -> bool:
        return bool(READS_WORDS.search(self.filter))

    def check_data(self, outline: Outline) -> None:
        Learner.check_data(self, outline)  # What the base will see is not known until it is made.

    def option_words(self, **spelt: Any) -> list[str]:
        self.check_parameters()
        return super().option_words(filter=full_filter(self.filter))

    def learn_table(self, table: Table) -> None:
        options = join_options(["-F", self.filter, "-S", str(self.seed_)])
        with unsuitable_data():
            self.filter_, filtered, seed = JavaModel.fit_filter(options, table.instances())
        rows, base = Table.from_instances(filtered), self.base_learner().reseeded(seed)
        base.check_data(rows.outline)
        self.estimator_: Learner = base.fit_table(rows)

    def selected(self, table: Table) -> Table:
        rows = Table.from_instances(self.filter_.filtered(table.instances()))
        if len(rows) != len(table):
            raise DataError(f"{self.filter} drops test rows, which then have no prediction.")
        return rows

    def table_distributions(self, table: Table, resume: bool = False) -> Floats:
        return self.estimator_.table_distributions(self.selected(table), resume)

    def table_answers(self, table: Table) -> Answers:
        return self.estimator_.table_answers(self.selected(table))

    def model_text(self) -> str:
        return f"Filtered by {full_filter(self.filter)}\n\n{self.estimator_.model_text()}"
