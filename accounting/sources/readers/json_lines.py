"""Logs of one JSON object a line."""

import re
from collections.abc import Iterable
from typing import Any

from accounting.domain.entries import Malformed
from portal.core.errors import Refusal
from portal.core.json_guard import JsonGuard, NotJson, is_storable

GUARD = JsonGuard("a record", max_bytes=4_000_000, max_depth=20)
# An object that is no value of another. Within a string, its quotes would be escaped.
INNER_START = re.compile(r'(?<=[^:,\[\s])\{ ?"\w++" ?:')


def object_in(line: str) -> dict[str, Any]:
    """Give the line's object, with its keys in lower case. May raise Malformed."""
    try:
        found = GUARD.parse(line.encode())
    except NotJson as error:
        raise Malformed(f"The line is not JSON. {error.cause}.") from None
    except Refusal as error:
        raise Malformed(f"The line cannot be read: {error}.") from None
    if not isinstance(found, dict):
        raise Malformed("The line is not a JSON object.")
    return {key.lower(): value for key, value in found.items()}


def is_object(line: str) -> bool:
    try:
        object_in(line)
    except Malformed:
        return False
    return True


def inner_starts(line: str) -> Iterable[int]:
    return (found.start() for found in INNER_START.finditer(line)) if line.count("{") > 1 else ()


def text_at(values: dict[str, Any], name: str) -> str:
    """Give a string or a number as text, which is empty if there is none. May raise Malformed."""
    value = values.get(name.lower())
    if isinstance(value, dict | list | bool):
        raise Malformed(f"{name} is neither text nor a number.")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None else str(value).strip()
    if not is_storable(text):
        raise Malformed(f"{name} holds a character that cannot be stored.")
    return text


def required(values: dict[str, Any], name: str) -> str:
    if not (text := text_at(values, name)):
        raise Malformed(f"The record has no {name}.")
    return text
