"""CPU time of the first paper's experiment in wekarp, stock WEKA and scikit-learn.

    python benchmarks/speed.py DATA_FOLDER

Each figure is for the paper's ten runs of 10 folds, warm, on one thread, and includes Java's
compiler and collector. Where the runs share no work, one is timed and counted ten times.
scikit-learn's is extrapolated from two folds, and WEKA's from one and a sample of its test rows.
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
# WEKA's sample is as many test rows as meet this many training values, which takes it a moment.
SAMPLED_VALUES = 10_000_000
FEWEST_SAMPLED = 5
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
    runs = RUNS if scheme in RUNS_SHARE_WORK else 1
    return cpu_seconds(wekarp.compare, OURS[scheme], data, runs=runs, reseed=True) / runs


def arrays(data):
    X, y = data.X.to_numpy(), data.y.cat.codes.to_numpy()
    return X, y, list(wekarp.WekaKFold(FOLDS).split(X, data.y))


def weka_fold(scheme, data, queries=None):
    """Time stock WEKA on the first fold: training, and its test rows or as many queries."""
    train, test = next(wekarp.WekaKFold(FOLDS).split(data.X, data.y))
    count = min(len(test), max(FEWEST_SAMPLED, SAMPLED_VALUES // data.X.size))
    sample = test[np.linspace(0, len(test) - 1, count).astype(int)]
    classifier = new_classifier(scheme)
    training = cpu_seconds(classifier.buildClassifier, data.table.take(train).instances())
    # IBk finds its ranges at the first query, which must not be counted for every sample.
    training += cpu_seconds(classifier.distributionsForInstances, rows_of(data, sample[:1]))
    testing = cpu_seconds(classifier.distributionsForInstances, rows_of(data, sample))
    return training + testing * ((queries or len(test)) - 1) / count


def rows_of(data, positions):
    return data.table.take(positions).instances()


def time_weka(scheme, data):
    return FOLDS * weka_fold(STOCK[scheme], data)


def sklearn_model(scheme, data):
    nearest = MinMaxScaler(), KNeighborsClassifier(1)
    projected = make_pipeline(GaussianRandomProjection(max(1, data.X.shape[1] // 2)), *nearest)
    plain = make_pipeline(*nearest)
    bag = partial(BaggingClassifier, n_estimators=10, random_state=1)
    return {
        "projection": bag(projected, bootstrap=False),
        "bagged": bag(plain),
        "subspace": bag(plain, bootstrap=False, max_features=0.5),
        "IB1": plain,
    }[scheme]


def sklearn_run(model, data, timed=FOLDS):
    """Return the time of one run, from its first folds."""
    X, y, folds = arrays(data)
    spent = cpu_seconds(cross_val_score, model, X, y, cv=folds[:timed], error_score="raise")
    return spent * FOLDS / timed


def time_sklearn(scheme, data):
    return sklearn_run(sklearn_model(scheme, data), data, timed=2)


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
    for stem in "ionosphere", "segment", "musk1", "waveform-21":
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


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
