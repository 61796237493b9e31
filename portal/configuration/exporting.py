"""Writing the configuration file from what is stored."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Model

from portal.configuration.document import write_document
from portal.configuration.kind import Kind
from portal.configuration.kinds import KINDS
from portal.configuration.values import stored_value, written_value


def export_configuration() -> str:
    """All that the acting user may view, less the secrets."""
    return write_document(_lists(KINDS, None))


def _lists(kinds: Sequence[Kind], parent: Model | None) -> dict[str, Any]:
    lists: dict[str, Any] = {}
    for kind in kinds:
        if not kind.missing_permission("view"):
            rows = kind.rows(parent).exclude(kind.own_rows)
            objects = [_fields(kind, row) | _lists(kind.children, row) for row in rows]
            lists[kind.name] = objects if kind.key else next(iter(objects), None)
    return lists


def _fields(kind: Kind, row: Model) -> dict[str, Any]:
    values = {
        name: written_value(field, stored_value(row, field))
        for name, field in kind.fields.items()
        if not field.write_only and name not in kind.own_fields(row)
    }
    for name, separator in kind.separators.items():
        if separator == "\n":
            values[name] = values[name].splitlines()
    return values
