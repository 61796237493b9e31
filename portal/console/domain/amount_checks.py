"""Do the limits, capacity and CPUs in the CRR agree with what was delivered?"""

from collections.abc import Iterator, Sequence
from datetime import datetime

from portal.console.domain.comparison import Comparison, edit
from portal.console.domain.facts import DeclaredResource, Usage, grouped
from portal.console.domain.observations import Observation
from portal.console.domain.rules import Rule

# A job that is killed at its limit takes a moment to end.
WALLTIME_GRACE_SECONDS = 60
BENCHMARK_TOLERANCE = 0.1
ONE_TO_ONE = "HEPscore23 counts 1:1 with HS06, as WLCG counts it."


def overlong_jobs(comparison: Comparison) -> Iterator[Observation]:
    for queue, rows in grouped(comparison.usage, lambda row: row.queue).items():
        limits = [
            (share.max_walltime_minutes, resource)
            for resource in comparison.resources
            if (share := resource.share_named(queue))
        ]
        if not limits or any(minutes is None for minutes, _ in limits):
            continue
        minutes, resource = max(limits, key=lambda limit: limit[0] or 0)
        longest = max(row.longest_wall_seconds for row in rows)
        if longest >= (minutes or 0) * 60 + WALLTIME_GRACE_SECONDS:
            yield Observation(
                Rule.WALLTIME_EXCEEDED,
                queue,
                f"Jobs ran past the wall-time limit of share {queue}.",
                f"The longest in {comparison.period.name} ran {longest // 60:,} minutes; "
                f"{resource.name} declares {minutes:,.0f}.",
                "Declare the limit that the batch system applies, or make it apply this one.",
                edit(resource),
                comparison.within,
            )


def excess_work(comparison: Comparison, site: str, now: datetime) -> Iterator[Observation]:
    """Find more work than the capacity allows. An undeclared capacity could explain any excess."""
    capacities = [resource.capacity for resource in comparison.resources]
    seconds = comparison.period.seconds_until(now)
    if None in capacities or not seconds:
        return
    capacity = sum(filter(None, capacities))
    work = sum(row.work for row in comparison.usage)
    # A job counts on the day that it ends, so some of the work was done before the period began.
    head_start = max(row.longest_wall_seconds for row in comparison.usage)
    if work > capacity * (seconds + head_start):
        subject = comparison.within or site
        yield Observation(
            Rule.CAPACITY_EXCEEDED,
            subject,
            f"{subject} delivered more work than its declared capacity allows.",
            f"It averaged {work / seconds:,.0f} HS06 in {comparison.period.name}; the CRR declares "
            f"{capacity:,.0f} for {comparison.names}.{_conversion(comparison.usage)}",
            "Raise capacity_HS06, or correct the benchmark that accounting uses.",
            edit(comparison.likeliest),
            comparison.within,
        )


def mismatched_benchmarks(comparison: Comparison) -> Iterator[Observation]:
    sizes = {r.name: (r.capacity, r.cpus) for r in comparison.resources if r.capacity and r.cpus}
    if not sizes:
        return
    per_core = {name: capacity / cpus for name, (capacity, cpus) in sizes.items()}
    name = comparison.likeliest.name if comparison.likeliest.name in sizes else next(iter(sizes))
    for kind, rows in grouped(comparison.usage, lambda row: row.benchmark_type).items():
        core_seconds = sum(row.core_seconds for row in rows)
        if not (kind and core_seconds):
            continue
        level = sum(row.work for row in rows) / core_seconds
        # Jobs that ran on several resources average somewhere between their levels.
        lowest, highest = min(per_core.values()), max(per_core.values())
        if not lowest * (1 - BENCHMARK_TOLERANCE) <= level <= highest * (1 + BENCHMARK_TOLERANCE):
            capacity, cpus = sizes[name]
            yield Observation(
                Rule.BENCHMARK_MISMATCH,
                name,
                f"The benchmark in accounting disagrees with the CRR of {name}.",
                f"Jobs in {comparison.period.name} were accounted at {level:.2f} {kind} a core; "
                f"capacity_HS06 / number_logical_cpus is {capacity:,.0f} / {cpus:,.0f} = "
                f"{per_core[name]:.2f}.{_conversion(rows)}",
                "Correct the capacity or the CPU count in the CRR, or the benchmark in accounting.",
                edit(next(r for r in comparison.resources if r.name == name)),
                f"{comparison.within} {kind}",
            )


def mismatched_cloud_cpus(
    resource: DeclaredResource, group: str, ceiling: int | None
) -> Iterator[Observation]:
    """Compare a resource's CPUs with its group's ceiling, which is None if a cloud has no limit."""
    if ceiling is not None and resource.cpus != ceiling:
        declared = "none" if resource.cpus is None else f"{resource.cpus:,.0f}"
        yield Observation(
            Rule.CLOUD_CPUS_MISMATCH,
            resource.name,
            f"{resource.name} declares other CPUs than its clouds give.",
            f"It declares {declared}; the ceilings of cloud group {group} give {ceiling:,}, "
            "counting a shared project once.",
            "Declare what the clouds give, or change their caps.",
            edit(resource, f"Take {ceiling:,} CPUs", number_logical_cpus=ceiling),
        )


def _conversion(rows: Sequence[Usage]) -> str:
    return f" {ONE_TO_ONE}" if any(row.benchmark_type == "HEPscore23" for row in rows) else ""
