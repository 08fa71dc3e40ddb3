"""A fold's predictions, of which every measure is a function."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wekarp.jvm.answers import Answers
from wekarp.jvm.instances import Floats


class HeldOut(NamedTuple):
    """One fold's test rows, in the order in which they were predicted, and the answers."""

    rows: NDArray[np.intp]
    target: Floats
    answers: Answers
    weights: Floats
