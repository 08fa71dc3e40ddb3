"""AutoEnsemble beside boosters and forests, for docs/methods.md.

    python benchmarks/auto.py FOLDER [--only everyday tabular wide growth labels]
    python benchmarks/auto.py FOLDER --only everyday --models boost catboost [--sets NAME ...]

FOLDER holds everyday/, tabular/ and wide/. It and everyday/ each have a reference.csv, with other
libraries' figures on the same rows. Everything runs on one thread. The second form compares CPU
times, and needs `pip install catboost`.
"""

import time

import numpy as np
import pandas as pd
from common import arguments, print_heading, print_row, process_cost
from scipy.stats import wilcoxon
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

import wekarp

MODELS = {
    "boost": wekarp.AutoEnsemble(boosting=True),
    "auto": wekarp.AutoEnsemble(),
    "forest": make_pipeline(SimpleImputer(), RandomForestClassifier(random_state=1)),
}
OTHERS = {
    "everyday": ["catboost", "lightgbm", "random_forest", "logistic"],
    "tabular": ["lightgbm", "rotation_forest", "adaptive"],
    "wide": ["logistic", "adaptive"],
}
# A third of the rows are predicted, as in everyday/.
COST = """
import time, numpy as np, pandas as pd, sklearn.datasets, wekarp
X, y = sklearn.datasets.make_classification({rows}, 20, n_informative=10, random_state=1)
X, model, cut = pd.DataFrame(X).add_prefix("x"), wekarp.from_scheme({scheme!r}), {rows} * 2 // 3
X["last"] = {column}(np.arange({rows}))
model.fit(X.iloc[:300, :-1], y[:300])
start = time.process_time()
model.fit(X[:cut], y[:cut]).predict(X[cut:])
print(round(time.process_time() - start, 1))
"""


def figures(shares, actual, start):
    given = shares[np.arange(len(actual)), actual]
    return {
        "percent_correct": 100 * np.mean(shares.argmax(axis=1) == actual),
        "log_loss": -np.log(given.clip(1e-6)).mean(),
        "cpu": time.process_time() - start,
    }


def measure(label, data, part):
    if label == "catboost":
        return measure_catboost(data)
    design = {"split": 66, "preserve_order": True} if part == "everyday" else {"folds": 5}
    start = time.process_time()
    found = wekarp.evaluate(MODELS[label], data, **design)
    shares = found.predictions[[f"p_{label}" for label in found.classes]].to_numpy()
    return figures(shares, found.predictions["actual"].cat.codes.to_numpy(), start)


def measure_catboost(data):
    from catboost import CatBoostClassifier

    X, y, cut = data.X.copy(), data.y.cat.codes.to_numpy(), round(0.66 * len(data))
    nominal = list(X.select_dtypes("category"))
    for name in nominal:
        X[name] = X[name].cat.codes
    model = CatBoostClassifier(
        one_hot_max_size=64, thread_count=1, verbose=False, allow_writing_files=False
    )
    start, shares = time.process_time(), np.zeros((len(y) - cut, y.max() + 1))
    model.fit(X[:cut], y[:cut], cat_features=nominal)
    shares[:, model.classes_] = model.predict_proba(X[cut:], thread_count=1)
    return figures(shares, y[cut:], start)


def reference(folder, part):
    """Return the other libraries' figures, with a row for each set and model."""
    if part == "everyday":
        table = pd.read_csv(folder / part / "reference.csv").query("model in @OTHERS[@part]")
        return table.set_index(["set", "model"])[["percent_correct", "log_loss"]]
    table = pd.read_csv(folder / "reference.csv", index_col="set")[OTHERS[part]]
    return table.stack().to_frame("percent_correct")


def report(found):
    """Print the accuracies, and the first model against each of the others."""
    table = found["percent_correct"].unstack()[found.index.unique(1)]
    print_heading("Data set", *table)
    for name, row in [*table.iterrows(), ("Mean", table.mean())]:
        print_row(name, *(f"{figure:.2f}" for figure in row))
    print(f"\nMeans:\n{found.groupby(level=1, sort=False).mean().round(4)}\n")
    first, *others = table
    for other in others:
        gain = (table[first] - table[other]).round(2)
        print(
            f"{first} over {other}: {gain.mean():+.2f}, with {(gain > 0).sum()} wins and "
            f"{(gain < 0).sum()} losses; worst {gain.min():.2f}; "
            f"Wilcoxon p {wilcoxon(gain).pvalue if gain.any() else 1:.4f}."
        )
    cpu = found["cpu"].dropna().unstack()
    for other in cpu.columns.drop(first):
        ratios = cpu[first] / cpu[other]
        print(
            f"CPU of {first} over {other}: {cpu[first].sum() / cpu[other].sum():.2f} in all; by "
            f"set {ratios.min():.2f} to {ratios.max():.2f}, median {ratios.median():.2f}."
        )


def accuracy(folder, part, models, sets):
    paths = {path.name.partition(".")[0]: path for path in sorted((folder / part).glob("*.arff*"))}
    found = {}
    for name in sets or paths:
        data = wekarp.load(paths[name])
        for label in models:
            found[name, label] = measure(label, data, part)
            print(name, label, *(f"{x:.4f}" for x in found[name, label].values()), flush=True)
    own, others = pd.DataFrame(found).T, reference(folder, part)
    wanted = [name in (sets or paths) and label not in models for name, label in others.index]
    report(pd.concat([own, others[wanted]]))


def costs(cases):
    print_heading("Scheme", "Rows", "Last column", "CPU s", "Peak GB")
    for scheme, rows, column in cases:
        program = COST.format(scheme=scheme, rows=rows, column=column)
        cost = process_cost("-c", program, environment={"OMP_NUM_THREADS": "1"})
        print_row(scheme, f"{rows:,}", column, cost.output, f"{cost.gigabytes:.2f}")


def main():
    cases = {
        "growth": [("AutoEnsemble -boost", rows, "np.array") for rows in (30_000, 300_000)],
        "labels": [("AutoEnsemble", 10_000, kind) for kind in ("np.array", "pd.Categorical")],
    }
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=[*OTHERS, *cases], default=[*OTHERS, *cases])
    parser.add_argument("--models", nargs="+", choices=[*MODELS, "catboost"])
    parser.add_argument("--sets", nargs="+")
    options = parser.parse_args()
    for part in options.only:
        if part in cases:
            costs(cases[part])
        else:
            usual = ["boost", "auto"] if part == "everyday" else list(MODELS)
            accuracy(options.folder, part, options.models or usual, options.sets)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
