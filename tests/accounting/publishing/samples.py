"""Records for tests, and a reader of messages that keeps them as APEL's server does."""

from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal

from accounting.domain.records import (
    BenchmarkType,
    Infrastructure,
    JobRecord,
    ServiceLevel,
    SummaryKey,
    SummaryRecord,
)

NOW = datetime(2026, 10, 2, tzinfo=UTC)
END = 1789387200  # 2026-09-14 12:00 UTC
DN = "/DC=org/DC=example/CN=Robot: Pilot"


def level(benchmark, value):
    return ServiceLevel(BenchmarkType(benchmark), Decimal(value))


JOB = JobRecord(
    site="EXAMPLE-SITE",
    submit_host="ce01.example.org:8443/cream-lsf-grid",
    submit_host_type="grid-lsf-physical",
    queue="grid",
    local_job_id="41[2]",
    local_user_id="atlas007",
    global_user_name=DN,
    fqan="/atlas/Role=pilot/Capability=NULL",
    vo="atlas",
    vo_group="/atlas",
    vo_role="Role=pilot",
    infrastructure=Infrastructure.GRID,
    start_time=END - 100,
    end_time=END,
    wall_duration=100,
    cpu_duration=700,
    processors=8,
    node_count=1,
    memory_real=2000,
    memory_virtual=3000,
    service_level=level("HEPscore23", "12.5"),
)
LOCAL_JOB = replace(
    JOB,
    submit_host="local-batch",
    infrastructure=Infrastructure.LOCAL,
    local_user_id="robot1",
    global_user_name="robot1",
    fqan="/theory/lattice/robot1",
    vo="theory",
    vo_group="/theory/lattice",
    vo_role="",
)


def summary(job=JOB, **changes):
    """The summary of one job."""
    job = replace(job, **changes)
    shared = {name: getattr(job, name) for name in SummaryKey._fields if hasattr(job, name)}
    key = SummaryKey(year=2026, month=9, **shared)
    return SummaryRecord(key, job.end_time, job.end_time, job.wall_duration, job.cpu_duration, 1)


def read_message(text):
    """Give a message's header and its records."""
    header, _, body = text.partition("\n")
    blocks = (block.strip() for block in body.split("%%"))
    return header, [
        dict(line.split(": ", 1) for line in block.splitlines()) for block in blocks if block
    ]
