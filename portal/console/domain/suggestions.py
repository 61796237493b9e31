"""Single changes to a resource, each of which can be taken or left without the others."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from crr.domain import values
from crr.domain.changes import Change, as_text
from crr.domain.entries import ACCESS_POINT, RESOURCE, SHARE, Entry, Json, Kind, ResourceEntry

_SECTIONS = {"shares": SHARE, "access_points": ACCESS_POINT}


@dataclass(frozen=True)
class Suggestion:
    """A new value for one key of a resource or of one of its parts; with no key, a whole part."""

    resource: str
    before: Any
    after: Any
    key: str = ""
    section: str = ""  # the field of `ResourceEntry` that has the part
    part: str = ""

    @property
    def is_new_vo(self) -> bool:
        return self.key == "assigned_vos"

    @property
    def subject(self) -> str:
        part = f"{_SECTIONS[self.section].label} {self.part}" if self.section else ""
        key = f"VO {self.after}" if self.is_new_vo else self.key
        return ", ".join(filter(None, (part, key)))

    @property
    def place(self) -> str:
        """What tells it from every other suggestion."""
        return f"resource {self.resource}, {self.subject}"

    @property
    def change(self) -> Change:
        before, after = (
            "" if values.is_empty(v) else as_text(v) for v in (self.before, self.after)
        )
        return Change.between(self.place, before, after)


def empty_resource(site: str, name: str) -> ResourceEntry:
    return ResourceEntry(name, _attributes(RESOURCE, {}), {}, site, [], [])


def with_suggestions(resource: ResourceEntry, taken: Iterable[Suggestion]) -> ResourceEntry:
    attributes = dict(resource.attributes)
    parts = {name: {part.name: part for part in getattr(resource, name)} for name in _SECTIONS}
    for each in taken:
        if each.is_new_vo:
            attributes["assigned_vos"] = [*attributes["assigned_vos"], each.after]
        elif not each.section:
            attributes[each.key.lower()] = each.after
        elif each.key:
            part = parts[each.section][each.part]
            changed = part.attributes | {each.key.lower(): each.after}
            parts[each.section][each.part] = replace(part, attributes=changed)
        elif each.after:
            new = _attributes(_SECTIONS[each.section], each.after)
            parts[each.section][each.part] = Entry(each.part, new, {})
        else:
            del parts[each.section][each.part]
    shares, points = (list(section.values()) for section in parts.values())
    return replace(resource, attributes=attributes, shares=shares, access_points=points)


def _attributes(kind: Kind, given: Json) -> Json:
    return {each.field: each.read(given.get(each.key)) for each in kind.attributes}
