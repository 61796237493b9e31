"""Logs of one JSON object a line."""

import json
import re
from collections.abc import Iterable, Sequence
from itertools import repeat
from types import NoneType
from typing import Any

from accounting.domain.entries import Malformed
from accounting.sources.readers.fields import Fields
from portal.core.errors import Refusal
from portal.core.json_guard import JsonGuard, NotJson, is_storable

GUARD = JsonGuard("a record", max_bytes=4_000_000, max_depth=20)
# An object with no other in it, and too few brackets to be nested deeply.
FLAT_OBJECT = r"\{[^{}\[\n]*+(?>\[[^{}\[\n]*+){0,9}+\}"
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
    return _as_text(name, values.get(name.lower()))


def flat_objects(lines: Sequence[str], names: Iterable[str]) -> Fields:
    """Read lines that match `FLAT_OBJECT`, and give these members as texts. May raise Malformed."""
    try:
        # No string can run on into the next line, since JSON forbids a line feed in one.
        found = json.loads("[{}]".format(",\n".join(lines)))
    except ValueError as error:
        raise Malformed(str(error)) from error
    keys = set().union(*found)
    spellings = {key.lower(): key for key in keys}
    if len(spellings) < len(keys):
        raise Malformed("A name is spelt in two ways.")
    return Fields(
        {
            name: _as_texts(name, list(map(dict.get, found, repeat(spellings.get(name.lower())))))
            for name in names
        }
    )


def _as_texts(name: str, values: list[Any]) -> list[str]:
    """A string is left as it is, for the reader to check."""
    kinds = set(map(type, values))
    if kinds == {int}:
        return list(map(str, values))
    if kinds <= {str, NoneType}:
        return [value or "" for value in values]
    return [value if type(value) is str else _as_text(name, value) for value in values]


def _as_text(name: str, value: Any) -> str:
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
