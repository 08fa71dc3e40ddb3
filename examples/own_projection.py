"""A projection of your own beside Schclar and Rokach's: each output averages a few features."""

from pathlib import Path

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

import wekarp


class RandomAverages(TransformerMixin, BaseEstimator):
    def __init__(self, group_size=2, random_state=None):
        self.group_size = group_size
        self.random_state = random_state

    def fit(self, X, y=None):
        random = np.random.default_rng(self.random_state)
        self.groups_ = random.integers(X.shape[1], size=(X.shape[1] // 2, self.group_size))
        return self

    def transform(self, X):
        return X[:, self.groups_].mean(axis=2)


schemes = {
    "Paper": wekarp.RandomProjectionEnsemble(scale="standard"),
    "Averages": wekarp.RandomProjectionEnsemble(scale="standard", projection=RandomAverages()),
}
folder = Path(__file__).parent.parent / "arff"
print(wekarp.compare(schemes, [folder / "ionosphere.arff", folder / "wine.arff"], runs=2))
