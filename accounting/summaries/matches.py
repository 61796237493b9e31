"""Which benchmarks and mapping rules a site's jobs have really fallen under."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial

from django.utils import timezone

from accounting.domain.attribution import HTCONDOR, BenchmarkPeriod, rule_for
from accounting.domain.columns import keys_of
from accounting.domain.periods import add_months
from accounting.models import Account, Benchmark, MappingRule, PowerRating
from accounting.summaries.assessing import Assessor, Verdict
from accounting.summaries.sheets import Sheet, sheets_of
from portal.core.models import Site

RECENT_DAYS = 30
NO_FACTOR = (0, 1)


def recent_jobs(row: Benchmark | MappingRule | PowerRating) -> int:
    """Count the jobs of the last 30 days that it applied to."""
    today = timezone.now().date()
    span = today - timedelta(RECENT_DAYS), today + timedelta(1)
    if isinstance(row, MappingRule):
        return _jobs_of_rule(row, *span)
    period, verdicts = row.period, _jobs_by_verdict(row.site, *span)
    return sum(n for each, n in verdicts.items() if period in (each.rating.benchmark, each.power))


def ignored_htcondor_factors(start: date, stop: date) -> Iterator[tuple[Benchmark, int]]:
    """Give each benchmark that does not scale, and its HTCondor jobs whose factor is not 1.

    It is one query, unless some site has both such jobs and such a benchmark.
    """
    accounts = Account.objects.filter(batch_system=HTCONDOR).exclude(host_factor__in=NO_FACTOR)
    unscaled = Benchmark.objects.select_related("site").filter(
        site__in=accounts.values("site"),
        level__isnull=False,
        scale_by_host_factor=False,
        scale_by_htcondor_factor=False,
    )
    for site in dict.fromkeys(benchmark.site for benchmark in unscaled):
        jobs: Counter[BenchmarkPeriod | None] = Counter()
        for verdict, count in _jobs_by_verdict(site, start, stop).items():
            origin = verdict.origin
            if origin.workplace.batch_system == HTCONDOR and origin.host_factor not in NO_FACTOR:
                jobs[verdict.rating.benchmark] += count
        for benchmark in unscaled:
            if benchmark.site == site and jobs[benchmark.period]:
                yield benchmark, jobs[benchmark.period]


def _jobs_of_rule(row: MappingRule, start: date, stop: date) -> int:
    assessor, pairs = Assessor(row.site), Counter[tuple[int, int]]()
    attribution, rule = assessor.attribution, row.rule
    for sheet in _sheets_between(row.site, start, stop):
        assessor.credit(sheet.jobs)
        pairs.update(keys_of(sheet.jobs, ("account_id", "identity_id")))
    rule_of = partial(rule_for, rules=attribution.rules, reveal=attribution.reveal)
    return sum(
        jobs
        for (account_id, identity_id), jobs in pairs.items()
        if rule_of(assessor.accounts[account_id], assessor.identities[identity_id]) == rule
    )


def _jobs_by_verdict(site: Site, start: date, stop: date) -> dict[Verdict, int]:
    assessor, jobs = Assessor(site), Counter[int]()
    for sheet in _sheets_between(site, start, stop):
        jobs.update(assessor.assess(sheet).jobs["verdict"].tolist())
    return {assessor.verdicts.values[number]: count for number, count in jobs.items()}


def _sheets_between(site: Site, start: date, stop: date) -> Iterator[Sheet]:
    for month in site.months.filter(frozen=False, month__gte=add_months(start, 0), month__lt=stop):
        yield from sheets_of(month, start, stop)
