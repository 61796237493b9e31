from unittest import mock
from zoneinfo import ZoneInfo

import pytest

from accounting.sources.readers.chunks import MAX_RECORD_LENGTH, is_whole
from accounting.sources.readers.gathering import Gatherer
from portal.console.demo.sample_logs import ce_line, lsf_line
from tests.accounting.ingest.helpers import one_job
from tests.accounting.readers.samples import (
    LINES,
    LOGS,
    NOW,
    content_of,
    edited,
    entries,
    jobs_of,
    parse,
    reader_for,
)


@pytest.mark.parametrize(
    ("name", "old", "new", "reason"),
    [
        ("lsf", " 1789387560 ", " soon ", "At character 21, expected the end time, found 'soon "),
        ("lsf", " 1789387560 ", f" {NOW + 2 * 86400 + 1} ", "more than two days from now"),
        ("lsf", " 1789387560 ", " 1789383950 ", "ends 10 seconds before it starts"),
        ("lsf", '0 1 "wn0101" 64', '0 2 "wn0101" 64', "A list of 2 hosts has 1."),
        ("lsf", " 500006 ", f" {10**18} ", "beyond belief"),
        ("lsf", " 500006 ", f" {'9' * 19} ", "beyond belief"),
        ("lsf", '"local"', f'"{"q" * 2001}"', "queue is longer than 2000 characters"),
        ("lsf", "./fit", "x" * MAX_RECORD_LENGTH, "longer than 1 MB"),
        ("slurm", "2026-09-14T12", "2026-13-14T12", "End is '2026-13-14T12:00:00', which is not"),
        ("slurm", "|grid|", "|", "has 14 columns, not 15"),
        ("htcondor", "|7200|", "|nan|", "The wall time is 'nan'"),
        ("pbs", " end=1789387200", "", "has no end"),
        ("pbs", "wn0101/0+", "wn0101/x+", "exec_host is 'wn0101/x'"),
        ("sge", ":smp:8:", ":smp:", "no maxvmem"),
        ("ce", ' "lrmsID=520001"', "", "has no lrmsID"),
        ("ce", "2026-09-14 10:58:00", "14/09/2026 10:58", "timestamp is '14/09/2026 10:58'"),
        ("ce", "2026-09-14", "2026-02-30", "timestamp is '2026-02-30 10:58:00'"),
        ("ce", '"ceID', '"ce"timestamp=2026-09-14 10:59:00" "ceID', "parts of two records"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_record_is_rejected_with_its_cause_and_costs_no_other(name, old, new, reason):
    batch = parse(name, f"{LINES[name]}\n{edited(name, old, new)}\n{LINES[name]}\n")
    (rejection,) = batch.rejections
    assert reason in rejection.reason
    assert rejection.line_index == 1
    assert len(entries(batch)) == 2


def test_a_recent_lsf_record_that_stops_before_its_fair_share_group_is_rejected():
    (rejection,) = parse("lsf", LINES["lsf"].partition(' "/group6')[0]).rejections
    assert rejection.reason == "The record ends before chargedSAAP."


@pytest.mark.parametrize("name", LOGS)
def test_a_log_saved_on_windows_reads_as_the_original(name):
    content = LOGS[name].read_bytes()
    saved = b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n") + b"\r\n \r\n"
    assert entries(parse(name, saved)) == entries(parse(name, content)) != []
    assert parse(name, saved).rejected == parse(name, content).rejected


def test_nuls_left_by_truncation_cost_no_job_and_are_never_stored():
    (job,) = entries(parse("lsf", "\0" * 5000 + edited("lsf", '"mvarga"', '"m\0v"')))
    assert job.account.user == "m\\x00v"


@pytest.mark.parametrize("name", LINES)
def test_a_line_counts_as_whole_only_once_no_later_byte_can_change_its_record(name):
    line = LINES[name].encode() + (b" more=1" if name == "pbs" else b"")
    whole = [end for end in range(len(line) + 1) if is_whole(reader_for(name), line[:end])]
    assert len(line) in whole
    for end in whole:
        assert entries(parse(name, line[:end])) == entries(parse(name, line))


def test_slurm_times_are_in_the_sources_zone_even_in_the_hour_that_is_repeated():
    line = "1|x|u|g|2026-10-25T02:40:00|2026-10-25T02:10:00|00:30:00|60|q|1|1|wn1|||COMPLETED"
    (job,) = entries(parse("slurm", line, ZoneInfo("Europe/Zurich")))
    assert (job.start_time, job.end_time) == (1792888800, 1792890600)
    assert job.account.time_zone == "Europe/Zurich"


def test_slurm_skips_its_header_and_the_pending_rest_of_an_array():
    log = "JobID|JobName|User\n" + edited("slurm", "6100|", "12_[3-40%2]|")
    batch = parse("slurm", log)
    assert (batch.skipped, batch.read) == (2, 2)


def test_sacct_may_end_each_line_with_a_bar():
    log = LOGS["slurm"].read_text()
    assert content_of(parse("slurm", log.replace("\n", "|\n"))) == content_of(parse("slurm", log))


def test_a_quoted_pbs_value_cannot_pose_as_another_key():
    (job,) = entries(parse("pbs", LINES["pbs"] + ' account="a; user=root queue=x"'))
    assert (job.account.user, job.account.queue) == ("atlpil07", "grid")


def test_a_colon_in_a_grid_engine_category_shifts_nothing():
    with_colons = parse("sge", edited("sge", "-pe smp", "-l h_rt=01:00:00 -pe smp"))
    assert content_of(with_colons) == content_of(parse("sge", LINES["sge"]))


def test_the_tasks_of_a_parallel_grid_engine_job_are_not_jobs():
    batch = parse("sge", edited("sge", ":NONE:819200000", ":1.wn0102:819200000"))
    assert (jobs_of(batch), batch.skipped) == ([], 1)


def test_ce_fields_may_come_in_another_order_and_a_dn_may_hold_quotes():
    line = '"lrmsID=7" "userDN=/CN=a "b" c" "ceID=ce" "timestamp=2026-09-14 10:58:00"'
    (submission,) = entries(parse("ce", line))
    assert submission == ("7", 1789383480, ("ce", '/CN=a "b" c', "", "", ""), 0)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_ordinary_ce_lines_are_read_in_blocks(line_end):
    log = "".join(ce_line(one_job(id=number)) for number in range(1, 4))
    with mock.patch.object(Gatherer, "add", side_effect=AssertionError):
        assert len(entries(parse("ce", log.replace("\n", line_end)))) == 3


def test_a_record_with_an_unclosed_quote_does_not_take_the_next_line_for_its_rest():
    batch = parse("lsf", lsf_line(one_job()).replace("/bin/bash;", "/bin/bash\n", 1) * 2)
    assert (entries(batch), batch.rejected) == ([], 4)


@pytest.mark.parametrize("name", LINES)
@pytest.mark.parametrize("piece", ['"', '"" ', '" "', " ", "1", "1:", "1|", "a='", "1_[", "1|\n"])
def test_a_long_repetition_does_not_hang_a_reader(name, piece):
    """Each of these would take minutes if any pattern's time grew with the square of its input."""
    line, reader = LINES[name], reader_for(name)
    for place in (len(line) // 4, len(line) // 2, len(line)):
        record = line[:place] + piece * (100_000 // len(piece))
        parse(name, f"{line}\n{record}")
        is_whole(reader, record.encode())
        assert 0 <= reader.chunk_end(record.encode()) <= len(record)
