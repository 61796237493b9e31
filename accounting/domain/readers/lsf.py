"""LSF's lsb.acct, from version 5.1 on. A JOB_FINISH record is read as far as CHARGEDSAAP."""

import re
from functools import lru_cache

from accounting.domain.entries import BatchAccount, LoggedJob, Malformed, batch_account
from accounting.domain.readers.base import Reader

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

    def parse(self, record: str) -> LoggedJob | None:
        found = USUAL_JOB_FINISH.match(record) or JOB_FINISH.match(record)
        if not found:
            if OTHER_EVENT.match(record):
                return None
            raise _first_fault(record)
        (
            version, end, job_id, uid, processors, submit, start, user, queue, asked_hosts,
            exec_hosts, host_factor, utime, stime, index, real, virtual, saap,
        ) = found.groups()  # fmt: skip
        if saap is None and int(version) >= FIRST_VERSION_WITH_SAAP:
            raise _first_fault(record)
        start_time, end_time, array_index = int(start), int(end), int(index)
        if start_time == 0 or array_index < 0:
            return None
        if asked_hosts != "0":
            _slots_and_nodes(asked_hosts)
        count = _cached_slots_and_nodes if len(exec_hosts) < 1000 else _slots_and_nodes
        slots, nodes = count(exec_hosts)
        # Written out, since this runs for every job: a negative figure was not measured.
        user_cpu = 0 if utime[0] == "-" else float(utime)
        system_cpu = 0 if stime[0] == "-" else float(stime)
        return LoggedJob(
            job_id,
            array_index,
            int(submit),
            start_time,
            end_time,
            end_time - start_time,
            round(user_cpu + system_cpu),
            max(int(processors), slots),
            nodes,
            0 if real[0] == "-" else int(real),
            0 if virtual[0] == "-" else int(virtual),
            _account(user, queue, uid, saap or "", host_factor),
        )

    def is_whole(self, record: str) -> bool:
        # A quote at the very end could be the first of a doubled one.
        found = JOB_FINISH.match(record)
        return found is not None and found.groups()[-1] is not None and found.end() < len(record)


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
        f"At character {position + 1}, {name} is due, not {record[position : position + 20]!r}."
    )
