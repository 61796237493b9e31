"""Adding up groups of jobs into APEL's summaries and into a day's usage."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from accounting.domain.attribution import Credit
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
    cluster: str
    benchmark: str  # its name in reports


class Usage(NamedTuple):
    source_id: int | None
    vo: str
    queue: str
    submit_host: str
    infrastructure: str
    benchmark_type: str
    cluster: str
    benchmark: str
    jobs: int
    wall_seconds: int
    core_seconds: int
    cpu_seconds: int
    work: float
    longest_wall_seconds: int
    gpu_seconds: int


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
        ].append(group)
    return [_usage(key, alike) for key, alike in by_key.items()]


def _usage(key: tuple[Any, ...], groups: list[JobGroup]) -> Usage:
    jobs = wall = cpu = 0
    core_seconds: dict[ServiceLevel | None, int] = defaultdict(int)
    for group in groups:
        jobs, wall, cpu = jobs + group.jobs, wall + group.wall, cpu + group.cpu
        core_seconds[group.service_level] += group.wall * group.processors
    work = sum(time * level.normalised().level for level, time in core_seconds.items() if level)
    longest = max(group.longest_wall for group in groups)
    gpu_seconds = sum(group.gpu_seconds for group in groups)
    sums = (jobs, wall, sum(core_seconds.values()), cpu, float(work), longest, gpu_seconds)
    return Usage._make((*key, *sums))
