"""One reported summary, from the text of its fields under APEL's names."""

import re
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from hashlib import blake2b
from typing import NamedTuple

from accounting.domain.attribution import machine_of
from accounting.domain.records import BenchmarkType, Infrastructure, ServiceLevel
from portal.core.text import printable

REQUIRED = ("Site", "Month", "Year", "WallDuration", "CpuDuration", "NumberOfJobs")
_NAMES = ("GlobalUserName", "VO", "VOGroup", "VORole", "SubmitHost")
# With the site, the month and the benchmark, these tell one summary from another at APEL.
KEY = (*_NAMES, "InfrastructureType", "NodeCount", "Processors")
_WORK = ("ServiceLevelType", "ServiceLevel", "NormalisedWallDuration")
_UNUSED = (
    *("EarliestEndTime", "LatestEndTime", "NormalisedCpuDuration"),
    *("InfrastructureDescription", "SubmitHostType", "UpdateTime"),
)
_FIELDS = {name.lower(): name for name in (*REQUIRED, *KEY, *_WORK, *_UNUSED)} | {
    "infrastructure": "InfrastructureType",
    "normalizedwallduration": "NormalisedWallDuration",
}
# In the order in which APEL's server prefers them, when a record gives several.
_BENCHMARKS = {kind.lower(): kind for kind in reversed(BenchmarkType)}
_NO_VALUE = ("", "none", "null", "\\n")
_WHOLE = re.compile(r"([0-9]{1,20})(\.00?)?")
_DECIMAL = re.compile(r"[0-9]{1,20}(\.[0-9]{0,20})?([eE][+-]?[0-9]{1,2})?")

MAX_TEXT = 255
MAX_SECONDS = 10**13  # over three million cores for a month
MAX_COUNT = 10**9
MAX_LEVEL = 10**6


class BadField(ValueError):
    """Its text is a sentence that names the field, the value and the cause."""


class Reported(NamedTuple):
    site: str
    key: str  # a digest, so that the user's DN need not be kept
    month: date
    ce: str
    submit_host: str
    vo: str
    infrastructure: str
    processors: int
    benchmark_type: str  # what `work` is in
    benchmark: str
    jobs: int
    wall_seconds: int
    core_seconds: int
    cpu_seconds: int
    work: float


def field_named(text: str) -> str | None:
    """APEL's spelling of a name that may have any letter case, spaces and underscores."""
    return _FIELDS.get(text.lower()) or _FIELDS.get(re.sub(r"[\s_]", "", text.lower()))


def summary_of(given: Mapping[str, str]) -> Reported:
    fields = {name: text for name, text in given.items() if text.lower() not in _NO_VALUE}
    if missing := [name for name in REQUIRED if name not in fields]:
        raise BadField(f"The summary has no {' and no '.join(missing)}.")
    if long := [name for name, text in fields.items() if len(text) > MAX_TEXT]:
        raise BadField(f"{long[0]} is longer than {MAX_TEXT} characters.")
    infrastructure = fields.get("InfrastructureType", "").lower()
    if infrastructure not in ("", *Infrastructure):
        raise BadField(f"The infrastructure is {infrastructure!r}, not grid or local.")
    month = date(_whole(fields, "Year", 2000, 2100), _whole(fields, "Month", 1, 12), 1)
    nodes, processors = (_whole(fields, name, 0, MAX_COUNT) for name in ("NodeCount", "Processors"))
    wall, cores = _whole(fields, "WallDuration", 0, MAX_SECONDS), processors or 1
    if wall * cores > MAX_SECONDS:
        raise BadField(f"WallDuration times Processors is over {MAX_SECONDS:,} seconds.")
    benchmark, normalised_wall = _work(fields, wall)
    names = [fields.get(name, "").lower() for name in _NAMES]
    key = repr((month.isoformat(), names, infrastructure, nodes, processors, benchmark))
    submit_host = printable(fields.get("SubmitHost", ""))
    return Reported(
        site=fields["Site"],
        key=blake2b(key.encode(), digest_size=16).hexdigest(),
        month=month,
        ce=machine_of(submit_host),
        submit_host=submit_host,
        vo=printable(fields.get("VO", "")),
        infrastructure=infrastructure or Infrastructure.GRID.value,
        processors=cores,
        benchmark_type=normalised_wall.type.value if normalised_wall else "",
        benchmark=benchmark,
        jobs=_whole(fields, "NumberOfJobs", 0, MAX_COUNT),
        wall_seconds=wall,
        core_seconds=wall * cores,
        cpu_seconds=_whole(fields, "CpuDuration", 0, MAX_SECONDS),
        work=float(normalised_wall.level * cores) if normalised_wall else 0.0,
    )


def _work(fields: Mapping[str, str], wall: int) -> tuple[str, ServiceLevel | None]:
    """The benchmark's name, and the wall time multiplied by its level."""
    if "ServiceLevel" in fields:
        level = _rated(fields, "ServiceLevel", fields.get("ServiceLevelType", ""), MAX_LEVEL)
        if not (level and level.level):
            return "", None
        kind, power = level.normalised()
        name = f"{level.type} {round(level.level, 3).normalize():f}"
        return name, ServiceLevel(kind, power * wall)
    if "NormalisedWallDuration" in fields:
        # Version 0.3 names no benchmark, and the server takes it for HEPSPEC.
        default = fields.get("ServiceLevelType", BenchmarkType.HEPSPEC)
        if work := _rated(fields, "NormalisedWallDuration", default, MAX_SECONDS * MAX_LEVEL):
            return work.type.value, work.normalised()
    return "", None


def _rated(fields: Mapping[str, str], name: str, kind: str, most: int) -> ServiceLevel | None:
    """Read "12.5" as of this kind of benchmark, or version 0.4's "{HEPscore23: 12.5}"."""
    text = fields[name]
    figures = {kind.lower(): text}
    if text.startswith("{") and text.endswith("}"):
        pairs = (pair.partition(":") for pair in text[1:-1].split(","))
        figures = {key.strip(" '\"").lower(): figure.strip() for key, _, figure in pairs}
    for spelling, benchmark in _BENCHMARKS.items():
        if (figure := figures.get(spelling)) is not None:
            if not _DECIMAL.fullmatch(figure) or Decimal(figure) > most:
                raise BadField(f"{name} is {text!r}, not a number such as 12.5, up to {most:,}.")
            return ServiceLevel(benchmark, Decimal(figure))
    if "custom" in figures:  # APEL accepts it, and it is worth no known work
        return None
    raise BadField(
        f"The benchmark of {name} is {', '.join(figures) or 'not named'}, "
        f"but must be one of {', '.join(BenchmarkType)}."
    )


def _whole(fields: Mapping[str, str], name: str, least: int, most: int) -> int:
    found = _WHOLE.fullmatch(text := fields.get(name, "0"))
    if not found or not least <= (number := int(found[1])) <= most:
        raise BadField(
            f"{name} is {text!r}, not a whole number from {least} to {most} in plain digits."
        )
    return number
