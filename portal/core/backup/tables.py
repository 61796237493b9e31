"""Rows of any model as JSON values and back, in batches, without making a model instance."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from io import StringIO
from itertools import islice
from types import SimpleNamespace
from typing import Any

from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Cast, Length

Batch = list[list[Any]]

# Both databases and JSON hold these as Python does, so millions of jobs need no conversion.
_PLAIN = (models.IntegerField, models.FloatField, models.ForeignKey, models.CharField)
_COPY_ESCAPES = str.maketrans({"\\": r"\\", "\t": r"\t", "\n": r"\n", "\r": r"\r"})
_ROWS_PER_BATCH = 5000
_CHARACTERS_PER_BATCH = 5_000_000
_LENGTHS: dict[str, Callable[[str], Length]] = {
    "TextField": Length,
    "BinaryField": Length,
    "JSONField": lambda name: Length(Cast(name, models.TextField())),
}


class Table:
    def __init__(self, model: type[models.Model]) -> None:
        self.model = model
        self.label = model._meta.label_lower
        self.fields = {field.attname: field for field in model._meta.local_concrete_fields}

    @property
    def entry_name(self) -> str:
        return f"tables/{self.label}.jsonl"

    def batches(self) -> Iterator[Batch]:
        size = self._rows_per_batch()
        rows = self.model._base_manager.order_by("pk").values_list(*self.fields).iterator(size)
        special = self._special(list(self.fields))
        while batch := list(map(list, islice(rows, size))):
            for index, field in special:
                for row in batch:
                    if row[index] is not None:
                        holder: Any = SimpleNamespace(**{field.attname: row[index]})
                        row[index] = field.value_to_string(holder)
            yield batch

    def insert(self, names: Sequence[str], batch: Batch) -> None:
        special = self._special(names)
        for index, field in special:
            for row in batch:
                row[index] = field.get_db_prep_save(field.to_python(row[index]), connection)
        quote = connection.ops.quote_name
        columns = ", ".join(quote(str(self.fields[name].column)) for name in names)
        target = f"{quote(self.model._meta.db_table)} ({columns})"
        with connection.cursor() as cursor:
            if connection.vendor != "postgresql":
                places = ", ".join(["%s"] * len(names))
                cursor.executemany(f"INSERT INTO {target} VALUES ({places})", batch)
            elif special:  # its executemany is a round trip for each row
                from psycopg2.extras import execute_values  # every command loads this module

                execute_values(
                    cursor, f"INSERT INTO {target} VALUES %s", batch, page_size=len(batch)
                )
            else:
                lines = "".join("\t".join(map(_as_copy_text, row)) + "\n" for row in batch)
                with connection.wrap_database_errors:
                    cursor.copy_expert(f"COPY {target} FROM STDIN", StringIO(lines))

    def _rows_per_batch(self) -> int:
        """Go by the longest values, since one may be a whole document."""
        lengths = {
            f"longest_{name}": models.Max(_LENGTHS[kind](name), default=0)
            for name, field in self.fields.items()
            if (kind := field.get_internal_type()) in _LENGTHS
        }
        widest_row = sum(self.model._base_manager.aggregate(**lengths).values())
        return min(_CHARACTERS_PER_BATCH // (widest_row + 1) + 1, _ROWS_PER_BATCH)

    def _special(self, names: Sequence[str]) -> list[tuple[int, "models.Field[Any, Any]"]]:
        fields = enumerate(self.fields[name] for name in names)
        return [(index, field) for index, field in fields if not _is_plain(field)]


def _is_plain(field: "models.Field[Any, Any]") -> bool:
    return isinstance(field, _PLAIN) or type(field) is models.TextField  # a subclass may encrypt


def _as_copy_text(value: object) -> str:
    if isinstance(value, str):
        return value.translate(_COPY_ESCAPES)
    return "\\N" if value is None else str(value)


def tables_at(migrations: Mapping[str, str]) -> list[Table]:
    """The tables as these migrations leave them, whatever the models are like today."""
    apps = MigrationLoader(None).project_state(list(migrations.items())).apps
    found = apps.get_models(include_auto_created=True)
    return [Table(model) for model in found if model._meta.managed and not model._meta.proxy]
