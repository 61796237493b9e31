"""Jobs that a site counts twice: once from ARC's database, and once from the batch system's log.

Storing pairs them where it can. This finds the rest by their numbers, which is too loose for that.
"""

import re
from collections import defaultdict
from datetime import date
from typing import Any, NamedTuple

from accounting.domain.pairing import CLOCK_SKEW
from accounting.domain.periods import DAY, start_of
from accounting.models import Account, Job, LogSource

SAMPLE_SIZE = 200
MAX_BATCH_JOBS = 50_000
# ARC calls HTCondor's job "schedd#123.0#1700000000" "123.schedd".
NUMBER = re.compile(r"(?:[^#]*#)?(\d+)")


class Doubles(NamedTuple):
    other: LogSource | None  # None if the source that gave the batch system's jobs is gone
    job_ids: list[str]


def counted_twice(source: LogSource, first: date, end: date) -> Doubles | None:
    """Look for a batch log's copies of the last of the source's jobs that ended in these days."""
    accounts = Account.objects.filter(site=source.site).select_related("source").in_bulk()
    from_arc = {pk for pk, account in accounts.items() if account.batch_system == "arc"}
    ours = [pk for pk in from_arc if accounts[pk].source_id == source.pk]
    batch = list(accounts.keys() - from_arc)
    jobs = Job.objects.filter(site=source.site).order_by("-end_time")
    rows = jobs.values_list("job_id", "submit_time", "end_time", "account_id", named=True)
    in_period = rows.filter(end_time__gte=start_of(first), end_time__lt=start_of(end))
    # The batch log may be behind, or may have been given up.
    if not (ours and batch and (last := in_period.filter(account__in=batch).first())):
        return None
    sample = list(
        in_period.filter(account__in=ours, end_time__lt=last.end_time + DAY)[:SAMPLE_SIZE]
    )
    if not sample:
        return None
    span = min(job.submit_time for job in sample), sample[0].end_time + CLOCK_SKEW
    by_number = defaultdict(list)
    for job in rows.filter(account__in=batch, end_time__range=span)[:MAX_BATCH_JOBS]:
        by_number[_number(job.job_id)].append(job)
    pairs = [
        (job.job_id, accounts[twin.account_id].source)
        for job in sample
        for twin in by_number[_number(job.job_id)]
        if _is_same(job, twin, accounts)
    ]
    return Doubles(pairs[0][1], [job_id for job_id, _ in pairs]) if pairs else None


def _number(job_id: str) -> str:
    found = NUMBER.match(job_id)
    return found[1] if found else job_id


def _is_same(job: Any, twin: Any, accounts: dict[int, Account]) -> bool:
    """Tell whether the batch system had the job while ARC did, and under the same user."""
    user, its_user = accounts[job.account_id].user, accounts[twin.account_id].user
    return (
        job.submit_time - CLOCK_SKEW <= twin.submit_time
        and twin.end_time <= job.end_time + CLOCK_SKEW
        and user in ("", its_user)
    )
