"""Bringing summaries and daily usage up to date with the jobs, the rules and the benchmarks.

The database says what is owed: a month lists the days whose jobs changed, and keeps a digest of
the rules and benchmarks that it was summarised with. So this can be killed and run again at will.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from functools import partial

import numpy as np

from accounting.domain.columns import Columns
from accounting.domain.periods import DAY, start_of
from accounting.models import DailyUsage, Month, attribution_for
from accounting.sql import bulk
from accounting.sql.locks import site_transaction, summaries_lock
from accounting.sql.lookup import among_texts, columns_where
from accounting.sql.reading_ahead import read_ahead
from accounting.summaries import sheets
from accounting.summaries.assessing import Assessor
from accounting.summaries.sheets import NewSheet, Sheet
from accounting.summaries.totals import SummaryTotals
from accounting.summaries.updates import SummaryUpdate
from accounting.summaries.usage import UsageTotals
from portal.core.models import Site

PROGRESS = [
    *("frozen", "change_count", "correction_count"),
    *("stale_days", "stale_correction", "rules_digest", "power_digest"),
]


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

    It writes a day at a time, so that other writers never wait for long.
    """
    with summaries_lock(site):
        if months := outdated_months(site, or_energy=True):
            assessor = Assessor(site)
            with bulk.long_writing():
                for month in months:
                    _Summarising(month, assessor).run()
    return len(months)


class _Frozen(Exception):
    """Retention has frozen the month between two steps."""


class _Summarising:
    """One month's summarising, in steps that are each a transaction."""

    def __init__(self, month: Month, assessor: Assessor) -> None:
        self._month, self._site, self._assessor = month, month.site, assessor
        attribution = assessor.attribution
        self._digests = attribution.digest(*month.span), attribution.power_digest(*month.span)
        self._summaries, self._usage = SummaryTotals(self._assessor), UsageTotals(self._assessor)

    def run(self) -> None:
        with suppress(_Frozen, Month.DoesNotExist):
            days, is_all_owed = self._begin()
            others = sorted(set(sheets.stored_days(self._month)) - set(days))
            if is_all_owed or not others:
                self._add_all(days, others)
            else:
                self._add_changes(days, others)

    def _begin(self) -> tuple[list[date], bool]:
        """Give the days to read again, and whether the other days must be added up anew too."""
        has_sheets = self._month.sheets.exists()  # which an upgraded or restored month lacks
        unread = [] if has_sheets else sheets.days_with_jobs(self._month)
        with self._step() as month:
            month.stale_days = sorted({*month.stale_days, *(start_of(d) // DAY for d in unread)})
            is_same = has_sheets and (month.rules_digest, month.power_digest) == self._digests
            month.rules_digest = ""  # so that after a kill, all of the month is added up
        return sheets.stale_days(month), not is_same

    def _add_all(self, days: list[date], others: list[date]) -> None:
        for new in self._read_again(days):
            self._replace_day(new)
        # The next day is added up while this one is written.
        for day, usage in zip(others, read_ahead(self._count_stored, others), strict=True):
            with self._step():
                self._replace_usage(day, usage)
        start, stop = self._month.span
        its = self._site.daily_usage.filter(day__gte=start, day__lt=stop)
        with self._step():
            its.exclude(day__in=[*days, *others]).delete()
        self._finish(users=None)

    def _add_changes(self, days: list[date], others: list[date]) -> None:
        """Make new summaries only for those who have, or had, jobs on the days that changed."""
        names: set[str] = set()
        for sheet in sheets.stored_sheets(self._month, days):
            names.update(self._users_in(sheet))
        for new in self._read_again(days):
            names.update(self._users_in(self._replace_day(new)))
        users = list(names)
        accounts = self._site.accounts.filter(user__in=among_texts(users))
        identities = self._site.identities.filter(dn__in=among_texts(users))
        account_ids, identity_ids = (columns_where(r, ["id"])["id"] for r in (accounts, identities))
        for sheet in sheets.stored_sheets(self._month, others):
            identity = sheet.jobs["identity_id"]
            is_local = (identity == 0) & np.isin(sheet.jobs["account_id"], account_ids)
            theirs = sheet.only(is_local | np.isin(identity, identity_ids))
            self._summaries.add(self._assessor.assess(theirs))
        self._finish(users)

    def _users_in(self, sheet: Sheet) -> list[str]:
        numbers = np.unique(self._assessor.credit(sheet.jobs)).tolist()
        return [self._assessor.credits.values[number].global_user_name for number in numbers]

    def _read_again(self, days: list[date]) -> Iterator[NewSheet]:
        return read_ahead(partial(NewSheet.read, self._month), days)

    def _replace_day(self, new: NewSheet) -> Sheet:
        with self._step() as month:
            sheet = new.store(month)
            self._replace_usage(sheet.day, self._count(sheet))
            month.stale_days = sorted(set(month.stale_days) - {start_of(sheet.day) // DAY})
        return sheet

    def _count(self, sheet: Sheet) -> Columns:
        """Keep a day's jobs for the summaries, and give its usage."""
        sheet = self._assessor.assess(sheet)
        self._summaries.add(sheet)
        return self._usage.of(sheet)

    def _count_stored(self, day: date) -> Columns:
        if not (sheet := sheets.stored_sheet(self._month, day)):
            raise _Frozen  # since nothing else removes a sheet
        return self._count(sheet)

    def _replace_usage(self, day: date, usage: Columns) -> None:
        self._site.daily_usage.filter(day=day).delete()
        bulk.insert(DailyUsage, usage, site_id=self._site.pk, day=day)

    def _finish(self, users: list[str] | None) -> None:
        """Replace the summaries of these users, or else of all."""
        update = SummaryUpdate(self._month, self._summaries.columns(), users)
        with self._step() as month:
            update.write()
            month.change_count += bool(update)
            month.correction_count += bool(update and month.stale_correction)
            if not month.stale_days:  # or a correction may have come since the days were read
                month.stale_correction = ""
            month.rules_digest, month.power_digest = self._digests

    @contextmanager
    def _step(self) -> Iterator[Month]:
        month = self._month
        with site_transaction(self._site):
            month.refresh_from_db(fields=PROGRESS)
            if month.frozen:
                raise _Frozen
            before = [getattr(month, name) for name in PROGRESS]
            yield month
            if before != [getattr(month, name) for name in PROGRESS]:
                month.save(update_fields=PROGRESS)
