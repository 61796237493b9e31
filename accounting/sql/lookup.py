"""Fetching jobs or CE records by the thousand, as columns.

After a long ingest, a planner's statistics are of a much smaller table. CROSS JOIN, OFFSET 0 and
`no_sorting` keep it to the index.
"""

import json
from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL

from accounting.domain.columns import Column, Columns, joined, objects, only, whole_numbers
from accounting.sql.bulk import no_sorting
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
NUMBER_AS_TEXT = {"postgresql": "coalesce({}, 0)::text", "sqlite": "coalesce({}, 0)"}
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
FREE_TEXTS = ("node", "all_nodes", "cluster")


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
        return _select(names, source, [json.dumps(list(dict.fromkeys(wanted))), *place])

    def scan(wanted: list[str], most: int) -> Columns:
        with no_sorting():
            source = SCAN_DOWN.format(table=table)
            return _select(names, source, [wanted[-1], most, wanted[0], *place])

    if len(ids) < 2 * SAMPLE:
        return look_up(ids)
    lower_half = ids[: len(ids) // 2]
    sample = set(scan(lower_half, SAMPLE)["job_id"])
    if len(sample.difference(lower_half[-2 * SAMPLE :])) > SAMPLE * 2 // 3:
        return look_up(ids)
    scanned = scan(ids, len(ids))
    # The scan may have stopped among the rows of its last id, or at those of another site.
    reached = min(scanned["job_id"], default=ids[-1])
    rest = look_up(ids[: bisect_right(ids, reached)])
    return joined([only(scanned, scanned["job_id"] > reached), rest])


def columns_where(rows: QuerySet[Any], names: Sequence[str]) -> Columns:
    """Give these columns of the rows, in no particular order and with 0 for NULL."""
    select, parameters = rows.values_list(*names).query.sql_with_params()
    return _select(names, f"({select}) AS chosen", parameters)


def among(numbers: Column | list[int]) -> RawSQL:
    """Make the value of an `in` lookup, which may have more numbers than a query has parameters."""
    return RawSQL(NUMBERS_IN_JSON[connection.vendor], [json.dumps(np.unique(numbers).tolist())])


def among_texts(texts: Sequence[str]) -> RawSQL:
    return RawSQL(TEXTS_IN_JSON[connection.vendor], [json.dumps(texts)])


def _select(names: Sequence[str], source: str, parameters: Sequence[Any]) -> Columns:
    """Fetch each column as one text, which takes half the time of rows."""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {', '.join(map(_as_text, names))} FROM {source}", parameters)
        texts = cursor.fetchone()
    return {name: _from_text(name, text or "") for name, text in zip(names, texts, strict=True)}


def _as_text(name: str) -> str:
    column, join = connection.ops.quote_name(name), JOIN_TEXTS[connection.vendor]
    if name == "job_id":  # which never holds a line feed
        return f"{join}({column}, '\n')"
    if name in FREE_TEXTS:
        return JSON_ARRAY[connection.vendor].format(column)
    return f"{join}({NUMBER_AS_TEXT[connection.vendor].format(column)}, ' ')"


def _from_text(name: str, text: str) -> Column:
    if name == "job_id":
        return objects(text.split("\n") if text else ())
    return objects(json.loads(text or "[]")) if name in FREE_TEXTS else whole_numbers(text)
