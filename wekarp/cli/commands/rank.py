"""wekarp rank"""

from pathlib import Path
from typing import Annotated, Any

import typer

from wekarp.cli.options import reads_tables

_COLUMNS = {"t-test": ("Mean |t|", "Mean p"), "anova": ("F", "p")}


@reads_tables
def rank(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="The data file.")],
    ranker: Annotated[
        str,
        typer.Option(
            "--ranker",
            "-R",
            metavar="RANKER",
            help="t-test, anova, or a WEKA attribute evaluator such as InfoGain or ReliefF.",
        ),
    ] = "t-test",
    form: Annotated[
        str, typer.Option("--format", metavar="NAME", help="text, markdown, csv or latex.")
    ] = "text",
    **reading: Any,
) -> None:
    """List a data set's features, best first, as TopFeaturesClassifier ranks them."""
    from wekarp.data import as_dataset
    from wekarp.data.learnable import check_learnable, refuse_text
    from wekarp.grid import Grid
    from wekarp.report import render
    from wekarp.steps.ranking import full_ranker, rank_features

    ranker = full_ranker(ranker)
    table = as_dataset(data, **reading).table
    check_learnable(table)
    refuse_text(table.header)
    order, scores, p_values = rank_features(table, ranker)
    figures = [scores] if p_values is None else [scores, p_values]
    names = [feature.name for feature in table.header.features]
    grid = Grid(
        header=["Rank", "Feature", *_COLUMNS.get(ranker, ("Merit",))],
        rows=[
            [str(place), names[feature], *(f"{column[feature]:.4g}" for column in figures)]
            for place, feature in enumerate(order, start=1)
        ],
        title=f"The features of {table.header.relation}, ranked by {ranker} on all rows",
        notes=["To select features in an experiment use TopFeaturesClassifier, fold by fold."],
        text_columns=2,
    )
    print(render([grid], form).rstrip("\n"))
