"""A month's jobs and summaries as records: what publishing, exports and reconciliation read."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import cache
from itertools import repeat
from typing import Any, TypeVar

import numpy as np
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum

from accounting.domain.columns import Columns, joined, keys_of
from accounting.domain.matching import MAX_LAG, MAX_LEAD
from accounting.domain.periods import start_of
from accounting.domain.records import (
    SENDING_KEY,
    BenchmarkType,
    Infrastructure,
    JobRecord,
    ServiceLevel,
    SummaryKey,
    SummaryRecord,
)
from accounting.models import (
    Account,
    CeRecord,
    Identity,
    Job,
    Month,
    attribution_for,
    job_record,
    jobs_between,
)
from accounting.models.summaries import SUMMARY_COLUMNS, VALUE_COLUMNS
from accounting.summaries.assessing import Assessor
from accounting.summaries.remembering import remembered
from accounting.summaries.sheets import sheets_of
from accounting.summaries.totals import SummaryTotals
from accounting.summaries.updates import stored_summaries
from portal.core.models import Site

Row = TypeVar("Row", Account, Identity)

LOADED_AT_ONCE = 900


class _Rows(dict[int, Row]):
    """Accounts or identities by id. One that is missing is loaded with its neighbours."""

    def __init__(self, rows: QuerySet[Row]) -> None:
        self._rows: QuerySet[Row] = rows

    def __missing__(self, pk: int) -> Row:
        first = pk - pk % LOADED_AT_ONCE
        found = self._rows.filter(pk__gte=first, pk__lt=first + LOADED_AT_ONCE).in_bulk()
        self.update(found)
        return found[pk]


def job_records(month: Month, day: date | None = None) -> Iterator[JobRecord]:
    """Stream the jobs of the month, or of one day of it, in order of end time."""
    span = (day, day + timedelta(1)) if day else month.span
    return records_of(month.site, jobs_between(month.site, *span))


def records_of(site: Site, jobs: QuerySet[Job]) -> Iterator[JobRecord]:
    """Stream some of a site's jobs, in order of end time."""
    attribution = attribution_for(site)
    accounts, identities = _Rows(site.accounts.all()), _Rows(site.identities.all())
    for job in jobs.order_by("end_time", "id").values_list(named=True).iterator():
        identity = identities[job.identity_id] if job.identity_id else None
        yield job_record(job, site, accounts[job.account_id], identity, attribution)


def summary_records(month: Month) -> list[SummaryRecord]:
    return as_records(month, summary_columns(month))


def summary_columns(
    month: Month,
    local_before: int | None = None,
    assessor: Assessor | None = None,
    names: Sequence[str] = SUMMARY_COLUMNS,
) -> Columns:
    """Give the summaries, with at least the columns of these `names`.

    With `local_before`, leave out local jobs that ended then or later. With an `assessor`, give
    them as they would be under its rules and benchmarks.
    """
    if (
        assessor
        and not month.frozen
        and assessor.attribution.digest(*month.span) != month.rules_digest
    ):
        return _added_up(month, assessor, local_before)
    if not _has_young_local_jobs(month, local_before):
        return stored_summaries(month.summaries.all(), names)
    grid = stored_summaries(month.summaries.filter(infrastructure=Infrastructure.GRID))
    return joined([_added_up(month, assessor, local_before, with_grid_jobs=False), grid])


def jobs_by_kind(month: Month, local_before: int | None = None) -> list[tuple[Any, ...]]:
    """Count the jobs of `summary_columns` by their `SENDING_KEY`. The number comes last."""
    counts = month.summaries.values_list(*SENDING_KEY).annotate(Sum("number_of_jobs"))
    if not _has_young_local_jobs(month, local_before):
        return list(counts)
    local = _added_up(month, None, local_before, with_grid_jobs=False)
    grid = counts.filter(infrastructure=Infrastructure.GRID)
    return [*grid, *keys_of(local, (*SENDING_KEY, "number_of_jobs"))]


def _has_young_local_jobs(month: Month, local_before: int | None) -> bool:
    if local_before is None or month.frozen:
        return False
    local = month.summaries.filter(infrastructure=Infrastructure.LOCAL)
    return local.filter(latest_end_time__gte=local_before).exists()


def _added_up(
    month: Month,
    assessor: Assessor | None,
    local_before: int | None,
    *,
    with_grid_jobs: bool = True,
) -> Columns:
    assessor = assessor or Assessor(month.site)
    totals = SummaryTotals(assessor)
    for sheet in sheets_of(month):
        is_old = local_before is None or sheet.jobs["end_time"] < local_before
        is_wanted = np.where(sheet.jobs["identity_id"] == 0, is_old, with_grid_jobs)
        totals.add(assessor.assess(sheet.only(is_wanted)))
    return totals.columns()


def as_records(month: Month, summaries: Columns) -> list[SummaryRecord]:
    each = {name: summaries[name].tolist() for name in SUMMARY_COLUMNS}
    level_of = cache(lambda kind, level: level and ServiceLevel(BenchmarkType(kind), level))
    each["service_level"] = map(level_of, each["benchmark_type"], each["benchmark_level"])
    each["infrastructure"] = map(cache(Infrastructure), each["infrastructure"])
    period = {"site": month.site.name, "year": month.month.year, "month": month.month.month}
    each |= {name: repeat(value) for name, value in period.items()}
    keys = map(SummaryKey, *(each[name] for name in SummaryKey._fields))
    return list(map(SummaryRecord, keys, *(each[name] for name in VALUE_COLUMNS)))


def stored_jobs(month: Month) -> int:
    """Count the jobs themselves, as a check on the summaries."""
    return jobs_between(month.site, *month.span).count()


def unmatched_ce_records(month: Month) -> QuerySet[CeRecord]:
    """Find those that made no job a grid job. Their jobs may still be running."""
    # Every id lies above "", but SQLite then follows their index and finds the jobs in order.
    return _ce_records(month).filter(~has_job(), job_id__gt="").order_by("timestamp", "id")


def count_unmatched_ce_records(month: Month) -> int:
    first, stop = month.span
    ends = first - timedelta(seconds=MAX_LAG), stop + timedelta(seconds=MAX_LEAD)
    which = _ce_records(month).aggregate(Count("pk"), Sum("pk"))  # no id is used twice
    return remembered("unmatched", month.site_id, ends, unmatched_ce_records(month).count, which)


def _ce_records(month: Month) -> QuerySet[CeRecord]:
    start, stop = map(start_of, month.span)
    in_month = Q(site=month.site_id, timestamp__gte=start, timestamp__lt=stop)
    return CeRecord.objects.none() if month.frozen else CeRecord.objects.filter(in_month)


def has_job() -> Exists:
    """Tell of an outer query's CE record whether it made a job a grid job."""
    return Exists(jobs_of_ce_record())


def jobs_of_ce_record() -> QuerySet[Job]:
    """Find the jobs that an outer query's CE record was joined to."""
    return Job.objects.filter(
        # A job of HTCondor that ARC sent may keep its own identity, with ARC's submit host.
        Q(identity=OuterRef("identity")) | Q(arc_id=OuterRef("arc_id")),
        **{name: OuterRef(name) for name in ("job_id", "site", "cluster")},
        end_time__range=(OuterRef("timestamp") - MAX_LAG, OuterRef("timestamp") + MAX_LEAD),
    )
