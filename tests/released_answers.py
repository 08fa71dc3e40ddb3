"""Every estimator and option on the shipped data. As a script, it records what they predict.

The sample in samples/released was recorded with the first release on the path, and is never
recorded again: ``python tests/released_answers.py OUT.npz``.
"""

import sys
from pathlib import Path

import numpy as np

import wekarp

FILES = sorted((Path(__file__).parent.parent / "arff").glob("*.arff"))
SCHEMES = [
    "IB1",
    "IB1 -frozen-ranges",
    "NaiveBayes",
    "NaiveBayes -K",
    "NaiveBayes -D",
    "J48 -C 0.1",
    "Bagging -I 3",
    "Bagging -I 3 -P 60 -S 5 -W IB1",
    "Bagging -I 2 -W RandomProjectionEnsemble -- -I 2 -scale standard",
    "Bagging -I 2 -W TopFeaturesClassifier -- -W RandomOracleEnsemble -- -I 2",
    "RandomSubSpace -I 3 -P 0.7 -W IB1",
    "RandomSubSpace -I 3 -P 2 -S 9",
    "RandomProjectionEnsemble",
    "RandomProjectionEnsemble -I 3 -P 30 -D bernoulli -S -7",
    "RandomProjectionEnsemble -I 3 -N 9 -scale minmax -vote average -W NaiveBayes",
    "RandomProjectionEnsemble -I 3 -scale standard -vote average -W NaiveBayes",
    "RandomProjectionEnsemble -I 3 -W RandomTree",
    "RandomProjectionEnsemble -I 2 -W RandomOracleEnsemble -- -I 2",
    "RandomOracleEnsemble",
    "RandomOracleEnsemble -I 4 -O spherical -vote average",
    "RandomOracleEnsemble -I 4 -O mixed -S 3 -W IB1",
    "RandomOracleEnsemble -I 3 -W RandomTree",
    "RandomOracleEnsemble -I 2 -W AdaptiveProjectionEnsemble -- -I 2 -C 2",
    "TopFeaturesClassifier",
    "TopFeaturesClassifier -P 40 -R anova -W IB1",
    "TopFeaturesClassifier -P auto -W NaiveBayes",
    "TopFeaturesClassifier -R InfoGain -W Bagging -- -I 2",
    'TopFeaturesClassifier -R "ReliefF -K 5 -M 40" -W RandomProjectionEnsemble -- -I 2',
    "AdaptiveProjectionEnsemble -I 12",
    "AdaptiveProjectionEnsemble -I 4 -C 3 -P 50 -vote average -S 2",
    "AdaptiveProjectionEnsemble -I 3 -C 3 -vote average -W NaiveBayes",
]


def answers(scheme):
    """Return the full string, and probabilities from fit and from the second of two folds."""
    found = {scheme: np.array(wekarp.to_scheme(scheme))}
    for path in FILES:
        data = wekarp.load(path)
        held_out = np.arange(len(data)) % (len(data) // 12) == 0
        model = wekarp.from_scheme(scheme).fit(data.X[~held_out], data.y[~held_out])
        folds = wekarp.evaluate(scheme, data, folds=2).predictions.query("fold == 2")
        found[f"{scheme}: fit {path.stem}"] = model.predict_proba(data.X[held_out])
        found[f"{scheme}: folds {path.stem}"] = folds.iloc[:: len(data) // 24, 4:].to_numpy()
    return found


if __name__ == "__main__":
    np.savez_compressed(sys.argv[1], **{k: v for s in SCHEMES for k, v in answers(s).items()})
