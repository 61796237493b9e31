"""Rules that span more than one value. Imports, the admin and the API all apply these."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches
from typing import Any

from crr.domain import values
from crr.domain.entries import ACCESS_POINT, RESOURCE, SHARE, Json, Kind, ResourceEntry
from crr.domain.syntax import GUARD
from crr.domain.values import shown
from portal.core.errors import Refusal

# "type" and "max_memory_gb" do not give a share away: sites also describe GPUs with them.
_SHARE_KEYS = SHARE.spellings.keys() - {"type", "max_memory_gb"}
_SHARE_TYPES = ("queue", "machinetype")
_LEVELS_ABOVE = {"document": 0, "resource": 2, "share": 4, "access point": 4}


def own_keys(kind: Kind, given: Any) -> Json:
    """Read the keys that a site adds to an entry of this kind."""
    if values.is_empty(given):
        return {}
    if not isinstance(given, dict):
        raise Refusal(f'{shown(given)} is not an object, such as {{"gpu_model": "A100"}}')
    GUARD.check_depth(given, _LEVELS_ABOVE[kind.label])
    kept, faults = {}, []
    for key in sorted(given):
        try:
            if key.strip().lower() in kind.spellings:
                raise Refusal("this key belongs to the format; use its own field")
            if stray := _kind_of(given[key]):
                raise Refusal(f"this {stray.label} is out of place; check the braces before it")
            kept[values.text(key)] = values.any_json(given[key])
        except Refusal as refusal:
            faults.append(f"{shown(key)}: {refusal}")
    if faults:
        raise Refusal(*faults)
    return {key: value for key, value in kept.items() if not values.is_empty(value)}


def _kind_of(value: Any) -> Kind | None:
    """Recognise an entry that a misplaced brace has left among the site's own keys."""
    if not isinstance(value, dict):
        return None
    keys = {key.lower() for key in value}
    if keys & {"site", "sitename"} and len(keys & RESOURCE.spellings.keys()) > len(keys) / 2:
        return RESOURCE
    if "endpoint_urls" in keys or ("flavour" in keys and keys <= ACCESS_POINT.spellings.keys()):
        return ACCESS_POINT
    if keys & _SHARE_KEYS or value.get("type") in _SHARE_TYPES:
        return SHARE
    return None


def check_shares_exist(named: list[str], existing: Collection[str]) -> None:
    if unknown := [name for name in named if name not in existing]:
        raise Refusal(*(f"{shown(name)} is not a share of this resource" for name in unknown))


def shares_after(access_point: str, named: list[str], fates: dict[str, str | None]) -> list[str]:
    """Give an access point's shares once some are renamed, or deleted (a fate of None)."""
    left = [new for name in named if (new := fates.get(name, name))]
    if named and not left:
        raise Refusal(
            f"Access point {shown(access_point)} reaches only {', '.join(map(shown, named))}, "
            "and with no share listed it would reach them all. Change or delete it first."
        )
    return values.distinct(left)


def warnings(resource: ResourceEntry) -> Iterator[str]:
    """Name what is allowed, since real sites publish it, but is probably not meant."""
    place = f"resource {shown(resource.name)}"
    vos = resource.vos
    if not resource.shares:
        yield f"{place} has no shares"
    if not vos:
        yield f"{place} has no VOs"
    yield from _misspelt_keys(place, RESOURCE, resource.own_keys)
    for share in resource.shares:
        where = f"{place}, share {shown(share.name)}"
        for vo in share.attributes["assigned_vos"]:
            if vo.casefold() not in vos:
                yield f"{where}: VO {shown(vo)} is not assigned to the resource"
        yield from _misspelt_keys(where, SHARE, share.own_keys)
    for point in resource.access_points:
        where = f"{place}, access point {shown(point.name)}"
        if not point.attributes["endpoint_urls"]:
            yield f"{where} has no endpoint"
        for url in point.attributes["endpoint_urls"]:
            if "://" not in url:
                yield f"{where}: {shown(url)} has no scheme, such as https://"
        yield from _misspelt_keys(where, ACCESS_POINT, point.own_keys)


def _misspelt_keys(place: str, kind: Kind, keys: Json) -> Iterator[str]:
    for key in keys:
        for meant in get_close_matches(key.lower(), kind.spellings, n=1, cutoff=0.85):
            yield (
                f"{place}: {shown(key)} is kept as a key of the site's own; "
                f"did you mean {kind.spellings[meant]}?"
            )
