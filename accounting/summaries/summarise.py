"""Bringing summaries and daily usage up to date with the jobs, the rules and the benchmarks.

The database says what is owed: a month lists the days whose jobs changed, and keeps a digest of
the rules and benchmarks that it was summarised with. So this can be killed and run again at will.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, timedelta

from django.db.models import Value

from accounting.domain.periods import DAY, day_of, days_between, start_of
from accounting.models import Account, DailyUsage, Identity, Month, Tally, attribution_for
from accounting.sql import bulk
from accounting.sql.locks import site_transaction, summaries_lock
from accounting.summaries.tallies import TALLY_COLUMNS, TallyReader, jobs_between, tallies_between
from accounting.summaries.totals import Usage, summaries_of, usage_of
from accounting.summaries.updates import SummaryUpdate
from portal.core.models import Site

# Up to these sizes, a change costs only the summaries of the users whose jobs it touches.
FEW_DAYS = 3
FEW_TALLIES = 400
PROGRESS = [
    *("frozen", "change_count", "correction_count"),
    *("stale_days", "stale_correction", "rules_digest", "nodes_digest", "power_digest"),
]

Pair = tuple[int, int | None]  # the ids of an account and an identity


def outdated_months(site: Site, *, or_energy: bool = False) -> list[Month]:
    """Find those whose summaries are out of date or, with `or_energy`, whose daily usage is."""
    attribution = attribution_for(site)
    return [
        month
        for month in site.months.filter(frozen=False).order_by("month")
        if month.stale_days
        or month.rules_digest != attribution.digest(*month.span)
        or (or_energy and month.power_digest != attribution.power_digest(*month.span))
    ]


def summarise(site: Site) -> int:
    """Summarise the months that need it, and give their number.

    It adds up between its transactions, so that other writers never wait for long.
    """
    with summaries_lock(site):
        months = outdated_months(site, or_energy=True)
        for month in months:
            _Summarising(month).run()
    return len(months)


class _Frozen(Exception):
    """Retention has frozen the month between two steps."""


class _Summarising:
    """One month's summarising, in steps that are each a transaction."""

    def __init__(self, month: Month) -> None:
        self._month = month
        self._tallies = TallyReader(month.site)
        self._digest = self._tallies.attribution.digest(*month.span)
        self._power_digest = self._tallies.attribution.power_digest(*month.span)

    def run(self) -> None:
        with suppress(_Frozen, Month.DoesNotExist):
            days, is_small = self._begin()
            if is_small:
                changed = {pair for day in days for pair in self._retally_and_compare(day)}
                self._add_up(days, _users_of(changed))
            else:
                for day in days:
                    self._retally(day)
                self._add_up(days_between(*self._month.span), users=None)

    @contextmanager
    def _step(self) -> Iterator[Month]:
        month = self._month
        with site_transaction(month.site):
            month.refresh_from_db(fields=PROGRESS)
            if month.frozen:
                raise _Frozen
            yield month
            month.save(update_fields=PROGRESS)

    def _begin(self) -> tuple[list[date], bool]:
        """Give the days to tally again, and whether they are few and nothing else has changed."""
        with self._step() as month:
            nodes_digest = self._tallies.attribution.node_digest(*month.span)
            if month.nodes_digest != nodes_digest:
                month.nodes_digest = nodes_digest
                month.stale_days = [start_of(day) // DAY for day in days_between(*month.span)]
            is_same = (month.rules_digest, month.power_digest) == (self._digest, self._power_digest)
            is_small = is_same and len(month.stale_days) <= FEW_DAYS
            month.rules_digest = ""  # so that after a kill, all of the month is added up
        return [day_of(number * DAY) for number in month.stale_days], is_small

    def _retally(self, day: date) -> None:
        with self._step() as month:
            span = day, day + timedelta(1)
            tallies_between(month.site, *span).delete()
            rows = self._tallies.tallied(day, jobs_between(month.site, *span))
            rows = rows.annotate(owner=Value(month.site_id))
            bulk.insert_selection(Tally, (*TALLY_COLUMNS, "site_id"), rows)
            month.stale_days = sorted(set(month.stale_days) - {start_of(day) // DAY})

    def _retally_and_compare(self, day: date) -> set[Pair]:
        """Give the account and identity of each tally that came, went or changed."""
        rows = tallies_between(self._month.site, day, day + timedelta(1)).values_list(
            *TALLY_COLUMNS
        )
        differing = set(rows.iterator())
        self._retally(day)
        differing.symmetric_difference_update(rows.iterator())
        return {row[:2] for row in differing}

    def _add_up(self, days: list[date], users: set[str] | None) -> None:
        """Replace the usage of these days, and the summaries of these users or else of all."""
        month, site = self._month, self._month.site
        usage = [
            (site.pk, day.isoformat(), *row)
            for day in days
            for row in usage_of(self._tallies.of_day(day))
        ]
        groups = self._tallies.between(*month.span, users)
        update = SummaryUpdate(month, summaries_of(site.name, month.month, groups), users)
        with self._step():
            DailyUsage.objects.filter(site=site, day__in=days).delete()
            bulk.insert_rows(DailyUsage, ("site_id", "day", *Usage._fields), usage)
            update.write()
            month.change_count += bool(update)
            month.correction_count += bool(update and month.stale_correction)
            if not month.stale_days:  # or a correction may have come since the days were tallied
                month.stale_correction = ""
            month.rules_digest, month.power_digest = self._digest, self._power_digest


def _users_of(pairs: set[Pair]) -> set[str] | None:
    """Name the users that these count for; None if they are many or some have been removed."""
    if len(pairs) > FEW_TALLIES:
        return None
    account_ids = {account for account, identity in pairs if not identity}
    identity_ids = {identity for _, identity in pairs if identity}
    names = [
        *Account.objects.filter(pk__in=account_ids).values_list("user", flat=True),
        *Identity.objects.filter(pk__in=identity_ids).values_list("dn", flat=True),
    ]
    return set(names) if len(names) == len(account_ids) + len(identity_ids) else None
