"""wekarp predict"""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from wekarp.cli.options import Delimiter, Encoding, HasHeader, Missing
from wekarp.files import check_output


def predict(
    model: Annotated[
        Path, typer.Argument(metavar="MODEL", help="A file that train wrote, or WEKA's .model.")
    ],
    data: Annotated[
        Path, typer.Argument(metavar="DATA", help="The rows to label; they need no class column.")
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT.csv",
            help="The file to write, as CSV or TSV.  [default: CSV on standard output]",
        ),
    ] = None,
    encoding: Encoding = None,
    missing: Missing = None,
    delimiter: Delimiter = None,
    header: HasHeader = None,
) -> None:
    """Label new rows with a saved model, and give each class's probability."""
    from wekarp.data.dialect import Dialect
    from wekarp.data.predictions import delimiter_for, predictions_text
    from wekarp.data.writing import writing_text
    from wekarp.models import read_model

    check_output(output, model, data)
    between = delimiter_for(output)
    stored = read_model(model)
    learner = stored.estimator
    dialect = Dialect.of(encoding, missing, delimiter, header).over(stored.dialect)
    text = predictions_text(
        data, dialect, learner.header_, stored.ignored, learner.table_distributions, between
    )
    with nullcontext(sys.stdout) if output is None else writing_text(output) as file:
        file.writelines(text)
