"""The output of `scontrol show nodes` and `scontrol show partitions`, with or without -o."""

import re
from collections.abc import Iterator

from accounting.domain.entries import Malformed
from accounting.domain.inventory import Node, Partition
from accounting.inventory.domain.records import (
    MAX_CORES,
    MAX_MEGABYTES,
    Lines,
    Record,
    checked_name,
    label,
    stray,
)
from accounting.sources.readers.base import duration

COMMAND = "scontrol"
FIRST_LINE = re.compile(r"(NodeName|PartitionName)=", re.IGNORECASE)
FIELD = re.compile(r"(?:^|(?<=\s))(\w++)=")
# Operators write these, so they may hold anything. Slurm prints them after all that is read.
FREE_TEXT = ("reason", "comment", "extra")
NO_LIMIT = ("UNLIMITED", "INFINITE")
POWERED_DOWN = {"POWERED_DOWN", "POWER"}  # the second before Slurm 21.08
MAX_MINUTES = 10**8


def read(lines: Lines, now: int) -> Iterator[tuple[int, Node | Partition]]:
    for record in _records(lines):
        with record.faults_placed():
            if "nodename" not in record:
                yield record.line, _partition(record)
            elif _is_there(record):
                yield record.line, _node(record, now)


def _records(lines: Lines) -> Iterator[Record]:
    record, is_in_free_text, may_go_on = None, False, False
    for number, text in lines:
        if FIRST_LINE.match(text):
            if record is not None:
                yield record
            # With -o, all of a record is on this line.
            record, is_in_free_text, may_go_on = Record(number), False, " State=" not in text
        elif not text:
            continue
        elif record is None or not (may_go_on and (is_in_free_text or FIELD.match(text))):
            raise stray(number, text, COMMAND)
        _, *parts = FIELD.split(text)
        for name, value in zip(map(str.lower, parts[::2]), parts[1::2], strict=True):
            if is_in_free_text := is_in_free_text or name in FREE_TEXT:
                break
            if name in ("nodename", "partitionname") and record:
                raise stray(number, text, COMMAND)  # two records have run together
            record.setdefault(name, value.strip())
    if record is not None:
        yield record


def _is_there(record: Record) -> bool:
    """A node that is down or drained will come back. One that is only planned does not exist."""
    state = set(re.findall(r"[A-Z_]+", record.required("State").upper()))
    return not ("FUTURE" in state or ("CLOUD" in state and state & POWERED_DOWN))


def _node(record: Record, now: int) -> Node:
    partitions = record.get("partitions", "").split(",")
    kernel_and_release = _known(record.get("os", "")).split()[:2]
    return Node(
        name=checked_name(record.required("NodeName")),
        cores=record.amount("CPUEfctv" if "cpuefctv" in record else "CPUTot", MAX_CORES),
        seen_at=now,
        memory_mb=record.amount("RealMemory", MAX_MEGABYTES) if "realmemory" in record else 0,
        has_gpus=any(gres.partition(":")[0] == "gpu" for gres in record.get("gres", "").split(",")),
        os=label(" ".join(kernel_and_release)),
        version=label(_known(record.get("version", ""))),
        partitions=tuple(checked_name(name) for name in partitions if _known(name)),
    )


def _partition(record: Record) -> Partition:
    longest = record.required("MaxTime")
    minutes = 0 if longest.upper() in NO_LIMIT else duration("MaxTime", longest) / 60
    if minutes > MAX_MINUTES:
        raise Malformed(f"MaxTime is over {MAX_MINUTES:,} minutes.")
    memory = record.get("maxmempercpu") or record.get("maxmempernode", "")
    per_core = None
    if memory.upper() in NO_LIMIT:
        per_core = 0
    elif "maxmempercpu" in record:
        per_core = record.amount("MaxMemPerCPU", MAX_MEGABYTES)
    return Partition(checked_name(record.required("PartitionName")), round(minutes, 2), per_core)


def _known(value: str) -> str:
    return "" if value in ("(null)", "N/A") else value
