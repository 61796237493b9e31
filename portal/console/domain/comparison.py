"""Pairs usage with the resources that it must agree with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from portal.console.domain.facts import DeclaredResource, Period, Usage, job_count
from portal.console.domain.observations import Fix
from portal.core.text import counted


@dataclass(frozen=True)
class Comparison:
    """A linked source's jobs and its resource, or all other jobs and all the site's resources."""

    resources: Sequence[DeclaredResource]
    usage: Sequence[Usage]
    period: Period
    within: str  # the linked resource's name

    @cached_property
    def grid_usage(self) -> list[Usage]:
        """The jobs whose VO, queue and CE must be declared. A retired CE's need be no longer."""
        return [row for row in self.usage if row.is_grid and not row.is_retired]

    @cached_property
    def likeliest(self) -> DeclaredResource:
        """The resource whose shares took most of these jobs."""
        return max(
            self.resources,
            key=lambda resource: job_count(r for r in self.usage if resource.share_named(r.queue)),
        )

    @property
    def names(self) -> str:
        return ", ".join(resource.name for resource in self.resources)

    def ran(self, rows: Sequence[Usage]) -> str:
        hours = sum(row.core_seconds for row in rows) / 3600
        return f"{counted(job_count(rows), 'job')} ({hours:,.0f} core-hours) in {self.period.name}"


def comparisons(
    resources: Sequence[DeclaredResource], usage: Sequence[Usage], period: Period
) -> Iterator[Comparison]:
    for resource in resources:
        if linked := [row for row in usage if row.resource_id == resource.id]:
            yield Comparison([resource], linked, period, resource.name)
    if resources and (unlinked := unlinked_usage(resources, usage)):
        yield Comparison(resources, unlinked, period, "")


def unlinked_usage(resources: Sequence[DeclaredResource], usage: Sequence[Usage]) -> list[Usage]:
    """Give the usage of the sources that are linked to no resource, or only to a draft."""
    declared = {resource.id for resource in resources}
    return [row for row in usage if row.resource_id not in declared]


def edit(resource: DeclaredResource, label: str = "", **values: object) -> Fix:
    return Fix(label or f"Edit {resource.name}", "crr_resource_change", resource.id, values)
