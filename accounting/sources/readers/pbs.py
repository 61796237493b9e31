"""The accounting log of PBS and Torque: date;type;job id;key=value key=value …"""

import re
from collections.abc import Iterator

from accounting.domain.columns import Columns, filled, objects
from accounting.domain.entries import LoggedJob, Malformed, batch_account, first_and_all_nodes
from accounting.sources.readers.base import Reader, duration, memory, unreadable, whole_number
from accounting.sources.readers.fields import DURATION, SIZE, WHOLE, Fields

RECORD = re.compile(r"[0-9/]{8,10} [0-9:.]+;([A-Za-z]);([^;]*);")
INNER_START = re.compile(r"\d\d/\d\d/\d{4} \d\d:\d\d:\d\d[.0-9]{0,7}+;[A-Za-z];", re.ASCII)
# A value in quotes may hold spaces, and with them what looks like another key.
PAIR = re.compile(r"""(?<![^ ;])([\w.]++)=("[^"]*+"(?![^ ])|'[^']*+'(?![^ ])|[^ ]*+)""")
CORES = re.compile(r"(\d{1,9})(?:-(\d{1,9})|\*(\d{1,9}))?", re.ASCII)
USED = "resources_used."
KEYS_READ = {"user", "queue", "ctime", "start", "end", "exec_host"} | {
    USED + name for name in ("walltime", "cput", "mem", "vmem")
}
# Where a job ran and on how much, of which no record has all.
ALLOCATION_KEYS = ("exec_vnode", "exec_host", "Resource_List.nodes", "Resource_List.ngpus")
GROUPS = {key: key.rpartition(".")[2] for key in sorted({*KEYS_READ, *ALLOCATION_KEYS})}
# Keys are in alphabetical order, so this is the last one that we read.
WHOLE_WALL_TIME = re.compile(r" resources_used\.walltime=[0-9]++:[0-9][0-9]:[0-9][0-9]$")
# A value with a quote or a semicolon is left to `parse`.
USUAL_VALUE = """[^ ;"'\n]*+"""
USUAL_PAIR = "|".join(f"{re.escape(key)}=(?P<{name}>{USUAL_VALUE})" for key, name in GROUPS.items())

LOOKALIKES = {
    r"Job Id: ": "the output of qstat -f",
    r'\{\s*"timestamp" ?:.*\s*"pbs_version"': "JSON, as qstat -F json prints it",
    r"Job: \S+\n": "the output of tracejob",
    r"[0-9/]{10} [0-9:.]+;[0-9a-f]{2,4};": "the log of a PBS daemon",
}


class PbsReader(Reader):
    signature = RECORD
    advice = "Give it the daily files of server_priv/accounting."
    lookalikes = LOOKALIKES
    usual_line = (
        r"[0-9/]{10} [0-9:.]++;E;(?P<job_id>[^ ;\n]++);"
        rf"(?>(?:{USUAL_PAIR}|(?=[^\n]){USUAL_VALUE})(?: |(?=\n)))++"
    )

    def parse(self, record: str) -> LoggedJob | None:
        if not (head := RECORD.match(record)):
            raise Malformed("The line does not begin with date;type;job id;")
        kind, job_id = head.groups()
        # The record of a whole array repeats what its elements' records say.
        if kind not in "ER" or "[]" in job_id:
            return None
        values = _values(record[head.end() :])
        wall_text = values.get(USED + "walltime")
        wall = None if wall_text is None else duration("walltime", wall_text)
        # R is a run that ended in a requeue. The job's E record does not include its usage.
        if values.get("start") == "0" or (kind == "R" and not wall):
            return None
        if "end" in values and not values.keys() & {"start", "exec_host"}:
            return None
        needed = ("user", "start", "end") if kind == "E" else ("user", "start")
        if missing := [key for key in needed if key not in values]:
            raise Malformed(f"The record has no {missing[0]}.")
        start = whole_number("start", values["start"])
        end = whole_number("end", values["end"]) if "end" in values else start + (wall or 0)
        allocation = (values.get(key, "") for key in ALLOCATION_KEYS)
        cores, nodes, gpus, node, all_nodes = _allocation(*allocation)
        return LoggedJob(
            job_id=job_id,
            array_index=0,
            submit_time=whole_number("ctime", values.get("ctime", values["start"])),
            start_time=start,
            end_time=end,
            wall_duration=end - start if wall is None else wall,
            cpu_duration=duration("cput", values.get(USED + "cput", "0")),
            processors=cores,
            node_count=nodes,
            memory_real=memory(values.get(USED + "mem", ""), unit=1),
            memory_virtual=memory(values.get(USED + "vmem", ""), unit=1),
            account=batch_account(
                values["user"], values.get("queue", ""), lacks_submit_times="ctime" not in values
            ),
            node=node,
            all_nodes=all_nodes,
            gpus=gpus,
        )

    def usual_columns(self, fields: Fields) -> Columns:
        fields.expect(WHOLE, "ctime", "start", "end")
        fields.expect(DURATION, "walltime", "cput")
        fields.expect(SIZE, "mem", "vmem")
        fields.decline(~fields.has("user") | fields.holds("job_id", "[]"))
        cores, nodes, gpus, node, all_nodes = fields.each_of(
            _allocation, *(GROUPS[k] for k in ALLOCATION_KEYS)
        )
        return filled(
            LoggedJob,
            job_id=fields.texts("job_id"),
            submit_time=fields.whole("ctime"),
            start_time=fields.whole("start"),
            end_time=fields.whole("end"),
            wall_duration=fields.durations("walltime"),
            cpu_duration=fields.durations("cput"),
            processors=cores,
            node_count=nodes,
            memory_real=fields.kilobytes("mem"),
            memory_virtual=fields.kilobytes("vmem"),
            account=objects(map(batch_account, fields["user"], fields["queue"])),
            node=node,
            all_nodes=all_nodes,
            gpus=gpus,
        )

    def is_whole(self, record: str) -> bool:
        whole_pairs = record if WHOLE_WALL_TIME.search(record) else record.rpartition(" ")[0]
        return _values(whole_pairs).keys() >= KEYS_READ

    def inner_starts(self, line: str) -> Iterator[int]:
        """Find further records, other than within quotes, where they are a user's text."""
        start = quotes = 0
        for found in INNER_START.finditer(line, 1) if line.count(";") > 3 else ():
            quotes += line.count('"', start, found.start()) + line.count("'", start, found.start())
            start = found.start()
            if quotes % 2 == 0:
                yield start


def _values(message: str) -> dict[str, str]:
    return {key: value.strip("\"'") for key, value in PAIR.findall(message) if key in GROUPS}


def _allocation(vnodes: str, hosts: str, nodes: str, gpus: str) -> tuple[int, int, int, str, str]:
    """Give a job's cores, nodes, GPUs, first node and all, from the texts of ALLOCATION_KEYS."""
    host_cores, host_count = _cores_and_hosts(hosts)
    asked_cores = asked_nodes = asked_gpus = 0
    for part in filter(None, nodes.split("+")):  # such as 2:ppn=8:gpus=1, or wn01:ppn=8
        count = part.partition(":")[0]
        times = int(count) if re.fullmatch(WHOLE, count) else 1
        asked_nodes += times
        asked_cores += times * (_total("ppn", part) or 1)
        asked_gpus += times * _total("gpus", part)
    return (
        _total("ncpus", vnodes) or host_cores or asked_cores or 1,
        host_count or asked_nodes,
        _total("ngpus", vnodes) or _total("ngpus", f":ngpus={gpus}") or asked_gpus,
        *first_and_all_nodes(entry.partition("/")[0] for entry in hosts.split("+")),
    )


def _total(resource: str, text: str) -> int:
    """Add up a resource in chunks such as (wn01:ncpus=8:ngpus=1)+(wn02:ncpus=8)."""
    return sum(map(int, re.findall(f":{resource}=({WHOLE})", text))) if text else 0


def _cores_and_hosts(exec_host: str) -> tuple[int, int]:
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
    return cores, len(hosts)
