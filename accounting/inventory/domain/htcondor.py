"""The output of `condor_status -long`: an ad for each slot, with an empty line after it."""

import re
from collections.abc import Iterator

from accounting.domain.inventory import Node
from accounting.inventory.domain.records import (
    MAX_CORES,
    MAX_MEGABYTES,
    Lines,
    Record,
    checked_name,
    label,
    stray,
)
from accounting.sources.readers import job_ads
from accounting.sources.readers.classads import defined, text_of
from accounting.sources.readers.fields import NUMBER
from accounting.sources.shipper.script import MACHINE_ATTRIBUTES
from portal.core.errors import Refusal

COMMAND = "condor_status -long"
FIRST_LINE = re.compile(r"([\w.]+) +=")
WANTED = frozenset(map(str.lower, MACHINE_ATTRIBUTES))
LITERAL = re.compile(rf"{NUMBER}(?:[eE][-+]?[0-9]{{1,2}})?")
VERSION = re.compile(r"\d+(\.\d+)+")


def read(lines: Lines, now: int) -> Iterator[tuple[int, Node]]:
    for ad in _ads(lines):
        if text_of(ad.get("mytype", '"Machine"')).lower() == "machine" and not _is_of_a_vm(ad):
            with ad.faults_placed():
                yield ad.line, _node(ad, now)


def _ads(lines: Lines) -> Iterator[Record]:
    ad = None
    for number, text in lines:
        if not text:
            if ad is not None:
                yield ad
            ad = None
            continue
        if not (found := FIRST_LINE.match(text)):
            raise stray(number, text, COMMAND)
        if ad is None:
            ad = Record(number)
        if (name := found[1].lower()) in WANTED and (value := defined(text[found.end() :])):
            if name in ad:
                raise Refusal(f"line {number}: {found[1]} is there twice. End each ad with a gap.")
            ad[name] = value
    if ad is not None:
        yield ad


def _is_of_a_vm(ad: Record) -> bool:
    """Whether a scheduler has booted the machine. It is then declared with its cloud."""
    return "cs_host_id" in ad or ("group_name" in ad and "cloud_name" in ad)


def _node(ad: Record, now: int) -> Node:
    factor = ad.get("apelscaling", "0")
    is_known = LITERAL.fullmatch(factor) is not None
    advertised = job_ads.account("", factor if is_known else "", ad.get("apelspecs", ""))
    version = VERSION.search(ad.get("condorversion", ""))
    return Node(
        name=checked_name(text_of(ad.required("Machine")).lower()),
        cores=ad.amount("TotalCpus", MAX_CORES),
        seen_at=now,
        memory_mb=ad.amount("TotalMemory", MAX_MEGABYTES) if "totalmemory" in ad else 0,
        has_gpus="totalgpus" in ad and ad.amount("TotalGPUs", MAX_CORES) > 0,
        os=label(text_of(ad.get("opsysandver", ""))),
        version=label(version[0] if version else ""),
        factor=advertised.host_factor if is_known else None,
        benchmark_type=advertised.benchmark_type,
        benchmark_level=advertised.benchmark_level,
    )
