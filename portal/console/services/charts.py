"""The console's charts: work against capacity and pledges, and cloud use against ceilings."""

from dataclasses import dataclass

from django.db.models import QuerySet, Sum
from django.utils import timezone

from accounting.domain.periods import add_months
from accounting.models import Benchmark
from cloudsched.views.viewing import cloud_usage
from crr.models import Resource
from portal.console.domain import delivery
from portal.core.charts import Chart
from portal.core.models import Site, User
from portal.federations.domain.pledges import VoYear, under_way
from portal.federations.services.report import promises_of
from portal.federations.services.work import own_work

MONTHS_SHOWN = 12
CLOUDS_SHOWN = 12


@dataclass(frozen=True)
class Delivery:
    chart: Chart
    note: str
    pledges: list[tuple[Site, VoYear]]  # the one that is furthest behind comes first


def delivered_work(sites: QuerySet[Site]) -> Delivery | None:
    """Chart the last twelve months' work. Gives None if there is no work and no pledge."""
    now = timezone.now()
    months = [add_months(now.date(), offset) for offset in range(1 - MONTHS_SHOWN, 1)]
    work = own_work(sites, months[0], months[-1])
    promises = promises_of(sites)
    years = [
        (site, vo) for site in promises for vo in under_way(promises[site], work[site.pk], now)
    ]
    delivered = [row for rows in work.values() for row in rows if row.delivered_hours]
    if not delivered and not years:
        return None
    first = min((row.month for row in delivered), default=months[-1])
    months = [month for month in months if month >= first]

    resources = Resource.objects.published().filter(site__in=sites)
    capacity = resources.aggregate(total=Sum("capacity_hs06"))["total"]
    lines = {"capacity in the CRR today": [capacity for _ in months]}
    # Against the bars of a site with no pledge, the line would flatter the others.
    if {site_id for site_id, rows in work.items() if rows} <= {site.pk for site in promises}:
        every = [promise for of_site in promises.values() for promise in of_site]
        lines["pledged"] = [sum(p.power for p in every if p.covers(m)) or None for m in months]
    types = set(Benchmark.objects.filter(site__in=sites).values_list("type", flat=True))
    unit, note = delivery.unit_and_note(
        types | {vo.promise.benchmark_type for _, vo in years if vo.promise}
    )
    chart = Chart(
        "Work delivered, as average power",
        unit,
        [f"{month:%Y-%m}" for month in months],
        delivery.power_by_vo(delivered, months, now),
        {name: values for name, values in lines.items() if any(values)},
    )
    return Delivery(chart, note, sorted(years, key=lambda pair: pair[1].total.percent or 0))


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
