"""The attributes of an HTCondor job's ad that we read, and what their values mean."""

import re

from accounting.domain.entries import (
    BatchAccount,
    OwnIdentity,
    batch_account,
    node_of,
    own_identity,
)
from accounting.domain.records import BenchmarkType
from accounting.sources.readers.base import number
from accounting.sources.readers.classads import count_of, defined, text_of
from accounting.sources.readers.fields import NUMBER

ATTRIBUTES = {
    "job_id": "GlobalJobId",
    "user": "Owner",
    "submit": "QDate",
    "start": "JobStartDate",
    "end": "EnteredCurrentStatus",
    "wall": "RemoteWallClockTime",
    "user_cpu": "RemoteUserCpu",
    "system_cpu": "RemoteSysCpu",
    "request_cpus": "RequestCpus",
    "cpus": "CpusProvisioned",
    "request_gpus": "RequestGPUs",
    "gpus": "GPUsProvisioned",
    "real": "ResidentSetSize_RAW",
    "virtual": "ImageSize_RAW",
    "host": "LastRemoteHost",
    "routed_to": "RoutedToJobId",
    "routed_from": "RoutedFromJobId",
    "dn": "x509userproxysubject",
    "fqan": "x509UserProxyFirstFQAN",
    "subject": "orig_AuthTokenSubject",
    "issuer": "orig_AuthTokenIssuer",
    "specs": "MachineAttrApelSpecs0",
    "factor": "MachineAttrApelScaling0",
}
FIELDS = {name.lower(): field for field, name in ATTRIBUTES.items()}
ACCOUNT = ("user", "factor", "specs")
IDENTITY = ("dn", "fqan", "subject", "issuer")

SPEC = re.compile(rf"(?<!\w)(\w++) *+= *+({NUMBER}(?:[eE][-+]?[0-9]{{1,2}})?)", re.ASCII)
NEWEST_FIRST = (BenchmarkType.HEPSCORE23, BenchmarkType.HEPSPEC, BenchmarkType.SI2K)


def processors(requested: str, provisioned: str, ad: str = "") -> int:
    return count_of(requested, ad) or count_of(provisioned, ad) or 1


def gpus(provisioned: str, requested: str, ad: str = "") -> int:
    count = count_of(provisioned, ad)
    return (count_of(requested, ad) or 0) if count is None else count


def node(slot: str) -> str:
    return node_of(text_of(slot).rpartition("@")[2])


def account(owner: str, factor: str, specs: str) -> BatchAccount:
    """Make an ad's account, with the newest kind of benchmark that it gives."""
    levels = {name.lower(): float(level) for name, level in SPEC.findall(specs)}
    kind = next((str(kind) for kind in NEWEST_FIRST if levels.get(kind.lower())), "")
    return batch_account(
        text_of(owner),
        "",
        host_factor=number(ATTRIBUTES["factor"], defined(factor) or "0"),
        benchmark_type=kind,
        benchmark_level=levels.get(kind.lower(), 0.0),
    )


def identity(submit_host: str, schedd: str, is_routed: str, *values: str) -> OwnIdentity | None:
    host = schedd.rpartition("@")[2]
    ce = submit_host or f"{host}:9619/{host}-condor"
    dn, fqan, subject, issuer = map(text_of, values)
    return own_identity(ce, dn or subject, fqan, issuer) if is_routed or dn or subject else None
