"""The statements that handle jobs by the million, in each database's fastest form.

They bypass the ORM, whose objects would take ten times as long. Names come from the models and
every value is a parameter.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import islice, tee
from types import SimpleNamespace
from typing import Any

from django.db import Error, IntegrityError, connection, transaction
from django.db.models import Model, QuerySet
from django.db.models.constants import OnConflict

from portal.core.models import Site

Row = tuple[Any, ...]

ROWS_PER_INSERT = 50
ROWS_PER_WRITE = 300


def insert_new(model: type[Model], columns: Mapping[str, Iterable[Any]]) -> int:
    """Insert the rows that break no unique constraint, and give their number.

    Values are whole numbers, None, or text in the column `job_id`. A column may be a generator:
    PostgreSQL then stores the first rows while the later ones are being worked out.
    """
    target, width = _target(model, list(columns)), len(columns)
    if connection.vendor == "postgresql":
        copies = {name: _twice(column) for name, column in columns.items()}
        with suppress(IntegrityError):  # COPY cannot leave out a duplicate, and they are rare
            return _copy(target, {name: first for name, (first, _) in copies.items()})
        columns = {name: second for name, (_, second) in copies.items()}
    values: list[Any] = [None] * width * len(list(columns["job_id"]))
    for index, column in enumerate(columns.values()):
        values[index::width] = column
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


def insert_selection(model: type[Model], columns: Sequence[str], rows: QuerySet[Any, Any]) -> None:
    select, parameters = rows.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {_target(model, columns)} {select}", parameters)


def with_job_ids(
    model: type[Model], columns: Sequence[str], site: Site, job_ids: Collection[str]
) -> list[Row]:
    """The site's rows with these job ids, by one index look-up each.

    CROSS JOIN and OFFSET 0 keep the planners from choosing a scan of the whole table.
    """
    names, table = _names(columns), connection.ops.quote_name(model._meta.db_table)
    if connection.vendor == "postgresql":
        query = (
            f"SELECT {names} FROM json_array_elements_text(%s) AS wanted, LATERAL (SELECT * "
            f"FROM {table} WHERE job_id = wanted.value AND site_id = %s OFFSET 0) AS found"
        )
    else:
        query = (
            f"SELECT {names} FROM (SELECT value FROM json_each(%s)) AS wanted CROSS JOIN {table} "
            "WHERE job_id = wanted.value AND site_id = %s"
        )
    with connection.cursor() as cursor:
        cursor.execute(query, [json.dumps(list(dict.fromkeys(job_ids))), site.pk])
        return cursor.fetchall()


def _twice(column: Iterable[Any]) -> tuple[Iterable[Any], ...]:
    return tee(column) if isinstance(column, Iterator) else (column, column)


def _copy(target: str, columns: dict[str, Iterable[Any]]) -> int:
    # A quoted value is never taken for the word that stands for NULL.
    columns["job_id"] = (job_id.replace('"', '""') for job_id in columns["job_id"])
    line = ",".join('"%s"' if name == "job_id" else "%s" for name in columns) + "\n"
    lines = map(line.__mod__, zip(*columns.values(), strict=True))
    file = SimpleNamespace(read=lambda _: "".join(islice(lines, ROWS_PER_WRITE)), readline=None)
    with transaction.atomic(), connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.copy_expert(f"COPY {target} FROM STDIN (FORMAT csv, NULL 'None')", file)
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
    return f"{connection.ops.quote_name(model._meta.db_table)} ({_names(columns)})"


def _names(columns: Sequence[str]) -> str:
    return ", ".join(map(connection.ops.quote_name, columns))
