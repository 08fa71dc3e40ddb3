"""Time and peak memory as data grows, and loading beside pandas. For Linux.

    python benchmarks/memory.py DATA_FOLDER

DATA_FOLDER must hold isolet and magic. Each memory figure is a new process's peak resident size.
"""

import gzip
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import arguments, data_file, print_heading, print_row, process_cost, seconds

import wekarp
from wekarp.data.writing import write

PAPER_SCHEMES = ["RandomProjectionEnsemble", "Bagging -W IB1", "RandomSubSpace -W IB1", "IB1"]
SCHEME_FLAGS = [word for scheme in PAPER_SCHEMES for word in ("-W", scheme)]
LOAD = "import sys, wekarp; wekarp.load(sys.argv[1])"


def measure(label, *arguments, heap=None):
    cost = process_cost(*arguments, environment={"WEKARP_MAX_HEAP": heap} if heap else {})
    print_row(label, f"{cost.seconds:.1f}", f"{cost.gigabytes:.2f}")


def repeated(source, times, path):
    """Write a file's rows several times over, as ARFF and as CSV."""
    text = (gzip.open if source.suffix == ".gz" else open)(source, "rt").read()
    start = text.index("\n", text.lower().index("\n@data") + 1) + 1
    path.write_text(text[:start] + text[start:] * times)
    path.with_suffix(".csv").write_text(text[start:] * times)
    return path


def jittered(data, rows, path):
    """Write rows drawn from a data set, each moved a little so that none repeats."""
    rng = np.random.default_rng(0)
    drawn = rng.integers(len(data), size=rows)
    X = data.X.iloc[drawn] * rng.normal(1, 0.05, (rows, data.X.shape[1]))
    write(wekarp.Dataset(X.round(4), data.y.iloc[drawn]), path)
    return path


def loading_beside_pandas(path):
    wekarp.load(path)
    pairs = [
        (seconds(wekarp.load, path), seconds(pd.read_csv, path.with_suffix(".csv"), header=None))
        for _ in range(3)
    ]
    ours, theirs = np.median(pairs, axis=0)
    print(f"{path.name}: load {ours:.2f} s, read_csv {theirs:.2f} s, ratio {ours / theirs:.1f}")


def main(folder, scratch):
    isolet, magic = data_file(folder, "isolet"), wekarp.load(data_file(folder, "magic"))
    copies = {times: repeated(isolet, times, scratch / f"isolet-{times}.arff") for times in (1, 10)}
    for path in copies.values():
        loading_beside_pandas(path)
    print()
    print_heading("Command", "Seconds", "Peak GB")
    for times, path in copies.items():
        measure(f"Load isolet × {times}", "-c", LOAD, path)
    compare = "-m", "wekarp", "compare", "--runs", 1, "--jobs", 1, *SCHEME_FLAGS
    measure("The four schemes on isolet", *compare, isolet)
    for rows in 19_020, 190_200:
        path = jittered(magic, rows, scratch / "rows.arff")
        measure(f"The four schemes on {rows:,} rows like magic's", *compare, "--folds", 2, path)
    model = scratch / "model.wekarp"
    wekarp.save_model(wekarp.RandomProjectionEnsemble().fit(magic.X, magic.y), model)
    for rows in 100_000, 1_000_000:
        path = jittered(magic, rows, scratch / "rows.csv")
        predict = "-m", "wekarp", "predict", model, path
        measure(f"Predict {rows:,} rows, with a heap of 512 MB", *predict, heap="512m")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(arguments(__doc__).parse_args().folder, Path(temporary))
