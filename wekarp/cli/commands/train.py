"""wekarp train"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from wekarp._files import check_output
from wekarp.cli.options import Encoding, Ignore, Scheme, Target


def train(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="The data file.")],
    scheme: Scheme,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="MODEL", help="The model file to write."),
    ],
    target: Target = None,
    ignore: Ignore = None,
    encoding: Encoding = None,
) -> None:
    """Train a classifier on all of a data set, and save it for predict."""
    from wekarp.data import as_dataset
    from wekarp.experiment.protocol import check_trainable
    from wekarp.jvm import interruptible
    from wekarp.models import write_model
    from wekarp.schemes import as_learner

    check_output(output, data)
    learner = as_learner(scheme)
    dataset = as_dataset(data, target=target, ignore=ignore, encoding=encoding)
    table = dataset._table
    check_trainable(table, dataset.name)
    interruptible(lambda: learner._fit(table))
    write_model(learner, output, dataset._ignored)
    print(
        f"Wrote {output}: trained on {len(table.labelled()):,} rows of "
        f"{len(table.header.features):,} features to predict {table.header.target.name!r}.",
        file=sys.stderr,
    )
