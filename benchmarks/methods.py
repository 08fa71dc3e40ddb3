"""The accuracy of the methods, for docs/methods.md: one run of 10 folds each, on the same folds.

    python benchmarks/methods.py DATA_FOLDER OUTPUT_FOLDER

Each part's folds are stored in OUTPUT_FOLDER, so a second call resumes.
"""

from pathlib import Path

import pandas as pd
from common import arguments, data_file, print_heading, print_row
from sklearn.ensemble import RandomForestClassifier

import wekarp
from wekarp import stats
from wekarp.papers.schclar_rokach import PAPER
from wekarp.stats.outcome import format_p

PAPER_ROWS = {row.name: row.files for row in PAPER.rows}
SUBSET = {
    stem: (stem,)
    for stem in (
        *("ecoli", "glass-uci", "hill-valley-noisy", "ionosphere", "mfeat-zer", "musk1"),
        *("pima", "segment", "spambase", "vehicle", "vowel", "wine"),
    )
}
BASES = {"J48": "J48", "SMO": "SMO", "NB": "NaiveBayes"}
PARTS = {
    "adaptive": (
        PAPER_ROWS,
        {
            "Adaptive": "AdaptiveProjectionEnsemble",
            "Forest": RandomForestClassifier(random_state=1),
            "Projection": "RandomProjectionEnsemble",
            "Min-max": "RandomProjectionEnsemble -scale minmax",
            "IB1": "IB1",
        },
    ),
    **{
        label: (
            SUBSET,
            {
                label: base,
                "Projection": f"RandomProjectionEnsemble -W {base}",
                "Standardised": f"RandomProjectionEnsemble -scale standard -W {base}",
                "Adaptive": f"AdaptiveProjectionEnsemble -I 10 -W {base}",
            },
        )
        for label, base in BASES.items()
    },
    "oracles": (
        SUBSET,
        {
            "NB": "NaiveBayes",
            "Linear": "RandomOracleEnsemble",
            "Spherical": "RandomOracleEnsemble -O spherical",
            "Mixed": "RandomOracleEnsemble -O mixed",
            "Linear, averaged": "RandomOracleEnsemble -vote average",
        },
    ),
    "rankers": (
        SUBSET,
        {
            "All features": "RandomOracleEnsemble",
            "t-test": "TopFeaturesClassifier",
            "ANOVA": "TopFeaturesClassifier -R anova",
            "InfoGain": "TopFeaturesClassifier -R InfoGain",
            "ReliefF": 'TopFeaturesClassifier -R "ReliefF -M 200"',
            "t-test, auto": "TopFeaturesClassifier -P auto",
        },
    ),
}


def report(results, rows):
    by_file = results.means()
    means = pd.DataFrame({name: by_file.loc[list(files)].mean() for name, files in rows.items()}).T
    summary = {"Mean": means.mean()}
    if "Hill Valley" in rows:
        summary["Mean without Hill Valley"] = means.drop("Hill Valley").mean()
    summary["Mean rank"] = means.rank(axis=1, ascending=False).mean()
    print_heading("Data set", *means.columns)
    for name, figures in [*means.iterrows(), *summary.items()]:
        print_row(name, *(f"{figure:.2f}" for figure in figures))
    first, *others = means.columns
    holm = stats.holm(means)
    for name, tests in (
        ("Holm p", [holm[column] for column in sorted(holm)]),
        ("Wilcoxon p", [stats.wilcoxon(means[other], means[first]) for other in others]),
    ):
        print_row(name, "", *(format_p(test.p) for test in tests))
    print(f"\nFriedman p: {format_p(stats.friedman(means).p)}.")


def main():
    parser = arguments(__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    for part in options.only:
        rows, schemes = PARTS[part]
        files = [data_file(options.folder, stem) for stems in rows.values() for stem in stems]
        print(f"\n## {part}\n")
        output = options.output / part
        report(wekarp.compare(schemes, files, runs=1, output=output, n_jobs=options.jobs), rows)


if __name__ == "__main__":
    main()
