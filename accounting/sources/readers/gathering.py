"""Gathering a chunk's jobs, or its CE records, into columns."""

import re
from collections.abc import Callable
from itertools import compress, repeat
from typing import Any

import numpy as np

from accounting.domain.columns import Column, Columns, joined, only
from accounting.domain.entries import Malformed, Rejection
from accounting.sources.readers.fields import Fields, groups_in
from accounting.sources.readers.plausibility import Faults


class Gatherer:
    """Takes rows one by one or, several times faster, all the usual records of a block at once."""

    def __init__(
        self,
        usual_line: str,
        columns_of: Callable[[list[Any]], Columns],
        faults_of: Callable[[Columns], Faults],
        usual_columns: Callable[[Fields], Columns] | None = None,
    ) -> None:
        self._any_record = re.compile(f"(?P<record>{usual_line})\n|(?P<other_line>.*+)\n")
        self._usual_columns = usual_columns if usual_line else None
        self._columns_of, self._faults_of = columns_of, faults_of
        self._blocks: list[Columns] = []
        self._rows: list[Any] = []
        self._records: list[tuple[int, str]] = []
        self.skipped = 0  # records within the usual ones

    def add(self, line_index: int, record: str, row: tuple[Any, ...]) -> None:
        self._rows.append(row)
        self._records.append((line_index, record))

    def amend_last(self, amended: Callable[[Any], Any]) -> None:
        if self._rows:
            self._rows[-1] = amended(self._rows[-1])

    def add_usual_lines(self, block: str, line_indexes: range) -> list[tuple[int, str]] | None:
        """Give the other lines, numbered. If none is usual, add nothing and give None."""
        if not self._usual_columns:
            return None
        texts = groups_in(self._any_record, block)
        records, other_lines = texts["record"], texts.pop("other_line")
        if not any(records):
            return None
        is_taken = np.fromiter(map(bool, records), bool)
        first_lines = _first_lines(records, line_indexes)
        if not is_taken.all():
            texts = {name: list(compress(column, records)) for name, column in texts.items()}
        fields = Fields(texts)
        fields.spans_lines = np.diff(first_lines, append=line_indexes.stop)[is_taken] > 1
        try:
            columns = self._usual_columns(fields)
        except Malformed:
            return None
        # Implausible records take the slow way too, which keeps each with its reason.
        fields.declined[[place for place, _ in self._faults_of(columns)]] = True
        is_taken[is_taken.copy()] = ~fields.declined
        self._blocks.append(only(columns, ~fields.declined) | {"line": first_lines[is_taken]})
        self.skipped += int(fields.skipped[~fields.declined].sum())
        return [
            line
            for place in np.flatnonzero(~is_taken).tolist()
            for line in enumerate(
                (records[place] or other_lines[place]).split("\n"), int(first_lines[place])
            )
        ]

    def result(self) -> tuple[Columns, list[Rejection]]:
        """The plausible rows in the log's order, with integers, and the others' first faults."""
        columns = self._columns_of(self._rows)
        is_sound, rejections = np.ones(len(self._rows), bool), []
        for place, reason in self._faults_of(columns):
            if is_sound[place]:
                is_sound[place] = False
                rejections.append(Rejection(*self._records[place], reason))
        columns["line"] = np.array([index for index, _ in self._records], int)
        sound = joined([only(columns, is_sound), *self._blocks])
        order = sound.pop("line").argsort(kind="stable")
        return {
            name: values[order].astype(object if values.dtype == object else np.int64, copy=False)
            for name, values in sound.items()
        }, rejections


def _first_lines(records: list[str], line_indexes: range) -> Column:
    if len(records) == len(line_indexes):
        return np.arange(line_indexes.start, line_indexes.stop)
    lines = np.fromiter(map(str.count, records, repeat("\n")), int) + 1
    return line_indexes.start + lines.cumsum() - lines
