"""What a resource would say if it followed the farm. Whatever the farm does not tell stays."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple, TypeVar

from accounting.domain.attribution import HTCONDOR, BenchmarkPeriod, machine_of
from accounting.domain.inventory import Farm, Node, Partition, capacity_of
from crr.domain import values
from crr.domain.entries import Entry, Json, ResourceEntry
from crr.domain.writing import write_share
from portal.console.domain.endpoints import endpoint_and_flavour
from portal.console.domain.suggestions import Suggestion
from portal.core.errors import Refusal
from portal.core.text import counted

# By the format of a log source. ARC and job records do not say which batch system they are of.
JOBMANAGERS = {HTCONDOR: "condor", "slurm": "slurm", "lsf": "lsf", "pbs": "pbs", "sge": "sge"}
KERNEL = "Linux "  # Slurm knows only this of a node's operating system
GPU = "GPU"
MB_PER_GB = 1024
NODES_NAMED = 20

Value = TypeVar("Value")


class GridWork(NamedTuple):
    """Says that grid jobs of this VO came through this CE to this queue."""

    vo: str
    queue: str
    submit_host: str


@dataclass(frozen=True)
class Evidence:
    systems: Sequence[str]  # the formats of the resource's log sources
    farms: Sequence[Farm]  # one for each of its clusters
    work: Sequence[GridWork]
    benchmarks: Sequence[BenchmarkPeriod]
    today: date


class Advice(NamedTuple):
    suggestions: list[Suggestion]
    notes: list[str]  # on what is not proposed, and why


def propose(resource: ResourceEntry, evidence: Evidence) -> Advice:
    proposer = _Proposer(resource, evidence)
    suggestions = [*proposer.keys(), *proposer.vos(), *proposer.shares(), *proposer.access_points()]
    return Advice(suggestions, [f"{resource.name}: {note}" for note in proposer.notes])


def ces_of(resource: ResourceEntry) -> set[str]:
    points = resource.access_points
    return {machine_of(url) for point in points for url in point.attributes["endpoint_urls"]}


class _Proposer:
    def __init__(self, resource: ResourceEntry, evidence: Evidence) -> None:
        self.resource, self.evidence = resource, evidence
        self.nodes = [node for farm in evidence.farms for node in farm.nodes]
        self.notes: list[str] = []

    def keys(self) -> Iterator[Suggestion]:
        told = self._software() | (self._hardware() if self.nodes else {})
        return self._differences(self.resource, told)

    def vos(self) -> Iterator[Suggestion]:
        served = self.resource.vos.union(*(share.vos for share in self.resource.shares))
        ran = values.distinct(sorted({work.vo for work in self.evidence.work}), str.casefold)
        for vo in ran:
            if vo.casefold() not in served and self._fits("VO", vo, _one_vo):
                yield Suggestion(self.resource.name, None, vo, "assigned_vos")

    def shares(self) -> Iterator[Suggestion]:
        partitions = {each.name: each for farm in self.evidence.farms for each in farm.partitions}
        told = {name: _limits(partition) for name, partition in partitions.items()}
        if not partitions:
            queues = sorted({work.queue for work in self.evidence.work})
            told = {queue: {} for queue in queues if self._fits("queue", queue, values.name)}
        typed = {share.name: share for share in self.resource.shares}
        for name, limits in told.items():
            if name in typed:
                yield from self._differences(typed[name], limits, "shares")
            else:
                new = {"type": "queue"} | {key: limit for key, limit in limits.items() if limit}
                yield self._part("shares", name, None, new)
        for share in typed.values() if partitions else ():
            if share.name not in partitions and not self._is_named_by_a_point(share):
                yield self._part("shares", share.name, write_share(share) or share.name, None)

    def access_points(self) -> Iterator[Suggestion]:
        known, names = ces_of(self.resource), {point.name for point in self.resource.access_points}
        for submit_host in sorted({work.submit_host for work in self.evidence.work}):
            name = ce = machine_of(submit_host)
            endpoint, flavour = endpoint_and_flavour(submit_host)
            if ce in known or not self._fits("CE", ce and endpoint, _one_endpoint):
                continue
            known.add(ce)
            while name in names:
                name += "-2"
            names.add(name)
            if self._fits("CE", name, values.name):
                new = {"endpoint_urls": [endpoint]} | ({"flavour": flavour} if flavour else {})
                yield self._part("access_points", name, None, new)

    def _software(self) -> Json:
        typed, farms = self.resource.attributes, self.evidence.farms
        systems = [farm.system for farm in farms] or self.evidence.systems
        told: Json = {"type": "batch"} if farms or (systems and not typed["type"]) else {}
        manager = _most_common(map(JOBMANAGERS.get, systems))
        # A site's own spelling, such as HTCondor or Torque, says more than a log's format.
        may_replace = farms or not typed["jobmanager"]
        if manager and may_replace and manager not in typed["jobmanager"].lower():
            told["jobmanager"] = manager
        if version := _most_common(node.version for node in self.nodes):
            told["jobmanager_version"] = version
        system = _most_common(node.os for node in self.nodes) or ""
        tells_less = system.startswith(KERNEL) and not (typed["os"] or KERNEL).startswith(KERNEL)
        return told | ({"os": system} if system and not tells_less else {})

    def _hardware(self) -> Json:
        evidence = self.evidence
        told: Json = {"number_logical_cpus": sum(node.cores for node in self.nodes)}
        ces = ces_of(self.resource) | {machine_of(work.submit_host) for work in evidence.work}
        capacity = capacity_of(evidence.farms, evidence.benchmarks, ces, evidence.today)
        if unrated := capacity.unrated:
            names = ", ".join(unrated[:NODES_NAMED]) + " and others" * bool(unrated[NODES_NAMED:])
            self.notes.append(
                "no capacity is proposed, since no benchmark of today covers "
                f"{counted(len(unrated), 'node')}: {names}."
            )
        else:
            told["capacity_HS06"] = values.number(capacity.hs06)
        if memory := _most_common(map(_gigabytes_per_core, self.nodes)):
            told["memory_GB"] = memory
        with_gpus = sum(node.has_gpus for node in self.nodes)
        if 2 * with_gpus >= len(self.nodes):
            told["coprocessor"] = GPU
        elif not with_gpus and self.resource.attributes["coprocessor"] == GPU:
            told["coprocessor"] = ""
        return told

    def _differences(self, entry: Entry, told: Json, section: str = "") -> Iterator[Suggestion]:
        for key, value in told.items():
            before, after = values.plain(entry.attributes[key.lower()]), values.plain(value)
            if before != after:
                part = entry.name if section else ""
                yield Suggestion(self.resource.name, before, after, key, section, part)

    def _part(self, section: str, name: str, before: Any, after: Json | None) -> Suggestion:
        return Suggestion(self.resource.name, before, after, section=section, part=name)

    def _is_named_by_a_point(self, share: Entry) -> bool:
        points = [p for p in self.resource.access_points if share.name in p.attributes["shares"]]
        if points:
            self.notes.append(
                f"the share {share.name} is no partition, but stays while the access point "
                f"{points[0].name} names it."
            )
        return bool(points)

    def _fits(self, what: str, name: str, read: Callable[[str], str]) -> bool:
        """Tell whether the CRR can hold a name from the logs just as it is."""
        try:
            if name and read(name) == name:
                return True
        except Refusal:
            pass
        if name:
            self.notes.append(f"the {what} {values.shown(name)} has no name that a CRR can hold.")
        return False


def _limits(partition: Partition) -> Json:
    limits = {"max_walltime_minutes": values.plain(partition.walltime_minutes) or None}
    if (megabytes := partition.memory_mb_per_core) is not None:
        limits["max_main_memory_GB"] = values.plain(round(megabytes / MB_PER_GB, 3)) or None
    return limits


def _gigabytes_per_core(node: Node) -> float:
    return round(node.memory_mb / MB_PER_GB / node.cores, 2) if node.cores else 0


def _most_common(candidates: Iterable[Value | None]) -> Value | None:
    counts = Counter(filter(None, candidates))
    return counts.most_common(1)[0][0] if counts else None


def _one_vo(name: str) -> str:
    return next(iter(values.vo_names(name)), "")


def _one_endpoint(url: str) -> str:
    return next(iter(values.endpoints(url)), "")
