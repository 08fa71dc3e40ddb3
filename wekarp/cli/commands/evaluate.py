"""wekarp evaluate"""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wekarp._files import check_output, replacing, spreadsheet_text
from wekarp.cli import running
from wekarp.cli.options import Encoding, Ignore, Scheme, Target

if TYPE_CHECKING:
    import pandas as pd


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
    from wekarp.schemes import as_learner

    check_output(predictions, data, test)
    check_output(plots, data, test)
    learner = as_learner(scheme)
    if plots is not None:
        from wekarp.plots.ensemble import check_plottable, save_diagnostics

        check_plottable(learner)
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
        _write_predictions(result.predictions, predictions)
    if plots is not None:
        save_diagnostics(*result._first_fold, plots)


def _write_predictions(frame: "pd.DataFrame", path: Path) -> None:
    labels = {
        column: frame[column].astype(object).map(spreadsheet_text, na_action="ignore")
        for column in ("actual", "predicted")
    }
    with replacing(path) as scratch:
        frame.assign(**labels).to_csv(scratch, index=False)
