"""The data sets behind the figures in docs/: where each comes from, and how to recognise it."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from pathlib import Path

from wekarp.papers.fingerprint import Fingerprint


@dataclass(frozen=True)
class Entry:
    """A data set, and how to cut it out of OpenML's copy.

    Attributes
    ----------
    name : str
        The stem of its file.
    title, credit : str
        Its name at UCI, and who made or gave it.
    uci : int or None
        Its number at UCI.
    openml : sequence of int
        The entries whose features, side by side, hold it. Empty if none is known to.
    successor : int or None
        An entry to try if OpenML has withdrawn the only one in `openml`.
    openml_rows : int or None
        The number of rows in OpenML's copy, if it is known not to be the papers' data.
    extra_columns : int
        How many ids and names precede the features, at most: OpenML hides some of them itself.
    skip_last : int
        How many features to drop from the end.
    first_rows : bool
        Whether OpenML's copy goes on past the rows that we use.
    reorder : sequence of int
        If OpenML has the rows in another order, its row for each of ours.
    remark : str
        What someone who fetches it must know.
    """

    name: str
    title: str
    credit: str
    uci: int | None
    openml: Sequence[int]
    fingerprint: Fingerprint
    successor: int | None = None
    openml_rows: int | None = None
    extra_columns: int = 0
    skip_last: int = 0
    first_rows: bool = False
    reorder: Sequence[int] = ()
    remark: str = ""

    @property
    def by_hand(self) -> str:
        """A sentence on getting the file without OpenML."""
        advice = f"Get {self.title} from {self._page} and save it as {self.name}.arff."
        return f"{advice} {self.remark}".strip()

    @property
    def where_to_get(self) -> str:
        """A sentence for someone who lacks the file."""
        if not self.openml:
            return self.by_hand
        other_way = f", or get {self.title} from {self._page}" if self.uci else ""
        return f"Run `wekarp fetch {self.name}`{other_way}."

    @property
    def _page(self) -> str:
        return f"https://archive.ics.uci.edu/dataset/{self.uci}" if self.uci else "its makers"


@cache
def catalogue() -> dict[str, Entry]:
    """Return every entry by its name."""
    text = resources.files("wekarp.papers").joinpath("catalogue.json").read_text(encoding="utf-8")
    return {
        name: Entry(name, **facts | {"fingerprint": Fingerprint(**facts["fingerprint"])})
        for name, facts in json.loads(text).items()
    }


def cache_folder() -> Path:
    """Return the folder that `fetch` fills and `reproduce` looks in."""
    if chosen := os.environ.get("WEKARP_CACHE"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "wekarp"
