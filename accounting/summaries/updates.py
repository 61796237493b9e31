"""A month's stored summaries, how they differ from its right ones, and writing the difference.

Rows are held as columns here. Model instances would hold the write lock for ten times as long.
"""

from collections.abc import Collection, Sequence

import numpy as np
from django.db.models import QuerySet

from accounting.domain.columns import NOWHERE, Columns, find, only, row_count
from accounting.models import Month, Summary
from accounting.models.summaries import KEY_COLUMNS, SUMMARY_COLUMNS, VALUE_COLUMNS
from accounting.sql import bulk
from accounting.sql.lookup import among_texts, columns_where


def stored_summaries(
    summaries: QuerySet[Summary], names: Sequence[str] = SUMMARY_COLUMNS
) -> Columns:
    """Give their `id` and these columns, oldest first."""
    columns = columns_where(summaries, ["id", *names])
    return only(columns, columns["id"].argsort())


class SummaryUpdate:
    """What must be written, which is false if nothing. With `users`, only their summaries."""

    def __init__(self, month: Month, right: Columns, users: Collection[str] | None) -> None:
        summaries = Summary.objects.filter(month=month)
        if users is not None:
            summaries = summaries.filter(global_user_name__in=among_texts(list(users)))
        stored = stored_summaries(summaries)
        places = find(right, stored, KEY_COLUMNS)
        known, before = only(right, places != NOWHERE), only(stored, places[places != NOWHERE])
        is_same = np.all([known[name] == before[name] for name in VALUE_COLUMNS], axis=0)
        self._month = month
        self._outdated = np.setdiff1d(stored["id"], before["id"][is_same])
        self._changed = only(known | {"id": before["id"]}, ~is_same)
        self._new = only(right, places == NOWHERE)

    def __bool__(self) -> bool:
        return bool(len(self._outdated) or row_count(self._new))

    def write(self) -> None:
        """Store the difference. A summary that only grows or shrinks keeps its id."""
        bulk.delete_each(Summary, self._outdated)
        for rows in (self._changed, self._new):
            bulk.insert(Summary, rows, month_id=self._month.pk)
