"""wekarp verify"""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from wekarp.cli.options import reads_tables

DIFFERENT, NOT_CHECKED = 1, 2
_SEARCHED = "  [default: searched for]"


@reads_tables
def verify(
    saved: Annotated[
        Path,
        typer.Argument(
            metavar="SAVED",
            help="The Explorer's buffer, the Experimenter's results, or the command line's output.",
        ),
    ],
    data: Annotated[
        list[Path],
        typer.Argument(metavar="DATA_OR_FOLDER...", help="The data that WEKA was given."),
    ],
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", help=f"The Explorer's seed for folds or a split.{_SEARCHED}"),
    ] = None,
    preserve_order: Annotated[
        bool | None,
        typer.Option(
            "--preserve-order/--no-preserve-order",
            show_default=False,
            help=f"Whether a split kept the order of the rows.{_SEARCHED}",
        ),
    ] = None,
    split: Annotated[
        float | None,
        typer.Option(metavar="PERCENT", help=f"The training share of a split.{_SEARCHED}"),
    ] = None,
    test: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The Explorer's supplied test set, if it had one."),
    ] = None,
    scheme: Annotated[
        str | None,
        typer.Option(
            "--scheme", "-W", metavar="SCHEME", help="The classifier that WEKA's command line ran."
        ),
    ] = None,
    folds: Annotated[
        int | None, typer.Option(metavar="N", help="Its number of folds (-x).  [default: 10]")
    ] = None,
    **reading: Any,
) -> None:
    """Rerun what WEKA's Explorer or Experimenter saved, and compare the figures.

    The exit status is 0 if they agree, 1 if they differ, and 2 if something could not be checked.
    """
    from wekarp.data.reading import Reading
    from wekarp.grid import one_line
    from wekarp.verify.data_files import Choices
    from wekarp.verify.saved import verify_saved

    target = reading.pop("target", None)  # Without it, the class is searched for.
    choices = Choices(
        seed, target, preserve_order, split, test, Reading.of(**reading), scheme, folds
    )
    outcomes: Counter[str] = Counter()
    for title, verdict in verify_saved(saved, data, choices, _tell):
        outcomes[verdict.outcome] += 1
        if verdict.outcome == "unchecked":
            _tell(one_line(f"{saved}: {title} was not checked: {verdict.conclusion}"))
        else:
            print(f"=== {one_line(title)} ===\n\n{verdict}\n", flush=True)
    if outcomes.total() > 1:
        counts = f"{outcomes['agree']} agree, {outcomes['differ']} differ"
        print(f"Of {outcomes.total()}: {counts}, {outcomes['unchecked']} not checked.")
    if outcomes["differ"]:
        raise typer.Exit(DIFFERENT)
    if outcomes["unchecked"]:
        raise typer.Exit(NOT_CHECKED)


def _tell(message: str) -> None:
    print(f"wekarp: {message}", file=sys.stderr, flush=True)
