"""The statements that handle jobs by the million, in each database's fastest form.

They bypass the ORM, whose objects would take ten times as long. Names come from the models and
every value is a parameter.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from types import SimpleNamespace
from typing import Any

import numpy as np
from django.db import Error, IntegrityError, connection, transaction
from django.db.models import Model, QuerySet

from accounting.domain.columns import Column, Columns
from accounting.sql import binary_copy

ROWS_PER_INSERT = 50
ARRAY_TYPES: dict[str | None, type] = {"integer": np.int32, "bigint": np.int64}


def insert_new(model: type[Model], columns: Columns) -> int:
    """Insert the rows that break no unique constraint, and give their number.

    A column holds text or whole numbers. In one that may be NULL, 0 stands for that.
    """
    columns = _with_nulls(model, columns)
    if connection.vendor == "postgresql":
        return _copy_new(model, columns)
    target, width = _target(model, list(columns)), len(columns)
    values: list[Any] = [None] * width * len(columns["job_id"])
    for index, column in enumerate(columns.values()):
        values[index::width] = column.tolist()
    whole = len(values) - len(values) % (width * ROWS_PER_INSERT)
    inserted = _insert(target, width, values[:whole], ROWS_PER_INSERT)
    return inserted + _insert(target, width, values[whole:], 1)


def insert_rows(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Insert tuples of values that the database's driver takes as they are."""
    target, places = _target(model, columns), f"({','.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        for start in range(0, len(rows), ROWS_PER_INSERT):
            some = rows[start : start + ROWS_PER_INSERT]
            values = ",".join([places] * len(some))
            cursor.execute(f"INSERT INTO {target} VALUES {values}", list(chain(*some)))


def update_each(model: type[Model], column: str, pks: Column, values: Column) -> None:
    """Give each of these rows its own number or text in one column.

    0 stands for NULL where that can be.
    """
    if not len(pks):
        return
    quote, null = connection.ops.quote_name, 0 if column in _nullable(model) else "NULL"
    update = f"UPDATE {quote(model._meta.db_table)} SET {quote(column)} ="
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":  # its executemany is a round trip for each row
            kind = "text" if isinstance(values[0], str) else "bigint"
            cursor.execute(
                f"{update} nullif(new_value, {null}) "
                f"FROM unnest(%s::bigint[], %s::{kind}[]) AS given (pk, new_value) "
                "WHERE id = pk AND id BETWEEN %s AND %s",  # or it would hash the whole table
                [pks.tolist(), values.tolist(), int(pks.min()), int(pks.max())],
            )
        else:
            cursor.executemany(
                f"{update} nullif(%s, {null}) WHERE id = %s",
                list(zip(values.tolist(), pks.tolist(), strict=True)),
            )


def delete_each(model: type[Model], pks: Column) -> int:
    """Delete these rows, to which nothing refers, and give their number."""
    if not len(pks):
        return 0
    delete = f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)} WHERE id"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                f"{delete} = ANY(%s::bigint[])", [f"{{{json.dumps(pks.tolist())[1:-1]}}}"]
            )
        else:
            cursor.execute(
                f"{delete} IN (SELECT value FROM json_each(%s))", [json.dumps(pks.tolist())]
            )
        return cursor.rowcount


@contextmanager
def commits_that_do_not_wait() -> Iterator[None]:
    """Commit without waiting for the disk. A power cut may undo each commit, whole."""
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
    """Stop PostgreSQL from sorting millions of rows just stored, of which it expects few."""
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


def _nullable(model: type[Model]) -> set[str]:
    return {field.attname for field in model._meta.fields if field.null}


def _with_nulls(model: type[Model], columns: Columns) -> Columns:
    """Mask the zeros that stand for NULL. A column that has no other value is quicker left out."""
    nullable = _nullable(model)
    return {
        name: np.ma.masked_equal(values, 0) if name in nullable else values
        for name, values in columns.items()
        if name not in nullable or values.any()
    }


def _copy_new(model: type[Model], columns: Columns) -> int:
    types = {field.column: field.db_type(connection) for field in model._meta.fields}
    typed: list[Column] = [
        values.astype(ARRAY_TYPES.get(types[name], object)) for name, values in columns.items()
    ]
    target = _target(model, list(columns))
    with suppress(IntegrityError), transaction.atomic():
        return _copy(target, typed)
    # COPY cannot leave out a duplicate. They are rare, so only then is there a table between.
    layout = ", ".join(f"{connection.ops.quote_name(name)} {types[name]}" for name in columns)
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"CREATE TEMPORARY TABLE offered ({layout})")
        _copy("offered", typed)
        cursor.execute(f"INSERT INTO {target} SELECT * FROM offered ON CONFLICT DO NOTHING")
        inserted = cursor.rowcount
        cursor.execute("DROP TABLE offered")
    return inserted


def _copy(target: str, columns: Sequence[Column]) -> int:
    pieces = binary_copy.pieces(columns)
    file = SimpleNamespace(read=lambda _: next(pieces, b""), readline=None)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.copy_expert(f"COPY {target} FROM STDIN (FORMAT binary)", file)
        return cursor.rowcount


def _insert(target: str, width: int, values: list[Any], rows_at_once: int) -> int:
    if not values:
        return 0
    rows = ",".join([f"({','.join(['%s'] * width)})"] * rows_at_once)
    step = width * rows_at_once
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT OR IGNORE INTO {target} VALUES {rows}",
            [values[start : start + step] for start in range(0, len(values), step)],
        )
        return cursor.rowcount


def _target(model: type[Model], columns: Sequence[str]) -> str:
    quote = connection.ops.quote_name
    return f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
