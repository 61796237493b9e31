"""ARC's database beside the batch system's log."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date

import pytest
from django.utils import timezone

from accounting.corrections.forgetting import forget_jobs
from accounting.corrections.retention import prune_site
from accounting.corrections.retry import reread
from accounting.domain.periods import add_months, start_of
from accounting.ingest.runs import read_source
from accounting.models import CeRecord, Job, LogFile, LogSource, Retention
from accounting.sources.health import state_of, with_facts
from accounting.summaries.records import unmatched_ce_records
from portal.console.checks.logs import check_logs
from portal.console.demo.sample_arc import write_database
from portal.console.demo.sample_logs import lsf_line
from portal.console.domain.facts import Period
from tests.accounting.corrections.helpers import add_source, command, october
from tests.accounting.ingest.helpers import (
    DAY,
    OCTOBER,
    all_job_records,
    one_job,
    some_jobs,
    summarised_totals,
)
from tests.accounting.publishing.helpers import Apel, choose, run
from tests.sample_logs import write_logs

pytestmark = pytest.mark.postgresql

END = OCTOBER + DAY
ARC_HOST = "arcrest:https://ce01.example.org:443/arex"
BOTH_ORDERS = pytest.mark.parametrize("arc_first", [True, False], ids=["ARC first", "ARC last"])


class Logs:
    def __init__(self, site, batch_format="lsf", arc_format="arc"):
        self.arc, folder = add_source(site, "ARC", format=arc_format)
        self.batch, self.folder = add_source(site, "batch", format=batch_format)
        self.database = folder / "accounting.db"

    def write_arc(self, jobs, *changes):
        """ARC finishes a job some time after the batch system, and measures it otherwise."""
        write_database(self.database, [replace(job, ended=job.ended + 40) for job in jobs])
        with closing(sqlite3.connect(self.database)) as connection:
            connection.executescript(";".join(changes))

    def write_lsf(self, *jobs):
        (self.folder / "lsb.acct").write_text("".join(map(lsf_line, jobs)))

    def read(self, arc_first=True):
        sources = (self.arc, self.batch) if arc_first else (self.batch, self.arc)
        outcomes = [read_source(LogSource.objects.get(pk=source.pk)) for source in sources]
        assert [errors for _, errors in outcomes] == [[], []]
        return [counts for counts, _ in outcomes]


@pytest.fixture
def both(site):
    return Logs(site)


def seen():
    return sorted((job.local_job_id, job.end_time, job.submit_host) for job in all_job_records())


def doubles():
    found = check_logs(Period.recent(date(2025, 10, 10)), timezone.now())
    return [each.subject for _, each in found if each.rule == "counted_twice"]


@BOTH_ORDERS
def test_the_batch_logs_figures_stand_and_arc_says_whose_they_are(both, tmp_path, arc_first):
    jobs = some_jobs(200)
    totals = write_logs(tmp_path / "truth", jobs)
    both.write_arc(jobs)
    both.write_lsf(*jobs)
    first, second = both.read(arc_first)
    assert summarised_totals() == totals
    assert first.added + second.added == Job.objects.count()
    assert (second.replaced if arc_first else second.ce_records) == CeRecord.objects.count()
    assert set(CeRecord.objects.values_list("source", flat=True)) == {both.arc.pk}
    states = [state_of(source, timezone.now()) for source in with_facts(LogSource.objects.all())]
    assert (states, doubles()) == (["OK", "OK"], [])

    for name in ("ARC", "batch"):
        again, _ = command("accounting_ingest", "--source", name, "--replace")
        assert again["duplicates"] == again["read"] - again["skipped"] > 0
    assert summarised_totals() == totals


@BOTH_ORDERS
@pytest.mark.parametrize("other", [{"account": 2}, {"id": 6}, {"ended": END - DAY}])
def test_a_job_of_another_user_id_or_day_is_another_job(both, other, arc_first):
    both.write_arc([one_job(id=5)])
    both.write_lsf(one_job(**{"id": 5} | other))
    both.read(arc_first)
    assert (Job.objects.count(), CeRecord.objects.count(), doubles()) == (2, 0, [])


@BOTH_ORDERS
def test_every_run_of_a_requeued_job_counts_and_keeps_the_tokens_issuer(both, site, arc_first):
    site.mapping_rules.create(field="issuer", pattern="https://tokens.*", fqan="/dune")
    job = one_job(id=5, submitted=END - 9000)
    token = "UPDATE Users SET Name = 'https://tokens.example.org//7f1c'"
    both.write_arc([job], token, "UPDATE FQANs SET Name = ''", "UPDATE WLCGVOs SET Name = ''")
    both.write_lsf(replace(job, started=END - 8000, ended=END - 5000), job)
    both.read(arc_first)
    assert seen() == [("5", END - 5000, ARC_HOST), ("5", END, ARC_HOST)]
    assert {job.vo for job in all_job_records()} == {"dune"}


@BOTH_ORDERS
def test_a_dump_in_the_wrong_zone_is_paired_too(site, arc_first):
    logs = Logs(site, "slurm")
    logs.write_arc([one_job(id=5)])
    (logs.folder / "sacct").write_text(
        "5|j|atlas001|g|2025-10-02T08:00:00|2025-10-02T09:00:00|01:00:00|9|q|1|1|wn1|||COMPLETED\n"
    )
    logs.read(arc_first)
    assert seen() == [("5", END + 9 * 3600, ARC_HOST)]


AD = """Owner = "atlas001"
GlobalJobId = "{schedd}#{number}.0#{queued}"
QDate = {queued}
JobStartDate = {started}
EnteredCurrentStatus = {ended}
JobStatus = 4
RemoteWallClockTime = 3600.0
RemoteUserCpu = 90.0
RemoteSysCpu = 1.0
RequestCpus = 1
{more}*** ProcId = 0
"""
SENT_BY_ARC = """Cmd = "/var/spool/arc/session/{0}/condorjob.sh"
Iwd = "/var/spool/arc/session/{0}"
"""
PROXY = 'x509userproxysubject = "/CN=Pilot"\nx509UserProxyFirstFQAN = "/atlas/Role=pilot"\n'


def ad(number, more="", schedd="schedd.example.org", ended=END):
    times = {"queued": ended - 3900, "started": ended - 3600, "ended": ended}
    return AD.format(number=number, more=more, schedd=schedd, **times)


def htcondor_behind_arc(site, arc_format="arc"):
    logs = Logs(site, "htcondor", arc_format)
    names = "UPDATE AAR SET JobID = 'f00d' || LocalJobID, LocalJobID = LocalJobID || '.ce01'"
    logs.write_arc([one_job(id=5, submitted=END - 9000)], names)
    return logs


@BOTH_ORDERS
@pytest.mark.parametrize("arc_format", ["arc", "arc-ce"])
@pytest.mark.parametrize("proxy", ["", PROXY], ids=["token", "proxy"])
def test_htcondors_jobs_are_paired_by_their_session_folder(site, arc_format, proxy, arc_first):
    logs, sent = htcondor_behind_arc(site, arc_format), SENT_BY_ARC.format("f00d5") + proxy
    failed_run, namesake = ad(4, sent, ended=END - 4000), ad(5, schedd="login.example.org")
    (logs.folder / "history").write_text(failed_run + ad(5, sent) + namesake)
    logs.read(arc_first)
    right = [
        (f"login.example.org#5.0#{END - 3900}", END, "local-batch"),
        (f"schedd.example.org#4.0#{END - 7900}", END - 4000, ARC_HOST),
        (f"schedd.example.org#5.0#{END - 3900}", END, ARC_HOST),
    ]
    assert seen() == right
    assert sorted(job.vo for job in all_job_records()) == ["", "atlas", "atlas"]
    assert not unmatched_ce_records(october()).exists()
    for name in ("ARC", "batch"):
        again, _ = command("accounting_ingest", "--source", name, "--replace")
        assert (again["duplicates"], seen()) == (again["read"], right)


def test_reading_again_pairs_the_jobs_that_an_earlier_release_stored(site):
    logs = htcondor_behind_arc(site)
    (logs.folder / "history").write_text(ad(5))
    logs.read()
    Job.objects.update(arc_id=None)
    assert (Job.objects.count(), doubles()) == (2, ["ARC"])
    (logs.folder / "history").write_text(ad(5, SENT_BY_ARC.format("f00d5")))
    for file in LogFile.objects.all():
        reread(file)
    logs.read()
    assert ([host for *_, host in seen()], doubles()) == ([ARC_HOST], [])


def test_forgetting_either_source_leaves_what_the_other_gives(both, site):
    both.write_arc([one_job(id=5)])
    both.write_lsf(one_job(id=5))
    both.read()
    copy = forget_jobs(site, both.batch).copy
    read_source(both.arc)
    assert seen() == [("5", END + 40, ARC_HOST)]
    command("accounting_ingest", "--source", "batch", copy)
    assert seen() == [("5", END, ARC_HOST)]
    copy = forget_jobs(site, both.arc).copy
    assert seen() == [("5", END, "local-batch")]
    command("accounting_ingest", "--source", "ARC", copy)
    assert seen() == [("5", END, ARC_HOST)]


def test_two_clusters_are_a_finding_until_they_are_one(both):
    LogSource.objects.filter(name="batch").update(cluster="farm")
    both.write_arc([one_job(id=5)])
    both.write_lsf(one_job(id=5))
    both.read()
    assert (Job.objects.count(), doubles()) == (2, ["ARC"])
    LogSource.objects.update(cluster="farm")
    both.read()
    assert (seen(), doubles()) == ([("5", END, ARC_HOST)], [])


def test_a_job_that_has_gone_as_arcs_job_record_stays_arcs(both, site):
    choose(site, message_format="jobs-v0.4")
    site.benchmarks.create(type="HEPscore23", level=10)
    apel = Apel()
    both.write_arc([one_job(id=5)])
    read_source(both.arc)
    run("accounting_publish")
    both.write_arc([one_job(id=6)])
    both.write_lsf(one_job(id=5), one_job(id=6))
    both.read()
    assert seen() == [("5", END + 40, ARC_HOST), ("6", END, ARC_HOST)]
    run("accounting_publish")
    apel.take_outbox()
    assert len(apel.jobs) == 2


def test_a_job_of_a_frozen_month_does_not_come_back_as_arcs(both, site):
    choose(site, enabled=False)
    last_month = start_of(add_months(timezone.now().date().replace(day=1), -1))
    jobs = [one_job(id=5, ended=last_month - 10), one_job(id=6, ended=last_month + DAY)]
    both.write_arc(jobs, "UPDATE AAR SET UsedWalltime = 3600")
    both.write_lsf(*jobs)
    both.read()
    prune_site(Retention.objects.create(site=site, months=1))
    command("accounting_ingest", "--source", "ARC", "--replace")
    assert [job_id for job_id, *_ in seen()] == ["6"]
