"""wekarp convert"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from wekarp.cli.options import (
    Delimiter,
    Encoding,
    HasHeader,
    Ignore,
    Missing,
    Nominal,
    Target,
    Text,
)
from wekarp.files import check_output


def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="The data file.")],
    output: Annotated[
        Path,
        typer.Argument(metavar="OUT", help="The file to write: .arff, .csv, .tsv or .xlsx."),
    ],
    target: Target = None,
    ignore: Ignore = None,
    encoding: Encoding = None,
    nominal: Nominal = None,
    missing: Missing = None,
    delimiter: Delimiter = None,
    header: HasHeader = None,
    text: Text = None,
) -> None:
    """Convert a data file between ARFF, CSV, TSV and xlsx."""
    from wekarp.data import load
    from wekarp.data.writing import check_format, write

    check_output(output, source)
    check_format(output)
    dataset = load(
        source,
        target=target,
        ignore=ignore,
        encoding=encoding,
        text=text,
        nominal=nominal,
        missing=missing,
        delimiter=delimiter,
        header=header,
    )
    write(dataset, output)
    columns = len(dataset.table.header.attributes)
    print(f"Wrote {output}: {len(dataset):,} rows of {columns:,} columns.", file=sys.stderr)
