"""Which CEs are retired, and which sources and shippers serve nothing else."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import date
from functools import cached_property
from typing import Any

from django.db.models import QuerySet

from accounting.domain.attribution import machine_of
from accounting.models import CeRecord, DailyUsage, Identity, LogSource, Shipper, SubmitHostSettings


def retired_by_site(today: date) -> defaultdict[int, set[str]]:
    """Give, by site id, the CEs whose last month has begun."""
    ces = defaultdict(set)
    hosts = SubmitHostSettings.objects.filter(last_month__lte=today)
    for site_id, ce in hosts.values_list("site", "submit_host"):
        ces[site_id].add(ce)
    return ces


def ces_served(sources: Collection[LogSource]) -> dict[int, set[str]]:
    """Give, by source id, the CEs that need it. Local jobs count as the CE `local-batch`.

    Pass all of a site's sources, with their shippers fetched. It goes through their CE records.
    """
    with_jobs, with_records = _ces_of_jobs(sources), _ces_of_records(sources)
    served = {}
    for source in sources:
        ces = served[source.pk] = with_jobs[source.pk] | with_records[source.pk]
        if with_jobs[source.pk] and not source.is_arc:
            # A new CE's first jobs may still be running, and will end in this batch log.
            cluster = [
                each.pk
                for each in sources
                if (each.site_id, each.cluster) == (source.site_id, source.cluster)
            ]
            ces |= _union(with_records, cluster) - _union(with_jobs, cluster)
        # A host that has just been connected has sent nothing to tell its CE by.
        ces |= {each.host.lower() for each in source.shippers.all() if not each.last_report_at}
    return served


class Retired:
    """Tells from which sources and shippers nothing more is expected.

    Ask only of those that are silent, since the first answer may go through the CE records.
    """

    def __init__(self, sources: Collection[LogSource], today: date) -> None:
        """Pass all of each site's sources, with their shippers fetched."""
        self._ces = retired_by_site(today)
        self._sources = [source for source in sources if self._ces[source.site_id]]

    def has_source(self, source: LogSource) -> bool:
        if not (retired := self._ces[source.site_id]):
            return False
        ces = self._with_jobs[source.pk]
        if source.enabled and ces <= retired:
            ces = self._served[source.pk]
        return bool(ces) and ces <= retired

    def has_shipper(self, shipper: Shipper, source: LogSource) -> bool:
        """Tell whether its source is retired, or its host is and the source has another way in."""
        retired = self._ces[source.site_id]
        hosts = {each.host.lower() for each in source.shippers.all()}
        is_spare = shipper.host.lower() in retired and bool(source.paths or hosts - retired)
        return is_spare or self.has_source(source)

    @cached_property
    def _with_jobs(self) -> dict[int, set[str]]:
        return _ces_of_jobs(self._sources)

    @cached_property
    def _served(self) -> dict[int, set[str]]:
        return ces_served(self._sources)


def _ces_of_jobs(sources: Collection[LogSource]) -> defaultdict[int, set[str]]:
    ces = defaultdict(set)
    usage: QuerySet[Any] = DailyUsage.objects.filter(
        site__in={source.site_id for source in sources},
        source_id__in=[source.pk for source in sources],
    )
    for source_id, submit_host in usage.values_list("source_id", "submit_host").distinct():
        ces[source_id].add(machine_of(submit_host))
    return ces


def _ces_of_records(sources: Collection[LogSource]) -> defaultdict[int, set[str]]:
    ces = defaultdict(set)
    identities = Identity.objects.filter(site__in={source.site_id for source in sources})
    ce_ids = dict(identities.values_list("pk", "ce_id"))
    records: QuerySet[Any] = CeRecord.objects.filter(source__in=[source.pk for source in sources])
    for source_id, identity_id in records.values_list("source", "identity").distinct():
        ces[source_id].add(machine_of(ce_ids.get(identity_id, "")))
    return ces


def _union(ces: Mapping[int, set[str]], source_ids: list[int]) -> set[str]:
    return {ce for source_id in source_ids for ce in ces[source_id]}
