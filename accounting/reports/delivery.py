"""The work that APEL gets from each site, which pledges are met by, and the work it does not."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date
from typing import NamedTuple

from accounting.apel.choices import SendingRules
from accounting.apel.domain.policy import Omission
from accounting.domain.periods import HOUR
from accounting.reported.totals import (
    CeMonth,
    Total,
    counted_as_reported,
    own_totals,
    reported_totals,
)
from portal.core.models import Site

# Something else has published what the portal leaves out for these reasons.
COUNTS_AS_SENT = (None, Omission.BEFORE_FIRST_MONTH, Omission.REPORTED)


class MonthlyWork(NamedTuple):
    """Work is in normalised hours, with HEPscore23 counted 1:1 with HS06."""

    site_id: int
    month: date
    vo: str  # in lower case
    delivered_hours: float
    reported_hours: float  # the part of `delivered_hours` that reported summaries give
    unsent_hours: dict[str, float]  # by reason
    jobs_without_benchmark: int  # their work is not known

    @property
    def all_hours(self) -> float:
        return self.delivered_hours + sum(self.unsent_hours.values())

    @property
    def unsent_share(self) -> float:
        return sum(self.unsent_hours.values()) / self.all_hours if self.all_hours else 0.0


def monthly_work(
    sites: Iterable[Site],
    since: date,
    until: date,
    *,
    before: date = date.max,
    only: Callable[[CeMonth], bool] = lambda _: True,
) -> list[MonthlyWork]:
    """Give each VO's work from the month of `since` to that of `until`, in a few queries.

    The portal's own jobs count only if they ended before the day `before`. `only` chooses CEs.
    """
    sites = list(sites)
    ids, rules = [site.pk for site in sites], SendingRules(sites)
    own = own_totals(ids, since, until, rules, before)
    reported = reported_totals(ids, since, until)
    replaced = counted_as_reported(
        {total.place for total in reported}, {total.place for total in own}, rules
    )
    groups: dict[tuple[int, date, str], tuple[list[Total], list[Total]]]
    groups = defaultdict(lambda: ([], []))
    for total in own:
        if total.place not in replaced and only(total.place):
            groups[*total.place[:2], total.vo][0].append(total)
    for total in reported:
        if total.place in replaced and only(total.place):
            groups[*total.place[:2], total.vo][1].append(total)
    return [_work(*key, *groups[key]) for key in sorted(groups)]


def _work(
    site_id: int, month: date, vo: str, own: list[Total], reported: list[Total]
) -> MonthlyWork:
    reported_work = sum(total.amounts.work for total in reported)
    sent = sum(total.amounts.work for total in own if total.omission in COUNTS_AS_SENT)
    unsent: dict[str, float] = defaultdict(float)
    for total in own:
        if total.omission not in COUNTS_AS_SENT and total.amounts.work:
            unsent[str(total.omission)] += total.amounts.work / HOUR
    return MonthlyWork(
        site_id,
        month,
        vo,
        delivered_hours=(sent + reported_work) / HOUR,
        reported_hours=reported_work / HOUR,
        unsent_hours=dict(unsent),
        jobs_without_benchmark=sum(t.amounts.jobs for t in own + reported if not t.benchmark_type),
    )
