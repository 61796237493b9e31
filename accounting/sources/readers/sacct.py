"""The columns that sacct prints: which is which, and how a record is split into them.

sacct escapes neither its separator nor a line break in free text, such as a job's name. So a record
may have more cells than there are columns, and one that has too few is continued by the next line.
"""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from accounting.domain.entries import Malformed
from accounting.sources.readers.fields import DURATION, ISO_TIME, SIZE
from accounting.sources.readers.sacct_columns import (
    JOB_ID,
    STEP_SUFFIX,
    TIMES,
    Alignment,
    SacctColumn,
    column_named,
)

FORMAT = (
    "JobID,User,Submit,Start,End,Elapsed,TotalCPU,Partition,NCPUS,NNodes,NodeList,AllocTRES,"
    "MaxRSS,MaxVMSize,State"
)
COMMAND = f"sacct -a -D -P -S START_DAY --format={FORMAT}"
# What APEL's script prints, with no header.
APEL_HEADER = (
    "JobID|JobName|User|Group|Start|End|Elapsed|TotalCPU|Partition|NCPUS|NNodes|NodeList|"
    "MaxRSS|MaxVMSize|State"
)

# Names of columns, of which sacct knows about 130. They include the job's id and a time.
ID_COLUMN = re.compile(b"jobid(?!=)")  # in lower case; each line of a CE log has "jobID="
MAX_HEADER_LENGTH = 3000
MAX_SEPARATOR_LENGTH = 10
HEADER = re.compile(
    rf"(?ai:(?=[\w| ]{{1,{MAX_HEADER_LENGTH}}}+$)"
    r"(?=.*\b(?:Start|End) *(?:\||$))(?:.*\|)? *JobID(?:Raw)? *(?:\||$)"
    rf"|(?=[a-z][^\d\n\0]{{1,{MAX_HEADER_LENGTH}}}+$)(?!.* = )"
    r"(?=.*JobID)(?=.*(?:Start|End))(?=.*(?:Elapsed|CPU)))"
)
AROUND_ID = re.compile(rf"(?i)jobid(?:raw)?(?=(.{{0,{MAX_SEPARATOR_LENGTH}}}))")
# Most values hold one of these, so they separate nothing.
USELESS_SEPARATOR = re.compile(r"[-\w:.+=/\[\]]")
NO_TIME = ("Unknown", "None")
NO_NODES = ("None assigned", "")

# For each field that we read, the columns that can give it, the best first.
REQUIRED = {
    "job_id": ("JobID", "JobIDRaw"),
    "user": ("User",),
    "start": ("Start",),
    "end": ("End",),
    "wall": ("Elapsed", "ElapsedRaw"),
    "cpu": ("TotalCPU", "CPUTimeRAW", "CPUTime"),
    "queue": ("Partition",),
    "processors": ("NCPUS", "AllocCPUS"),
    "nodes": ("NNodes", "AllocNodes"),
    "hosts": ("NodeList",),
}
OPTIONAL = {
    "submit": ("Submit",),
    "tres": ("AllocTRES",),
    "real": ("MaxRSS",),
    "virtual": ("MaxVMSize",),
}
NAMES_READ = {title.lower() for titles in (REQUIRED | OPTIONAL).values() for title in titles}
FIGURES = ("job_id", "start", "end", "wall", "cpu", "processors", "nodes")

EPOCH_TIME = "[12][0-9]{9}"
USUAL_JOB = {
    "job_id": "[0-9]++(?>[_+][0-9]++)?+",
    **dict.fromkeys(("submit", "start", "end"), f"(?>{ISO_TIME}|{EPOCH_TIME})"),
    **dict.fromkeys(("wall", "cpu"), DURATION),
    **dict.fromkeys(("processors", "nodes"), "[0-9]{1,9}+"),
    **dict.fromkeys(("real", "virtual"), SIZE),
}

Texts = dict[str, str]  # of each field that a layout has


class Layout:
    """The columns that a header names or, if it is empty, those of APEL's script."""

    def __init__(self, header: str) -> None:
        self.separator = separator_of(header) or "|"
        self.titles = [title.strip() for title in (header or APEL_HEADER).split(self.separator)]
        names = [title.lower() for title in self.titles]
        self.last_place = len(names) - 1
        self.places: dict[str, int] = {}
        for field, titles in (REQUIRED | OPTIONAL).items():
            if found := [title.lower() for title in titles if title.lower() in names]:
                self.places[field] = names.index(found[0])
        self._columns = [
            column_named(name, self.separator, place in self.places.values())
            for place, name in enumerate(names)
        ]
        if not header:  # APEL's script has printed CPUTimeRAW too
            cpu = self.places["cpu"]
            self._columns[cpu] = self._columns[cpu]._replace(shape=re.compile("[-0-9:.]+"))
        # With no header, only the records show the last bar that `sacct -p` adds.
        self._last_bar = "" if header else "|"
        self._time_columns = sum(name in TIMES for name in names)
        self._compile_patterns()

    def _compile_patterns(self) -> None:
        mark = self._mark = re.escape(self.separator)
        is_one_byte = len(self.separator.encode()) == 1
        self._cell = rf"[^{mark}\n]*+" if is_one_byte else f"(?>(?:(?!{mark}).)*)"
        before_id = self._columns[: self.places["job_id"]]
        self._to_id = "".join(self._plainly(column) + mark for column in before_id)
        id_end = mark if len(before_id) < self.last_place else r"\r?$"
        self._job_start = f"{self._to_id}{JOB_ID}{id_end}"
        self.id_follows_text = any(column.holds_separator for column in before_id)
        start = f"{self._to_id}{JOB_ID}{STEP_SUFFIX}{id_end}"
        # A line that stops within free text, where a line break would leave it.
        widths = [place for place, column in enumerate(self._columns[:-1]) if column.is_free_text]
        stops = "|".join(rf"(?:{self._cell}{mark}){{{width}}}" for width in widths) or "(?!)"
        broken = rf"(?:{stops}){self._cell}(?![^\n])"
        if self.id_follows_text:
            start = f"(?:{self._cell}{mark}){{{self.last_place}}}"
            self._broken = f"(?=.*{mark}){broken}"
        else:
            self._broken = f"(?={start}){broken}"
        self.broken_line = re.compile(self._broken, re.ASCII)
        self.record_start = re.compile(start, re.ASCII)
        self.up_to_last_record = re.compile(f"(?s:.*)^(?={start})".encode(), re.MULTILINE)
        self.up_to_last_job = re.compile(f"(?s:.*)^(?={self._job_start})".encode(), re.MULTILINE)
        self._time_cell = re.compile(rf"{mark}(?:\d{{4}}-\d\d-\d\d[T ]|{EPOCH_TIME}(?={mark}))")
        # As `cat` joins a file that lacks its last line feed.
        self.state_then_id = re.compile(f"{mark}[A-Z_]++(?={JOB_ID}{STEP_SUFFIX}{mark})")

    def _plainly(self, column: SacctColumn) -> str:
        """Give the pattern of a column in a record whose free text holds no separator."""
        if column.holds_separator and column.shape:
            return f"(?>{column.shape.pattern})"
        return self._cell

    @cached_property
    def fault(self) -> str:
        """Why no record can be read under this header, if that is so."""
        if missing := [titles[0] for field, titles in REQUIRED.items() if field not in self.places]:
            return f"header names no {' or '.join(missing)}."
        if USELESS_SEPARATOR.fullmatch(self.separator):
            return f"header has the separator {self.separator!r}, which ordinary values hold too."
        return ""

    def cells(self, record: str) -> list[str]:
        return record.removesuffix(self._last_bar).split(self.separator)

    def readings(self, record: str) -> list[Texts]:
        """Give each way to read a record, of which there is at least one. May raise Malformed."""
        cells, width = self.cells(record), len(self._columns)
        if len(cells) == width:
            return [{field: cells[place] for field, place in self.places.items()}]
        if len(cells) < width or not any(column.holds_separator for column in self._columns):
            raise Malformed(f"The record has {len(cells)} columns, not {width}.")
        fields = sorted(self.places, key=self.places.__getitem__)
        found = Alignment(cells, self.separator).readings(self._columns)
        readings = (dict(zip(fields, texts, strict=True)) for texts in found)
        if coherent := list(filter(self._is_coherent, readings)):
            return coherent
        raise Malformed(f"The record has {len(cells)} columns, which fit no {width}.")

    def _is_coherent(self, texts: Texts) -> bool:
        """A job that ran has a user and one partition, which steps and waiting jobs need not."""
        if "." in texts["job_id"] or texts["start"] in NO_TIME or texts["hosts"] == NO_NODES[0]:
            return True
        return all(texts[name] and self.separator not in texts[name] for name in ("user", "queue"))

    def fits(self, record: str) -> bool:
        """Whether a record's id, times and counts are where these columns have them."""
        if self.fault:
            return False
        try:
            texts = self.readings(record)[0]
        except Malformed:
            return False
        return all(self._columns[self.places[field]].fits(texts[field]) for field in FIGURES)

    def holds_two(self, line: str) -> bool:
        """Whether a line's extra cells are not free text, but another record's."""
        is_long = line.count(self.separator) - bool(self._last_bar) > self.last_place
        return is_long and len(self._time_cell.findall(line)) >= self._time_columns + 2

    @cached_property
    def usual_job(self) -> str:
        """A job that ran, with all of its steps, so that the next line is another job's.

        Or else, in the group `broken`, a line to which the next one may belong.
        """
        hosts = rf"(?!None assigned|{self._mark}|\n){self._cell}"
        shapes = USUAL_JOB | {"hosts": hosts}
        groups = {field: f"(?P<{field}>{shapes.get(field, self._cell)})" for field in self.places}
        step = rf"{self._to_id}(?P=job_id)\..*+"
        return (
            rf"{self._line(groups)}(?P<steps>(?>\n{step})*+)(?=\n(?:{self._job_start}|\Z))"
            f"|(?P<broken>{self._broken})"
        )

    @cached_property
    def any_step(self) -> re.Pattern[str]:
        """Matches each of `usual_job`'s steps. The group `unusual` has one that must be parsed."""
        groups = {field: f"(?P<{field}>{SIZE})" for field in ("real", "virtual")}
        groups["job_id"] = r"[0-9_+]++\.[A-Za-z0-9_+.]++"
        return re.compile(rf"\n(?:{self._line(groups)}$|(?P<unusual>.*+))", re.MULTILINE)

    def _line(self, patterns: dict[str, str]) -> str:
        by_place = {place: patterns.get(field, self._cell) for field, place in self.places.items()}
        cells = [by_place.get(place, self._cell) for place in range(len(self._columns))]
        if self._last_bar:
            cells[-1] = r"[^|\n]++\|?+"
        return self._mark.join(cells)


def separator_of(line: str) -> str:
    """Give the text that parts a header's names, or nothing if the line is no header."""
    if not HEADER.match(line) or not (found := AROUND_ID.search(line)):
        return ""
    before, after = line[: found.start()], found[1]
    for length in range(MAX_SEPARATOR_LENGTH, 0, -1):
        for separator in filter(None, (after[:length], before[-length:])):
            if _parts_names(separator, line):
                # A space on one side of each bar only pads the names.
                return "|" if separator in (" |", "| ") else separator
    return ""


def _parts_names(separator: str, header: str) -> bool:
    names = {name.strip().lower() for name in header.removesuffix(separator).split(separator)}
    has_id_and_time = bool(names & {"jobid", "jobidraw"} and names & {"start", "end"})
    # A sentence may hold a few of these words too.
    is_plain = all(map(str.isalpha, names)) and len(names & NAMES_READ) >= 5
    return has_id_and_time and (separator == "|" or is_plain)


def headers_in(data: bytes | memoryview) -> Iterator[tuple[int, bytes]]:
    """Give each header with its place. Output that is appended to a file has many."""
    lowered, end = bytes(data).lower(), 0
    while found := ID_COLUMN.search(lowered, end):
        start, end = lowered.rfind(b"\n", 0, found.start()) + 1, lowered.find(b"\n", found.end())
        if end < 0:
            return
        line = bytes(data[start:end]).decode("utf-8-sig", "replace").strip("\0\r")
        if separator_of(line):
            yield start, line.encode()


APEL_LAYOUT = Layout("")


@lru_cache(maxsize=16)
def layout_of(header: str) -> Layout:
    return Layout(header) if header else APEL_LAYOUT
