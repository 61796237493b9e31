"""One site's part in a federation's pledge."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from portal.federations.domain.pledges import Promise, Tally, VoYear, Work


class Tenure(NamedTuple):
    """The first and the last month in which a site is in a federation."""

    first: date
    last: date

    def covers(self, day: date) -> bool:
        return self.first <= day.replace(day=1) <= self.last


class Contribution(NamedTuple):
    vo: str
    delivered_hours: float
    unsent_hours: float
    percent_of_own_pledge: float | None
    percent_of_federation_pledge: float | None


def contribution_of(
    year: VoYear, tenure: Tenure, promises: Iterable[Promise], work: Iterable[Work]
) -> Contribution:
    """Judge a site on the months of the federation's year in which it was a member.

    Its own pledges may begin in another month, so each month is judged by the one that covers it.
    """
    hours = {each.start: each.hours for each in year.months if tenure.covers(each.start)}
    own = sorted(promise for promise in promises if promise.vo == year.vo)
    power = {month: promise.power for promise in own for month in hours if promise.covers(month)}
    whole = Tally(year.power * sum(hours.values()))
    pledged = Tally(sum(power[month] * hours[month] for month in power))
    for row in work:
        if row.vo == year.vo and row.month in hours:
            whole.add(row)
            if row.month in power:
                pledged.add(row)
    return Contribution(
        year.vo, whole.delivered_hours, whole.unsent_hours, pledged.percent, whole.percent
    )
