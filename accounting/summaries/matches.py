"""Which benchmarks and mapping rules a site's jobs have really fallen under."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import Q, Sum
from django.utils import timezone

from accounting.domain.attribution import (
    HTCONDOR,
    BenchmarkPeriod,
    PowerPeriod,
    Workplace,
    rule_for,
)
from accounting.domain.entries import BatchAccount, OwnIdentity
from accounting.models import Account, Benchmark, MappingRule, PowerRating, attribution_for
from accounting.summaries.tallies import tallies_between
from portal.core.models import Site

RECENT_DAYS = 30
EVERY_JOB = Q()


class _Match(NamedTuple):
    account: BatchAccount
    identity: OwnIdentity | None
    benchmark: BenchmarkPeriod | None
    power: PowerPeriod | None
    jobs: int


def recent_jobs(row: Benchmark | MappingRule | PowerRating) -> int | None:
    """Count the jobs of the last 30 days that it applied to.

    Give None while the jobs have yet to be sorted by its nodes.
    """
    today = timezone.now().date()
    span = today - timedelta(RECENT_DAYS), today + timedelta(1)
    attribution, matches = attribution_for(row.site), _matches(row.site, *span)
    if isinstance(row, MappingRule):
        rule, rules, reveal = row.rule, attribution.rules, attribution.reveal
        return sum(
            m.jobs for m in matches if rule_for(m.account, m.identity, rules, reveal) == rule
        )
    months = row.site.months.filter(frozen=False, month__gte=span[0].replace(day=1))
    if any(month.nodes_digest != attribution.node_digest(*month.span) for month in months):
        return None
    period = row.period
    return sum(match.jobs for match in matches if period in (match.benchmark, match.power))


def ignored_htcondor_factors(start: date, stop: date) -> Iterator[tuple[Benchmark, int]]:
    """Give each benchmark that does not scale, and its HTCondor jobs whose factor is not 1.

    It is one query, unless some site has both such jobs and such a benchmark.
    """
    accounts = Account.objects.filter(batch_system=HTCONDOR).exclude(host_factor__in=(0, 1))
    unscaled = Benchmark.objects.select_related("site").filter(
        site__in=accounts.values("site"),
        level__isnull=False,
        scale_by_host_factor=False,
        scale_by_htcondor_factor=False,
    )
    for site in dict.fromkeys(benchmark.site for benchmark in unscaled):
        jobs: Counter[BenchmarkPeriod | None] = Counter()
        for match in _matches(site, start, stop, Q(account__in=accounts.filter(site=site))):
            jobs[match.benchmark] += match.jobs
        for benchmark in unscaled:
            if benchmark.site == site and jobs[benchmark.period]:
                yield benchmark, jobs[benchmark.period]


def _matches(site: Site, start: date, stop: date, only: Q = EVERY_JOB) -> Iterator[_Match]:
    attribution = attribution_for(site)
    columns = [f"account__{name}" for name in BatchAccount._fields]
    columns += [f"identity__{name}" for name in OwnIdentity._fields]
    for first, after in attribution.steady_spans(start, stop):
        tallies = tallies_between(site, first, after).filter(only)
        rows = tallies.values_list("account__batch_system", "node", "identity", *columns)
        for batch_system, node, identity_id, *values, jobs in rows.annotate(Sum("jobs")).iterator():
            account = BatchAccount._make(values[: len(BatchAccount._fields)])
            identity = OwnIdentity._make(values[len(account) :]) if identity_id else None
            host = attribution.owner(account, identity).submit_host
            workplace = Workplace.of(account, batch_system, node)
            rating = attribution.rating(host, first, account.host_factor, workplace)
            yield _Match(
                account, identity, rating.benchmark, attribution.power(first, workplace), jobs
            )
