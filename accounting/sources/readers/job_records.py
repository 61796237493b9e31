"""Job records of any other system: one JSON object a line, under APEL's field names."""

import re
from collections.abc import Iterable
from datetime import UTC
from math import ceil
from typing import Any

import numpy as np

from accounting.domain.attribution import LOCAL_SUBMIT_HOST
from accounting.domain.columns import Column, Columns, filled, objects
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
from accounting.domain.zones import FROM_END, times_in, times_up_to
from accounting.sources.readers import json_lines
from accounting.sources.readers.base import Reader, duration, memory, number, unreadable
from accounting.sources.readers.fields import ISO_TIME, NUMBER, Fields
from accounting.sources.readers.json_lines import required, text_at
from accounting.sources.readers.times import in_zone, moment_of

Record = dict[str, Any]

ARRAY_ELEMENT = re.compile(r"([0-9]+)\[([1-9][0-9]{0,8})\]")
UNNAMED_SUBMIT_HOST = "grid-batch"
LEAST_CORES = 0.001  # Kubernetes gives out no smaller share
SIZE = ("Processors", "NodeCount", "Gpus")
NODES = ("Node", "Nodes")
TIMES = ("EndTime", "StartTime")
OWNER = (
    *("SubmitHost", "GlobalUserName", "FQAN", "VOGroup", "VO", "VORole", "InfrastructureType"),
    *("LocalUserId", "Queue", "ServiceLevelType", "ServiceLevel"),
)
MEMBERS = (
    *("Site", "LocalJobId", "WallDuration", "CpuDuration", "MemoryReal", "MemoryVirtual"),
    *(*SIZE, *NODES, *TIMES, *OWNER),
)
EPOCH_TIME = r"[0-9]{1,11}+(?>\.[0-9]*+)?+"
TIME_FORMS = (ISO_TIME, rf"{ISO_TIME}(?>\.[0-9]{{1,9}}+)?+(?:Z|\+00:00)")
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
    usual_line = f"(?P<object>{json_lines.FLAT_OBJECT}),?+"

    def parse(self, record: str) -> LoggedJob | None:
        if not (line := _without_array(record)):
            return None
        values = json_lines.object_in(line)
        self._check_site(text_at(values, "Site"))
        job_id, index = _id_and_index(required(values, "LocalJobId"))
        end = moment_of("EndTime", required(values, "EndTime"))
        wall = _seconds("WallDuration", required(values, "WallDuration"))
        processors, share, node_count, gpus = _size(values)
        if start_text := text_at(values, "StartTime"):
            start = moment_of("StartTime", start_text)
            times = times_in(self.zone, start, start, end, wall)
        else:
            times = times_up_to(self.zone, end, wall)
        zone = "" if end.tzinfo else str(self.zone)
        identity = _identity(values, self.submit_host)
        node, all_nodes = _nodes(values)
        return LoggedJob(
            job_id=job_id,
            array_index=index,
            submit_time=times.submit_time,
            start_time=times.start_time,
            end_time=times.end_time,
            wall_duration=round(wall * share),
            cpu_duration=_seconds("CpuDuration", text_at(values, "CpuDuration") or "0"),
            processors=processors,
            node_count=node_count,
            memory_real=memory(str(values.get("memoryreal"))),
            memory_virtual=memory(str(values.get("memoryvirtual"))),
            account=_account(values, identity is None, zone, times.time_notes),
            node=node,
            all_nodes=all_nodes,
            gpus=gpus,
            identity=identity,
        )

    def usual_columns(self, fields: Fields) -> Columns:
        record = json_lines.flat_objects(fields["object"], MEMBERS)
        for site in set(record["Site"]):
            self._check_site(text_at({"site": site}, "Site"))
        record.expect("[!-~]++", "LocalJobId")
        record.expect(NUMBER, "WallDuration")
        record.expect(f"{NUMBER}|", "CpuDuration", "MemoryReal", "MemoryVirtual")
        wall, has_start = record.numbers("WallDuration").round(), record.has("StartTime")
        end, start, has_zone = self._usual_times(record)
        record["zone"] = ["" if has_zone else str(self.zone)] * len(end)
        record["notes"] = np.where(has_start | has_zone, "0", str(int(FROM_END))).tolist()
        record["submit_host"] = [self.submit_host] * len(end)
        account, identity = record.each_of(_usual_owner, "zone", "notes", "submit_host", *OWNER)
        processors, share, node_count, gpus = record.each_of(_usual_size, *SIZE)
        node, all_nodes = record.each_of(_usual_nodes, *NODES)
        job_ids, indexes = zip(*map(_id_and_index, record["LocalJobId"]), strict=True)
        start = np.where(has_start, start, end - wall)
        fields.decline(record.declined)
        return filled(
            LoggedJob,
            job_id=objects(job_ids),
            array_index=np.array(indexes),
            submit_time=start,
            start_time=start,
            end_time=end,
            wall_duration=(wall * share.astype(float)).round(),
            cpu_duration=record.numbers("CpuDuration").round(),
            processors=processors,
            node_count=node_count,
            memory_real=record.numbers("MemoryReal").round(),
            memory_virtual=record.numbers("MemoryVirtual").round(),
            account=account,
            node=node,
            all_nodes=all_nodes,
            gpus=gpus,
            identity=identity,
        )

    def _usual_times(self, record: Fields) -> tuple[Column, Column, bool]:
        """Give the ends, the starts and whether they have a zone. The first end sets the form."""
        ends = record["EndTime"]
        record["StartTime"] = [
            start or end for start, end in zip(record["StartTime"], ends, strict=True)
        ]
        form = next((form for form in TIME_FORMS if re.fullmatch(form, ends[0])), EPOCH_TIME)
        record.expect(form, *TIMES)
        if form == EPOCH_TIME:
            for name in TIMES:
                record[name] = [text.partition(".")[0] for text in record[name]]
            return record.whole("EndTime"), record.whole("StartTime"), True
        has_zone, times = form != ISO_TIME, []
        for name in TIMES:
            texts = [text or ends[0] for text in record[name]]
            seconds, is_unsure = in_zone(
                [text[:19] for text in texts], UTC if has_zone else self.zone
            )
            record.decline(is_unsure)
            times.append(seconds)
        return times[0], times[1], has_zone

    def _check_site(self, site: str) -> None:
        if site and self.site_names and site.lower() not in map(str.lower, self.site_names):
            raise Malformed(
                f"Site is {site[:40]!r}, which is neither {self.site_names[0]} nor a former name "
                "of it. Read the record with a source of that site."
            )

    def is_whole(self, record: str) -> bool:
        line = _without_array(record)
        return json_lines.is_object(line) if line else record.strip() == "]"

    def inner_starts(self, line: str) -> Iterable[int]:
        return json_lines.inner_starts(line)


def _id_and_index(job_id: str) -> tuple[str, int]:
    element = ARRAY_ELEMENT.fullmatch(job_id)
    return (element[1], int(element[2])) if element else (job_id, 0)


def _without_array(line: str) -> str:
    """Strip the brackets and commas of an array with one object a line, as the export is."""
    return line.strip().removeprefix("[").removesuffix("]").strip(", ")


def _seconds(name: str, text: str) -> int:
    if text.startswith("-"):
        raise unreadable(name, text, "a number of seconds")
    return duration(name, text)


def _size(values: Record) -> tuple[int, float, int, int]:
    """Give whole processors, the share of them that the job had, its nodes and its GPUs.

    1.5 cores are 0.75 of 2.
    """
    cores = _amount(values, "Processors") or 1
    if cores < LEAST_CORES:
        raise Malformed(f"Processors is {cores:g}, which is less than {LEAST_CORES}.")
    share = cores / ceil(cores)
    # GPU-hours are GPUs times the wall time, which must not shrink with the share.
    gpus = round(ceil(_amount(values, "Gpus")) / share)
    return ceil(cores), share, ceil(_amount(values, "NodeCount")), gpus


def _nodes(values: Record) -> tuple[str, str]:
    first, all_nodes = read_host_list(text_at(values, "Nodes"))
    return node_of(text_at(values, "Node")) or first, all_nodes


def _amount(values: Record, name: str) -> float:
    text = text_at(values, name) or "0"
    if (amount := number(name, text)) < 0:
        raise unreadable(name, text, "a count")
    return amount


def _identity(values: Record, submit_host: str) -> OwnIdentity | None:
    host, dn, fqan = (
        text_at(values, "SubmitHost") or submit_host,
        text_at(values, "GlobalUserName"),
        _fqan(values),
    )
    kind = text_at(values, "InfrastructureType").lower()
    if kind not in ("", *Infrastructure):
        raise unreadable("InfrastructureType", kind, "grid or local")
    seems_grid = host != LOCAL_SUBMIT_HOST and bool(host or dn or fqan)
    is_grid = kind == Infrastructure.GRID if kind else seems_grid
    return own_identity(host or UNNAMED_SUBMIT_HOST, dn, fqan) if is_grid else None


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


def _usual_owner(
    zone: str, notes: str, submit_host: str, *texts: str
) -> tuple[BatchAccount, OwnIdentity | None]:
    values = _named(OWNER, texts)
    identity = _identity(values, submit_host)
    return _account(values, identity is None, zone, int(notes)), identity


def _usual_size(*texts: str) -> tuple[int, float, int, int]:
    return _size(_named(SIZE, texts))


def _usual_nodes(*texts: str) -> tuple[str, str]:
    return _nodes(_named(NODES, texts))


def _named(names: Iterable[str], texts: Iterable[str]) -> Record:
    return dict(zip(map(str.lower, names), texts, strict=True))
