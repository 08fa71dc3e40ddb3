"""Accuracy against the share of features kept, in the paper and here."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from wekarp.papers.ooi import NB, RLO, SHARES, failed_rows
from wekarp.papers.reproduction import Reproduction
from wekarp.plots.style import detached_axes, look

_PLACE_OF_NB = 115


def accuracy_against_share(run: Reproduction) -> Axes:
    """Draw the average over the data sets, with Naive Bayes beside each curve for scale."""
    ax = detached_axes()
    shares = SHARES | {RLO: 100}
    failed = failed_rows(run)
    for series, (source, table) in enumerate(
        [("Ours", run.table()), ("Paper", run.table(published=True))]
    ):
        curves: list[tuple[str, pd.DataFrame, dict[str, Any]]]
        curves = [(f"{source}, {_sets(len(table))}", table, {})]
        if 0 < len(failed) < len(table):
            label = f"{source}, the {_sets(len(table) - len(failed))} where the paper's NB worked"
            hollow = {"linestyle": "--", "markerfacecolor": "white"}
            curves.append((label, table.drop(failed), hollow))
        for label, rows, style in curves:
            means = rows.mean()
            style = look(series) | style
            ax.plot(list(shares.values()), means[list(shares)], label=label, **style)
            ax.plot([_PLACE_OF_NB], [means[NB]], **style)
    ticks = {**{share: str(share) for share in shares.values()}, 100: "100\n(RLO)"}
    ax.set_xticks([*ticks, _PLACE_OF_NB], [*ticks.values(), "Naive\nBayes"])
    ax.set_xlabel("Features kept by the t-test (%)")
    ax.set_ylabel("Average percent correct")
    ax.grid(axis="y", alpha=0.3)
    ax.legend(frameon=False, fontsize="small")
    return ax


def _sets(count: int) -> str:
    return f"{count} {'set' if count == 1 else 'sets'}"
