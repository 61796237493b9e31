"""The three statements that handle jobs by the million, in each database's fastest form.

They bypass the ORM, whose objects would take ten times as long. Names come from the models and
every value is a parameter.
"""

import csv
import io
import json
from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any

from django.db import IntegrityError, connection, transaction
from django.db.models import Model, QuerySet

from portal.core.models import Site

Row = tuple[Any, ...]

ROWS_PER_INSERT = 50


def insert_new(model: type[Model], columns: Sequence[str], rows: Sequence[Row]) -> int:
    """Insert the rows that break no unique constraint, and give their number."""
    target = _target(model, columns)
    if connection.vendor == "postgresql":
        try:
            return _copy(target, rows)
        except IntegrityError:
            pass  # COPY cannot leave out a duplicate, and they are rare
    whole = len(rows) - len(rows) % ROWS_PER_INSERT
    return _insert(target, rows[:whole], ROWS_PER_INSERT) + _insert(target, rows[whole:], 1)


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
        cursor.execute(query, [json.dumps(list(job_ids)), site.pk])
        return cursor.fetchall()


def _copy(target: str, rows: Sequence[Row]) -> int:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    text.seek(0)
    with transaction.atomic(), connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.copy_expert(f"COPY {target} FROM STDIN (FORMAT csv)", text, size=1 << 16)
    return len(rows)


def _insert(target: str, rows: Sequence[Row], at_once: int) -> int:
    if not rows:
        return 0
    values = ",".join([f"({','.join(['%s'] * len(rows[0]))})"] * at_once)
    groups = (rows[start : start + at_once] for start in range(0, len(rows), at_once))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {target} VALUES {values} ON CONFLICT DO NOTHING",
            [list(chain.from_iterable(group)) for group in groups],
        )
        return cursor.rowcount


def _target(model: type[Model], columns: Sequence[str]) -> str:
    return f"{connection.ops.quote_name(model._meta.db_table)} ({_names(columns)})"


def _names(columns: Sequence[str]) -> str:
    return ", ".join(map(connection.ops.quote_name, columns))
