"""A ranker of your own beside Ooi et al.'s t-test: how far apart the classes' medians are."""

from pathlib import Path

import numpy as np
from scipy.stats import iqr

import wekarp


def median_spread(X, y):
    medians = [np.median(X[y == label], axis=0) for label in np.unique(y)]
    return np.ptp(medians, axis=0) / (iqr(X, axis=0) + 1e-9)


schemes = {
    "Paper": wekarp.TopFeaturesClassifier(n_features=5),
    "Medians": wekarp.TopFeaturesClassifier(n_features=5, ranker=median_spread),
}
folder = Path(__file__).parent.parent / "arff"
print(wekarp.compare(schemes, [folder / "ionosphere.arff", folder / "wine.arff"], runs=2))
