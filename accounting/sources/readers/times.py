"""Times that a log gives as a date and a time of day, perhaps with no zone."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, tzinfo

import numpy as np

from accounting.domain.columns import Column
from accounting.domain.entries import Malformed
from accounting.domain.periods import DAY
from accounting.domain.zones import offset_at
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


def as_if_utc(texts: Sequence[str]) -> Column:
    """Read ISO 8601 times with no zone. May raise Malformed."""
    try:
        return np.array(texts, "datetime64[s]").astype(np.int64)
    except ValueError as error:
        raise Malformed(str(error)) from error


def in_zone(texts: Sequence[str], zone: tzinfo) -> tuple[Column, Column]:
    """Give epoch seconds, and which of them are unsure, being near a clock change."""
    local = as_if_utc(texts)
    days, places = np.unique(local // DAY, return_inverse=True)
    first, last = np.array([_offsets(day, zone) for day in days.tolist()]).T
    return local - first[places], (first != last)[places]


def _offsets(day: int, zone: tzinfo) -> tuple[int, int]:
    """The zone's offsets well before and after a day of its clock."""
    return offset_at(zone, (day - 1) * DAY), offset_at(zone, (day + 2) * DAY)
