"""What removing reported summaries would do. They may be all that keeps a CE's month unsent."""

from datetime import date
from typing import NamedTuple

from accounting.apel.domain.policy import Omission
from accounting.apel.foresight import SentMonths
from accounting.apel.standing import Standing
from accounting.reported.importing import ReportedMonth, chosen_summaries, reported_months
from portal.core.models import Site
from portal.core.text import counted


class RemovalPlan(NamedTuple):
    months: list[ReportedMonth]
    warnings: list[str]


def plan_removal(site: Site, month: date | None, ce: str) -> RemovalPlan:
    going = reported_months(site, month, ce)
    months = site.months.filter(month__in={each.month for each in going})
    before, after = Standing.of_all(months), []

    def remove() -> None:
        chosen_summaries(site, month, ce).delete()
        after.extend(Standing.of_all(months))

    warnings = SentMonths([site]).warnings(remove)
    kept_back = {old.month: _kept_back(old) for old in before}
    freed = {
        new.month.label: jobs
        for new in after
        if not new.is_left_out and (jobs := kept_back.get(new.month, 0) - _kept_back(new)) > 0
    }
    if freed:
        warnings.append(
            f"These summaries keep {counted(sum(freed.values()), 'job')} of {', '.join(freed)} "
            "from being published. Remove them only once APEL has cleared the other program's "
            "figures, or it will count those jobs twice."
        )
    return RemovalPlan(going, warnings)


def _kept_back(standing: Standing) -> int:
    return standing.left_out.get(Omission.REPORTED, 0)
