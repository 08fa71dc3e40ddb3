"""Dates as WEKA holds them: milliseconds since 1970, read in the machine's time zone."""

from datetime import datetime

import numpy as np

from wekarp.data.block import Floats

DAY = "yyyy-MM-dd"
SECOND = "yyyy-MM-dd'T'HH:mm:ss"
MILLISECOND = SECOND + ".SSS"


def to_milliseconds(moment: datetime) -> float:
    if moment.tzinfo is None:
        # Of the two hours that share a name when the clocks go back, Java takes the later.
        return float(round(max(moment.timestamp(), moment.replace(fold=1).timestamp()) * 1000))
    return float(round(moment.timestamp() * 1000))


def from_milliseconds(milliseconds: float) -> datetime:
    seconds, rest = divmod(int(milliseconds), 1000)
    return datetime.fromtimestamp(seconds).replace(microsecond=rest * 1000)


def date_format(values: Floats) -> str:
    """Return the shortest of WEKA's date formats that loses nothing of these dates."""
    distinct = np.unique(values[~np.isnan(values)])
    moments = [from_milliseconds(value) for value in distinct]
    if [to_milliseconds(moment) for moment in moments] != distinct.tolist():
        return MILLISECOND + "XXX"
    if any(moment.microsecond for moment in moments):
        return MILLISECOND
    return SECOND if any(moment.time() != datetime.min.time() for moment in moments) else DAY
