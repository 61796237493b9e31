"""The JSON Schema of what is published, made from the same table as the documents."""

from collections.abc import Callable
from typing import Any

from crr.domain import values
from crr.domain.entries import PUBLICATION_TIME, RESOURCE, RESOURCES, SITE, Json, Kind, Version

_TEXT = {"type": "string", "minLength": 1}
_LIST = {"type": "array", "items": _TEXT, "minItems": 1, "uniqueItems": True}
_TYPES: dict[Callable[[Any], Any], Json] = {
    values.text: _TEXT,
    values.comment: _TEXT,
    values.status: {"enum": list(values.STATUSES)},
    values.number: {"type": "number", "minimum": 0},
    values.whole_number: {"type": "integer", "minimum": 0},
    values.vo_names: _LIST,
    values.share_names: _LIST,
    values.endpoints: _LIST,
}


def json_schema(version: Version, describe: Callable[[Kind, str], str]) -> Json:
    """Build the schema; `describe` explains a kind's field."""

    def section(kind: Kind, required: Json) -> Json:
        attributes = {
            key: _TYPES[attribute.read] | {"description": describe(kind, attribute.field)}
            for attribute in kind.attributes
            if (key := attribute.key_in(version))
        }
        sections = {key: section(member, {}) for key, member in kind.sections.items()}
        properties = required | sections | attributes
        entry = {"type": "object", "required": list(required), "properties": properties}
        return {
            "description": f"Each {kind.label}, under its name. It may have further keys.",
            "type": "object",
            "additionalProperties": entry,
        }

    resource_structure = {
        SITE: _TEXT | {"description": "The site's name in GOCDB or OIM."},
        PUBLICATION_TIME: {"type": "integer", "description": "Seconds since 1970, UTC."},
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Computing Resource Reporting {version}",
        "type": "object",
        "required": [RESOURCES],
        "properties": {RESOURCES: section(RESOURCE, resource_structure)},
    }
