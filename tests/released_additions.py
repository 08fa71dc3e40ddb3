"""The estimators, options and splits that release 0.2.0 added. As a script, it records them.

The samples in samples/released/0.2.0 were recorded with that release on the path, and are never
recorded again: ``python tests/released_additions.py FOLDER``.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from sklearn import model_selection as splitters
from sklearn.cluster import KMeans
from sklearn.feature_selection import f_classif
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier

import wekarp

ARFF = Path(__file__).parent.parent / "arff"
STORABLE = {
    "auto": "AutoEnsemble",
    "auto-seeded": "AutoEnsemble -S 7",
    "sparse": "RandomProjectionEnsemble -I 3 -D sparse -N auto",
    "achlioptas": "RandomProjectionEnsemble -I 3 -D achlioptas -N 4 -vote average -W NaiveBayes",
    "top-count": "TopFeaturesClassifier -N 3 -W NaiveBayes",
    "filtered": "FilteredClassifier -F Standardize -W AdaptiveProjectionEnsemble -- -I 3 -C 2",
}
ESTIMATORS = {
    **{name: lambda text=text: wekarp.from_scheme(text) for name, text in STORABLE.items()},
    "own-projection": lambda: wekarp.RandomProjectionEnsemble(
        "NaiveBayes", n_estimators=2, projection=FunctionTransformer(np.tanh), scale="standard"
    ),
    "own-oracle": lambda: wekarp.RandomOracleEnsemble(n_estimators=3, oracle=KMeans(2, n_init=1)),
    "own-ranker": lambda: wekarp.TopFeaturesClassifier("NaiveBayes", ranker=f_classif),
    "foreign-base": lambda: wekarp.RandomProjectionEnsemble(
        DecisionTreeClassifier(), n_estimators=3
    ),
    "filter": lambda: make_pipeline(wekarp.WekaFilter("Standardize"), wekarp.NaiveBayes()),
    "threads": lambda: wekarp.RandomOracleEnsemble(n_estimators=4, n_jobs=2),
}
SPLITS = {
    "splitter": {"cv": splitters.StratifiedKFold(3, shuffle=True, random_state=4)},
    "weka-folds": {"cv": wekarp.WekaKFold(3, 2)},
    "pairs": {"cv": [(np.arange(0, 150, 2), np.arange(1, 150, 2))], "runs": 2, "reseed": True},
    "groups": {"groups": np.arange(150) % 25, "folds": 3, "runs": 2},
    "group-splitter": {"cv": splitters.GroupKFold(3), "groups": np.arange(150) % 7},
    "test-set": {"test": ARFF / "iris.arff"},
    "reseeded": {"folds": 2, "runs": 2, "reseed": True},
    "scored": {"folds": 2, "runs": 1, "scoring": "balanced_accuracy"},
}
STORED_SCHEMES = {
    "NaiveBayes": "NaiveBayes",
    "Projection": "RandomProjectionEnsemble -I 2",
    "Auto": "AutoEnsemble",
}


def halves(name):
    data = wekarp.load(ARFF / f"{name}.arff")
    held_out = np.arange(len(data)) % 5 == 0
    return data.X[~held_out], data.y[~held_out], data.X[held_out]


def estimator_answers(name, models=None):
    found = {}
    for file in "labor", "glass":
        X, y, new = halves(file)
        model = ESTIMATORS[name]().fit(X, y)
        found[f"{name}: {file}"] = model.predict_proba(new)
        if models and name in STORABLE and file == "labor":
            wekarp.save_model(model, models / f"{name}.wekarp")
    return found


def split_answers(name):
    with tempfile.TemporaryDirectory() as folder:
        data, design = ARFF / "iris.arff", SPLITS.get(name, {"presplit": True})
        if name == "presplit":
            header, rows = data.read_text("utf-8").lower().split("@data\n")
            rows = [row for row in rows.split("\n") if row[:1].isdigit()]
            for fold in 1, 2:
                for part, first in ("tra", fold - 1), ("tst", 2 - fold):
                    text = "\n".join([f"{header}@data", *rows[first::2]])
                    Path(folder, f"iris-2-{fold}{part}.dat").write_text(text, "utf-8")
            data = folder
        frame = wekarp.compare(["NaiveBayes", "Bagging -I 2"], data, **design).to_frame()
    wanted = ["run", "fold", "Number_of_training_instances", "Root_mean_squared_error"]
    return {name: frame[wanted + ["balanced_accuracy"] * (name == "scored")].to_numpy(float)}


if __name__ == "__main__":
    target = Path(sys.argv[1])
    recorded = [estimator_answers(name, target) for name in ESTIMATORS]
    recorded += [split_answers(name) for name in [*SPLITS, "presplit"]]
    np.savez_compressed(target / "answers.npz", **{k: v for x in recorded for k, v in x.items()})
    wekarp.compare(STORED_SCHEMES, "arff/iris.arff", runs=1, folds=2, output=target / "folder")
