"""IBk and its ensembles beside stock WEKA, scikit-learn, IB1 and the limit of a scan.

    python benchmarks/ibk.py DATA_FOLDER [--only PART ...] [--release CHECKOUT]

Times are CPU seconds, warm, on one thread, and include Java's compiler and collector. Stock WEKA's
are extrapolated from the first fold and a sample of its test rows.
"""

import json
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np
from common import arguments, data_file, print_heading, print_row, process_cost
from memory import jittered
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from speed import FOLDS, RUNS, arrays, cpu_seconds, sklearn_model, sklearn_run, weka_fold
from threadpoolctl import threadpool_limits

import wekarp
from wekarp.papers.schclar_rokach import PAPER

MEMBERS = 5
SCANS = {
    "subspace": f"RandomSubSpace -I {MEMBERS} -W IB1",
    "projection": f"RandomProjectionEnsemble -I {MEMBERS}",
}
WARM_UP = "ionosphere", "segment", "musk1", "waveform-21"
SINGLE_FITS = "musk2", "mfeat-pix"


@cache
def load(stem):
    return wekarp.load(data_file(options.folder, stem))


def ours(schemes, stem, runs=1):
    return cpu_seconds(wekarp.compare, schemes, load(stem), runs=runs)


def medians(*works, rounds=3):
    """Time things in turn. The first round, in which Java compiles its loops, does not count."""
    return np.median([[work() for work in works] for _ in range(1 + rounds)][1:], axis=0)


def figures(*numbers):
    return [f"{number:.2f}" if number < 10 else f"{number:,.0f}" for number in numbers]


def five_neighbours():
    model = make_pipeline(MinMaxScaler(), KNeighborsClassifier(5))

    def measure(stem):
        stock = RUNS * FOLDS * weka_fold("IBk -K 5", load(stem))
        works = partial(ours, "IBk -K 5", stem, RUNS), partial(sklearn_run, model, load(stem))
        own, theirs = medians(*works) * (1, RUNS)
        return np.array([own, stock, theirs])

    for stem in WARM_UP:
        measure(stem)
    print_heading(
        "Data set", "wekarp", "WEKA", "scikit-learn", "WEKA ÷ wekarp", "scikit-learn ÷ wekarp"
    )
    total = np.zeros(3)
    for stem in options.files:
        total += (times := measure(stem))
        print_row(stem, *figures(*times, *times[1:] / times[0]))
    print_row("Total", *figures(*total, *total[1:] / total[0]))


def sweep():
    schemes = [f"IBk -K {k}" for k in (1, 3, 5, 7, 9)]
    print_heading("Data set", "K = 9", "K = 1, 3, 5, 7 and 9", "Ratio")
    for stem in options.few:
        one, five = medians(partial(ours, schemes[-1], stem), partial(ours, schemes, stem))
        print_row(stem, *figures(one, five, five / one))


def choosing_k():
    print_heading("Data set", "wekarp", "WEKA", "WEKA ÷ wekarp")
    stem = options.few[0]
    # With -X every row of the table is searched for in each fold: ten times the test rows.
    stock = partial(weka_fold, "IBk -K 15", load(stem), queries=len(load(stem)))
    own, theirs = medians(partial(ours, "IBk -K 15 -X", stem), stock) * (1, FOLDS)
    print_row(stem, *figures(own, theirs, theirs / own))


def ensembles():
    print_heading("Ensemble", "Over IB1", "Over `IBk -K 3`", "Ratio")
    for ensemble in "Bagging", "RandomProjectionEnsemble":
        for stem in options.few[:2]:
            works = (
                partial(ours, f"{ensemble} -W {base}", stem) for base in ("IB1", "IBk -- -K 3")
            )
            ib1, ibk = medians(*works, rounds=1)
            print_row(f"`{ensemble}` on {stem}", *figures(ib1, ibk, ibk / ib1))


def sgemm(stem):
    """Time the products of a full scan: each fold's test rows by its training rows, by member."""
    rows, features = load(stem).X.shape
    test, columns = rows // FOLDS, max(1, features // 2)
    sampled = min(test, 500)
    left, right = np.ones((sampled, columns), "f"), np.ones((columns, rows - test), "f")
    product = partial(np.matmul, left, right, out=left @ right)
    return MEMBERS * FOLDS * min(cpu_seconds(product) for _ in range(3)) * test / sampled


def scan_times(part):
    for stem in WARM_UP:
        ours(SCANS[part], stem)
    return medians(*(partial(ours, SCANS[part], stem) for stem in options.files)).tolist()


def fit_and_predict(model, stem):
    X, y, folds = arrays(load(stem))
    train, test = folds[0]
    return cpu_seconds(lambda: model.fit(X[train], y[train]).predict(X[test]))


def single_times():
    model = wekarp.RandomProjectionEnsemble()
    return medians(*(partial(fit_and_predict, model, stem) for stem in SINGLE_FITS)).tolist()


RAW_TIMES = {name: partial(scan_times, name) for name in SCANS} | {"single": single_times}


def times_in_a_new_process(part, checkout):
    """A JVM that has run other parts is quicker, so each version starts afresh."""
    line = Path(__file__).resolve(), options.folder.resolve(), "--raw", part
    where = {"PYTHONPATH": str(checkout.resolve())}
    return json.loads(process_cost(*line, "--files", *options.files, environment=where).output)


def beside(part, stems, other, their_times):
    """Print our times beside others and, if asked, beside those of an earlier release."""
    columns = [times_in_a_new_process(part, Path(__file__).resolve().parents[1]), their_times]
    headings = ["wekarp", other]
    if options.release:
        columns.append(times_in_a_new_process(part, options.release))
        headings.append("release")
    print_heading("Data set", *headings, *(f"wekarp ÷ {name}" for name in headings[1:]))
    table = np.transpose(columns)
    for stem, times in zip([*stems, "Total"], [*table, table.sum(axis=0)], strict=True):
        print_row(stem, *figures(*times, *times[0] / times[1:]))


def scans(part):
    beside(part, options.files, "`sgemm`", [sgemm(stem) for stem in options.files])


def subspace_over_ibk():
    print_heading("Data set", "wekarp", "WEKA", "WEKA ÷ wekarp")
    scheme = f"RandomSubSpace -I {MEMBERS} -W IBk"
    for stem in options.few[:2]:
        works = partial(ours, scheme, stem), partial(weka_fold, scheme, load(stem))
        own, theirs = medians(*works, rounds=1) * (1, FOLDS)
        print_row(stem, *figures(own, theirs, theirs / own))


def single_fit():
    works = (
        partial(fit_and_predict, sklearn_model("projection", load(stem)), stem)
        for stem in SINGLE_FITS
    )
    beside("single", SINGLE_FITS, "scikit-learn", medians(*works))


def large_table():
    print_heading("Ten folds of `IBk -K 5`", "CPU s", "Peak GB")
    with tempfile.TemporaryDirectory() as scratch:
        path = jittered(load("magic"), options.rows, Path(scratch) / "rows.arff")
        command = "-m", "wekarp", "compare", path, "--runs", 1, "--jobs", 1, "-W", "IBk -K 5"
        cost = process_cost(*command)
    print_row(f"{options.rows:,} rows like magic's", *figures(cost.cpu_seconds, cost.gigabytes))


PARTS = {
    "five": five_neighbours,
    "sweep": sweep,
    "choose": choosing_k,
    "ensembles": ensembles,
    "subspace-ibk": subspace_over_ibk,
    "subspace": partial(scans, "subspace"),
    "projection": partial(scans, "projection"),
    "single": single_fit,
    "large": large_table,
}

if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), metavar="PART")
    parser.add_argument("--files", nargs="+", default=PAPER.files, help="for the long tables")
    parser.add_argument("--few", nargs="+", default=["spambase", "sat", "magic"], help="for others")
    parser.add_argument("--rows", type=int, default=190_200, help="of the large table")
    parser.add_argument("--release", type=Path, help="a checkout to time beside this one")
    parser.add_argument("--raw", choices=RAW_TIMES, help="only print a part's own times, as JSON")
    options = parser.parse_args()
    with threadpool_limits(1):
        if options.raw:
            print(json.dumps(RAW_TIMES[options.raw]()))
        for name in [] if options.raw else options.only:
            print(f"\n{name}\n")
            PARTS[name]()
