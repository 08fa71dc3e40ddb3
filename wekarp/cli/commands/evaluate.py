"""wekarp evaluate"""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from wekarp.cli import running
from wekarp.cli.options import Scheme, Traceback, reads_tables
from wekarp.files import check_output


@reads_tables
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
    cost: Annotated[
        str | None,
        typer.Option(
            metavar="MATRIX_OR_FILE",
            help='Also give the total and average cost, by "[0 1; 5 0]" or the Explorer\'s file.',
        ),
    ] = None,
    jobs: Annotated[
        int,
        typer.Option(
            "--jobs", "-j", metavar="N", help="The number of threads, or -1 for one on each core."
        ),
    ] = 1,
    predictions: Annotated[
        Path | None,
        typer.Option(metavar="OUT.csv", help="Write each test row's prediction to this file."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the figures as JSON instead of text.")
    ] = False,
    plots: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Save the curves, the matrix and any members' plots here."
        ),
    ] = None,
    traceback: Traceback = False,
    **reading: Any,
) -> None:
    """Evaluate one classifier on one data set, as WEKA's Explorer does."""
    check_output(predictions, data, test)
    check_output(plots, data, test)
    from wekarp.jvm.model import looking_up

    with looking_up(scheme) as is_wekas:
        from wekarp.cli.own_code import short_failures, typed_scheme
        from wekarp.data import as_dataset
        from wekarp.data.predictions import unused_columns
        from wekarp.data.writing import writing_text
        from wekarp.experiment import explorer
        from wekarp.learners.in_java import JavaScheme
        from wekarp.learners.strings import python_entry
        from wekarp.schemes.tree import parse
        from wekarp.schemes.walks import python_alone

    # A scheme that is wholly WEKA's is spared the import of scikit-learn.
    is_plain = is_wekas() and plots is None and not python_entry(parse(scheme))
    learner = JavaScheme(scheme) if is_plain else typed_scheme(scheme)
    dataset = as_dataset(data, **reading)
    with short_failures(learner):
        result = explorer.evaluate(
            learner,
            dataset,
            folds=folds,
            split=split,
            test=test,
            seed=seed,
            preserve_order=preserve_order,
            encoding=reading.get("encoding"),
            cost=cost,
            n_jobs=jobs,
        )
        if as_json:
            print(json.dumps(result.to_dict(), indent=2, allow_nan=False), flush=True)
        else:
            print(result, flush=True)
            if result.scheme and not python_alone(parse(result.scheme)):
                print(f"To paste into WEKA's GUI: {result.scheme}", file=sys.stderr)
    if predictions is not None:
        carried = unused_columns(
            test or data, dataset.reading, dataset.table.header, dataset.ignored
        )
        with writing_text(predictions) as file:
            file.write(result.predictions_text(carried))
    if plots is not None:
        from wekarp.report.figures import save_evaluation_figures

        save_evaluation_figures(result, plots)
