"""What differs between two undated documents, in an operator's terms."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from crr.domain.entries import DOCUMENT, Json, Kind


@dataclass(frozen=True)
class Change:
    """One difference. `before` and `after` are JSON texts, and empty where there is no value."""

    action: Literal["added", "changed", "removed"]
    place: str
    before: str
    after: str

    @classmethod
    def between(cls, place: str, before: str, after: str) -> "Change":
        action: Any = "changed" if before and after else "added" if after else "removed"
        return cls(action, place, before, after)

    def __str__(self) -> str:
        values = " -> ".join(value for value in (self.before, self.after) if value)
        return f"{self.action} {self.place}: {values}"


def as_text(value: Any) -> str:
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def compare(before: Json, after: Json) -> list[Change]:
    return list(_compare_entry("", DOCUMENT, before, after))


def _compare_entry(prefix: str, kind: Kind, before: Json, after: Json) -> Iterator[Change]:
    for key in after | before:
        if member := kind.sections.get(key):
            yield from _compare_section(prefix, member, before.get(key, {}), after.get(key, {}))
        else:
            yield from _compare_value(prefix + key, before.get(key), after.get(key))


def _compare_section(prefix: str, kind: Kind, before: Json, after: Json) -> Iterator[Change]:
    for name in after | before:
        place = f"{prefix}{kind.label} {name}"
        if name in before and name in after:
            yield from _compare_entry(f"{place}, ", kind, before[name], after[name])
        else:
            yield from _compare_value(place, before.get(name), after.get(name))
    yield from _compare_value(
        f"{prefix}order of {kind.label}s",
        [name for name in before if name in after],
        [name for name in after if name in before],
    )


def _compare_value(place: str, before: Any, after: Any) -> Iterator[Change]:
    old, new = as_text(before), as_text(after)
    if old != new:
        yield Change.between(place, old, new)
