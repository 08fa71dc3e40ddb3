"""Whether the Java twins give the Python meta-classifiers' distributions, bit for bit.

    python benchmarks/twins.py DATA_FOLDER

Each scheme is trained on the Explorer's 66% split of each data set. The exit status is 1 if any
test row's distribution differs, or if the two describe their models differently.
"""

import sys

import numpy as np
from common import arguments

import wekarp
from wekarp.data import data_files
from wekarp.jvm.folds import explorer_split
from wekarp.learners.core import distributions, fit_table

SCHEMES = (
    "RandomProjectionEnsemble -I 3",
    "RandomProjectionEnsemble -I 3 -P 20 -D bernoulli -scale standard",
    "RandomOracleEnsemble -I 3 -O mixed -vote average",
    "TopFeaturesClassifier -W RandomOracleEnsemble -- -I 2",
    # At 100%, the model's text holds the whole ranking.
    "TopFeaturesClassifier -P 100 -R t-test -W ZeroR",
    "TopFeaturesClassifier -P 100 -R anova -W ZeroR",
)
NUMERIC_SCHEMES = (
    "RandomProjectionEnsemble -I 3 -scale standard -W IBk",
    "RandomOracleEnsemble -I 3 -O mixed -W REPTree",
    'TopFeaturesClassifier -P auto -R "ReliefF -M 20" -W REPTree',
)


def differences(scheme, train, test):
    """Return the number of rows that differ, and whether the models' texts do."""
    python, twin = wekarp.from_scheme(scheme), wekarp.WekaClassifier(scheme)
    python = fit_table(python, train)
    twin = fit_table(twin, train)
    unequal = (distributions(python, test) != distributions(twin, test)).any(axis=1)
    return int(np.count_nonzero(unequal)), python.model_text() != twin.model_text()


def main():
    parser = arguments(__doc__)
    parser.add_argument("--seed", type=int, default=1, help="the seed of the split")
    parser.add_argument("--test-rows", type=int, default=500, help="the most rows to test on")
    options = parser.parse_args()
    files = data_files(options.folder)
    compared = faults = 0
    for path in files:
        table = wekarp.load(path).table
        part = explorer_split(len(table), 66, options.seed, preserve_order=False)
        train, test = table.take(part.train), table.take(part.test[: options.test_rows])
        print(f"{path.name}: {len(train)} training rows, {len(test)} test rows", flush=True)
        for scheme in NUMERIC_SCHEMES if table.header.is_numeric else SCHEMES:
            rows, text_differs = differences(scheme, train, test)
            compared += len(test)
            if rows or text_differs:
                faults += 1
                print(f"  {scheme}: {rows} rows differ{', and the text' if text_differs else ''}")
    print(f"{len(files)} data sets, {compared:,} distributions compared; {faults} models differ.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
