"""CSV as WEKA's GUI types it, for repeating what the GUI did."""

from pathlib import Path

from wekarp.data.limits import Limit
from wekarp.data.sources import split_name
from wekarp.data.table import Table
from wekarp.data.text import UNDECODED, TextFile
from wekarp.errors import JavaError
from wekarp.jvm.saved import csv_instances


def as_weka_reads(path: Path, encoding: str | None) -> Table | None:
    """Return None for anything but a CSV file in which WEKA's loader finds a table."""
    stem, suffix = split_name(path)
    if suffix != ".csv" or not path.is_file():
        return None
    file = TextFile(path, encoding, Limit.of())
    first_line = next(file.passages(), (1, ""))[1].partition("\n")[0]
    file.check_size(first_line.count(",") + 1, 1)
    text = "".join(passage for _, passage in file.passages())
    if "," not in first_line or UNDECODED.search(text):
        return None
    try:
        return Table.from_instances(csv_instances(text, stem))
    except JavaError:
        return None
