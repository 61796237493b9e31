"""Records as rows under APEL's field names: what exports print and messages carry."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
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
    return tuple(
        _folded(row[field])
        for field in sorted(row)
        if field not in AMOUNTS and field not in _END_TIMES
    )


def add_up(rows: Iterable[Row]) -> list[Row]:
    """Make one row for each of the server's keys, in an order and spelling that do not vary."""
    totals: dict[tuple[str, ...], Row] = {}
    for row in sorted(rows, key=repr):
        key = key_of(row)
        totals[key] = _added(totals[key], row) if key in totals else row
    return list(totals.values())


def zeroed(row: Row) -> Row:
    """Make the row that withdraws a key, since the server never deletes one."""
    return row | {field: 0 for field in AMOUNTS if field in row}


def _added(one: Row, other: Row) -> Row:
    total = one | {
        field: one[field] + other[field] for field in AMOUNTS if one.get(field) is not None
    }
    for field, pick in zip(_END_TIMES, (min, max), strict=True):
        if field in one:
            total[field] = pick(one[field], other[field])
    return total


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
