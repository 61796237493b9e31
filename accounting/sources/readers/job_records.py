"""Job records of any other system: one JSON object a line, under APEL's field names."""

import re
from collections.abc import Iterable
from math import ceil
from typing import Any

from accounting.domain.attribution import LOCAL_SUBMIT_HOST
from accounting.domain.entries import (
    BatchAccount,
    LoggedJob,
    Malformed,
    OwnIdentity,
    batch_account,
    node_of,
    own_identity,
)
from accounting.domain.nodes import read_host_list
from accounting.domain.records import BENCHMARK_SPELLINGS, BenchmarkType, Infrastructure
from accounting.domain.zones import times_in, times_up_to
from accounting.sources.readers import json_lines
from accounting.sources.readers.base import Reader, duration, memory, number, unreadable
from accounting.sources.readers.json_lines import required, text_at
from accounting.sources.readers.times import moment_of

Record = dict[str, Any]

ARRAY_ELEMENT = re.compile(r"([0-9]+)\[([1-9][0-9]{0,8})\]")
UNNAMED_SUBMIT_HOST = "grid-batch"
LEAST_CORES = 0.001  # Kubernetes gives out no smaller share
LOOKALIKES = {
    r"\[.*\}, ?\{": "a JSON array on one line",
    r'(?:\[\s*)?\{\n\s*"': "JSON with each object on several lines",
    r"APEL-individual-job-message": "a message for APEL",
    r'(?:"?\w+"?[,;\t])*"?LocalJobId"?[,;\t]': "a CSV table",
}


class JobRecordReader(Reader):
    signature = re.compile(r'(?i:[\[\s]*\{.*"(?:LocalJobId|EndTime|WallDuration)" *:)')
    advice = "Give it one JSON object a line, with LocalJobId, EndTime and WallDuration."
    lookalikes = LOOKALIKES

    def parse(self, record: str) -> LoggedJob | None:
        if not (line := _without_array(record)):
            return None
        values = json_lines.object_in(line)
        self._check_site(text_at(values, "Site"))
        job_id, index = required(values, "LocalJobId"), 0
        if element := ARRAY_ELEMENT.fullmatch(job_id):
            job_id, index = element[1], int(element[2])
        end = moment_of("EndTime", required(values, "EndTime"))
        wall = _seconds("WallDuration", required(values, "WallDuration"))
        processors, share = _processors_and_share(values)
        if start_text := text_at(values, "StartTime"):
            start = moment_of("StartTime", start_text)
            times = times_in(self.zone, start, start, end, wall)
        else:
            times = times_up_to(self.zone, end, wall)
        zone = "" if end.tzinfo else str(self.zone)
        identity = self._identity(values)
        first_node, all_nodes = read_host_list(text_at(values, "Nodes"))
        return LoggedJob(
            job_id=job_id,
            array_index=index,
            submit_time=times.submit_time,
            start_time=times.start_time,
            end_time=times.end_time,
            wall_duration=round(wall * share),
            cpu_duration=_seconds("CpuDuration", text_at(values, "CpuDuration") or "0"),
            processors=processors,
            node_count=ceil(_amount(values, "NodeCount")),
            memory_real=memory(str(values.get("memoryreal"))),
            memory_virtual=memory(str(values.get("memoryvirtual"))),
            account=_account(values, identity is None, zone, times.time_notes),
            node=node_of(text_at(values, "Node")) or first_node,
            all_nodes=all_nodes,
            # GPU-hours are GPUs times the wall time, which must not shrink with the share.
            gpus=round(ceil(_amount(values, "Gpus")) / share),
            identity=identity,
        )

    def _check_site(self, site: str) -> None:
        if site and self.site_names and site.lower() not in map(str.lower, self.site_names):
            raise Malformed(
                f"Site is {site[:40]!r}, which is neither {self.site_names[0]} nor a former name "
                "of it. Read the record with a source of that site."
            )

    def _identity(self, values: Record) -> OwnIdentity | None:
        host, dn, fqan = (
            text_at(values, "SubmitHost") or self.submit_host,
            text_at(values, "GlobalUserName"),
            _fqan(values),
        )
        kind = text_at(values, "InfrastructureType").lower()
        if kind not in ("", *Infrastructure):
            raise unreadable("InfrastructureType", kind, "grid or local")
        seems_grid = host != LOCAL_SUBMIT_HOST and bool(host or dn or fqan)
        is_grid = kind == Infrastructure.GRID if kind else seems_grid
        return own_identity(host or UNNAMED_SUBMIT_HOST, dn, fqan) if is_grid else None

    def is_whole(self, record: str) -> bool:
        line = _without_array(record)
        return json_lines.is_object(line) if line else record.strip() == "]"

    def inner_starts(self, line: str) -> Iterable[int]:
        return json_lines.inner_starts(line)


def _without_array(line: str) -> str:
    """Strip the brackets and commas of an array with one object a line, as the export is."""
    return line.strip().removeprefix("[").removesuffix("]").strip(", ")


def _seconds(name: str, text: str) -> int:
    if text.startswith("-"):
        raise unreadable(name, text, "a number of seconds")
    return duration(name, text)


def _processors_and_share(values: Record) -> tuple[int, float]:
    """Give whole processors, and the share of them that the job had: 1.5 cores are 0.75 of 2."""
    cores = _amount(values, "Processors") or 1
    if cores < LEAST_CORES:
        raise Malformed(f"Processors is {cores:g}, which is less than {LEAST_CORES}.")
    return ceil(cores), cores / ceil(cores)


def _amount(values: Record, name: str) -> float:
    text = text_at(values, name) or "0"
    if (amount := number(name, text)) < 0:
        raise unreadable(name, text, "a count")
    return amount


def _fqan(values: Record) -> str:
    if fqan := text_at(values, "FQAN"):
        return fqan
    if not (group := text_at(values, "VOGroup") or text_at(values, "VO")):
        return ""
    role = text_at(values, "VORole").removeprefix("Role=")
    return f"/{group.lstrip('/')}{role and f'/Role={role}'}"


def _account(values: Record, is_local: bool, time_zone: str, time_notes: int) -> BatchAccount:
    kind, level = text_at(values, "ServiceLevelType"), text_at(values, "ServiceLevel")
    if level and kind.lower() not in BENCHMARK_SPELLINGS:
        raise Malformed(f"A ServiceLevel needs a ServiceLevelType of {', '.join(BenchmarkType)}.")
    power = number("ServiceLevel", level or "0")
    user = text_at(values, "LocalUserId") or (text_at(values, "GlobalUserName") if is_local else "")
    return batch_account(
        user,
        text_at(values, "Queue"),
        charged_group=_fqan(values) if is_local else "",
        time_zone=time_zone,
        benchmark_type=BENCHMARK_SPELLINGS[kind.lower()] if power else "",
        benchmark_level=power,
        time_notes=time_notes,
        lacks_submit_times=True,
    )
