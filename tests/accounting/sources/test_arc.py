"""ARC's accounting database, as a source of jobs and of CE records."""

import sqlite3
from contextlib import closing
from io import StringIO
from random import Random

import pytest
from django.core.management import call_command
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from accounting.ingest.runs import read_source
from accounting.models import Job, LogFile, LogSource, RejectedRecord
from accounting.sources.arc import feed
from accounting.sources.arc.rows import parse_lines, parse_rows
from accounting.sources.feeds import parse_records
from accounting.sources.files import parallel
from accounting.sources.shipper import script
from portal.console.demo.sample_arc import write_database
from tests.accounting.ingest.helpers import (
    DAY,
    OCTOBER,
    all_job_records,
    ingest,
    one_job,
    some_jobs,
    summarised_totals,
)
from tests.sample_logs import write_arc_database, write_logs

VERSIONS = pytest.mark.parametrize("version", [1, 2])
END = OCTOBER + DAY
BENCHMARK = "HEPscore23:15.75"


@pytest.fixture
def arc(site, logs):
    return LogSource.objects.create(site=site, name="ARC", format="arc", paths=str(logs))


@pytest.fixture
def database(logs):
    return logs / "accounting.db"


def change(database, *statements):
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(";".join(statements))


def read(source):
    counts, errors = read_source(source)
    assert errors == []
    return counts


def the_job(source):
    read(source)
    (job,) = all_job_records()
    return job


@VERSIONS
def test_the_totals_are_those_of_the_grid_jobs(arc, database, version, tmp_path, monkeypatch):
    monkeypatch.setattr(feed, "ROWS_A_BATCH", 70)
    monkeypatch.setattr(parallel, "SMALL_CHUNK_BYTES", 50_000)  # so workers read the last ones
    jobs = [job for job in some_jobs(300) if job.ce]
    write_arc_database(database, jobs, version)
    assert read(arc).added == sum(bool(job.started) for job in jobs)
    assert summarised_totals() == write_logs(tmp_path, jobs)


@VERSIONS
def test_every_field_is_read(arc, database, version):
    job = one_job(id=77, role="pilot", hosts=("wn7", "wn7", "wn8"), user_cpu=900, system_cpu=40)
    write_arc_database(database, [job], version, benchmark=BENCHMARK)
    change(database, "UPDATE Users SET Name = '/CN=Lab%27s Robot %232 100%25'")
    record = the_job(arc)
    assert (record.local_job_id, record.local_user_id, record.queue) == ("77", "atlas001", "grid")
    assert (record.start_time, record.end_time) == (END - 3600, END)
    assert (record.wall_duration, record.cpu_duration) == (3600, 940)
    assert (record.processors, record.node_count, Job.objects.get().node) == (3, 2, "wn7")
    assert (record.memory_real, record.memory_virtual) == (4_500_000, 6_300_000)
    assert record.submit_host == "arcrest:https://ce01.example.org:443/arex"
    assert record.global_user_name == "/CN=Lab's Robot #2 100%"
    assert (record.vo, record.vo_role, record.infrastructure) == ("atlas", "Role=pilot", "grid")
    assert record.service_level == ("HEPscore23", 15.75)


def test_a_token_job_through_emi_es(arc, database):
    write_database(database, [one_job()])
    change(
        database,
        "UPDATE Endpoints SET Interface = 'org.ogf.glue.emies.activitycreation'",
        "UPDATE Users SET Name = 'https://tokens.example.org//7f1c'",
        "UPDATE FQANs SET Name = ''",
    )
    record = the_job(arc)
    assert (record.submit_host, record.fqan) == ("https://ce01.example.org:443/arex", "/atlas")
    assert Job.objects.get().identity.issuer == "https://tokens.example.org/"


@pytest.mark.parametrize("benchmark", ["HEPSPEC:1.0", "Mflops:9", "HEPSPEC:nan", "HEPSPEC", ""])
def test_a_filler_or_unknown_benchmark_counts_as_none(arc, database, benchmark):
    write_database(database, [one_job()], benchmark=benchmark)
    assert the_job(arc).service_level is None


@pytest.mark.parametrize(
    ("statement", "start"),
    [
        ("UPDATE JobEvents SET EventTime = datetime(EventTime, '+9 hours')", END - 3600),
        ("DELETE FROM JobEvents WHERE EventKey = 'LRMSSTART'", END - 100),
        ("UPDATE JobEvents SET EventTime = '2031-01-01' WHERE EventKey = 'LRMSSTART'", END - 100),
    ],
    ids=["a CE that is not in UTC", "no event", "a node whose clock is wrong"],
)
def test_the_start(arc, database, statement, start):
    write_database(database, [one_job()])
    change(database, "UPDATE AAR SET UsedWalltime = 100", statement)
    assert the_job(arc).start_time == start


def test_a_job_counts_once_it_has_ended_even_if_it_never_ran(arc, database):
    write_database(database, [one_job(id=1), one_job(id=2)])
    waiting = "LocalJobID = '', EndTime = 0, UsedWalltime = 0, StatusID = 9, JobID = 'abc'"
    change(
        database,
        "INSERT INTO Status VALUES (9, 'in-progress'), (10, 'failed')",
        f"UPDATE AAR SET {waiting} WHERE RecordID = 1",
    )
    assert read(arc).added == 1
    change(database, f"UPDATE AAR SET EndTime = {END + 5}, StatusID = 10 WHERE RecordID = 1")
    assert read(arc).added == 1
    assert {job.local_job_id for job in all_job_records()} == {"abc", "2"}


def test_extra_rows_that_commit_later_and_a_resumed_job_replace_the_job(arc, database):
    write_arc_database(database, [one_job(id=1)], 1, benchmark=BENCHMARK)
    change(database, "UPDATE JobExtraInfo SET RecordID = -1")
    assert the_job(arc).service_level is None
    change(database, "UPDATE JobExtraInfo SET RecordID = 1")
    assert the_job(arc).service_level == ("HEPscore23", 15.75)
    change(database, f"UPDATE AAR SET LocalJobID = 9, EndTime = {END + 40 * DAY}")
    assert (the_job(arc).local_job_id, list(summarised_totals())) == ("9", ["2025-11 atlas"])


def test_a_run_reads_only_the_overlap_and_then_nothing(arc, database):
    write_database(database, [one_job(id=n, ended=END + n * 1000) for n in range(20)])
    assert [read(arc).read for _ in range(3)] == [20, 4, 0]


def test_old_jobs_that_a_migration_adds_are_read_and_count_once(arc, database, logs):
    old, new = [one_job(id=n, ended=END + n * DAY) for n in range(6)], logs / "accounting_v2.db"
    write_arc_database(database, old[:3], 1)
    write_database(new, old[5:])
    for other in ("publishing.db", "accounting.db-journal.old"):
        (logs / other).write_text("Not for the portal.")
    assert read(arc).added == 4
    write_database(new, reversed(old[:5]))
    counts = read(arc)
    assert (counts.added, counts.replaced, Job.objects.count()) == (2, 0, 6)


def test_a_job_dated_in_the_future_is_rejected_once_and_hides_no_later_job(arc, database):
    now = int(timezone.now().timestamp())
    write_database(database, [one_job(id=1, ended=now + 400 * DAY)])
    assert read(arc).rejected == 1
    write_database(database, [one_job(id=2, ended=now)])
    assert read(arc).added == 1
    assert (RejectedRecord.objects.count(), LogFile.objects.get().rejected) == (1, 1)


def test_a_bad_row_costs_only_itself_and_can_be_read_once_it_is_mended(arc, database):
    write_database(database, [one_job(id=n) for n in range(1, 4)])
    change(
        database,
        "UPDATE AAR SET UsedWalltime = 'long' WHERE RecordID = 1",
        "UPDATE AAR SET UsedMemory = 'much', LocalJobID = x'ff0a' WHERE RecordID = 2",
    )
    assert read(arc).added == 2
    rejected = RejectedRecord.objects.get()
    assert rejected.reason == "UsedWalltime is not a number."
    mended = parse_records(arc, rejected.text.replace('"long"', "60").encode())
    assert mended.jobs["wall_duration"].tolist() == [60]


def test_forgotten_jobs_can_be_read_again(arc, database):
    write_database(database, [one_job(id=n, ended=END + n * DAY) for n in range(1, 4)])
    read(arc)
    for month in (["--month", "2025-10"], []):
        call_command("accounting_forget", "--source", "ARC", *month, stdout=StringIO())
        assert not Job.objects.exists()
        assert read(arc).added == 3


def cut_short(database):
    database.write_bytes(database.read_bytes()[:9000])


@pytest.mark.parametrize(
    ("spoil", "error"),
    [
        (cut_short, "or it is damaged"),
        (lambda path: path.write_text("A log.\n" * 99), "not ARC's accounting database"),
        (lambda path: change(path, "UPDATE DBConfig SET KeyValue = 3"), "schema version 3. Only"),
        (lambda path: change(path, "DROP TABLE FQANs"), "no such table: FQANs"),
        (lambda path: path.rename(path.with_name("other.db")), "no file named accounting.db"),
    ],
)
def test_a_database_that_cannot_be_read_is_named_and_loses_nothing(arc, database, spoil, error):
    write_database(database, [one_job()])
    whole = database.read_bytes()
    spoil(database)
    (message,) = read_source(arc).errors
    assert message.startswith(str(database.parent))
    assert error in message
    database.write_bytes(whole)
    assert read(arc).added == 1


def test_a_locked_database_is_read_by_the_next_run(arc, database, monkeypatch):
    monkeypatch.setattr(script, "ARC_LOCK_SECONDS", 0.01)
    write_database(database, [one_job()])
    with closing(sqlite3.connect(database)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        assert "The database is locked" in read_source(arc).errors[0]
    assert read(arc).added == 1


def test_a_database_in_wal_mode_is_read_in_use_or_at_rest_and_left_as_it_was(arc, database, logs):
    write_database(database, [one_job(id=1)])
    change(database, "PRAGMA journal_mode = WAL")
    assert (read(arc).added, list(logs.iterdir())) == (1, [database])
    with closing(sqlite3.connect(database)) as writer:
        writer.execute("SELECT * FROM AAR").fetchall()
        write_database(database, [one_job(id=2)])
        writer.execute("DELETE FROM AAR")  # and it does not commit
        assert read(arc).added == 1


def test_as_a_ce_log_it_makes_grid_jobs_of_the_batch_logs(db, tmp_path):
    jobs = some_jobs(100)
    totals = write_logs(tmp_path / "logs", jobs)
    write_database(tmp_path / "copy.sqlite", jobs)
    ingest(tmp_path / "logs" / "lsb.acct")
    assert ingest("--format", "arc-ce", tmp_path / "copy.sqlite")["added"] == 0
    assert summarised_totals() == totals


VALUES = st.none() | st.integers() | st.floats() | st.binary(max_size=9) | st.text(max_size=9)
CHANGES = st.dictionaries(st.sampled_from(range(len(script.ARC_COLUMNS))), VALUES, max_size=4)


@pytest.fixture(scope="module")
def good_row(tmp_path_factory):
    path = tmp_path_factory.mktemp("arc") / "accounting.db"
    write_database(path, [one_job(id=5)])
    return script.arc_rows(path, [1])[0]


@settings(max_examples=150)
@given(changes=CHANGES, is_ce=st.booleans())
def test_any_values_in_a_row_cost_no_other_row(good_row, changes, is_ce):
    rows = [tuple(changes.get(place, value) for place, value in enumerate(good_row)), good_row]
    lines = "\n".join(map(script.arc_line, rows)).encode()
    for parse, records in ((parse_rows, rows), (parse_lines, lines)):
        parsed = parse(records, END, as_ce_records=is_ce)
        job_ids = (parsed.submissions if is_ce else parsed.jobs)["job_id"]
        assert (parsed.read, job_ids[-1]) == (2, "5")
        assert not {0, ord("\n")} & set("".join(job_ids).encode())


def test_damage_anywhere_in_the_file_is_an_error_or_a_rejected_row(tmp_path):
    path, rng, outcomes = tmp_path / "accounting.db", Random(1), set()
    write_database(path, some_jobs(60))
    whole = path.read_bytes()
    for _ in range(150):
        damaged = bytearray(whole)
        for _ in range(30):
            damaged[rng.randrange(len(whole))] = rng.randrange(256)
        path.write_bytes(damaged)
        try:
            for batch in script.arc_batches(path, {}, 100):
                rows = script.arc_rows(path, batch.records)
                assert parse_rows(rows, END, as_ce_records=False).read == len(rows)
            outcomes.add("read")
        except script.Unreadable:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
