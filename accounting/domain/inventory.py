"""What a batch system says that it has, and how much that can do."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from accounting.domain.attribution import (
    HTCONDOR,
    Attribution,
    BenchmarkPeriod,
    Rating,
    Workplace,
    exactness,
    machine_of,
)
from accounting.domain.entries import node_of
from accounting.domain.periods import DAY

SLURM = "slurm"
# HTCondor's collector forgets a machine that is off.
MACHINE_COUNTS_FOR = 7 * DAY


class Node(NamedTuple):
    name: str
    cores: int
    seen_at: int  # epoch seconds
    memory_mb: int = 0
    has_gpus: bool = False
    os: str = ""
    version: str = ""  # of the batch system
    partitions: Sequence[str] = ()
    # What it advertises. The factor is None if it is a formula, which only HTCondor can work out.
    factor: float | None = 0.0
    benchmark_type: str = ""
    benchmark_level: float = 0.0


class Partition(NamedTuple):
    """A limit of 0 is none. The memory is None where only a whole node's is limited."""

    name: str
    walltime_minutes: float
    memory_mb_per_core: int | None


class Farm(NamedTuple):
    system: str  # as a log source's format
    nodes: Sequence[Node]
    partitions: Sequence[Partition] = ()

    @property
    def cores(self) -> int:
        return sum(node.cores for node in self.nodes)

    def after(self, earlier: "Farm | None") -> "Farm":
        """Add the machines of an earlier inventory that may only be switched off."""
        if earlier is None or not self.system == earlier.system == HTCONDOR:
            return self
        since = max(node.seen_at for node in self.nodes) - MACHINE_COUNTS_FOR
        return joined(
            [earlier._replace(nodes=[n for n in earlier.nodes if n.seen_at > since]), self]
        )


def joined(farms: Sequence[Farm]) -> Farm:
    """Give one batch system's nodes and partitions once each, as the last inventory has them."""
    nodes = {node.name: node for farm in farms for node in farm.nodes}
    partitions = {partition.name: partition for farm in farms for partition in farm.partitions}
    return Farm(farms[-1].system, list(nodes.values()), list(partitions.values()))


class Capacity(NamedTuple):
    hs06: float | None  # None unless every node has a benchmark
    unrated: Sequence[str]  # the nodes that have none


def capacity_of(
    farms: Iterable[Farm], benchmarks: Sequence[BenchmarkPeriod], ces: Collection[str], day: date
) -> Capacity:
    """Add up each node's cores times its benchmark.

    That is the most exact one that a job could have there, in any of the node's partitions and
    through any of these CEs.
    """
    attribution, total, unrated = Attribution(benchmarks=benchmarks), Decimal(), []
    hosts = ["", *(b.submit_host for b in benchmarks if machine_of(b.submit_host) in ces)]
    for farm in farms:
        for node in farm.nodes:
            ratings = _ratings(attribution, farm.system, node, hosts, day)
            if level := max(ratings, key=_precedence).level:
                total += node.cores * level.normalised().level
            else:
                unrated.append(node.name)
    return Capacity(None if unrated else float(round(total, 2)), unrated)


def _ratings(
    attribution: Attribution, system: str, node: Node, hosts: Sequence[str], day: date
) -> Iterable[Rating]:
    name = attribution.stand_in(node_of(node.name))
    for host, queue in product(hosts, node.partitions or [""]):
        workplace = Workplace(system, queue, name, node.benchmark_type, node.benchmark_level)
        rating = attribution.rating(host, day, node.factor or 0.0, workplace)
        needs_factor = rating.benchmark and rating.benchmark.scales(system)
        yield rating._replace(level=None) if needs_factor and node.factor is None else rating


def _precedence(rating: Rating) -> tuple[int | date, ...]:
    return exactness(rating.benchmark) if rating.benchmark else ()
