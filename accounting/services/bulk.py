"""The statements that handle jobs by the million, in each database's fastest form.

They bypass the ORM, whose objects would take ten times as long. Names come from the models and
every value is a parameter.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from types import SimpleNamespace
from typing import Any

import numpy as np
from django.db import Error, IntegrityError, connection, transaction
from django.db.models import Model, QuerySet
from django.db.models.constants import OnConflict

from accounting.domain.columns import Columns
from accounting.services import binary_copy

ROWS_PER_INSERT = 50
ARRAY_TYPES: dict[str | None, type] = {"integer": np.int32, "bigint": np.int64}


def insert_new(model: type[Model], columns: Columns) -> int:
    """Insert the rows that break no unique constraint, and give their number.

    A column holds text or whole numbers, and a masked number is NULL.
    """
    if connection.vendor == "postgresql":
        with suppress(IntegrityError):  # COPY cannot leave out a duplicate, and they are rare
            return _copy(model, columns)
    target, width = _target(model, list(columns)), len(columns)
    values: list[Any] = [None] * width * len(columns["job_id"])
    for index, column in enumerate(columns.values()):
        values[index::width] = column.tolist()
    whole = len(values) - len(values) % (width * ROWS_PER_INSERT)
    inserted = _insert(target, width, values[:whole], ROWS_PER_INSERT)
    return inserted + _insert(target, width, values[whole:], 1)


@contextmanager
def commits_that_do_not_wait() -> Iterator[None]:
    """A power cut may undo these transactions, each whole, until an ordinary one follows them."""
    if connection.in_atomic_block:
        yield
        return
    relax, restore = (
        ("SET synchronous_commit = off", "RESET synchronous_commit")
        if connection.vendor == "postgresql"
        else ("PRAGMA synchronous = NORMAL", "PRAGMA synchronous = FULL")
    )
    with connection.cursor() as cursor:
        cursor.execute(relax)
        try:
            yield
        finally:
            with suppress(Error):  # a connection that is lost takes its settings with it
                cursor.execute(restore)


@contextmanager
def no_sorting() -> Iterator[None]:
    """PostgreSQL has no statistics of rows just stored. It expects few, and would sort millions."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_sort = off")  # so a rollback undoes it too
        yield
        cursor.execute("SET LOCAL enable_sort TO DEFAULT")


def insert_selection(model: type[Model], columns: Sequence[str], rows: QuerySet[Any, Any]) -> None:
    select, parameters = rows.query.sql_with_params()
    with no_sorting(), connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {_target(model, columns)} {select}", parameters)


def _copy(model: type[Model], columns: Columns) -> int:
    types = {field.column: field.db_type(connection) for field in model._meta.fields}
    pieces = binary_copy.pieces(
        [values.astype(ARRAY_TYPES.get(types[name], object)) for name, values in columns.items()]
    )
    file = SimpleNamespace(read=lambda _: next(pieces, b""), readline=None)
    with transaction.atomic(), connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.copy_expert(f"COPY {_target(model, list(columns))} FROM STDIN (FORMAT binary)", file)
        return cursor.rowcount


def _insert(target: str, width: int, values: list[Any], rows_at_once: int) -> int:
    if not values:
        return 0
    rows = ",".join([f"({','.join(['%s'] * width)})"] * rows_at_once)
    insert = connection.ops.insert_statement(OnConflict.IGNORE)
    or_not = connection.ops.on_conflict_suffix_sql((), OnConflict.IGNORE, (), ())
    step = width * rows_at_once
    with connection.cursor() as cursor:
        cursor.executemany(
            f"{insert} {target} VALUES {rows} {or_not}",
            [values[start : start + step] for start in range(0, len(values), step)],
        )
        return cursor.rowcount


def _target(model: type[Model], columns: Sequence[str]) -> str:
    quote = connection.ops.quote_name
    return f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
