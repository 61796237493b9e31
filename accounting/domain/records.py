"""What accounting knows about jobs, once the logs are read: the input of every message and export.

Times are epoch seconds, durations are seconds and memory is in KB. Text with no value is "".
"""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

# APEL's fixed exchange rate between the two older benchmarks.
SI2K_PER_HEPSPEC = 250
# The columns of a summary, or of usage, that decide whether its jobs are sent.
SENDING_KEY = ("submit_host", "vo", "infrastructure", "benchmark_type")


class BenchmarkType(StrEnum):
    SI2K = "Si2k"
    HEPSPEC = "HEPSPEC"
    HEPSCORE23 = "HEPscore23"


# Each type as it is stored, by its name in lower case.
BENCHMARK_SPELLINGS = {kind.lower(): kind.value for kind in BenchmarkType}


class Infrastructure(StrEnum):
    GRID = "grid"
    LOCAL = "local"


class ServiceLevel(NamedTuple):
    """The power of one core, in one benchmark."""

    type: BenchmarkType
    level: Decimal

    def normalised(self) -> "ServiceLevel":
        """The same power in a benchmark that normalised summaries accept."""
        if self.type is BenchmarkType.SI2K:
            return ServiceLevel(BenchmarkType.HEPSPEC, self.level / SI2K_PER_HEPSPEC)
        return self


@dataclass(frozen=True, slots=True)
class JobRecord:
    """One finished job, with its CE record, mapping rule and benchmark applied."""

    site: str
    submit_host: str
    submit_host_type: str
    queue: str
    local_job_id: str
    local_user_id: str
    global_user_name: str
    fqan: str
    vo: str
    vo_group: str
    vo_role: str
    infrastructure: Infrastructure
    start_time: int
    end_time: int
    wall_duration: int
    cpu_duration: int
    processors: int
    node_count: int
    memory_real: int
    memory_virtual: int
    service_level: ServiceLevel | None
    # APEL has no field for these.
    gpus: int = 0
    node: str = ""
    all_nodes: str = ""


class SummaryKey(NamedTuple):
    """The specification's 13 columns; the service level holds two of them."""

    site: str
    year: int
    month: int
    global_user_name: str
    vo: str
    vo_group: str
    vo_role: str
    submit_host: str
    infrastructure: Infrastructure
    service_level: ServiceLevel | None
    node_count: int
    processors: int


@dataclass(frozen=True, slots=True)
class SummaryRecord:
    """The jobs of one month that share a key. Durations are not multiplied by processors."""

    key: SummaryKey
    earliest_end_time: int
    latest_end_time: int
    wall_duration: int
    cpu_duration: int
    number_of_jobs: int
