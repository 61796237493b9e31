"""The columns that sacct prints: which is which, and how a record is split into them.

sacct escapes neither a bar nor a line break in free text, such as a job's name. So a record may
have more cells than there are columns, and one that has too few is continued by the next line.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement, islice

from accounting.domain.entries import Malformed
from accounting.sources.readers.fields import DURATION, ISO_TIME, SIZE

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

JOB_ID = r"[0-9]+(?:[_+][0-9]+|_\[[^|\n]*)?"
STEP_SUFFIX = r"(?:\.[\w+.]+)?"
CELL = r"[^|\n]*+"
# Names of columns, of which sacct knows about 120. They include the job's id and a time.
ID_COLUMN = re.compile(b"jobid(?!=)")  # in lower case; each line of a CE log has "jobID="
HEADER = re.compile(
    r"(?ai:(?=[\w| ]{1,3000}+$)(?=.*\b(?:Start|End) *(?:\||$))(?:.*\|)? *JobID(?:Raw)? *(?:\||$))"
)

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
FREE_TEXT = {
    "jobname", "comment", "admincomment", "systemcomment", "constraints", "container", "extra",
    "licenses", "stderr", "stdin", "stdout", "submitline", "wckey", "workdir",
}  # fmt: skip
# By these the columns are found among too many cells.
SHAPES = {
    "job_id": re.compile(f"{JOB_ID}{STEP_SUFFIX}", re.ASCII),
    **dict.fromkeys(("start", "end"), re.compile(r"\d{4}-\d\d-\d\d[T ].+|\d{9,}|Unknown|None")),
    **dict.fromkeys(("wall", "cpu"), re.compile("[-0-9:.]+")),
    **dict.fromkeys(("processors", "nodes"), re.compile("[0-9.]+[KM]?")),
}
MAX_ALIGNMENTS = 200  # to try on one record

USUAL_JOB = {
    "job_id": "[0-9]++(?>[_+][0-9]++)?+",
    **dict.fromkeys(("submit", "start", "end"), ISO_TIME),
    **dict.fromkeys(("wall", "cpu"), DURATION),
    **dict.fromkeys(("processors", "nodes"), "[0-9]{1,9}+"),
    **dict.fromkeys(("real", "virtual"), SIZE),
    "hosts": r"(?!None assigned)[^|\n]++",
}


class Layout:
    """The columns that a header names or, if it is empty, those of APEL's script."""

    def __init__(self, header: str) -> None:
        names = [name.strip().lower() for name in (header or APEL_HEADER).split("|")]
        self.bars = len(names) - 1
        self.places: dict[str, int] = {}
        for field, columns in (REQUIRED | OPTIONAL).items():
            if found := [column.lower() for column in columns if column.lower() in names]:
                self.places[field] = names.index(found[0])
        self.missing = [names[0] for field, names in REQUIRED.items() if field not in self.places]
        self._free = [place for place, name in enumerate(names) if name in FREE_TEXT]
        # With no header, only the records show the last bar that `sacct -p` adds.
        self._last_bar = "" if header else "|"

        id_place = self.places["job_id"]
        to_id, id_end = rf"(?:{CELL}\|){{{id_place}}}", r"\|" if id_place < self.bars else r"\r?$"
        self._job_start = f"{to_id}{JOB_ID}{id_end}"
        start = f"{to_id}{JOB_ID}{STEP_SUFFIX}{id_end}"
        self.id_follows_text = any(free < id_place for free in self._free)
        if self.id_follows_text:
            start = rf"(?:{CELL}\|){{{self.bars}}}"
        self.record_start = re.compile(start, re.ASCII)
        self.up_to_last_record = re.compile(f"(?s:.*)^(?={start})".encode(), re.MULTILINE)
        self.up_to_last_job = re.compile(f"(?s:.*)^(?={self._job_start})".encode(), re.MULTILINE)

    def cells(self, record: str) -> list[str]:
        return record.removesuffix(self._last_bar).split("|")

    def fields(self, record: str) -> dict[str, str]:
        """Give the text of each field that the layout has. May raise Malformed."""
        cells = self.cells(record)
        extra = len(cells) - 1 - self.bars
        if extra < 0 or (extra and not self._free):
            raise Malformed(f"The record has {len(cells)} columns, not {self.bars + 1}.")
        if not extra:
            return {field: cells[place] for field, place in self.places.items()}
        if aligned := next(filter(has_shapes, self._alignments(cells, extra)), None):
            return aligned
        raise Malformed(f"The record has {len(cells)} columns, which fit no {self.bars + 1}.")

    def _alignments(self, cells: Sequence[str], extra: int) -> Iterator[dict[str, str]]:
        """Try the ways to share the extra cells among the free texts, the first taking all."""
        texts_before = {
            field: sum(free < place for free in self._free) for field, place in self.places.items()
        }
        choices = combinations_with_replacement(range(extra, -1, -1), len(self._free) - 1)
        for choice in islice(choices, MAX_ALIGNMENTS):
            shifts = [0, *reversed(choice), extra]
            yield {
                field: cells[place + shifts[texts_before[field]]]
                for field, place in self.places.items()
            }

    @cached_property
    def usual_job(self) -> str:
        """A job that ran, with all of its steps, so that the next line is another job's."""
        groups = {field: f"(?P<{field}>{USUAL_JOB.get(field, CELL)})" for field in self.places}
        step = rf"(?:{CELL}\|){{{self.places['job_id']}}}(?P=job_id)\..*+"
        return rf"{self._line(groups)}(?P<steps>(?>\n{step})*+)(?=\n(?:{self._job_start}|\Z))"

    @cached_property
    def any_step(self) -> re.Pattern[str]:
        """Matches each of `usual_job`'s steps. The group `unusual` has one that must be parsed."""
        groups = {field: f"(?P<{field}>{SIZE})" for field in ("real", "virtual")}
        groups["job_id"] = r"[0-9_+]++\.[A-Za-z0-9_+.]++"
        return re.compile(rf"(\n)(?:{self._line(groups)}$|(?P<unusual>.*+))", re.MULTILINE)

    def _line(self, patterns: dict[str, str]) -> str:
        by_place = {place: patterns.get(field, CELL) for field, place in self.places.items()}
        cells = [by_place.get(place, CELL) for place in range(self.bars + 1)]
        if self._last_bar:
            cells[-1] = r"[^|\n]++\|?+"
        return r"\|".join(cells)


def has_shapes(fields: dict[str, str]) -> bool:
    return all(shape.fullmatch(fields.get(field, "")) for field, shape in SHAPES.items())


def headers_in(data: bytes | memoryview) -> Iterator[tuple[int, bytes]]:
    """Give each header with its place. Output that is appended to a file has many."""
    lowered, end = bytes(data).lower(), 0
    while found := ID_COLUMN.search(lowered, end):
        start, end = lowered.rfind(b"\n", 0, found.start()) + 1, lowered.find(b"\n", found.end())
        if end < 0:
            return
        line = bytes(data[start:end]).decode("utf-8-sig", "replace").strip("\0\r")
        if HEADER.match(line):
            yield start, line.encode()


APEL_LAYOUT = Layout("")


@lru_cache(maxsize=16)
def layout_of(header: str) -> Layout:
    return Layout(header) if header else APEL_LAYOUT
