"""A cloud's images, networks and key pairs, which settings and jobs give by name or by ID."""

import re
from collections.abc import Iterable, Mapping

from portal.core.errors import Refusal

IMAGE, NETWORK, KEY_PAIR = "image", "network", "key pair"

# A cloud lists only some of the public images that it can boot, so it judges such an ID itself.
_IMAGE_ID = re.compile(r"ami-[0-9a-f]{8,17}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def image_ids(wanted: Iterable[str]) -> list[str]:
    return sorted({name for name in wanted if _IMAGE_ID.fullmatch(name)})


def resolve(catalogue: Mapping[str, Mapping[str, str]], kind: str, wanted: str) -> str:
    """What to ask the cloud for: an image's or network's ID, or a key pair's name.

    `catalogue` has each kind's names by ID. A kind that could not be listed is not checked.
    """
    if not wanted or kind not in catalogue or (kind == IMAGE and _IMAGE_ID.fullmatch(wanted)):
        return wanted
    names = catalogue[kind]
    ids = [wanted] if wanted in names else [key for key, name in names.items() if name == wanted]
    if not ids:
        raise Refusal(f"The cloud has no {kind} named {wanted}.")
    if len(ids) > 1:
        raise Refusal(f"The cloud has {len(ids)} {kind}s named {wanted}. Give the ID of one.")
    return names[ids[0]] if kind == KEY_PAIR else ids[0]
