"""A source's time zone and cluster apply to all that it has stored."""

import json
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from accounting.corrections import moving
from accounting.corrections.thawing import thaw
from accounting.domain.zones import TIMES, rezoned
from accounting.ingest.runs import read_source
from accounting.models import Account, CeRecord, Job, LogSource, Month, Summary
from accounting.sources.readers.chunks import Chunk, parse_chunk
from accounting.sources.readers.job_records import JobRecordReader
from accounting.sources.readers.slurm import SlurmReader
from portal.console.demo.sample_logs import ce_line, lsf_line, write_logs
from tests.accounting.corrections.helpers import (
    Killed,
    add_source,
    command,
    epoch,
    everything,
    freeze,
    kill_at,
    sacct,
)
from tests.accounting.ingest.helpers import one_job, some_jobs, summarised_totals

pytestmark = pytest.mark.postgresql

ZONES = st.sampled_from(["UTC", "Europe/Zurich", "America/Chicago", "Australia/Lord_Howe"])
CLOCK_CHANGES = st.sampled_from(
    ["2025-03-30", "2025-10-26", "2025-11-02", "2025-04-06", "2025-07-01"]
)


def change(source, **fields):
    vars(source).update(fields)
    source.save()


def ends():
    return sorted(Job.objects.values_list("job_id", "end_time"))


LOGS = st.sampled_from(["sacct", "sacct with Submit", "records", "records with no start"])


def log_of(kind, submit, start, end, wall):
    """Give a reader's class and its line for these readings of a clock."""
    if kind == "sacct":
        return SlurmReader, sacct(1, end, start, elapsed=wall)
    if kind == "sacct with Submit":
        header = "JobID|User|Submit|Start|End|Elapsed|TotalCPU|Partition|NCPUS|NNodes|NodeList"
        return SlurmReader, f"{header}\n1|u|{submit}|{start}|{end}|{wall}|0|q|1|1|wn1\n"
    record = {"LocalJobId": "1", "EndTime": end, "WallDuration": wall}
    return JobRecordReader, json.dumps(record | ({"StartTime": start} if kind == "records" else {}))


@settings(max_examples=300)
@example("sacct", "Europe/Zurich", "UTC", "2025-03-30", 14 * 60 + 10, 0, 20, 0)
@example("sacct with Submit", "Europe/Zurich", "UTC", "2025-03-30", 15 * 60 + 10, 40, 20, 60)
@given(
    *(LOGS, ZONES, ZONES, CLOCK_CHANGES, st.integers(600, 1300)),
    *(st.integers(0, 90), st.integers(1, 200), st.sampled_from([0, 0, 60])),
)
def test_moved_times_are_those_that_reading_in_the_right_zone_gives(
    kind, wrong, right, day, start, wait, wall, suspended
):
    began = epoch(day) - 12 * 3600 + 60 * start
    instants = (began - 60 * wait, began, began + 60 * (wall + suspended))
    times = (datetime.fromtimestamp(instant, ZoneInfo(right)) for instant in instants)
    reader, line = log_of(kind, *(f"{time:%Y-%m-%dT%H:%M:%S}" for time in times), 60 * wall)
    misread, read = (
        parse_chunk(reader(ZoneInfo(zone)), 2**31, Chunk(line.encode())).jobs
        for zone in (wrong, right)
    )
    assume(len(misread["job_id"]))  # in the wrong zone, it may end before it starts
    moved = rezoned(misread, ZoneInfo(wrong), ZoneInfo(right))
    assert [moved[name].tolist() for name in TIMES] == [read[name].tolist() for name in TIMES]
    assert moved["time_notes"].tolist() == [read["account"][0].time_notes]


def test_jobs_of_the_skipped_hour_come_back_to_it_and_are_not_added_again(site):
    source, folder = add_source(site, "farm", format="slurm", time_zone="Europe/Zurich")
    ends_logged = [f"2026-03-29T0{hour}:40:00" for hour in (1, 2, 3)]
    lines = (sacct(n, end, f"{end[:14]}10:00", "30:00") for n, end in enumerate(ends_logged, 1))
    (folder / "log").write_text("".join(lines))
    read_source(source)
    for zone in ("America/Chicago", "Europe/London", "UTC"):
        change(source, time_zone=zone)
        read_source(source)
    assert ends() == [(str(n), epoch(end)) for n, end in enumerate(ends_logged, 1)]
    counts, _ = command("accounting_ingest", "--source", "farm", "--replace")
    assert counts["duplicates"] == 3


def test_a_job_that_only_the_wrong_zone_rejected_is_stored_once_that_is_corrected(site):
    source, folder = add_source(site, "farm", format="slurm")
    across = sacct(1, "2025-10-26T02:10:00", "2025-10-26T02:50:00", "20:00")
    (folder / "log").write_text(across + sacct(2, "2025-10-26T12:00:00"))
    assert read_source(source).counts.rejected == 1
    change(source, time_zone="Europe/Zurich")
    read_source(source)
    assert ends() == [("1", epoch("2025-10-26T01:10:00")), ("2", epoch("2025-10-26T11:00:00"))]
    assert source.files.get().rejected == 0


def test_a_zone_changed_through_the_api_moves_the_jobs_and_their_summaries(site, api, run_tasks):
    source, folder = add_source(site, "farm", format="slurm", enabled=False)
    (folder / "a").write_text(
        sacct(1, "2025-10-01T01:00:00")
        + sacct(2, "2025-10-09T12:00:00+00:00", "2025-10-09T11:00:00+00:00")
    )
    read_source(source)

    api.patch(f"/api/v1/accounting/log-sources/{source.pk}/", {"time_zone": "Europe/Zurich"})

    assert "Moved 1 job to the time zone Europe/Zurich" in run_tasks()[-1].result
    assert ends() == [("1", epoch("2025-09-30T23:00")), ("2", epoch("2025-10-09T12:00"))]
    assert set(summarised_totals()) == {"2025-09 local", "2025-10 local"}
    assert sorted(Account.objects.values_list("time_zone", flat=True)) == ["", "Europe/Zurich"]


def test_jobs_that_then_coincide_merge_but_two_runs_of_one_id_do_not(site, monkeypatch):
    monkeypatch.setattr(moving, "ROWS_AT_ONCE", 1)
    wrong, folder = add_source(site, "wrong", format="slurm")
    right, other = add_source(site, "right", format="slurm", time_zone="Europe/Zurich")
    runs = sacct(7, "2025-10-09T14:00:00") + sacct(7, "2025-10-09T12:00:00")
    (folder / "a").write_text(runs + sacct(1, "2025-10-09T12:00:00"))
    (other / "a").write_text(sacct(1, "2025-10-09T12:00:00"))
    assert [read_source(source).counts.added for source in (wrong, right)] == [3, 1]

    _, warned = command("accounting_ingest", "--source", "wrong", "--time-zone", "Europe/Zurich")

    assert ends() == [
        (n, epoch(f"2025-10-09T{h}:00")) for n, h in (("1", 10), ("7", 10), ("7", 12))
    ]
    assert all(
        part in warned for part in ("Moved 3 jobs", "two zones need two sources", "Merged 1 job")
    )


def test_a_job_moves_into_a_frozen_month_only_once_that_is_thawed(site):
    source, folder = add_source(site, "farm", format="slurm")
    (folder / "a").write_text(sacct(1, "2025-10-01T01:00:00"))
    read_source(source)
    september = Month.objects.create(site=site, month="2025-09-01", frozen=True)
    _, warned = command("accounting_ingest", "--source", "farm", "--time-zone", "Europe/Zurich")
    assert "Kept the times of 1 job" in warned
    assert (ends(), moving.is_settled(LogSource.objects.get())) == (
        [("1", epoch("2025-10-01T01:00"))],
        True,
    )
    thaw(september)
    command("accounting_ingest", "--source", "farm")
    assert ends() == [("1", epoch("2025-09-30T23:00"))]


def test_a_frozen_months_job_that_the_new_zone_puts_in_the_next_one_counts_once(site):
    source, folder = add_source(site, "farm", format="slurm")
    times = ["2025-09-09T12:00:00", "2025-09-30T23:00:00", "2025-10-01T01:00:00"]
    (folder / "a").write_text("".join(sacct(*job) for job in enumerate(times, 1)))
    read_source(source)
    freeze(site, "2025-09")

    def jobs_after(*words):
        command(*words)
        return [sums["jobs"] for _, sums in sorted(summarised_totals().items())]

    read = ("accounting_ingest", "--source", "farm")
    assert jobs_after(*read, "--time-zone", "America/Chicago", "--replace") == [2, 1]
    assert jobs_after(*read, "--time-zone", "America/Denver", "--replace") == [2, 1]
    command("accounting_thaw", "--month", "2025-09")
    assert jobs_after(*read) == [2, 1]
    command("accounting_thaw", "--month", "2025-09", "--accept")
    assert jobs_after(*read) == [1, 2]


@pytest.mark.parametrize("step", [1, 4, 7, 10])
@pytest.mark.parametrize("fields", [{"cluster": "b"}, {"time_zone": "Asia/Tokyo", "cluster": "b"}])
def test_a_move_that_is_killed_and_then_undone_leaves_all_as_it_was(
    site, monkeypatch, step, fields
):
    monkeypatch.setattr(moving, "ROWS_AT_ONCE", 2)
    source, folder = add_source(site, "farm", format="slurm")
    (folder / "a").write_text("".join(sacct(n, f"2025-10-02T0{n}:00:00") for n in range(1, 9)))
    (folder / "ce").write_text("".join(ce_line(one_job(id=n)) for n in range(1, 9)))
    read_source(source)
    before = everything()
    LogSource.objects.update(**fields)  # which no signal tells of
    with pytest.raises(Killed):
        read_source(source, kill_at(step))
    assert not Job.objects.filter(identity=None).exists()
    LogSource.objects.update(cluster="", time_zone="UTC")
    read_source(source)
    assert everything() == before


def test_ce_records_match_only_in_their_cluster_and_follow_their_source(site, run_tasks):
    (batch, batch_logs), (ce, ce_logs) = add_source(site, "batch"), add_source(site, "ce")
    (batch_logs / "log").write_text(lsf_line(one_job()))
    (ce_logs / "log").write_text(ce_line(one_job()))
    seen = []
    for source, cluster in ((ce, ""), (ce, "a"), (batch, "a"), (batch, "b")):
        change(source, cluster=cluster)
        run_tasks()
        seen.append(Summary.objects.get().infrastructure)
    assert seen == ["grid", "local", "grid", "local"]


def test_parting_two_sources_finds_the_jobs_that_were_taken_for_duplicates(site, run_tasks):
    for name in "ab":
        source, folder = add_source(site, name)
        write_logs(folder, some_jobs(5))
    run_tasks()
    assert Job.objects.count() == 5
    change(source, cluster="b")
    run_tasks()
    assert Job.objects.count() == 10


def test_ce_records_that_record_no_source_go_with_their_jobs(site, run_tasks):
    source, folder = add_source(site, "farm", enabled=False)
    write_logs(folder, [one_job()])
    read_source(source)
    CeRecord.objects.update(source=None)
    change(source, cluster="a")
    run_tasks()
    assert [(job.cluster, job.record.vo) for job in Job.objects.all()] == [("a", "atlas")]
