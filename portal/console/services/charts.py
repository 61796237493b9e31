"""The dashboard's charts: work against capacity and pledges, and cloud use against ceilings."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

from django.db.models import Min, QuerySet, Sum
from django.db.models.functions import Lower, TruncMonth
from django.utils import timezone

from accounting.models import DailyUsage
from cloudsched.services.viewing import cloud_usage
from crr.models import Resource
from portal.console.domain import delivery
from portal.console.domain.facts import Period
from portal.console.models import Pledge
from portal.core.charts import Chart
from portal.core.models import Site, User

CLOUDS_SHOWN = 12


@dataclass(frozen=True)
class Delivery:
    chart: Chart
    note: str
    pledges: list[delivery.Fulfilment]
    pledges_since: date


def delivered_work(sites: QuerySet[Site]) -> Delivery | None:
    """None if the sites ran nothing that has a benchmark in the last twelve months."""
    now = timezone.now()
    months = delivery.last_months(now.date())
    days = DailyUsage.objects.filter(site__in=sites, day__gte=months[0]).exclude(benchmark_type="")
    rows = days.values_list(TruncMonth("day"), Lower("vo"), "benchmark_type").order_by()
    sums = list(rows.annotate(Sum("work"), Min("day")))
    if not sums:
        return None
    work = [delivery.Work(*row[:-1]) for row in sums]
    first_day = min(row[-1] for row in sums)
    months = [month for month in months if month >= first_day.replace(day=1)]

    pledges = list(Pledge.objects.filter(site__in=sites, year__gte=months[0].year).select_related())
    by_year: Counter[int] = Counter()
    by_vo: Counter[str] = Counter()
    for pledge in pledges:
        by_year[pledge.year] += pledge.power
        if pledge.year == now.year:
            by_vo[pledge.vo.name.lower()] += pledge.power

    resources = Resource.objects.published().filter(site__in=sites)
    capacity = resources.aggregate(total=Sum("capacity_hs06"))["total"]
    lines = {
        "capacity in the CRR today": [capacity for _ in months],
        "pledged": [by_year.get(month.year) for month in months],
    }
    types = {row.benchmark_type for row in work} | {pledge.benchmark_type for pledge in pledges}
    unit, note = delivery.unit_and_note(types)
    chart = Chart(
        "Work delivered, as average power",
        unit,
        [f"{month:%Y-%m}" for month in months],
        delivery.power_by_vo(work, months, now),
        {name: values for name, values in lines.items() if any(values)},
    )
    year = Period(str(now.year), max(first_day, date(now.year, 1, 1)), date(now.year + 1, 1, 1))
    return Delivery(chart, note, delivery.fulfilment(work, by_vo, year, now), year.first)


def cloud_use(user: User) -> Chart | None:
    clouds = sorted(cloud_usage(user), key=lambda cloud: -cloud["cores"]["own"])
    shown = clouds[:CLOUDS_SHOWN]
    if not shown:
        return None
    return Chart(
        "Cloud use" if shown == clouds else f"Use of the {CLOUDS_SHOWN} busiest clouds",
        "cores",
        [f"{cloud['group_name']}/{cloud['cloud_name']}" for cloud in shown],
        {
            "in use": [cloud["cores"]["own"] for cloud in shown],
            "free, up to the ceiling": [cloud["cores"]["free"] for cloud in shown],
        },
    )
