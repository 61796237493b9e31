"""Each early warning, on a year of ordinary usage and on its fault."""

import io
from datetime import UTC, date, datetime, time, timedelta
from random import Random

import pytest
from django.core.management import call_command
from django.db.models import F

from accounting.domain.periods import days_between
from accounting.models import DailyUsage
from portal.console.checks.warnings import check_warnings
from portal.console.domain.facts import Period
from portal.console.management.commands import findings
from portal.console.models import Finding
from portal.core.models import Site
from tests.accounting.reported.helpers import CE, record, report

pytestmark = pytest.mark.postgresql

YEAR = days_between(date(2025, 1, 1), date(2026, 1, 1))
DOWNTIME = days_between(date(2025, 6, 10), date(2025, 6, 13))
FAULT = date(2025, 10, 14)  # a Tuesday
# The submit host, VO and usual jobs of a weekday and of a weekend day.
STREAMS = [
    (f"{CE}:8443/cream-lsf-grid", "atlas", 1000, 500),
    ("ce02.example.org:9619/condor", "cms", 600, 300),
    ("office-hours.example.org", "lhcb", 100, 0),
    ("local-batch", "atlas", 150, 10),
]


def usage(site, day, host, vo, jobs):
    seconds = dict.fromkeys(["wall_seconds", "core_seconds", "cpu_seconds"], jobs * 3600)
    return DailyUsage(
        site=site,
        day=day,
        vo=vo,
        submit_host=host,
        infrastructure="local" if host == "local-batch" else "grid",
        benchmark_type="HEPscore23",
        jobs=jobs,
        work=jobs * 36_000,
        longest_wall_seconds=3600,
        **seconds,
    )


@pytest.fixture
def year(site):
    """Weekends are slack, days vary by a third, and one CE is used only now and then."""
    random, rows = Random(1), []
    for day in sorted({*YEAR} - {*DOWNTIME}):
        for host, vo, weekday, weekend in STREAMS:
            if jobs := int(
                (weekend if day.weekday() > 4 else weekday) * random.uniform(0.67, 1.33)
            ):
                rows.append(usage(site, day, host, vo, jobs))
        if random.random() < 0.2:
            rows.append(
                usage(site, day, random.choice(["test.example.org", "local-batch"]), "ops", 1)
            )
    DailyUsage.objects.bulk_create(rows)
    return DailyUsage.objects


def found(today, period=None):
    now = datetime.combine(today, time(9), UTC)
    return [seen for _, seen in check_warnings(period or Period.recent(today), now)]


def rules(today, period=None):
    return [(seen.rule, seen.subject) for seen in found(today, period)]


def test_an_ordinary_year_raises_only_its_downtime_and_that_once(year):
    seen = {(each.rule, each.within) for today in YEAR[::2] for each in found(today)}
    assert seen == {("usage_drop", "2025-06-10")}


def test_a_site_that_runs_a_few_jobs_on_weekdays_raises_no_empty_day(site):
    random = Random(2)
    days = (day for day in YEAR if day.weekday() < 5 and random.random() < 0.8)
    DailyUsage.objects.bulk_create(usage(site, day, "local-batch", "", 2) for day in days)
    months = [Period.month_of(date(2025, month, 1)) for month in range(1, 13)]
    assert not [s for month in months for s in found(YEAR[-1], month) if "no jobs" in s.message]


def lose_ce_log(year, **days):
    lost = year.filter(submit_host__startswith=CE, **days)
    lost.update(submit_host="local-batch", infrastructure="local")


def test_a_ce_log_that_stops_is_found_after_two_days_and_then_by_the_unsent_share(year):
    lose_ce_log(year, day__gte=FAULT)
    assert rules(FAULT + timedelta(1)) == []
    [quiet] = [seen for seen in found(FAULT + timedelta(2)) if seen.rule == "ce_quiet"]
    assert (quiet.subject, quiet.severity) == (CE, "serious")
    assert "on 2025-10-13. Other jobs have ended on 2 days since" in quiet.evidence
    _, unsent = found(YEAR[-1], Period.month_of(FAULT))
    assert (unsent.rule, unsent.subject, unsent.severity) == ("unsent_share", "atlas", "serious")
    assert unsent.evidence.endswith("local jobs are not sent.")


def test_a_ce_log_that_is_a_day_late_raises_nothing(year):
    lose_ce_log(year, day__gte=date(2025, 10, 7))
    assert rules(date(2025, 10, 8)) == []


def test_a_ce_is_judged_by_its_own_cluster(year):
    own = year.filter(submit_host__startswith="office")
    own.update(cluster="north")
    own.filter(day__gte=FAULT).delete()
    assert rules(FAULT + timedelta(9)) == []


def test_a_day_with_no_jobs_is_found(year):
    year.filter(day=FAULT).delete()
    assert rules(FAULT + timedelta(1)) == []
    [seen] = found(FAULT + timedelta(2))
    assert seen.evidence.startswith("No job ended on 2025-10-14.")
    assert rules(YEAR[-1]) == []


def test_a_week_of_under_half_the_work_is_found_once(year):
    year.filter(day__range=(FAULT - timedelta(1), FAULT + timedelta(5))).update(work=F("work") / 3)
    [seen] = found(YEAR[-1], Period.month_of(FAULT))
    assert seen.evidence.startswith("From 2025-10-13 to 2025-10-19 it did")
    assert [each.within for each in found(FAULT + timedelta(7))] == [seen.within]


def test_only_a_finished_month_differs_from_its_reported_summaries(year):
    year.exclude(submit_host__startswith=CE).delete()
    september = year.filter(day__month=9)
    jobs = sum(september.values_list("jobs", flat=True))
    report(record(Month=9, NumberOfJobs=jobs, WallDuration=jobs * 3600), record(Month=10))
    assert rules(date(2025, 10, 31)) == []
    assert rules(date(2025, 11, 1)) == [("reported_differs", CE)]
    assert rules(YEAR[-1], Period.month_of(date(2025, 9, 1))) == []


def test_the_queries_do_not_grow_with_the_sites(year, django_assert_max_num_queries):
    for number in range(20):
        usage(Site.objects.create(name=f"SITE-{number}"), FAULT, CE, "atlas", 1).save()
    with django_assert_max_num_queries(11):
        found(FAULT + timedelta(5))


def check(*arguments):
    output = io.StringIO()
    try:
        call_command("findings", "--check", *arguments, stdout=output)
    except SystemExit as end:
        return end.code, output.getvalue().partition(":")[0]
    return 0, output.getvalue().partition(":")[0]


@pytest.mark.parametrize(
    ("severities", "result"),
    [
        (["notice"], (0, "OK")),
        (["warning"], (1, "WARNING")),
        (["warning", "serious"], (2, "CRITICAL")),
    ],
)
def test_the_command_exits_as_a_nagios_plugin_does(site, monkeypatch, severities, result):
    rows = [Finding(severity=severity) for severity in severities]
    silenced = Finding(severity="serious", silence_reason="Known.")
    monkeypatch.setattr(findings, "find", lambda _: [*rows, silenced])
    assert check("--silenced") == result
    assert check("--site", "NO-SUCH-SITE") == (3, "UNKNOWN")
