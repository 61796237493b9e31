"""Changes to a resource that involve more than one row."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from crr.domain import rules
from crr.domain.entries import Entry, Json, ResourceEntry
from crr.domain.values import MAX_TEXT, shown
from crr.models import AccessPoint, Publication, Resource, Share
from portal.core.errors import Refusal
from portal.core.models import Change
from portal.core.validation import validate


def store_entry(resource: Resource, entry: ResourceEntry, **fields: Any) -> None:
    """Make a resource, new or stored, say what the entry says. Only rows that differ are saved."""
    with resource.one_edit():
        resource.store(**entry.fields, **fields)
        _store_parts(resource, Share, entry.shares)
        _store_parts(resource, AccessPoint, entry.access_points)


@transaction.atomic
def replace_parts(
    resource: Resource, shares: Sequence[Entry] | None, access_points: Sequence[Entry] | None
) -> None:
    """Give a resource exactly these shares and access points; None keeps those that it has."""
    if shares is not None:
        deleted = _store_parts(resource, Share, shares)
        if access_points is None:
            follow_shares(resource, dict.fromkeys(deleted))
    if access_points is not None:
        resource.share_fates = {name: name for name in share_names(resource)}
        for point in access_points:
            row = AccessPoint(resource=resource, name=point.name, **point.attributes)
            place = f"access point {shown(point.name)}"
            validate(row, place, exclude=["resource"], constraints=False)
        resource.share_fates = None
        _store_parts(resource, AccessPoint, access_points)


@transaction.atomic
def set_top_level_keys(site_id: int, keys: Json) -> None:
    """Choose what a site's document has beside its resources."""
    publication = Publication.objects.lock(site_id)
    if publication.own_keys != keys:
        Change.record(publication, {"own_keys": (publication.own_keys, keys)})
        publication.own_keys = keys
        publication.note_change()


def share_names(resource: Resource) -> set[str]:
    return set(resource.shares.values_list("name", flat=True))


def follow_shares(resource: Resource, fates: dict[str, str | None]) -> None:
    """Keep access points in step with shares that are renamed, or deleted (a fate of None)."""
    for point in resource.access_points.all():
        point.store(shares=rules.shares_after(point.name, point.shares, fates))


@transaction.atomic
def clone(resource: Resource) -> Resource:
    """Copy a resource with its shares and access points, as a draft."""
    Publication.objects.lock(resource.site_id)
    taken = set(resource.siblings().values_list("name", flat=True))
    stem = resource.name[: MAX_TEXT - len("-copy-9999")]
    names = (f"{stem}-copy-{number}" if number > 1 else f"{stem}-copy" for number in count(1))
    entry = replace(resource.as_entry(), name=next(name for name in names if name not in taken))
    copy = Resource(site=resource.site, is_draft=True)
    store_entry(copy, entry)
    return copy


@transaction.atomic
def set_draft(resources: QuerySet[Resource], is_draft: bool) -> int:
    """Make resources drafts, or public, and say how many were not so already."""
    changing = resources.exclude(is_draft=is_draft)
    for resource in changing:
        resource.store(is_draft=is_draft)
    return len(changing)


def _store_parts(
    resource: Resource, model: type[Share | AccessPoint], entries: Sequence[Entry]
) -> list[str]:
    """Give a resource exactly these parts, and return the names of those that were deleted."""
    for name, times in Counter(entry.name for entry in entries).items():
        if times > 1:
            raise Refusal(f"{model.kind.label} {shown(name)}: this name is given twice")
    stored: dict[str, Any] = {part.name: part for part in model.objects.filter(resource=resource)}
    for part in stored.values():
        part.resource = resource  # one copy, so that its version keeps step
    for position, entry in enumerate(entries, start=1):
        part = stored.pop(entry.name, None) or model(resource=resource)
        part.store(position=position, **entry.fields)
    for part in stored.values():
        part.delete()
    return list(stored)
