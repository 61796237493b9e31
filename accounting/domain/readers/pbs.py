"""The accounting log of PBS and Torque: date;type;job id;key=value key=value …"""

import re

from accounting.domain.entries import LoggedJob, Malformed, batch_account
from accounting.domain.readers.base import (
    Reader,
    duration,
    kilobytes,
    unreadable,
    whole_number,
)

RECORD = re.compile(r"[0-9/]{8,10} [0-9:.]+;([A-Za-z]);([^;]*);")
# A value in quotes may hold spaces, and with them what looks like another key.
PAIR = re.compile(r"""(?<![^ ;])([\w.]++)=("[^"]*+"(?![^ ])|'[^']*+'(?![^ ])|[^ ]*+)""")
CORES = re.compile(r"(\d{1,9})(?:-(\d{1,9})|\*(\d{1,9}))?", re.ASCII)
USED = "resources_used."
KEYS_READ = {"user", "queue", "ctime", "start", "end", "exec_host"} | {
    USED + name for name in ("walltime", "cput", "mem", "vmem")
}


class PbsReader(Reader):
    title = "PBS or Torque"
    signature = RECORD

    def parse(self, record: str) -> LoggedJob | None:
        if not (head := RECORD.match(record)):
            raise Malformed("The line does not begin with date;type;job id;")
        if head[1] != "E":
            return None
        values = _values(record[head.end() :])
        # The record of a whole array repeats what its elements' records say.
        if values.get("start") == "0" or "[]" in head[2]:
            return None
        if "end" in values and not values.keys() & {"start", "exec_host"}:
            return None
        if missing := [key for key in ("user", "start", "end") if key not in values]:
            raise Malformed(f"The record has no {missing[0]}.")
        start, end = whole_number("start", values["start"]), whole_number("end", values["end"])
        wall = values.get(USED + "walltime")
        return LoggedJob(
            head[2],
            0,
            whole_number("ctime", values.get("ctime", values["start"])),
            start,
            end,
            end - start if wall is None else duration("walltime", wall),
            duration("cput", values.get(USED + "cput", "0")),
            *_cores_and_nodes(values.get("exec_host", "")),
            kilobytes("mem", values.get(USED + "mem", "")),
            kilobytes("vmem", values.get(USED + "vmem", "")),
            batch_account(values["user"], values.get("queue", "")),
        )

    def is_whole(self, record: str) -> bool:
        return _values(record.rpartition(" ")[0]).keys() >= KEYS_READ


def _values(message: str) -> dict[str, str]:
    return {key: value.strip("\"'") for key, value in PAIR.findall(message) if key in KEYS_READ}


def _cores_and_nodes(exec_host: str) -> tuple[int, int]:
    """Read hosts such as a/0+a/1, a/0-3,8 or a/0*12."""
    cores, hosts = 0, set()
    for entry in filter(None, exec_host.split("+")):
        host, _, slots = entry.partition("/")
        hosts.add(host)
        for slot in (slots or "0").split(","):
            if not (found := CORES.fullmatch(slot)):
                raise unreadable("A part of exec_host", entry, "a host and its cores")
            first, last, times = found.groups()
            cores += int(times) if times else abs(int(last or first) - int(first)) + 1
    return cores or 1, len(hosts)
