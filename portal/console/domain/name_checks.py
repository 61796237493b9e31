"""Does the CRR name the VOs, queues and CEs that ran jobs, and only those?"""

from collections.abc import Iterator, Sequence

from accounting.domain.attribution import machine_of
from portal.console.domain.comparison import Comparison, edit, unlinked_usage
from portal.console.domain.endpoints import host_and_port
from portal.console.domain.facts import DeclaredResource, Period, Usage, grouped, job_count
from portal.console.domain.observations import Observation
from portal.console.domain.rules import Rule
from portal.core.text import counted


def unassigned_vos(comparison: Comparison) -> Iterator[Observation]:
    for vo, rows in grouped(comparison.grid_usage, lambda row: row.vo.lower()).items():
        if vo and not any(resource.serves(vo) for resource in comparison.resources):
            target = comparison.likeliest
            yield Observation(
                Rule.VO_UNASSIGNED,
                rows[0].vo,
                f"VO {rows[0].vo} ran grid jobs but is assigned nowhere.",
                f"It ran {comparison.ran(rows)}, and is not a VO of {comparison.names}.",
                "Assign it to the resource, or close the site to it.",
                edit(target, f"Assign it to {target.name}", add_vo=rows[0].vo),
                comparison.within,
            )


def undeclared_queues(comparison: Comparison) -> Iterator[Observation]:
    for queue, rows in grouped(comparison.grid_usage, lambda row: row.queue).items():
        if queue and not any(resource.accepts(queue) for resource in comparison.resources):
            target = comparison.likeliest
            yield Observation(
                Rule.QUEUE_UNDECLARED,
                queue,
                f"Queue {queue} ran grid jobs but is no share.",
                f"It ran {comparison.ran(rows)}, and is not a share of {comparison.names}.",
                "Add a share of that name, or close the queue to the grid.",
                edit(target, f"Add the share to {target.name}", add_share=queue),
                comparison.within,
            )


def undeclared_ces(comparison: Comparison) -> Iterator[Observation]:
    declared = {machine_of(url) for resource in comparison.resources for url in resource.endpoints}
    for host, rows in grouped(
        comparison.grid_usage, lambda row: machine_of(row.submit_host)
    ).items():
        if host and host not in declared:
            target = comparison.likeliest
            endpoint = host_and_port(rows[0].submit_host)
            yield Observation(
                Rule.CE_UNDECLARED,
                host,
                f"CE {host} submits jobs but is no access point.",
                f"It submitted {comparison.ran(rows)}, and is no endpoint of {comparison.names}.",
                "Add it as an access point.",
                edit(target, f"Add it to {target.name}", add_access_point=endpoint),
                comparison.within,
            )


def idle_shares(
    resources: Sequence[DeclaredResource], usage: Sequence[Usage], period: Period
) -> Iterator[Observation]:
    unlinked = unlinked_usage(resources, usage)
    for resource in resources:
        rows = [*unlinked, *(row for row in usage if row.resource_id == resource.id)]
        queues = {row.queue for row in rows}
        # With no jobs at all, or none that name a queue, the logs say nothing about shares.
        for share in resource.shares if any(queues) and not resource.is_retired else ():
            if share.name not in queues:
                yield Observation(
                    Rule.SHARE_IDLE,
                    share.name,
                    f"Share {share.name} of {resource.name} ran nothing.",
                    f"None of {counted(job_count(rows), 'job')} in {period.name} had that queue.",
                    "Remove the share, name it as the queue is named, or add the log that has it.",
                    edit(resource),
                    resource.name,
                )
