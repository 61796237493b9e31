"""However the same logs reach the portal, each job is counted once."""

import bz2
import gc
import gzip
import os
import time
from contextlib import suppress
from dataclasses import replace
from itertools import count, pairwise
from random import Random

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from accounting.ingest.runs import read_source
from accounting.models import Benchmark, Job, LogFile, LogSource, Month, Summary
from accounting.sources.files import feed, parallel, stream
from accounting.sources.readers.chunks import Parsed
from accounting.sources.shipper import script
from accounting.summaries.records import summary_records
from portal.console.demo.sample_logs import ce_line, lsf_line
from tests.accounting.ingest.helpers import DAY, OCTOBER, one_job, some_jobs, summarised_totals
from tests.sample_logs import write_logs

pytestmark = pytest.mark.postgresql

SEEDS = range(6)


def summaries():
    return {record for month in Month.objects.all() for record in summary_records(month)}


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(stream, "READ_BYTES", 20_000)


def reference(site, folder, jobs):
    """The summaries of the jobs when they are read in one go."""
    write_logs(folder, jobs)
    Benchmark.objects.create(site=site, type="HEPSPEC")
    with transaction.atomic():
        read_source(LogSource.objects.create(site=site, name="At once", paths=str(folder)))
        expected = summaries()
        transaction.set_rollback(True)
    return expected


@pytest.mark.parametrize("seed", SEEDS)
def test_any_split_order_and_repetition_gives_the_same_summaries(source, logs, seed, small_chunks):
    rng = Random(seed)
    # Ids wrap, so that a job has several CE records to choose from, some of another user.
    jobs = [replace(job, id=job.id % 25) for job in some_jobs(80, seed)]
    jobs = [job for job in jobs if job.started]
    expected = reference(source.site, logs / ".whole", jobs)
    lines = [lsf_line(job) for job in jobs] + [ce_line(job) for job in jobs if job.ce]
    lines += rng.sample(lines, 30)
    if seed % 2:
        rng.shuffle(lines)
    cuts = [0, *sorted(rng.sample(range(1, len(lines)), 7)), len(lines)]
    pieces = ["".join(lines[start:stop]).encode() for start, stop in pairwise(cuts)]
    pieces += rng.sample(pieces, 2)
    rng.shuffle(pieces)

    for number, piece in enumerate(pieces):
        encode = rng.choice([bytes, gzip.compress, bz2.compress])
        (logs / f"piece{number}").write_bytes(encode(piece))
        if rng.random() < 0.7:
            read_source(source)
    read_source(source)

    assert summaries() == expected
    assert Job.objects.count() == len(jobs)
    assert summarised_totals()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_live_log_is_followed_as_it_grows_rotates_and_is_compressed(
    source, logs, tmp_path, seed, monkeypatch
):
    monkeypatch.setattr(script, "SETTLING_SECONDS", -1)
    rng, rotations, live = Random(seed), count(), logs / "lsb.acct"
    totals = write_logs(tmp_path, some_jobs(60, seed))
    read = 0
    for line in (tmp_path / "lsb.acct").read_bytes().splitlines(keepends=True):
        cut = rng.randrange(len(line))
        for part in (line[:cut], line[cut:]):
            with live.open("ab") as log:
                log.write(part)
            if rng.random() < 0.08:
                read += read_source(source).counts.read
        old = logs / f"lsb.acct.{next(rotations)}"
        match rng.randrange(25):
            case 0:
                live.rename(old)
            case 1:  # logrotate's copytruncate
                old.write_bytes(live.read_bytes())
                live.write_bytes(b"")
            case 2:
                old.write_bytes(gzip.compress(live.read_bytes()))
                live.unlink()
    for ce_log in tmp_path.glob("blahp*"):  # days late
        ce_log.rename(logs / ce_log.name)
    read += read_source(source).counts.read

    assert summarised_totals() == totals
    assert read == sum(file.read for file in LogFile.objects.all())
    assert sum(file.rejected for file in LogFile.objects.all()) == 0


class Killed(BaseException):
    pass


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_a_run_may_stop_at_any_write(source, logs, seed, small_chunks, monkeypatch):
    monkeypatch.setattr(script, "SETTLING_SECONDS", -1)
    if seed > 1:  # files are then read well ahead of what is stored
        monkeypatch.setattr(parallel, "SMALL_CHUNK_BYTES", 0)
    rng = Random(seed)
    totals = write_logs(logs, some_jobs(120, seed))
    if seed % 2:  # the CE's logs come late
        for ce_log in logs.glob("blahp*"):
            ce_log.rename(logs / f".{ce_log.name}")
        read_source(source)
        for ce_log in logs.glob(".blahp*"):
            ce_log.rename(logs / ce_log.name[1:])

    def run_until(last_write):
        writes = count()

        def execute(execute, sql, *arguments):
            if sql.startswith(("INSERT", "UPDATE", "DELETE")) and next(writes) == last_write:
                raise Killed
            return execute(sql, *arguments)

        with suppress(Killed), connection.execute_wrapper(execute):
            return read_source(source)
        return transaction.set_rollback(False)  # of the test's own transaction, which is unharmed

    kills = 0
    while not run_until(rng.randrange(6 + kills)):
        kills += 1

    assert kills > 3
    assert summarised_totals() == totals
    assert sum(file.duplicates for file in LogFile.objects.all()) == 0


def test_workers_store_what_one_process_would(source, logs, small_chunks, monkeypatch):
    monkeypatch.setattr(parallel, "SMALL_CHUNK_BYTES", 30_000)
    totals = write_logs(logs, some_jobs(300))
    read_source(source)
    assert summarised_totals() == totals


def test_a_late_ce_record_moves_its_job_from_the_local_summary_to_a_grid_one(source, logs):
    early, late = one_job(id=1), one_job(id=2, ended=OCTOBER + 2 * DAY)
    (logs / "lsb.acct").write_text(lsf_line(early) + lsf_line(late))
    read_source(source)
    before = Month.objects.get().change_count

    (logs / "blahp.log").write_text(ce_line(late))
    read_source(source)

    rows = Summary.objects.values_list("infrastructure", "earliest_end_time", "latest_end_time")
    assert set(rows) == {("local", early.ended, early.ended), ("grid", late.ended, late.ended)}
    assert Month.objects.get().change_count > before


@pytest.mark.parametrize(
    ("ended", "logged"),
    [(OCTOBER - 1, OCTOBER + DAY - 1), (OCTOBER + 27 * DAY, OCTOBER - DAY)],
    ids=["the month after", "the month before"],
)
def test_a_late_ce_record_finds_its_job_in_another_month(source, logs, ended, logged):
    job = one_job(ended=ended)
    (logs / "lsb.acct").write_text(lsf_line(job))
    read_source(source)

    (logs / "blahp.log").write_text(ce_line(replace(job, submitted=logged)))
    read_source(source)

    assert Summary.objects.get().infrastructure == "grid"


def test_a_new_sites_ce_records_cost_no_search_of_the_jobs(source, logs):
    (logs / "blahp.log").write_text(ce_line(one_job()))

    with CaptureQueriesContext(connection) as queries:
        assert read_source(source).counts.ce_records == 1

    assert [query["sql"] for query in queries if '"accounting_job"' in query["sql"]] == []


def test_another_sources_copy_of_a_log_gives_duplicates_and_changes_no_month(source, logs):
    write_logs(logs, some_jobs(70))
    first = read_source(source).counts
    counts = list(Month.objects.values_list("change_count"))

    again = read_source(LogSource.objects.create(site=source.site, name="Copy", paths=str(logs)))

    assert (again.counts.added, again.counts.duplicates) == (0, 70 + first.ce_records)
    assert list(Month.objects.values_list("change_count")) == counts


def test_no_batch_stays_in_memory_once_it_is_stored_even_if_it_was_all_duplicates(
    source, logs, small_chunks
):
    write_logs(logs, some_jobs(200))
    read_source(source)
    gc.collect()
    alive = []

    def count_batches(*_):
        alive.append(sum(type(thing) is Parsed for thing in gc.get_objects()))

    gc.disable()
    try:
        read_source(LogSource.objects.create(site=source.site, paths=str(logs)), count_batches)
    finally:
        gc.enable()
    assert len(alive) > 10
    assert max(alive) <= 2


def test_a_file_that_has_not_changed_is_not_opened_but_its_new_name_is_noted(
    source, logs, monkeypatch
):
    (logs / "lsb.acct").write_text(lsf_line(one_job()))
    os.utime(logs / "lsb.acct", (time.time() - 60,) * 2)
    read_source(source)
    (logs / "lsb.acct").rename(logs / "lsb.acct.1")
    monkeypatch.setattr(feed, "open_log", None)

    assert read_source(source).counts.read == 0
    assert str(LogFile.objects.get()) == "lsb.acct.1"


def test_logs_that_begin_alike_are_told_apart(source, logs):
    shared = lsf_line(one_job(id=1))
    (logs / "a").write_text(shared)
    read_source(source)
    (logs / "a").write_text(shared + lsf_line(one_job(id=2)))
    (logs / "b").write_text(shared + lsf_line(one_job(id=3)))

    assert read_source(source).counts.added == 2
    assert read_source(source).counts.read == 0
