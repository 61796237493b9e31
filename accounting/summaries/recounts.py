"""Counting a thawing month's stored jobs beside its daily usage, which has the frozen figures."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date, timedelta

from django.db.models import Count, F, Q, Sum

from accounting.domain.attribution import LOCAL_SUBMIT_HOST
from accounting.domain.periods import DAY, day_of, days_between, start_of
from accounting.domain.recount import Amount, DayRecount, Recount
from accounting.models import DailyUsage, Job, Month

Span = tuple[int, date, date]  # a site's id, a first day, and the day after the last


def recounts(months: Collection[Month]) -> dict[Month, Recount]:
    days = _recount_days([(month.site_id, *month.span) for month in months])
    return {
        month: Recount({day: days[month.site_id, day] for day in days_between(*month.span)})
        for month in months
    }


def recount(month: Month) -> Recount:
    return recounts([month])[month]


def recount_day(month: Month, day: date) -> DayRecount:
    return _recount_days([(month.site_id, day, day + timedelta(1))])[month.site_id, day]


def _recount_days(spans: list[Span]) -> dict[tuple[int, date], DayRecount]:
    of_usage = of_jobs = Q(pk__in=[])
    for site_id, start, stop in spans:
        of_usage |= Q(site=site_id, day__gte=start, day__lt=stop)
        of_jobs |= Q(site=site_id, end_time__gte=start_of(start), end_time__lt=start_of(stop))
    usage = DailyUsage.objects.filter(of_usage).values_list("site", "day", "submit_host")
    jobs = Job.objects.filter(of_jobs).values_list(
        "site", F("end_time") / DAY, "identity__ce_id", "identity__is_from_job"
    )
    days: dict[tuple[int, date], DayRecount] = defaultdict(DayRecount)
    for site_id, day, submit_host, *sums in usage.annotate(Sum("jobs"), Sum("core_seconds")):
        days[site_id, day].add_frozen(submit_host, Amount(*sums))
    core_seconds = Sum(F("wall_duration") * F("processors"))
    for site_id, number, ce_id, is_from_job, *sums in jobs.annotate(
        jobs=Count("*"), core_seconds=core_seconds
    ):
        days[site_id, day_of(number * DAY)].add_stored(
            LOCAL_SUBMIT_HOST if ce_id is None else ce_id,
            Amount(*sums),
            by_ce_records=is_from_job is False,
        )
    return days
