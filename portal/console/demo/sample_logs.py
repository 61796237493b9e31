"""A made-up site's jobs, with their LSF and CE logs."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from typing import NamedTuple, TextIO

from accounting.domain.periods import DAY, day_of

ROLES = ("production", "pilot", "NULL")
WRAPPER = ";".join(
    ['#!/bin/bash;#BSUB -L /bin/bash;#BSUB -f ""/sandbox/{id}/run.sh > run.sh""']
    + [f'mv ""out_{{id}}_{n}"" ""$OLDPWD/out_{{id}}_{n}"" 2> /dev/null' for n in range(8)]
)


class JobKind(NamedTuple):
    queue: str  # may name the {vo}
    cores: int = 1
    nodes: int = 1
    usual_wall: int = 5000
    max_wall: int = 4 * DAY
    through_ce: bool = True
    gpus: int = 0


@dataclass(frozen=True)
class Workload:
    """What a site runs. Each mapping gives the weights with which its keys are drawn."""

    vos: Mapping[str, float]
    kinds: Mapping[JobKind, float]
    ces: tuple[str, ...]
    accounts_per_vo: int = 12
    wall_spread: float = 1.4  # the standard deviation of its logarithm


@dataclass(frozen=True, slots=True)
class SampleJob:
    id: int
    index: int
    vo: str
    role: str
    account: int
    queue: str
    ce: str | None
    submitted: int
    started: int
    ended: int
    hosts: tuple[str, ...]
    user_cpu: float
    system_cpu: float
    gpus: int = 0

    @property
    def user(self) -> str:
        return f"{self.vo}{self.account:03}"

    @property
    def dn(self) -> str:
        return f"/DC=org/DC=example/OU=Robots/CN={self.user}"

    @property
    def fqan(self) -> str:
        return f"/{self.vo}/Role={self.role}/Capability=NULL"

    @property
    def wall(self) -> int:
        return self.ended - self.started if self.started else 0

    @property
    def cpu(self) -> int:
        return round(self.user_cpu + self.system_cpu) if self.started else 0


class SampleLog(NamedTuple):
    """How one batch system logs a job."""

    format: str
    file_name: str
    record: Callable[[SampleJob], str]
    lrms_id: Callable[[SampleJob], str] | None = None  # None if it needs no CE log
    header: str = ""


def draw_jobs(
    rng: Random, count: int, span: range, workload: Workload, first_id: int = 100_000
) -> Iterator[SampleJob]:
    """Give `count` jobs that ran and ended within `span`, in that order.

    Some are array elements that end in one second, and a few more never started.
    """
    made = 0
    while made < count:
        job = _draw_job(rng, workload, first_id + made, span.start + made * len(span) // count)
        if rng.random() < 0.01:
            yield replace(job, id=job.id + 50_000_000, started=0, hosts=(), user_cpu=-1)
        if not job.ce and rng.random() < 0.05:
            size = min(5, count - made)
            yield from (replace(job, index=index) for index in range(1, size + 1))
            made += size
        else:
            yield job
            made += 1


def _draw_job(rng: Random, workload: Workload, job_id: int, ended: int) -> SampleJob:
    (vo,) = rng.choices(list(workload.vos), list(workload.vos.values()))
    (kind,) = rng.choices(list(workload.kinds), list(workload.kinds.values()))
    wall = int(kind.usual_wall * rng.lognormvariate(0, workload.wall_spread))
    wall = min(wall + 1, kind.max_wall)
    cpu = int(wall * kind.cores * rng.triangular(0.4, 0.99, 0.95))
    first_node = rng.randrange(2000)
    return SampleJob(
        id=job_id,
        index=0,
        vo=vo,
        role=rng.choice(ROLES),
        account=rng.randrange(workload.accounts_per_vo),
        queue=kind.queue.format(vo=vo),
        ce=rng.choice(workload.ces) if kind.through_ce else None,
        submitted=ended - wall - rng.randrange(1, 7200),
        started=ended - wall,
        ended=ended,
        hosts=tuple(f"wn{first_node + core % kind.nodes:04}" for core in range(kind.cores)),
        user_cpu=cpu - cpu // 20 + 0.125,
        system_cpu=cpu // 20 + rng.choice((0.125, 0.625)),
        gpus=kind.gpus,
    )


def lsf_line(job: SampleJob) -> str:
    cores = len(job.hosts)
    hosts = "".join(f'"{host}" ' for host in job.hosts)
    command = WRAPPER.format(id=job.id) if job.ce else f"./analyse --run {job.id}"
    status, exit_status = (64, 0) if job.started and job.id % 17 else (32, 256)
    return (
        f'"JOB_FINISH" "9.13" {job.ended} {job.id} {20000 + job.account} 33554451 {cores or 1} '
        f'{job.submitted} 0 0 {job.started} "{job.user}" "{job.queue}" "type==LINUX64" "" "" '
        f'"{job.ce or "login01"}" "work" "" "/dev/null" "/dev/null" "{job.submitted}.{job.id}" '
        f'0 {cores} {hosts}{status} 3.25 "job_{job.id}" "{command}" {job.user_cpu:.6f} '
        f"{job.system_cpu:.6f} 5296 0 -1 0 0 26452 3 0 0 16 -1 0 0 0 242 171 -1 "
        f'"" "default" {exit_status} {cores or 1} "/bin/bash" "" {job.index} '
        f'{1_500_000 * cores} {2_100_000 * cores} "" "" "" "" 0 "" 0 "" -1 '
        f'"/u_{job.vo.upper()}/{job.user}" "" "" "" -1 "" "" 6160 "" {job.ended} "" "" 0\n'
    )


def ce_line(job: SampleJob, lrms_id: str = "") -> str:
    return (
        f'"timestamp={datetime.fromtimestamp(job.submitted, UTC):%Y-%m-%d %H:%M:%S}" '
        f'"userDN={job.dn}" "userFQAN={job.fqan}" '
        f'"userFQAN=/{job.vo}/extra/Role=NULL/Capability=NULL" '
        f'"ceID={job.ce}:8443/cream-lsf-{job.queue}" "jobID=CREAM{job.id}" '
        f'"lrmsID={lrms_id or job.id}" "localUser={20000 + job.account}"\n'
    )


LSF_LOG = SampleLog("lsf", "lsb.acct", lsf_line, lambda job: str(job.id))


def write_logs(folder: Path, jobs: Iterable[SampleJob], log: SampleLog = LSF_LOG) -> None:
    """Append to the batch log and to a CE log a day."""
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as files:
        batch_log = files.enter_context((folder / log.file_name).open("a"))
        batch_log.write(log.header)
        ce_logs: dict[str, TextIO] = {}
        for job in jobs:
            batch_log.write(log.record(job))
            if job.ce and log.lrms_id:
                name = f"blahp.log-{day_of(job.submitted):%Y%m%d}"
                if name not in ce_logs:
                    ce_logs[name] = files.enter_context((folder / name).open("a"))
                ce_logs[name].write(ce_line(job, log.lrms_id(job)))
