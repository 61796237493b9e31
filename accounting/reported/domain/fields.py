"""One reported summary, from the text of its fields under APEL's names."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from accounting.domain.attribution import machine_of
from accounting.domain.periods import EPOCH
from accounting.domain.records import BenchmarkType, Infrastructure, ServiceLevel
from accounting.reported.domain.keys import Key
from accounting.reported.domain.text import BadLine, shown

REQUIRED = ("Site", "Month", "Year", "WallDuration", "CpuDuration", "NumberOfJobs")
_NAMES = ("GlobalUserName", "VO", "VOGroup", "VORole", "SubmitHost")
TEXT_KEY = (*_NAMES, "InfrastructureType", "ServiceLevelType")
# With the site and the month, these tell one summary from another at APEL.
KEY = (*TEXT_KEY, "ServiceLevel", "NodeCount", "Processors")
_STORED_TEXT = ("Site", "VO", "SubmitHost", "ServiceLevelType")
_UNUSED = (
    *("EarliestEndTime", "LatestEndTime", "NormalisedCpuDuration"),
    *("InfrastructureDescription", "SubmitHostType", "UpdateTime"),
)
_FIELDS = {name.lower(): name for name in (*REQUIRED, *KEY, "NormalisedWallDuration", *_UNUSED)} | {
    "infrastructure": "InfrastructureType",
    "normalizedwallduration": "NormalisedWallDuration",
}
# In the order in which APEL's server prefers them, when a record gives several.
_BENCHMARKS = {kind.lower(): kind for kind in reversed(BenchmarkType)}
_NO_VALUE = ("", "none", "null", "\\n")

MAX_TEXT = 255
MAX_SECONDS = 10**13  # over three million cores for a month
# The most that APEL's columns hold.
MAX_COUNT = 2**31 - 1
MAX_LEVEL = 10**7


class _BadField(ValueError):
    """Its text is a sentence that names the field, the value and the cause."""


class Reported(NamedTuple):
    site: str
    former_key: str
    key: str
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

    def plus(self, other: "Reported") -> "Reported":
        amounts = ("jobs", "wall_seconds", "core_seconds", "cpu_seconds", "work")
        sums = {name: getattr(self, name) + getattr(other, name) for name in amounts}
        return self._replace(**sums)


class _Rating(NamedTuple):
    kind: str  # as it was given
    level: Decimal
    name: str
    normalised_wall: ServiceLevel | None = None  # the wall time multiplied by the level


def field_named(text: str) -> str | None:
    """APEL's spelling of a name that may have any letter case, spaces and underscores."""
    return _FIELDS.get(text.lower()) or _FIELDS.get("".join(text.lower().split()).replace("_", ""))


def summary_at(line: int, given: Mapping[str, str]) -> Reported:
    try:
        return _summary(given)
    except _BadField as fault:
        raise BadLine(line, str(fault)) from None


def _summary(given: Mapping[str, str]) -> Reported:
    fields = {name: text for name, text in given.items() if text.lower() not in _NO_VALUE}
    if missing := [name for name in REQUIRED if name not in fields]:
        raise _BadField(f"The summary has no {' and no '.join(missing)}.")
    if long := [name for name in _STORED_TEXT if len(fields.get(name, "")) > MAX_TEXT]:
        raise _BadField(f"{long[0]} is longer than {MAX_TEXT} characters.")
    key = Key(
        date(_whole(fields, "Year", EPOCH.year, 2100), _whole(fields, "Month", 1, 12), 1),
        [fields.get(name, "") for name in _NAMES],
        fields.get("InfrastructureType", ""),
        nodes=_whole(fields, "NodeCount", -MAX_COUNT, MAX_COUNT),
        processors=_whole(fields, "Processors", -MAX_COUNT, MAX_COUNT),
    )
    wall, cores = _whole(fields, "WallDuration", 0, MAX_SECONDS), max(key.processors, 1)
    if wall * cores > MAX_SECONDS:
        raise _BadField(f"WallDuration times Processors is over {MAX_SECONDS:,} seconds.")
    kind, level, benchmark, normalised_wall = _rating(fields, wall)
    was_rated = normalised_wall and (level or "ServiceLevel" not in fields)
    submit_host = shown(fields.get("SubmitHost", ""))
    is_local = key.infrastructure.lower() == Infrastructure.LOCAL
    return Reported(
        site=shown(fields["Site"]),
        former_key=key.former_digest(benchmark if was_rated else ""),
        key=key.digest(kind, level),
        month=key.month,
        ce=machine_of(submit_host),
        submit_host=submit_host,
        vo=shown(fields.get("VO", "")),
        infrastructure=(Infrastructure.LOCAL if is_local else Infrastructure.GRID).value,
        processors=cores,
        benchmark_type=normalised_wall.type.value if normalised_wall else "",
        benchmark=benchmark,
        jobs=_whole(fields, "NumberOfJobs", 0, MAX_COUNT),
        wall_seconds=wall,
        core_seconds=wall * cores,
        cpu_seconds=_whole(fields, "CpuDuration", 0, MAX_SECONDS),
        work=float(normalised_wall.level * cores) if normalised_wall else 0.0,
    )


def _rating(fields: Mapping[str, str], wall: int) -> _Rating:
    """APEL takes any type of benchmark. One that the portal does not know is worth no work."""
    kind, level = _figure(fields, "ServiceLevel", -MAX_LEVEL, MAX_LEVEL)
    if not level and "NormalisedWallDuration" in fields:
        return _normalised_rating(fields)
    if level <= 0:
        return _Rating(kind, level, "")
    known = _BENCHMARKS.get(kind.lower())
    name = f"{known or shown(kind) or None} {round(level, 3).normalize():f}"
    work = ServiceLevel(known, level * wall).normalised() if known else None
    return _Rating(kind, level, name, work)


def _normalised_rating(fields: Mapping[str, str]) -> _Rating:
    kind, seconds = _figure(fields, "NormalisedWallDuration", 0, MAX_SECONDS * MAX_LEVEL)
    # Version 0.3 names no benchmark, and is in HEPSPEC.
    if not (known := _BENCHMARKS.get(kind.lower()) if kind else BenchmarkType.HEPSPEC):
        return _Rating(kind, Decimal(), shown(kind))
    work = ServiceLevel(known, seconds).normalised()
    if ":" not in fields["NormalisedWallDuration"]:  # APEL's tables have converted Si2k already
        work = work._replace(level=seconds)
    return _Rating(kind, Decimal(), known.value, work)


def _figure(fields: Mapping[str, str], name: str, least: int, most: int) -> tuple[str, Decimal]:
    """Read "12.5" as of the summary's benchmark, or version 0.4's "{HEPscore23: 12.5}"."""
    kind, figure = fields.get("ServiceLevelType", ""), fields.get(name, "0")
    if ":" in figure:
        pairs = (pair.partition(":") for pair in figure.strip("{}").split(","))
        figures = {key.strip().strip("'\"").lower(): value for key, _, value in pairs}
        kind = next((each for each in _BENCHMARKS if each in figures), next(iter(figures)))
        figure = figures[kind]
    with suppress(InvalidOperation):
        if least <= (number := Decimal(figure)) <= most:
            return kind, number
    raise _BadField(f"{name} is {fields[name][:80]!r}, not a number such as 12.5, up to {most:,}.")


def _whole(fields: Mapping[str, str], name: str, least: int, most: int) -> int:
    text = fields.get(name, "0")
    if (number := _integer(text)) is not None and least <= number <= most:
        return number
    raise _BadField(
        f"{name} is {text[:80]!r}, not a whole number from {max(least, 0)} to {most} "
        "in plain digits."
    )


def _integer(text: str) -> int | None:
    whole, _, fraction = text.partition(".")
    try:
        return int(whole) if fraction in ("", "0", "00") else None  # "1.000" may be a thousand
    except ValueError:
        return None
