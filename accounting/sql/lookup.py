"""Fetching jobs or CE records by the thousand, as columns.

After a long ingest, a planner's statistics are of a much smaller table. CROSS JOIN, OFFSET 0 and
`no_sorting` keep it to the index.
"""

import json
from bisect import bisect_right
from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import DecimalField, Field, ForeignKey, IntegerField, Model, QuerySet
from django.db.models.expressions import RawSQL

from accounting.domain.columns import Column, Columns, joined, objects, only, whole_numbers
from accounting.sql.bulk import fields_of, no_sorting
from portal.core.models import Site

SCAN_DOWN = """
    (SELECT * FROM {table} WHERE job_id <= %s ORDER BY job_id DESC LIMIT %s) AS nearest
    WHERE job_id >= %s AND site_id = %s AND cluster = %s
"""
ONE_BY_ONE = {
    "postgresql": """
        json_array_elements_text(%s) AS wanted, LATERAL
        (SELECT * FROM {table}
         WHERE job_id = wanted.value AND site_id = %s AND cluster = %s OFFSET 0) AS found
    """,
    "sqlite": """
        (SELECT value FROM json_each(%s)) AS wanted CROSS JOIN {table}
        WHERE job_id = wanted.value AND site_id = %s AND cluster = %s
    """,
}
JOIN_TEXTS = {"postgresql": "string_agg", "sqlite": "group_concat"}
JSON_ARRAY = {"postgresql": "json_agg({})::text", "sqlite": "json_group_array({})"}
NUMBERS_IN_JSON = {
    "postgresql": "SELECT json_array_elements_text(%s)::bigint",
    "sqlite": "SELECT value FROM json_each(%s)",
}
TEXTS_IN_JSON = {
    "postgresql": "SELECT json_array_elements_text(%s)",
    "sqlite": "SELECT value FROM json_each(%s)",
}
SAMPLE = 30  # rows, which show whether a scan would find the wanted ones or mostly others


def with_job_ids(
    model: type[Model], numbers: Sequence[str], site: Site, job_ids: Column, cluster: str
) -> Columns:
    """Give the job id and the `numbers` of the cluster's rows with these ids or ones between.

    Where ids are given out in turn, most of a batch's lie just below its highest. A short scan
    down from there finds those at a quarter of the cost of looking each one up.
    """
    table, place = connection.ops.quote_name(model._meta.db_table), [site.pk, cluster]
    names, ids = list(dict.fromkeys(["job_id", *numbers])), sorted(job_ids.tolist())

    def look_up(wanted: list[str]) -> Columns:
        source = ONE_BY_ONE[connection.vendor].format(table=table)
        return _select(model, names, source, [json.dumps(list(dict.fromkeys(wanted))), *place])

    def scan(wanted: list[str], most: int) -> Columns:
        with no_sorting():
            source = SCAN_DOWN.format(table=table)
            return _select(model, names, source, [wanted[-1], most, wanted[0], *place])

    if len(ids) < 2 * SAMPLE:
        return look_up(ids)
    lower_half = ids[: len(ids) // 2]
    sample = set(scan(lower_half, SAMPLE)["job_id"])
    if len(sample.difference(lower_half[-2 * SAMPLE :])) > SAMPLE * 2 // 3:
        return look_up(ids)
    scanned = scan(ids, len(ids))
    # The scan may have stopped among the rows of its last id.
    reached = min(scanned["job_id"], default=ids[-1])
    rest = look_up(ids[: bisect_right(ids, reached)])
    return joined([only(scanned, scanned["job_id"] > reached), rest])


def columns_where(rows: QuerySet[Any], names: Sequence[str]) -> Columns:
    """Give these columns of the rows, in no particular order and with 0 for a NULL integer."""
    select, parameters = rows.values_list(*names).query.sql_with_params()
    return _select(rows.model, names, f"({select}) AS chosen", parameters)


def among(numbers: Column | list[int]) -> RawSQL:
    """Make the value of an `in` lookup, which may have more numbers than a query has parameters."""
    return RawSQL(NUMBERS_IN_JSON[connection.vendor], [json.dumps(np.unique(numbers).tolist())])


def among_texts(texts: Sequence[str]) -> RawSQL:
    return RawSQL(TEXTS_IN_JSON[connection.vendor], [json.dumps(texts)])


def _select(
    model: type[Model], names: Sequence[str], source: str, parameters: Sequence[Any]
) -> Columns:
    """Fetch each column as one text, which takes half the time of rows."""
    fields = [fields_of(model)[name] for name in names]
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {', '.join(map(_as_text, fields))} FROM {source}", parameters)
        texts = cursor.fetchone()
    return {f.attname: _from_text(f, text or "") for f, text in zip(fields, texts, strict=True)}


def _as_text(field: Field[Any, Any]) -> str:
    column, join = connection.ops.quote_name(field.attname), JOIN_TEXTS[connection.vendor]
    if field.name == "job_id":  # which never holds a line feed
        return f"{join}({column}, '\n')"
    if isinstance(field, IntegerField | ForeignKey):
        cast = "::text" if connection.vendor == "postgresql" else ""
        return f"{join}({f'coalesce({column}, 0)' if field.null else column}{cast}, ' ')"
    is_decimal = isinstance(field, DecimalField)
    return JSON_ARRAY[connection.vendor].format(f"CAST({column} AS text)" if is_decimal else column)


def _from_text(field: Field[Any, Any], text: str) -> Column:
    if field.name == "job_id":
        return objects(text.split("\n") if text else ())
    if isinstance(field, IntegerField | ForeignKey):
        return whole_numbers(text)
    values = json.loads(text or "[]")
    if isinstance(field, DecimalField):
        return objects(map(cache(lambda digits: digits and Decimal(digits)), values))
    return objects(map({}.setdefault, values, values))  # equal texts become one object
