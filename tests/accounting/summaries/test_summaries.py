from datetime import date
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounting.corrections.retention import prune_site
from accounting.corrections.retry import reread
from accounting.domain.periods import add_months, start_of
from accounting.ingest.runs import read_source
from accounting.models import (
    Account,
    Benchmark,
    CeRecord,
    DailyUsage,
    Identity,
    Job,
    LogFile,
    LogSource,
    MappingRule,
    Month,
    PublishingSettings,
    Retention,
    StoredSheet,
    Summary,
)
from accounting.summaries.records import (
    as_records,
    job_records,
    stored_jobs,
    summary_columns,
    summary_records,
    unmatched_ce_records,
)
from portal.console.demo.sample_logs import ce_line, lsf_line
from portal.core.errors import Refusal
from tests.accounting.ingest.helpers import DAY, OCTOBER, one_job, some_jobs, summarised_totals
from tests.sample_logs import write_logs

pytestmark = pytest.mark.postgresql


@pytest.fixture
def read(source, logs):
    def read(*jobs):
        totals = write_logs(logs, jobs)
        read_source(source)
        return totals

    return read


def october():
    return Month.objects.get(month=date(2025, 10, 1))


def revisions():
    return dict(Month.objects.values_list("month__month", "change_count"))


def test_a_job_belongs_to_the_utc_month_of_its_end(read):
    read(one_job(id=1, ended=OCTOBER - 1), one_job(id=2, ended=OCTOBER))
    assert [job.local_job_id for job in job_records(october())] == ["2"]
    assert [job.local_job_id for job in job_records(october(), date(2025, 10, 2))] == []
    assert stored_jobs(october()) == 1


def test_a_benchmark_resummarises_just_the_months_that_it_touches(site, read, run_tasks):
    Benchmark.objects.create(site=site, type="Si2k", level=2500)
    read(*(one_job(id=n, ended=OCTOBER + n * DAY) for n in (-1, 0, 1, 2)))
    before = revisions()

    day = date(2025, 10, 2)
    Benchmark.objects.create(
        site=site, type="HEPscore23", level=12, valid_from=day, valid_until=day
    )
    run_tasks()

    levels = {row.key.service_level: row.number_of_jobs for row in summary_records(october())}
    assert levels == {("Si2k", 2500): 2, ("HEPscore23", 12): 1}
    assert revisions() == before | {10: before[10] + 1}
    assert list(DailyUsage.objects.order_by("day").values_list("benchmark_type", "work")) == [
        ("HEPSPEC", 36_000),
        ("HEPSPEC", 36_000),
        ("HEPscore23", 43_200),
        ("HEPSPEC", 36_000),
    ]


def test_jobs_with_no_benchmark_are_counted_with_no_level(site, read, run_tasks):
    level = Benchmark.objects.create(site=site, type="HEPSPEC", level=Decimal("10.5"))
    read(one_job())
    level.delete()
    run_tasks()
    assert Summary.objects.values_list("benchmark_type", "benchmark_level").get() == ("", None)
    assert DailyUsage.objects.values_list("jobs", "work").get() == (1, 0)


def test_a_rule_gives_stored_local_jobs_their_vo(site, read, run_tasks):
    read(one_job(id=1, ce=None), one_job(id=2))
    MappingRule.objects.create(site=site, field="charged_group", pattern="/u_AT*", fqan="/cms/uk")
    run_tasks()
    expected = {("local", "cms"), ("grid", "atlas")}
    assert set(Summary.objects.values_list("infrastructure", "vo")) == expected
    assert set(DailyUsage.objects.values_list("infrastructure", "vo")) == expected
    assert {(job.infrastructure, job.vo) for job in job_records(october())} == expected


def test_daily_usage_names_the_source_and_the_longest_job(source, read):
    read(one_job(id=1), one_job(id=2, started=OCTOBER))
    usage = DailyUsage.objects.get()
    assert (usage.source_id, usage.queue, usage.longest_wall_seconds) == (source.pk, "grid", DAY)


def test_a_summary_keeps_its_id_as_it_grows(read):
    read(one_job(id=1))
    pk = Summary.objects.get().pk
    read(one_job(id=2))
    assert Summary.objects.values_list("pk", "number_of_jobs").get() == (pk, 2)


@pytest.mark.parametrize("cutoff", [0, OCTOBER + DAY // 2, OCTOBER + 2 * DAY, OCTOBER + 99 * DAY])
def test_the_grace_period_holds_back_recent_local_jobs_only(read, cutoff):
    jobs = some_jobs(200)
    read(*jobs)
    due = [j for j in jobs if j.started and j.ended >= OCTOBER and (j.ce or j.ended < cutoff)]
    records = as_records(october(), summary_columns(october(), local_before=cutoff))
    assert sum(row.number_of_jobs for row in records) == len(due)
    assert sum(row.wall_duration for row in records) == sum(j.ended - j.started for j in due)
    assert len({row.key for row in records}) == len(records)


def test_ce_records_that_matched_nothing_are_found(source, logs, read):
    (logs / "more").write_text(ce_line(one_job(id=2)) + ce_line(one_job(id=1, account=2)))
    read(one_job(id=1))
    unmatched = unmatched_ce_records(october()).values_list("job_id", "identity__local_user")
    assert set(unmatched) == {("2", "20001"), ("1", "20002")}


@pytest.fixture
def retention(site):
    PublishingSettings.objects.create(site=site, enabled=False)  # or APEL would be owed the jobs
    return Retention.objects.create(site=site, months=1)


def test_retention_removes_old_jobs_and_their_names_but_keeps_every_total(
    site, read, retention, run_tasks
):
    first_kept = start_of(add_months(timezone.now().date(), -1))
    kept = one_job(id=1, ended=first_kept, vo="kept")
    totals = read(*some_jobs(50), one_job(id=2, ended=first_kept - 1, ce=None), kept)

    assert prune_site(retention).jobs == 51

    assert [job.record.vo for job in Job.objects.all()] == ["kept"]
    assert [model.objects.count() for model in (Account, Identity, CeRecord, StoredSheet)] == [
        1
    ] * 4
    Benchmark.objects.create(site=site, type="HEPSPEC", level=10)
    run_tasks()
    assert summarised_totals() == totals
    assert Summary.objects.exclude(benchmark_type="").get().vo == "kept"


def test_old_logs_read_again_do_not_count_twice_in_a_frozen_month(source, logs, read, retention):
    totals = read(*(one_job(id=n, ended=OCTOBER + 2 * DAY) for n in range(3)))
    call_command("accounting_prune")
    for file in LogFile.objects.all():
        reread(file)
    (logs / "more").write_text(lsf_line(one_job(id=4)))

    counts = read_source(source).counts

    assert (counts.added, counts.ce_records, counts.skipped, counts.frozen) == (0, 0, 7, 7)
    assert summarised_totals() == totals


def test_a_month_is_not_frozen_while_its_logs_are_half_read(read, retention):
    read(one_job())
    LogSource.objects.update(unfinished=True)
    with pytest.raises(Refusal, match='source "LSF" has not finished'):
        prune_site(retention)
    assert not october().frozen


def test_nothing_is_pruned_without_a_retention_period(site):
    with pytest.raises(CommandError, match="has no retention period"):
        call_command("accounting_prune")
