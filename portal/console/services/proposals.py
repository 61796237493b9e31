"""Proposing a site's CRR from its farms and its jobs, and storing what the operator takes."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from accounting.domain.attribution import machine_of
from accounting.domain.inventory import Farm
from accounting.domain.records import Infrastructure
from accounting.inventory import keeping
from accounting.models import Inventory, LogSource
from accounting.sources.retired import retired_by_site
from crr.domain import values
from crr.domain.changes import Change
from crr.domain.entries import Document, Json, ResourceEntry
from crr.domain.writing import write_document
from crr.models import Publication, Resource
from crr.services.editing import store_entry
from crr.services.state import state_of
from portal.console.domain import proposal
from portal.console.domain.observations import moment
from portal.console.domain.proposal import JOBMANAGERS, Advice, Evidence, GridWork
from portal.console.domain.suggestions import Suggestion, empty_resource, with_suggestions
from portal.console.models import SourceLink
from portal.console.services.farms import Ties, farms_of, may_be_of
from portal.core.actor import current_user
from portal.core.errors import Conflict, Refusal
from portal.core.models import Site
from portal.core.previews import CHANGED_SINCE, confirm, fingerprint

VIEW_PERMISSIONS = ("crr.view_resource", "accounting.view_logsource")
APPLY_PERMISSION = "crr.change_resource"
JOBS_OF = timedelta(days=90)
OLD_AFTER = timedelta(days=3)


class Target(NamedTuple):
    resource: Resource  # not yet saved, if it is offered
    sources: Sequence[LogSource]


@dataclass(frozen=True)
class ResourceProposal:
    target: Target
    entry: ResourceEntry  # as it is stored
    advice: Advice

    @property
    def is_new(self) -> bool:
        return self.target.resource.pk is None


class Proposal:
    """It is worked out with no lock, and stores nothing until it is applied."""

    def __init__(self, site: Site, resource_name: str = "", farm: Farm | None = None) -> None:
        """Propose for one resource, or for all. `farm` is an inventory that is not stored."""
        self.site, self._farm, self._now = site, farm, timezone.now()
        self._state, self._ties = state_of(site), Ties([site.pk])
        self._stored = list(site.resources.all().with_parts().select_related("cloud_link"))
        self._published = [resource for resource in self._stored if not resource.is_draft]
        self.notes: list[str] = []
        targets = self._targets(values.name(resource_name) if resource_name else "")
        self.resources = [self._propose(target) for target in targets]
        self.notes += [note for each in self.resources for note in each.advice.notes]

    @property
    def suggestions(self) -> list[Suggestion]:
        return [suggestion for each in self.resources for suggestion in each.advice.suggestions]

    @property
    def changes(self) -> list[Change]:
        return [suggestion.change for suggestion in self.suggestions]

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.suggestions)

    @cached_property
    def document(self) -> Json:
        """The site's document as it would be with every change."""
        entries = {resource.name: resource.as_entry() for resource in self._published}
        for each in self.resources:
            if each.advice.suggestions and not each.target.resource.is_draft:
                entries[each.entry.name] = with_suggestions(each.entry, each.advice.suggestions)
        document = Document(list(entries.values()), self._state.own_keys)
        return write_document(document, published_at=int(self._now.timestamp()))

    def chosen(self, take: Collection[str] | None, shown: str | None) -> list[Suggestion]:
        """Give the changes whose places are in `take`, or all of them.

        With `shown`, the fingerprint of an earlier proposal, any other is a `Conflict`.
        """
        confirm(shown, self.suggestions)
        by_place = {suggestion.place: suggestion for suggestion in self.suggestions}
        places = set(by_place if take is None else take)
        if unknown := sorted(places - by_place.keys()):
            raise Conflict(f"No change is proposed for {values.shown(unknown[0])}. Look again.")
        return [suggestion for place, suggestion in by_place.items() if place in places]

    def apply(
        self, take: Collection[str] | None = None, shown: str | None = None
    ) -> list[Suggestion]:
        """Store the chosen changes, and give them."""
        taken = self.chosen(take, shown)
        with transaction.atomic():
            Publication.objects.lock(self.site.pk)
            if state_of(self.site) != self._state:
                raise Conflict(CHANGED_SINCE)
            for each in self.resources:
                if own := [s for s in taken if s.resource == each.entry.name]:
                    _store(each.target, with_suggestions(each.entry, own))
        for each in self.resources:
            if self._farm and (source := _keeper_among(each.target.sources, self._farm)):
                keeping.keep(source, self._farm)
        return taken

    def _targets(self, name: str) -> list[Target]:
        unlinked = self._ties.unlinked(self.site.pk)
        stored = {resource.name: resource for resource in self._stored}
        if name in stored:
            return [self._target(stored[name])]
        if name:
            return [self._new_target(name, unlinked)]
        if not self._published:
            return self._offers(unlinked)
        if self._farm:
            return [self._target(self._only_resource_for(self._farm))]
        targets = [self._target(resource) for resource in self._published]
        tied = {source for target in targets for source in target.sources}
        self.notes += [
            f"The log source {source.name} is linked to no resource, so nothing is proposed from "
            "it. Add a log source link, or name a new resource for it."
            for source in unlinked
            if source not in tied
        ]
        return [target for target in targets if target.sources]

    def _target(self, resource: Resource) -> Target:
        return Target(resource, self._ties.sources_of(resource, self._published))

    def _new_target(self, name: str, unlinked: Sequence[LogSource]) -> Target:
        told = {source for row in self._published for source in self._target(row).sources}
        free = [source for source in unlinked if source not in told]
        if self._farm:
            free = [source for source in free if source.takes_inventory_of(self._farm.system)]
        groups = list(_by_batch_system(free).values())
        if not self._farm and len(groups) != 1:
            known = ", ".join(resource.name for resource in self._stored) or "none"
            raise Refusal(
                f"{self.site} has no resource {values.shown(name)}; it has {known}. A new one "
                "needs an inventory's files, or just one batch system whose sources have no link."
            )
        return Target(Resource(site=self.site, name=name), groups[0] if len(groups) == 1 else [])

    def _offers(self, unlinked: Sequence[LogSource]) -> list[Target]:
        """Offer a resource for each batch system, unless a draft has its name."""
        groups = _by_batch_system(unlinked)
        if self._farm:
            names = [n for n, group in groups.items() if _keeper_among(group, self._farm)]
            if len(names) > 1:
                raise Refusal(f"{self.site} has several batch systems. Name the resource.")
            name = names[0] if names else JOBMANAGERS[self._farm.system]
            groups = {name: groups.get(name, [])}
        drafts = {resource.name: resource for resource in self._stored}
        return [
            Target(drafts.get(name) or Resource(site=self.site, name=values.name(name)), sources)
            for name, sources in groups.items()
        ]

    def _only_resource_for(self, farm: Farm) -> Resource:
        fitting = [resource for resource in self._published if may_be_of(resource, farm.system)]
        if len(fitting) != 1:
            names = ", ".join(resource.name for resource in self._published)
            raise Refusal(f"Name the resource that this inventory is of: {names}, or a new one.")
        return fitting[0]

    def _propose(self, target: Target) -> ResourceProposal:
        resource, sources = target
        entry = (
            resource.as_entry() if resource.pk else empty_resource(self.site.name, resource.name)
        )
        if resource.is_draft:
            self.notes.append(f"{resource.name} is a draft, and stays out of the document.")
        if not (sources or self._farm):
            self.notes.append(f"No log source is linked to {resource.name}.")
        evidence = Evidence(
            systems=[source.format for source in sources],
            farms=self._farms(target),
            work=sorted(self._grid_work(sources)),
            benchmarks=[benchmark.period for benchmark in self.site.benchmarks.all()],
            today=self._now.date(),
        )
        return ResourceProposal(target, entry, proposal.propose(entry, evidence))

    def _farms(self, target: Target) -> list[Farm]:
        if self._farm:
            source = _keeper_among(target.sources, self._farm)
            stored = source and keeping.inventory_of(source)
            return [self._farm.after(stored.farm if stored else None)]
        inventories = Inventory.objects.filter(source__in=target.sources).select_related("source")
        for inventory in inventories:
            if self._now - inventory.taken_at > OLD_AFTER:
                name, time = inventory.source.name, moment(inventory.taken_at)
                self.notes.append(f"The inventory of the log source {name} dates from {time}.")
        if target.sources and not inventories:
            self.notes.append(
                f"{target.resource.name}: there is no inventory, so cores and capacity are not "
                "proposed. That of Slurm or HTCondor can be shipped, or uploaded to the log source."
            )
        return farms_of(inventories)

    def _grid_work(self, sources: Sequence[LogSource]) -> Iterator[GridWork]:
        retired = retired_by_site(self._now.date())[self.site.pk]
        usage = self.site.daily_usage.filter(
            source_id__in=[source.pk for source in sources],
            day__gte=self._now.date() - JOBS_OF,
            infrastructure=Infrastructure.GRID,
        )
        every = map(GridWork._make, usage.values_list(*GridWork._fields).distinct())
        return (work for work in every if machine_of(work.submit_host) not in retired)


def _store(target: Target, entry: ResourceEntry) -> None:
    user = current_user()
    if target.resource.pk is None and user and not user.has_perm("crr.add_resource"):
        raise Refusal("To add a resource, you need the permission crr.add_resource.")
    store_entry(target.resource, entry)
    for source in target.sources:  # so that they stay its own when the site gets a second resource
        SourceLink.objects.get_or_create(source=source, defaults={"resource": target.resource})


def _by_batch_system(sources: Sequence[LogSource]) -> dict[str, list[LogSource]]:
    """Group each batch system's sources with those of its CEs, under a name for its resource."""
    systems = defaultdict(list)
    for source in sources:
        if source.format in JOBMANAGERS:
            systems[source.cluster, source.format].append(source)
    for source in sources:
        if source.format not in JOBMANAGERS:
            behind = (key for key in systems if key[0] == source.cluster)
            systems[next(behind, (source.cluster, ""))].append(source)
    return {group[0].name: group for group in systems.values()}


def _keeper_among(sources: Sequence[LogSource], farm: Farm) -> LogSource | None:
    """Give the source that would keep this inventory, which is the batch system's own if any."""
    able = [source for source in sources if source.takes_inventory_of(farm.system)]
    return min(able, key=lambda source: source.format != farm.system, default=None)
