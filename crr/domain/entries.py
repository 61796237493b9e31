"""The three kinds of entry in a CRR document, with every attribute and its spellings."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, get_args

from crr.domain import values

Json = dict[str, Any]
Version = Literal["1.2", "1.5"]
VERSIONS: tuple[Version, ...] = get_args(Version)
DEFAULT_VERSION: Version = "1.2"

RESOURCES = "computingresources"
SHARES = "shares"
ACCESS_POINTS = "accesspoints"
SITE = "site"
PUBLICATION_TIME = "publication_time"


@dataclass(frozen=True)
class Attribute:
    key: str
    read: Callable[[Any], Any]
    also_read: tuple[str, ...] = ()
    key_in_1_5: str = ""
    in_1_5: bool = True

    @property
    def field(self) -> str:
        """Its name in the models and the API."""
        return self.key.lower()

    def key_in(self, version: Version) -> str | None:
        if version == "1.2":
            return self.key
        return (self.key_in_1_5 or self.key) if self.in_1_5 else None


@dataclass(frozen=True)
class Kind:
    label: str
    attributes: tuple[Attribute, ...]
    structure: dict[str, str] = field(default_factory=dict)
    """The spellings of keys that are the format's but are not stored as attributes."""
    sections: dict[str, "Kind"] = field(default_factory=dict)
    """The keys that hold further entries by name, each with the kind of those."""

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Map each spelling, in lower case, to the key that is written."""
        attributes = {
            spelling.lower(): attribute.key
            for attribute in self.attributes
            for spelling in (attribute.key, attribute.key_in_1_5, *attribute.also_read)
            if spelling
        }
        return self.structure | {key: key for key in self.sections} | attributes


SHARE = Kind(
    "share",
    (
        Attribute("type", values.text),
        Attribute("max_walltime_minutes", values.number, also_read=("max_wall_minutes",)),
        Attribute("max_cputime_minutes", values.number, in_1_5=False),
        Attribute("max_main_memory_GB", values.number, key_in_1_5="max_memory_gb"),
        Attribute("assigned_vos", values.vo_names),
    ),
)
ACCESS_POINT = Kind(
    "access point",
    (
        Attribute("endpoint_urls", values.endpoints),
        Attribute("flavour", values.text),
        Attribute("version", values.text),
        Attribute("shares", values.share_names),
    ),
)
RESOURCE = Kind(
    "resource",
    (
        Attribute("type", values.text),
        Attribute("jobmanager", values.text),
        Attribute("jobmanager_version", values.text),
        Attribute("coprocessor", values.text),
        Attribute("status", values.status),
        Attribute("number_logical_cpus", values.whole_number),
        Attribute("capacity_HS06", values.number, key_in_1_5="capacity_hs06"),
        Attribute("os", values.text),
        Attribute("default_walltime_minutes", values.number, key_in_1_5="max_walltime_minutes"),
        Attribute("default_cputime_minutes", values.number, in_1_5=False),
        Attribute(
            "memory_GB",
            values.number,
            also_read=("default_memory_GB", "deafault_memory_GB"),  # both are in the specification
            key_in_1_5="max_memory_gb",
        ),
        Attribute("assigned_vos", values.vo_names),
        Attribute("comment", values.comment),
    ),
    structure={SITE: SITE, "sitename": SITE, PUBLICATION_TIME: PUBLICATION_TIME},
    sections={SHARES: SHARE, ACCESS_POINTS: ACCESS_POINT},
)
DOCUMENT = Kind("document", (), sections={RESOURCES: RESOURCE})


@dataclass(frozen=True)
class Entry:
    """A share or an access point: its attributes by field name, and the site's own keys."""

    name: str
    attributes: Json
    own_keys: Json

    @property
    def fields(self) -> Json:
        """What its row stores."""
        return {"name": self.name, "own_keys": self.own_keys, **self.attributes}

    @property
    def vos(self) -> set[str]:
        """A resource's or a share's VOs, in one letter case."""
        return set(map(str.casefold, self.attributes["assigned_vos"]))


@dataclass(frozen=True)
class ResourceEntry(Entry):
    site: str
    shares: list[Entry]
    access_points: list[Entry]


@dataclass(frozen=True)
class Document:
    resources: list[ResourceEntry]
    own_keys: Json
    # The form whose keys its file had.
    version: Version = field(default=DEFAULT_VERSION, compare=False)
