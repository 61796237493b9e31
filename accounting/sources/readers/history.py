"""HTCondor's own history: an ad for each job, of `Name = value` lines in any order.

A line of *** ends an ad in the schedd's history, and an empty line in `condor_history -long`.
A file of PER_JOB_HISTORY_DIR is one ad.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby, pairwise

import numpy as np

from accounting.domain.columns import Column, Columns, filled, objects
from accounting.domain.entries import (
    LoggedJob,
    Malformed,
    Rejection,
)
from accounting.sources.readers import job_ads
from accounting.sources.readers.base import Line, Reader, memory, rounded
from accounting.sources.readers.classads import defined, text_of
from accounting.sources.readers.fields import NUMBER, WHOLE, Fields
from accounting.sources.readers.job_ads import (
    ACCOUNT,
    ARC,
    ARCS_SCRIPT,
    ATTRIBUTES,
    CPU_TIMES,
    ENDED,
    FIELDS,
    IDENTITY,
    ON_ONE_SLOT,
    ONLY_A_STARTD_WRITES,
    RARE,
    USUAL,
    Ad,
)

BANNER = "***"
NO_ATTRIBUTE = (BANNER, "-- ")  # with the second, condor_q names a schedd
EPOCH_MARK = " RunInstanceId="  # in the banner of an ad of one run, or of one file transfer
STARTD_HISTORY = (
    "a startd's history, which a worker keeps. It lists each run of a job, with no end time "
    "that matches the schedd's"
)
ATTRIBUTE = re.compile(r"([A-Za-z0-9_.]++) *+=(.*)")
ATTRIBUTE_LINE = re.compile(rb"^(?:\xef\xbb\xbf|\0*+)[A-Za-z][A-Za-z0-9_]*+ = ", re.MULTILINE)
UP_TO_LAST_AD = re.compile(rb"(?s:.*)^(?:\*\*\*.*+|[ \t\r]*+)\n", re.MULTILINE)
BETWEEN_ADS = re.compile(r"\n(?:\*\*\*.*+)?\n++")
JOB_ID_LINE = re.compile("^GlobalJobId *=", re.MULTILINE | re.IGNORECASE | re.ASCII)
PER_JOB_FILE = re.compile(r"history\..*[0-9]\.[0-9]")
SAMPLE_BYTES = 16 << 10
IN_EVERY_AD = {
    b"globaljobid", b"enteredcurrentstatus", b"remotewallclocktime", b"remoteusercpu",
    b"remotesyscpu", b"requestcpus",
}  # fmt: skip


def _usual_ad() -> str:
    """Make the pattern of an ad, with a group for each attribute and `unusual` for an odd line.

    Names are sorted under their first letters, so that most lines are passed over at once.
    No branch may fail once it has entered a group: Python 3.11 would not undo that in a `++`.
    """
    fields = {name.lower(): field for field, name in (USUAL | RARE).items()}
    values = {field: f"(?P<{field}>.*+)" for field in fields.values()}
    values["job_id"] += r"(?=(?:\n[^*\n].*+)*?\n(?ai:GlobalJobId)(?P<second_id>.?)|)"
    branches = []
    for letter, names in groupby(sorted(fields), lambda name: name[0]):
        rests = "|".join(f"(?ai:{name[1:]}) = {values[fields[name]]}" for name in names)
        branches.append(f"[{letter}{letter.upper()}](?:{rests})")
    branches += ["[A-Za-z0-9_]++ = .*+", r"(?!\*\*\*|\n)(?P<unusual>.++)"]
    return rf"(?>(?:{'|'.join(branches)})(?>\n(?!\Z))?+)++(?>\*\*\*(?P<banner>.*+))?+"


class HistoryReader(Reader):
    signature = re.compile(r"[A-Z]\w*[a-z]\w* = \S|(?i:GlobalJobId) = |\*\*\* (?:Offset|ProcId) ")
    usual_line = _usual_ad()

    def parse(self, record: str) -> LoggedJob | None:
        text = _fields(record)
        if not text or text["epoch"] or EPOCH_MARK in _banner(record):
            return None
        if any(text[field] for field in ONLY_A_STARTD_WRITES):
            raise Malformed(f"The ad is from {STARTD_HISTORY}.")
        if not (job_id := text_of(text["job_id"])):
            raise Malformed("The ad has no GlobalJobId.")
        if not job_ads.is_finished_work(text):
            return None
        if missing := [ATTRIBUTES[field] for field in ("end", "wall") if not text[field]]:
            raise Malformed(f"The ad has no {missing[0]}.")
        start = job_ads.start_time(text)
        slots, nodes = job_ads.slots_and_nodes(text)
        return LoggedJob(
            job_id=job_id,
            array_index=0,
            submit_time=job_ads.whole(text, "submit", start),
            start_time=start,
            end_time=job_ads.whole(text, "end"),
            wall_duration=rounded(job_ads.seconds(text, "wall")),
            cpu_duration=job_ads.cpu_duration(text),
            processors=slots * job_ads.processors(text["request_cpus"], text["cpus"], record),
            node_count=nodes,
            memory_real=memory(text["real"]),
            memory_virtual=memory(text["virtual"]),
            account=job_ads.account(
                *(text[field] for field in ACCOUNT), is_timed=bool(text["submit"])
            ),
            node=job_ads.node(text["host"]),
            all_nodes=job_ads.all_nodes(text["all_slots"]),
            gpus=slots * job_ads.gpus(text["gpus"], text["request_gpus"], record),
            identity=job_ads.identity(
                self.submit_host,
                job_id.partition("#")[0],
                text["routed_from"][:1],
                *(text[field] for field in IDENTITY),
            ),
            arc_id=job_ads.arc_id(*(text[field] for field in ARC)),
        )

    def usual_columns(self, fields: Fields) -> Columns:
        fields.expect(r'"[^"\\\n]++"', "job_id")
        fields.expect(_one_of(ENDED), "status")
        fields.expect(_one_of(ON_ONE_SLOT), "universe")
        fields.expect(WHOLE, "submit", "start", "end")
        fields.expect(NUMBER, "wall", "user_cpu", "system_cpu")
        fields.expect(f"{NUMBER}|", "all_user_cpu", "all_system_cpu")
        fields.expect(f"{WHOLE}|", "real", "virtual")
        fields.expect('"[0-9.]++"|', "routed_from")
        for field in ("unusual", "second_id", *RARE):
            fields.decline(fields.has(field))
        fields.decline(fields.holds("banner", EPOCH_MARK))
        user_cpu, system_cpu = (np.maximum(*map(fields.numbers, pair)) for pair in CPU_TIMES)
        job_ids = [job_id[1:-1] for job_id in fields["job_id"]]
        fields["schedd"] = [job_id.partition("#")[0] for job_id in job_ids]
        fields["submit_host"] = [self.submit_host] * len(job_ids)
        fields["routed"] = [job_id[:1] for job_id in fields["routed_from"]]
        may_be_arcs = fields.has("arc_queue") | fields.holds("command", ARCS_SCRIPT)
        no_ids = np.zeros(len(job_ids), int)
        return filled(
            LoggedJob,
            job_id=objects(job_ids),
            submit_time=fields.whole("submit"),
            start_time=fields.whole("start"),
            end_time=fields.whole("end"),
            wall_duration=fields.numbers("wall").round(),
            cpu_duration=(user_cpu + system_cpu).round(),
            processors=_counts(fields, job_ads.processors, "request_cpus", "cpus"),
            memory_real=fields.whole("real"),
            memory_virtual=fields.whole("virtual"),
            account=fields.each(job_ads.account, *ACCOUNT),
            node=fields.each(job_ads.node, "host"),
            gpus=_counts(fields, job_ads.gpus, "gpus", "request_gpus"),
            identity=fields.each(job_ads.identity, "submit_host", "schedd", "routed", *IDENTITY),
            arc_id=fields.each(job_ads.arc_id, *ARC) if may_be_arcs.any() else no_ids,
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
        return bool(_banner(record))

    def last_record_start(self, data: bytes) -> int:
        before = UP_TO_LAST_AD.match(data)
        return before.end() if before else 0

    def is_whole_file(self, name: str) -> bool:
        return PER_JOB_FILE.search(name) is not None

    def is_ended_by_file(self, record: bytes, sample: bytes) -> bool:
        """In a log with lines of stars, an ad that has none is cut short."""
        names = {line.partition(b"=")[0].strip().lower() for line in record.split(b"\n")}
        has_banners = f"\n{BANNER}".encode() in sample
        return record.endswith(b"\n") and not has_banners and names >= IN_EVERY_AD


def is_history(data: bytes | memoryview) -> bool:
    return ATTRIBUTE_LINE.search(data[:SAMPLE_BYTES]) is not None


def is_of_a_startd(lines: Sequence[str]) -> bool:
    """Judge by all of a file's first ads, since a user can give one job any attribute."""
    marks = tuple(f"{RARE[field]} = " for field in ONLY_A_STARTD_WRITES)
    ads = [ad.split("\n") for ad in BETWEEN_ADS.split("\n".join(lines).strip())]
    return all(any(line.startswith(marks) for line in ad) for ad in ads[:-1] or ads)


def _banner(ad: str) -> str:
    last_line = ad.rpartition("\n")[2]
    return last_line if last_line.startswith(BANNER) else ""


def _one_of(codes: Iterable[int]) -> str:
    """Make the pattern of an attribute that has one of these values, or is left out."""
    return "".join(f"{code}|" for code in sorted(codes, reverse=True))


def _fields(ad: str) -> Ad:
    """Give the values that we read, of which an undefined one is empty, or nothing for no ad."""
    lines = [line for line in ad.split("\n") if line.strip() and not line.startswith(NO_ATTRIBUTE)]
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
