"""What ties the example's three parts together: its links, its pledges and its federation."""

import json
from datetime import date
from io import BytesIO

from django.db.models import Min
from django.utils import timezone

from accounting.domain.periods import add_months
from accounting.domain.records import BenchmarkType
from accounting.reported.importing import import_summaries
from cloudsched.models import Group
from portal.console.models import CloudLink
from portal.core.downloads import Reply
from portal.core.models import VO, Schedule, Site
from portal.federations.domain.pledges import WLCG_FIRST_MONTH, hours_passed, year_under_way
from portal.federations.models import CollectedCrr, CollectedSite, CollectedUsage, Federation
from portal.federations.services.answers import Question, store_reply
from portal.federations.tasks import collect_all

PLEDGES = {"atlas": 7_000, "cms": 4_500, "lhcb": 2_400}
PARTNER = "EXAMPLE-PARTNER"
PARTNERS_PLEDGES = {"atlas": 4_000, "cms": 2_000}
# What each month from January on delivers of a pledge, where the example has no logs.
SEASONS = (1.04, 1.10, 1.07, 0.98, 1.03, 1.12, 0.93, 0.89, 1.05, 1.11, 1.02, 0.97)
TERMS = {"first_month": WLCG_FIRST_MONTH, "benchmark_type": BenchmarkType.HEPSPEC.value}


def load(site: Site) -> None:
    cloud = site.resources.get(name="example-cloud")
    CloudLink.objects.get_or_create(resource=cloud, group=Group.objects.get(name="example-cloud"))

    this_year = year_under_way([], timezone.now().date())
    years = (this_year - 1, this_year)
    federation, _ = Federation.objects.get_or_create(name="EXAMPLE-T2", is_public=True)
    federation.sites.add(site)
    for name, power in PLEDGES.items():
        vo, _ = VO.objects.get_or_create(name__iexact=name, defaults={"name": name})
        for owner, amount in (site, power), (federation, power + PARTNERS_PLEDGES.get(name, 0)):
            for year in years:
                owner.pledges.get_or_create(vo=vo, year=year, defaults=TERMS | {"power": amount})
    months = [add_months(date(years[0], WLCG_FIRST_MONTH, 1), offset) for offset in range(24)]
    _report_earlier_months(site, months)
    _add_partner(federation, years, months)


def _hours(power: int, month: date) -> int:
    return round(power * SEASONS[month.month - 1] * hours_passed(month, timezone.now()))


def _report_earlier_months(site: Site, months: list[date]) -> None:
    """Import summaries of the months before the logs, as APEL's client would have sent them."""
    first_day = site.daily_usage.aggregate(first=Min("day"))["first"]
    lines = [
        "Site,Year,Month,VO,SubmitHost,InfrastructureType,ServiceLevelType,ServiceLevel,"
        "Processors,NumberOfJobs,WallDuration,CpuDuration"
    ]
    for month in (month for month in months if month < first_day.replace(day=1)):
        for vo, power in PLEDGES.items():
            wall = _hours(power, month) * 3600 // (12 * 8)
            lines.append(
                f"{site},{month.year},{month.month},{vo},ce01.example.org,grid,HEPSPEC,12,"
                f"8,{wall // 100_000},{wall},{wall * 7}"
            )
    import_summaries([("the example", BytesIO("\n".join(lines).encode()))])


def _add_partner(federation: Federation, years: tuple[int, int], months: list[date]) -> None:
    """Add a collected site and its answers. It runs nowhere, so it is never asked."""
    Schedule.objects.filter(task=collect_all.name).update(enabled=False)
    CollectedUsage.objects.filter(site__federation=federation).delete()
    federation.collected_sites.all().delete()
    nowhere = "http://127.0.0.1:9"
    partner = CollectedSite(
        federation=federation,
        name=PARTNER,
        crr_url=f"{nowhere}/crr.json",
        portal_url=nowhere,
        token="dummy-token",
    )
    CollectedSite.objects.bulk_create([partner])  # `save` would have it collected
    partner = federation.collected_sites.get()
    resource = {
        "site": PARTNER,
        "jobmanager": "slurm",
        "number_logical_cpus": 640,
        "capacity_HS06": 8_320,
        "assigned_vos": list(PARTNERS_PLEDGES),
        "publication_time": int(timezone.now().timestamp()),
    }
    nothing_else = {"reported_hours": 0, "unsent_hours": {}, "jobs_without_benchmark": 0}
    usage = {
        "site": PARTNER,
        "work": [
            {"month": f"{month:%Y-%m}", "vo": vo, "delivered_hours": hours} | nothing_else
            for vo, power in PARTNERS_PLEDGES.items()
            for month in months
            if (hours := _hours(power, month))
        ],
        "pledges": [
            TERMS | {"vo": vo, "year": year, "power": power}
            for vo, power in PARTNERS_PLEDGES.items()
            for year in years
        ],
    }
    crr = {"computingresources": {"partner-slurm": resource}}
    for part, answer in (CollectedCrr(), crr), (CollectedUsage(), usage):
        store_reply(Question(partner, part), Reply(json.dumps(answer).encode()))
