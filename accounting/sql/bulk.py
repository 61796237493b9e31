"""The statements that handle jobs by the million, in each database's fastest form.

They bypass the ORM, whose objects would take ten times as long. Names come from the models and
every value is a parameter.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np
from django.db import Error, IntegrityError, connection, transaction
from django.db.models import Field, Model

from accounting.domain.columns import Column, Columns, objects, row_count
from accounting.sql import binary_copy

# Each statement makes a thread wait its turn in Python, and each new size has to be compiled.
ROWS_PER_STATEMENT = (400, 20, 1)
ROWS = "<rows>"
LONG_WRITING = {
    "postgresql": (["SET synchronous_commit = off"], ["RESET synchronous_commit"]),
    # Job ids in no order change the whole of their index at each commit. With a longer journal,
    # its pages are copied to the database once for many commits.
    "sqlite": (
        ["PRAGMA synchronous = NORMAL", "PRAGMA wal_autocheckpoint = 16000"],
        ["PRAGMA synchronous = FULL", "PRAGMA wal_autocheckpoint = 1000"],
    ),
}


def insert_new(model: type[Model], columns: Columns) -> int:
    """Insert the rows that break no unique constraint, and give their number.

    A column holds text or whole numbers. In one that may be NULL, 0 stands for that.
    """
    columns = _with_nulls(model, columns)
    if connection.vendor == "postgresql":
        return _copy_new(model, columns)
    return _insert_values("INSERT OR IGNORE", model, columns)


def insert(model: type[Model], columns: Columns, **shared: object) -> None:
    """Insert rows that all have the `shared` values too. What is masked or None is NULL."""
    if not (count := row_count(columns)):
        return
    # SQLite is slow to take a NULL, or any value that Python must adapt.
    columns = {name: each for name, each in columns.items() if np.ma.count_masked(each) < count}
    shared = {name: value for name, value in shared.items() if value is not None}
    if connection.vendor == "postgresql":
        columns |= {name: np.full(count, value, object) for name, value in shared.items()}
        _copy(_target(model, columns), _types(model), columns)
        return
    fields = fields_of(model)
    for name, value in shared.items():
        columns[name] = objects([fields[name].get_db_prep_save(value, connection)]).repeat(count)
    _insert_values("INSERT", model, columns)


def update_each(model: type[Model], column: str, pks: Column, values: Column) -> None:
    """Give each of these rows its own number or text in one column.

    0 stands for NULL where that can be.
    """
    if not len(pks):
        return
    quote, null = connection.ops.quote_name, 0 if column in _nullable(model) else "NULL"
    table = quote(model._meta.db_table)
    update = f"UPDATE {table} SET {quote(column)} = nullif(column2, {null}) FROM "
    its_row = " AS given WHERE id = column1"
    order = pks.argsort()  # so that each page is visited once
    pairs = pks[order], values[order]
    if connection.vendor == "sqlite":
        _execute_for_rows(f"{update}(VALUES {ROWS}){its_row}", pairs)
        return
    kind = "text" if isinstance(values[0], str) else "bigint"
    with connection.cursor() as cursor:
        cursor.execute(
            f"{update}(SELECT json_array_elements_text(%s)::bigint AS column1, "
            f"json_array_elements_text(%s)::{kind} AS column2){its_row}",
            [json.dumps(each.tolist()) for each in pairs],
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
def long_writing() -> Iterator[None]:
    """Commit without waiting for the disk. A power cut may undo each commit, whole."""
    if connection.in_atomic_block:
        yield
        return
    during, after = LONG_WRITING[connection.vendor]
    with connection.cursor() as cursor:
        for statement in during:
            cursor.execute(statement)
        try:
            yield
        finally:
            with suppress(Error):  # a connection that is lost takes its settings with it
                for statement in after:
                    cursor.execute(statement)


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


@cache
def fields_of(model: type[Model]) -> dict[str, Field[Any, Any]]:
    """Give a model's fields by the names of their columns."""
    return {field.attname: field for field in model._meta.fields}


def _nullable(model: type[Model]) -> set[str]:
    return {name for name, field in fields_of(model).items() if field.null}


def _with_nulls(model: type[Model], columns: Columns) -> Columns:
    """Mask the zeros that stand for NULL. A column that has no other value is quicker left out."""
    nullable = _nullable(model)
    return {
        name: np.ma.masked_equal(values, 0) if name in nullable else values
        for name, values in columns.items()
        if name not in nullable or values.any()
    }


def _copy_new(model: type[Model], columns: Columns) -> int:
    target, types = _target(model, columns), _types(model)
    with suppress(IntegrityError), transaction.atomic():
        return _copy(target, types, columns)
    # COPY cannot leave out a duplicate. They are rare, so only then is there a table between.
    layout = ", ".join(f"{connection.ops.quote_name(name)} {types[name]}" for name in columns)
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"CREATE TEMPORARY TABLE offered ({layout})")
        _copy("offered", types, columns)
        cursor.execute(f"INSERT INTO {target} SELECT * FROM offered ON CONFLICT DO NOTHING")
        inserted = cursor.rowcount
        cursor.execute("DROP TABLE offered")
    return inserted


def _copy(target: str, types: dict[str, str], columns: Columns) -> int:
    pieces = binary_copy.pieces([(types[name], values) for name, values in columns.items()])
    file = SimpleNamespace(read=lambda _: next(pieces, b""), readline=None)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.copy_expert(f"COPY {target} FROM STDIN (FORMAT binary)", file)
        return cursor.rowcount


def _insert_values(verb: str, model: type[Model], columns: Columns) -> int:
    """Most of SQLite's time goes by the parameters, so one stands for all that a column repeats."""
    _, *others = columns
    shared = {name: columns[name][:1].tolist()[0] for name in others if _is_uniform(columns[name])}
    varying = {name: column for name, column in columns.items() if name not in shared}
    insert = f"{verb} INTO {_target(model, [*shared, *varying])} VALUES {ROWS}"
    return _execute_for_rows(insert, [*varying.values()], *shared.values())


def _execute_for_rows(statement: str, columns: Sequence[Column], *shared: Any) -> int:
    """Give SQLite these rows in the place of `ROWS`, and count those that it has changed."""
    width = len(columns)
    row = ",".join([*(f"?{number + 1}" for number in range(len(shared))), *["%s"] * width])
    values: list[Any] = [None] * width * len(columns[0])
    for index, column in enumerate(columns):
        values[index::width] = column.tolist()
    first = changed = 0
    with connection.cursor() as cursor:
        for rows in ROWS_PER_STATEMENT:
            step = width * rows
            starts = range(first, len(values) - step + 1, step)
            if batches := [[*shared, *values[start : start + step]] for start in starts]:
                cursor.executemany(statement.replace(ROWS, ",".join([f"({row})"] * rows)), batches)
                first, changed = starts[-1] + step, changed + cursor.rowcount
    return changed


def _is_uniform(values: Column) -> bool:
    if np.ma.is_masked(values) or not len(values):
        return False
    return bool(values[0] == values[-1] == values[len(values) // 2] and (values == values[0]).all())


def _types(model: type[Model]) -> dict[str, str]:
    return {name: str(field.db_type(connection)) for name, field in fields_of(model).items()}


def _target(model: type[Model], columns: Iterable[str]) -> str:
    quote = connection.ops.quote_name
    return f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
