"""The two ensembles on numeric classes, for docs/methods.md: one run of 10 folds each.

    python benchmarks/regression.py DATA_FOLDER OUTPUT_FOLDER

The figure is the RMSE of a run's pooled predictions, as a percentage of ZeroR's, so that data sets
of different units can be averaged. The folds are stored in OUTPUT_FOLDER, so a second call resumes.
"""

from pathlib import Path

from common import arguments, print_heading, print_row

import wekarp
from wekarp import stats
from wekarp.stats.outcome import format_p

# A base, then what is compared with it.
GROUPS = {
    "IBk": {
        "Projection": "RandomProjectionEnsemble -W IBk",
        "Projection, min-max": "RandomProjectionEnsemble -scale minmax -W IBk",
        "Bagged IBk": "Bagging -W IBk",
    },
    "REPTree": {
        "Oracle": "RandomOracleEnsemble -W REPTree",
        "Bagged REPTree": "Bagging -W REPTree",
        "Forest": "RandomForest",
    },
}
PAIRS = [
    *((name, base) for base, others in GROUPS.items() for name in others),
    ("Projection", "Bagged IBk"),
    ("Projection, min-max", "Bagged IBk"),
    ("Projection, min-max", "Forest"),
    ("Oracle", "Bagged REPTree"),
    ("Oracle", "Forest"),
]


def main():
    parser = arguments(__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    schemes = {"ZeroR": "ZeroR"}
    for base, others in GROUPS.items():
        schemes |= {base: base, **others}
    results = wekarp.compare(
        schemes, options.folder, runs=1, output=options.output, n_jobs=options.jobs
    )
    if results.failures:
        raise SystemExit("A scheme failed, so the means would not be comparable.")
    errors = results.means("rmse", pooled=True)
    errors = 100 * errors.drop(columns="ZeroR").div(errors["ZeroR"], axis=0)
    summary = {"Mean": errors.mean(), "Mean rank": errors.rank(axis=1).mean()}
    print_heading("Data set", *errors.columns)
    for name, figures in [*errors.iterrows(), *summary.items()]:
        print_row(name, *(f"{figure:.1f}" for figure in figures))
    print()
    print_heading("Scheme", "Against", "Wins", "Losses", "Wilcoxon p")
    for name, other in PAIRS:
        gains = errors[other] - errors[name]
        p = format_p(stats.wilcoxon(errors[name], errors[other]).p)
        print_row(name, other, (gains > 0).sum(), (gains < 0).sum(), p)


if __name__ == "__main__":
    main()
