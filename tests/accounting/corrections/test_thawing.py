"""A thaw lowers no month unless that is accepted, and loses sight of no late job."""

import json
from contextlib import contextmanager
from datetime import date
from itertools import count

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounting.apel.reconciliation import Reconciliation
from accounting.corrections import thawing
from accounting.corrections.forgetting import begin_forgetting, forget_jobs
from accounting.corrections.retention import prune_site
from accounting.corrections.scope import Scope
from accounting.corrections.thawing import accept_thawed, cancel_thaw, follow_thaws, thaw
from accounting.domain.recount import Amount, CeRecount
from accounting.ingest.runs import ingest
from accounting.models import DailyUsage, Job, LateRecord, LogSource, Month
from accounting.sources.feeds import feed_for
from accounting.summaries.recounts import recount, recounts
from portal.console.checks.corrections import check_corrections
from portal.console.domain.facts import Period
from portal.core.errors import Conflict
from tests.accounting.corrections.helpers import (
    command,
    epoch,
    freeze,
    october,
    page,
    sacct,
    submitted,
)

pytestmark = pytest.mark.postgresql

API = "/api/v1/accounting/months"
END = "2025-10-09T12:00:00"


def jobs(*ids, day=9, ce="ce1.example.org", wall=3600):
    host = {"SubmitHost": ce, "FQAN": "/atlas"} if ce else {}
    usage = {"WallDuration": wall, "CpuDuration": 60, "Processors": 1, **host}
    end = epoch(f"2025-10-{day:02}T12:00")
    return "".join(json.dumps({"LocalJobId": str(n), "EndTime": end, **usage}) + "\n" for n in ids)


OWN = jobs(1, 2)
OF_THE_NEXT_DAY = jobs(3, day=10)
LATE = jobs(11, 12, 13, ce="ce3.example.org")


@pytest.fixture
def read(site, tmp_path):
    """Read a log that then leaves, as an upload does."""
    numbers = count()

    def go(text, kind="records"):
        source, _ = LogSource.objects.get_or_create(site=site, name=kind, format=kind)
        path = tmp_path / f"log-{next(numbers)}"
        path.write_text(text)
        source.files.all().delete()
        ingest(feed_for(source, [path]))
        path.unlink()

    return go


@pytest.fixture
def frozen(site, read):
    site.benchmarks.create(type="HEPscore23", level=10)
    read(OWN + OF_THE_NEXT_DAY)
    freeze(site, "2025-10")


@pytest.fixture
def thawed(frozen):
    thaw(october())


def findings():
    found = check_corrections(Period.recent(date(2025, 10, 20)), timezone.now())
    return {seen.rule: seen for _, seen in found}


def summarised():
    return sum(october().summaries.values_list("number_of_jobs", flat=True))


@pytest.mark.parametrize(
    "stand_ins",
    [
        pytest.param(LATE, id="another CE"),
        pytest.param(jobs(11, 12, 13, day=10), id="another day"),
        pytest.param(jobs(11, 12, 13, ce=""), id="local jobs"),
        pytest.param(jobs(11, 12, 13, wall=2399), id="fewer core-seconds"),
        pytest.param(jobs(11, wall=9000), id="fewer jobs"),
    ],
)
def test_late_jobs_do_not_stand_in_for_frozen_ones(thawed, read, stand_ins):
    usage = list(DailyUsage.objects.values())
    read(OF_THE_NEXT_DAY + stand_ins)
    assert (october().is_thawing, summarised()) == (True, 3)
    assert list(DailyUsage.objects.values()) == usage

    read(OWN)

    assert (october().frozen, summarised()) == (False, 3 + stand_ins.count("\n"))
    assert findings() == {}


def test_a_ce_is_the_same_however_it_is_written(thawed, read):
    read(jobs(1, 2, ce="CE1.example.org:9619/condor") + OF_THE_NEXT_DAY)
    assert not october().frozen


def test_late_grid_jobs_of_the_same_size_do_not_stand_in_for_local_ones(site, read):
    read(jobs(1, 2, ce=""))
    freeze(site, "2025-10")
    thaw(october())
    read(jobs(11, 12))
    assert october().is_thawing


@pytest.mark.parametrize(("batch_log", "ends"), [((1, 2), True), ((2, 3, 4), False)])
def test_late_ce_records_end_a_thaw_only_with_the_jobs_that_were_local(site, read, batch_log, ends):
    read(sacct(1, END) + sacct(2, END), "slurm")
    freeze(site, "2025-10")
    thaw(october())
    read("".join(submitted(number, END) for number in (2, 3, 4)), "slurm")
    read("".join(sacct(number, END) for number in batch_log), "slurm")
    assert october().frozen != ends


def test_a_missing_ce_log_is_named_and_its_jobs_are_not_taken_for_late_ones(site, read):
    read(sacct(1, END), "slurm")
    read(submitted(1, END), "slurm")
    freeze(site, "2025-11")
    thaw(october())
    read(sacct(1, END), "slurm")
    assert "a CE log may be missing" in findings()["thaw_unfinished"].evidence
    cancel_thaw(october())
    assert findings() == {}


def test_a_day_that_was_whole_is_counted_again_once_its_jobs_are_forgotten(site, thawed, read):
    read(OWN)
    forget_jobs(site, LogSource.objects.get())
    read(OF_THE_NEXT_DAY)
    assert october().is_thawing


def test_a_thaw_does_not_end_while_jobs_are_being_forgotten(site, thawed, read):
    read(OWN)
    other = LogSource.objects.create(site=site, name="other", format="slurm")
    begin_forgetting(Scope(site, other))
    read(OF_THE_NEXT_DAY)
    assert october().is_thawing


def test_the_site_is_locked_from_the_count_to_the_unfreezing(site, thawed, read, monkeypatch):
    events, lock = [], thawing.site_lock

    @contextmanager
    def noted_lock(site):
        with lock(site):
            events.append("locked")
            yield
            events.append(f"frozen: {october().frozen}")

    monkeypatch.setattr(thawing, "site_lock", noted_lock)
    monkeypatch.setattr(thawing, "recount", lambda month: events.append("count") or recount(month))
    read(OWN + OF_THE_NEXT_DAY)
    assert events == ["locked", "count", "frozen: False"]


def test_a_run_counts_one_day_of_a_month_that_is_still_short(site, thawed, read):
    read(OWN + jobs(11, day=10, ce="ce3.example.org"))
    with CaptureQueriesContext(connection) as queries:
        follow_thaws(site)
    (counting,) = (each["sql"] for each in queries if '"accounting_job"' in each["sql"])
    assert all(str(epoch(day)) in counting for day in ("2025-10-10", "2025-10-11"))


def test_any_number_of_months_are_counted_in_two_queries(site, thawed, django_assert_num_queries):
    months = [october(), Month.objects.create(site=site, month=date(2025, 9, 1), frozen=True)]
    with django_assert_num_queries(2):
        assert [each.missing for each in recounts(months).values()] == [Amount(3, 10800), Amount()]


def test_short_days_are_named_in_runs():
    days = [date(2026, 3, day) for day in (1, 2, 3, 9, 30, 31)]
    assert CeRecount("ce", Amount(), Amount(), Amount(), days).days == "1-3, 9, 30-31 March"


def test_every_way_in_says_what_is_missing(thawed, read, admin_client, api):
    read(jobs(1) + LATE)
    missing = "ce1.example.org: 2 jobs and 2.0 core-hours are missing, on 9-10 October."
    pk, dry_run = october().pk, ("accounting_thaw", "--month", "2025-10", "--dry-run")
    month_page = admin_client.get(page("month_change", pk)).text
    assert "Jobs that are back: 1 of 3." in month_page
    assert "Days that are short" in month_page
    assert "Every job is either sent" not in month_page
    previews = [
        admin_client.get(page("month_accept_thawed", pk)).text,
        api.post(f"{API}/{pk}/thaw/", {"step": "accept", "dry_run": True}).text,
        command(*dry_run, "--accept")[0],
    ]
    assert all("2 jobs and 2.0 core-hours, is withdrawn" in text for text in previews)
    finding = findings()["thaw_unfinished"]
    assert "withdraw 2 jobs" in finding.way_out
    (discrepancy,) = api.get(f"{API}/{pk}/reconciliation/").json()["discrepancies"]
    for text in (*previews, month_page, discrepancy, finding.evidence, command(*dry_run)[0]):
        assert missing in text


def test_only_what_was_shown_is_accepted(thawed, read, admin_client, api, run_tasks):
    read(OWN)
    url, route = page("month_accept_thawed", october().pk), f"{API}/{october().pk}/thaw/"

    def look():
        plan = api.post(route, {"step": "accept", "dry_run": True}).json()
        return {"step": "accept", "fingerprint": plan["fingerprint"]}

    shown, previewed = look(), admin_client.get(url).context["previewed"]
    Job.objects.filter(job_id="1").update(wall_duration=3601)  # too little for the sentences

    assert "Look again" in admin_client.post(url, {"previewed": previewed}).text
    assert api.post(route, shown).status_code == 409
    with pytest.raises(Conflict):
        accept_thawed(october(), shown["fingerprint"])
    assert october().is_thawing
    assert api.post(route, look()).status_code == 202
    run_tasks()
    assert (october().frozen, summarised()) == (False, 2)


def test_late_jobs_count_once_however_often_they_are_read_or_kept_out(site, frozen, read):
    read(LATE)
    read(LATE)
    for text in ("", LATE, LATE + OWN):
        thaw(october())
        read(text)
        assert "At least 3 jobs" in command("accounting_thaw", "--month", "2025-10", "--cancel")[0]
        prune_site(site.retention)
        assert list(findings()) == ["late_jobs"]
        assert october().late_jobs == 3


def test_a_job_that_may_be_late_counts_as_late_where_frozen_ones_are_missing(thawed, read):
    read(jobs(11))
    cancel_thaw(october())
    assert october().late_jobs == 1


def test_keeping_frozen_counts_the_late_jobs_that_came_during_the_thaw(frozen, read):
    read(LATE)
    thaw(october())
    read(jobs(21) + OF_THE_NEXT_DAY)
    cancel_thaw(october())
    read(jobs(21))
    assert findings()["late_jobs"].evidence.startswith("4 jobs came")


def test_late_jobs_that_seem_to_be_read_again_are_counted_when_they_are_dropped(frozen, read):
    for _ in range(2):
        thaw(october())
        read(OWN + LATE)
        LateRecord.objects.all().delete()  # as after a move, or a reading from a bookmark
        cancel_thaw(october())
        assert sorted(LateRecord.objects.values_list("job_id", flat=True)) == ["11", "12", "13"]
        assert october().late_jobs == 3


@pytest.mark.parametrize("is_accepted", [False, True])
def test_a_thaw_that_ends_without_the_late_jobs_leaves_their_finding(frozen, read, is_accepted):
    read(LATE)
    thaw(october())
    if is_accepted:
        accept_thawed(october())
    else:
        read(OWN + OF_THE_NEXT_DAY)
    assert "has ended without" in findings()["late_jobs"].message
    assert any("3 jobs came after" in each for each in Reconciliation(october()).discrepancies)
    read(LATE)
    assert (findings(), LateRecord.objects.count()) == ({}, 0)


def test_copies_of_frozen_jobs_are_late_no_more_once_those_are_back(frozen, read):
    read(OWN)
    assert october().late_jobs == 2
    thaw(october())
    read(OWN + OF_THE_NEXT_DAY)
    assert findings() == {}


def test_late_jobs_are_taken_in_though_their_time_zone_has_been_corrected(site, read):
    read(sacct(1, END), "slurm")
    freeze(site, "2025-10")
    read(sacct(2, END), "slurm")
    LogSource.objects.update(time_zone="Europe/Zurich")
    thaw(october())
    read(sacct(1, END) + sacct(2, END), "slurm")
    assert (findings(), summarised()) == ({}, 2)


def test_late_ce_records_are_a_finding_until_they_are_taken_in(site, read):
    read(sacct(1, END) + sacct(2, "2025-11-20T12:00:00"), "slurm")
    freeze(site, "2025-11")
    for _ in range(2):
        read(submitted(1, END), "slurm")
    thaw(october())
    read(sacct(1, END), "slurm")
    assert findings()["late_jobs"].evidence.startswith("1 CE record came")
    read(submitted(1, END), "slurm")
    assert findings() == {}


def test_late_jobs_that_an_earlier_release_counted_are_not_counted_again(frozen, read):
    Month.objects.update(late_jobs=3)
    thaw(october())
    read(LATE)
    cancel_thaw(october())
    assert october().late_jobs == 3


def test_a_late_row_of_arc_is_taken_in_as_the_job_that_has_its_arc_id(site, thawed, read):
    late = {"site": site, "kind": "job", "time": epoch(END)}
    for arc_id in (7, 8):
        october().late_records.create(job_id=f"arc-{arc_id}", arc_id=arc_id, **late)
    read(OWN)
    Job.objects.filter(job_id="1").update(arc_id=7)
    read(OF_THE_NEXT_DAY)
    assert (october().late_jobs, LateRecord.objects.get().job_id) == (1, "arc-8")
