"""The comparison cannot pass by leaving a CE out, and every way in says the same."""

import io
import json
from datetime import UTC, date, datetime

import pytest
from django.core.management import CommandError, call_command
from django.utils.html import escape

from accounting.models import DailyUsage
from accounting.reported.comparing import compare
from accounting.reported.domain.comparison import NOTHING_COMPARED, failure
from accounting.reports.usage import usage_warnings
from portal.console.checks.warnings import check_warnings
from portal.console.domain.facts import Period
from portal.core.models import Site
from tests.accounting.ingest.helpers import one_job
from tests.accounting.publishing.helpers import choose, load, october, run
from tests.accounting.reported.helpers import CE, record, report

SEPTEMBER, OCTOBER, NOVEMBER = (date(2025, month, 1) for month in (9, 10, 11))
OTHER, KAPEL, LOCAL = "ce02.example.org", "k8s.example.org", "local-batch"
REPORTED_LOCAL = {"SubmitHost": "None", "InfrastructureType": "local"}


def has_job(site, host, vo="atlas", benchmark_type="HEPscore23"):
    """Give the site the job of `record`."""
    DailyUsage.objects.create(
        site=site,
        day=OCTOBER,
        vo=vo,
        submit_host=host,
        infrastructure="local" if host == LOCAL else "grid",
        benchmark_type=benchmark_type,
        jobs=1,
        work=36_000 if benchmark_type else 0,
        **dict.fromkeys(["wall_seconds", "core_seconds", "cpu_seconds"], 3600),
        longest_wall_seconds=3600,
    )


def results(site):
    return [(row.ce, row.result) for row in compare([site])]


def causes(site, ce):
    return " ".join(cause for row in compare([site]) if row.ce == ce for cause in row.causes)


@pytest.fixture
def agreeing(site):
    has_job(site, CE)
    report(record())


@pytest.mark.parametrize(
    ("host", "cause"),
    [
        ({}, "No reported summary names this CE"),
        ({"held_back": True}, "No reported summary names this CE"),
        ({"first_month": OCTOBER}, "No reported summary names this CE"),
        ({"last_month": SEPTEMBER}, "jobs after its last month"),
    ],
)
def test_a_ce_that_nobody_reported_differs(site, agreeing, host, cause):
    has_job(site, OTHER)
    site.submit_host_settings.create(submit_host=OTHER, **host)
    assert results(site) == [(CE, "agrees"), (OTHER, "differs")]
    assert cause in causes(site, OTHER)


@pytest.mark.parametrize(
    ("ours", "cause"),
    [
        (CE, "Read its logs, or hold it back"),
        (LOCAL, "among the 1 that count as local"),
        ("alias.example.org", "another name for alias.example.org"),
    ],
)
def test_a_reported_ce_that_was_never_read_differs(site, ours, cause):
    has_job(site, ours)
    report(record(), record(SubmitHost=OTHER))
    assert (OTHER, "differs") in results(site)
    assert cause in causes(site, OTHER)


@pytest.mark.parametrize("first_month", [None, OCTOBER, NOVEMBER])
@pytest.mark.parametrize(
    ("host", "result"),
    [
        ({"held_back": True}, "reported only"),
        ({"last_month": SEPTEMBER}, "reported only"),
        ({"last_month": OCTOBER}, "differs"),
        ({"first_month": NOVEMBER}, "differs"),
    ],
)
def test_only_a_held_back_or_retired_ce_may_lack_jobs(site, agreeing, first_month, host, result):
    choose(site, first_month=first_month)
    site.submit_host_settings.create(submit_host=KAPEL, **host)
    report(record(SubmitHost=KAPEL))
    assert results(site) == [(CE, "agrees"), (KAPEL, result)]
    assert bool(failure(compare([site]))) == (result == "differs")


def test_a_held_back_ce_with_jobs_is_compared_in_every_vo(site, agreeing):
    site.submit_host_settings.create(submit_host=CE, held_back=True)
    report(record(VO="cms"))
    assert results(site) == [(CE, "agrees"), (CE, "differs")]


def test_a_ce_that_has_moved_fails_nothing_once_the_others_are_left_to_their_publisher(site):
    load(one_job(id=1), one_job(id=2, ce=OTHER))
    report(record(SubmitHost=OTHER))
    choose(site, first_month=OCTOBER)
    host = site.submit_host_settings.create(submit_host=OTHER, held_back=True)
    assert results(site) == [(CE, "differs"), (OTHER, "agrees")]
    run("accounting_publish")
    assert results(site) == [(CE, "portal only"), (OTHER, "agrees")]
    assert not failure(compare([site]))
    host.delete()
    assert "hold back those that the other program still publishes" in causes(site, CE)


def test_summaries_that_name_no_ce_differ_and_say_whether_the_totals_would_agree(site):
    has_job(site, CE)
    report(record(SubmitHost=None))
    assert results(site) == [("", "differs"), (CE, "differs")]
    assert "name no CE" in causes(site, CE)
    assert "Their jobs and work equal" in causes(site, "")
    has_job(site, OTHER)
    assert causes(site, "").endswith("Import them with their SubmitHost instead.")


@pytest.mark.parametrize(
    ("are_sent", "are_reported", "result", "cause"),
    [
        (False, False, None, ""),
        (True, True, "agrees", ""),
        (True, False, "differs", "The portal sends local jobs, and none are reported"),
        (False, True, "differs", "local jobs are not sent"),
    ],
)
def test_local_jobs_are_compared_if_either_side_sends_them(
    site, agreeing, are_sent, are_reported, result, cause
):
    has_job(site, LOCAL)
    choose(site, send_local_jobs=are_sent)
    if are_reported:
        report(record(**REPORTED_LOCAL))
    assert dict(results(site)).get(LOCAL) == result
    assert cause in causes(site, LOCAL)


@pytest.mark.parametrize("ce", [CE, OTHER])
def test_unreported_jobs_that_wait_for_a_benchmark_do_not_agree_at_zero(site, agreeing, ce):
    has_job(site, ce, "cms", benchmark_type="")
    assert results(site) == [(CE, "agrees"), (ce, "differs")]
    assert causes(site, ce) == "The portal holds back 1 of these jobs: no benchmark."


def test_jobs_that_wait_for_a_benchmark_beside_agreeing_ones_differ(site, agreeing):
    has_job(site, CE, benchmark_type="")
    assert causes(site, CE) == "The portal holds back 1 of these jobs: no benchmark."


def test_a_ce_of_which_the_site_sends_nothing_is_listed_and_fails_nothing(site, agreeing):
    choose(site, exclude_vos="ops")
    has_job(site, CE, "ops")
    has_job(site, OTHER, "ops")
    assert results(site) == [(CE, "agrees"), (OTHER, "not sent")]
    assert not failure(compare([site]))


@pytest.mark.parametrize(
    ("fields", "reported"),
    [
        ({"ServiceLevelType": "HEPSPEC"}, "10.0 HEPSPEC hours"),
        ({"ServiceLevelType": "Si2k", "ServiceLevel": 2500}, "10.0 HEPSPEC hours"),
        ({"ServiceLevelType": "custom"}, "jobs of no known type"),
    ],
)
def test_the_same_work_in_another_benchmark_differs(site, fields, reported):
    has_job(site, CE)
    report(record(**fields))
    assert causes(site, CE).endswith(f"10.0 HEPscore23 hours here, and {reported} reported.")


def test_two_benchmarks_agree_only_if_each_has_the_same_work(site):
    for benchmark_type in ("HEPscore23", "HEPSPEC"):
        has_job(site, CE, benchmark_type=benchmark_type)
    report(record(), record(ServiceLevelType="HEPSPEC"))
    assert results(site) == [(CE, "agrees")]
    report(record(WallDuration=5400), record(ServiceLevelType="HEPSPEC", WallDuration=1800))
    assert "types of benchmark differ" in causes(site, CE)


def test_a_month_that_only_one_side_has_is_not_compared(site):
    has_job(site, CE)
    report(record(Month=9))
    assert (results(site), failure([])) == ([], NOTHING_COMPARED)


def test_the_queries_do_not_grow_with_the_sites(django_assert_max_num_queries, db):
    report(*(record(Site=f"SITE-{number}") for number in range(20)))
    sites = list(Site.objects.all())
    for site in sites:
        has_job(site, CE)
    with django_assert_max_num_queries(7):
        assert len(compare(sites)) == 20


@pytest.mark.parametrize(
    ("hosts", "ours", "expected", "reason"),
    [
        ([CE, KAPEL], {}, ["agrees", "reported only"], ""),
        ([CE, OTHER], {}, ["agrees", "differs"], "Rows that do not agree: 1 of 2."),
        ([KAPEL], {"exclude_vos": "atlas"}, ["not sent", "reported only"], NOTHING_COMPARED),
    ],
)
def test_every_way_in_says_the_same(site, admin_client, api, hosts, ours, expected, reason):
    load(one_job())
    choose(site, first_month=NOVEMBER, **ours)
    site.submit_host_settings.create(submit_host=KAPEL, held_back=True)
    report(*(record(SubmitHost=host) for host in hosts))
    output, refusal = io.StringIO(), ""
    try:
        call_command("accounting_compare", format="json", stdout=output, stderr=io.StringIO())
    except CommandError as error:
        refusal = str(error)
    assert ([row["result"] for row in json.loads(output.getvalue())], refusal) == (expected, reason)
    reply = api.get("/api/v1/accounting/comparisons/").json()
    assert [row["result"] for row in reply["results"]] == expected
    assert reply["warnings"] == ([reason] if reason else [])
    page = admin_client.get("/admin/accounting/reportedsummary/compare/").text
    assert (escape(reason) in page, "The portal agrees" in page) == (True, not reason)
    month_page = admin_client.get(f"/admin/accounting/month/{october().pk}/change/").text
    assert all(result.capitalize() in text for result in expected for text in (page, month_page))
    assert ("differs from its reported" in month_page) == ("differs" in expected)
    found = check_warnings(Period.month_of(OCTOBER), datetime(2025, 11, 5, tzinfo=UTC))
    subjects = [seen.subject for _, seen in found if seen.rule == "reported_differs"]
    assert subjects == [OTHER] * ("differs" in expected)


def test_the_usage_report_says_that_local_jobs_may_be_those_of_a_reported_ce(
    site, admin_client, api
):
    load(one_job(id=1), one_job(id=2, ce=None))
    report(record(), record(SubmitHost=OTHER), record(SubmitHost=KAPEL, Month=9))
    [warning] = usage_warnings([site], ["month"])
    assert warning.startswith(f"In 2025-10, EXAMPLE-SITE has local jobs, and {OTHER} has reported")
    assert "may be the same jobs" in warning
    errors = io.StringIO()
    call_command("accounting_usage", stdout=io.StringIO(), stderr=errors)
    assert warning in errors.getvalue()
    assert api.get("/api/v1/accounting/usage/").json()["warnings"] == [warning]
    page = admin_client.get("/admin/accounting/dailyusage/report/", {"since": ""})
    assert escape(warning) in page.text


@pytest.mark.parametrize("asked", [{"by": ["day"]}, {"since": NOVEMBER}, {"vo": "cms"}])
def test_a_report_that_does_not_count_the_reported_ce_has_no_warning(site, asked):
    has_job(site, LOCAL)
    report(record())
    assert usage_warnings([site], ["month"])
    assert not usage_warnings([site], **{"by": ["month"]} | asked)


def test_normalised_hours_count_the_cores_on_every_page(site, admin_client):
    load(one_job(hosts=("wn1",) * 8))
    report(record(Processors=8))
    for model in ("summary", "reportedsummary"):
        assert "80.0 HEPscore23" in admin_client.get(f"/admin/accounting/{model}/").text
    [row] = json.loads(run("accounting_compare", "--format", "json"))
    assert row["work_hours"] == 80
