"""wekarp evaluate"""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from wekarp.cli import running
from wekarp.cli.options import Encoding, Ignore, Scheme, Target
from wekarp.files import check_output


def evaluate(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="The data file.")],
    scheme: Scheme,
    folds: running.Folds = None,
    split: running.Split = None,
    test: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Train on all of DATA and test on this file instead."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of the folds or split.")] = 1,
    preserve_order: running.PreserveOrder = False,
    target: Target = None,
    ignore: Ignore = None,
    encoding: Encoding = None,
    predictions: Annotated[
        Path | None,
        typer.Option(metavar="OUT.csv", help="Write each test row's prediction to this file."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the figures as JSON instead of text.")
    ] = False,
    plots: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Save plots of an ensemble's members in this folder."),
    ] = None,
) -> None:
    """Evaluate one classifier on one data set, as WEKA's Explorer does."""
    from wekarp import experiment
    from wekarp.data.writing import writing_text
    from wekarp.learners.foreign import as_learner

    check_output(predictions, data, test)
    check_output(plots, data, test)
    learner = as_learner(scheme)
    if plots is not None:
        from wekarp.diagnostics import ensemble_in
        from wekarp.plots.ensemble import save_diagnostics

        ensemble_in(learner)  # It refuses a classifier that has no members.
    result = experiment.evaluate(
        learner,
        data,
        folds=folds,
        split=split,
        test=test,
        seed=seed,
        preserve_order=preserve_order,
        target=target,
        ignore=ignore,
        encoding=encoding,
    )
    if as_json:
        print(json.dumps(result.to_dict(), indent=2, allow_nan=False), flush=True)
    else:
        print(result, flush=True)
        print(f"To paste into WEKA's GUI: {result.scheme}", file=sys.stderr)
    if predictions is not None:
        with writing_text(predictions) as file:
            file.write(result.predictions_text())
    if plots is not None:
        save_diagnostics(*result.first_fold, plots)
