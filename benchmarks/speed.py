"""CPU time of the first paper's experiment in wekarp, stock WEKA and scikit-learn.

    python benchmarks/speed.py DATA_FOLDER

Each figure is for the paper's ten runs of 10 folds, warm, on one thread, and includes Java's
compiler and collector. Where the runs share no work, one is timed and counted ten times. WEKA's is
extrapolated from the first fold and a sample of its test rows.
"""

import time
from functools import partial

import numpy as np
from common import arguments, data_file, print_heading, print_row, seconds
from sklearn.ensemble import BaggingClassifier
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.random_projection import GaussianRandomProjection
from threadpoolctl import threadpool_limits

import wekarp
from wekarp.jvm.model import new_classifier
from wekarp.papers.schclar_rokach import PAPER

RUNS = FOLDS = 10
RUNS_SHARE_WORK = "bagged", "IB1"
SAMPLED_ROWS = 100
OURS = {
    "projection": "RandomProjectionEnsemble",
    "bagged": "Bagging -W IB1",
    "subspace": "RandomSubSpace -W IB1",
    "IB1": "IB1",
}
STOCK = {
    "projection": "RandomCommittee -W FilteredClassifier -- "
    '-F "RandomProjection -P 50 -D Gaussian" -W IBk',
    "bagged": "Bagging -W IBk",
    "subspace": "RandomSubSpace -W IBk",
    "IB1": "IBk",
}
cpu_seconds = partial(seconds, clock=time.process_time)


def time_wekarp(scheme, data):
    wekarp.compare(OURS[scheme], data, runs=1, split=90)  # So that Java has compiled its loops.
    runs = RUNS if scheme in RUNS_SHARE_WORK else 1
    return cpu_seconds(wekarp.compare, OURS[scheme], data, runs=runs, reseed=True) / runs


def time_weka(scheme, data):
    train, test = next(wekarp.WekaKFold(FOLDS).split(data.X, data.y))
    sample = test[np.linspace(0, len(test) - 1, min(len(test), SAMPLED_ROWS)).astype(int)]
    classifier = new_classifier(STOCK[scheme])
    training = cpu_seconds(classifier.buildClassifier, data.table.take(train).instances())
    testing = cpu_seconds(classifier.distributionsForInstances, data.table.take(sample).instances())
    return FOLDS * (training + testing * len(test) / len(sample))


def time_in_java(scheme, data):
    """Time a classifier alone, training and predicting in every fold."""
    total = 0
    for rows in wekarp.WekaKFold(FOLDS).split(data.X, data.y):
        train, test = (data.table.take(part).instances() for part in rows)
        classifier = new_classifier(scheme)
        total += cpu_seconds(classifier.buildClassifier, train)
        total += cpu_seconds(classifier.distributionsForInstances, test)
    return total


def time_sklearn(scheme, data):
    X, y = data.X.to_numpy(), data.y.cat.codes.to_numpy()
    nearest = MinMaxScaler(), KNeighborsClassifier(1)
    projected = make_pipeline(GaussianRandomProjection(max(1, X.shape[1] // 2)), *nearest)
    plain = make_pipeline(*nearest)
    bag = partial(BaggingClassifier, n_estimators=10, random_state=1)
    model = {
        "projection": bag(projected, bootstrap=False),
        "bagged": bag(plain),
        "subspace": bag(plain, bootstrap=False, max_features=0.5),
        "IB1": plain,
    }[scheme]
    folds = list(wekarp.WekaKFold(FOLDS).split(X, data.y))
    return cpu_seconds(cross_val_score, model, X, y, cv=folds, error_score="raise")


TIMERS = {"wekarp": time_wekarp, "WEKA": time_weka, "scikit-learn": time_sklearn}


def measure(data, sides):
    """Return seconds as sides by schemes."""
    return RUNS * np.array([[TIMERS[side](scheme, data) for scheme in OURS] for side in sides])


def report(name, times):
    totals = times.sum(axis=1)
    print_row(
        name,
        *(
            " / ".join(f"{each:.1f}" if each < 10 else f"{each:.0f}" for each in row)
            for row in times
        ),
        *(f"{total / totals[0]:.1f}" for total in totals[1:]),
    )


def main():
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", default=PAPER.files, metavar="STEM")
    parser.add_argument("--against", nargs="*", choices=list(TIMERS)[1:], default=list(TIMERS)[1:])
    options = parser.parse_args()
    sides = ["wekarp", *options.against]
    for stem in "ionosphere", "segment", "musk1":
        measure(wekarp.load(data_file(options.folder, stem)), sides)
    print(f"Seconds for {' / '.join(OURS)}\n")
    print_heading("Data set", *sides, *(f"{side} ÷ wekarp" for side in sides[1:]))
    times = {}
    for stem in options.only:
        times[stem] = measure(wekarp.load(data_file(options.folder, stem)), sides)
        report(stem, times[stem])
    report("Total", total := sum(times.values()))
    print("\nIn all:", ", ".join(map("{} {:,.1f} s".format, sides, total.sum(axis=1))))
    ratios = np.median([own.sum(axis=1)[1:] / own[0].sum() for own in times.values()], axis=0)
    print("The median file:", ", ".join(map("{} {:.1f} times".format, sides[1:], ratios)))
    if "musk2" in times and "WEKA" in sides:
        musk2 = wekarp.load(data_file(options.folder, "musk2"))
        ours, theirs = (time_in_java(scheme, musk2) for scheme in ("IB1", "IBk"))
        print(
            f"musk2, 10 folds: FastIB1 {ours:.2f} s, IBk {theirs:.2f} s, {theirs / ours:.1f} times"
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
