"""Times that a log gives as a date and a time of day, perhaps with no zone."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import product

import numpy as np

from accounting.domain.columns import Column
from accounting.domain.entries import Malformed
from accounting.domain.periods import DAY
from accounting.sources.readers.base import unreadable

TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")
EPOCH_SECONDS = re.compile(r"([0-9]{1,11})(?:\.[0-9]*)?")


def moment_of(name: str, text: str) -> datetime:
    """Read an ISO 8601 time or epoch seconds. May raise Malformed."""
    try:
        if seconds := EPOCH_SECONDS.fullmatch(text):
            return datetime.fromtimestamp(int(seconds[1]), UTC)
        if TIME.match(text):
            return datetime.fromisoformat(text)
    except ValueError:
        pass
    raise unreadable(name, text, "a time such as 2026-09-14T11:00:00")


def instant(moment: datetime, zone: tzinfo, fold: int = 0) -> int:
    """Give epoch seconds. The zone applies if the moment has none."""
    return int(moment.replace(tzinfo=moment.tzinfo or zone, fold=fold).timestamp())


def start_and_end(start: datetime, end: datetime, wall: int, zone: tzinfo) -> tuple[int, int]:
    """Give a job's times in epoch seconds.

    A time in the hour that a clock change repeats has two readings. The pair that lies nearest to
    the wall time apart wins, and of equal pairs the earlier.
    """
    starts, ends = ([instant(moment, zone, fold) for fold in (0, 1)] for moment in (start, end))
    return min(product(starts, ends), key=lambda times: abs(times[1] - times[0] - wall))


def as_if_utc(texts: Sequence[str]) -> Column:
    """Read ISO 8601 times with no zone. May raise Malformed."""
    try:
        return np.array(texts, "datetime64[s]").astype(np.int64)
    except ValueError as error:
        raise Malformed(str(error)) from error


def in_zone(texts: Sequence[str], zone: tzinfo) -> tuple[Column, Column]:
    """Give epoch seconds, and which of them are unsure, being on the day of a clock change."""
    local = as_if_utc(texts)
    days, places = np.unique(local // DAY, return_inverse=True)
    first, last = np.array([_offsets(day, zone) for day in days.tolist()]).T
    return local - first[places], (first != last)[places]


def _offsets(day: int, zone: tzinfo) -> tuple[int, int]:
    """The zone's offsets a little before and after a day, as some clocks change at midnight."""
    midnight = datetime.fromtimestamp(day * DAY, UTC).replace(tzinfo=None)
    before, after = (midnight + timedelta(hours=hours) for hours in (-3, 27))
    return instant(before, UTC) - instant(before, zone), instant(after, UTC) - instant(after, zone)
