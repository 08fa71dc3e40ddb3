"""IB1 beside FAISS's exact index, and the projection ensemble's paths beside its plain one.

    python benchmarks/search.py DATA_FOLDER

It needs faiss-cpu. Each figure is the median CPU time of three runs of ten folds, on one thread.
"""

import time

import faiss
import numpy as np
import pandas as pd
from common import arguments, data_file, print_heading, print_row, seconds
from threadpoolctl import threadpool_limits

import wekarp


def side_by_side(*works):
    rounds = [[seconds(work, clock=time.process_time) for work in works] for _ in range(4)]
    return np.median(rounds[1:], axis=0)  # In the first, Java compiles its loops.


def ours(scheme, data):
    return lambda: wekarp.compare(scheme, data, runs=1)


def with_faiss(data):
    X, y = data.X.to_numpy(np.float32), data.y.cat.codes.to_numpy()
    folds = list(wekarp.WekaKFold(10).split(X, data.y))

    def work():
        for train, test in folds:
            rows = X[train]
            low, span = rows.min(axis=0), np.ptp(rows, axis=0).clip(1e-6)
            index = faiss.IndexFlatL2(X.shape[1])
            index.add((rows - low) / span)
            y[train][index.search((X[test] - low) / span, 1)[1]]

    return work


def halved(data):
    """Return the data with each feature cut at its median: as labels, and as their indicators."""
    labels = (data.X.median() < data.X).astype(str).astype("category")
    return [wekarp.Dataset(X, data.y) for X in (labels, pd.get_dummies(labels, dtype=float))]


def main(folder):
    print_heading("Data set", "IB1", "FAISS", "FAISS ÷ IB1")
    for stem in "isolet", "musk2", "magic":
        data = wekarp.load(data_file(folder, stem))
        own, theirs = side_by_side(ours("IB1", data), with_faiss(data))
        print_row(stem, f"{own:.2f}", f"{theirs:.2f}", f"{theirs / own:.1f}")
    print()
    print_heading("Data set", "Plain, s", "standard", "minmax", "Nominal")
    for stem in "sat", "waveform-40":
        data, scheme = wekarp.load(data_file(folder, stem)), "RandomProjectionEnsemble"
        plain, *scaled, nominal, numeric = side_by_side(
            *(ours(f"{scheme} -scale {scale}", data) for scale in ("none", "standard", "minmax")),
            *(ours(scheme, each) for each in halved(data)),
        )
        ratios = *(each / plain for each in scaled), nominal / numeric
        print_row(stem, *(f"{figure:.2f}" for figure in (plain, *ratios)))


if __name__ == "__main__":
    faiss.omp_set_num_threads(1)
    with threadpool_limits(1):
        main(arguments(__doc__).parse_args().folder)
