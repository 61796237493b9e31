"""The attributes of an HTCondor job's ad that we read, and what their values mean."""

import re
from collections.abc import Mapping
from enum import IntEnum

from accounting.domain.entries import (
    BatchAccount,
    OwnIdentity,
    arc_id_of,
    batch_account,
    first_and_all_nodes,
    node_of,
    own_identity,
)
from accounting.domain.records import BenchmarkType
from accounting.sources.readers.base import number, rounded, whole_number
from accounting.sources.readers.classads import count_of, defined, text_of
from accounting.sources.readers.fields import NUMBER

# Most ads are read from these alone.
USUAL = {
    "job_id": "GlobalJobId",
    "user": "Owner",
    "status": "JobStatus",
    "universe": "JobUniverse",
    "submit": "QDate",
    "start": "JobStartDate",
    "end": "EnteredCurrentStatus",
    "wall": "RemoteWallClockTime",
    "user_cpu": "RemoteUserCpu",
    "system_cpu": "RemoteSysCpu",
    "all_user_cpu": "CumulativeRemoteUserCpu",
    "all_system_cpu": "CumulativeRemoteSysCpu",
    "request_cpus": "RequestCpus",
    "cpus": "CpusProvisioned",
    "request_gpus": "RequestGPUs",
    "gpus": "GPUsProvisioned",
    "real": "ResidentSetSize_RAW",
    "virtual": "ImageSize_RAW",
    "host": "LastRemoteHost",
    "routed_from": "RoutedFromJobId",
    "dn": "x509userproxysubject",
    "fqan": "x509UserProxyFirstFQAN",
    "subject": "orig_AuthTokenSubject",
    "issuer": "orig_AuthTokenIssuer",
    "groups": "orig_AuthTokenGroups",
    "specs": "MachineAttrApelSpecs0",
    "factor": "MachineAttrApelScaling0",
    "command": "Cmd",
    "folder": "Iwd",
    "arc_queue": "NordugridQueue",
}
# An ad with one of these needs a closer look.
RARE = {
    "routed_to": "RoutedToJobId",
    "epoch": "EpochWriteDate",
    "queried": "ServerTime",
    "starter_status": "StarterExitStatus",
    "drained": "BadputCausedByDraining",
    "all_slots": "AllRemoteHosts",
    "reconnects": "NumJobReconnects",
}
# These matter only in that closer look.
DETAILS = {
    "last_start": "JobCurrentStartDate",
    "starts": "NumJobStarts",
    "slots": "MaxHosts",
    "stays": "LeaveJobInQueue",
}
ATTRIBUTES = USUAL | RARE | DETAILS
FIELDS = {name.lower(): field for field, name in ATTRIBUTES.items()}
ACCOUNT = ("user", "factor", "specs")
IDENTITY = ("dn", "fqan", "subject", "issuer", "groups")
ARC = ("command", "folder", "arc_queue")
ARCS_SCRIPT = "condorjob.sh"
# The CPU time of the last run, and that of all runs.
CPU_TIMES = (("user_cpu", "all_user_cpu"), ("system_cpu", "all_system_cpu"))
ONLY_A_STARTD_WRITES = ("starter_status", "drained")

Ad = Mapping[str, str]  # by field, with an empty text for what is undefined


class Status(IntEnum):
    REMOVED = 3
    COMPLETED = 4


class Universe(IntEnum):
    VANILLA = 5  # which Docker and container jobs are in too
    SCHEDULER = 7
    MPI = 8
    GRID = 9
    JAVA = 10
    PARALLEL = 11
    LOCAL = 12
    VM = 13


ENDED = (Status.REMOVED, Status.COMPLETED)
ON_ONE_SLOT = (Universe.VANILLA, Universe.JAVA, Universe.VM)
ON_SEVERAL_SLOTS = (Universe.MPI, Universe.PARALLEL)
ON_NO_WORKER = (Universe.SCHEDULER, Universe.GRID, Universe.LOCAL)

SPEC = re.compile(rf"(?<!\w)(\w++) *+= *+({NUMBER}(?:[eE][-+]?[0-9]{{1,2}})?)", re.ASCII)
NEWEST_FIRST = (BenchmarkType.HEPSCORE23, BenchmarkType.HEPSPEC, BenchmarkType.SI2K)


def whole(ad: Ad, field: str, default: int = 0) -> int:
    return whole_number(ATTRIBUTES[field], ad[field]) if ad[field] else default


def seconds(ad: Ad, field: str) -> float:
    return number(ATTRIBUTES[field], ad[field] or "0")


def is_finished_work(ad: Ad) -> bool:
    """Whether this is the last word on a job that ran on one of the pool's workers."""
    # A job that waits in the queue gets another end time if it is then removed.
    is_still_queued = ad["queried"] and ad["stays"].lower() not in ("", "false")
    return (
        whole(ad, "status", Status.COMPLETED) in ENDED
        and not is_still_queued
        and not ad["routed_to"]  # the CE's own schedd keeps a second ad for each job
        and whole(ad, "universe") not in ON_NO_WORKER
        and (whole(ad, "start") > 0 or seconds(ad, "wall") > 0)
    )


def start_time(ad: Ad) -> int:
    """Give the first start or, where the ad lacks it, the latest that it can have been."""
    latest = whole(ad, "end") - rounded(seconds(ad, "wall"))
    return whole(ad, "start") or min(whole(ad, "last_start") or latest, latest)


def cpu_duration(ad: Ad) -> int:
    """Give the CPU time of all the job's runs, as its wall time is of all of them."""
    # A shadow that reconnects adds the run so far to the cumulative figures a second time.
    if whole(ad, "reconnects") and whole(ad, "starts") == 1:
        return rounded(*(seconds(ad, last) for last, _ in CPU_TIMES))
    # A parallel job's cumulative figures are of its first slot alone, and so can be the smaller.
    return rounded(*(max(seconds(ad, last), seconds(ad, total)) for last, total in CPU_TIMES))


def slots_and_nodes(ad: Ad) -> tuple[int, int]:
    """Count the job's slots, and their machines if it is a parallel job."""
    # MaxHosts is of one `queue` statement, and only the first of a cluster gets the wall time.
    slots = [slot for slot in text_of(ad["all_slots"]).split(",") if slot]
    if not slots and whole(ad, "universe") not in ON_SEVERAL_SLOTS:
        return 1, 0
    machines = {slot.strip().rpartition("@")[2] for slot in slots}
    return max(len(slots), whole(ad, "slots"), 1), len(machines)


def processors(requested: str, provisioned: str, ad: str = "") -> int:
    return count_of(requested, ad) or count_of(provisioned, ad) or 1


def gpus(provisioned: str, requested: str, ad: str = "") -> int:
    count = count_of(provisioned, ad)
    return (count_of(requested, ad) or 0) if count is None else count


def node(slot: str) -> str:
    return node_of(text_of(slot).rpartition("@")[2])


def all_nodes(slots: str) -> str:
    hosts = (slot.strip().rpartition("@")[2] for slot in text_of(slots).split(","))
    return first_and_all_nodes(hosts)[1]


def arc_id(command: str, folder: str, arc_queue: str) -> int:
    """Give 0 unless ARC sent the job, which it does from a folder that is named by its JobID."""
    scripts_folder, _, script = text_of(command).rpartition("/")
    if script != ARCS_SCRIPT and not defined(arc_queue):
        return 0
    session = (text_of(folder) or scripts_folder).rstrip("/").rpartition("/")[2]
    return arc_id_of(session) if session else 0


def account(owner: str, factor: str, specs: str, *, is_timed: bool = True) -> BatchAccount:
    """Make an ad's account, with the newest kind of benchmark that it gives."""
    levels = {name.lower(): float(level) for name, level in SPEC.findall(specs)}
    kind = next((str(kind) for kind in NEWEST_FIRST if levels.get(kind.lower())), "")
    return batch_account(
        text_of(owner),
        "",
        host_factor=number(ATTRIBUTES["factor"], defined(factor) or "0"),
        benchmark_type=kind,
        benchmark_level=levels.get(kind.lower(), 0.0),
        lacks_submit_times=not is_timed,
    )


def identity(submit_host: str, schedd: str, is_routed: str, *values: str) -> OwnIdentity | None:
    host = schedd.rpartition("@")[2]
    ce = submit_host or f"{host}:9619/{host}-condor"
    dn, fqan, subject, issuer, groups = map(text_of, values)
    if not (is_routed or dn or subject):
        return None
    return own_identity(ce, dn or subject, fqan, issuer, groups.partition(",")[0].strip())
