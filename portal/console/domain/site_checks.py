"""Every check of one site's usage."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from portal.console.domain import amount_checks, name_checks
from portal.console.domain.comparison import comparisons
from portal.console.domain.facts import DeclaredResource, Period, Usage, job_count
from portal.console.domain.observations import Fix, Observation
from portal.console.domain.rules import Rule
from portal.core.text import counted


def check_site(
    site_id: int,
    site: str,
    resources: Sequence[DeclaredResource],
    usage: Sequence[Usage],
    period: Period,
    now: datetime,
) -> Iterator[Observation]:
    yield from _unattributed_jobs(site_id, site, usage, period)
    if not resources:
        yield from _nothing_declared(site_id, site, usage, period)
    yield from name_checks.idle_shares(resources, usage, period)
    for comparison in comparisons(resources, usage, period):
        yield from name_checks.unassigned_vos(comparison)
        yield from name_checks.undeclared_queues(comparison)
        yield from name_checks.undeclared_ces(comparison)
        yield from amount_checks.overlong_jobs(comparison)
        yield from amount_checks.mismatched_benchmarks(comparison)
        # All the site's capacity must carry all its work, the linked sources' included.
        loaded = comparison if comparison.within else replace(comparison, usage=usage)
        yield from amount_checks.excess_work(loaded, site, now)


def _nothing_declared(
    site_id: int, site: str, usage: Sequence[Usage], period: Period
) -> Iterator[Observation]:
    if jobs := job_count(row for row in usage if row.is_grid and not row.is_retired):
        yield Observation(
            Rule.NO_RESOURCE,
            site,
            f"{site} ran grid jobs but its CRR declares no resource.",
            f"It ran {counted(jobs, 'grid job')} in {period.name}.",
            "Take the resource that the portal proposes, or import the site's CRR file.",
            Fix("See the proposal", "crr_resource_propose", query={"site": site_id}),
        )


def _unattributed_jobs(
    site_id: int, site: str, usage: Sequence[Usage], period: Period
) -> Iterator[Observation]:
    if rows := [row for row in usage if not row.benchmark_type]:
        yield Observation(
            Rule.NO_BENCHMARK,
            site,
            f"Jobs of {site} have no benchmark, so they are not published.",
            _describe(rows, "job", period),
            "Add a benchmark that is valid for those days. The months are then summarised again.",
            Fix("Add a benchmark", "accounting_benchmark_add", query={"site": site_id}),
        )
    for kind in ("grid", "local"):
        if rows := [row for row in usage if not row.vo and row.is_grid == (kind == "grid")]:
            yield Observation(
                Rule.NO_VO,
                site,
                f"{kind.capitalize()} jobs of {site} have no VO, so nobody is credited for them.",
                _describe(rows, f"{kind} job", period),
                "Add a mapping rule that gives them an FQAN.",
                Fix("Add a mapping rule", "accounting_mappingrule_add", query={"site": site_id}),
                kind,
                is_mild=kind == "local",
            )


def _describe(rows: Sequence[Usage], noun: str, period: Period) -> str:
    queues = sorted({row.queue for row in rows if row.queue})
    where = f", in {', '.join(queues[:5])}{' and others' if queues[5:] else ''}" if queues else ""
    return f"{counted(job_count(rows), noun)} in {period.name}{where}."
