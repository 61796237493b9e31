"""LSF's lsb.acct, from version 5.1 on. A JOB_FINISH record is read as far as CHARGEDSAAP."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from accounting.domain.columns import Column, Columns, objects, transposed, whole_numbers
from accounting.domain.entries import BatchAccount, Malformed, batch_account
from accounting.domain.readers.base import Reader

Row = tuple[str, ...]  # the fields that we read

# A quote within a text is doubled, so a text is a run of quoted pieces.
TEXT = '"[^"]*+"(?:"[^"]*+")*+'
WHOLE = r"-?+[0-9]{1,19}+"
NUMBER = r"-?+[0-9]{1,19}+\.?+[0-9]*+"
FIGURE = "[^ ]++"  # a number that we do not read
HOSTS = '[0-9]{1,9}+(?: ++"[^"]*+")*+'

# The fields in file order, under IBM's names. Those in parentheses are the ones that we read.
LAYOUT = [
    ("the event type", '"JOB_FINISH"'),
    ("the version", '"[0-9][^"]*+"'),
    ("the end time", f"({WHOLE})"),
    ("jobId", f"({WHOLE})"),
    ("userId", f"({WHOLE})"),
    ("options", FIGURE),
    ("numProcessors", f"({WHOLE})"),
    ("submitTime", f"({WHOLE})"),
    ("beginTime", FIGURE),
    ("termTime", FIGURE),
    ("startTime", f"({WHOLE})"),
    ("userName", f"({TEXT})"),
    ("queue", f"({TEXT})"),
    *((name, TEXT) for name in ("resReq", "dependCond", "preExecCmd", "fromHost", "cwd")),
    *((name, TEXT) for name in ("inFile", "outFile", "errFile", "jobFile")),
    ("askedHosts", f"({HOSTS})"),
    ("execHosts", f"({HOSTS})"),
    ("jStatus", WHOLE),
    ("hostFactor", f"({NUMBER})"),
    ("jobName", TEXT),
    ("command", TEXT),
    ("ru_utime", f"({NUMBER})"),
    ("ru_stime", f"({NUMBER})"),
    *[("the resource usage", FIGURE)] * 17,
    ("mailUser", TEXT),
    ("projectName", TEXT),
    ("exitStatus", FIGURE),
    ("maxNumProcessors", FIGURE),
    ("loginShell", TEXT),
    ("timeEvent", TEXT),
    ("idx", f"({WHOLE})"),
    ("maxRMem", f"({WHOLE})"),
    ("maxRSwap", f"({WHOLE})"),
]
# Records of every version from 7 on go on with these, and some older ones do.
LATER_LAYOUT = [
    *((name, TEXT) for name in ("inFileSpool", "commandSpool", "rsvId", "sla")),
    ("exceptMask", FIGURE),
    ("additionalInfo", TEXT),
    ("exitInfo", FIGURE),
    ("warningAction", TEXT),
    ("warningTimePeriod", FIGURE),
    ("chargedSAAP", f"({TEXT})"),
]
OLDER_VERSION = re.compile('"JOB_FINISH" +"[0-6](?![0-9])')
FIELDS_READ = (
    "end", "job_id", "uid", "processors", "submit", "start", "user", "queue", "asked_hosts",
    "exec_hosts", "host_factor", "utime", "stime", "index", "real", "virtual", "saap",
)  # fmt: skip
ACCOUNT = ("user", "queue", "uid", "saap", "host_factor")
LONGEST_CACHED_HOSTS = 1000


def _joined(layout: list[tuple[str, str]]) -> str:
    return " ++".join(pattern for _, pattern in layout)


# One match is several times faster than splitting the record, and it never backtracks.
JOB_FINISH = re.compile(f"{_joined(LAYOUT)}(?: ++{_joined(LATER_LAYOUT)})?(?![^ ])")
# Nearly all records are of jobs that ran, with single spaces, and quotes only in what users typed.
USUAL = {
    "startTime": "([1-9][0-9]{0,18}+)",
    "idx": "([0-9]{1,19}+)",
    **dict.fromkeys(("resReq", "dependCond", "jobName", "command"), TEXT),
}
USUAL_JOB_FINISH = " ".join(
    USUAL.get(name, pattern.replace(TEXT, '"[^"]*+"')) for name, pattern in LAYOUT + LATER_LAYOUT
)
OTHER_EVENT = re.compile(r'"(?!JOB_FINISH")[A-Z_0-9]+" +"[0-9]')
SLOTS = re.compile(r'"(?:([0-9]{1,9})\*)?([^"]*)"')


class LsfReader(Reader):
    title = "LSF"
    signature = re.compile(r'"[A-Z_0-9]+" +"[0-9]')
    usual_line = f"{USUAL_JOB_FINISH}(?: .*+)?+"

    def parse(self, record: str) -> Row | None:
        if OTHER_EVENT.match(record):
            return None
        found = JOB_FINISH.match(record)
        if not found or (found.groups()[-1] is None and not OLDER_VERSION.match(record)):
            raise _first_fault(record)
        row = found.groups("")
        text = dict(zip(FIELDS_READ, row, strict=True))
        # The pending rest of an array that was killed has the index -1.
        if text["start"] == "0" or text["index"].startswith("-"):
            return None
        # Checked here, so that a fault costs only this record.
        _slots_and_nodes(text["asked_hosts"])
        _slots_and_nodes(text["exec_hosts"])
        _account(*(text[name] for name in ACCOUNT))
        return row

    def columns(self, jobs: list[Row]) -> Columns:
        text = transposed(FIELDS_READ, jobs)
        _hosts(list(set(text["asked_hosts"])))  # only to see that they are sound
        slots, nodes = _hosts(text["exec_hosts"])
        start, end = _whole(text["start"]), _whole(text["end"])
        # A negative figure is one that LSF did not measure.
        utime, stime = (np.array(text[name], float).clip(0) for name in ("utime", "stime"))
        return {
            "job_id": objects(text["job_id"]),
            "array_index": _whole(text["index"]),
            "submit_time": _whole(text["submit"]),
            "start_time": start,
            "end_time": end,
            "wall_duration": end - start,
            "cpu_duration": (utime + stime).round(),
            "processors": np.maximum(_whole(text["processors"]), slots),
            "node_count": nodes,
            "memory_real": _whole(text["real"]).clip(0),
            "memory_virtual": _whole(text["virtual"]).clip(0),
            "account": objects(map(_account, *(text[name] for name in ACCOUNT))),
        }

    def is_whole(self, record: str) -> bool:
        # A quote at the very end could be the first of a doubled one.
        found = JOB_FINISH.match(record)
        return found is not None and found.groups()[-1] is not None and found.end() < len(record)


def _whole(texts: Sequence[str]) -> Column:
    return whole_numbers(" ".join(texts))


def _hosts(lists: Sequence[str]) -> Column:
    """The slots and the nodes of each list of hosts."""
    is_short = max(map(len, lists), default=0) <= LONGEST_CACHED_HOSTS
    counts = map(_cached_slots_and_nodes if is_short else _slots_and_nodes, lists)
    return np.fromiter(chain.from_iterable(counts), np.int64).reshape(-1, 2).T


@lru_cache(maxsize=10_000)
def _account(user: str, queue: str, uid: str, saap: str, host_factor: str) -> BatchAccount:
    user, queue, saap = (text[1:-1].replace('""', '"') for text in (user, queue, saap))
    return batch_account(user, queue, uid, saap, float(host_factor))


def _slots_and_nodes(hosts: str) -> tuple[int, int]:
    """Read a count and its hosts, of which each is one slot or, as "16*host", several."""
    entries = SLOTS.findall(hosts)
    if (stated := int(hosts.partition(" ")[0])) != len(entries):
        raise Malformed(f"A list of {stated} hosts has {len(entries)}.")
    return sum(int(slots or 1) for slots, _ in entries), len({host for _, host in entries})


_cached_slots_and_nodes = lru_cache(maxsize=20_000)(_slots_and_nodes)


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
