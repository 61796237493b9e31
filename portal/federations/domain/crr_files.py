"""Reading a collected site's CRR file, and merging several sites' resources into one document."""

import hashlib
import json
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from crr.domain import syntax, values
from crr.domain.entries import PUBLICATION_TIME, RESOURCES, VERSIONS, Json, ResourceEntry
from crr.domain.reading import read_document
from crr.domain.writing import write_resource
from portal.core.errors import Refusal

_YEAR_2200 = 7_258_118_400


def read_declaration(data: bytes, site: str) -> Json:
    """Read what is stored of one site from a CRR file. The file cannot speak for any other site."""
    every = read_document(data).resources
    own = [resource for resource in every if resource.site.lower() == site.lower()]
    if not own:
        others = ", ".join(sorted({resource.site for resource in every})[:5])
        found = f" It has those of {others}." if others else ""
        raise Refusal(f"The file has no resource of {site}.{found}")
    times = _publication_times(syntax.parse(data))
    seconds = max(filter(None, (times[resource.name] for resource in own)), default=None)
    versions = json.dumps(
        {
            version: {each.name: write_resource(each, version, times[each.name]) for each in own}
            for version in VERSIONS
        }
    )
    return {
        "published_at": datetime.fromtimestamp(seconds, UTC) if seconds else None,
        "logical_cpus": _total(own, "number_logical_cpus"),
        "capacity_hs06": _total(own, "capacity_hs06"),
        "resource_names": [resource.name for resource in own],
        "versions": versions,
        "digest": hashlib.sha256(versions.encode()).hexdigest(),
    }


def merge(sites: Iterable[tuple[str, Json]]) -> Json:
    """Join sites' resources. A name that an earlier site has taken gets the site's in front."""
    merged: Json = {}
    for site, resources in sites:
        for name, resource in resources.items():
            while name in merged:
                name = f"{site}:{name}"
            merged[name] = resource
    return {RESOURCES: merged}


def _publication_times(tree: Json) -> dict[str, int | None]:
    """Give each resource's publication time, which the reader drops as an import sets its own."""
    sections = [section for section in _values_under(RESOURCES, tree) if isinstance(section, dict)]
    return {
        values.name(name): next(map(_seconds, _values_under(PUBLICATION_TIME, resource)), None)
        for section in sections
        for name, resource in section.items()
    }


def _values_under(key: str, body: Json) -> list[Any]:
    return [value for name, value in body.items() if name.strip().lower() == key]


def _seconds(value: Any) -> int | None:
    try:
        seconds = float(value)
    except (TypeError, ValueError):
        return None
    return int(seconds) if 0 < seconds < _YEAR_2200 else None


def _total(resources: Iterable[ResourceEntry], name: str) -> Any:
    given = [each.attributes[name] for each in resources if each.attributes[name] is not None]
    if sum(given) > values.MAX_NUMBER:
        raise Refusal(f"The resources' {name} adds up to more than {values.MAX_NUMBER:.0e}.")
    return sum(given) if given else None
