"""wekarp compare"""

import re
from pathlib import Path
from typing import Annotated

import typer

from wekarp.cli import running
from wekarp.cli.options import Encoding, Ignore, Target, Text, Traceback

DEFAULT_SCHEMES = (
    "IB1",
    "Bagged IB1=Bagging -W IB1",
    "Projection=RandomProjectionEnsemble",
    "NaiveBayes",
    "Oracle=RandomOracleEnsemble",
)


def compare(
    data: Annotated[
        list[Path],
        typer.Argument(metavar="DATA_OR_FOLDER...", help="Data files, or folders of them."),
    ],
    schemes: Annotated[
        list[str] | None,
        typer.Option(
            "--scheme",
            "-W",
            metavar="[NAME=]SCHEME",
            help="A classifier as a WEKA configuration string, or MODULE:NAME in your own Python. "
            "Repeat the flag for each; the others are tested against the first.  [default: IB1, "
            "bagged IB1, the projection ensemble, NaiveBayes and the oracle ensemble]",
        ),
    ] = None,
    runs: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="The number of repetitions.  [default: 10; 1 with --preserve-order]"
        ),
    ] = None,
    folds: running.Folds = None,
    split: running.Split = None,
    preserve_order: running.PreserveOrder = False,
    reseed: Annotated[
        bool, typer.Option("--reseed", help="Give each scheme another seed in each run.")
    ] = False,
    target: Target = None,
    ignore: Ignore = None,
    encoding: Encoding = None,
    text: Text = None,
    output: running.Output = None,
    jobs: running.Jobs = -1,
    scheduler: running.Scheduler = None,
    traceback: Traceback = False,
) -> None:
    """Compare classifiers on data sets, as WEKA's Experimenter does."""
    from wekarp.cli.own_code import typed_scheme
    from wekarp.experiment.experimenter import label_learners, load_datasets
    from wekarp.experiment.runner import run_experiment
    from wekarp.results.protocol import Protocol

    protocol = Protocol.of_flags(runs, folds, split, preserve_order, reseed)
    learners = label_learners(
        [_split_name(each) for each in schemes or DEFAULT_SCHEMES], typed_scheme
    )
    datasets = load_datasets(
        data, output, target=target, ignore=ignore, encoding=encoding, text=text
    )
    results = run_experiment(
        learners, datasets, protocol, output=output, n_jobs=jobs, client=scheduler, progress=True
    )
    print(results)
    running.finish(results, traceback)


def _split_name(text: str) -> tuple[str | None, str]:
    # Only an = before the first flag can end a name: "k=3=IBk -K 3" has one, 'X -E a=b' has none.
    name, equals, _ = re.split(r"\s-[A-Za-z]", text)[0].rpartition("=")
    return name.strip() or None, text.removeprefix(name + equals).strip()
