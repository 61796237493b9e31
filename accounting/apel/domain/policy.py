"""Which of a site's records go to APEL, and in what shape."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from accounting.apel.domain.rows import Row, add_up, job_row, normalised_row, summary_row
from accounting.apel.domain.wire import wire_job, wire_row
from accounting.domain.attribution import machine_of
from accounting.domain.message_formats import Format, Kind
from accounting.domain.records import (
    BenchmarkType,
    Infrastructure,
    JobRecord,
    SummaryKey,
    SummaryRecord,
)

WITHHELD = "withheld"


class Omission(StrEnum):
    """Why a job is not sent."""

    LOCAL = "local jobs are not sent"
    VO = "the VO is not sent"
    NO_BENCHMARK = "no benchmark"
    BENCHMARK_TYPE = "normalised v0.3 cannot carry HEPscore23"
    GRACE = "waiting for a CE record"
    BEFORE_FIRST_MONTH = "before the first month to publish"
    AFTER_LAST_MONTH = "after the submit host's last month"
    REPORTED = "another program has published the CE's month"
    HOST = "the submit host is held back"
    SWITCHED_OFF = "publishing is switched off"

    @property
    def is_fault(self) -> bool:
        """Whether the site means these jobs to be sent, and has to act before they are."""
        return self in (Omission.NO_BENCHMARK, Omission.BENCHMARK_TYPE)


@dataclass(frozen=True)
class Hosts:
    """Which submit hosts' jobs of one month are left out, and why."""

    default: Omission | None = None
    # By machine, in lower case.
    exceptions: dict[str, Omission | None] = field(default_factory=dict)

    def omission(self, submit_host: str) -> Omission | None:
        if not self.exceptions:
            return self.default
        return self.exceptions.get(machine_of(submit_host), self.default)


@dataclass(frozen=True)
class Policy:
    format: Format
    # Local jobs that ended before this epoch are sent. With None, no local job is.
    local_before: int | None = None
    # In lower case. As in APEL's client, a list to include overrides a list to exclude.
    include_vos: tuple[str, ...] = ()
    exclude_vos: tuple[str, ...] = ()
    withhold_dns: bool = False
    hosts: Hosts = field(default_factory=Hosts)

    def as_json(self) -> dict[str, Any]:
        """Give what a publication stores of it. The format has a column of its own."""
        return {
            "local_before": self.local_before,
            "include_vos": list(self.include_vos),
            "exclude_vos": list(self.exclude_vos),
            "withhold_dns": self.withhold_dns,
            "hosts": {"default": self.hosts.default, "exceptions": self.hosts.exceptions},
        }

    def omission(self, record: JobRecord | SummaryKey) -> Omission | None:
        """Say why it is not sent, but for the grace period, which can split a summary."""
        benchmark = record.service_level.type if record.service_level else ""
        return self.omission_of(record.submit_host, record.vo, record.infrastructure, benchmark)

    def omission_of(
        self, submit_host: str, vo: str, infrastructure: str, benchmark: str
    ) -> Omission | None:
        vo = vo.lower()
        if infrastructure == Infrastructure.LOCAL and self.local_before is None:
            return Omission.LOCAL
        if vo not in self.include_vos if self.include_vos else vo in self.exclude_vos:
            return Omission.VO
        if omission := self.hosts.omission(submit_host):
            return omission
        if not benchmark:
            return Omission.NO_BENCHMARK
        return None if self.format.carries(BenchmarkType(benchmark)) else Omission.BENCHMARK_TYPE

    def job_omission(self, job: JobRecord) -> Omission | None:
        too_young = self.local_before is not None and job.end_time >= self.local_before
        waiting = too_young and job.infrastructure is Infrastructure.LOCAL
        return self.omission(job) or (Omission.GRACE if waiting else None)

    def job_rows(self, jobs: Iterable[JobRecord]) -> Iterator[Row]:
        return (wire_job(self._masked(job_row(job))) for job in jobs if not self.job_omission(job))

    def summary_rows(self, summaries: Iterable[SummaryRecord]) -> list[Row]:
        row = normalised_row if self.format.kind is Kind.NORMALISED else summary_row
        sent = (summary for summary in summaries if not self.omission(summary.key))
        return add_up(wire_row(self._masked(row(summary))) for summary in sent)

    def _masked(self, row: Row) -> Row:
        if not (self.withhold_dns and row["GlobalUserName"]):
            return row
        # A local job has the user's name in both fields.
        name = row["GlobalUserName"]
        users = (key for key in ("GlobalUserName", "LocalUserId") if row.get(key) == name)
        return row | dict.fromkeys(users, WITHHELD)
