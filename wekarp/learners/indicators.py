"""Nominal features as columns of zeros and ones."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wekarp.jvm.instances import Floats


def sources(label_counts: Sequence[int]) -> NDArray[np.intp]:
    """Return the feature that each column of `indicators` comes from."""
    return np.repeat(np.arange(len(label_counts)), np.maximum(label_counts, 1))


def indicators(
    features: Floats, label_counts: Sequence[int], missing_label: float = np.nan
) -> Floats:
    """Return the features with each nominal one replaced, in place, by a column for each label."""
    if not any(label_counts):
        return features
    wide = features[:, sources(label_counts)]
    first = 0
    for count in label_counts:
        if count:
            codes = wide[:, first : first + count]
            codes[:] = np.where(np.isnan(codes), missing_label, codes == np.arange(count))
        first += max(count, 1)
    return wide
