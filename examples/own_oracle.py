"""An oracle of your own beside the random hyperplane: thirds along one random feature."""

from pathlib import Path

import numpy as np

import wekarp


class Thirds:
    random_state = None  # Each member's copy is given a seed here.

    def fit(self, X):
        self.column = np.random.default_rng(self.random_state).integers(X.shape[1])
        self.edges = np.quantile(X[:, self.column], [1 / 3, 2 / 3])

    def predict(self, X):
        return np.searchsorted(self.edges, X[:, self.column])


schemes = {
    "Paper": wekarp.RandomOracleEnsemble(),
    "Thirds": wekarp.RandomOracleEnsemble(oracle=Thirds()),
}
folder = Path(__file__).parent.parent / "arff"
print(wekarp.compare(schemes, [folder / "glass.arff", folder / "vehicle.arff"], runs=1))
