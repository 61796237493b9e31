"""What each of sacct's columns can hold, and the ways to share a record's cells among them.

sacct escapes nothing. Free text, such as a job's name, may hold the separator, and so may a list
if the separator is a comma. A record then has more cells than there are columns.
"""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from accounting.domain.entries import Malformed

JOB_ID = r"[0-9]+(?:[_+][0-9]+|_\[[^\]|\n]*\]?)?"
STEP_SUFFIX = r"(?:\.[\w+.]+)?"
NAME = r"[\w.@$\\:+-]++"
HOST = r"(?>[\w.-]++|\[[-0-9,]++\])++"
RESOURCE = r"[\w/:.@-]++=[\w:.-]++"
CLOCK = r"(?:\d++-)?\d++(?::\d\d){1,2}(?:\.\d++)?"
TIME = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[-+:.\dZ]*+|\d{9,11}|Unknown|None"
RESOURCES = f"(?:{RESOURCE}(?>,{RESOURCE})*+)?"

TIMES = ("submit", "eligible", "start", "end")
# By these the columns are found among too many cells.
SHAPES = {
    **dict.fromkeys(("jobid", "jobidraw"), JOB_ID + STEP_SUFFIX),
    **dict.fromkeys(TIMES, TIME),
    **dict.fromkeys(("elapsed", "totalcpu", "cputime"), CLOCK),
    **dict.fromkeys(("usercpu", "systemcpu", "suspended"), f"(?:{CLOCK})?"),
    **dict.fromkeys(("elapsedraw", "cputimeraw"), r"\d++"),
    **dict.fromkeys(("uid", "gid", "associd", "ntasks", "priority"), r"\d*+"),
    **dict.fromkeys(("ncpus", "alloccpus", "nnodes", "allocnodes"), r"\d[\d.]*+[KM]?"),
    **dict.fromkeys(("maxrss", "maxvmsize"), r"(?:\d[\d.]*+[KMGTP?]?)?"),
    **dict.fromkeys(("exitcode", "derivedexitcode"), r"(?:\d++:\d++)?"),
    **dict.fromkeys(("alloctres", "reqtres"), RESOURCES),
    "user": f"(?:{NAME})?",
    "partition": f"(?:{NAME}(?>,{NAME})*+)?",
    "nodelist": f"None assigned|(?:{HOST}(?>,{HOST})*+)?",
    "state": r"[A-Z_]++(?: by \d++)?\+?",
    "flags": r"(?:[A-Z]\w++(?>,[A-Z]\w++)*+)?",
    "": "",  # after the last separator that `sacct -p` adds
}
FREE_TEXT = re.compile(
    "jobname|(?:admin|system)?comment|constraints|container|extra|licenses|mcslabel|"
    "std(?:err|in|out)|submitline|wckey|workdir"
)
# The other columns that can hold a separator, under that separator.
HOLDERS = {
    ",": re.compile(
        r"jobid|partition|nodelist|flags|reason|qosreq|reqreservation|\w+[gt]res|tresusage\w+"
    ),
    " ": re.compile("state|nodelist|reason"),
}
MAX_READINGS = 50
MAX_CELLS = 10_000
MAX_EFFORT = 10  # steps for each character of a record

Reading = tuple[str, ...]  # the texts of the columns that are read, in their order
Readings = dict[int, frozenset[Reading]]  # of the rest of a record, by the cell at which it starts


class SacctColumn(NamedTuple):
    name: str  # in lower case
    shape: re.Pattern[str] | None  # None if it can be anything
    holds_separator: bool
    is_read: bool

    @property
    def is_free_text(self) -> bool:
        return self.holds_separator and not self.shape

    def fits(self, text: str) -> bool:
        if not self.shape:
            return not re.fullmatch(RESOURCE, text)  # which belongs to a list beside it
        if not self.shape.fullmatch(text):
            return False
        # That no resource comes twice shows where AllocTRES ends and ReqTRES begins.
        resources = re.findall("([^,=]++)=", text) if self.name in ("alloctres", "reqtres") else ()
        return len(set(resources)) == len(resources)


def column_named(name: str, separator: str, is_read: bool) -> SacctColumn:
    holders = HOLDERS.get(separator, FREE_TEXT)
    return SacctColumn(
        name,
        re.compile(SHAPES[name]) if name in SHAPES else None,
        bool(FREE_TEXT.fullmatch(name) or holders.fullmatch(name)),
        is_read,
    )


class Alignment:
    """Finds every reading of one record, with an effort in proportion to its length."""

    def __init__(self, cells: Sequence[str], separator: str) -> None:
        self._cells, self._separator, self._record = cells, separator, separator.join(cells)
        self._offsets = [0, *accumulate(len(cell) + len(separator) for cell in cells)]
        self._effort_left = MAX_EFFORT * len(self._record)

    def readings(self, columns: Sequence[SacctColumn]) -> list[Reading]:
        """Go forwards to see where each column can start, and back along what reaches the end."""
        if len(self._cells) > MAX_CELLS:
            raise self._too_many_ways()
        starts: list[Collection[int]] = [[0]]
        for last_end, column in enumerate(columns, len(self._cells) - len(columns) + 1):
            starts.append(self._ends(column, starts[-1], last_end))
            self._spend(len(starts[-1]))
            if not starts[-1]:
                return []
        rest: Readings = (
            {len(self._cells): frozenset([()])} if len(self._cells) in starts[-1] else {}
        )
        for column, its_starts in zip(reversed(columns), reversed(starts[:-1]), strict=True):
            prefixed = self._before_free_text if column.is_free_text else self._before_shaped
            rest = {start: found for start, found in prefixed(column, its_starts, rest) if found}
        return sorted(rest.get(0, ()))

    def _ends(self, column: SacctColumn, starts: Collection[int], last: int) -> Collection[int]:
        if column.is_free_text:
            return range(min(starts) + 1, last + 1)
        if not (column.holds_separator and column.shape):
            return {start + 1 for start in starts if column.fits(self._cells[start])}
        ends: set[int] = set()
        for start in starts:
            if longest := column.shape.match(self._record, self._offsets[start]):
                self._spend(len(longest[0]))
                end = bisect_right(self._offsets, longest.end() + len(self._separator)) - 1
                ends.update(range(start + 1, min(end, last) + 1))
        return ends

    def _before_shaped(
        self, column: SacctColumn, starts: Collection[int], rest: Readings
    ) -> Iterator[tuple[int, frozenset[Reading]]]:
        for start in starts:
            found: set[Reading] = set()
            for end in rest if column.holds_separator else rest.keys() & {start + 1}:
                self._spend(1)
                if end > start and (text := self._text(column, start, end)) is not None:
                    found.update((text, *more) if column.is_read else more for more in rest[end])
            yield start, self._few(found)

    def _before_free_text(
        self, column: SacctColumn, starts: Collection[int], rest: Readings
    ) -> Iterator[tuple[int, frozenset[Reading]]]:
        # In Constraints, a separator stands between two features.
        takes_empty = column.name != "constraints"
        of_longer: frozenset[Reading] = frozenset()
        for start in range(max(rest, default=0) - 1, min(starts) - 1, -1):
            of_one_cell = rest.get(start + 1, frozenset())
            can_adjoin = takes_empty or self._cells[start]
            of_longer = self._few(of_longer | of_one_cell) if can_adjoin else frozenset()
            if start in starts:
                yield start, of_longer or of_one_cell

    def _text(self, column: SacctColumn, start: int, end: int) -> str | None:
        """Give these cells as the column's text, if they fit it."""
        first, last = self._offsets[start], self._offsets[end] - len(self._separator)
        if column.shape and not column.shape.fullmatch(self._record, first, last):
            return None
        self._spend(last - first)
        return text if column.fits(text := self._record[first:last]) else None

    def _few(self, readings: Collection[Reading]) -> frozenset[Reading]:
        if len(readings) > MAX_READINGS:
            raise self._too_many_ways()
        return frozenset(readings)

    def _spend(self, effort: int) -> None:
        self._effort_left -= effort
        if self._effort_left < 0:
            raise self._too_many_ways()

    def _too_many_ways(self) -> Malformed:
        return Malformed(
            f"The record holds {self._separator!r} so often that its columns cannot be told apart."
        )
