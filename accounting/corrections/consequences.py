"""What follows from a correction, for its preview."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import chain

from django.db.models import Exists, F, Subquery

from accounting.corrections.scope import Scope
from accounting.domain.periods import DAY, month_of
from accounting.models import LogSource
from accounting.summaries.records import jobs_of_ce_record
from portal.core.text import counted


@dataclass(frozen=True, kw_only=True)
class Forecast:
    """What a correction's preview says."""

    warnings: list[str] = field(default_factory=list)  # of the sent months that it changes
    details: list[str]

    @property
    def sentences(self) -> list[str]:
        return [*self.warnings, *self.details]


def months_served(scope: Scope) -> set[date]:
    """Give the months with jobs of the scope, or with others' jobs that its CE records match."""
    months = set(scope.jobs_by_month())
    others = scope.site.accounts.exclude(source=scope.source)
    if others.exists():
        joined = jobs_of_ce_record().filter(account__in=others).values_list(F("end_time") / DAY)
        # A job that ran again has the same CE record, and may end in another month.
        ends = (Subquery(joined.order_by(order)[:1]) for order in ("end_time", "-end_time"))
        days = chain(*scope.ce_records.order_by().values_list(*ends).distinct())
        months |= {month_of(day * DAY) for day in days if day is not None}
    return months - set(scope.site.months.filter(frozen=True).values_list("month", flat=True))


def for_other_jobs(scope: Scope) -> Iterator[str]:
    others = scope.site.accounts.exclude(source=scope.source)
    if not others.exists():
        return
    in_use = scope.ce_records.filter(Exists(jobs_of_ce_record().filter(account__in=others)))
    if records := in_use.count():
        yield (
            f"Jobs that stay at {scope.site} use {counted(records, 'CE record')} of these, and "
            "become local jobs."
        )


def for_shippers(source: LogSource, what: str) -> Iterator[str]:
    """Say what becomes of the source's shippers, if it has any."""
    if hosts := ", ".join(source.shippers.values_list("host", flat=True)):
        yield f"Its shippers ({hosts}) {what}."
