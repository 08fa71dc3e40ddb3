"""Dates as WEKA holds them: milliseconds since 1970, read in the machine's time zone."""

import sys
from datetime import UTC, datetime, time, timedelta, tzinfo

import numpy as np

from wekarp.data.block import Floats
from wekarp.errors import DataError

DAY = "yyyy-MM-dd"
SECOND = "yyyy-MM-dd'T'HH:mm:ss"
MILLISECOND = SECOND + ".SSS"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MINUTE = timedelta(minutes=1)


def _zone() -> tzinfo | None:
    """Return the machine's time zone, or None to leave it to the system."""
    if sys.platform == "win32":
        # Windows itself knows no time before 1970 and, unlike Java, no rules but today's.
        from tzlocal import get_localzone

        return get_localzone()
    return None


def to_milliseconds(moment: datetime) -> float:
    if moment.tzinfo is not None:
        return float(round(moment.timestamp() * 1000))
    # Of the two hours that share a name when the clocks go back, Java takes the later.
    seconds = max(moment.replace(tzinfo=_zone(), fold=fold).timestamp() for fold in (0, 1))
    milliseconds = float(round(seconds * 1000))
    # Where the clocks skip midnight, a day still has a start.
    if moment.time() != time() and abs(from_milliseconds(milliseconds) - moment) > _MINUTE:
        raise DataError(
            f"{moment} does not exist in this machine's time zone, where a clock change skipped "
            "it. Give the times an offset, such as +01:00, or run with TZ=UTC."
        )
    return milliseconds


def skipped_time(text: str) -> str | None:
    """Return the reason, if a text fails to be a date only because of a clock change."""
    try:
        to_milliseconds(datetime.fromisoformat(text.replace("/", "-")))
    except (ValueError, OverflowError, OSError) as error:
        return str(error) if isinstance(error, DataError) else None
    return None


def in_utc(milliseconds: float) -> datetime:
    return _EPOCH + timedelta(milliseconds=int(milliseconds))


def from_milliseconds(milliseconds: float) -> datetime:
    return in_utc(milliseconds).astimezone(_zone()).replace(tzinfo=None)


def date_format(values: Floats) -> str:
    """Return the shortest of WEKA's date formats that loses nothing of these dates."""
    distinct = np.unique(values[~np.isnan(values)])
    moments = [from_milliseconds(value) for value in distinct]
    if [to_milliseconds(moment) for moment in moments] != distinct.tolist():
        return MILLISECOND + "XXX"
    if any(moment.microsecond for moment in moments):
        return MILLISECOND
    return SECOND if any(moment.time() != datetime.min.time() for moment in moments) else DAY
