"""What a log says, before the CE join, mapping rules and benchmarks are applied.

Times are epoch seconds, durations are seconds and memory is in KB.
"""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

MAX_ID_LENGTH = 255
MAX_TEXT_LENGTH = 2000
MAX_HOST_LIST_LENGTH = 100_000
MAX_KILOBYTES = 10**15
# What ARC's blahp logger writes for a job that has no FQAN.
NO_FQAN = ("/None/Role=NULL", "/None/Role=NULL/Capability=NULL")


class Malformed(ValueError):
    """A record that cannot be read. It costs only itself."""


class Rejection(NamedTuple):
    line_index: int
    text: str
    reason: str


class BatchAccount(NamedTuple):
    """What many jobs have in common on the batch side."""

    user: str
    uid: str
    queue: str
    charged_group: str
    host_factor: float  # 0 where the log has none
    time_zone: str = ""  # in which the jobs' times were read, if the log gave them with none
    # The benchmark that the jobs' own records give, if they give one.
    benchmark_type: str = ""
    benchmark_level: float = 0.0
    time_notes: int = 0  # the sum of some `TimeNote`s
    lacks_submit_times: bool = False  # so each job's start stands in for its submission


class GridIdentity(NamedTuple):
    """What many jobs have in common on the CE side."""

    ce_id: str
    dn: str
    fqan: str
    local_user: str  # a uid or a name, as the CE logs it
    issuer: str = ""  # of the token that the jobs were sent with, which only ARC tells


class OwnIdentity(NamedTuple):
    """The same, where the jobs' own records give it and no CE record is needed."""

    ce_id: str
    dn: str
    fqan: str
    issuer: str = ""  # of the token that the jobs were sent with
    token_group: str = ""  # the first group of that token

    def as_the_ces(self, local_user: str) -> GridIdentity:
        """Give the identity of a CE record that says the same."""
        return grid_identity(self.ce_id, self.dn, self.fqan, local_user, self.issuer)


class LoggedJob(NamedTuple):
    job_id: str
    array_index: int  # 0 for a job that is no array element, or whose id says which it is
    submit_time: int
    start_time: int
    end_time: int
    wall_duration: int
    cpu_duration: int
    processors: int
    node_count: int
    memory_real: int
    memory_virtual: int
    account: BatchAccount
    node: str = ""  # the first execution host, up to its first dot
    gpus: int = 0
    identity: OwnIdentity | None = None  # None if only a CE record could make it a grid job
    arc_id: int = 0  # a digest of ARC's JobID, if the record has that
    all_nodes: str = ""  # a host list, if it ran on several and the record names them


class LoggedSubmission(NamedTuple):
    """A CE record."""

    job_id: str
    timestamp: int
    identity: GridIdentity
    arc_id: int = 0


class Step(NamedTuple):
    """A part of the job logged before it, which tells only how much memory that job used."""

    job_id: str
    memory_real: int
    memory_virtual: int

    def applied_to(self, job: LoggedJob) -> LoggedJob:
        if job.job_id != self.job_id:
            return job
        return job._replace(
            memory_real=max(job.memory_real, self.memory_real),
            memory_virtual=max(job.memory_virtual, self.memory_virtual),
        )


# Equal values come back as one object, so each is checked and sent between processes once.
@lru_cache(maxsize=10_000)
def batch_account(
    user: str,
    queue: str,
    uid: str = "",
    charged_group: str = "",
    host_factor: float = 0.0,
    time_zone: str = "",
    benchmark_type: str = "",
    benchmark_level: float = 0.0,
    time_notes: int = 0,
    lacks_submit_times: bool = False,
) -> BatchAccount:
    _check_lengths(user=user, queue=queue, uid=uid, CHARGEDSAAP=charged_group)
    if not host_factor < 1e6:
        raise Malformed(f"The host factor {host_factor:g} is not under a million.")
    if not 0 <= benchmark_level < 1e6:
        raise Malformed(f"The benchmark level {benchmark_level:g} is not from 0 to a million.")
    return BatchAccount(
        user,
        uid,
        queue,
        charged_group,
        max(host_factor, 0.0),
        time_zone,
        benchmark_type,
        benchmark_level,
        time_notes,
        lacks_submit_times,
    )


@lru_cache(maxsize=10_000)
def grid_identity(
    ce_id: str, dn: str, fqan: str, local_user: str, issuer: str = ""
) -> GridIdentity:
    _check_lengths(ceID=ce_id, userDN=dn, userFQAN=fqan, localUser=local_user)
    return GridIdentity(ce_id, dn, "" if fqan in NO_FQAN else fqan, local_user, issuer)


@lru_cache(maxsize=10_000)
def own_identity(
    ce_id: str, dn: str, fqan: str, issuer: str = "", token_group: str = ""
) -> OwnIdentity:
    _check_lengths(SubmitHost=ce_id, GlobalUserName=dn, FQAN=fqan, Issuer=issuer, Group=token_group)
    return OwnIdentity(ce_id, dn, "" if fqan in NO_FQAN else fqan, issuer, token_group)


def _check_lengths(**texts: str) -> None:
    for name, text in texts.items():
        if len(text) > MAX_TEXT_LENGTH:
            raise Malformed(f"{name} is longer than {MAX_TEXT_LENGTH} characters.")


def local_job_id(job_id: str, array_index: int) -> str:
    return f"{job_id}[{array_index}]" if array_index else job_id


def arc_id_of(arc_job_id: str) -> int:
    """Give a digest of ARC's JobID. It is never 0, and is short enough to pass through a float."""
    return int.from_bytes(blake2b(arc_job_id.encode(), digest_size=6).digest()) + 1


def node_of(host: str) -> str:
    """Give the name under which a job's first execution host is stored."""
    return host.partition(".")[0][:MAX_ID_LENGTH]


def first_and_all_nodes(hosts: Iterable[str]) -> tuple[str, str]:
    """Give a job's `node` and `all_nodes`, from its execution hosts."""
    nodes = list(filter(None, dict.fromkeys(map(node_of, hosts))))
    return next(iter(nodes), ""), storable_host_list(",".join(nodes)) if nodes[1:] else ""


def storable_host_list(text: str) -> str:
    """A job whose list is too long counts as one whose other nodes are not known."""
    return text if len(text) <= MAX_HOST_LIST_LENGTH else ""
