"""The accounting log of a CE (blahp.log): one line a job, of quoted "key=value" fields."""

import re
from datetime import UTC, datetime

import numpy as np

from accounting.domain.columns import Columns, objects, transposed
from accounting.domain.entries import Malformed, grid_identity
from accounting.domain.periods import DAY
from accounting.domain.readers.base import unreadable

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
EPOCH_WITH_NO_ZONE = EPOCH.replace(tzinfo=None)
KEYS = ("timestamp", "userDN", "userFQAN", "ceID", "jobID", "lrmsID", "localUser", "clientID")
KEYS_READ = ("timestamp", "userDN", "userFQAN", "ceID", "lrmsID", "localUser")
LINE_STARTS = tuple(f'"{key}=' for key in KEYS)
SEPARATOR = re.compile(r'" ++"(?=\w+=)')
# CEs write their fields in this order.
AFTER_TIMESTAMP = (
    r'(?:"userDN=([^"]*+)" )?+(?:"userFQAN=([^"]*+)" )?+(?:"userFQAN=[^"]*+" )*+'
    r'"ceID=([^"]++)" "jobID=[^"]*+" "lrmsID=([^"]++)" "localUser=([^"]*+)"'
    r'(?: "clientID=[^"]*+")?+'
)
USUAL_TIME = "20##-##-## ##:##:##".replace("#", "[0-9]")
USUAL_LINE = rf'"timestamp=({USUAL_TIME})" {AFTER_TIMESTAMP}\r?+'
WHOLE_LINE = re.compile(f'"timestamp=[^"]*+" {AFTER_TIMESTAMP}')


def parse(record: str) -> tuple[str, ...]:
    """Give the fields that we read, with the time in UTC, or raise Malformed."""
    timestamp, dn, fqan, ce_id, job_id, user = _fields(record)
    grid_identity(ce_id, dn, fqan, user)  # here, so that a fault costs only this record
    return str(np.datetime64(_epoch(timestamp), "s")), dn, fqan, ce_id, job_id, user


def columns(rows: list[tuple[str, ...]]) -> Columns:
    """Give the CE records as columns, or raise Malformed."""
    text = transposed(KEYS_READ, rows)
    try:
        timestamps = np.array(text["timestamp"], "datetime64[s]")
    except ValueError as error:
        raise Malformed(str(error)) from error
    identity = (text[key] for key in ("ceID", "userDN", "userFQAN", "localUser"))
    return {
        "job_id": objects(text["lrmsID"]),
        "timestamp": timestamps.astype(np.int64),
        "identity": objects(map(grid_identity, *identity)),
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
    return WHOLE_LINE.fullmatch(record) is not None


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
