"""Going through millions of rows in steps that each hold a lock only briefly."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Max, Min, QuerySet

from accounting.domain.counts import Progress


def windows(rows: QuerySet[Any], width: int, progress: Progress) -> Iterator[QuerySet[Any]]:
    """Split the rows by id, so that no step reads more than `width` rows of the table.

    Looking ahead between the caller's transactions also lets SQLite's other writers in.
    """
    ends = rows.aggregate(first=Min("pk", default=0), last=Max("pk", default=-1))
    starts = range(ends["first"], ends["last"] + 1, width)
    for done, start in enumerate(starts):
        progress(done, len(starts))
        if (window := rows.filter(pk__range=(start, start + width - 1))).count():
            yield window
