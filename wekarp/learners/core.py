"""What wekarp asks of a classifier. It needs no scikit-learn, which is slow to import."""

import math
import warnings
from collections.abc import Iterator
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from wekarp.data.learnable import check_learnable, refuse_text
from wekarp.data.table import Outline, Table
from wekarp.errors import SchemeError, WekarpWarning
from wekarp.jvm import Header
from wekarp.jvm.answers import Answers
from wekarp.jvm.instances import Floats
from wekarp.jvm.options import check_members
from wekarp.learners.parameters import SEED, Option, as_java_int, is_plug_in
from wekarp.results.keys import SchemeKey


class TableLearner:
    """A classifier of tables.

    A kind of learner defines `learn_table`, `table_distributions`, `model_text` and `scheme_key`.
    All that it learns has a name that ends in an underscore.
    """

    scheme_options: ClassVar[tuple[Option, ...]] = ()
    folds_share_most_work: ClassVar[bool] = False
    """If so, folds on several threads would only wait for each other."""

    header_: Header
    class_counts_: NDArray[np.intp]
    labels_: NDArray[Any] | None
    """The user's own objects for the declared classes; without them, labels are text."""
    has_names_: bool
    seed_: int | None
    random_state: Any

    def fit_table(self, table: Table) -> Self:
        """Return a copy that has learnt from a table."""
        self.check_parameters()
        check_learnable(table)
        fitted = self.unfitted_copy()
        fitted.seed_, fitted.labels_, fitted.has_names_ = fitted.current_seed(), None, True
        fitted.learn_table(table)
        fitted.class_counts_ = class_counts(table)
        fitted.header_ = table.header
        return fitted

    def learn_table(self, table: Table) -> None:
        raise NotImplementedError

    def table_distributions(self, table: Table, resume: bool = False) -> Floats:
        """Return rows by declared classes. With `resume`, go on from the last call's state."""
        raise NotImplementedError

    def table_answers(self, table: Table) -> Answers:
        return Answers(self.table_distributions(table))

    def check_data(self, outline: Outline) -> None:
        """Before any work, refuse parameters or data that cannot work, and warn of odd ones."""
        for each in with_bases(self):
            each.check_parameters()
        check_members(math.prod(getattr(each, "n_estimators", 1) for each in with_bases(self)))
        for option in self.scheme_options:
            option.warn(getattr(self, option.name), type(self).__name__)
        if not self.takes_text():
            refuse_text(outline.header)
        elif self.reads_words() and all(a.kind != "string" for a in outline.header.features):
            warnings.warn(
                f"This scheme learns from text, but {outline.header.relation!r} has no string "
                "attribute. Text that often repeats is read as nominal: name its column with "
                "--text (text= in Python).",
                WekarpWarning,
                stacklevel=2,
            )

    def takes_text(self) -> bool:
        """Whether it allows string attributes."""
        return False

    def reads_words(self) -> bool:
        """Whether it is meant for string attributes."""
        return False

    def model_text(self) -> str:
        """Describe the fitted model."""
        raise NotImplementedError

    def scheme_key(self) -> SchemeKey:
        """Return the class name, options and version under which results are filed."""
        raise NotImplementedError

    def scheme_text(self) -> str:
        """Return the configuration string, or raise a SchemeError if there can be none."""
        if (base := self.base_learner()) is not None:
            base.scheme_text()
        for option in self.scheme_options:
            if is_plug_in(part := getattr(self, option.name)):
                name = getattr(part, "__name__", type(part).__name__)
                raise SchemeError(
                    f"The {option.name} of {type(self).__name__}, {name}, is Python code, which "
                    "has no WEKA configuration string."
                )
        return self.scheme_key().configuration

    def has_foreign_code(self) -> bool:
        """Whether it runs a user's Python or another library's, leaving its base aside."""
        parts = (getattr(self, option.name) for option in self.scheme_options)
        return not type(self).__module__.startswith("wekarp.") or any(map(is_plug_in, parts))

    def on_threads(self, threads: int) -> Self:
        """Return a learner that uses so many threads within one fit, if it can."""
        return self

    def base_learner(self) -> "TableLearner | None":
        return None

    def declared_classes(self) -> NDArray[Any]:
        return np.array(self.header_.classes, object) if self.labels_ is None else self.labels_

    def check_parameters(self) -> None:
        for option in self.scheme_options:
            option.check(getattr(self, option.name), type(self).__name__)

    def option_words(self, **spelt: Any) -> list[str]:
        """Return the flags for the parameters, or for the values `spelt` in their place."""
        self.check_parameters()
        spelt[SEED.name] = self.current_seed()
        return [
            word
            for option in self.scheme_options
            for word in option.words(spelt.get(option.name, getattr(self, option.name)))
        ]

    def unfitted_copy(self, **changed: Any) -> Self:
        """It may share a base with the original, since a base is never fitted itself."""
        copy = object.__new__(type(self))
        copy.__dict__ = {k: v for k, v in vars(self).items() if not k.endswith("_")} | changed
        return copy

    def reseeded(self, seed: int | None = None, shift: int = 0) -> Self:
        """Return an unfitted copy with `seed`, or else its own seed fixed and larger by `shift`."""
        if (own := self.current_seed()) is None:
            return self.unfitted_copy()
        return self.unfitted_copy(random_state=as_java_int(own + shift) if seed is None else seed)

    def current_seed(self) -> int | None:
        """Return the seed, drawing one if the user left it open; None if it takes none."""
        if SEED not in self.scheme_options:
            return None
        SEED.check(self.random_state, type(self).__name__)
        if isinstance(self.random_state, int | np.integer):
            return as_java_int(int(self.random_state))
        if (drawn := getattr(self, "seed_", None)) is not None:
            return int(drawn)
        return int((self.random_state or np.random.RandomState()).randint(2**31 - 1))


def class_counts(table: Table) -> NDArray[np.intp]:
    known = table.target[~np.isnan(table.target)].astype(np.intp)
    return np.bincount(known, minlength=len(table.header.classes))


def with_bases(learner: TableLearner | None) -> Iterator[TableLearner]:
    """Yield a learner, its base, that one's base, and so on."""
    while learner is not None:
        yield learner
        learner = learner.base_learner()
