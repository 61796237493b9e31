"""Two column types that make PostgreSQL store jobs faster. On SQLite they are the plain ones."""

from typing import Any

from django.db import models


class JobIdField(models.CharField[str, str]):
    def db_type(self, connection: Any) -> str:
        # An index that compares bytes is several times faster than one that follows a locale.
        collation = ' COLLATE "C"' if connection.vendor == "postgresql" else ""
        return f"{super().db_type(connection)}{collation}"


class BulkIdField(models.BigAutoField[int, int]):
    def db_type_suffix(self, connection: Any) -> str:
        # Drawing ids one at a time is a seventh of what a row costs.
        cache = " (CACHE 1000)" if connection.vendor == "postgresql" else ""
        return f"{super().db_type_suffix(connection)}{cache}"
