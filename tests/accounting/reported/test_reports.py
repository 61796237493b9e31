import json
import re
from datetime import date

import pytest
from django.core.management import CommandError

from accounting.apel.publishing import publish_site
from accounting.models import DailyUsage
from accounting.reported.comparing import compare
from accounting.reports.delivery import monthly_work
from accounting.reports.usage import usage_report
from portal.core.models import Site
from tests.accounting.ingest.helpers import DAY, OCTOBER, one_job
from tests.accounting.publishing.helpers import Apel, choose, load, run
from tests.accounting.reported.helpers import CE, record, report

pytestmark = pytest.mark.postgresql

FIRST_DAY, NOVEMBER = date(2025, 10, 1), date(2025, 11, 1)
USAGE = "/api/v1/accounting/usage/"
BUSY = {"user_cpu": 3600.0, "system_cpu": 0.0}
FIVE_JOBS = {"NumberOfJobs": 5, "WallDuration": 5 * 3600}


@pytest.fixture
def jobs(site):
    """Each does 10 hours of work."""
    load(one_job(id=1), one_job(id=2, vo="cms"), one_job(id=3, ce=None))


def work(site):
    return {row.vo: row[3:] for row in monthly_work([site], FIRST_DAY, FIRST_DAY)}


def jobs_in_report(site, by=(), **filters):
    return [(row["jobs"], row.get("reported_jobs")) for row in usage_report([site], by, **filters)]


def test_work_is_delivered_or_unsent_with_its_reason(site, jobs):
    choose(site, exclude_vos="cms", first_month=NOVEMBER)
    assert work(site) == {
        "atlas": (10, 0, {}, 0),
        "cms": (0, 0, {"the VO is not sent": 10}, 0),
        "u_atlas": (0, 0, {"local jobs are not sent": 10}, 0),
    }


def test_jobs_with_no_benchmark_are_counted_though_their_work_is_unknown(site):
    load(one_job(), benchmark=None)
    assert work(site) == {"atlas": (0, 0, {}, 1)}


def test_ours_count_where_the_portal_publishes_the_ce(site, jobs):
    publish_site(choose(site))
    Apel().take_outbox()
    report(record(**FIVE_JOBS), record(SubmitHost="k8s.example.org:6443/a", VO="ATLAS"))
    assert work(site)["atlas"] == (20, 10, {}, 0)
    assert jobs_in_report(site) == [(4, 1)]


@pytest.mark.parametrize(
    "hand_over",
    [
        lambda site: choose(site, first_month=NOVEMBER),
        lambda site: choose(site, first_month=FIRST_DAY),
        lambda site: choose(site, enabled=False),
        lambda site: site.submit_host_settings.create(submit_host=CE, first_month=NOVEMBER),
        lambda site: site.submit_host_settings.create(submit_host=CE, held_back=True),
    ],
)
def test_reported_summaries_replace_all_of_a_ce_that_something_else_publishes(
    site, jobs, hand_over
):
    report(record(**FIVE_JOBS))
    hand_over(site)
    assert work(site).keys() == {"atlas", "u_atlas"}
    assert work(site)["atlas"] == (50, 50, {}, 0)
    assert jobs_in_report(site) == jobs_in_report(site, ["month"], since=FIRST_DAY) == [(6, 5)]
    assert jobs_in_report(site, vo="cms") == []
    assert [row.jobs for row in compare([site])] == [1, 1]


@pytest.mark.parametrize(
    "asked",
    [
        {"by": ["day"]},
        {"since": date(2025, 10, 2)},
        {"until": date(2025, 10, 30)},
        {"queue": "grid"},
    ],
)
def test_ours_stand_where_a_report_is_finer_than_a_summary(site, jobs, asked):
    report(record(**FIVE_JOBS))
    choose(site, first_month=NOVEMBER)
    assert jobs_in_report(site, **asked) == [(3, None)]


def test_a_summary_that_names_no_ce_is_never_added_to_ours(site, jobs):
    report(record(SubmitHost=None), record(SubmitHost=None, Month=9))
    assert jobs_in_report(site, ["month"], since=date.min, until=date.max) == [(1, 1), (3, 0)]


def test_the_queries_do_not_grow_with_the_sites(site, jobs, django_assert_num_queries):
    report(*(record(Site=f"SITE-{number}") for number in range(5)), record())
    with django_assert_num_queries(8):
        assert len(monthly_work(Site.objects.all(), FIRST_DAY, NOVEMBER)) == 8


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"WallDuration": 3603}, None),
        ({"WallDuration": 3604}, "wall times differ"),
        ({"Processors": 8}, "numbers of cores differ"),
        ({"ServiceLevel": 15}, "a core counts for 10 here and 15"),
        ({"NumberOfJobs": 2}, "No CE record matches 1 of the month's jobs"),
        ({"VO": "lhcb"}, "under another VO"),
        ({"NumberOfJobs": 0}, "job array"),
    ],
)
def test_a_difference_has_its_likely_cause(site, jobs, fields, cause):
    report(record(**fields), record(VO="CMS"))
    atlas, cms, *_ = compare([site])
    assert (atlas.agrees, cms.agrees) == (cause is None, True)
    assert cause in " ".join(atlas.causes) if cause else not atlas.causes


def test_jobs_that_are_held_back_explain_a_difference(site, jobs, admin_client, api):
    choose(site, exclude_vos="cms")
    report(record(), record(VO="cms"))
    cause = "The portal holds back 1 of these jobs: the VO is not sent."
    rows = api.get("/api/v1/accounting/comparisons/", {"month": "2025-10"}).data["results"]
    assert [row["causes"] for row in rows] == [[], [cause]]
    assert cause in admin_client.get("/admin/accounting/reportedsummary/compare/").text
    with pytest.raises(CommandError, match="1 of 2"):
        run("accounting_compare")
    with pytest.raises(CommandError, match="Nothing was compared"):
        run("accounting_compare", "--month", "2025-09")


def test_a_repeated_filter_means_any_of_its_values(site, jobs, api):
    def vos(query):
        return [row["vo"] for row in api.get(f"{USAGE}?by=vo&{query}").data["results"]]

    assert vos("vo=ATLAS&vo=cms&queue=") == ["atlas", "cms"]
    assert vos(f"site={site.pk}&site={site.pk + 1}&infrastructure=local") == ["u_ATLAS"]


def test_usage_groups_by_cluster_and_benchmark_and_has_gpu_hours(site, jobs, api):
    DailyUsage.objects.filter(vo="cms").update(cluster="north", gpu_seconds=7200)
    rows = api.get(f"{USAGE}?by=cluster&by=benchmark").data["results"]
    assert [(row["cluster"], row["benchmark"], row["gpu_hours"]) for row in rows] == [
        ("", "HEPscore23 10", 0),
        ("north", "HEPscore23 10", 2),
    ]


def test_the_command_applies_a_new_benchmark_with_no_worker(site, jobs):
    site.benchmarks.update(level=20)
    [row] = json.loads(run("accounting_usage", "--by", "site", "--format", "json"))
    assert (row["hepscore23_hours"], row["gpu_hours"], row["reported_jobs"]) == (60, 0, 0)


def test_the_pages_table_has_a_row_for_each_period_and_marks_what_is_reported(site, admin_client):
    load(one_job(id=1, ended=OCTOBER, **BUSY), one_job(id=2, ended=OCTOBER + DAY, **BUSY))
    report(record(Month=9, **FIVE_JOBS))

    def rows(period):
        query = {"period": period, "since": ""}
        page = admin_client.get("/admin/accounting/dailyusage/report/", query).text
        cells = (re.findall("<t[dh][^>]*>(.*?)</t", row) for row in page.split("<tr")[1:])
        return ["|".join(row) for row in cells]

    headings = "VO|Jobs|Core-hours|CPU efficiency|HEPscore23 hours|Mean wait|GiB for each core"
    assert rows("month") == [
        f"{headings}|Reported jobs",
        "atlas|7|7|36%|70|0:06:40|1.43|5",
        "Total|7|7|36%|70|0:06:40|1.43|5",
        f"Month|{headings}|Reported jobs",
        "2025-10|atlas|2|2|100%|20|0:06:40|1.43|0",
        "2025-09|atlas|5|5|10%|50|unknown|unknown|5",
    ]
    assert rows("day")[2:] == [
        "Total|2|2|100%|20|0:06:40|1.43",
        f"Day|{headings}",
        "2025-10-02|atlas|1|1|100%|10|0:06:40|1.43",
        "2025-10-01|atlas|1|1|100%|10|0:06:40|1.43",
    ]
