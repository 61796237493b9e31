"""Usual records are read a block at a time, and must give just what they give one by one."""

import json
from dataclasses import replace
from datetime import UTC, datetime
from random import Random
from unittest import mock
from zoneinfo import ZoneInfo

import pytest

from accounting.sources.readers import chunks
from accounting.sources.readers.chunks import is_whole
from accounting.sources.readers.gathering import Gatherer
from portal.console.demo.sample_logs import JobKind, draw_jobs
from tests.accounting.readers.samples import ALL_LOGS, content_of, jobs_of, parse, reader_for
from tests.sample_logs import SAMPLE_LOGS, USUAL_WORK

WORKLOAD = replace(
    USUAL_WORK,
    kinds={
        JobKind("grid"): 2,
        JobKind("mpi", cores=4, nodes=2): 1,
        JobKind("gpu", cores=8, through_ce=False, gpus=2): 1,
    },
)
# Europe's clocks go back on the second of these days.
JOBS = list(draw_jobs(Random(1), 300, range(1792800000, 1793100000), WORKLOAD))
RAN = [job for job in JOBS if job.started]
ROUNDS = 150
AWKWARD = [
    *(bytes([byte]) for byte in b"\" |:;\n\r\0-*.=0#,'[{\\\xff"),
    *(text.encode() for text in ("²", "٣", "\x85", "inf", "T24:00", "+99:00", "\\u0000", "\ufeff")),
    *(b"", b"9" * 13, b"9" * 30, b"1e99", b"undefined", b"\n***\n", b"\n\n", b"G", b"NONE"),
]


def log_of(name, jobs):
    return SAMPLE_LOGS[name].header + "".join(map(SAMPLE_LOGS[name].record, jobs))


def one_by_one(*arguments):
    with mock.patch.object(Gatherer, "add_usual_lines", return_value=None):
        return parse(*arguments)


def damaged_logs(name, count):
    """Give the cases' logs and made-up ones, with bytes changed and stretches torn out."""
    rng = Random(name)
    logs = [path.read_bytes()[:4000] for path in ALL_LOGS[name]]
    logs += [log_of(name, JOBS[:5]).encode()] * len(logs) if name in SAMPLE_LOGS else []
    for _ in range(count):
        data = bytearray(rng.choice(logs))
        for _ in range(rng.choice((1, 1, 2, 3, 20))):
            place = rng.randrange(len(data) + 1)
            if rng.random() < 0.2:
                data[place : data.find(b"\n", place) + 1] = b""
            else:
                data[place : place + rng.choice((0, 1, 1, 3, 12))] = rng.choice(AWKWARD)
        yield bytes(data), rng.randint(1, 5000)


@pytest.mark.parametrize("name", SAMPLE_LOGS)
def test_every_format_gives_the_jobs_that_were_written(name):
    parsed = parse(name, log_of(name, JOBS))

    assert parsed.rejected == 0
    for read, job in zip(jobs_of(parsed), RAN, strict=True):
        assert (read.start_time, read.end_time) == (job.started, job.ended)
        assert (read.wall_duration, read.cpu_duration) == (job.wall, job.cpu)
        assert (read.processors, read.account.user) == (len(job.hosts), job.user)
        assert read.memory_real * 7 == read.memory_virtual * 5 == 10_500_000 * len(job.hosts)
        assert read.node == ("" if name == "htcondor" else job.hosts[0])
        assert read.gpus == (0 if name in ("lsf", "htcondor", "sge") else job.gpus)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", SAMPLE_LOGS)
def test_ordinary_records_are_read_in_blocks(name, line_end):
    with mock.patch.object(Gatherer, "add", side_effect=AssertionError):
        assert parse(name, log_of(name, JOBS).replace("\n", line_end)).entries == len(RAN)


@pytest.mark.parametrize("name", SAMPLE_LOGS)
def test_both_ways_agree_across_a_clock_change(name):
    arguments = name, log_of(name, JOBS), ZoneInfo("Europe/Zurich")
    assert content_of(parse(*arguments)) == content_of(one_by_one(*arguments))


@pytest.mark.parametrize("name", ALL_LOGS)
def test_damage_crashes_no_reader_and_both_ways_agree_on_what_is_left(name):
    for data, block_bytes in damaged_logs(name, ROUNDS):
        with mock.patch.object(chunks, "BLOCK_BYTES", block_bytes):
            parsed = parse(name, data)
        is_whole(reader_for(name), data)

        assert content_of(parsed) == content_of(one_by_one(name, data)), data
        assert parsed.line_feeds == data.count(b"\n")
        assert parsed.rejected == len(parsed.rejections)
        texts = [rejection.text + rejection.reason for rejection in parsed.rejections]
        for job in jobs_of(parsed):
            assert all(type(n) is int and 0 <= n < 2**63 for n in (*job[1:11], job.gpus))
            texts += [job.job_id, job.node, *job.account[:4], *(job.identity or ())]
        assert b"\0" not in "".join(texts).encode()


TIMES = {
    "epoch": lambda time: time,
    "with a fraction": lambda time: time + 0.75,
    "as text": str,
    "Kubernetes": lambda time: f"{datetime.fromtimestamp(time, UTC):%Y-%m-%dT%H:%M:%SZ}",
    "with no zone": lambda time: f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M:%S}",
}
MEMBERS = {
    "LocalJobId": ["pod-7f9c", "12[3]", 17, " a b ", "1\n2", "é", None],
    "WallDuration": [3600, 2.5, "3601", "1:00:00", "1\n2", -1, 1e30],
    "CpuDuration": [None, 7, 3.5, "x"],
    "Processors": [None, 8, 1.5, 0.1, "2"],
    "Gpus": [None, 1, 0.5],
    "MemoryReal": [None, 2048, 2.5, "2G", 10**15 - 1, -3],
    "Nodes": [None, "wn[1-3]"],
    "Node": [None, " wn7.example.org "],
    "FQAN": [None, "/atlas", " /cms/Role=pilot "],
    "VO": [None, "lhcb"],
    "LocalUserId": [None, "anna", 1000],
    "Labels": [None, ["a", ["b"]], {"app": "x"}],
}


@pytest.mark.parametrize("spelling", TIMES)
def test_both_ways_agree_on_job_records_of_every_shape(spelling):
    rng, lines = Random(spelling), []
    for job in JOBS:
        record = {"EndTime": TIMES[spelling](job.ended)}
        if rng.random() < 0.5:
            record["StartTime"] = TIMES[spelling](job.ended - 4000)
        for name, values in MEMBERS.items():
            record[name] = rng.choice(values if rng.random() < 0.3 else values[:2])
        lines.append(json.dumps(record) + "\n")
    arguments = "records", "".join(lines), ZoneInfo("Europe/Zurich")

    with mock.patch.object(Gatherer, "add", autospec=True, side_effect=Gatherer.add) as singly:
        parsed = parse(*arguments)

    assert content_of(parsed) == content_of(one_by_one(*arguments))
    assert spelling == "with no zone" or singly.call_count < parsed.entries / 2
