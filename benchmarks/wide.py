"""Wide and sparse data: time, memory and accuracy. For Linux.

    python benchmarks/wide.py WIDE_FOLDER [--release CHECKOUT] [--only PART ...]

WIDE_FOLDER holds the wide sets, ALLAML among them. CHECKOUT is another version, to run beside this.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
from common import arguments, data_file, print_heading, print_row, process_cost
from sklearn.ensemble import BaggingClassifier
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.random_projection import SparseRandomProjection, johnson_lindenstrauss_min_dim
from threadpoolctl import threadpool_limits

import wekarp

SPARSE = "RandomProjectionEnsemble -D sparse -N auto"
EVALUATE = "import sys, wekarp; print(round(wekarp.evaluate(*sys.argv[1:]).percent_correct, 2))"
VERY_WIDE = """
import numpy, wekarp
X, y = numpy.random.default_rng(0).normal(size=(60, 50_000)), numpy.arange(60) % 2
data = wekarp.Dataset(X + 0.2 * y[:, None], y)
print(round(wekarp.evaluate("RandomProjectionEnsemble -I 1", data).percent_correct, 2))
"""


def report(label, cost):
    print_row(label, cost.output, f"{cost.cpu_seconds:.1f}", f"{cost.gigabytes:.2f}")


def dense(options, scratch):
    allaml, scheme = data_file(options.folder, "ALLAML").resolve(), "RandomProjectionEnsemble"
    print_heading("Ten folds", "Percent correct", "CPU s", "GB")
    for name, folder in ("this version", None), ("the other version", options.release):
        if folder or name == "this version":
            report(f"ALLAML, {name}", process_cost("-c", EVALUATE, scheme, allaml, folder=folder))
    report("60 x 50,000, one member", process_cost("-c", VERY_WIDE))
    process_cost("-m", "wekarp", "train", allaml, "-W", scheme, "-o", scratch / "model")
    print(f"\nALLAML's model file: {(scratch / 'model').stat().st_size / 1e6:.1f} MB\n")


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def beside_scikit_learn(data):
    X, y = data.X.to_numpy(), data.y.cat.codes.to_numpy()
    folds = list(wekarp.WekaKFold(5).split(X, y))
    size = min(X.shape[1] // 2, johnson_lindenstrauss_min_dim(len(folds[0][0]), eps=0.5))
    member = make_pipeline(SparseRandomProjection(size), MinMaxScaler(), KNeighborsClassifier(1))
    model = BaggingClassifier(member, n_estimators=10, bootstrap=False, random_state=1)
    ours = timed(lambda: wekarp.evaluate(SPARSE, data, folds=5).percent_correct)
    return *ours, *timed(lambda: 100 * (cross_val_predict(model, X, y, cv=folds) == y).mean())


def sparse(options, scratch):
    sets = {path.name.partition(".")[0]: path for path in sorted(options.folder.glob("*.arff*"))}
    beside_scikit_learn(wekarp.load(sets["ALLAML"]))  # So that Java has compiled its loops.
    print_heading("Five folds", "Sparse", "CPU s", "scikit-learn", "CPU s", "IB1")
    for name, path in sets.items():
        data = wekarp.load(path)
        figures = *beside_scikit_learn(data), wekarp.evaluate("IB1", data, folds=5).percent_correct
        print_row(name, *(f"{figure:.2f}" for figure in figures))
    print()


def write_words(path, rows, columns=150_000, each=70):
    """Write sparse counts, of which a fifth come from words that belong to the row's class."""
    random = np.random.default_rng(0)
    with path.open("w") as file:
        file.write("@relation words\n")
        file.writelines(f"@attribute w{at} numeric\n" for at in range(columns))
        file.write("@attribute class {a,b}\n@data\n")
        for row in range(rows):
            own = 50 * (row % 2) + random.choice(50, each // 5, replace=False)
            others = 100 + random.choice(columns - 100, each - len(own), replace=False)
            cells = [f"{at} 1" for at in np.sort([*own, *others])]
            file.write("{" + ",".join([*cells, f"{columns} {'ab'[row % 2]}"]) + "}\n")
    return path


def text(options, scratch):
    print_heading("150,000 columns, 70 values a row", "Result", "CPU s", "GB")
    small, large = (write_words(scratch / f"{rows}.arff", rows) for rows in (8000, 80_000))
    for scheme in "NaiveBayesMultinomial", SPARSE:
        report(f"8,000 rows, {scheme}", process_cost("-c", EVALUATE, scheme, small))
    held = "import sys, wekarp; X = wekarp.load(sys.argv[1]).X; "
    held += "print(round((X.data.nbytes + X.indices.nbytes + X.indptr.nbytes) / 1e6), 'MB of data')"
    for path in small, large:
        report(f"{int(path.stem):,} rows, loaded", process_cost("-c", held, path))


if __name__ == "__main__":
    parts = {"dense": dense, "sparse": sparse, "text": text}
    parser = arguments(__doc__)
    parser.add_argument("--release", type=Path, metavar="CHECKOUT")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        for part in chosen.only:
            parts[part](chosen, Path(folder))
