"""How APEL's server knows a job record, and the summary that it makes of it.

The server replaces a job by its site, id and end time, and deletes nothing. So it keeps a job that
has gone from the portal, and it keeps a summary whose jobs have all moved to other keys.
"""

from collections.abc import Iterable
from hashlib import blake2b
from operator import itemgetter

from accounting.apel.domain.rows import Row

MARK_BYTES = 8

# The fields that make a summary's key, and what an operator knows each as.
_KEY_FIELDS = {
    "Site": "site name",
    "GlobalUserName": "user",
    "FQAN": "VO, group or role",
    "SubmitHost": "submit host",
    "InfrastructureType": "submit host",
    "ServiceLevelType": "benchmark",
    "ServiceLevel": "benchmark",
    "NodeCount": "job size",
    "Processors": "job size",
}

Key = tuple[str, ...]

key_values = itemgetter(*_KEY_FIELDS)


def summary_key(values: Iterable[object]) -> Key:
    """Make a key of a job's `key_values`. The server ignores letter case."""
    return tuple(str(value).lower() for value in values)


def mark_of(job: Row) -> bytes:
    name = f"{job['Site']} {job['LocalJobId']} {job['EndTime']}".lower()
    return blake2b(name.encode(), digest_size=MARK_BYTES).digest()


def split_marks(marks: bytes) -> set[bytes]:
    return {marks[start : start + MARK_BYTES] for start in range(0, len(marks), MARK_BYTES)}


def what_changed(emptied: set[Key], present: set[Key]) -> list[str]:
    """Name the parts of the emptied keys that have a value which no job has any more."""
    names = (
        name
        for index, name in enumerate(_KEY_FIELDS.values())
        if {key[index] for key in emptied} - {key[index] for key in present}
    )
    return list(dict.fromkeys(names)) if present else []
