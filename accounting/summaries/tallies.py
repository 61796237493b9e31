"""Reading a site's jobs in groups, with its rules and benchmarks applied."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import date, timedelta
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import (
    Case,
    Count,
    F,
    FloatField,
    Max,
    Min,
    Q,
    QuerySet,
    Sum,
    TextField,
    Value,
    When,
)
from django.db.models.functions import Cast, NullIf

from accounting.domain.attribution import Attribution, Credit, Workplace
from accounting.domain.entries import BatchAccount
from accounting.domain.limits import MAX_GPUS, MAX_USED_SECONDS
from accounting.domain.periods import add_months, start_of
from accounting.models import Account, Identity, Job, Tally, attribution_for
from accounting.sql.lookup import among_texts
from accounting.summaries.totals import JobGroup
from portal.core.models import Site

GROUPED_BY = ("account_id", "identity_id", "node_count", "processors")
HAS_GPUS = Q(gpus__gt=0)
HAS_WAIT = Q(submit_time__gt=0, submit_time__lte=F("start_time"))
OF_JOBS = {
    "jobs": Count("*"),
    "wall": Sum("wall_duration"),
    "cpu": Sum("cpu_duration"),
    "longest_wall": Max("wall_duration"),
    "earliest_end": Min("end_time"),
    "latest_end": Max("end_time"),
    # Earlier releases stored jobs that are now rejected, and whose product no column can hold.
    "gpu_seconds": Sum(
        F("wall_duration") * F("gpus"),
        filter=HAS_GPUS
        & Q(gpus__lte=MAX_GPUS, wall_duration__lte=MAX_USED_SECONDS / NullIf("gpus", 0)),
        default=0,
    ),
    "gpu_jobs": Count("gpus", filter=HAS_GPUS),
    "jobs_with_wait": Count("submit_time", filter=HAS_WAIT),
    "wait": Sum(F("start_time") - F("submit_time"), filter=HAS_WAIT, default=0),
    "wall_with_memory": Sum("wall_duration", filter=Q(memory_real__gt=0), default=0),
    "memory_time": Sum(Cast("memory_real", FloatField()) * F("wall_duration")),
}
EXTREMES = {"longest_wall": Max, "earliest_end": Min, "latest_end": Max}
OF_TALLIES = {f"all_{name}": EXTREMES.get(name, Sum)(name) for name in OF_JOBS}
TALLY_KEY = (*GROUPED_BY, "cluster", "node")
TALLY_COLUMNS = (*TALLY_KEY, *OF_JOBS)
LOOKED_UP_AT_ONCE = 900


class _Shared(NamedTuple):
    """What the jobs of one account and identity have in common."""

    owner: Credit
    workplace: Workplace
    host_factor: float
    source_id: int | None
    lacks_submit_times: bool


class TallyReader:
    def __init__(self, site: Site, attribution: Attribution | None = None) -> None:
        self.site = site
        self.attribution = attribution or attribution_for(site)
        self.accounts: dict[int, Account] = {}
        self.identities: dict[int, Identity] = {}
        self._shared: dict[tuple[int, int | None], _Shared] = {}

    def catch_up(self, account_id: int, identity_id: int | None) -> None:
        """See that `accounts` and `identities` hold these, and load their neighbours with them."""
        if account_id not in self.accounts:
            self.accounts |= self.site.accounts.filter(_near(account_id)).in_bulk()
        if identity_id and identity_id not in self.identities:
            self.identities |= self.site.identities.filter(_near(identity_id)).in_bulk()

    def owner_of(self, account_id: int, identity_id: int | None) -> Credit:
        self.catch_up(account_id, identity_id)
        identity = self.identities[identity_id].logged if identity_id else None
        return self.attribution.owner(self.accounts[account_id].logged, identity)

    def between(
        self, start: date, stop: date, users: Collection[str] | None = None
    ) -> Iterator[JobGroup]:
        """Give the groups of the days from `start` up to `stop`, from their tallies.

        With `users`, only those that are credited to one of these DNs or local user names.
        """
        for first, after in self.attribution.steady_spans(start, stop):
            tallies = tallies_between(self.site, first, after)
            if users is not None:
                tallies = tallies.filter(
                    Q(identity=None, account__in=self.site.accounts.filter(user__in=users))
                    | Q(identity__in=self.site.identities.filter(dn__in=users))
                )
            yield from self._groups(first, tallies.values_list(*TALLY_KEY).annotate(**OF_TALLIES))

    def of_day(self, day: date) -> Iterator[JobGroup]:
        rows = tallies_between(self.site, day, day + timedelta(1))
        return self._groups(day, rows.values_list(*TALLY_COLUMNS))

    def of_jobs(self, day: date, jobs: QuerySet[Job]) -> Iterator[JobGroup]:
        """Give the groups of some of one day's jobs."""
        return self._groups(day, self.tallied(day, jobs))

    def tallied(self, day: date, jobs: QuerySet[Job]) -> QuerySet[Job, Any]:
        """Make the query that adds up some of one day's jobs into rows of `TALLY_COLUMNS`."""
        alike = defaultdict(list)
        # By the whole month's sets of nodes, so that moving a benchmark's dates costs no new tally.
        if self.attribution.node_digest(day.replace(day=1), add_months(day, 1)):
            for node in sorted(jobs.values_list("node", flat=True).distinct()):
                alike[self.attribution.stand_in(node)].append(node)
        choices = (
            When(node__in=among_texts(nodes), then=Value(stand_in))
            for stand_in, nodes in alike.items()
            if stand_in
        )
        # A constant is left out of the grouping, which an empty CASE would not be.
        stand_in = (
            Case(*choices, default=Value(""), output_field=TextField()) if alike else Value("")
        )
        jobs = jobs.annotate(stand_in=stand_in)
        return jobs.values_list(*GROUPED_BY, "cluster", "stand_in").annotate(**OF_JOBS)

    def _groups(self, day: date, query: QuerySet[Any, Any]) -> Iterator[JobGroup]:
        rows = query.iterator()
        rating_of, power_of = self.attribution.rating, self.attribution.power
        while some := list(islice(rows, LOOKED_UP_AT_ONCE)):
            self._look_up({row[:2] for row in some})
            for account_id, identity_id, nodes, processors, cluster, node, *sums in some:
                shared = self._shared[account_id, identity_id]
                owner, workplace, host_factor, source_id, lacks_submit_times = shared
                if node:
                    workplace = workplace._replace(node=node)
                level, _, name = rating_of(owner.submit_host, day, host_factor, workplace)
                key = (owner, level, source_id, workplace.queue, nodes, processors)
                power = power_of(day, workplace)
                yield JobGroup._make((*key, *sums, cluster, name, power, lacks_submit_times))

    def _look_up(self, pairs: Iterable[tuple[int, int | None]]) -> None:
        """Load these accounts, as plain rows and only as needed: a site may have 100,000."""
        if not (new := [pair for pair in pairs if pair not in self._shared]):
            return
        rows = Account.objects.filter(pk__in={pk for pk, _ in new}).values_list(
            "pk", "source_id", "batch_system", *BatchAccount._fields
        )
        accounts = {row[0]: row for row in rows}
        identities = Identity.objects.in_bulk({pk for _, pk in new if pk})
        for account_id, identity_id in new:
            _, source_id, batch_system, *logged = accounts[account_id]
            account = BatchAccount._make(logged)
            identity = identities[identity_id].logged if identity_id else None
            self._shared[account_id, identity_id] = _Shared(
                self.attribution.owner(account, identity),
                Workplace.of(account, batch_system, node=""),
                account.host_factor,
                source_id,
                account.lacks_submit_times,
            )


def _near(pk: int) -> Q:
    first = pk - pk % LOOKED_UP_AT_ONCE
    return Q(pk__gte=first, pk__lt=first + LOOKED_UP_AT_ONCE)


def jobs_between(site: Site, start: date, stop: date) -> QuerySet[Job]:
    return Job.objects.filter(site=site, end_time__gte=start_of(start), end_time__lt=start_of(stop))


def tallies_between(site: Site, start: date, stop: date) -> QuerySet[Tally]:
    return Tally.objects.filter(
        site=site, latest_end__gte=start_of(start), latest_end__lt=start_of(stop)
    )
