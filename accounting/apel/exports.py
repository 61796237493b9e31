"""Every record of a site, local jobs included, whatever its publishing settings say."""

import logging
from collections.abc import Iterable, Iterator
from datetime import date

from django.utils import timezone

from accounting.apel.domain.messages import pack
from accounting.apel.domain.rows import (
    FIELDS,
    WHOLE_JOB,
    Row,
    add_up,
    job_row,
    normalised_row,
    summary_row,
    sync_row,
    whole_job_row,
)
from accounting.apel.domain.wire import wire_job, wire_row
from accounting.domain.message_formats import Format, Kind
from accounting.domain.records import SummaryRecord
from accounting.models import Month
from accounting.summaries.records import job_records, summary_records
from portal.core import tables
from portal.core.models import Site

logger = logging.getLogger(__name__)


def export_table(site: Site, month: date | None, kind: Kind, table_format: str) -> Iterator[str]:
    """Export as JSON or CSV, with text as it is stored."""
    months, fields = _months(site, month), FIELDS[kind]
    if kind is Kind.JOBS and table_format == "json":
        # It can be read back as job records, so it also has what APEL has no field for.
        jobs = (job for each in months for job in job_records(each))
        return tables.as_json(WHOLE_JOB, map(whole_job_row, jobs))
    rows = (row for each in months for row in _rows(each, kind))
    return tables.FORMATS[table_format](fields, rows)


def export_messages(site: Site, month: date | None, form: Format) -> Iterator[str]:
    """Export as APEL messages, one after another."""
    rows = (row for each in _months(site, month) for row in _wire_rows(each, form))
    return (message.text for message in pack(form, rows, timezone.now()))


def _months(site: Site, month: date | None) -> Iterable[Month]:
    months = site.months.order_by("month")
    return months.filter(month=month) if month else months


def _rows(month: Month, kind: Kind) -> Iterable[Row]:
    if kind is Kind.JOBS:
        return map(job_row, job_records(month))
    return _summary_rows(summary_records(month), kind)


def _wire_rows(month: Month, form: Format) -> Iterable[Row]:
    if form.kind is Kind.JOBS:
        return map(wire_job, _rows(month, Kind.JOBS))
    summaries = summary_records(month)
    if form.kind is Kind.NORMALISED:
        summaries = _normalisable(month, summaries, form)
    return add_up(map(wire_row, _summary_rows(summaries, form.kind)))


def _summary_rows(summaries: list[SummaryRecord], kind: Kind) -> Iterable[Row]:
    if kind is Kind.NORMALISED:
        return add_up(map(normalised_row, summaries))
    rows = map(summary_row, summaries)
    return add_up(map(sync_row, rows)) if kind is Kind.SYNC else rows


def _normalisable(
    month: Month, summaries: list[SummaryRecord], form: Format
) -> list[SummaryRecord]:
    kept = [s for s in summaries if s.key.service_level and form.carries(s.key.service_level.type)]
    if lost := sum(s.number_of_jobs for s in summaries) - sum(s.number_of_jobs for s in kept):
        logger.warning("%s: left out %d jobs with no benchmark for %s.", month, lost, form.name)
    return kept
