"""Writes a CRR document strictly: one spelling, no empty keys, nothing said twice."""

import json
from dataclasses import replace

from crr.domain import values
from crr.domain.entries import (
    ACCESS_POINT,
    ACCESS_POINTS,
    DEFAULT_VERSION,
    PUBLICATION_TIME,
    RESOURCE,
    RESOURCES,
    SHARE,
    SHARES,
    SITE,
    Document,
    Entry,
    Json,
    Kind,
    ResourceEntry,
    Version,
)


def write_document(
    document: Document, version: Version = DEFAULT_VERSION, published_at: int | None = None
) -> Json:
    """Give the document's JSON. With no `published_at` it is undated, as revisions keep it."""
    resources = {
        resource.name: write_resource(resource, version, published_at)
        for resource in document.resources
    }
    return {RESOURCES: resources} | values.any_json(document.own_keys)


def write_resource(
    resource: ResourceEntry, version: Version = DEFAULT_VERSION, published_at: int | None = None
) -> Json:
    inherited = resource.vos
    shares = (_with(s, assigned_vos=[]) if s.vos == inherited else s for s in resource.shares)
    return _without_empty(
        {SITE: resource.site}
        | _write(RESOURCE, resource, version)
        | {
            PUBLICATION_TIME: published_at,
            SHARES: {share.name: write_share(share, version) for share in shares},
            ACCESS_POINTS: write_access_points(resource, version),
        }
    )


def write_share(share: Entry, version: Version = DEFAULT_VERSION) -> Json:
    return _write(SHARE, share, version)


def write_access_points(resource: ResourceEntry, version: Version = DEFAULT_VERSION) -> Json:
    """Write each group of access points as one, under its first name."""
    written = {}
    for points in access_point_groups(resource):
        joined = _with(_without_every_share(points[0], resource), endpoint_urls=_endpoints(points))
        written[joined.name] = _write(ACCESS_POINT, joined, version)
    return written


def to_text(document: Json) -> str:
    return json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def _write(kind: Kind, entry: Entry, version: Version) -> Json:
    attributes = {
        key: values.plain(entry.attributes[attribute.field])
        for attribute in kind.attributes
        if (key := attribute.key_in(version))
    }
    return _without_empty(attributes | values.any_json(entry.own_keys))


def _without_empty(written: Json) -> Json:
    return {key: value for key, value in written.items() if not values.is_empty(value)}


def access_point_groups(resource: ResourceEntry) -> list[list[Entry]]:
    """Group the access points that differ only in their URLs."""
    groups: dict[str, list[Entry]] = {}
    for point in resource.access_points:
        shares = sorted(_without_every_share(point, resource).attributes["shares"])
        likeness = _with(point, endpoint_urls=[], shares=shares)
        groups.setdefault(repr(_write(ACCESS_POINT, likeness, DEFAULT_VERSION)), []).append(point)
    return list(groups.values())


def _without_every_share(point: Entry, resource: ResourceEntry) -> Entry:
    named = set(point.attributes["shares"])
    is_all = len(named) == len(resource.shares) and named == {s.name for s in resource.shares}
    return _with(point, shares=[]) if is_all else point


def _endpoints(points: list[Entry]) -> list[str]:
    return values.distinct(url for point in points for url in point.attributes["endpoint_urls"])


def _with(entry: Entry, **attributes: list[str]) -> Entry:
    return replace(entry, attributes=entry.attributes | attributes)
