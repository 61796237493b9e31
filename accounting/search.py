"""Finding jobs and CE records in tables far too large to search text in."""

import re
from datetime import date

from django.db.models import Prefetch, Q, QuerySet

from accounting.domain.entries import node_of
from accounting.domain.nodes import is_in_host_list
from accounting.domain.periods import add_months, start_of
from accounting.models import ATTRIBUTION_ROWS, Account, CeRecord, Identity, Job
from accounting.sql.lookup import among_texts
from portal.core.models import Site

JOBS_THAT_NAME_NODES = 50_000
ARRAY_ELEMENT = re.compile(r"([0-9]+)\[([0-9]{1,9})\]")


def with_records(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """Load what `Job.record` needs. A join could make the database sort the whole table."""
    sites = Site.objects.prefetch_related(*ATTRIBUTION_ROWS)
    return jobs.prefetch_related(Prefetch("site", sites), "account", "identity")


def search_jobs(jobs: QuerySet[Job], term: str, *, personal: bool) -> QuerySet[Job]:
    """Find by a whole job id, node or cluster or, with `personal`, a user name or part of a DN."""
    term = term.strip()
    by_id = jobs.filter(has_job_id(term))
    if by_id.exists():
        return by_id
    accounts = Account.objects.filter(user=term)
    identities = Identity.objects.filter(dn__icontains=term)
    if personal and (accounts.exists() or identities.exists()):
        return jobs.filter(Q(account__in=accounts) | Q(identity__in=identities))
    # Nodes have no index, and a word that is no node's name must not cost a look at every job.
    ran_there = Q(node__iexact=node_of(term) or term) | Q(cluster=term)
    latest = jobs.order_by("-end_time").values("pk")[:JOBS_THAT_NAME_NODES]
    is_known = term and Job.objects.filter(ran_there, pk__in=latest).exists()
    return on_node(jobs, term) | jobs.filter(cluster=term) if is_known else by_id


def on_node(jobs: QuerySet[Job], host: str) -> QuerySet[Job]:
    """Neither letter case nor a domain counts."""
    node = node_of(host) or host
    lists = jobs.exclude(all_nodes="").order_by().values_list("all_nodes", flat=True).distinct()
    with_it = [hosts for hosts in lists.iterator(1000) if is_in_host_list(node, hosts)]
    return jobs.filter(Q(node__iexact=node) | Q(all_nodes__in=among_texts(with_it)))


def has_gpus(wanted: bool) -> Q:
    return Q(gpus__gt=0) if wanted else Q(gpus=0)


def search_ce_records(
    records: QuerySet[CeRecord], term: str, *, personal: bool
) -> QuerySet[CeRecord]:
    by_id = records.filter(job_id=term.strip())
    identities = Identity.objects.filter(dn__icontains=term.strip())
    if personal and not by_id.exists() and identities.exists():
        return records.filter(identity__in=identities)
    return by_id


def has_job_id(local_job_id: str) -> Q:
    """Match a job id. An array's finds all its elements, and JOBID[IDX] one of them."""
    if element := ARRAY_ELEMENT.fullmatch(local_job_id):
        return Q(job_id=local_job_id) | Q(job_id=element[1], array_index=element[2])
    return Q(job_id=local_job_id)


def in_queue(queue: str) -> Q:
    return Q(account__in=Account.objects.filter(queue=queue))


def in_month(time_column: str, month: date) -> Q:
    last_second = start_of(add_months(month, 1)) - 1
    return Q(**{f"{time_column}__range": (start_of(month), last_second)})
