from datetime import date

from accounting.models import DailyUsage
from portal.console.services.findings import find
from portal.core.models import VO


def pledge(owner, power, year=2026, vo="ATLAS", first_month=4):
    vo, _ = VO.objects.get_or_create(name=vo)
    return owner.pledges.create(vo=vo, year=year, first_month=first_month, power=power)


def worked(site, month, hours, vo="atlas", **fields):
    """Store one day's usage with this much work, in a month given as YYYY-MM."""
    usual = {"infrastructure": "grid", "benchmark_type": "HEPscore23", "work": hours * 3600}
    usual["day"] = date.fromisoformat(f"{month}-05")
    DailyUsage.objects.create(
        site=site,
        vo=vo,
        queue="grid",
        submit_host="ce01.example.org",
        jobs=1,
        wall_seconds=1,
        core_seconds=1,
        cpu_seconds=1,
        longest_wall_seconds=1,
        **usual | fields,
    )


def found(*rules, period=None):
    return [finding for finding in find(period) if finding.rule in rules]
