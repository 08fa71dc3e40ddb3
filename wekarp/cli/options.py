"""Flags that several commands share, so that each is spelt and explained once."""

from typing import Annotated

import typer

Target = Annotated[
    str | None,
    typer.Option(
        "--class",
        metavar="NAME",
        help="The class column: its name, its number from 1, first or last.  [default: last]",
    ),
]
Ignore = Annotated[
    list[str] | None,
    typer.Option(
        "--ignore",
        metavar="NAME",
        help="Leave out a column, such as an id. Repeat the flag, or separate names with commas.",
    ),
]
Text = Annotated[
    list[str] | None,
    typer.Option(
        "--text", metavar="NAME", help="A column of free text, even if its values repeat."
    ),
]
Nominal = Annotated[
    list[str] | None,
    typer.Option("--nominal", metavar="NAME", help="A column of labels, whatever they look like."),
]
Missing = Annotated[
    list[str] | None,
    typer.Option(
        "--missing",
        metavar="WORD",
        help="What stands for a missing value; repeat the flag for several.  "
        "[default: ?, NA, null and their like]",
    ),
]
Delimiter = Annotated[
    str | None,
    typer.Option("--delimiter", metavar="CHAR", help="What parts the cells; or tab, or space."),
]
HasHeader = Annotated[
    bool | None,
    typer.Option(
        "--header/--no-header", show_default=False, help="Whether the first row holds names."
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        help="The data's text encoding, such as cp1252 or utf-16.  [default: utf-8]",
    ),
]
Scheme = Annotated[
    str,
    typer.Option(
        "--scheme",
        "-W",
        metavar="SCHEME",
        help='The classifier as a WEKA configuration string, such as "Bagging -I 10 -W IB1"; '
        "or MODULE:NAME, an estimator in your own Python.",
    ),
]
Traceback = Annotated[
    bool, typer.Option("--traceback", help="Show where in the code a failure arose.")
]
Metric = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="One of the Experimenter's measures; or f1, balanced_accuracy, gmean, mcc, f1_macro, "
        "precision_macro, recall_macro or auc_macro.  [default: Percent_correct]",
    ),
]
Positive = Annotated[
    str | None,
    typer.Option(
        metavar="LABEL",
        help="The class that F, precision, recall and the areas concern, or minority.  "
        "[default: the first]",
    ),
]
Pooled = Annotated[
    bool, typer.Option("--pooled", help="Measure each run's whole confusion matrix, not each fold.")
]
