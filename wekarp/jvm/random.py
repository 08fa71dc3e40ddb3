"""java.util.Random, the source of every draw, so that a Java twin can repeat them."""

import numpy as np
from numpy.typing import NDArray

from wekarp.jvm.calls import java
from wekarp.jvm.instances import Floats, from_java


class JavaRandom:
    """A seeded ``java.util.Random`` that draws whole arrays."""

    def __init__(self, seed: int) -> None:
        self.first_seed = seed
        self._random = java("java.util.Random")(seed)
        self._bulk = java("weka.core.BulkRandom")

    def seed(self) -> int:
        """Draw any 32-bit integer."""
        return int(self._random.nextInt())

    def below(self, bound: int) -> int:
        return int(self._random.nextInt(int(bound)))

    def gaussians(self, count: int) -> Floats:
        return from_java(self._bulk.gaussians(self._random, int(count)))

    def uniforms(self, count: int) -> Floats:
        return from_java(self._bulk.uniforms(self._random, int(count)))

    def signs(self, count: int) -> Floats:
        return from_java(self._bulk.signs(self._random, int(count)))

    def sample(self, bound: int, count: int) -> NDArray[np.intp]:
        """Draw `count` distinct numbers below `bound`."""
        return from_java(self._bulk.sample(self._random, int(bound), int(count)), np.intp)
