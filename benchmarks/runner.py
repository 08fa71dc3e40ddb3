"""What the runner costs, and what it gains from a second core.

    python benchmarks/runner.py DATA_FOLDER

DATA_FOLDER must hold magic and the data sets of the long run, as .arff or .arff.gz files.
"""

import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import arguments, data_file, print_heading, print_row, seconds

import wekarp
from wekarp.jvm.calls import java

STOCK_SCHEMES = ("weka.classifiers.bayes.NaiveBayes", "weka.classifiers.trees.J48")


REGRESSOR = "weka.classifiers.trees.REPTree"


def weka_experiment(scheme, path, runs):
    """Run WEKA's Experiment, without its slow measurement of sizes, to be fair to it."""
    kind = "Regression" if scheme == REGRESSOR else "Classifier"
    evaluator = java(f"weka.experiment.{kind}SplitEvaluator")()
    evaluator.setClassifier(java(scheme)())
    evaluator.setNoSizeDetermination(True)
    producer = java("weka.experiment.CrossValidationResultProducer")()
    producer.setSplitEvaluator(evaluator)
    with tempfile.TemporaryDirectory() as scratch:
        listener = java("weka.experiment.CSVResultListener")()
        listener.setOutputFile(java("java.io.File")(scratch, "results.csv"))
        experiment = java("weka.experiment.Experiment")()
        experiment.setResultProducer(producer)
        experiment.setResultListener(listener)
        experiment.setRunUpper(runs)
        experiment.getDatasets().addElement(java("java.io.File")(str(path)))
        experiment.initialize()
        for _ in range(runs):
            experiment.nextIteration()
        experiment.postProcess()


def overhead(schemes, path, runs, repeats):
    """Time both in one warm JVM, turn about, each reading the file itself."""
    for scheme in schemes:
        weka_experiment(scheme, path, 1)
        wekarp.compare(scheme, path, runs=1)
        pairs = [
            (
                seconds(weka_experiment, scheme, path, runs),
                seconds(wekarp.compare, scheme, path, runs=runs),
            )
            for _ in range(repeats)
        ]
        theirs, ours = map(statistics.median, zip(*pairs, strict=True))
        print(
            f"{scheme.rpartition('.')[2]} on {path.name}, {runs} x 10 folds, median of {repeats}: "
            f"WEKA {theirs:.2f} s, wekarp {ours:.2f} s, ratio {ours / theirs:.2f}"
        )


def warming(path, repeats):
    """List one scheme twice, in a new process, to see what the first pays for Java's warming up."""
    times = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            at_once(["compare", path, "-W", "A=J48", "-W", "B=J48", "--jobs", 1, "-o", folder])
            times.append(wekarp.load_results(folder).means("Elapsed_Time_training").iloc[0])
    first, second = map(statistics.median, zip(*times, strict=True))
    print(f"J48 on {path.name}, training a fold: listed first {first:.4f} s, second {second:.4f} s")


def at_once(*commands):
    """Time wekarp's commands, each in a new process, start-up included."""

    def run(words):
        line = [sys.executable, "-m", "wekarp", *map(str, words)]
        subprocess.run(line, check=True, capture_output=True)

    with ThreadPoolExecutor() as pool:
        return seconds(lambda: list(pool.map(run, commands)))


def speed_up(label, words):
    """Two separate commands show the most that this machine's second core can give."""
    alone = [*words, "--jobs", 1]
    one, two, both = at_once(alone), at_once([*words, "--jobs", 2]), at_once(alone, alone)
    gain, most = one / two, 2 * one / both
    print_row(label, *(f"{figure:.2f}" for figure in (one, gain, most, gain / most)))


def cores(paths, runs):
    print_heading("Work", "One job, s", "Two jobs", "Two commands", "Share")
    speed_up("`compare`, default schemes", ["compare", *paths, "--runs", runs])
    for scheme in "RandomForest", "AdaptiveProjectionEnsemble":
        speed_up(f"`evaluate -W {scheme}`", ["evaluate", paths[0], "-W", scheme])


def main():
    parts = ["overhead", "warming", "speed-up"]
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=parts, nargs="*", default=parts)
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--repeats", type=int, default=3, help="of the overhead measurement")
    parser.add_argument("--overhead-data", default="magic", metavar="STEM")
    parser.add_argument("--numeric", type=Path, metavar="FILE", help="data with a numeric class")
    parser.add_argument("--long-run", default=["magic", "spambase"], nargs="+", metavar="STEM")
    options = parser.parse_args()
    if "overhead" in options.only:
        labelled = data_file(options.folder, options.overhead_data)
        overhead(STOCK_SCHEMES, labelled, options.runs, options.repeats)
    if options.numeric:
        overhead([REGRESSOR], options.numeric, options.runs, options.repeats)
    if "warming" in options.only:
        warming(data_file(options.folder, "vehicle"), options.repeats)
    if "speed-up" in options.only:
        cores([data_file(options.folder, stem) for stem in options.long_run], options.runs)


if __name__ == "__main__":
    main()
