"""Which of a site's records go to APEL, and in what shape."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

from accounting.apel.domain.figures import Figure
from accounting.apel.domain.rows import (
    USER_FIELDS,
    Row,
    add_up,
    job_row,
    normalised_row,
    summary_row,
)
from accounting.apel.domain.wire import wire_job, wire_row
from accounting.domain.attribution import LOCAL_SUBMIT_HOST, machine_of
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
    NO_VO = "no VO, which a job record could not be given later"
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
        return self in (Omission.NO_BENCHMARK, Omission.NO_VO, Omission.BENCHMARK_TYPE)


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
class SentWithoutVo:
    """The grid jobs that went as job records with no VO. They stay, and only later ones wait."""

    jobs_by_ce: Mapping[str, int] = field(default_factory=dict)
    has: Callable[[JobRecord], bool] = lambda _: True

    @classmethod
    def among(cls, sent: Iterable[Figure]) -> Self:
        return cls({f.ce: f.jobs for f in sent if not f.vo and f.ce != LOCAL_SUBMIT_HOST})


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
    without_vo: SentWithoutVo = field(default_factory=SentWithoutVo, compare=False, repr=False)
    # Gives the name under which APEL has a user whom the portal knows by a pseudonym.
    name_at_apel: Callable[[str], str] = field(default=str, compare=False, repr=False)

    @classmethod
    def from_json(cls, stored: dict[str, Any], form: Format) -> Self:
        default, exceptions = stored["hosts"]["default"], stored["hosts"]["exceptions"]
        return cls(
            form,
            stored["local_before"],
            tuple(stored["include_vos"]),
            tuple(stored["exclude_vos"]),
            stored["withhold_dns"],
            Hosts(
                default and Omission(default),
                {name: each and Omission(each) for name, each in exceptions.items()},
            ),
        )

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
        went_before = self.without_vo.jobs_by_ce
        if self._needs_vo(vo, infrastructure) and machine_of(submit_host) not in went_before:
            return Omission.NO_VO
        return None if self.format.carries(BenchmarkType(benchmark)) else Omission.BENCHMARK_TYPE

    def job_omission(self, job: JobRecord) -> Omission | None:
        if omission := self.omission(job):
            return omission
        if self._needs_vo(job.vo, job.infrastructure) and not self.without_vo.has(job):
            return Omission.NO_VO
        too_young = self.local_before is not None and job.end_time >= self.local_before
        return Omission.GRACE if too_young and job.infrastructure is Infrastructure.LOCAL else None

    def job_rows(self, jobs: Iterable[JobRecord]) -> Iterator[Row]:
        return (
            wire_job(self._with_users_as_sent(job_row(job)))
            for job in jobs
            if not self.job_omission(job)
        )

    def summary_rows(self, summaries: Iterable[SummaryRecord]) -> list[Row]:
        row = normalised_row if self.format.kind is Kind.NORMALISED else summary_row
        sent = (summary for summary in summaries if not self.omission(summary.key))
        return add_up(wire_row(self._with_users_as_sent(row(summary))) for summary in sent)

    def _needs_vo(self, vo: str, infrastructure: str) -> bool:
        return not vo and infrastructure == Infrastructure.GRID and self.format.kind is Kind.JOBS

    def _with_users_as_sent(self, row: Row) -> Row:
        row |= {key: self.name_at_apel(row[key]) for key in USER_FIELDS if row.get(key)}
        if not (self.withhold_dns and row["GlobalUserName"]):
            return row
        # A local job has the user's name in both fields.
        name = row["GlobalUserName"]
        users = (key for key in USER_FIELDS if row.get(key) == name)
        return row | dict.fromkeys(users, WITHHELD)
