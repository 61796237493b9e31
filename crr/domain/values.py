"""What each kind of value may be. Imports, the admin and the API all pass through these readers.

A reader takes a value as it was given and returns the one to store, or raises a Refusal.
"""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from crr.domain.syntax import Numeral
from portal.core.errors import Refusal
from portal.core.json_guard import is_storable

STATUSES = ("development", "pre-production", "testing", "production")
MAX_TEXT = 255
MAX_COMMENT = 10_000
MAX_URL = 2_000
MAX_NUMBER = 10**15  # a float holds every whole number up to here

_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_BEFORE_A_SCHEME = re.compile(r"[,;](?=[A-Za-z][A-Za-z0-9+.:-]{0,40}://)")


def shown(value: Any) -> str:
    """Quote a value for a message, short and safe to print."""
    written = value if isinstance(value, Numeral) else json.dumps(value, ensure_ascii=False)
    printable = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in written[:81])
    return printable if len(written) <= 80 else f"{printable}…"


def is_empty(value: Any) -> bool:
    return value in (None, "", [], {})


def text(value: Any, limit: float = MAX_TEXT) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        raise Refusal(f"{shown(value)} is not text")
    if len(value) > limit:
        raise Refusal(f"{shown(value)} is longer than {limit} characters")
    if not is_storable(value):
        raise Refusal(f"{shown(value)} holds a NUL or half of a surrogate pair")
    return str(value)


def comment(value: Any) -> str:
    return text(value, MAX_COMMENT)


def name(value: Any, limit: int = MAX_TEXT) -> str:
    stripped = text(value, limit).strip()
    if not stripped:
        raise Refusal("a name cannot be empty")
    if not stripped.isprintable():
        raise Refusal(f"{shown(value)} holds a line break or an invisible character")
    return stripped


def status(value: Any) -> str:
    lowered = text(value).strip().lower()
    if lowered and lowered not in STATUSES:
        raise Refusal(f"{shown(value)} is not one of {', '.join(STATUSES)}")
    return lowered


def number(value: Any) -> float | None:
    written = "" if value is None else str(value).strip()
    if not written:
        return None
    if not _NUMBER.fullmatch(written):
        raise Refusal(f"{shown(value)} is not a number; write it like 2048 or 2.5, with no unit")
    amount = float(written)
    if amount < 0:
        raise Refusal(f"{written[:80]} is negative")
    if amount > MAX_NUMBER:
        raise Refusal(f"{written[:80]} is larger than {MAX_NUMBER:.0e}")
    return plain(amount)


def whole_number(value: Any) -> float | None:
    amount = number(value)
    if isinstance(amount, float):
        raise Refusal(f"{amount} is not a whole number")
    return amount


def plain(value: Any) -> Any:
    """Drop the decimal point of a whole number."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def vo_names(value: Any) -> list[str]:
    names = [name(word) for item in _items(value) for word in re.findall(r"[^\s,;]+", item)]
    return distinct(names, str.casefold)


def share_names(value: Any) -> list[str]:
    return distinct(name(line) for item in _items(value) for line in item.splitlines() if line)


def endpoints(value: Any) -> list[str]:
    words = (url for item in _items(value) for word in item.split() for url in _urls_in(word))
    return distinct(name(word, MAX_URL) for word in words if word)


def _urls_in(word: str) -> Iterator[str]:
    """Part URLs that a comma or semicolon joins. In a path, as in LDAP's, those are kept."""
    for url in _BEFORE_A_SCHEME.split(word.strip(",;")):
        has_path = "/" in url.split("://")[-1]
        yield from [url] if has_path else re.split("[,;]", url)


def distinct(items: Iterable[str], identity: Callable[[str], str] = str) -> list[str]:
    first: dict[str, str] = {}
    for item in items:
        first.setdefault(identity(item), item)
    return list(first.values())


def _items(value: Any) -> list[str]:
    """Take a lone text for a list of one."""
    return [text(item, math.inf) for item in (value if isinstance(value, list) else [value])]


def any_json(value: Any) -> Any:
    """Read a value that the specification says nothing about.

    Keys are sorted because PostgreSQL does not keep their order.
    """
    if isinstance(value, dict):
        if repeated := getattr(value, "repeated", None):
            raise Refusal(f"{shown(repeated[0])} is given twice")
        return {text(key): any_json(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return [any_json(member) for member in value]
    if isinstance(value, Numeral | float):
        written = str(value)
        if not _NUMBER.fullmatch(written) or math.isinf(float(written)):
            raise Refusal(f"{written[:80]} is not a number that JSON can hold")
        return int(written) if written.lstrip("-").isdigit() else plain(float(written))
    return text(value, math.inf) if isinstance(value, str) else value
