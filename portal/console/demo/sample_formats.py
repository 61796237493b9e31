"""The made-up jobs of `sample_logs`, as Slurm and HTCondor's history log them."""

from datetime import UTC, datetime

from accounting.sources.readers.sacct import FORMAT
from portal.console.demo.sample_logs import SampleJob, SampleLog

MEMORY_REAL, MEMORY_VIRTUAL = 1_500_000, 2_100_000  # KB a core


def clock(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def _iso(time: int) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%dT%H:%M:%S}" if time else "None"


def memory(job: SampleJob) -> tuple[int, int]:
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
    usage = f"{times}|{clock(job.wall)}|{clock(job.cpu)}"
    tres = f"cpu={cores},{f'gres/gpu={job.gpus},' if job.gpus else ''}node={len(nodes)}"
    real, virtual = memory(job)
    return (
        f"{slurm_id(job)}|{job.user}|{usage}|{job.queue}|{cores}|{len(nodes)}|{','.join(nodes)}|"
        f"billing={cores},{tres}|||COMPLETED\n"
        f"{slurm_id(job)}.batch||{usage}||{cores}|1|{nodes[0]}|{tres}|{real}K|{virtual}K|COMPLETED\n"
    )


def global_job_id(job: SampleJob) -> str:
    return f"{job.ce or 'login01.example.org'}#{job.id}.{job.index}#{job.submitted}"


def history_ad(job: SampleJob) -> str:
    real, virtual = memory(job)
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


SLURM_LOG = SampleLog("slurm", "sacct", slurm_lines, slurm_id, FORMAT.replace(",", "|") + "\n")
HISTORY_LOG = SampleLog("htcondor", "history", history_ad)
