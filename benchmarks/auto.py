"""AutoEnsemble beside a random forest, for docs/methods.md.

    python benchmarks/auto.py FOLDER [--only tabular wide growth]

FOLDER holds tabular/ and wide/, and reference.csv with other models' accuracy on the same folds.
Each figure is for five folds with seed 1, on one thread.
"""

import time

import numpy as np
import pandas as pd
from common import arguments, print_heading, print_row, process_cost
from scipy.stats import wilcoxon
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

import wekarp

MODELS = {
    "auto": wekarp.AutoEnsemble(),
    "forest": make_pipeline(SimpleImputer(), RandomForestClassifier(random_state=1)),
}
OTHERS = {"tabular": ["rotation_forest", "adaptive"], "wide": ["logistic", "adaptive"]}
SET_ASIDE = {"tabular": np.s_[1::3], "wide": [0, 1, 6, 7]}
GROWTH = """
import time, sklearn.datasets, wekarp
X, y = sklearn.datasets.make_classification({rows} + 1000, 20, n_informative=10, random_state=1)
wekarp.AutoEnsemble().fit(X[:2000], y[:2000])
start = time.process_time()
wekarp.AutoEnsemble().fit(X[1000:], y[1000:]).predict(X[:1000])
print(round(time.process_time() - start, 1))
"""


def measure(model, data):
    start = time.process_time()
    found = wekarp.evaluate(model, data, folds=5)
    seconds = time.process_time() - start
    predictions = found.predictions
    shares = predictions[[f"p_{label}" for label in found.classes]].to_numpy()
    actual = predictions["actual"].cat.codes
    return {
        "correct": found.percent_correct,
        "log loss": log_loss(actual, shares, labels=range(len(found.classes))),
        "AUC": np.average(
            found.per_class["roc_area"].fillna(0), weights=found.confusion_matrix.sum(axis=1)
        ),
        "CPU s": seconds,
    }


def summarise(title, table):
    gain = table["auto"] - table["forest"]
    print_row(title, *(f"{mean:.2f}" for mean in table.mean()))
    return (
        f"{title}: {gain.mean():+.2f} over the forest, with {(gain > 1e-9).sum()} wins and "
        f"{(gain < -1e-9).sum()} losses; worst {gain.min():.2f}; "
        f"Wilcoxon p {wilcoxon(gain.round(9)).pvalue:.4f}."
    )


def accuracy(folder, part):
    paths = sorted((folder / part).glob("*.arff*"))
    others = pd.read_csv(folder / "reference.csv", index_col="set")[OTHERS[part]]
    print_heading("Data set", *MODELS, *others)
    found = {}
    for path in paths:
        name, data = path.name.partition(".")[0], wekarp.load(path)
        found |= {(name, label): measure(model, data) for label, model in MODELS.items()}
        own = [found[name, label]["correct"] for label in MODELS]
        print_row(name, *(f"{figure:.2f}" for figure in (*own, *others.loc[name])))
    figures = pd.DataFrame(found).T
    names = [path.name.partition(".")[0] for path in paths]
    table = figures["correct"].unstack().loc[names].join(others)
    aside = table.iloc[SET_ASIDE[part]]
    groups = {"All": table, "Set aside": aside, "Used": table.drop(aside.index)}
    print("", *[summarise(*group) for group in groups.items()], sep="\n")
    print(f"Set aside: {', '.join(aside.index)}.\n\nMeans:\n{figures.groupby(level=1).mean()}\n")


def growth():
    print_heading("Rows", "CPU s", "Peak GB")
    for rows in 5_000, 50_000:
        cost = process_cost("-c", GROWTH.format(rows=rows))
        print_row(f"{rows:,}", cost.output, f"{cost.gigabytes:.2f}")


def main():
    parser = arguments(__doc__)
    parts = [*OTHERS, "growth"]
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    for part in options.only:
        growth() if part == "growth" else accuracy(options.folder, part)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
