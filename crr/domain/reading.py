"""Reads a CRR file generously, and reports every fault in it at once."""

from collections.abc import Callable
from typing import Any

from crr.domain import rules, syntax, values
from crr.domain.entries import (
    DEFAULT_VERSION,
    DOCUMENT,
    RESOURCE,
    RESOURCES,
    SITE,
    Document,
    Entry,
    Json,
    Kind,
    ResourceEntry,
    Version,
)
from crr.domain.values import shown
from portal.core.errors import Refusal

MAX_ENTRIES = 50_000
MAX_FAULTS = 1_000
DRAFT_KEY = "computingservices"
# WLCG counts HEPscore23 1:1 with HS06. Beside a capacity in HS06, it is a key of the site's own.
CAPACITY_IN_HEPSCORE = "capacity_hs23"
OLD_FORM_ADVICE = (
    "whose units are uncertain; enter the resources in the admin, or rewrite the file in form 1.2, "
    f'where "{RESOURCES}" is an object with one key for each resource'
)

Spellings = list[tuple[str, Any]]
"""One key of the format, as each spelling in the file with the value that it has."""


def read_document(data: bytes, read_site: Callable[[Any], str] = values.name) -> Document:
    """Read a file, leaving it to `read_site` to judge the name of each resource's site."""
    reader = _Reader(read_site)
    document = reader.document(syntax.parse(data))
    if reader.faults:
        raise Refusal(*reader.faults)
    return document


class _Reader:
    """Walks the tree, noting each fault and carrying on with an empty value in its place."""

    def __init__(self, read_site: Callable[[Any], str]) -> None:
        self.read_site = read_site
        self.faults: list[str] = []
        self.entry_count = 0
        self.version: Version = DEFAULT_VERSION

    def document(self, tree: Any) -> Document:
        known, own_keys = self.sort_keys("top level", DOCUMENT, tree)
        if RESOURCES not in known:
            raise Refusal(f"top level: {_no_resources(tree)}")
        section = self.value("top level", known[RESOURCES], _not_the_list_form)
        resources = [self.resource(*member) for member in self.members("", RESOURCE, section)]
        return Document(resources, own_keys, self.version)

    def resource(self, place: str, name: str, given: Any) -> ResourceEntry:
        known, own_keys = self.sort_keys(place, RESOURCE, given)
        site = self.value(place, known.get(SITE, []), self.site)
        attributes = self.attributes(place, RESOURCE, known)
        if attributes["capacity_hs06"] is None:
            keys = [key for key in own_keys if key.strip().lower() == CAPACITY_IN_HEPSCORE]
            spellings = [(key, own_keys.pop(key)) for key in keys]
            attributes["capacity_hs06"] = self.value(place, spellings, values.number)
        shares, points = (
            self.entries(place, kind, self.value(place, known.get(key, []), _section))
            for key, kind in RESOURCE.sections.items()
        )
        if all(values.is_empty(value) for _, value in known.get(SITE, [])):
            self.note(place, f'"{SITE}" is missing; give the name that GOCDB or OIM has for it')
        existing = {share.name for share in shares}
        for point in points:
            where = f"{place}, access point {shown(point.name)}"
            self.attempt(where, rules.check_shares_exist, point.attributes["shares"], existing)
        return ResourceEntry(name, attributes, own_keys, site, shares, points)

    def site(self, value: Any) -> str:
        return "" if values.is_empty(value) else self.read_site(value)

    def entries(self, parent: str, kind: Kind, section: Json) -> list[Entry]:
        entries = []
        for place, name, given in self.members(f"{parent}, ", kind, section):
            known, own_keys = self.sort_keys(place, kind, given)
            entries.append(Entry(name, self.attributes(place, kind, known), own_keys))
        return entries

    def members(self, prefix: str, kind: Kind, section: Json) -> list[tuple[str, str, Any]]:
        """Give the place, name and body of each entry in a section."""
        self.entry_count += len(section)
        if self.entry_count > MAX_ENTRIES:
            raise Refusal(f"more than {MAX_ENTRIES:,} resources, shares and access points")
        members, taken = [], set(getattr(section, "repeated", ()))
        for key, given in section.items():
            place = f"{prefix}{kind.label} {shown(key)}"
            name = self.attempt(place, values.name, key) or key
            if name in taken or key in taken:
                self.note(place, "this name is given twice")
            taken.add(name)
            members.append((place, name, given))
        return members

    def sort_keys(self, place: str, kind: Kind, given: Any) -> tuple[dict[str, Spellings], Json]:
        """Part the format's keys, each with all its spellings, from the site's own."""
        known: dict[str, Spellings] = {}
        others = {}
        body = self.attempt(place, _section, given) or {}
        for key in getattr(body, "repeated", ()):
            self.note(place, f"{shown(key)} is given twice")
        for key, value in body.items():
            if written := kind.spellings.get(key.strip().lower()):
                known.setdefault(written, []).append((key.strip(), value))
            else:
                others[key] = value
        return known, self.attempt(place, rules.own_keys, kind, others) or {}

    def attributes(self, place: str, kind: Kind, known: dict[str, Spellings]) -> Json:
        if any(key == a.key_in_1_5 for a in kind.attributes for key, _ in known.get(a.key, [])):
            self.version = "1.5"
        return {a.field: self.value(place, known.get(a.key, []), a.read) for a in kind.attributes}

    def value(self, place: str, spellings: Spellings, read: Callable[[Any], Any]) -> Any:
        readings = {key: self.attempt(f"{place}, {key}", read, value) for key, value in spellings}
        found = [value for value in readings.values() if not values.is_empty(value)]
        if any(value != found[0] for value in found):
            both = " and ".join(f"{key} is {shown(value)}" for key, value in readings.items())
            self.note(place, f"{both}, but they are spellings of one key; keep one")
        return found[0] if found else read(None)

    def attempt(self, place: str, read: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return read(*arguments)
        except Refusal as refusal:
            for fault in refusal.faults:
                self.note(place, fault)
            return None

    def note(self, place: str, fault: str) -> None:
        if len(self.faults) == MAX_FAULTS:
            raise Refusal(*self.faults, f"stopped after {MAX_FAULTS:,} faults")
        self.faults.append(f"{place}: {fault}")


def _section(value: Any) -> Json:
    if values.is_empty(value):
        return {}
    if not isinstance(value, dict):
        raise Refusal(f"expected an object in braces, not {shown(value)}")
    return value


def _no_resources(tree: Any) -> str:
    if isinstance(tree, dict) and DRAFT_KEY in (key.strip().lower() for key in tree):
        return f'"{DRAFT_KEY}" is the key of a draft from before CRR 1.2, {OLD_FORM_ADVICE}'
    return f'no "{RESOURCES}" object, so this is not a CRR document'


def _not_the_list_form(value: Any) -> Json:
    if isinstance(value, list):
        raise Refusal(f"this is the list form from before CRR 1.2, {OLD_FORM_ADVICE}")
    return _section(value)
