"""wekarp rank"""

from pathlib import Path
from typing import Annotated, Any

import typer

from wekarp.cli.options import reads_tables

_HEADINGS = {
    "t-test": {"merit": "Mean |t|", "p": "Mean p"},
    "anova": {"merit": "F", "p": "p"},
}


@reads_tables
def rank(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="The data file.")],
    ranker: Annotated[
        str | None,
        typer.Option(
            "--ranker",
            "-R",
            metavar="RANKER",
            help="t-test, anova, or a WEKA evaluator such as InfoGain, ReliefF or CfsSubsetEval.  "
            "[default: t-test; ReliefF for a numeric class]",
        ),
    ] = None,
    search: Annotated[
        str | None,
        typer.Option(
            "--search",
            metavar="SEARCH",
            help="A WEKA search, such as GreedyStepwise.  [default for subsets: BestFirst]",
        ),
    ] = None,
    folds: Annotated[
        int | None,
        typer.Option(metavar="N", help="Rank or select in each of N folds, and sum them up."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of the folds.")] = 1,
    form: Annotated[
        str, typer.Option("--format", metavar="NAME", help="text, markdown, csv or latex.")
    ] = "text",
    **reading: Any,
) -> None:
    """Rank a data set's features, or select a subset of them."""
    from wekarp.data import as_dataset
    from wekarp.grid import Grid
    from wekarp.inspection.selection import rank_table
    from wekarp.report import render

    dataset = as_dataset(data, **reading)
    frame = rank_table(dataset.table, dataset.name, ranker, search, folds, seed)
    method, is_ranking = frame.attrs["ranker"], "rank" in frame
    own = _HEADINGS.get(method, {})
    header = ["Feature", *(own.get(x, x.replace("_", " ").capitalize()) for x in frame.columns)]
    rows = [
        [name, *(str(x) if isinstance(x, int) else f"{x:.4g}" for x in figures)]
        for name, *figures in frame.itertuples()
    ]
    leads_with_rank = is_ranking and folds is None
    if leads_with_rank:
        header, *rows = ([second, first, *rest] for first, second, *rest in (header, *rows))
    where = "on all rows" if folds is None else f"in {folds} folds (seed {seed})"
    notes = [f"Search: {frame.attrs['search']}"] if frame.attrs["search"] else []
    selector = "AttributeSelectedClassifier" if notes else "TopFeaturesClassifier"
    notes += [] if rows else ["No feature was chosen."]
    grid = Grid(
        header,
        rows,
        title=f"The features of {dataset.relation}, {'ranked' if is_ranking else 'selected'} by "
        f"{method} {where}",
        notes=[
            *notes,
            f"The class is {dataset.table.header.target.name!r}.",
            f"To select features in an experiment use {selector}, fold by fold.",
        ],
        text_columns=2 if leads_with_rank else 1,
    )
    print(render([grid], form).rstrip("\n"))
