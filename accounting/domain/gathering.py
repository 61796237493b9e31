"""Gathering a chunk's jobs, or its CE records, into columns."""

import re
from collections.abc import Callable
from operator import itemgetter
from typing import Any

import numpy as np

from accounting.domain.columns import Columns, joined, only
from accounting.domain.entries import Malformed, Rejection
from accounting.domain.plausibility import Faults


class Gatherer:
    """Takes rows one by one or, in half the time, from all the usual lines of a block at once.

    The groups of the pattern `usual_line` are a row, and the first is never empty.
    """

    def __init__(
        self,
        usual_line: str,
        columns_of: Callable[[list[Any]], Columns],
        faults_of: Callable[[Columns], Faults],
    ) -> None:
        self._any_line = re.compile(f"{usual_line}\n|(.*+)\n") if usual_line else None
        self._columns_of, self._faults_of = columns_of, faults_of
        self._blocks: list[Columns] = []
        self._rows: list[Any] = []
        self._records: list[tuple[int, str]] = []

    def add(self, line_index: int, record: str, row: tuple[Any, ...]) -> None:
        self._rows.append(row)
        self._records.append((line_index, record))

    def amend_last(self, amended: Callable[[Any], Any]) -> None:
        if self._rows:
            self._rows[-1] = amended(self._rows[-1])

    def add_usual_lines(self, block: str, line_indexes: range) -> list[tuple[int, str]] | None:
        """Give the other lines, numbered. If anything is amiss, add nothing and give None."""
        if not self._any_line:
            return None
        lines = self._any_line.findall(block)
        if len(lines) != len(line_indexes):  # an unclosed quote has run into the next line
            return None
        try:
            columns = self._columns_of(list(filter(itemgetter(0), lines)))
        except Malformed:
            return None
        if any(self._faults_of(columns)):
            return None
        others = [place for place, groups in enumerate(lines) if not groups[0]]
        usual = np.delete(np.arange(line_indexes.start, line_indexes.stop), others)
        self._blocks.append(columns | {"line": usual})
        return [(line_indexes[place], lines[place][-1]) for place in others]

    def result(self) -> tuple[Columns, list[Rejection]]:
        """The plausible rows in the log's order, with integers, and the others' first faults."""
        columns = self._columns_of(self._rows)
        is_sound, rejections = np.ones(len(self._rows), bool), []
        for place, reason in self._faults_of(columns):
            if is_sound[place]:
                is_sound[place] = False
                rejections.append(Rejection(*self._records[place], reason))
        columns["line"] = np.array([index for index, _ in self._records], int)
        sound = joined([*self._blocks, only(columns, is_sound)])
        order = sound.pop("line").argsort(kind="stable")
        return {
            name: values[order].astype(object if values.dtype == object else np.int64, copy=False)
            for name, values in sound.items()
        }, rejections
