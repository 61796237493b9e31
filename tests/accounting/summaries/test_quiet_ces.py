"""A month names each CE that is absent from it, and a retired CE's silence raises nothing."""

from datetime import date, timedelta
from random import Random

import pytest
from django.db.models import F

from accounting.domain.periods import days_between
from accounting.models import DailyUsage, Month
from accounting.summaries.quiet_ces import HostDay, quiet_ces, quiet_ces_of_month
from portal.console.domain.facts import Period
from tests.accounting.summaries.test_warnings import found, usage

FEBRUARY, MARCH, APRIL, MAY = (date(2026, month, 1) for month in (2, 3, 4, 5))
CE, STEADY, LOCAL = "ce01.example.org", "ce02.example.org", "local-batch"
SINCE_FEBRUARY = range(-27, 32)


def day(number):
    """Count from 1 March, which is day 1."""
    return MARCH + timedelta(number - 1)


def give(site, host, numbers, jobs=20, cluster=""):
    rows = [usage(site, day(number), host, "atlas", jobs) for number in numbers]
    for row in rows:
        row.cluster = cluster
    DailyUsage.objects.bulk_create(rows)


def stretches(site):
    named = quiet_ces_of_month(site.pk, MARCH, MAY)
    seen = [each for each in found(MAY, Period.month_of(MARCH)) if each.rule == "ce_quiet"]
    assert [each.message for each in seen] == list(map(str, named))
    return [(quiet.first.day, quiet.last.day) for quiet in named if quiet.ce == CE]


@pytest.mark.parametrize("others", ["same cluster", "other cluster", "none"])
@pytest.mark.parametrize(
    ("days", "expected"),
    [
        ([1, 2], [(3, 31)]),
        ([1, 31], [(2, 30)]),
        ([15, 16], [(17, 31)]),
        ([1, 2, 20], [(3, 19), (21, 31)]),
        ([1, 2, 3, 15, 16, 17, 30, 31], [(4, 14), (18, 29)]),
        ([*range(-27, 1)], [(1, 31)]),
        ([*range(-58, -30)], [(1, 31)]),
        ([*range(-27, 1), 30, 31], [(1, 29)]),
        ([*range(-27, 1), *range(32, 62)], [(1, 31)]),
        ([*range(-27, 1), 11, 30, 31], [(1, 10), (12, 29)]),
        ([1, *range(31, 62)], [(2, 30)]),
    ],
)
def test_a_ce_that_is_absent_for_most_of_march_is_named(site, others, days, expected):
    give(site, CE, days)
    if others != "none":
        give(
            site,
            STEADY,
            range(min(1, *days), max(31, *days) + 1),
            cluster="north" * (others == "other cluster"),
        )
    assert stretches(site) == expected


@pytest.mark.parametrize(("days", "expected"), [([1, 2], (3, 31)), ([1, 31], (2, 30))])
def test_a_small_ce_is_named_if_it_had_jobs_on_all_its_other_days(site, days, expected):
    give(site, STEADY, range(1, 32), 1000)
    give(site, CE, days, 1)
    assert stretches(site) == [expected]


def test_two_days_are_enough_for_a_ce_that_has_jobs_every_day_and_are_a_warning(site):
    give(site, STEADY, SINCE_FEBRUARY)
    give(site, CE, {*SINCE_FEBRUARY} - {10, 11})
    assert stretches(site) == [(10, 11)]
    [ongoing], [over] = found(day(12)), found(day(20))
    assert (ongoing.severity, over.severity) == ("serious", "warning")
    assert ongoing.within == over.within


def test_a_log_that_begins_late_is_told_from_a_new_ce_by_the_local_jobs(site):
    give(site, STEADY, range(1, 32))
    give(site, LOCAL, range(1, 32), 3)
    give(site, CE, [30, 31])
    assert stretches(site) == []
    give(site, LOCAL, range(1, 30))
    assert stretches(site) == [(1, 29)]


@pytest.mark.parametrize(
    ("days", "jobs"),
    [
        ([3, 12, 25], 1),
        ([1, 9, 10, 28], 2),
        ([14], 3),
        (range(-26, 32, 7), 500),
        (range(12, 32), 20),
        ([number for number in SINCE_FEBRUARY if day(number).weekday() < 5], 20),
        ([number for number in range(1, 32) if day(number).weekday() < 5], 20),
    ],
)
def test_a_ce_that_is_seldom_used_or_new_or_rests_at_weekends_is_not_named(site, days, jobs):
    give(site, STEADY, range(min(1, *days), 32))
    give(site, CE, days, jobs)
    assert stretches(site) == []


def test_a_short_downtime_of_the_whole_site_names_no_ce(site):
    for host in (CE, STEADY):
        give(site, host, {*range(-27, 62)} - {10, 11, 12})
    assert [seen.rule for seen in found(MAY, Period.month_of(MARCH))] == ["usage_drop"]


@pytest.mark.parametrize("use", [0.1, 0.3, 0.5, 0.7, 0.9])
def test_chance_alone_seldom_names_a_ce(use):
    random, days = Random(1), days_between(date(2025, 12, 1), day(45))
    rows = [
        HostDay(site_id, each, "", host, jobs, 0, 0)
        for site_id in range(50)
        for each in days
        for host, jobs in [(STEADY, 100), (CE, 2 * (random.random() < use))]
        if jobs
    ]
    assert len(list(quiet_ces(rows, {}, MARCH, APRIL, day(45)))) <= 2


@pytest.mark.parametrize(
    ("last_month", "expected"),
    [(None, [(5, 8), (16, 31)]), (APRIL, [(5, 8), (16, 31)]), (MARCH, [(5, 8)]), (FEBRUARY, [])],
)
def test_a_last_month_excuses_the_silence_that_follows_and_no_earlier_gap(
    site, last_month, expected
):
    give(site, STEADY, SINCE_FEBRUARY)
    give(site, CE, {*range(-27, 16)} - {5, 6, 7, 8})
    site.submit_host_settings.create(submit_host=CE, last_month=last_month)
    assert stretches(site) == expected


def test_the_months_page_and_its_reconciliation_name_the_ce(site, admin_client, api):
    give(site, STEADY, range(1, 32))
    give(site, CE, [1, 2])
    month = Month.objects.create(site=site, month=MARCH)
    sentence = f"CE {CE} has no jobs from 2026-03-03 to 2026-03-31, though it usually has some."
    page = admin_client.get(f"/admin/accounting/month/{month.pk}/change/").text
    assert sentence in page
    assert "Every job is either" not in page
    books = api.get(f"/api/v1/accounting/months/{month.pk}/reconciliation/").json()
    assert {"ce": CE, "first": "2026-03-03", "last": "2026-03-31"} in books["quiet_ces"]
    assert f"{sentence} Is a log missing?" in books["discrepancies"]


def rules_since_retiring():
    periods = [(day(number), None) for number in (18, 25, 40, 55)]
    periods += [(MAY, Period.month_of(month)) for month in (MARCH, APRIL)]
    return {seen.rule for today, period in periods for seen in found(today, period)}


@pytest.fixture
def retiring(site):
    """A CE that does most of the work stops in the middle of March."""
    give(site, CE, range(-58, 16), 1000)
    give(site, STEADY, range(-58, 62), 100)
    give(site, LOCAL, range(-58, 62), 100)
    return site.submit_host_settings.create(submit_host=CE, last_month=MARCH)


def test_a_retired_ces_silence_raises_no_finding(retiring):
    assert rules_since_retiring() == set()
    retiring.delete()
    assert rules_since_retiring() == {"ce_quiet", "usage_drop", "unsent_share"}


def test_a_site_whose_only_ce_retires_raises_no_finding(retiring):
    DailyUsage.objects.exclude(submit_host=CE).delete()
    assert rules_since_retiring() == set()


def test_retiring_a_ce_hides_no_drop_in_the_other_work(retiring):
    DailyUsage.objects.filter(day__range=(day(23), day(29))).update(work=F("work") / 3)
    assert rules_since_retiring() == {"usage_drop"}


@pytest.mark.parametrize("host", [LOCAL, CE])
def test_work_that_goes_on_unsent_after_a_ce_retires_is_found(site, retiring, host):
    give(site, host, range(16, 62), 1000)
    assert rules_since_retiring() == {"unsent_share"}
