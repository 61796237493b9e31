"""The accounting log of a CE (blahp.log): one line a job, of quoted "key=value" fields."""

import re
from datetime import UTC, datetime

from accounting.domain.columns import Columns, columns_of
from accounting.domain.entries import Malformed, grid_identity
from accounting.domain.periods import DAY
from accounting.domain.readers.base import unreadable

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
EPOCH_WITH_NO_ZONE = EPOCH.replace(tzinfo=None)
KEYS = ("timestamp", "userDN", "userFQAN", "ceID", "jobID", "lrmsID", "localUser", "clientID")
KEYS_READ = ("timestamp", "userDN", "userFQAN", "ceID", "lrmsID", "localUser")
LINE_STARTS = tuple(f'"{key}=' for key in KEYS)
SEPARATOR = re.compile(r'" ++"(?=\w+=)')
# CEs write their fields in this order, which one match reads twice as fast as a split.
USUAL_LINE = re.compile(
    r'"timestamp=([^"]*+)" (?:"userDN=([^"]*+)" )?(?:"userFQAN=([^"]*+)" )?'
    r'(?:"userFQAN=[^"]*+" )*"ceID=([^"]++)" "jobID=[^"]*+" "lrmsID=([^"]++)" '
    r'"localUser=([^"]*+)"(?: "clientID=[^"]*+")?$'
)


def parse_all(records: list[str]) -> Columns:
    """Give Submission's columns, or raise Malformed."""
    matches = zip(map(USUAL_LINE.match, records), records, strict=True)
    rows = [usual.groups("") if usual else _fields(record) for usual, record in matches]
    text = columns_of(KEYS_READ, rows)
    identity = (text[key] for key in ("ceID", "userDN", "userFQAN", "localUser"))
    return {
        "job_id": text["lrmsID"],
        "timestamp": list(map(_epoch, text["timestamp"])),
        "identity": list(map(grid_identity, *identity)),
    }


def _epoch(timestamp: str) -> int:
    try:
        moment = datetime.fromisoformat(timestamp)
    except ValueError:
        raise unreadable("timestamp", timestamp, "a time such as 2026-09-14 10:58:00") from None
    since = moment - (EPOCH if moment.tzinfo else EPOCH_WITH_NO_ZONE)
    return since.days * DAY + since.seconds


def is_whole(record: str) -> bool:
    """Whether a line that may still be being written has reached the last field that we read."""
    return USUAL_LINE.match(record) is not None


def _fields(record: str) -> tuple[str, ...]:
    record = record.rstrip()
    if not record.endswith('"'):
        raise Malformed("The record ends within a field.")
    if record.count('"timestamp=') > 1:
        raise Malformed("The line holds parts of two records.")
    values: dict[str, str] = {}
    for field in SEPARATOR.split(record[1:-1]):
        key, _, value = field.partition("=")
        values.setdefault(key, value)  # the first FQAN is the one that counts
    if missing := [key for key in ("timestamp", "ceID", "lrmsID") if not values.get(key)]:
        raise Malformed(f"The record has no {missing[0]}.")
    return tuple(values.get(key, "") for key in KEYS_READ)
