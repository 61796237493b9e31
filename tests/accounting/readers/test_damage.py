"""What a full disk, a broken clock or an odd figure does to a record, in every format."""

from dataclasses import replace

import pytest

from portal.console.demo.sample_logs import ce_line
from tests.accounting.ingest.helpers import one_job
from tests.accounting.readers.samples import Follower, entries, jobs_of, parse
from tests.sample_logs import SAMPLE_LOGS

ONE_LINE_EACH = ["lsf", "htcondor", "pbs", "sge", "records", "ce"]
FIRST, SECOND = (replace(one_job(id=number), hosts=("wn1",)) for number in (41, 52))


def log_of(name, job):
    return SAMPLE_LOGS[name].header + SAMPLE_LOGS[name].record(job)


def two_records(name):
    if name == "ce":
        return ce_line(FIRST), ce_line(SECOND)
    return log_of(name, FIRST), SAMPLE_LOGS[name].record(SECOND)


@pytest.mark.parametrize("name", [*ONE_LINE_EACH, "slurm"])
def test_two_records_that_lack_the_line_feed_between_them_both_count(name):
    first, second = two_records(name)
    parsed = parse(name, first.rstrip("\n") + second)
    assert (entries(parsed), parsed.rejected) == (entries(parse(name, first + second)), 0)


@pytest.mark.parametrize("name", ONE_LINE_EACH)
def test_a_torn_record_is_never_misread_and_seldom_costs_the_next(name):
    first, second = two_records(name)
    # A queue's name can gain letters from the torn line.
    usage = {entry[:11] for entry in entries(parse(name, first + second))}
    cuts = range(len(first) // 2, len(first))
    results = [entries(parse(name, first[:cut] + second)) for cut in cuts]

    assert {entry[:11] for result in results for entry in result} <= usage
    assert sum(map(bool, results)) > 0.8 * len(cuts)


@pytest.mark.parametrize("name", [*ONE_LINE_EACH, "slurm"])
def test_a_record_counts_that_continues_a_line_which_an_earlier_run_has_read(tmp_path, name):
    first, second = two_records(name)
    log = Follower(tmp_path / "log", name).read(first[:-1].encode())
    assert len(log.entries) == 1

    log.read((first[:-1] + second).encode())
    assert (log.entries, log.reasons) == (entries(parse(name, first + second)), [])


def test_a_torn_record_stays_rejected_when_it_is_retried():
    first, second = two_records("pbs")
    (rejection,) = parse("pbs", first[:-2] + second).rejections
    assert parse("pbs", rejection.text).rejections == [rejection]


def test_a_torn_slurm_line_does_not_lend_its_id_to_the_next_job():
    line = "41|fit|ada|g|2026-09-14T11:00:00|2026-09-14T12:00:00|01:00:00|60|q|1|1|wn1|||FAILED\n"
    for cut in range(line.index("|01:00:00"), line.index("FAILED")):
        parsed = parse("slurm", line[:cut] + line.replace("41", "52"))
        assert (parsed.entries, parsed.rejected) == (0, 1)


@pytest.mark.parametrize("figure", ["16?", "18446744073709551615"])
@pytest.mark.parametrize("name", SAMPLE_LOGS)
def test_memory_that_cannot_be_read_is_zero_and_the_job_counts(name, figure):
    figure = f'"{figure}"' if name == "records" else figure
    (job,) = jobs_of(parse(name, log_of(name, FIRST).replace("1500000", figure)))
    assert (job.memory_real, job.memory_virtual, job.cpu_duration) == (0, 2100000, FIRST.cpu)


@pytest.mark.parametrize("name", SAMPLE_LOGS)
def test_a_start_before_the_year_2000_is_rejected(name):
    job = replace(FIRST, submitted=900_000_000, started=900_000_000)
    (rejection,) = parse(name, log_of(name, job)).rejections
    assert rejection.reason == "The job starts before the year 2000."


@pytest.mark.parametrize("name", ["lsf", "slurm", "history", "pbs", "sge"])
def test_a_start_over_a_day_before_the_submission_is_rejected(name):
    def rejections(lead):
        return parse(name, log_of(name, replace(FIRST, submitted=FIRST.started + lead))).rejections

    assert rejections(86400) == []
    assert "more than a day before it was submitted" in rejections(86401)[0].reason
