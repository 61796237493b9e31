"""A job's records in each format, written from figures that a test knows to be true."""

import json
from datetime import UTC, datetime
from typing import NamedTuple

from portal.console.demo.sample_logs import lsf_line
from tests.accounting.ingest.helpers import one_job

COLUMNS = "JobID|User|Start|End|{}|{}|Partition|NCPUS|NNodes|NodeList|MaxRSS|State\n"
HEADER = COLUMNS.format("ElapsedRaw", "CPUTimeRAW")
SWAPPED_HEADER = COLUMNS.format("CPUTimeRAW", "ElapsedRaw")
SGE_HEADER = "# Version: 8.1.9\n"


class TrueJob(NamedTuple):
    number: int
    end: int
    wall: int
    cpu: int

    @property
    def start(self):
        return self.end - self.wall


def lsf(job):
    times = {"submitted": job.start, "started": job.start, "ended": job.end}
    return lsf_line(one_job(id=job.number, user_cpu=job.cpu, system_cpu=0, **times))


def slurm(job, header=HEADER):
    usage = f"{job.wall}|{job.cpu}" if header == HEADER else f"{job.cpu}|{job.wall}"
    figures = f"{job.start}|{job.end}|{usage}"
    return (
        f"{job.number}|ada|{figures}|grid|8|1|wn1||COMPLETED\n"
        f"{job.number}.batch||{figures}||8|1|wn1|{job.cpu}K|COMPLETED\n"
    )


def history(job, end="*** Offset = 0\n"):
    return (
        f'EnteredCurrentStatus = {job.end}\nGlobalJobId = "ce#{job.number}.0#1"\n'
        f'JobStartDate = {job.start}\nJobStatus = 4\nOwner = "ada"\nQDate = {job.start}\n'
        f"RemoteSysCpu = 0.0\nRemoteUserCpu = {job.cpu}.0\nRemoteWallClockTime = {job.wall}.0\n"
        f"RequestCpus = 16\n{end}"
    )


def htcondor_ce(job):
    return (
        f"ce#{job.number}.0#1|ada|{job.wall}|{job.cpu}|0|{job.start}|{job.end}|900|2000|16|1.5|\n"
    )


def pbs(job):
    def clock(seconds):
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"

    return (
        f"{datetime.fromtimestamp(job.end, UTC):%m/%d/%Y %H:%M:%S};E;{job.number};user=ada "
        f"group=a queue=grid ctime={job.start} qtime={job.start} start={job.start} "
        f"exec_host=wn1/0*8 end={job.end} resources_used.cput={clock(job.cpu)} "
        f"resources_used.mem=9kb resources_used.vmem=9kb "
        f"resources_used.walltime={clock(job.wall)}\n"
    )


def sge(job, task="NONE"):
    return (
        f"all.q:wn1:a:ada:fit:{job.number}:sge:0:{job.start}:{job.start}:{job.end}:0:0:{job.wall}"
        f"{':0' * 17}:NONE:none:mpi:8:0:{job.cpu}:0:0:-pe mpi 8:0:{task}:9000:0:0\n"
    )


def sge_task(job, cpu):
    return sge(job._replace(cpu=cpu), task="1.wn1")


def records(job):
    fields = ("LocalJobId", "EndTime", "WallDuration", "CpuDuration")
    return json.dumps(dict(zip(fields, job._replace(number=str(job.number)), strict=True))) + "\n"


def as_stored(jobs, log_format=""):
    pattern = "ce#{}.0#1" if log_format == "htcondor" else "{}"
    return sorted((pattern.format(job.number), *job[1:]) for job in jobs)
