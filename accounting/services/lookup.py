"""Finding the jobs or CE records that have any of thousands of job ids.

Each statement leaves the planner no choice but the index: after a long ingest, its statistics are
of a much smaller table.
"""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection
from django.db.models import Model

from accounting.services.bulk import no_sorting
from portal.core.models import Site

Row = tuple[Any, ...]

SCAN_DOWN = """
    SELECT {names} FROM (
        SELECT * FROM {table} WHERE job_id <= %s ORDER BY job_id DESC LIMIT %s
    ) AS nearest WHERE job_id >= %s AND site_id = %s ORDER BY job_id DESC
"""
ONE_BY_ONE = {
    "postgresql": """
        SELECT {names} FROM json_array_elements_text(%s) AS wanted, LATERAL (
            SELECT * FROM {table} WHERE job_id = wanted.value AND site_id = %s OFFSET 0
        ) AS found
    """,
    "sqlite": """
        SELECT {names} FROM (SELECT value FROM json_each(%s)) AS wanted CROSS JOIN {table}
        WHERE job_id = wanted.value AND site_id = %s
    """,
}


def with_job_ids(
    model: type[Model], columns: Sequence[str], site: Site, job_ids: Iterable[str]
) -> list[Row]:
    """The site's rows with these job ids, each as its job id and `columns`.

    Ids are given out in turn, so most of a batch's lie just below its highest. A short scan down
    from there finds those at a quarter of the cost of looking them up.
    """

    def select(statement: str, *parameters: str | int) -> list[Row]:
        quote = connection.ops.quote_name
        names = ", ".join(map(quote, ("job_id", *columns)))
        with connection.cursor() as cursor:
            statement = statement.format(names=names, table=quote(model._meta.db_table))
            cursor.execute(statement, [*parameters, site.pk])
            return cursor.fetchall()

    if not (wanted := dict.fromkeys(job_ids)):
        return []
    highest = max(wanted)
    with no_sorting():
        scanned = select(SCAN_DOWN, highest, len(wanted), min(wanted))
    # The scan may have stopped among the rows of its last id.
    reached = scanned[-1][0] if scanned else highest
    rest = json.dumps([job_id for job_id in wanted if job_id <= reached])
    found = [row for row in scanned if row[0] > reached and row[0] in wanted]
    return found + select(ONE_BY_ONE[connection.vendor], rest)
