"""What the steps of a change-over are judged by, and the form of their verdicts."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Sum
from django.db.models.functions import TruncMonth
from django.urls import reverse
from django.utils import timezone

from accounting.apel.overview import Overview, overviews
from accounting.models import PublishingSettings
from accounting.summaries.summarise import outdated_months
from portal.core.models import Site, User
from portal.core.steps import Remark, State


class Link(NamedTuple):
    label: str
    url: str
    permission: str


class Outcome(NamedTuple):
    state: State  # unless there are faults
    figure: str
    link: Link
    faults: Sequence[Remark] = ()
    notes: Sequence[Remark] = ()


class Usage(NamedTuple):
    month: date
    submit_host: str
    infrastructure: str
    vo: str
    benchmark_type: str
    jobs: int


class Facts:
    """One site's state. Each part is loaded once, and only if a step that is shown needs it."""

    def __init__(self, site: Site, user: User | None) -> None:
        self.site, self._user, self.now = site, user, timezone.now()

    def allows(self, permission: str) -> bool:
        return self._user is None or self._user.has_perm(permission)

    @cached_property
    def settings(self) -> PublishingSettings:
        return PublishingSettings.of(self.site)

    @cached_property
    def usage(self) -> list[Usage]:
        """Of the months that are not frozen, since no benchmark or rule can change the others."""
        frozen = self.site.months.filter(frozen=True).values("month")
        days = self.site.daily_usage.annotate(month=TruncMonth("day")).exclude(month__in=frozen)
        groups = days.values_list(*Usage._fields[:-1]).order_by("month")
        return list(map(Usage._make, groups.annotate(Sum("jobs"))))

    @cached_property
    def is_outdated(self) -> bool:
        """Whether jobs, benchmarks or rules have changed since the usage was added up."""
        return bool(outdated_months(self.site))

    @cached_property
    def reported(self) -> list[tuple[date, str]]:
        """Each month and CE that has reported summaries, oldest first."""
        rows = self.site.reported_summaries.values_list("month", "ce")
        return list(rows.order_by("month", "ce").distinct())

    @cached_property
    def overview(self) -> Overview:
        return overviews([self.site])[self.site]


def page(name: str, *args: int, **query: Any) -> str:
    return reverse(f"admin:accounting_{name}", args=args, query=query)


def span(months: Sequence[date]) -> str:
    """Such as "in 2026-03" or "from 2026-03 to 2026-05"."""
    first, last = min(months), max(months)
    return f"in {first:%Y-%m}" if first == last else f"from {first:%Y-%m} to {last:%Y-%m}"
