import bz2
import gzip
import io
import lzma
import os
import tarfile
from functools import partial

import pytest

from accounting.domain.positions import Position
from accounting.sources.files import parallel, stream
from accounting.sources.files.stream import open_log
from accounting.sources.readers import READERS
from accounting.sources.readers.chunks import (
    MAX_RECORD_LENGTH,
    Chunk,
    chunk_end,
    last_record_start,
    parse_chunk,
)
from accounting.sources.shipper import script
from portal.core.errors import Refusal
from tests.accounting.readers.samples import (
    CASES,
    LINES,
    LOGS,
    NOW,
    Follower,
    content_of,
    entries,
    parse,
    reader_for,
)

LSF = LOGS["lsf"].read_bytes()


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
    monkeypatch.setattr(stream, "READ_BYTES", size)
    content = LOGS["slurm"].read_bytes()
    assert Follower(tmp_path / "log", "slurm").read(content).entries == entries(
        parse("slurm", content)
    )


def test_a_log_of_short_records_is_read_in_smaller_chunks(tmp_path, monkeypatch):
    monkeypatch.setattr(stream, "JOBS_PER_CHUNK", 5000)
    (path := tmp_path / "log").write_text(f"{LINES['htcondor']}\n" * 12_000)
    with open_log(path) as log:
        chunks = [chunk for chunk, _ in log.chunks(reader_for("htcondor"), Position())]
    assert [round(bytes(chunk.data).count(b"\n"), -3) for chunk in chunks] == [5000, 5000, 2000]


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
    monkeypatch.setattr(stream, "READ_BYTES", 1000)
    with pytest.raises(Refusal, match="CRC check failed"):
        log.read(gzip.compress(LSF * 9, compresslevel=0).replace(b"3000.25", b"9000.25"))
    assert log.entries == []


def test_an_archive_that_expands_without_end_is_refused(log, monkeypatch):
    monkeypatch.setattr(script, "FREE_EXPANSION_BYTES", 1 << 20)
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
        (LSF.decode().encode("utf-16"), "UTF-16"),
        *((LOGS[name].read_bytes(), f"format {name}") for name in ("slurm", "htcondor", "pbs")),
        (LOGS["sge"].read_bytes(), "a log of Grid Engine, not LSF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_of_another_kind_is_refused_by_name(log, content, message):
    with pytest.raises(Refusal, match=message):
        log.read(content)


@pytest.mark.parametrize("name", READERS)
def test_a_file_with_no_line_of_the_format_is_refused_once(tmp_path, name):
    with pytest.raises(Refusal, match=r"No line has the shape of the format .*\. \w"):
        Follower(tmp_path / "log", name).read(b"Notes on the logs\nAsk the batch team.\n")


def test_a_log_may_begin_with_any_amount_of_damage(log):
    log.read(b"\0" * 3_000_000 + b"garbled line\n" * 2000 + LSF)
    assert (len(log.entries), len(log.reasons)) == (9, 2000)


def test_a_cut_last_line_is_rejected_in_a_log_that_cannot_grow(tmp_path):
    (path := tmp_path / "log").write_bytes(gzip.compress(LSF + LSF[:100]))
    with open_log(path) as log:
        assert [chunk.is_cut for chunk, _ in log.chunks(reader_for("lsf"), Position())] == [
            False,
            True,
        ]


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


def test_a_ce_log_is_cut_after_its_last_line_without_a_search_for_jobs(monkeypatch):
    reader = READERS["slurm"]()
    monkeypatch.setattr(type(reader), "after", None)
    line = b'"timestamp=2026-09-14 10:58:00" "ceID=ce" "jobID=1" "lrmsID=7"\n'
    for cut in (chunk_end, last_record_start):
        assert cut(reader, line * 3 + line[:20]) == len(line) * 3
