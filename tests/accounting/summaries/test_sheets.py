from collections import Counter
from datetime import date
from importlib import import_module
from random import Random

import pytest
from django.apps import apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import F, Sum

from accounting.corrections.leftovers import remove_unused_names
from accounting.domain.periods import DAY
from accounting.ingest.runs import read_source
from accounting.models import (
    Account,
    Benchmark,
    DailyUsage,
    Job,
    Month,
    StoredSheet,
    Summary,
)
from accounting.summaries import summarise as summarising
from accounting.summaries.assessing import Assessor
from accounting.summaries.records import job_records, summary_columns, summary_records
from accounting.summaries.summarise import outdated_months, summarise
from portal.console.demo.sample_logs import write_logs
from tests.accounting.ingest.helpers import OCTOBER, one_job, some_jobs, summarised_totals

pytestmark = pytest.mark.postgresql

ONE_DAY = range(OCTOBER + DAY, OCTOBER + 2 * DAY)
RELEASED_DIGEST = "f8bcfe9c563289dcb6c4aa1a79fd7deb"  # as 50e75c6 made it


@pytest.fixture
def read(source, logs):
    def read(*jobs):
        write_logs(logs, jobs)
        read_source(source)

    return read


def changed(site, *days):
    Month.objects.update(stale_days=[OCTOBER // DAY + day for day in days or [1]])
    summarise(site)


@pytest.fixture
def hundred_nodes(site, read):
    Benchmark.objects.create(site=site, type="HEPscore23", level=10)
    read(*(one_job(id=n) for n in range(100)))
    for job in Job.objects.all():
        Job.objects.filter(pk=job.pk).update(node=f"wn{int(job.job_id):03}")
    changed(site)


def levels():
    """Jobs by level, once summaries, job records and usage are seen to agree."""
    month, summarised = Month.objects.get(), Counter()
    for record in summary_records(month):
        summarised[record.key.service_level.level] += record.number_of_jobs
    assert summarised == Counter(job.service_level.level for job in job_records(month))
    work = sum(3600 * level * jobs for level, jobs in summarised.items())
    assert DailyUsage.objects.aggregate(work=Sum("work"))["work"] == work
    return summarised


def test_each_job_has_the_most_exact_benchmark_of_its_node(site, hundred_nodes):
    new = Benchmark.objects.create(site=site, type="HEPscore23", level=19, nodes="wn[001-040]")
    Benchmark.objects.create(site=site, type="HEPscore23", level=15, nodes="wn0?0")
    summarise(site)
    assert levels() == {10: 54, 15: 6, 19: 40}

    new.nodes = "wn[001-020]"
    new.save()
    summarise(site)
    assert levels() == {10: 72, 15: 8, 19: 20}


def test_no_change_of_a_benchmark_reads_a_job_again(site, hundred_nodes):
    Job.objects.update(wall_duration=0)
    new = Benchmark.objects.create(site=site, type="HEPscore23", level=19, nodes="wn00*")
    summarise(site)
    assert levels() == {10: 90, 19: 10}
    new.level = 21
    new.save()
    summarise(site)
    assert levels() == {10: 90, 21: 10}


def test_a_month_with_no_sheets_is_read_from_its_jobs_and_gets_them_at_its_next_change(site, read):
    read(*some_jobs(60, span=range(OCTOBER, OCTOBER + 3 * DAY)))
    before = summarised_totals()
    StoredSheet.objects.all().delete()  # as after a restore or an upgrade
    site.benchmarks.create(type="HEPscore23", level=10)
    foreseen = summary_columns(Month.objects.get(), assessor=Assessor(site))
    site.benchmarks.all().delete()

    changed(site, 1)

    assert foreseen["number_of_jobs"].sum() == Job.objects.count()
    assert (summarised_totals(), StoredSheet.objects.count()) == (before, 3)


def test_the_accounts_of_a_sheet_stay_until_it_is_replaced(site, read):
    read(one_job())
    Job.objects.all().delete()
    Month.objects.update(stale_days=[one_job().ended // DAY])
    remove_unused_names(site)
    assert summarise(site) == 1
    remove_unused_names(site)
    assert (Summary.objects.count(), Account.objects.count()) == (0, 0)


def test_a_recorded_benchmark_gpus_and_the_cluster_reach_the_usage(site, read):
    read(one_job())
    Account.objects.update(benchmark_type="HEPscore23", benchmark_level=14.5)
    Job.objects.update(gpus=2, cluster="north")
    changed(site)
    assert levels() == {14.5: 1}
    columns = DailyUsage.objects.values_list("benchmark", "gpu_seconds", "cluster")
    assert columns.get() == ("HEPscore23 14.5", 7200, "north")


@pytest.mark.parametrize("days", [[1], range(9)])
def test_a_month_whose_jobs_are_all_removed_summarises_to_nothing(site, read, days):
    read(*some_jobs(30, span=ONE_DAY))
    change_count = Month.objects.get().change_count
    Job.objects.all().delete()
    changed(site, *days)
    assert [model.objects.count() for model in (Summary, DailyUsage, StoredSheet)] == [0, 0, 0]
    assert Month.objects.get().change_count == change_count + 1


def test_small_changes_give_what_adding_everything_up_again_does(site, read):
    read(*some_jobs(200, span=range(OCTOBER, OCTOBER + 3 * DAY)))
    random = Random(1)
    for job in random.sample(list(Job.objects.order_by("pk")), 12):
        edit = random.choice([{"identity": None}, {"processors": 3}, {"cpu_duration": F("id")}])
        Job.objects.filter(pk=job.pk).update(**edit)
        changed(site, (job.end_time - OCTOBER) // DAY)
    totals, change_count = summarised_totals(), Month.objects.get().change_count
    Month.objects.update(rules_digest="")
    summarise(site)
    assert (summarised_totals(), Month.objects.get().change_count) == (totals, change_count)


def test_a_run_that_is_killed_between_its_steps_is_made_good(site, read, monkeypatch):
    read(one_job(id=1))
    with monkeypatch.context() as patch:
        patch.setattr(summarising, "SummaryUpdate", None)
        with pytest.raises(TypeError):
            read(one_job(id=2))
    assert [month.month for month in outdated_months(site)] == [date(2025, 10, 1)]
    summarise(site)
    assert Summary.objects.get().number_of_jobs == 2


def test_a_month_that_is_frozen_during_a_run_keeps_its_summaries(site, read, monkeypatch):
    read(one_job(id=1))
    update = summarising.SummaryUpdate

    def frozen_meanwhile(*arguments):
        Month.objects.update(frozen=True)
        return update(*arguments)

    monkeypatch.setattr(summarising, "SummaryUpdate", frozen_meanwhile)
    read(one_job(id=2))
    assert Summary.objects.get().number_of_jobs == 1


@pytest.mark.parametrize(
    ("identity", "is_outdated"),
    [
        ({}, False),
        ({"fqan": "/None/Role=NULL"}, True),
        ({"ce_id": "arcrest:https://ce.example.org:8443/arex"}, True),
    ],
)
def test_an_upgrade_summarises_only_sites_whose_jobs_were_misread(
    site, read, identity, is_outdated
):
    site.benchmarks.create(submit_host="ce.example.org", type="HEPSPEC", level=10)
    read(one_job())
    site.identities.update(**identity)
    name = "0003_fill_in_stored_rows"
    old_apps = MigrationLoader(None).project_state(("accounting", name)).apps
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE accounting_month RENAME COLUMN rules_digest TO basis")
        import_module(f"accounting.migrations.{name}").summarise_misread_sites(old_apps, None)
        cursor.execute("ALTER TABLE accounting_month RENAME COLUMN basis TO rules_digest")
    assert bool(outdated_months(site)) == is_outdated


@pytest.mark.parametrize(("level", "is_outdated"), [("12.5", False), ("13", True)])
def test_an_upgrade_leaves_a_month_as_up_to_date_as_it_was(site, level, is_outdated):
    site.mapping_rules.create(field="user", pattern="cms*", fqan="/cms")
    site.benchmarks.create(type="HEPSPEC", level=level, submit_host="ce", valid_from="2026-03-31")
    site.benchmarks.create(type="HEPscore23", level=20, nodes="wn1*", valid_until="2026-03-01")
    site.benchmarks.create(type="Si2k", level=2500, valid_from="2026-04-01")
    site.benchmarks.update(scale_by_htcondor_factor=False)  # that release's default
    site.months.create(month="2026-03-01", rules_digest=RELEASED_DIGEST)
    import_module("accounting.migrations.0009_rules_digests_of_every_field").renew_digests(
        apps, None
    )
    assert bool(outdated_months(site)) == is_outdated


def test_a_benchmark_for_nodes_can_be_moved_to_start_earlier(site, hundred_nodes):
    late = date(2025, 10, 20)
    site.benchmarks.create(type="HEPscore23", level=19, nodes="wn00*", valid_from=late)
    summarise(site)
    assert levels() == {10: 100}
    site.benchmarks.filter(valid_from=late).update(valid_from=date(2025, 10, 1))
    summarise(site)
    assert levels() == {10: 90, 19: 10}
