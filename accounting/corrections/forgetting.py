"""Removing a source's jobs and CE records, each once it is safe in a saved copy.

A step adds some rows to the copy, and then removes them in a transaction that notes the copy's new
size. After a kill the copy is cut back to that size, so it holds exactly what has been removed.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from django.db import transaction
from django.utils import timezone

from accounting.apel.foresight import warnings_of_correction
from accounting.corrections import copies
from accounting.corrections.consequences import (
    Forecast,
    for_other_jobs,
    for_shippers,
    months_served,
)
from accounting.corrections.copies import CE_RECORDS, JOBS, SAVED_COLUMNS, Part
from accounting.corrections.leftovers import remove_unused_names
from accounting.corrections.scope import Scope, ce_records_used_by, frozen_months_of
from accounting.domain.columns import Columns, only
from accounting.domain.corrections import Correction
from accounting.domain.counts import Progress, jobs_and_records
from accounting.ingest.joining import Joiner
from accounting.ingest.stale import mark_stale
from accounting.models import CeRecord, Job, LogFile, LogSource
from accounting.models.corrections import Forgetting
from accounting.sources.files.rewinding import rewind
from accounting.sql import bulk
from accounting.sql.locks import no_source_lock, site_lock
from accounting.sql.lookup import among, columns_where
from accounting.sql.windows import windows
from accounting.summaries.summarise import summarise
from portal.core.background import report_progress
from portal.core.errors import Conflict
from portal.core.locks import exclusive
from portal.core.models import Change, Site, TaskRun

READING_TASK = "accounting.read_logs"
ROWS_AT_ONCE = 50_000
COPY_FIELDS = ("copy_bytes", "earliest_time")


class MonthOfJobs(NamedTuple):
    month: str
    jobs: int


@dataclass(frozen=True)
class ForgetPlan(Forecast):
    jobs: int
    ce_records: int
    months: list[MonthOfJobs]

    @property
    def heading(self) -> str:
        if not (self.jobs or self.ce_records):
            return "No job or CE record will be forgotten"
        return f"{jobs_and_records(self.jobs, self.ce_records)} will be forgotten"


def plan_forgetting(scope: Scope, *, delete_source: bool = False) -> ForgetPlan:
    scope.check()
    months = scope.jobs_by_month()
    return ForgetPlan(
        jobs=months.total(),
        ce_records=scope.ce_records.count(),
        months=[MonthOfJobs(f"{month:%Y-%m}", jobs) for month, jobs in sorted(months.items())],
        warnings=warnings_of_correction(scope.site, months_served(scope)),
        details=[
            "What goes is saved in a copy, which can be read back.",
            *_for_the_sources(scope, delete_source),
            *for_other_jobs(scope),
            *what_stays(scope),
        ],
    )


def what_stays(scope: Scope) -> list[str]:
    """Name what an operator may take for the source's, and forgetting cannot reach."""
    if not (source := scope.source):
        return []
    notes, site = [], scope.site
    if not scope.month and (frozen := frozen_months_of(source)):
        labels = ", ".join(month.label for month in frozen)
        notes.append(f"The summaries of frozen months stay: {labels}. Thaw one to correct it.")
    orphans = Scope(site, None, scope.month)
    jobs, ce_records = orphans.jobs.count(), orphans.ce_records.count()
    if jobs or ce_records:
        notes.append(
            f"{jobs_and_records(jobs, ce_records)} of {site} record no source, "
            'so they stay. "Forget jobs with no source" and '
            "accounting_forget --no-source remove them."
        )
    return notes


def plan_deletion(source: LogSource, *, forget: bool) -> ForgetPlan:
    refuse_while_forgetting(source)
    notes = [
        f'The source "{source}" will be deleted.',
        *for_shippers(source, "are deleted with it, and their tokens stop working"),
    ]
    if not forget:
        return ForgetPlan(
            0, 0, [], details=[*notes, "Its jobs and CE records stay, with no source."]
        )
    plan = plan_forgetting(Scope(source.site, source), delete_source=True)
    return replace(plan, details=[*notes, *plan.details])


def _for_the_sources(scope: Scope, delete_source: bool) -> Iterator[str]:
    if scope.source and scope.source.enabled and not delete_source:
        yield "The source is taken off the schedule."
        yield from for_shippers(scope.source, "are refused until it is enabled again")
    left = (
        each for each in scope.sources_to_rewind if not (delete_source and each == scope.source)
    )
    if names := ", ".join(f'"{source}"' for source in left):
        yield f"These sources read their logs from the start at their next run: {names}."


def forget_jobs(
    site: Site,
    source: LogSource | None,
    month: date | None = None,
    progress: Progress = report_progress,
) -> Forgetting:
    """Forget at once, or finish the same forgetting if it was cut short."""
    forgetting = begin_forgetting(Scope(site, source, month))
    carry_out(forgetting, progress)
    return forgetting


@transaction.atomic
def begin_forgetting(scope: Scope, *, delete_source: bool = False) -> Forgetting:
    """Take the source off the schedule, and note what `carry_out` is to do."""
    scope.check()
    source = scope.source
    asked: dict[str, Any] = {"month": scope.month, "deletes_source": delete_source}
    unfinished = scope.site.forgettings.filter(source=source, finished_at=None)
    if same := unfinished.filter(**asked).first():
        return same
    if other := unfinished.first():
        raise Conflict(f"{other} is still being forgotten. Wait for that, or run it again.")
    if source:
        asked["keeps_source_off"], source.enabled = source.enabled, False
        source.save(update_fields=["enabled"])
        waiting = TaskRun.objects.filter(status=TaskRun.Status.WAITING, subject_id=source.pk)
        waiting.filter(task=READING_TASK).delete()  # it would read the logs straight back
        asked |= {"source_name": source.name, "format": source.format}
    return Forgetting.objects.create(site=scope.site, source=source, **asked)


def carry_out(forgetting: Forgetting, progress: Progress = report_progress) -> None:
    site, source = forgetting.site, forgetting.source
    with exclusive(source.lock_name) if source else no_source_lock(site):
        forgetting.refresh_from_db()
        if forgetting.finished_at:
            return
        scope = Scope(site, forgetting.source, forgetting.month)
        _remove_jobs(forgetting, scope, lambda done, total: progress(done, 2 * total))
        _remove_ce_records(forgetting, scope, lambda done, total: progress(total + done, 2 * total))
        summarise(site)
        remove_unused_names(site)
        _finish(forgetting, scope)


def refuse_while_forgetting(source: LogSource) -> None:
    """Refuse to store what would be removed at once, and be missing from the saved copy."""
    if source.forgettings.filter(finished_at=None).exists():
        raise Conflict(
            f'The jobs of "{source}" are being forgotten. Wait for that task, or run '
            "accounting_forget again to finish it."
        )


def _remove_jobs(forgetting: Forgetting, scope: Scope, progress: Progress) -> None:
    site = scope.site
    some_stay = scope.month or scope.ce_records.count() < CeRecord.objects.filter(site=site).count()
    for window in windows(scope.jobs, ROWS_AT_ONCE, progress):
        with site_lock(site):
            jobs = columns_where(window, [*SAVED_COLUMNS[JOBS], "id", "cluster"])
            if some_stay:
                _save(forgetting, Part.of(CE_RECORDS, _staying_ce_records(scope, jobs)))
            _save(forgetting, Part.of(JOBS, jobs))
            with transaction.atomic():
                forgetting.jobs += bulk.delete_each(Job, jobs["id"])
                mark_stale(site, jobs["end_time"], Correction.FORGOTTEN)
                forgetting.save(update_fields=["jobs", *COPY_FIELDS])


def _staying_ce_records(scope: Scope, jobs: Columns) -> Columns:
    """Give those of the jobs' CE records that are not forgotten, and that the copy needs too."""
    used = ce_records_used_by(scope.site, jobs, ["id", *SAVED_COLUMNS[CE_RECORDS]])
    going = columns_where(scope.ce_records.filter(pk__in=among(used["id"])), ["id"])
    return only(used, ~np.isin(used["id"], going["id"]))


def _remove_ce_records(forgetting: Forgetting, scope: Scope, progress: Progress) -> None:
    joiner = Joiner(scope.site, Correction.FORGOTTEN)
    for window in windows(scope.ce_records, ROWS_AT_ONCE, progress):
        with site_lock(scope.site):
            records = columns_where(window, [*SAVED_COLUMNS[CE_RECORDS], "id", "cluster"])
            _save(forgetting, Part.of(CE_RECORDS, records))
            with transaction.atomic():
                forgetting.ce_records += joiner.remove_ce_records(records)
                forgetting.save(update_fields=["ce_records", *COPY_FIELDS])


def _save(forgetting: Forgetting, part: Part) -> None:
    if not len(part.rows["job_id"]):
        return
    content = part.encoded()
    if not (forgetting.copy and forgetting.copy.exists()):
        forgetting.copy_bytes = 0
        content = copies.heading(forgetting.format) + content
    with open(forgetting.copy_path, "ab", opener=partial(os.open, mode=0o600)) as file:
        file.truncate(forgetting.copy_bytes)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    forgetting.copy_bytes += len(content)
    earliest = int(part.needed_until.min())
    forgetting.earliest_time = min(earliest, forgetting.earliest_time or earliest)


@transaction.atomic
def _finish(forgetting: Forgetting, scope: Scope) -> None:
    """Record the end, and only now rewind files, whose jobs are no longer duplicates."""
    source = scope.source
    if source and not scope.month:
        source.files.all().delete()
        source.clock_offsets.all().delete()
        LogSource.objects.filter(pk=source.pk).update(unfinished=False)
    rewind(LogFile.objects.filter(source__in=scope.sources_to_rewind))
    forgetting.finished_at = timezone.now()
    forgetting.save(update_fields=["finished_at"])
    counts = {"jobs": (forgetting.jobs, 0), "CE records": (forgetting.ce_records, 0)}
    Change.record(forgetting, counts)
    if source and forgetting.deletes_source:
        source.delete()
