"""Adding up groups of jobs into APEL's summaries and into a day's usage."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from accounting.domain.attribution import Credit, PowerPeriod
from accounting.domain.records import BenchmarkType, ServiceLevel, SummaryKey, SummaryRecord

NORMALISED_TYPES = {
    kind: ServiceLevel(kind, Decimal(1)).normalised().type for kind in BenchmarkType
}


class JobGroup(NamedTuple):
    """Jobs that agree in all that a summary or a report tells apart."""

    owner: Credit
    service_level: ServiceLevel | None
    source_id: int | None
    queue: str
    node_count: int
    processors: int
    jobs: int
    wall: int
    cpu: int
    longest_wall: int
    earliest_end: int
    latest_end: int
    gpu_seconds: int
    gpu_jobs: int
    jobs_with_wait: int
    wait: int
    wall_with_memory: int
    memory_time: float
    cluster: str
    benchmark: str  # its name in reports
    power: PowerPeriod | None
    lacks_submit_times: bool


class Usage(NamedTuple):
    source_id: int | None
    vo: str
    queue: str
    submit_host: str
    infrastructure: str
    benchmark_type: str
    cluster: str
    benchmark: str
    processors: int
    role: str
    node_kind: str
    jobs: int
    wall_seconds: int
    core_seconds: int
    cpu_seconds: int
    work: float
    longest_wall_seconds: int
    gpu_seconds: int
    jobs_with_wait: int
    wait_seconds: int
    core_seconds_with_memory: int
    memory_kb_seconds: float
    jobs_with_power: int
    watt_seconds: float | None


def summaries_of(site: str, month: date, groups: Iterable[JobGroup]) -> list[SummaryRecord]:
    by_key = defaultdict(list)
    for group in groups:
        owner = group.owner
        key = SummaryKey(
            site,
            month.year,
            month.month,
            owner.global_user_name,
            owner.vo,
            owner.vo_group,
            owner.vo_role,
            owner.submit_host,
            owner.infrastructure,
            group.service_level,
            group.node_count,
            group.processors,
        )
        by_key[key].append(group)
    return [
        SummaryRecord(
            key,
            earliest_end_time=min(group.earliest_end for group in alike),
            latest_end_time=max(group.latest_end for group in alike),
            wall_duration=sum(group.wall for group in alike),
            cpu_duration=sum(group.cpu for group in alike),
            number_of_jobs=sum(group.jobs for group in alike),
        )
        for key, alike in by_key.items()
    ]


def usage_of(groups: Iterable[JobGroup]) -> list[Usage]:
    by_key = defaultdict(list)
    for group in groups:
        owner, level = group.owner, group.service_level
        by_key[
            group.source_id,
            owner.vo,
            group.queue,
            owner.submit_host,
            owner.infrastructure,
            NORMALISED_TYPES[level.type] if level else "",
            group.cluster,
            group.benchmark,
            group.processors,
            owner.vo_role,
            group.power,
        ].append(group)
    return [_usage(key, power, alike) for (*key, power), alike in by_key.items()]


def _usage(key: list[Any], power: PowerPeriod | None, groups: list[JobGroup]) -> Usage:
    each: Any = JobGroup._make(zip(*groups, strict=True))  # a tuple of all the values in each field
    jobs, wall, gpu_seconds = sum(each.jobs), sum(each.wall), sum(each.gpu_seconds)
    cores = groups[0].processors
    wall_by_level: dict[ServiceLevel | None, int] = defaultdict(int)
    for level, seconds in zip(each.service_level, each.wall, strict=True):
        wall_by_level[level] += seconds
    work = sum(time * level.normalised().level for level, time in wall_by_level.items() if level)
    timed = [group for group in groups if not group.lacks_submit_times]
    jobs_with_power, watt_seconds = 0, None
    if power:
        jobs_with_power = jobs - (sum(each.gpu_jobs) if power.watts_per_gpu is None else 0)
        of_gpus = gpu_seconds * (power.watts_per_gpu or 0)
        watt_seconds = wall * cores * power.watts_per_core + of_gpus
    return Usage(  # type: ignore[misc]  # mypy cannot count the key's fields
        *key,
        node_kind=power.node_kind if power else "",
        jobs=jobs,
        wall_seconds=wall,
        core_seconds=wall * cores,
        cpu_seconds=sum(each.cpu),
        work=float(work * cores),
        longest_wall_seconds=max(each.longest_wall),
        gpu_seconds=gpu_seconds,
        jobs_with_wait=sum(group.jobs_with_wait for group in timed),
        wait_seconds=sum(group.wait for group in timed),
        core_seconds_with_memory=sum(each.wall_with_memory) * cores,
        memory_kb_seconds=sum(each.memory_time),
        jobs_with_power=jobs_with_power,
        watt_seconds=watt_seconds,
    )
