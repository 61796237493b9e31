"""Feeds the checks that compare the CRR with accounting and the clouds, in a few queries."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from django.db.models import Max, Sum

from accounting.domain.attribution import machine_of
from accounting.domain.records import Infrastructure
from accounting.models import DailyUsage
from accounting.sources.retired import retired_by_site
from cloudsched.views.viewing import core_ceilings
from crr.models import Resource
from portal.console.checks import Found
from portal.console.domain.amount_checks import mismatched_cloud_cpus
from portal.console.domain.facts import DeclaredResource, DeclaredShare, Period, Usage
from portal.console.domain.site_checks import check_site
from portal.console.models import CloudLink, SourceLink
from portal.core.models import Site


def check_agreement(period: Period, now: datetime) -> Found:
    resources, retired = defaultdict(list), retired_by_site(now.date())
    for resource in Resource.objects.published().with_parts():
        resources[resource.site_id].append(_declared(resource, retired[resource.site_id]))
    usage = _usage_by_site(period, retired)
    groups = dict(CloudLink.objects.values_list("resource", "group__name"))
    ceilings = core_ceilings() if groups else {}
    for site in Site.objects.all():
        declared = resources[site.pk]
        for seen in check_site(site.pk, site.name, declared, usage[site.pk], period, now):
            yield site, seen
        for linked in (resource for resource in declared if resource.id in groups):
            group = groups[linked.id]
            for seen in mismatched_cloud_cpus(linked, group, ceilings.get(group)):
                yield site, seen


def _declared(resource: Resource, retired: set[str]) -> DeclaredResource:
    endpoints = [url for point in resource.access_points.all() for url in point.endpoint_urls]
    return DeclaredResource(
        id=resource.pk,
        name=resource.name,
        cpus=resource.number_logical_cpus,
        capacity=resource.capacity_hs06,
        vos=resource.assigned_vos,
        shares=[
            DeclaredShare(share.name, share.max_walltime_minutes, share.assigned_vos)
            for share in resource.shares.all()
        ],
        endpoints=endpoints,
        is_retired=bool(endpoints) and retired.issuperset(map(machine_of, endpoints)),
    )


def _usage_by_site(period: Period, retired: Mapping[int, set[str]]) -> dict[int, list[Usage]]:
    resource_of = dict(SourceLink.objects.values_list("source", "resource"))
    rows = (
        DailyUsage.objects.filter(site__in=Site.objects.all())  # so that the index is used
        .filter(day__gte=period.first, day__lt=period.end)
        .values_list(
            "site", "source_id", "infrastructure", "vo", "queue", "submit_host", "benchmark_type"
        )
        .annotate(Sum("jobs"), Sum("core_seconds"), Sum("work"), Max("longest_wall_seconds"))
        .order_by()
    )
    usage = defaultdict(list)
    for site_id, source_id, infrastructure, *values in rows:
        is_grid = infrastructure == Infrastructure.GRID
        row = Usage(resource_of.get(source_id), is_grid, *values)
        is_retired = machine_of(row.submit_host) in retired[site_id]
        usage[site_id].append(replace(row, is_retired=is_retired))
    return usage
