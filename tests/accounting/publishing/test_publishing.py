import io
import json
from collections import Counter, defaultdict
from datetime import UTC, date, datetime, timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounting.apel.history import prune_history, take_back
from accounting.apel.overview import overviews
from accounting.apel.sending import send_outbox
from accounting.corrections.retention import prune_site
from accounting.models import OutboxMessage, Publication, Retention, SentJobs
from accounting.tasks import publishing as tasks
from portal.console.demo.sample_logs import ce_line
from portal.core.errors import Conflict
from portal.core.models import Site
from tests.accounting.ingest.helpers import DAY, OCTOBER, one_job, some_jobs
from tests.accounting.publishing.helpers import (
    NORMALISED_SUMS,
    SUMS,
    choose,
    load,
    october,
    outbox_texts,
    run,
)

BOTH_KINDS = pytest.mark.parametrize("message_format", ["normalised-v0.4", "jobs-v0.4"])


def publish(*arguments):
    return json.loads(run("accounting_publish", *arguments))


def test_by_default_the_outbox_adds_up_to_the_grid_jobs_for_each_benchmark(site, server):
    levels = {"2025-09": ("HEPSPEC", 10), "2025-10": ("HEPscore23", 12)}
    site.benchmarks.create(type="HEPscore23", level=12, valid_from=date(2025, 10, 1))
    totals = load(*some_jobs(2000), benchmark="Si2k=2500")

    publish()

    sent, synced = defaultdict(Counter), Counter()
    for record in server.drain():
        month = f"{record['Year']}-{record['Month']:0>2}"
        sums = {name: int(record[name]) for name in SUMS}
        for name in NORMALISED_SUMS:
            benchmark, amount = record[name].strip("{}").split(": ")
            sums[f"{name} {benchmark}"] = int(amount)
        sent[f"{month} {record['VO']}"].update(sums)
    expected, expected_sync = {}, Counter()
    for name, total in totals.items():
        month, vo = name.split()
        benchmark, level = levels[month]
        if vo != "local":
            expected_sync[month] += total["jobs"]
            expected[name] = {
                "NumberOfJobs": total["jobs"],
                "WallDuration": total["wall"],
                "CpuDuration": total["cpu"],
                f"NormalisedWallDuration {benchmark}": total["wall"] * level,
                f"NormalisedCpuDuration {benchmark}": total["cpu"] * level,
            }
    for record in server.records(sync=True):
        synced[f"{record['Year']}-{record['Month']:0>2}"] += int(record["NumberOfJobs"])
    assert sent == expected
    assert synced == expected_sync


@BOTH_KINDS
def test_only_a_month_that_changed_goes_again_however_old(site, server, message_format):
    choose(site, message_format=message_format)
    load(one_job(id=1, ended=OCTOBER - DAY), one_job(id=2))
    assert [row["month"] for row in publish()] == ["2025-09", "2025-10"]
    assert publish() == []
    load(one_job(id=3, ended=OCTOBER - DAY), one_job(id=4, ce=None))
    assert [(row["month"], row["jobs"]) for row in publish()] == [("2025-09", 2)]
    server.drain()
    assert server.jobs() == {"atlas": 3}


def test_of_job_records_only_the_days_that_changed_go_again(site, server):
    choose(site, message_format="jobs-v0.3")
    load(one_job(id=1), one_job(id=2, ended=OCTOBER + 5 * DAY))
    publish()
    server.drain()
    load(one_job(id=3, ended=OCTOBER + 5 * DAY + 1))
    publish()
    assert [record["LocalJobId"] for record in server.drain()] == ["2", "3"]
    publish("--month", "2025-10")
    assert [record["LocalJobId"] for record in server.drain()] == ["1", "2", "3"]
    assert server.jobs() == {"atlas": 3}


def test_a_month_keeps_the_format_that_it_first_went_in(site, server):
    load(one_job(id=1, ended=OCTOBER - DAY))
    publish()
    choose(site, message_format="jobs-v0.4")
    load(one_job(id=2, ended=OCTOBER - DAY), one_job(id=3))
    assert [row["format"] for row in publish()] == ["normalised-v0.4", "jobs-v0.4"]
    server.drain()
    assert server.jobs() == {"atlas": 3}


def test_a_late_ce_record_moves_a_job_that_was_sent_as_local(site, server, data_dir):
    choose(site, send_local_jobs=True)
    load(one_job(ce=None))
    publish()
    server.drain()
    assert server.jobs("SubmitHost") == {"local-batch": 1}
    (data_dir / "logs" / "blahp.log").write_text(ce_line(one_job()))
    load()
    publish()
    server.drain()
    assert server.jobs("SubmitHost") == {"ce01.example.org:8443/cream-lsf-grid": 1}


@pytest.mark.parametrize(
    "change",
    [
        lambda site: choose(site, withhold_dns=True),
        lambda site: site.benchmarks.update(type="HEPSPEC"),
        lambda site: type(site).objects.update(name="RENAMED"),
    ],
    ids=["withheld DNs", "another benchmark", "another site name"],
)
def test_a_changed_key_is_withdrawn_so_that_no_job_counts_twice(site, server, change):
    load(one_job())
    publish()
    server.drain()
    change(site)
    publish()
    assert sorted(record["NumberOfJobs"] for record in server.drain()) == ["0", "1"]
    assert server.jobs() == {"atlas": 1}
    assert Publication.objects.last().ledger == {}


def test_a_vo_that_is_no_longer_sent_is_withdrawn(site, server):
    load(one_job(id=1), one_job(id=2, vo="ops"), one_job(id=3, vo="cms"))
    publish()
    choose(site, exclude_vos="OPS, cms")
    publish()
    server.drain()
    assert server.jobs() == {"atlas": 1}


@BOTH_KINDS
def test_a_local_job_waits_out_the_grace_period(site, server, message_format, monkeypatch):
    ended = OCTOBER + 5 * DAY
    choose(site, send_local_jobs=True, message_format=message_format)
    load(one_job(id=1, ce=None, ended=ended - 1), one_job(id=2, ce=None, ended=ended))
    for now, jobs in (ended + DAY, 1), (ended + DAY + 1, 2):
        monkeypatch.setattr(timezone, "now", lambda now=now: datetime.fromtimestamp(now, UTC))
        publish()
        server.drain()
        assert server.jobs().total() == jobs


@BOTH_KINDS
def test_jobs_with_no_benchmark_are_held_back_with_a_warning(site, message_format, caplog):
    choose(site, message_format=message_format)
    load(one_job(), benchmark=None)
    assert publish() == []
    assert outbox_texts() == []
    assert "2025-10: 1 jobs are held back: no benchmark" in caplog.text


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"first_month": date(2025, 11, 1)}, "first month to publish is 2025-11"),
        ({"enabled": False}, "switched off"),
    ],
)
def test_a_month_that_the_settings_rule_out_is_never_written(site, choices, cause):
    choose(site, **choices)
    load(one_job())
    assert publish() == []
    with pytest.raises(CommandError, match=cause):
        publish("--month", "2025-10")
    assert outbox_texts() == []


def test_a_month_that_has_not_begun_waits(site, monkeypatch):
    load(one_job(ended=OCTOBER + 60))
    monkeypatch.setattr(timezone, "now", lambda: datetime.fromtimestamp(OCTOBER - 60, UTC))
    assert publish() == []


@BOTH_KINDS
def test_retention_takes_nothing_away_from_apel(site, server, message_format):
    choose(site, message_format=message_format)
    load(one_job())
    publish()
    prune_site(Retention(site=site, months=1))
    choose(site, grace_hours=1, exclude_vos="ops")
    assert publish() == []
    server.drain()
    assert server.jobs() == {"atlas": 1}


@BOTH_KINDS
def test_a_sent_month_draws_no_warning_once_its_jobs_are_removed(
    site, server, admin_client, message_format
):
    def is_said_to_have_changed():
        page = admin_client.get(f"/admin/accounting/month/{october().pk}/change/")
        return "changed since it was" in page.text

    choose(site, message_format=message_format)
    load(one_job())
    publish()
    load(benchmark="HEPscore23=11")
    assert is_said_to_have_changed()
    publish()
    server.drain()
    prune_site(Retention(site=site, months=1))
    assert not is_said_to_have_changed()


def test_a_dry_run_prints_the_very_messages_and_stores_nothing(site):
    load(*some_jobs(50))
    printed = run("accounting_publish", "--dry-run")
    assert (outbox_texts(), Publication.objects.count()) == ([], 0)
    publish()
    assert printed == "".join(outbox_texts()) != ""


def test_a_month_with_no_jobs_is_refused(site):
    with pytest.raises(CommandError, match="EXAMPLE-SITE has no jobs in 2020-01"):
        publish("--month", "2020-01")


def test_a_month_can_be_taken_back_until_a_message_has_left(site, server):
    load(one_job())
    publish()
    assert take_back(october()) == 2
    assert outbox_texts() == []
    choose(site, message_format="summaries-v0.2")
    assert [row["format"] for row in publish()] == ["summaries-v0.2"]
    server.drain()
    with pytest.raises(Conflict, match="have left the outbox"):
        take_back(october())


def test_zeros_under_a_former_name_spare_the_site_that_has_taken_it(site, apel, data_dir):
    load(one_job())
    publish()
    site.name = "FORMER"
    site.save()
    run(
        "accounting_ingest",
        "--site",
        "EXAMPLE-SITE",
        "--benchmark",
        "HEPscore23=10",
        str(data_dir / "logs"),
    )
    choose(Site.objects.get(name="EXAMPLE-SITE"))
    publish()
    apel.take_outbox()
    assert apel.totals("EXAMPLE-SITE") == apel.totals("FORMER") != {}


@pytest.mark.parametrize(
    ("choices", "job", "reason"),
    [
        ({"enabled": False}, {}, "2025-10: Publishing is switched off"),
        ({"first_month": date(2026, 1, 1)}, {}, "first month to publish is 2026-01"),
        ({}, {"ce": None}, "Jobs left out: 1 (local jobs are not sent)"),
    ],
)
def test_a_run_says_why_nothing_was_published(site, run_tasks, choices, job, reason):
    choose(site, **choices)
    load(one_job(**job))
    call_command("accounting_publish", stdout=io.StringIO(), stderr=(said := io.StringIO()))
    tasks.publish.request(site)
    assert reason in said.getvalue()
    assert reason in run_tasks()[-1].result


def test_a_site_is_behind_until_its_old_months_are_published(site, monkeypatch):
    def remark():
        return overviews([site])[site].remark

    load(one_job(id=1), one_job(id=2, ce=None, ended=OCTOBER - DAY))
    assert remark() == "Still to be published: 2025-10."
    publish()
    load(one_job(id=3))
    assert remark() == ""
    later = timezone.now() + timedelta(3)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert remark() == "Still to be published: 2025-10."


@BOTH_KINDS
def test_a_pruned_month_keeps_only_what_stops_it_going_twice(site, apel, api, message_format):
    choose(site, message_format=message_format)
    for job_id in 1, 2:
        load(one_job(id=job_id))
        publish()
    apel.take_outbox()
    send_outbox()
    prune_site(Retention(site=site, months=1))
    prune_history(site)

    counts = [model.objects.count() for model in (Publication, OutboxMessage, SentJobs)]
    assert counts == [1, 0, 0]
    books = api.get(f"/api/v1/accounting/months/{october().pk}/reconciliation/").data
    assert (books["discrepancies"], books["sent"]) == ([], 2)
    assert books["last_sent_at"]
    assert publish() == []
    with pytest.raises(Conflict, match="have left the outbox"):
        take_back(october())
