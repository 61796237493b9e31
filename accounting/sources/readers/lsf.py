"""LSF's lsb.acct, from version 5.1 on. A JOB_FINISH record is read as far as CHARGEDSAAP."""

import re
from collections.abc import Iterable

import numpy as np

from accounting.domain.columns import Columns, filled
from accounting.domain.entries import (
    BatchAccount,
    LoggedJob,
    Malformed,
    batch_account,
    first_and_all_nodes,
)
from accounting.sources.readers.base import Reader, rounded
from accounting.sources.readers.fields import Fields

Row = tuple[str, ...]  # the texts of FIELDS_READ

# A quote within a text is doubled, so a text is a run of quoted pieces.
TEXT = '"[^"]*+"(?>"[^"]*+")*+'
WHOLE = r"-?+[0-9]{1,19}+"
NUMBER = r"-?+[0-9]{1,19}+\.?+[0-9]*+"
FIGURE = "[^ ]++"  # a number that may be unreadable at no cost to the job
HOSTS = '[0-9]{1,9}+(?> ++"[^"]*+")*+'

# The fields in file order, under IBM's names. Those in groups are the ones that we read.
LAYOUT = [
    ("the event type", '"JOB_FINISH"'),
    ("the version", '"[0-9][^"]*+"'),
    ("the end time", f"(?P<end>{WHOLE})"),
    ("jobId", f"(?P<job_id>{WHOLE})"),
    ("userId", f"(?P<uid>{WHOLE})"),
    ("options", FIGURE),
    ("numProcessors", f"(?P<processors>{WHOLE})"),
    ("submitTime", f"(?P<submit>{WHOLE})"),
    ("beginTime", FIGURE),
    ("termTime", FIGURE),
    ("startTime", f"(?P<start>{WHOLE})"),
    ("userName", f"(?P<user>{TEXT})"),
    ("queue", f"(?P<queue>{TEXT})"),
    *((name, TEXT) for name in ("resReq", "dependCond", "preExecCmd", "fromHost", "cwd")),
    *((name, TEXT) for name in ("inFile", "outFile", "errFile", "jobFile")),
    ("askedHosts", f"(?P<asked_hosts>{HOSTS})"),
    ("execHosts", f"(?P<exec_hosts>{HOSTS})"),
    ("jStatus", WHOLE),
    ("hostFactor", f"(?P<host_factor>{NUMBER})"),
    ("jobName", TEXT),
    ("command", TEXT),
    ("ru_utime", f"(?P<utime>{NUMBER})"),
    ("ru_stime", f"(?P<stime>{NUMBER})"),
    *[("the resource usage", FIGURE)] * 17,
    ("mailUser", TEXT),
    ("projectName", TEXT),
    ("exitStatus", FIGURE),
    ("maxNumProcessors", FIGURE),
    ("loginShell", TEXT),
    ("timeEvent", TEXT),
    ("idx", f"(?P<index>{WHOLE})"),
    ("maxRMem", f"(?P<real>{FIGURE})"),
    ("maxRSwap", f"(?P<virtual>{FIGURE})"),
]
# Records of every version from 7 on go on with these, and some older ones do.
LATER_LAYOUT = [
    *((name, TEXT) for name in ("inFileSpool", "commandSpool", "rsvId", "sla")),
    ("exceptMask", FIGURE),
    ("additionalInfo", TEXT),
    ("exitInfo", FIGURE),
    ("warningAction", TEXT),
    ("warningTimePeriod", FIGURE),
    ("chargedSAAP", f"(?P<saap>{TEXT})"),
]
OLDER_VERSION = re.compile('"JOB_FINISH" +"[0-6](?![0-9])')
ACCOUNT = ("user", "queue", "uid", "saap", "host_factor")


def _joined(layout: list[tuple[str, str]]) -> str:
    return " ++".join(pattern for _, pattern in layout)


# One match is several times faster than splitting the record, and it never backtracks.
JOB_FINISH = re.compile(f"{_joined(LAYOUT)}(?: ++{_joined(LATER_LAYOUT)})?(?![^ ])")
FIELDS_READ = tuple(JOB_FINISH.groupindex)
# Nearly all records are of jobs that ran, with single spaces, and quotes only in what users typed.
USUAL = {
    "the end time": "(?P<end>[0-9]{1,12}+)",
    "numProcessors": "(?P<processors>[0-9]{1,9}+)",
    "submitTime": "(?P<submit>[0-9]{1,12}+)",
    "startTime": "(?P<start>[1-9][0-9]{0,11}+)",
    "askedHosts": "(?:0|(?P<asked_hosts>" + HOSTS + "))",
    "idx": "(?P<index>[0-9]{1,9}+)",
    # A negative figure is one that LSF did not measure.
    "ru_utime": r"(?:(?P<utime>[0-9]{1,12}+\.?+[0-9]*+)|-1\.0++)",
    "ru_stime": r"(?:(?P<stime>[0-9]{1,12}+\.?+[0-9]*+)|-1\.0++)",
    "maxRMem": "(?:(?P<real>[0-9]{1,12}+)|-1)",
    "maxRSwap": "(?:(?P<virtual>[0-9]{1,12}+)|-1)",
    "chargedSAAP": '(?!"JOB_FINISH")(?P<saap>"[^"]*+")',
    **dict.fromkeys(("resReq", "dependCond", "jobName", "command"), TEXT),
}
USUAL_JOB_FINISH = " ".join(
    USUAL.get(name, pattern.replace(TEXT, '"[^"]*+"').replace(FIGURE, "[-0-9.]++"))
    for name, pattern in LAYOUT + LATER_LAYOUT
)
OTHER_EVENT = re.compile(r'"(?!JOB_FINISH")[A-Z_0-9]+" +"[0-9]')
# No text can hold this, as its quotes would be doubled.
RECORD_START = re.compile(r'"JOB_FINISH" ++"[0-9][^" ]*+"(?: ++-?[0-9]++){6} ')
SLOTS = re.compile(r'"(?:([0-9]{1,9})\*)?([^"]*)"')

LOOKALIKES = {
    r"Accounting information about jobs": "the output of bacct",
    r"Job <\d+(?:\[\d+\])?>, |JOBID +USER ": "the output of bjobs or bhist",
    r'\{\s*"COMMAND" ?:': "JSON, as bjobs -json prints it",
}


class LsfReader(Reader):
    signature = re.compile(r'"[A-Z_0-9]+" +"[0-9]')
    advice = "Give it LSF's lsb.acct."
    lookalikes = LOOKALIKES
    usual_line = f"{USUAL_JOB_FINISH}(?> (?P<rest>.*+))?+"

    def parse(self, record: str) -> LoggedJob | None:
        if OTHER_EVENT.match(record):
            return None
        text = dict(zip(FIELDS_READ, _row(record), strict=True))
        # The pending rest of an array that was killed has the index -1.
        if text["start"] == "0" or text["index"].startswith("-"):
            return None
        _hosts(text["asked_hosts"])  # only to see that they are sound
        slots, nodes, node, all_nodes = _hosts(text["exec_hosts"])
        start, end = int(text["start"]), int(text["end"])
        return LoggedJob(
            job_id=text["job_id"],
            array_index=int(text["index"]),
            submit_time=int(text["submit"]),
            start_time=start,
            end_time=end,
            wall_duration=end - start,
            cpu_duration=rounded(float(text["utime"]), float(text["stime"])),
            processors=max(int(text["processors"]), slots),
            node_count=nodes,
            memory_real=_memory(text["real"]),
            memory_virtual=_memory(text["virtual"]),
            account=_account(*(text[name] for name in ACCOUNT)),
            node=node,
            all_nodes=all_nodes,
        )

    def usual_columns(self, fields: Fields) -> Columns:
        fields.decline(fields.spans_lines)  # an unclosed quote ran into the next line
        fields.decline(fields.holds("rest", "JOB_FINISH"))  # the line is torn
        for hosts in set(fields["asked_hosts"]) - {""}:
            _hosts(hosts)
        slots, nodes, node, all_nodes = fields.each_of(_hosts, "exec_hosts")
        start, end = fields.whole("start"), fields.whole("end")
        return filled(
            LoggedJob,
            job_id=fields.texts("job_id"),
            array_index=fields.whole("index"),
            submit_time=fields.whole("submit"),
            start_time=start,
            end_time=end,
            wall_duration=end - start,
            cpu_duration=(fields.numbers("utime") + fields.numbers("stime")).round(),
            processors=np.maximum(fields.whole("processors"), slots.astype(int)),
            node_count=nodes,
            memory_real=fields.whole("real"),
            memory_virtual=fields.whole("virtual"),
            account=fields.each(_account, *ACCOUNT),
            node=node,
            all_nodes=all_nodes,
        )

    def is_whole(self, record: str) -> bool:
        # A quote at the very end could be the first of a doubled one.
        found = JOB_FINISH.match(record)
        return found is not None and found["saap"] is not None and found.end() < len(record)

    def inner_starts(self, line: str) -> Iterable[int]:
        return (found.start() for found in RECORD_START.finditer(line, 1))


def _row(record: str) -> Row:
    found = JOB_FINISH.match(record)
    if not found or (found["saap"] is None and not OLDER_VERSION.match(record)):
        raise _first_fault(record)
    return found.groups("")


def _account(user: str, queue: str, uid: str, saap: str, host_factor: str) -> BatchAccount:
    user, queue, saap = (text[1:-1].replace('""', '"') for text in (user, queue, saap))
    return batch_account(user, queue, uid, saap, float(host_factor))


def _hosts(hosts: str) -> tuple[int, int, str, str]:
    """Give the slots, the number of nodes, the first node and all, of a count and its hosts.

    A host is one slot or, as "16*host", several. One of another cluster is "host@cluster".
    """
    stated, *pieces = hosts.split('"')
    entries = pieces[::2]
    if int(stated) != len(entries):
        raise Malformed(f"A list of {int(stated)} hosts has {len(entries)}.")
    slots, names = len(entries), dict.fromkeys(entries)
    if "*" in hosts:
        with_slots = SLOTS.findall(hosts)
        slots = sum(int(count or 1) for count, _ in with_slots)
        names = dict.fromkeys(name for _, name in with_slots)
    return slots, len(names), *first_and_all_nodes(name.partition("@")[0] for name in names)


def _memory(text: str) -> int:
    return max(int(text), 0) if re.fullmatch(WHOLE, text) else 0


def _first_fault(record: str) -> Malformed:
    position = 0
    for name, pattern in LAYOUT + LATER_LAYOUT:
        if position == len(record):
            return Malformed(f"The record ends before {name}.")
        if not (found := re.compile(f"{pattern}(?: +|$)").match(record, position)):
            break
        position = found.end()
    return Malformed(
        f"At character {position + 1}, expected {name}, found {record[position : position + 20]!r}."
    )
