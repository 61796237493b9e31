"""Finding the jobs that ran on a node, at a time, or for a person or a VO."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any

import numpy as np
from django.db.models import F, Max, Q, QuerySet
from django.db.models.functions import Coalesce

from accounting.domain.columns import only
from accounting.domain.entries import node_of
from accounting.domain.grouping import PAIRED
from accounting.domain.periods import DAY, month_of
from accounting.models import Account, Identity, Job, Month
from accounting.models.jobs import IS_LONG, LONG_JOB_SECONDS
from accounting.search import on_node
from accounting.sql.lookup import among, columns_where
from accounting.summaries.assessing import Assessor
from portal.core.errors import Refusal
from portal.core.models import Site
from portal.core.text import counted

Jobs = QuerySet[Job]

A_TIME = "A UTC day, which is included whole, or an ISO time such as 2026-03-10T14:00."
YEARS = range(1970, 3000)
OWNED_BY = ("site_id", "account_id", "identity_id")


def first_second(text: str) -> int:
    return _span(text)[0]


def last_second(text: str) -> int:
    return _span(text)[1]


def _span(text: str) -> tuple[int, int]:
    """Read a day or a time, which is in UTC unless it has a zone. May raise ValueError."""
    try:
        moment = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        raise ValueError(
            f"{text!r} is no day or time. Write 2026-03-10 or 2026-03-10T14:00."
        ) from None
    if moment.year not in YEARS:
        raise ValueError(f"{text!r} is not in the years from {YEARS[0]} to {YEARS[-1]}.")
    second = int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    is_day = len(text.strip()) <= len("2026-03-10")
    return second, second + is_day * (DAY - 1)


def running_from(jobs: Jobs, second: int) -> Jobs:
    return jobs.filter(end_time__gte=second)


def running_until(jobs: Jobs, second: int) -> Jobs:
    """Bound the jobs' ends too, so that their index finds them."""
    long_ones = Job.objects.filter(IS_LONG, start_time__lte=second)
    unindexed_end = F("end_time") + 0  # or the database would walk back through all jobs
    last_end = long_ones.aggregate(end=Max(unindexed_end, default=0))["end"]
    bound = max(last_end, second + LONG_JOB_SECONDS)
    return jobs.filter(start_time__lte=second, end_time__lte=bound)


def of_user(jobs: Jobs, name: str) -> Jobs:
    return jobs.filter(account__in=Account.objects.filter(user__iexact=name))


def of_dn(jobs: Jobs, part: str) -> Jobs:
    return jobs.filter(identity__in=Identity.objects.filter(dn__icontains=part))


def of_vo(jobs: Jobs, vo: str) -> Jobs:
    """No row has the VO, which the rules give to each pair of an account and an identity."""
    jobs = jobs.alias(pair=F("account_id") * PAIRED + Coalesce("identity_id", 0))
    found, pairs = columns_where(jobs.order_by().distinct(), OWNED_BY), [np.empty(0, np.int64)]
    for site in Site.objects.filter(pk__in=among(found["site_id"])):
        its, assessor = only(found, found["site_id"] == site.pk), Assessor(site)
        credit = assessor.credit(its)
        is_its = np.array([each.vo.lower() == vo.lower() for each in assessor.credits.values])
        pairs.append((its["account_id"] * PAIRED + its["identity_id"])[is_its[credit]])
    return jobs.filter(pair__in=among(np.concatenate(pairs)))


# The last two go over the jobs that the others leave.
FILTERS: dict[str, Callable[[Jobs, Any], Jobs]] = {
    "running_from": running_from,
    "running_until": running_until,
    "user": of_user,
    "dn": of_dn,
    "node": on_node,
    "vo": of_vo,
}


def find_jobs(jobs: Jobs, asked: Mapping[str, Any]) -> Jobs:
    """Apply those of `FILTERS` that have a value."""
    check_period(asked)
    for name, narrow in FILTERS.items():
        if asked.get(name) not in (None, ""):
            jobs = narrow(jobs, asked[name])
    return jobs


def check_period(asked: Mapping[str, Any]) -> None:
    first, last = asked.get("running_from"), asked.get("running_until")
    if first is not None and last is not None and last < first:
        raise Refusal("The period ends before it starts: running until is before running from.")


def blind_spots(sites: QuerySet[Site], asked: Mapping[str, Any]) -> list[str]:
    """Say which jobs may be missing from the answer, though they ran."""
    if all(asked.get(name) in (None, "") for name in FILTERS):
        return []
    found = []
    if node := asked.get("node"):
        jobs = find_jobs(Job.objects.filter(site__in=list(sites)), {**asked, "node": ""})
        # Grid Engine does not say on how many nodes a job's slots lay.
        of_sge = Account.objects.filter(batch_system="sge")
        spread = Q(node_count__gt=1) | Q(processors__gt=1, account__in=of_sge)
        unknown = jobs.filter(spread | Q(node=""), all_nodes="").exclude(node__iexact=node_of(node))
        if count := unknown.count():
            found.append(
                f"{counted(count, 'job')} may have run there too, having been stored without other "
                "nodes than the first, or with none. If their logs name those, read them again."
            )
    months = Month.objects.filter(site__in=sites, frozen=True).order_by("month")
    first, last = asked.get("running_from") or 0, asked.get("running_until")
    months = months.filter(month__gte=month_of(first))
    if last is not None:
        months = months.filter(month__lte=month_of(last + LONG_JOB_SECONDS))
    if labels := list(dict.fromkeys(month.label for month in months)):
        found.append(f"Retention has removed the jobs that ended in {', '.join(labels)}.")
    return found
