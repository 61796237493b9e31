"""The difference between a month's stored summaries and its right ones, and writing it.

Rows are plain tuples here. Model instances would hold the write lock for ten times as long.
"""

from collections.abc import Collection, Iterable
from typing import Any

from accounting.domain.records import SummaryRecord
from accounting.models import Month, Summary
from accounting.models.summaries import PLAIN_KEY_COLUMNS, VALUE_COLUMNS
from accounting.sql import bulk

DELETES_AT_ONCE = 900
KEY_COLUMNS = (*PLAIN_KEY_COLUMNS, "infrastructure", "benchmark_type", "benchmark_level")
COLUMNS = (*KEY_COLUMNS, *VALUE_COLUMNS)

Row = tuple[Any, ...]


class SummaryUpdate:
    """What must be written, which is false if nothing. With `users`, only their summaries."""

    def __init__(
        self, month: Month, records: Iterable[SummaryRecord], users: Collection[str] | None
    ) -> None:
        summaries = Summary.objects.filter(month=month)
        if users is not None:
            summaries = summaries.filter(global_user_name__in=users)
        stored = {row[:-1]: row[-1] for row in summaries.values_list(*COLUMNS, "pk").iterator()}
        wanted = [row for row in map(_row, records) if stored.pop(row, None) is None]
        ids = {row[: len(KEY_COLUMNS)]: pk for row, pk in stored.items()}
        self._outdated = list(stored.values())
        self._changed: list[Row] = []
        self._new: list[Row] = []
        for row in wanted:
            if pk := ids.get(row[: len(KEY_COLUMNS)]):
                self._changed.append((*row, month.pk, pk))
            else:
                self._new.append((*row, month.pk))

    def __bool__(self) -> bool:
        return bool(self._outdated or self._new)

    def write(self) -> None:
        """Store the difference. A summary that only grows or shrinks keeps its id."""
        for start in range(0, len(self._outdated), DELETES_AT_ONCE):
            Summary.objects.filter(pk__in=self._outdated[start : start + DELETES_AT_ONCE]).delete()
        bulk.insert_rows(Summary, (*COLUMNS, "month_id", "id"), self._changed)
        bulk.insert_rows(Summary, (*COLUMNS, "month_id"), self._new)


def _row(record: SummaryRecord) -> Row:
    key, level = record.key, record.key.service_level
    return (
        *[getattr(key, name) for name in PLAIN_KEY_COLUMNS],
        key.infrastructure.value,
        *((level.type.value, level.level) if level else ("", None)),
        *[getattr(record, name) for name in VALUE_COLUMNS],
    )
