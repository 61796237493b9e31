"""The accounting log of a CE (blahp.log): one line a job, of quoted "key=value" fields."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from accounting.domain.columns import Columns, columns_of, filled, objects
from accounting.domain.entries import LoggedSubmission, Malformed, Rejection, grid_identity
from accounting.domain.periods import DAY
from accounting.sources.readers.base import Line, unreadable, untangled
from accounting.sources.readers.fields import ISO_TIME, Fields
from accounting.sources.readers.times import as_if_utc

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
EPOCH_WITH_NO_ZONE = EPOCH.replace(tzinfo=None)
KEYS = ("timestamp", "userDN", "userFQAN", "ceID", "jobID", "lrmsID", "localUser", "clientID")
KEYS_READ = ("timestamp", "userDN", "userFQAN", "ceID", "lrmsID", "localUser")
IDENTITY = ("ce_id", "dn", "fqan", "user")
LINE_STARTS = tuple(f'"{key}=' for key in KEYS)
SEPARATOR = re.compile(r'" ++"(?=\w+=)')
# HTCondor-CE logs every job of its schedd. One that never came through the CE has such an id.
NO_CE_JOB = "undefined_"
# CEs write their fields in this order.
AFTER_TIMESTAMP = (
    r'(?>"userDN=(?P<dn>[^"]*+)" )?+(?>"userFQAN=(?P<fqan>[^"]*+)" )?+(?>"userFQAN=[^"]*+" )*+'
    rf'"ceID=(?P<ce_id>[^"]++)" "jobID=(?>(?P<no_ce_job>{NO_CE_JOB}))?+[^"]*+" '
    r'"lrmsID=(?P<job_id>[^"]++)" "localUser=(?P<user>[^"]*+)"(?> "clientID=[^"]*+")?+'
)
USUAL_TIME = ISO_TIME
USUAL_LINE = f'"timestamp=(?P<timestamp>{USUAL_TIME})" {AFTER_TIMESTAMP}'
WHOLE_LINE = re.compile(f'"timestamp=[^"]*+" {AFTER_TIMESTAMP}')
# With no identity after it, a second timestamp may as well be two writers' fields interleaved.
INNER_START = re.compile(r'"timestamp=[^"]*+" "user(?:DN|FQAN)=')


def parse(record: str) -> LoggedSubmission | None:
    """Give None for a job that did not come through the CE. May raise Malformed."""
    values = _values(record)
    timestamp, dn, fqan, ce_id, job_id, user = (values.get(key, "") for key in KEYS_READ)
    if values.get("jobID", "").startswith(NO_CE_JOB) and not (dn or fqan):
        return None
    return LoggedSubmission(job_id, _epoch(timestamp), grid_identity(ce_id, dn, fqan, user))


def columns(rows: list[LoggedSubmission]) -> Columns:
    return columns_of(LoggedSubmission, rows)


def usual_columns(fields: Fields) -> Columns:
    """Give the records that USUAL_LINE matched as columns, or raise Malformed."""
    # The second has an unclosed quote that ran into the next line.
    fields.decline(fields.has("no_ce_job") | fields.spans_lines)
    return filled(
        LoggedSubmission,
        job_id=fields.texts("job_id"),
        timestamp=as_if_utc(fields["timestamp"]),
        identity=objects(map(grid_identity, *map(fields.__getitem__, IDENTITY))),
    )


def records(lines: Iterable[Line]) -> Iterator[Line | Rejection]:
    """Give each record of these lines, even one that begins within a torn line."""
    for index, line in lines:
        yield from untangled(index, line, inner_starts(line), is_whole)


def inner_starts(line: str) -> Iterator[int]:
    return (found.start() for found in INNER_START.finditer(line, 1))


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


def _values(record: str) -> dict[str, str]:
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
    return values
