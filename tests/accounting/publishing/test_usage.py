import json
from datetime import date

import pytest

from accounting.reports.measures import FURTHER_MEASURES, usage
from tests.accounting.ingest.helpers import DAY, OCTOBER, one_job, some_jobs
from tests.accounting.publishing.helpers import load

pytestmark = pytest.mark.postgresql

USAGE = "/api/v1/accounting/usage/"
REPORT = "/admin/accounting/dailyusage/report/"
HALF_BUSY = {"user_cpu": 1800.0, "system_cpu": 0.0}


@pytest.fixture
def three_benchmarks(site):
    """An hour's job on each of three days: in Si2k, in HEPscore23, and with no benchmark."""
    first, second = date(2025, 10, 1), date(2025, 10, 2)
    site.benchmarks.create(type="Si2k", level=2500, valid_until=first)
    site.benchmarks.create(type="HEPscore23", level=12, valid_from=second, valid_until=second)
    jobs = (
        one_job(id=n + 1, vo=vo, queue="=1+1", ended=OCTOBER + n * DAY, **HALF_BUSY)
        for n, vo in enumerate(["atlas", "ATLAS", "atlas"])
    )
    load(*jobs, benchmark=None)


def test_usage_agrees_with_the_logs(site):
    totals = load(*some_jobs(300))
    rows = usage([site], ["month", "vo"], infrastructure="grid")
    assert {f"{row['month']} {row['vo']}": (row["jobs"], row["core_hours"]) for row in rows} == {
        name: (total["jobs"], round(total["core_seconds"] / 3600, 3))
        for name, total in totals.items()
        if not name.endswith("local")
    }


def test_benchmarks_are_never_added_together(three_benchmarks, api):
    [row] = api.get(USAGE).json()["results"]
    assert row.pop("vo").lower() == "atlas"
    assert {name: row[name] for name in row.keys() - FURTHER_MEASURES} == {
        "month": "2025-10",
        "jobs": 3,
        "core_hours": 3,
        "cpu_hours": 1.5,
        "cpu_efficiency": 0.5,
        "hepscore23_hours": 12,
        "hepspec_hours": 10,
        "jobs_without_benchmark": 1,
    }


def test_a_report_can_be_narrowed(three_benchmarks, api, site):
    query = {"by": "day", "since": "2025-10-02", "until": "2025-10-02", "vo": "Atlas"}
    assert [row["day"] for row in api.get(USAGE, query).data["results"]] == ["2025-10-02"]
    assert api.get(USAGE, {"site": site.pk + 1}).data["results"] == []
    assert api.get(USAGE, {"by": "user"}).status_code == 400


def test_csv_runs_no_formula(three_benchmarks, api, admin_client):
    from_api = api.get(f"{USAGE}csv/?by=month&by=queue", headers={"Accept": "text/csv"})
    from_admin = admin_client.get(REPORT, {"group": "queue", "since": "", "csv": "1"})
    assert from_api.text == from_admin.text
    assert from_api.text.splitlines()[1].startswith("2025-10,'=1+1,3,3.0,1.5,0.5,12.0,10.0,1,")


def test_a_limited_user_sees_no_other_sites_usage(three_benchmarks, make_user, api_as, client):
    user = make_user("viewer", only=[])
    client.force_login(user)
    assert api_as(user).get(USAGE).data["results"] == []
    assert "No jobs match" in client.get(REPORT, {"since": ""}).text


def test_a_chart_gathers_the_small_groups_and_loses_no_job(site, admin_client):
    load(*some_jobs(300))
    reply = admin_client.get(REPORT, {"group": "submit_host", "since": "2025-01-01"})
    charts = {chart.title: json.loads(chart.data) for chart in reply.context["charts"]}
    assert list(charts)[:4] == ["Work in HEPscore23", "Core-hours", "Jobs", "CPU efficiency"]
    assert charts["Jobs"]["labels"] == ["2025-09", "2025-10"]
    assert [bars["label"] for bars in charts["Jobs"]["datasets"]][7:] == ["(others)"]
    assert sum(sum(bars["data"]) for bars in charts["Jobs"]["datasets"]) == 300
    assert reply.context["overall"]["jobs"] == 300


def test_a_day_with_no_jobs_is_a_gap_in_the_charts(site, admin_client):
    load(one_job(id=1, ended=OCTOBER - 1), one_job(id=2, ended=OCTOBER + DAY))
    reply = admin_client.get(REPORT, {"period": "day", "since": ""})
    [chart] = (chart for chart in reply.context["charts"] if chart.title == "Jobs")
    assert chart.labels == ["2025-09-30", "2025-10-01", "2025-10-02"]
    assert chart.bars == {"atlas": [1, 0, 1]}
