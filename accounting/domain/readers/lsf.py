"""LSF's lsb.acct, from version 5.1 on. A JOB_FINISH record is read as far as CHARGEDSAAP."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import add, sub

from accounting.domain.columns import Columns, columns_of
from accounting.domain.entries import BatchAccount, Malformed, batch_account
from accounting.domain.readers.base import Reader, Steps

# A quote within a text is doubled, so a text is a run of quoted pieces.
TEXT = '"[^"]*+"(?:"[^"]*+")*+'
WHOLE = r"-?[0-9]{1,19}+"
NUMBER = r"-?[0-9]{1,19}+\.?+[0-9]*+"
FIGURE = "[^ ]++"  # a number that we do not read
HOSTS = '[0-9]{1,9}+(?: ++"[^"]*+")*'

# The fields in file order, under IBM's names. Those in parentheses are the ones that we read.
LAYOUT = [
    ("the event type", '"JOB_FINISH"'),
    ("the version", r'"([0-9]{1,3}+)[^"]*+"'),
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
FIRST_VERSION_WITH_SAAP = 7
FIELDS_READ = (
    "version", "end", "job_id", "uid", "processors", "submit", "start", "user", "queue",
    "asked_hosts", "exec_hosts", "host_factor", "utime", "stime", "index", "real", "virtual",
    "saap",
)  # fmt: skip
START, INDEX = FIELDS_READ.index("start"), FIELDS_READ.index("index")


def _joined(layout: list[tuple[str, str]]) -> str:
    return " ++".join(pattern for _, pattern in layout)


# One match is several times faster than splitting the record, and it never backtracks.
JOB_FINISH = re.compile(f"{_joined(LAYOUT)}(?: ++{_joined(LATER_LAYOUT)})?(?![^ ])")
# Nearly all records have single spaces, and quotes only in the command. That is faster still.
USUAL_JOB_FINISH = re.compile(
    " ".join(
        pattern if name == "command" else pattern.replace(TEXT, '"[^"]*+"')
        for name, pattern in LAYOUT + LATER_LAYOUT
    )
    + "(?![^ ])"
)
OTHER_EVENT = re.compile(r'"(?!JOB_FINISH")[A-Z_0-9]+" +"[0-9]')
SLOTS = re.compile(r'"(?:([0-9]{1,9})\*)?([^"]*)"')


class LsfReader(Reader):
    title = "LSF"
    signature = re.compile(r'"[A-Z_0-9]+" +"[0-9]')

    def parse_all(self, records: list[str]) -> tuple[Columns, Steps]:
        usual = map(USUAL_JOB_FINISH.match, records)
        found = (match or _unusual(record) for match, record in zip(usual, records, strict=True))
        rows = [match.groups("") for match in found if match]
        text = columns_of(FIELDS_READ, [row for row in rows if _ran(row[START], row[INDEX])])
        for hosts in set(text["asked_hosts"]):
            _slots_and_nodes(hosts)
        start, end = list(map(int, text["start"])), list(map(int, text["end"]))
        is_short = max(map(len, text["exec_hosts"]), default=0) < 1000
        count = _cached_slots_and_nodes if is_short else _slots_and_nodes
        used = columns_of(("slots", "nodes"), list(map(count, text["exec_hosts"])))
        cpu = map(add, _measured(float, text["utime"]), _measured(float, text["stime"]))
        account = (text[name] for name in ("user", "queue", "uid", "saap", "host_factor"))
        jobs = {
            "job_id": text["job_id"],
            "array_index": list(map(int, text["index"])),
            "submit_time": list(map(int, text["submit"])),
            "start_time": start,
            "end_time": end,
            "wall_duration": list(map(sub, end, start)),
            "cpu_duration": list(map(round, cpu)),
            "processors": list(map(max, map(int, text["processors"]), used["slots"])),
            "node_count": used["nodes"],
            "memory_real": _measured(int, text["real"]),
            "memory_virtual": _measured(int, text["virtual"]),
            "account": list(map(_account, *account)),
        }
        return jobs, []

    def is_whole(self, record: str) -> bool:
        # A quote at the very end could be the first of a doubled one.
        found = JOB_FINISH.match(record)
        return found is not None and found.groups()[-1] is not None and found.end() < len(record)


def _unusual(record: str) -> re.Match[str] | None:
    """Give None for another event."""
    if OTHER_EVENT.match(record):
        return None
    found = JOB_FINISH.match(record)
    if not found or (found.groups()[-1] is None and int(found[1]) >= FIRST_VERSION_WITH_SAAP):
        raise _first_fault(record)
    return found


def _ran(start: str, index: str) -> bool:
    """The pending rest of an array that was killed has the index -1."""
    return start != "0" and index[0] != "-"


def _measured(kind: Callable[[str], float], texts: Sequence[str]) -> list[float]:
    """A negative figure is one that LSF did not measure."""
    return [figure if figure > 0 else 0 for figure in map(kind, texts)]


@lru_cache(maxsize=10_000)
def _account(user: str, queue: str, uid: str, saap: str, host_factor: str) -> BatchAccount:
    user, queue, saap = (text[1:-1].replace('""', '"') for text in (user, queue, saap))
    return batch_account(user, queue, uid, saap, float(host_factor))


def _slots_and_nodes(hosts: str) -> tuple[int, int]:
    """Read a count and its hosts, of which each is one slot or, as "16*host", several."""
    entries = SLOTS.findall(hosts)
    if (stated := int(hosts.partition(" ")[0])) != len(entries):
        raise Malformed(f"A list of {stated} hosts has {len(entries)}.")
    return sum([int(slots or 1) for slots, _ in entries]), len({host for _, host in entries})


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
