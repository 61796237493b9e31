import csv
import io
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

import pytest
from django.urls import reverse

from accounting.domain.periods import days_between
from portal.console.checks.pledges import check_pledges
from portal.console.domain.facts import Period
from portal.core.models import VO, Site
from portal.federations.models import Pledge
from portal.federations.services.report import pledge_report
from tests.federations.helpers import found, pledge, worked
from tests.steps import cases_in, run_case

pytestmark = pytest.mark.postgresql

APRIL_TO_SEPTEMBER = {"04": 720, "05": 744, "06": 720, "07": 744, "08": 744, "09": 720}
HOURS_SO_FAR = sum(APRIL_TO_SEPTEMBER.values()) + 240


@cases_in(Path(__file__).parent / "cases")
def test_case(case, db):
    run_case(case)


def keep_up(site, power, **fields):
    for month, hours in (APRIL_TO_SEPTEMBER | {"10": 240}).items():
        worked(site, f"2026-{month}", power * hours, **fields)


def cells(report, *names):
    return [tuple(row[name] for name in names) for row in report.rows()]


def test_the_present_month_is_judged_on_the_hours_that_have_passed(site, october):
    pledge(site, 100)
    keep_up(site, 80)
    report = pledge_report(site)
    assert report.year == 2026
    assert cells(report, "month", "pledged_hours", "percent")[-2:] == [
        ("2026-09", 72_000, 80),
        ("2026-10", 24_000, 80),
    ]
    (atlas,) = report.vos
    assert atlas.months[1].running_delivered_hours == 80 * (720 + 744)
    left = 8760 - HOURS_SO_FAR
    assert atlas.power_needed == pytest.approx((876_000 - 80 * HOURS_SO_FAR) / left)


def test_a_leap_year_has_its_day_and_nothing_is_needed_once_it_is_over(site, october):
    pledge(site, 1, year=2023)
    (atlas,) = pledge_report(site, 2023).vos
    assert (atlas.total.pledged_hours, atlas.total.percent, atlas.power_needed) == (8784, 0, None)


def test_each_pledge_has_its_own_twelve_months(site, october):
    pledge(site, 1, year=2025)
    pledge(site, 1, year=2025, vo="cms", first_month=1)
    for vo in ("atlas", "cms"):
        worked(site, "2025-02", 5, vo)
        worked(site, "2026-02", 7, vo)
    totals = {vo.vo: vo.total.delivered_hours for vo in pledge_report(site, 2025).vos}
    assert totals == {"atlas": 7, "cms": 5}


def test_work_that_is_not_sent_or_not_pledged_is_shown_and_not_counted(site, october):
    pledge(site, 100)
    worked(site, "2026-04", 36_000, "Atlas", benchmark_type="HEPSPEC")
    worked(site, "2026-04", 18_000, infrastructure="local")
    worked(site, "2026-04", 0, benchmark_type="")
    worked(site, "2026-04", 500, "cms")
    report = pledge_report(site, 2026)
    assert cells(report, "vo", "delivered_hours", "percent", "unsent_reasons")[:2] == [
        ("atlas", 36_000, 50, "local jobs are not sent: 18000"),
        ("cms", 500, None, ""),
    ]
    assert report.warnings == ["Jobs that have no benchmark, and so count for nothing: 1."]


def test_a_site_counts_for_its_federation_from_the_month_that_it_joined(site, federation, october):
    late = Site.objects.create(name="LATE")
    federation.memberships.create(site=late, joined=date(2026, 9, 1))
    pledge(federation, 100)
    for each in (site, late, Site.objects.create(name="OUTSIDE")):
        keep_up(each, 50)
    report = pledge_report(federation)
    assert [percent for (percent,) in cells(report, "percent")] == [50] * 5 + [100] * 2
    assert report.sites == [("EXAMPLE-SITE", None, None), ("LATE", date(2026, 9, 1), None)]


def test_the_page_the_csv_and_the_api_agree(site, october, admin_client, api):
    pledge(site, 100, vo="=atlas")
    worked(site, "2026-04", 36_000, "=atlas")
    page = reverse("admin:federations_pledge_report")
    text = admin_client.get(page).text
    assert "April 2026 to March 2027" in text
    assert "HEPscore23 counts 1:1 with HS06" in text
    assert "must deliver 840,000 hours" in text

    download = admin_client.get(page, {"csv": 1}).text
    assert download == api.get("/api/v1/pledges/report/csv/", {"site": site.pk}).text
    first = next(csv.DictReader(io.StringIO(download)))
    assert (first["vo"], first["percent"]) == ("'=atlas", "50.0")
    rows = api.get("/api/v1/pledges/report/", {"site": site.pk, "year": 2026}).json()["rows"]
    assert rows == pledge_report(site).rows()


@pytest.mark.parametrize(
    "query", [{"year": 26}, {"owner": "site-0"}, {"year": 2200}, {"year": 2000}]
)
def test_the_page_copes_with_any_year_and_owner(site, admin_client, query):
    pledge(site, 100, year=2200)
    reply = admin_client.get(reverse("admin:federations_pledge_report"), query)
    assert bool(reply.context["form"].errors) == (query.get("year", 0) < 2000)


def test_the_form_and_the_api_begin_in_april(site, admin_client, api):
    form = admin_client.get(reverse("admin:federations_pledge_add")).context["adminform"].form
    assert form["first_month"].initial == 4
    vo = VO.objects.create(name="atlas")
    api.post("/api/v1/pledges/", {"site": site.pk, "vo": vo.pk, "year": 2026, "power": 1})
    assert Pledge.objects.get().first_month == 4


def test_the_dashboard_holds_each_site_to_its_own_work(site, october, admin_client):
    pledge(site, 100)
    pledge(site, 100, vo="idle")
    keep_up(site, 75)
    keep_up(site, 20, infrastructure="local")
    keep_up(Site.objects.create(name="OTHER"), 44)
    site.resources.create(name="farm")
    shown = admin_client.get("/admin/").context["delivery"]
    rows = [
        (vo.vo, round(vo.total.percent), round(vo.average_unsent_power)) for _, vo in shown.pledges
    ]
    assert rows == [("idle", 0, 0), ("atlas", 75, 20)]
    assert "pledged" not in shown.chart.lines


@pytest.mark.parametrize(("power", "findings"), [(90.1, 0), (89.9, 2)])
def test_a_pledge_under_90_per_cent_is_a_finding(site, federation, october, power, findings):
    pledge(site, 100)
    pledge(federation, 100)
    pledge(site, 100, year=2025)  # over, and past mending
    keep_up(site, power)
    assert len(found("pledge_behind")) == findings


def test_the_finding_says_where_the_work_went(site, october):
    pledge(site, 100)
    worked(site, "2026-04", 36_000)
    worked(site, "2026-04", 72_000, infrastructure="local")
    (finding,) = found("pledge_behind", period=Period.month_of(date(2026, 5, 1)))
    assert finding.evidence == (
        "It has delivered 24% since April 2026. A further 49% was done but is not sent (local "
        "jobs are not sent). The portal knows of no work for it in 2026-05."
    )


def test_a_year_of_ordinary_work_with_a_downtime_is_never_behind(site):
    """Weekends are slack, July has a week of downtime, and the logs are always two days late."""
    pledge(site, 100)
    for day in days_between(date(2026, 4, 1), date(2027, 4, 1)):
        is_down = date(2026, 7, 6) <= day <= date(2026, 7, 12)
        power = 0 if is_down else 85 if day.weekday() > 4 else 110
        worked(site, f"{day:%Y-%m}", power * 24, day=day)
        if day.day in (1, 12, 27):
            now = datetime.combine(day + timedelta(days=3), time(), UTC)
            assert list(check_pledges(Period.recent(now.date()), now)) == [], day
