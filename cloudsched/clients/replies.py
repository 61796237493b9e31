"""Checks the items of a reply one by one, so that an item that makes no sense costs only itself."""

import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, ValidationError

from cloudsched.domain.readings import Listing
from cloudsched.domain.snapshot import MAX_TEXT, Flavor
from portal.core.errors import Refusal

MAX_ITEMS = 200_000

Item = TypeVar("Item")


def _label(value: object) -> str:
    return re.sub("[\0\ud800-\udfff]", "\N{REPLACEMENT CHARACTER}", str(value or ""))[:MAX_TEXT]


# Anyone in a project can name a VM, and it takes up room whatever it is called.
Label = Annotated[str, BeforeValidator(_label)]


def causes(error: ValidationError) -> str:
    return "; ".join(
        ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"]]))
        for fault in error.errors()
    )


def sift(
    noun: str, entries: Iterable[Any], id_key: str, read: Callable[[Any], Item]
) -> Listing[Item]:
    """Turn each entry of a reply into an item with `read`, or set it aside with its cause."""
    listing = Listing[Item]()
    for number, entry in enumerate(entries, start=1):
        if number > MAX_ITEMS:
            raise Refusal(f"The reply lists more than {MAX_ITEMS:,} {noun}s.")
        item_id = entry.get(id_key) if isinstance(entry, dict) else None
        if not (
            isinstance(item_id, str) and item_id.isprintable() and 0 < len(item_id) <= MAX_TEXT
        ):
            listing.set_aside(None, f"{noun} number {number}: it has no usable {id_key}")
        elif item_id in listing.items:
            listing.faults.append(f"{noun} {item_id}: it is listed twice; the first counts")
        else:
            try:
                listing.items[item_id] = read(entry)
            except ValidationError as error:
                listing.set_aside(item_id, f"{noun} {item_id}: {causes(error)}")
    return listing


def without_namesakes(flavors: Listing[Flavor]) -> Listing[Flavor]:
    """Keep only the first flavor of each name, since jobs, defaults and VMs go by the name."""
    first_ids: dict[str, str] = {}
    for flavor_id, flavor in list(flavors.items.items()):
        first_id = first_ids.setdefault(flavor.name, flavor_id)
        if first_id != flavor_id:
            del flavors.items[flavor_id]
            flavors.faults.append(
                f"flavor {flavor_id}: flavor {first_id} has the name {flavor.name} too"
            )
    return flavors


def names_by_id(noun: str, entries: Iterable[Any], id_key: str, name_key: str) -> dict[str, str]:
    return sift(noun, entries, id_key, lambda entry: _label(entry.get(name_key))).items
