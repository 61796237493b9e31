"""The demo's made-up jobs, in every format that the portal reads."""

import json
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from datetime import UTC, datetime
from functools import partial

from accounting.domain.periods import day_of
from portal.console.demo import sample_logs
from portal.console.demo.sample_arc import write_database
from portal.console.demo.sample_formats import (
    HISTORY_LOG,
    SLURM_LOG,
    clock,
    global_job_id,
    memory,
    slurm_id,
)
from portal.console.demo.sample_logs import LSF_LOG, JobKind, SampleJob, SampleLog, Workload

USUAL_WORK = Workload(
    vos={"atlas": 40, "cms": 28, "alice": 14, "lhcb": 12, "dune": 4, "ops": 2},
    kinds={
        JobKind("grid_{vo}"): 60,
        JobKind("grid_{vo}", cores=8): 17.6,
        JobKind("grid_{vo}", cores=16, nodes=2): 2.4,
        JobKind("local", through_ce=False): 15,
        JobKind("local", cores=8, through_ce=False): 4.4,
        JobKind("local", cores=16, nodes=2, through_ce=False): 0.6,
    },
    ces=("ce01.example.org", "ce02.example.org", "ce03.example.org"),
)
draw_usual_jobs = partial(sample_logs.draw_jobs, workload=USUAL_WORK)


def htcondor_line(job: SampleJob) -> str:
    real, virtual = memory(job)
    if not job.started:
        return f"{global_job_id(job)}|{job.user}|0|0|0|{job.ended}|24|1|1.0|\n"
    return (
        f"{global_job_id(job)}|{job.user}|{job.wall}|{job.cpu}|0|{job.started}|{job.ended}|"
        f"{real}|{virtual}|{len(job.hosts)}|1.0|\n"
    )


def pbs_id(job: SampleJob) -> str:
    return f"{job.id}{f'[{job.index}]' if job.index else ''}.pbs.example.org"


def pbs_line(job: SampleJob) -> str:
    head = f"{datetime.fromtimestamp(job.ended, UTC):%m/%d/%Y %H:%M:%S}"
    if not job.started:
        return f"{head};D;{pbs_id(job)};requestor={job.user}@login01.example.org\n"
    hosts = "+".join(f"{host}/0*{cores}" for host, cores in Counter(job.hosts).items())
    real, virtual = memory(job)
    return (
        f"{head};E;{pbs_id(job)};user={job.user} group={job.vo} jobname=job_{job.id} "
        f"queue={job.queue} ctime={job.submitted} qtime={job.submitted} etime={job.submitted} "
        f"start={job.started} exec_host={hosts} Resource_List.ngpus={job.gpus} "
        f"Resource_List.walltime=96:00:00 session=4242 end={job.ended} Exit_status=0 "
        f"resources_used.cput={clock(job.cpu)} resources_used.mem={real}kb "
        f"resources_used.vmem={virtual}kb resources_used.walltime={clock(job.wall)}\n"
    )


def sge_line(job: SampleJob) -> str:
    cores, (real, virtual) = len(job.hosts), memory(job)
    return (
        f"{job.queue}:{job.hosts[0] if cores else 'UNKNOWN'}:{job.vo}:{job.user}:job_{job.id}:"
        f"{job.id}:sge:0:{job.submitted}:{job.started}:{job.ended}:0:0:{job.wall}:"
        f"{job.cpu}.000000:0.000000:{real}.000000:0:0:0:0:26452:3:0:0.000000:16:0:0:0:242:171:"
        f"NONE:defaultdepartment:{'smp' if cores > 1 else 'NONE'}:{cores}:{job.index}:"
        f"{job.cpu}.000000:12.500000:0.100000:-U grid:0.000000:NONE:{virtual * 1024}.000000:0:0\n"
    )


def job_record(job: SampleJob) -> str:
    if not job.started:
        return ""
    real, virtual = memory(job)
    record = {
        "LocalJobId": slurm_id(job),
        "LocalUserId": job.user,
        "Queue": job.queue,
        "StartTime": job.started,
        "EndTime": job.ended,
        "WallDuration": job.wall,
        "CpuDuration": job.cpu,
        "Processors": len(job.hosts),
        "MemoryReal": real,
        "MemoryVirtual": virtual,
        "Node": job.hosts[0],
        "Gpus": job.gpus,
    }
    grid = {"SubmitHost": job.ce, "GlobalUserName": job.dn, "FQAN": job.fqan} if job.ce else {}
    return json.dumps(record | grid) + "\n"


SAMPLE_LOGS = {
    "lsf": LSF_LOG,
    "slurm": SLURM_LOG,
    "htcondor": SampleLog("htcondor", "batch-ce", htcondor_line, global_job_id),
    "history": HISTORY_LOG,
    "pbs": SampleLog("pbs", "accounting", pbs_line, pbs_id),
    "sge": SampleLog("sge", "accounting", sge_line, LSF_LOG.lrms_id),
    "records": SampleLog("records", "jobs.jsonl", job_record),
}

Totals = dict[str, Counter[str]]

TO_ARC_SCHEMA_1 = """
    UPDATE DBConfig SET KeyValue = 1;
    UPDATE AuthTokenAttributes SET AttrKey = 'mainfqan';
    INSERT INTO JobExtraInfo
        SELECT RecordID, 'benchmark', Name FROM AAR JOIN Benchmarks ON ID = BenchmarkID;
    ALTER TABLE AAR DROP FQANID;
    ALTER TABLE AAR DROP BenchmarkID;
    DROP TABLE FQANs;
    DROP TABLE Benchmarks;
"""


def write_logs(folder, jobs, log=LSF_LOG) -> Totals:
    """Write the jobs' logs, and give their totals by month and VO, or "local".

    The totals are summed from the jobs as they are drawn, so they check the readers independently.
    """
    totals = defaultdict(Counter)

    def counted(job):
        if job.started:
            totals[f"{day_of(job.ended):%Y-%m} {job.vo if job.ce else 'local'}"].update(
                jobs=1, wall=job.wall, cpu=job.cpu, core_seconds=job.wall * len(job.hosts)
            )
        return job

    sample_logs.write_logs(folder, map(counted, jobs), log)
    return totals


def write_arc_database(path, jobs, version, **options):
    """Write a new database in either version of the schema."""
    write_database(path, jobs, **options)
    if version == 1:
        with closing(sqlite3.connect(path)) as database:
            database.executescript(TO_ARC_SCHEMA_1)
