"""Finding the jobs or CE records that have any of thousands of job ids.

After a long ingest, a planner's statistics are of a much smaller table. CROSS JOIN, OFFSET 0 and
`no_sorting` keep it to the index.
"""

import json
from collections.abc import Sequence

from django.db import connection
from django.db.models import Model

from accounting.domain.columns import Column, Columns, joined, objects, only, whole_numbers
from accounting.services.bulk import no_sorting
from portal.core.models import Site

SCAN_DOWN = """
    (SELECT * FROM {table} WHERE job_id <= %s ORDER BY job_id DESC LIMIT %s) AS nearest
    WHERE job_id >= %s AND site_id = %s
"""
ONE_BY_ONE = {
    "postgresql": """
        json_array_elements_text(%s) AS wanted, LATERAL
        (SELECT * FROM {table} WHERE job_id = wanted.value AND site_id = %s OFFSET 0) AS found
    """,
    "sqlite": """
        (SELECT value FROM json_each(%s)) AS wanted CROSS JOIN {table}
        WHERE job_id = wanted.value AND site_id = %s
    """,
}
JOIN_TEXTS = {"postgresql": "string_agg", "sqlite": "group_concat"}


def with_job_ids(
    model: type[Model], numbers: Sequence[str], site: Site, job_ids: Column
) -> Columns:
    """The job id and the `numbers`, 0 for NULL, of the site's rows with these ids or ones between.

    Ids are given out in turn, so most of a batch's lie just below its highest. A short scan down
    from there finds those at a quarter of the cost of looking each one up.
    """
    lowest, highest = min(job_ids, default=""), max(job_ids, default="")
    with no_sorting():
        scanned = _select(model, numbers, SCAN_DOWN, [highest, len(job_ids), lowest, site.pk])
    # The scan may have stopped among the rows of its last id.
    reached = min(scanned["job_id"], default=highest)
    rest = json.dumps(list(dict.fromkeys(job_ids[job_ids <= reached])))
    looked_up = _select(model, numbers, ONE_BY_ONE[connection.vendor], [rest, site.pk])
    return joined([only(scanned, scanned["job_id"] > reached), looked_up])


def _select(
    model: type[Model], numbers: Sequence[str], source: str, parameters: Sequence[str | int]
) -> Columns:
    """Each column comes as one text, in half the time of rows. No job id holds a line feed."""
    quote, join = connection.ops.quote_name, JOIN_TEXTS[connection.vendor]
    texts = [f"{join}(job_id, '\n')"]
    texts += [f"{join}(CAST(coalesce({quote(name)}, 0) AS text), ' ')" for name in numbers]
    source = source.format(table=quote(model._meta.db_table))
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {', '.join(texts)} FROM {source}", parameters)
        job_ids, *others = cursor.fetchone()
    columns = {name: whole_numbers(text or "") for name, text in zip(numbers, others, strict=True)}
    return columns | {"job_id": objects(job_ids.split("\n") if job_ids else ())}
