"""Records as rows under APEL's field names: what exports print and messages carry."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from operator import itemgetter
from typing import Any

from accounting.domain.message_formats import Kind
from accounting.domain.nodes import names_in_host_list
from accounting.domain.records import JobRecord, ServiceLevel, SummaryRecord

# A field with no value is None.
Row = dict[str, Any]


USER_FIELDS = ("GlobalUserName", "LocalUserId")
_OWNER = ("GlobalUserName", "VO", "VOGroup", "VORole")
_SUMMARY = ("Site", "Month", "Year", *_OWNER, "SubmitHost")
_SIZE = ("NodeCount", "Processors")
_END_TIMES = ("EarliestEndTime", "LatestEndTime")
_DURATIONS = ("WallDuration", "CpuDuration")
LEVEL = ("ServiceLevelType", "ServiceLevel")
NORMALISED_DURATIONS = ("NormalisedWallDuration", "NormalisedCpuDuration")
AMOUNTS = (*_DURATIONS, *NORMALISED_DURATIONS, "NumberOfJobs")
_TOTALLED_BY: dict[str, Callable[[Iterable[int]], int]] = {
    "EarliestEndTime": min,
    "LatestEndTime": max,
    **dict.fromkeys(AMOUNTS, sum),
}

FIELDS = {
    Kind.JOBS: (
        *("Site", "SubmitHost", "SubmitHostType", "Queue", "LocalJobId", "LocalUserId", "FQAN"),
        *(*_OWNER, "InfrastructureType", *_DURATIONS, *_SIZE, "StartTime", "EndTime"),
        *("MemoryReal", "MemoryVirtual", *LEVEL),
    ),
    Kind.SUMMARIES: (
        *(*_SUMMARY, "InfrastructureType", *LEVEL, *_SIZE),
        *(*_END_TIMES, *_DURATIONS, "NumberOfJobs"),
    ),
    Kind.NORMALISED: (
        *_SUMMARY,
        "Infrastructure",
        "ServiceLevelType",
        *_SIZE,
        *_END_TIMES,
        *AMOUNTS,
    ),
    Kind.SYNC: ("Site", "SubmitHost", "NumberOfJobs", "Month", "Year"),
}
WHOLE_JOB = (*FIELDS[Kind.JOBS], "Gpus", "Node", "Nodes")


def job_row(job: JobRecord) -> Row:
    # Stored fingerprints hash the values in this order. Change it, and every sent day goes again.
    return {
        "Site": job.site,
        "SubmitHost": job.submit_host or None,
        "SubmitHostType": job.submit_host_type or None,
        "Queue": job.queue or None,
        "LocalJobId": job.local_job_id,
        "LocalUserId": job.local_user_id or None,
        "FQAN": job.fqan or None,
        "GlobalUserName": job.global_user_name or None,
        "VO": job.vo or None,
        "VOGroup": job.vo_group or None,
        "VORole": job.vo_role or None,
        "InfrastructureType": str(job.infrastructure),
        "WallDuration": job.wall_duration,
        "CpuDuration": job.cpu_duration,
        "NodeCount": job.node_count,
        "Processors": job.processors,
        "StartTime": job.start_time,
        "EndTime": job.end_time,
        "MemoryReal": job.memory_real,
        "MemoryVirtual": job.memory_virtual,
        **_level_fields(job.service_level),
    }


def whole_job_row(job: JobRecord) -> Row:
    """Add what APEL has no field for."""
    nodes = ",".join(names_in_host_list(job.all_nodes)) or job.node
    return job_row(job) | {"Gpus": job.gpus, "Node": job.node or None, "Nodes": nodes or None}


def summary_row(summary: SummaryRecord) -> Row:
    key = summary.key
    return {
        "Site": key.site,
        "Month": key.month,
        "Year": key.year,
        "GlobalUserName": key.global_user_name or None,
        "VO": key.vo or None,
        "VOGroup": key.vo_group or None,
        "VORole": key.vo_role or None,
        "SubmitHost": key.submit_host or None,
        "InfrastructureType": str(key.infrastructure),
        **_level_fields(key.service_level),
        "NodeCount": key.node_count,
        "Processors": key.processors,
        "EarliestEndTime": summary.earliest_end_time,
        "LatestEndTime": summary.latest_end_time,
        "WallDuration": summary.wall_duration,
        "CpuDuration": summary.cpu_duration,
        "NumberOfJobs": summary.number_of_jobs,
    }


def normalised_row(summary: SummaryRecord) -> Row:
    """Normalise a summary. Rows have no level, so they may share a key until `add_up`."""
    row = summary_row(summary) | dict.fromkeys(NORMALISED_DURATIONS)
    row["Infrastructure"] = row["InfrastructureType"]
    if summary.key.service_level:
        benchmark, level = summary.key.service_level.normalised()
        row["ServiceLevelType"] = str(benchmark)
        row["NormalisedWallDuration"] = _rounded(summary.wall_duration * level)
        row["NormalisedCpuDuration"] = _rounded(summary.cpu_duration * level)
    return {field: row[field] for field in FIELDS[Kind.NORMALISED]}


def sync_row(summary: Row) -> Row:
    return {field: summary[field] for field in FIELDS[Kind.SYNC]}


def key_of(row: Row) -> tuple[str, ...]:
    """Give the key under which the server files, and replaces, a summary or sync record."""
    return tuple(map(_folded, map(row.__getitem__, _key_fields(tuple(row)))))


def add_up(rows: Iterable[Row]) -> list[Row]:
    """Make one row for each of the server's keys, in an order and spelling that do not vary."""
    by_key = defaultdict(list)
    for row in rows:
        by_key[key_of(row)].append(row)
    return [_total(by_key[key]) for key in sorted(by_key)]


def add_up_by(fields: Sequence[str], rows: Iterable[Row]) -> list[Row]:
    """Add up some of the fields, as `add_up` would. One that a row lacks has no value."""
    key = [field for field in fields if field not in AMOUNTS]
    spelt_alike = defaultdict(list)
    for row in rows:
        spelt_alike[tuple(map(row.get, key))].append(row)
    firsts = ({field: alike[0].get(field) for field in fields} for alike in spelt_alike.values())
    return add_up(map(_with_totals, firsts, spelt_alike.values()))


def zeroed(row: Row) -> Row:
    """Make the row that withdraws a key, since the server never deletes one."""
    return row | {field: 0 for field in AMOUNTS if field in row}


def _total(rows: list[Row]) -> Row:
    return rows[0] if len(rows) == 1 else _with_totals(min(rows, key=repr), rows)


def _with_totals(row: Row, parts: list[Row]) -> Row:
    return row | {
        field: how(map(itemgetter(field), parts))
        for field, how in _TOTALLED_BY.items()
        if row.get(field) is not None
    }


@lru_cache
def _key_fields(fields: tuple[str, ...]) -> list[str]:
    return sorted(set(fields) - _TOTALLED_BY.keys())


@lru_cache(maxsize=4096, typed=True)
def _folded(value: object) -> str:
    # The server ignores case, and reads "None" and "null" as no value.
    text = str(value).lower()
    return "" if text in ("none", "null") else text


def _level_fields(service_level: ServiceLevel | None) -> Row:
    if service_level is None:
        return dict.fromkeys(LEVEL)
    return {"ServiceLevelType": str(service_level.type), "ServiceLevel": float(service_level.level)}


def _rounded(amount: Decimal) -> int:
    # Halves go up, as they do when the server normalises a plain summary.
    return int(amount.to_integral_value(ROUND_HALF_UP))
