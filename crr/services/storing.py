"""Stores many resources at once. The rows are worked out first, so the site is locked briefly."""

from collections import defaultdict
from typing import Any

from crr.domain.entries import ResourceEntry
from crr.models import AccessPoint, Resource, Share
from crr.models.base import EntryModel
from crr.services import bulk
from crr.services.editing import store_entry
from portal.core.models import Change, Site

# Up to this many rows are saved one by one, each with its entry in the change log. More are written
# in bulk and logged as one change to the site, since SQLite's other writers wait meanwhile.
MAX_LOGGED_ROWS = 300


class Writes:
    """What is to be saved and deleted in one site. Stored resources come with their parts."""

    def __init__(self) -> None:
        self._edits: list[tuple[Resource, ResourceEntry | None, dict[str, Any]]] = []
        self._removals: list[Resource] = []
        # For each model, the rows to save, each after its resource's name, and the ids to delete.
        self._saved: dict[type[EntryModel], list[tuple[str, list[Any]]]] = defaultdict(list)
        self._deleted: dict[type[EntryModel], list[int]] = defaultdict(list)
        self.row_count = 0

    def save(self, resource: Resource, entry: ResourceEntry | None = None, **fields: Any) -> None:
        """Give a resource, new or stored, these fields and what the entry says."""
        count = self.row_count
        if entry:
            self._save_parts(resource, Share, "shares", entry)
            self._save_parts(resource, AccessPoint, "access_points", entry)
        values = fields | (entry.fields if entry else {})
        if self.row_count > count or _differs(resource, values):
            self._edits.append((resource, entry, fields))
            version = resource.version + 1 if resource.pk else 1
            self._note(values.get("name", resource.name), resource, values | {"version": version})

    def delete(self, resource: Resource) -> None:
        self._removals.append(resource)
        self._deleted[Resource].append(resource.pk)
        self.row_count += 1 + len(resource.shares.all()) + len(resource.access_points.all())

    def carry_out(self, site: Site, *, in_bulk: bool) -> None:
        """Save and delete the rows. The caller has locked the site and noted its change."""
        if in_bulk:
            self._write_in_bulk(site)
            return
        for resource, entry, fields in self._edits:
            resource.site = site
            if entry:
                store_entry(resource, entry, **fields)
            else:
                resource.store(**fields)
        for resource in self._removals:
            resource.delete()

    def _save_parts(
        self, resource: Resource, model: type[EntryModel], section: str, entry: ResourceEntry
    ) -> None:
        rows = getattr(resource, section).all() if resource.pk else []
        stored = {part.name: part for part in rows}
        for position, part in enumerate(getattr(entry, section), start=1):
            row = stored.pop(part.name, None) or model()
            if _differs(row, values := part.fields | {"position": position}):
                self._note(entry.name, row, values)
        self._deleted[model] += (part.pk for part in stored.values())
        self.row_count += len(stored)

    def _note(self, resource_name: str, row: EntryModel, values: dict[str, Any]) -> None:
        self._saved[type(row)].append((resource_name, bulk.values_of(row, values)))
        self.row_count += 1

    def _write_in_bulk(self, site: Site) -> None:
        for model, ids in self._deleted.items():
            bulk.delete(model, ids)
        bulk.upsert(Resource, ([site.pk, *values] for _, values in self._saved[Resource]))
        id_of = dict(Resource.objects.filter(site=site).order_by().values_list("name", "pk"))
        for model in (Share, AccessPoint):
            bulk.upsert(model, ([id_of[name], *values] for name, values in self._saved[model]))
        summary = f"{self.row_count:,} stored or deleted at once; the next revision lists them"
        Change.record(site, {"resources, shares and access points": (None, summary)})


def _differs(row: EntryModel, values: dict[str, Any]) -> bool:
    return row.pk is None or any(getattr(row, name) != new for name, new in values.items())
