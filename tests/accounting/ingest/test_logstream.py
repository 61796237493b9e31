import bz2
import gzip
import io
import lzma
import os
import tarfile
from functools import partial

import pytest

from accounting.domain import logstream, parallel
from accounting.domain.batches import MAX_RECORD_LENGTH, Chunk, parse_chunk
from accounting.domain.logstream import Position, open_log
from portal.core.errors import Refusal
from tests.accounting.ingest.samples import (
    CASES,
    LINES,
    LOGS,
    NOW,
    content_of,
    entries,
    parse,
    reader_for,
)

LSF = LOGS["lsf"].read_bytes()


class Follower:
    """Reads one log again and again, as successive runs do."""

    def __init__(self, path, name="lsf"):
        self.path, self.reader = path, reader_for(name)
        self.position = Position()
        self.entries, self.reasons = [], []

    def read(self, content):
        self.path.write_bytes(content)
        with open_log(self.path) as log:
            log.check_format(self.reader)
            for chunk, position in log.chunks(self.reader, log.furthest([self.position])):
                batch = parse_chunk(self.reader, NOW, chunk)
                self.position = position
                self.entries += entries(batch)
                self.reasons += [rejection.reason for rejection in batch.rejections]
        return self


@pytest.fixture
def log(tmp_path):
    return Follower(tmp_path / "log")


@pytest.mark.parametrize(
    ("name", "path"),
    [
        *((name, path) for name, path in LOGS.items() if name != "slurm"),
        ("slurm", CASES / "slurm-bar-or-newline-in-job-name/logs/slurm_acc.20260914"),
    ],
)
def test_a_log_read_as_it_grows_gives_what_it_gives_when_read_at_once(tmp_path, name, path):
    content, log = path.read_bytes(), Follower(tmp_path / "log", name)
    for end in [*range(0, len(content), 7), len(content)]:
        log.read(content[:end])
    whole = parse(name, content)
    assert log.entries == entries(whole)
    assert len(log.reasons) == whole.rejected


@pytest.mark.parametrize("size", [100, 333, 500])
def test_a_slurm_job_stays_with_its_steps_however_the_log_is_chunked(tmp_path, monkeypatch, size):
    monkeypatch.setattr(logstream, "READ_BYTES", size)
    content = LOGS["slurm"].read_bytes()
    assert Follower(tmp_path / "log", "slurm").read(content).entries == entries(
        parse("slurm", content)
    )


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress])
def test_a_log_is_carried_on_with_once_it_is_compressed(log, compress):
    log.read(LSF[:2000]).read(compress(LSF))
    assert log.entries == entries(parse("lsf", LSF))


def test_a_log_that_was_replaced_is_read_from_its_start(log):
    replaced = LSF.replace(b" 42000", b" 43000")
    assert len(log.read(LSF).read(replaced).entries) == 18


def test_a_cut_last_line_is_rejected_in_a_compressed_log_which_cannot_grow(log):
    log.read(gzip.compress(LSF + LSF[:100]))
    assert (len(log.entries), log.reasons) == (9, ["The file ends within this record."])


def test_an_archive_that_is_still_being_written_gives_what_it_holds_and_the_rest_later(log):
    archive = gzip.compress(LSF, compresslevel=0)
    with pytest.raises(Refusal, match="stops early"):
        log.read(archive[:2000])
    assert 0 < len(log.entries) < 9
    assert (log.read(archive).entries, log.reasons) == (entries(parse("lsf", LSF)), [])


def test_nothing_is_taken_from_an_archive_whose_checksum_is_wrong(log, monkeypatch):
    monkeypatch.setattr(logstream, "READ_BYTES", 1000)
    with pytest.raises(Refusal, match="CRC check failed"):
        log.read(gzip.compress(LSF * 9, compresslevel=0).replace(b"3000.25", b"9000.25"))
    assert log.entries == []


def test_an_archive_that_expands_without_end_is_refused(log, monkeypatch):
    monkeypatch.setattr(logstream, "FREE_EXPANSION_BYTES", 1 << 20)
    with pytest.raises(Refusal, match="more than 250 times its size"):
        log.read(gzip.compress(b"\n" * (8 << 20)))


def test_a_line_of_any_length_is_one_rejected_record(log):
    line = LINES["lsf"].encode() + b"\n"
    log.read(line + b"x" * (20 * MAX_RECORD_LENGTH) + b"\n" + line)
    assert (len(log.entries), log.reasons) == (2, ["The record is longer than 1 MB."])


def tar_of(content):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        member = tarfile.TarInfo("lsb.acct")
        member.size = len(content)
        tar.addfile(member, io.BytesIO(content))
    return archive.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lzma.compress(LSF), "xz file"),
        (LSF.replace(b"\n", b"\r"), "carriage returns alone"),
        (tar_of(LSF), "tar archive"),
        *((LOGS[name].read_bytes(), f"format {name}") for name in ("slurm", "htcondor", "pbs")),
        (LOGS["sge"].read_bytes(), "a log of Grid Engine, not LSF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_of_another_kind_is_refused_by_name(log, content, message):
    with pytest.raises(Refusal, match=message):
        log.read(content)


@pytest.fixture
def workers_for_any_size(monkeypatch):
    monkeypatch.setattr(parallel, "SMALL_CHUNK_BYTES", 0)


def test_workers_give_the_same_batches_in_the_same_order(workers_for_any_size):
    chunks = list(enumerate(Chunk(line) for line in LSF.splitlines(keepends=True)))
    parse_one = partial(parse_chunk, reader_for("lsf"), NOW)
    batches = [(label, content_of(batch)) for label, batch in parallel.parse_all(parse_one, chunks)]
    assert batches == [(label, content_of(parse_one(chunk))) for label, chunk in chunks]


def test_a_worker_that_dies_stops_the_run_rather_than_losing_its_chunk(workers_for_any_size):
    with pytest.raises(EOFError):
        list(parallel.parse_all(lambda chunk: os._exit(1), [(0, Chunk(LSF))]))
