"""Bringing summaries and daily usage up to date with the jobs, the rules and the benchmarks.

The database says what is owed: a month lists the days whose jobs changed, and keeps a digest of
the rules and benchmarks that it was summarised with. So this can be killed and run again at will.
"""

from datetime import date, timedelta

from accounting.domain.periods import DAY, day_of, days_between
from accounting.domain.records import SummaryRecord
from accounting.domain.totals import summaries_of, usage_of
from accounting.models import DailyUsage, Month, Summary, Tally, attribution_for
from accounting.services import bulk
from accounting.services.ledger import GROUPED_BY, OF_JOBS, Ledger, jobs_between, tallies_between
from accounting.services.store import site_transaction
from portal.core.models import Site

DELETES_AT_ONCE = 900


def outdated_months(site: Site) -> list[Month]:
    attribution = attribution_for(site)
    return [
        month
        for month in site.months.filter(frozen=False).order_by("month")
        if month.stale_days or month.basis != attribution.digest(*month.span)
    ]


def summarise(site: Site) -> int:
    """Summarise the months that need it, and give their number."""
    months = outdated_months(site)
    for month in months:
        with site_transaction(site):
            summarise_month(month)
    return len(months)


def summarise_month(month: Month) -> None:
    """Call it inside `site_transaction`."""
    month.refresh_from_db()
    if month.frozen:
        return
    ledger = Ledger(month.site)
    start, stop = month.span
    days = [day_of(number * DAY) for number in month.stale_days]
    for day in days:
        _retally(month.site, day)
    basis = ledger.attribution.digest(start, stop)
    if basis != month.basis:
        days = days_between(start, stop)
    DailyUsage.objects.filter(site=month.site, day__in=days).delete()
    DailyUsage.objects.bulk_create(
        DailyUsage(site=month.site, day=day, **usage._asdict())
        for day in days
        for usage in usage_of(ledger.of_day(day))
    )
    if _replace_summaries(month, summaries_of(month.site.name, start, ledger.between(start, stop))):
        month.revision += 1
    month.stale_days, month.basis = [], basis
    month.save(update_fields=["stale_days", "basis", "revision"])


def _retally(site: Site, day: date) -> None:
    tallies_between(site, day, day + timedelta(1)).delete()
    jobs = jobs_between(site, day, day + timedelta(1)).values_list(*GROUPED_BY, "site_id")
    bulk.insert_selection(Tally, (*GROUPED_BY, "site_id", *OF_JOBS), jobs.annotate(**OF_JOBS))


def _replace_summaries(month: Month, records: list[SummaryRecord]) -> bool:
    """Write those that differ, each under the id that its key had. Tell whether any did."""
    stored = {row.record: row.pk for row in month.summaries.all()}
    new = [record for record in records if stored.pop(record, None) is None]
    outdated = list(stored.values())
    for start in range(0, len(outdated), DELETES_AT_ONCE):
        Summary.objects.filter(pk__in=outdated[start : start + DELETES_AT_ONCE]).delete()
    ids = {record.key: pk for record, pk in stored.items()}
    Summary.objects.bulk_create(Summary.of(month, record, ids.get(record.key)) for record in new)
    return bool(new or outdated)
