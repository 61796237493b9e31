"""Parsing a snapshot file's JSON, within limits, and without the keys that mean "not set"."""

import json
from collections import Counter
from itertools import chain
from typing import Any

from portal.core.errors import Refusal

MAX_BYTES = 64 * 2**20
MAX_ENTRIES = 500_000  # objects and lists
MAX_NAMES = 10_000  # keys of one object, or names in all of its lists

_MINUS_ONE = (-1, "-1")
_MINUS_ONE_IS_UNSET = {"cores_ctl", "cores_softmax", "ram_ctl", "spot_price", "keep_alive"}


class JsonObject(dict[str, Any]):
    """An object that remembers the keys that it was given twice."""

    repeated: tuple[str, ...] = ()


def parse(data: bytes) -> JsonObject:
    if len(data) > MAX_BYTES:
        raise Refusal(f"The file is larger than {MAX_BYTES // 2**20} MB. Import it group by group.")
    if data.count(b"{") + data.count(b"[") > MAX_ENTRIES:  # before they take up memory
        raise Refusal(
            f"The file has more than {MAX_ENTRIES:,} objects and lists. "
            'Give identical jobs one entry with a "count", or import it group by group.'
        )
    try:
        document = json.loads(data, object_pairs_hook=_build)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise Refusal(f"{place}: This is not JSON. {error.msg.removesuffix(' at')}.") from None
    except UnicodeDecodeError as error:
        raise Refusal(f"byte {error.start}: This is not UTF-8. Save the file as UTF-8.") from None
    except RecursionError:
        raise Refusal("The file is nested far deeper than a snapshot is.") from None
    except ValueError:
        raise Refusal("The file holds a number with thousands of digits.") from None
    if not isinstance(document, JsonObject):
        raise Refusal('A snapshot is a JSON object with the key "groups".')
    return document


def _build(pairs: list[tuple[str, Any]]) -> JsonObject:
    lists = [value for _, value in pairs if isinstance(value, list)]
    if len(pairs) + sum(not isinstance(x, dict) for x in chain(*lists)) > MAX_NAMES:
        raise Refusal(f"An object in the file has more than {MAX_NAMES:,} keys and names.")
    built = JsonObject()
    for key, value in pairs:
        if value is None or (key in _MINUS_ONE_IS_UNSET and value in _MINUS_ONE):
            continue
        if key == "quota" and isinstance(value, dict):
            for resource in [name for name in value if value[name] in _MINUS_ONE]:
                del value[resource]
        if key in built and not built.repeated:
            built.repeated = tuple(k for k, n in Counter(k for k, _ in pairs).items() if n > 1)
        built[key] = value
    return built
