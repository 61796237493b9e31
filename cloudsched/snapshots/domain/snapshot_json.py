"""Parsing a snapshot file's JSON, within limits, and without the keys that mean "not set"."""

from itertools import chain
from typing import Any

from portal.core.errors import Refusal
from portal.core.json_guard import JsonGuard, JsonObject, TooManyBytes

MAX_BYTES = 64 * 2**20
MAX_DEPTH = 32
MAX_ENTRIES = 500_000  # objects and lists
MAX_NAMES = 10_000  # keys of one object, or names in all of its lists

_MINUS_ONE = (-1, "-1")
_MINUS_ONE_IS_UNSET = {"cores_ctl", "cores_softmax", "ram_ctl", "spot_price", "keep_alive"}


def parse(data: bytes) -> JsonObject:
    guard = JsonGuard("a snapshot", MAX_BYTES, max_depth=MAX_DEPTH, max_containers=MAX_ENTRIES)
    try:
        document = guard.parse(data, object_pairs_hook=_build)
    except TooManyBytes as refusal:
        raise Refusal(f"{refusal}. Import it group by group.") from None
    if not isinstance(document, JsonObject):
        raise Refusal('A snapshot is a JSON object with the key "groups".')
    return document


def _build(pairs: list[tuple[str, Any]]) -> JsonObject:
    lists = [value for _, value in pairs if isinstance(value, list)]
    if len(pairs) + sum(not isinstance(x, dict) for x in chain(*lists)) > MAX_NAMES:
        raise Refusal(f"An object in the file has more than {MAX_NAMES:,} keys and names.")
    built = JsonObject(pairs)
    for key, value in pairs:
        if value is None or (key in _MINUS_ONE_IS_UNSET and value in _MINUS_ONE):
            built.pop(key, None)
        elif key == "quota" and isinstance(value, dict):
            for resource in [name for name in value if value[name] in _MINUS_ONE]:
                del value[resource]
    return built
