"""A stored job with its site's rules and benchmarks applied."""

from typing import TYPE_CHECKING, Any

from accounting.domain.attribution import Attribution, Workplace
from accounting.domain.entries import local_job_id
from accounting.domain.periods import day_of
from accounting.domain.records import JobRecord
from portal.core.models import Site

if TYPE_CHECKING:
    from accounting.models.jobs import Account, Identity


def job_record(
    job: Any, site: Site, account: "Account", identity: "Identity | None", attribution: Attribution
) -> JobRecord:
    """Make the record of a Job, or of a named row of its columns."""
    owner = attribution.owner(account.logged, identity.logged if identity else None)
    workplace = Workplace.of(account.logged, account.batch_system, attribution.stand_in(job.node))
    rating = attribution.rating(
        owner.submit_host, day_of(job.end_time), account.host_factor, workplace
    )
    machine = "virtual" if account.is_virtual else "physical"
    return JobRecord(
        site=site.name,
        submit_host_type=f"{owner.infrastructure}-{account.batch_system}-{machine}",
        queue=account.queue,
        local_job_id=local_job_id(job.job_id, job.array_index),
        local_user_id=account.user,
        start_time=job.start_time,
        end_time=job.end_time,
        wall_duration=job.wall_duration,
        cpu_duration=job.cpu_duration,
        processors=job.processors,
        node_count=job.node_count,
        memory_real=job.memory_real,
        memory_virtual=job.memory_virtual,
        service_level=rating.level,
        gpus=job.gpus,
        node=job.node,
        all_nodes=job.all_nodes,
        **owner._asdict(),
    )
