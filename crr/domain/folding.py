"""The document leaves out what it can: a share's inherited VOs, and access points that are alike.

So a revision or a download says less than is stored. Storing it again must not lose the rest.
"""

import json
from collections.abc import Iterator
from dataclasses import replace

from crr.domain.changes import Change
from crr.domain.entries import Entry, ResourceEntry
from crr.domain.writing import access_point_groups, write_access_points, write_resource


def unfolded(given: ResourceEntry, stored: ResourceEntry) -> ResourceEntry:
    """Replace each part of `given` by its stored form, if both are published in the same way."""
    if json.dumps(write_resource(given)) == json.dumps(write_resource(stored)):
        return stored
    return replace(given, shares=_shares(given, stored), access_points=_points(given, stored))


def unlisted_removals(new: ResourceEntry, stored: ResourceEntry) -> Iterator[Change]:
    """The access points that go, but that no document shows under their own names."""
    named = {point.name for point in new.access_points} | set(write_access_points(stored))
    for point in stored.access_points:
        if point.name not in named:
            place = f"resource {stored.name}, access point {point.name}"
            yield Change("removed", place, json.dumps(point.attributes["endpoint_urls"]), "")


def _shares(given: ResourceEntry, stored: ResourceEntry) -> list[Entry]:
    inherited = given.vos
    spelt_out = {
        share.name: {"assigned_vos": share.attributes["assigned_vos"]}
        for share in stored.shares
        if share.vos == inherited
    }
    return [
        share
        if share.vos
        else replace(share, attributes=share.attributes | spelt_out.get(share.name, {}))
        for share in given.shares
    ]


def _points(given: ResourceEntry, stored: ResourceEntry) -> list[Entry]:
    shares = {share.name for share in given.shares}
    usable = [p for p in stored.access_points if shares.issuperset(p.attributes["shares"])]
    kept = replace(given, access_points=usable)
    as_kept, as_given = write_access_points(kept), write_access_points(given)
    given_names = {point.name for point in given.access_points}
    folded = {
        first.name: [first, *others]
        for first, *others in access_point_groups(kept)
        if as_kept[first.name] == as_given.get(first.name)
        and given_names.isdisjoint(point.name for point in others)
    }
    return [each for point in given.access_points for each in folded.get(point.name, [point])]
