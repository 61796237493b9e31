"""A month's stored summaries, how they differ from its right ones, and writing the difference.

Rows are held as columns here. Model instances would hold the write lock for ten times as long.
"""

from collections.abc import Collection
from decimal import Decimal
from functools import cache

import numpy as np
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from accounting.domain.columns import Columns, keys_of, objects, only, transposed
from accounting.models import Month, Summary
from accounting.models.summaries import KEY_COLUMNS, SUMMARY_COLUMNS, VALUE_COLUMNS
from accounting.sql import bulk
from accounting.sql.lookup import among_texts

FIGURES = ("id", *VALUE_COLUMNS)


def stored_summaries(summaries: QuerySet[Summary]) -> Columns:
    """Give their `id` and `SUMMARY_COLUMNS`, oldest first."""
    names = [name for name in ("id", *SUMMARY_COLUMNS) if name != "benchmark_level"]
    # As text, each level is made a Decimal once.
    rows = summaries.order_by("id").values_list(*names, Cast("benchmark_level", TextField()))
    columns = transposed([*names, "benchmark_level"], list(rows))
    level_of = cache(lambda text: text and Decimal(text))
    columns["benchmark_level"] = list(map(level_of, columns["benchmark_level"]))
    return {name: objects(values) for name, values in columns.items()}


class SummaryUpdate:
    """What must be written, which is false if nothing. With `users`, only their summaries."""

    def __init__(self, month: Month, right: Columns, users: Collection[str] | None) -> None:
        summaries = Summary.objects.filter(month=month)
        if users is not None:
            summaries = summaries.filter(global_user_name__in=among_texts(list(users)))
        stored = stored_summaries(summaries)
        ids = dict(zip(keys_of(stored, KEY_COLUMNS), stored["id"], strict=True))
        its_ids = np.array([ids.get(key, 0) for key in keys_of(right, KEY_COLUMNS)], int)
        known = only(right | {"id": its_ids}, its_ids != 0)
        figures = set(keys_of(stored, FIGURES))
        is_same = np.array([row in figures for row in keys_of(known, FIGURES)], bool)
        self._month = month
        self._outdated = np.setdiff1d(stored["id"].astype(int), known["id"][is_same])
        self._changed, self._new = only(known, ~is_same), only(right, its_ids == 0)

    def __bool__(self) -> bool:
        return bool(len(self._outdated) or len(self._new["number_of_jobs"]))

    def write(self) -> None:
        """Store the difference. A summary that only grows or shrinks keeps its id."""
        bulk.delete_each(Summary, self._outdated)
        for rows in (self._changed, self._new):
            bulk.insert(Summary, rows, month_id=self._month.pk)
