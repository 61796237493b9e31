"""The made-up jobs of `sample_logs`, as each batch system logs them."""

import json
from collections import Counter
from datetime import UTC, datetime

from accounting.sources.readers.sacct import FORMAT
from accounting.sources.sample_logs import LSF_LOG, SampleJob, SampleLog

MEMORY_REAL, MEMORY_VIRTUAL = 1_500_000, 2_100_000  # KB a core


def _clock(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def _iso(time: int) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%dT%H:%M:%S}" if time else "None"


def _memory(job: SampleJob) -> tuple[int, int]:
    return MEMORY_REAL * len(job.hosts), MEMORY_VIRTUAL * len(job.hosts)


def slurm_id(job: SampleJob) -> str:
    return f"{job.id}_{job.index}" if job.index else str(job.id)


def slurm_lines(job: SampleJob) -> str:
    """Give the job's line and its batch step's, in the columns of `sacct.FORMAT`."""
    cores, nodes = len(job.hosts), list(dict.fromkeys(job.hosts))
    times = "|".join(map(_iso, (job.submitted, job.started, job.ended)))
    if not job.started:
        return (
            f"{slurm_id(job)}|{job.user}|{times}|00:00:00|00:00:00|{job.queue}|1|1|None assigned"
            "||||CANCELLED by 0\n"
        )
    usage = f"{times}|{_clock(job.wall)}|{_clock(job.cpu)}"
    tres = f"cpu={cores},{f'gres/gpu={job.gpus},' if job.gpus else ''}node={len(nodes)}"
    real, virtual = _memory(job)
    return (
        f"{slurm_id(job)}|{job.user}|{usage}|{job.queue}|{cores}|{len(nodes)}|{','.join(nodes)}|"
        f"billing={cores},{tres}|||COMPLETED\n"
        f"{slurm_id(job)}.batch||{usage}||{cores}|1|{nodes[0]}|{tres}|{real}K|{virtual}K|COMPLETED\n"
    )


def global_job_id(job: SampleJob) -> str:
    return f"{job.ce or 'login01.example.org'}#{job.id}.{job.index}#{job.submitted}"


def htcondor_line(job: SampleJob) -> str:
    real, virtual = _memory(job)
    if not job.started:
        return f"{global_job_id(job)}|{job.user}|0|0|0|{job.ended}|24|1|1.0|\n"
    return (
        f"{global_job_id(job)}|{job.user}|{job.wall}|{job.cpu}|0|{job.started}|{job.ended}|"
        f"{real}|{virtual}|{len(job.hosts)}|1.0|\n"
    )


def history_ad(job: SampleJob) -> str:
    real, virtual = _memory(job)
    ad: dict[str, object] = {
        "ClusterId": job.id,
        "ProcId": job.index,
        "GlobalJobId": f'"{global_job_id(job)}"',
        "Owner": f'"{job.user}"',
        "Cmd": f'"/sandbox/{job.id}/run.sh"',
        "Iwd": f'"/sandbox/{job.id}"',
        "JobUniverse": 5,
        "JobStatus": 4 if job.started else 3,
        "Requirements": '(TARGET.Arch == "X86_64") && (TARGET.Memory >= RequestMemory)',
        "RequestMemory": "ifThenElse(MemoryUsage =!= undefined,MemoryUsage,2000)",
        "RequestCpus": len(job.hosts) or 1,
        "QDate": job.submitted,
        "EnteredCurrentStatus": job.ended,
        "RemoteWallClockTime": float(job.wall),
        "RemoteUserCpu": float(job.cpu),
        "RemoteSysCpu": 0.0,
        "ImageSize_RAW": virtual,
    }
    if job.started:
        ad["JobStartDate"] = job.started
        ad["ResidentSetSize_RAW"] = real
        ad["LastRemoteHost"] = f'"slot1_1@{job.hosts[0]}.example.org"'
    if job.gpus:
        ad["RequestGPUs"] = job.gpus
    if job.ce:
        ad["RoutedFromJobId"] = f'"{job.id + 7}.0"'
        ad["x509userproxysubject"] = f'"{job.dn}"'
        ad["x509UserProxyFirstFQAN"] = f'"{job.fqan}"'
    lines = "".join(f"{name} = {value}\n" for name, value in ad.items())
    return f"{lines}*** Offset = 0 ClusterId = {job.id} ProcId = {job.index}\n"


def pbs_id(job: SampleJob) -> str:
    return f"{job.id}{f'[{job.index}]' if job.index else ''}.pbs.example.org"


def pbs_line(job: SampleJob) -> str:
    head = f"{datetime.fromtimestamp(job.ended, UTC):%m/%d/%Y %H:%M:%S}"
    if not job.started:
        return f"{head};D;{pbs_id(job)};requestor={job.user}@login01.example.org\n"
    hosts = "+".join(f"{host}/0*{cores}" for host, cores in Counter(job.hosts).items())
    real, virtual = _memory(job)
    return (
        f"{head};E;{pbs_id(job)};user={job.user} group={job.vo} jobname=job_{job.id} "
        f"queue={job.queue} ctime={job.submitted} qtime={job.submitted} etime={job.submitted} "
        f"start={job.started} exec_host={hosts} Resource_List.ngpus={job.gpus} "
        f"Resource_List.walltime=96:00:00 session=4242 end={job.ended} Exit_status=0 "
        f"resources_used.cput={_clock(job.cpu)} resources_used.mem={real}kb "
        f"resources_used.vmem={virtual}kb resources_used.walltime={_clock(job.wall)}\n"
    )


def sge_line(job: SampleJob) -> str:
    cores, (real, virtual) = len(job.hosts), _memory(job)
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
    real, virtual = _memory(job)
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
    "slurm": SampleLog("slurm", "sacct", slurm_lines, slurm_id, FORMAT.replace(",", "|") + "\n"),
    "htcondor": SampleLog("htcondor", "batch-ce", htcondor_line, global_job_id),
    "history": SampleLog("htcondor", "history", history_ad),
    "pbs": SampleLog("pbs", "accounting", pbs_line, pbs_id),
    "sge": SampleLog("sge", "accounting", sge_line, LSF_LOG.lrms_id),
    "records": SampleLog("records", "jobs.jsonl", job_record),
}
