"""Removing whole old months of jobs, which are personal data, and freezing their summaries."""

from contextlib import ExitStack
from datetime import date, timedelta

from django.db.models import F
from django.utils import timezone

from accounting.domain.matching import MAX_LEAD
from accounting.domain.periods import add_months, day_of, start_of
from accounting.models import CeRecord, Job, Month, RejectedRecord, Retention
from accounting.services.ledger import jobs_between, tallies_between
from accounting.services.store import site_transaction
from accounting.services.summarise import summarise_month
from portal.core.errors import Refusal
from portal.core.locks import exclusive
from portal.core.models import Change, Site


def apply_retention(retention: Retention) -> int:
    """Give the number of jobs removed. If this is killed, the next run carries on."""
    site = retention.site
    first_kept = add_months(timezone.now().date(), -retention.months)
    if months := site.months.filter(frozen=False, month__lt=first_kept).order_by("month"):
        with ExitStack() as runs_finished:
            for source in site.log_sources.order_by("pk"):
                runs_finished.enter_context(exclusive(source.lock_name))
            for month in months:
                _freeze(month)
    removed = 0
    for month in site.months.filter(frozen=True):
        removed += _remove_jobs(site, *month.span)
    with site_transaction(site):
        _remove_leftovers(site, first_kept)
    return removed


def _refuse_while_reading(site: Site) -> None:
    """A month that is half read must not be frozen so."""
    if source := site.log_sources.filter(unfinished=True).first():
        raise Refusal(
            f'The last run of the source "{source}" has not finished. '
            "Old months are removed once one has."
        )


def _freeze(month: Month) -> None:
    with site_transaction(month.site):
        _refuse_while_reading(month.site)
        summarise_month(month)
        Month.objects.filter(pk=month.pk).update(frozen=True, revision=F("revision") + 1)
        Change.record(month, {"frozen": (False, True)})


def _remove_jobs(site: Site, start: date, stop: date) -> int:
    """A day at a time, so that other writers never wait for long."""
    removed = 0
    times = jobs_between(site, start, stop).order_by("end_time").values_list("end_time", flat=True)
    while (earliest := times.first()) is not None:
        span = day_of(earliest), day_of(earliest) + timedelta(1)
        with site_transaction(site):
            removed += jobs_between(site, *span).delete()[0]
            tallies_between(site, *span).delete()
    return removed


def _remove_leftovers(site: Site, first_kept: date) -> None:
    # A CE record may be up to 28 days older than the end of its job.
    ce_records = CeRecord.objects.filter(site=site)
    ce_records.filter(timestamp__lt=start_of(first_kept) - MAX_LEAD).delete()
    RejectedRecord.objects.filter(
        file__source__site=site, rejected_at__date__lt=first_kept
    ).delete()
    jobs = Job.objects.filter(site=site)
    site.accounts.exclude(pk__in=jobs.values("account_id").distinct()).delete()
    site.identities.exclude(pk__in=ce_records.values("identity_id").distinct()).exclude(
        pk__in=jobs.filter(identity__isnull=False).values("identity_id").distinct()
    ).delete()
