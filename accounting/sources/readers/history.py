"""HTCondor's own history: an ad for each job, of `Name = value` lines in any order.

A line of *** ends an ad in the schedd's history, and an empty line in `condor_history -long`.
A file of PER_JOB_HISTORY_DIR is one ad.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, groupby, pairwise

from accounting.domain.columns import Column, Columns, filled, objects
from accounting.domain.entries import (
    LoggedJob,
    Malformed,
    Rejection,
)
from accounting.sources.readers import job_ads
from accounting.sources.readers.base import (
    Line,
    Reader,
    memory,
    number,
    rounded,
    whole_number,
)
from accounting.sources.readers.classads import defined, text_of
from accounting.sources.readers.fields import NUMBER, WHOLE, Fields
from accounting.sources.readers.job_ads import ACCOUNT, ATTRIBUTES, FIELDS, IDENTITY

BANNER = "***"
ATTRIBUTE = re.compile(r"([A-Za-z0-9_.]++) *+=(.*)")
ATTRIBUTE_LINE = re.compile(rb"^(?:\xef\xbb\xbf|\0*+)[A-Za-z][A-Za-z0-9_]*+ = ", re.MULTILINE)
UP_TO_LAST_AD = re.compile(rb"(?s:.*)^(?:\*\*\*.*+|[ \t\r]*+)\n", re.MULTILINE)
JOB_ID_LINE = re.compile("^GlobalJobId *=", re.MULTILINE | re.IGNORECASE | re.ASCII)
PER_JOB_FILE = re.compile(r"history\..*[0-9]\.[0-9]")
SAMPLE_BYTES = 16 << 10


def _usual_ad() -> str:
    """Make the pattern of an ad, with a group for each attribute and `unusual` for an odd line.

    Names are sorted under their first letters, so that most lines are passed over at once.
    No branch may fail once it has entered a group: Python 3.11 would not undo that in a `++`.
    """
    values = {field: f"(?P<{field}>.*+)" for field in ATTRIBUTES}
    values["job_id"] += r"(?=(?:\n[^*\n].*+)*?\n(?ai:GlobalJobId)(?P<second_id>.?)|)"
    branches = []
    for letter, names in groupby(sorted(FIELDS), lambda name: name[0]):
        rests = "|".join(f"(?ai:{name[1:]}) = {values[FIELDS[name]]}" for name in names)
        branches.append(f"[{letter}{letter.upper()}](?:{rests})")
    branches += ["[A-Za-z0-9_]++ = .*+", r"(?!\*\*\*|\n)(?P<unusual>.++)"]
    return rf"(?>(?:{'|'.join(branches)})(?>\n(?!\Z))?+)++(?>\*\*\*.*+)?+"


class HistoryReader(Reader):
    signature = re.compile(r"[A-Z]\w*[a-z]\w* = \S|(?i:GlobalJobId) = |\*\*\* (?:Offset|ProcId) ")
    usual_line = _usual_ad()

    def parse(self, record: str) -> LoggedJob | None:
        if not (text := _fields(record)):
            return None
        if not text_of(text["job_id"]):
            raise Malformed("The ad has no GlobalJobId.")
        # The CE's own schedd keeps a second ad for each job.
        if text["routed_to"] or text["start"] in ("", "0"):
            return None
        if missing := [ATTRIBUTES[field] for field in ("end", "wall") if not text[field]]:
            raise Malformed(f"The ad has no {missing[0]}.")
        submit, start, end = (
            whole_number(ATTRIBUTES[field], text[field] or text["start"])
            for field in ("submit", "start", "end")
        )
        wall, user_cpu, system_cpu = (
            number(ATTRIBUTES[field], text[field] or "0")
            for field in ("wall", "user_cpu", "system_cpu")
        )
        job_id = text_of(text["job_id"])
        return LoggedJob(
            job_id=job_id,
            array_index=0,
            submit_time=submit,
            start_time=start,
            end_time=end,
            wall_duration=rounded(wall),
            cpu_duration=rounded(user_cpu, system_cpu),
            processors=job_ads.processors(text["request_cpus"], text["cpus"], record),
            node_count=0,
            memory_real=memory(text["real"]),
            memory_virtual=memory(text["virtual"]),
            account=job_ads.account(*(text[field] for field in ACCOUNT)),
            node=job_ads.node(text["host"]),
            gpus=job_ads.gpus(text["gpus"], text["request_gpus"], record),
            identity=job_ads.identity(
                self.submit_host,
                job_id.partition("#")[0],
                text["routed_from"][:1],
                *(text[field] for field in IDENTITY),
            ),
        )

    def usual_columns(self, fields: Fields) -> Columns:
        fields.expect(r'"[^"\\\n]++"', "job_id")
        fields.expect(WHOLE, "submit", "start", "end")
        fields.expect(NUMBER, "wall", "user_cpu", "system_cpu")
        fields.expect(f"{WHOLE}|", "real", "virtual")
        fields.expect('"[0-9.]++"|', "routed_from")
        fields.decline(fields.has("unusual") | fields.has("second_id") | fields.has("routed_to"))
        job_ids = [job_id[1:-1] for job_id in fields["job_id"]]
        fields["schedd"] = [job_id.partition("#")[0] for job_id in job_ids]
        fields["submit_host"] = [self.submit_host] * len(job_ids)
        fields["routed"] = [job_id[:1] for job_id in fields["routed_from"]]
        return filled(
            LoggedJob,
            job_id=objects(job_ids),
            submit_time=fields.whole("submit"),
            start_time=fields.whole("start"),
            end_time=fields.whole("end"),
            wall_duration=fields.numbers("wall").round(),
            cpu_duration=(fields.numbers("user_cpu") + fields.numbers("system_cpu")).round(),
            processors=_counts(fields, job_ads.processors, "request_cpus", "cpus"),
            memory_real=fields.whole("real"),
            memory_virtual=fields.whole("virtual"),
            account=fields.each(job_ads.account, *ACCOUNT),
            node=fields.each(job_ads.node, "host"),
            gpus=_counts(fields, job_ads.gpus, "gpus", "request_gpus"),
            identity=fields.each(job_ads.identity, "submit_host", "schedd", "routed", *IDENTITY),
        )

    def records(self, lines: Iterable[Line]) -> Iterator[Line | Rejection]:
        first = 0
        ad: list[str] = []
        for index, line in lines:
            if not ad and not ATTRIBUTE.match(line):
                yield index, line
                continue
            first = first if ad else index
            ad.append(line)
            if line.startswith(BANNER) or not line.strip():
                yield from self.untangled(first, "\n".join(ad))
                ad = []
        if ad:
            yield from self.untangled(first, "\n".join(ad))

    def inner_starts(self, line: str) -> Iterable[int]:
        """Find ads that follow a torn one, taking them to begin with the same attribute."""
        ids = [found.start() for found in JOB_ID_LINE.finditer(line)]
        opening = line.partition("=")[0] + "="
        starts = (line.rfind(opening, a + 1, b + len(opening)) for a, b in pairwise(ids))
        return [start for start in starts if start > 0]

    def is_whole(self, record: str) -> bool:
        return record.rpartition("\n")[2].startswith(BANNER)

    def last_record_start(self, data: bytes) -> int:
        before = UP_TO_LAST_AD.match(data)
        return before.end() if before else 0

    def is_whole_file(self, name: str) -> bool:
        return PER_JOB_FILE.search(name) is not None


def is_history(data: bytes | memoryview) -> bool:
    return ATTRIBUTE_LINE.search(data[:SAMPLE_BYTES]) is not None


def _fields(ad: str) -> Mapping[str, str]:
    """Give the values that we read, of which an undefined one is empty, or nothing for no ad."""
    lines = [line for line in ad.split("\n") if line.strip() and not line.startswith(BANNER)]
    if len(JOB_ID_LINE.findall(ad)) > 1:
        raise Malformed("The ad holds parts of two jobs.")
    fields = dict.fromkeys(ATTRIBUTES, "")
    for line in lines:
        if not (found := ATTRIBUTE.match(line)):
            raise Malformed(f"The line {line[:40]!r} is not of the form Name = value.")
        if field := FIELDS.get(found[1].lower()):
            fields[field] = defined(found[2])
    return fields if lines else {}


def _counts(fields: Fields, count: Callable[..., int], *names: str) -> Column:
    """Read a count of each ad. Only an expression needs the rest of its ad."""
    if re.fullmatch("[0-9]*+", "".join(chain.from_iterable(fields[name] for name in names))):
        return fields.each(count, *names)
    return objects(map(count, *(fields[name] for name in names), fields["record"]))
