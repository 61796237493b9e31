"""From the rows of ARC's database to jobs, or to CE records."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any
from urllib.parse import unquote

import numpy as np

from accounting.domain.columns import Column, Columns, columns_of, objects, only, transposed
from accounting.domain.entries import (
    MAX_KILOBYTES,
    BatchAccount,
    GridIdentity,
    LoggedJob,
    LoggedSubmission,
    Malformed,
    OwnIdentity,
    Rejection,
    arc_id_of,
    batch_account,
    first_and_all_nodes,
    own_identity,
)
from accounting.domain.records import BENCHMARK_SPELLINGS, BenchmarkType
from accounting.sources.readers.chunks import MAX_RECORD_LENGTH, MAX_REJECTIONS_KEPT, Parsed
from accounting.sources.readers.plausibility import job_faults, submission_faults
from accounting.sources.shipper.script import ARC_COLUMNS, arc_line
from portal.core.text import storable

Row = Sequence[Any]
Table = dict[str, Sequence[Any]]

# ARC's publisher names these by their URL alone, and puts the interface before any other.
BARE_INTERFACES = ("org.ogf.glue.emies.activitycreation", "org.nordugrid.gridftpjob")
FILLER_BENCHMARK = (BenchmarkType.HEPSPEC, 1.0)
NO_BENCHMARK = ("", 0.0)


def parse_rows(rows: Sequence[Row], now: int, *, as_ce_records: bool) -> Parsed:
    """Read rows of ARC's database. One that is at fault is rejected, and costs no other."""
    return _parsed(dict(enumerate(rows)), [], now, as_ce_records)


def parse_lines(data: bytes, now: int, *, as_ce_records: bool) -> Parsed:
    """Read rows that `arc_line` wrote."""
    rows: dict[int, Row] = {}
    rejections = []
    for index, line in enumerate(data.splitlines()):
        try:
            values = json.loads(line)
            rows[index] = tuple(values[name] for name in ARC_COLUMNS)
        except (ValueError, LookupError, TypeError, RecursionError):
            text = storable(line[:MAX_RECORD_LENGTH].decode(errors="backslashreplace"))
            rejections.append(Rejection(index, text, "This is not a row of ARC's database."))
    return _parsed(rows, rejections, now, as_ce_records)


def _parsed(rows: dict[int, Row], rejections: list[Rejection], now: int, is_ce: bool) -> Parsed:
    offered = len(rows) + len(rejections)
    if is_ce:  # a job that never reached the batch system has nothing to be joined to
        place = list(ARC_COLUMNS).index("LocalJobID")
        rows = {index: row for index, row in rows.items() if row[place]}
    convert = _ce_records if is_ce else _jobs

    def reject(index: int, reason: str) -> None:
        rejections.append(Rejection(index, arc_line(rows.pop(index))[:MAX_RECORD_LENGTH], reason))

    try:
        columns = convert(_table(rows))
    except Malformed:
        for index, reason in list(_malformed(rows, convert)):
            reject(index, reason)
        columns = convert(_table(rows))
    indexes, is_sound = list(rows), np.ones(len(rows), bool)
    for place, reason in (submission_faults if is_ce else job_faults)(columns, now):
        if is_sound[place]:
            is_sound[place] = False
            reject(indexes[place], reason)
    sound = _with_integers(only(columns, is_sound))
    nothing = _with_integers(columns_of(LoggedJob if is_ce else LoggedSubmission, []))
    return Parsed(
        jobs=nothing if is_ce else sound,
        submissions=sound if is_ce else nothing,
        rejections=sorted(rejections)[:MAX_REJECTIONS_KEPT],
        skipped=offered - len(rows) - len(rejections),
        rejected=len(rejections),
        line_feeds=offered,
    )


def _table(rows: dict[int, Any]) -> Table:
    return transposed(list(ARC_COLUMNS), list(rows.values()))


def _malformed(
    rows: dict[int, Row], convert: Callable[[Table], Columns]
) -> Iterator[tuple[int, str]]:
    for index, row in rows.items():
        try:
            convert(_table({index: row}))
        except Malformed as fault:
            yield index, str(fault)


def _with_integers(columns: Columns) -> Columns:
    return {
        name: values.astype(np.int64) if values.dtype == float else values
        for name, values in columns.items()
    }


def _jobs(table: Table) -> Columns:
    submit, end, wall = (_numbers(table, n) for n in ("SubmitTime", "EndTime", "UsedWalltime"))
    wall = wall.clip(0)
    started = submit + _numbers(table, "Wait")
    cpu = (_numbers(table, name).clip(0) for name in ("UsedCPUUserTime", "UsedCPUKernelTime"))
    zeros = np.zeros(len(end))
    return {
        "job_id": _each(_job_id, table, "LocalJobID", "JobID"),
        "array_index": zeros,
        "submit_time": submit,
        "start_time": np.where((submit <= started) & (started <= end), started, end - wall),
        "end_time": end,
        "wall_duration": wall,
        "cpu_duration": np.add(*cpu),
        "processors": _numbers(table, "CPUCount").clip(0),
        "node_count": _numbers(table, "NodeCount").clip(0),
        "memory_real": _memory(table, "UsedMemory"),
        "memory_virtual": _memory(table, "UsedVirtMem"),
        "account": _each(_account, table, "LocalUser", "Queue", "Benchmark"),
        "node": _each(lambda nodes: _nodes(nodes)[0], table, "Nodes"),
        "all_nodes": _each(lambda nodes: _nodes(nodes)[1], table, "Nodes"),
        "gpus": zeros,
        "identity": _each(_identity, table, "Interface", "URL", "User", "VO", "FQAN"),
        "origin": np.frombuffer(b"".join(_each(_origin, table, "URL", "JobID")), "<i8") | 1,
        "arc_id": _arc_ids(table),
    }


def _ce_records(table: Table) -> Columns:
    names = ("LocalUser", "Interface", "URL", "User", "VO", "FQAN")
    return {
        "job_id": _each(_text, table, "LocalJobID"),
        "timestamp": _numbers(table, "SubmitTime"),
        "identity": _each(_ce_identity, table, *names),
        "arc_id": _arc_ids(table),
    }


def _arc_ids(table: Table) -> Column:
    return _each(_arc_id, table, "LocalJobID", "JobID").astype(np.int64)


def _arc_id(local_job_id: bytes, job_id: bytes) -> int:
    """Give one only if the job may be HTCondor's, as ARC calls those CLUSTER.HOST."""
    return arc_id_of(_text(job_id)) if "." in _text(local_job_id) else 0


def _numbers(table: Table, name: str) -> Column:
    try:
        numbers = np.fromiter(table[name], float)
    except (TypeError, ValueError, OverflowError):
        numbers = np.array([np.nan])
    if not np.isfinite(numbers).all():
        raise Malformed(f"{name} is not a number.")
    return numbers


def _memory(table: Table, name: str) -> Column:
    """Read memory figures. One that cannot be right is left out, and does not cost the job."""
    figures = (n if isinstance(n, int) and 0 <= n <= MAX_KILOBYTES else 0 for n in table[name])
    return np.fromiter(figures, float)


def _each(function: Callable[..., Any], table: Table, *names: str) -> Column:
    try:
        return objects(map(function, *(table[name] for name in names)))
    except TypeError:
        raise Malformed(f"One of {', '.join(names)} is not text.") from None


def _text(value: bytes | str | None) -> str:
    """Decode a text, in which A-REX writes quotes, hashes and control characters as %xx."""
    text = value.decode(errors="backslashreplace") if isinstance(value, bytes) else value or ""
    text = unquote(text, errors="backslashreplace") if "%" in text else text
    return text if str.isprintable(text) else storable(text)


def _job_id(local_job_id: bytes, job_id: bytes) -> str:
    return _text(local_job_id or job_id)


_repeated_text = lru_cache(maxsize=1000)(_text)


def _origin(url: bytes, job_id: bytes) -> bytes:
    """Give a digest of the CE and the JobID, as two CEs of ARC 7 can draw the same JobID."""
    return blake2b(f"{_repeated_text(url)} {_text(job_id)}".encode(), digest_size=8).digest()


@lru_cache(maxsize=10_000)
def _nodes(nodes: bytes) -> tuple[str, str]:
    return first_and_all_nodes(_text(nodes).split(":"))


@lru_cache(maxsize=10_000)
def _account(local_user: bytes, queue: bytes, benchmark: bytes) -> BatchAccount:
    kind, level = _benchmark(_text(benchmark))
    user = _text(local_user).partition(":")[0]
    return batch_account(user, _text(queue), benchmark_type=kind, benchmark_level=level)


def _benchmark(text: str) -> tuple[str, float]:
    name, _, figure = text.partition(":")
    try:
        kind, level = BENCHMARK_SPELLINGS[name.strip().lower()], float(figure)
    except (KeyError, ValueError):
        return NO_BENCHMARK
    return (kind, level) if 0 < level < 1e6 and (kind, level) != FILLER_BENCHMARK else NO_BENCHMARK


@lru_cache(maxsize=10_000)
def _identity(*values: bytes) -> OwnIdentity:
    interface, url, user, vo, fqan = map(_text, values)
    prefix = "" if interface in BARE_INTERFACES else interface.removeprefix("org.nordugrid.")
    issuer = user.rpartition("/")[0] if user.startswith("https://") else ""  # ISSUER/SUBJECT
    submit_host = f"{prefix}:{url}" if prefix else url
    return own_identity(submit_host, user, fqan or (vo and f"/{vo}"), issuer)


@lru_cache(maxsize=10_000)
def _ce_identity(local_user: bytes, *values: bytes) -> GridIdentity:
    return _identity(*values).as_the_ces(_text(local_user).partition(":")[0])
