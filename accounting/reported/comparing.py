"""The shadow run: what the portal would send, beside what something else has published."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date

from accounting.apel.choices import SendingRules
from accounting.apel.domain.policy import Omission
from accounting.domain.attribution import LOCAL_SUBMIT_HOST
from accounting.domain.periods import EPOCH
from accounting.reported.domain.comparison import Amounts, Comparison
from accounting.reported.totals import CeMonth, Total, own_totals, own_usage, reported_totals
from portal.core.models import Site

COLUMNS = (
    *("site", "month", "ce", "vo"),
    *("jobs", "reported_jobs", "work_hours", "reported_work_hours", "agrees"),
)
# These leave out a whole CE while something else publishes it, which is when it is compared.
WHILE_SHADOWING = (
    *(None, Omission.BEFORE_FIRST_MONTH, Omission.AFTER_LAST_MONTH),
    *(Omission.REPORTED, Omission.HOST, Omission.SWITCHED_OFF),
)


def compare(
    sites: Iterable[Site], since: date | None = None, until: date | None = None
) -> list[Comparison]:
    """Compare each VO wherever both sides have a CE and month, in a fixed number of queries.

    `since` and `until` are days of the first and the last month.
    """
    by_id = {site.pk: site for site in sites}
    if not (reported := _by_place(reported_totals(by_id, since or EPOCH, until or date.max))):
        return []
    ids, months = {place.site_id for place in reported}, {place.month for place in reported}
    usage = own_usage(ids, min(months), max(months))
    own = _by_place(own_totals(usage, SendingRules(by_id.values())))
    return [
        comparison
        for place in sorted(reported.keys() & own.keys())
        for comparison in _compare_ce(by_id[place.site_id], place, own, reported[place])
    ]


def _by_place(totals: Iterable[Total]) -> dict[CeMonth, list[Total]]:
    groups = defaultdict(list)
    for total in totals:
        groups[total.place].append(total)
    return dict(groups)


def _compare_ce(
    site: Site, place: CeMonth, own: dict[CeMonth, list[Total]], reported: list[Total]
) -> Iterator[Comparison]:
    sendable = []
    unsent: dict[str, Counter[str]] = defaultdict(Counter)
    for total in own[place]:
        if total.omission not in WHILE_SHADOWING:
            unsent[total.vo][str(total.omission)] += total.amounts.jobs
        elif not total.benchmark_type:
            unsent[total.vo][str(Omission.NO_BENCHMARK)] += total.amounts.jobs
        else:
            sendable.append(total)
    local = own.get(place._replace(ce=LOCAL_SUBMIT_HOST), [])
    for vo in sorted({total.vo for total in sendable + reported}):
        yield Comparison(
            site.pk,
            site.name,
            place.month,
            place.ce,
            vo,
            own=Amounts.total(total.amounts for total in sendable if total.vo == vo),
            reported=Amounts.total(total.amounts for total in reported if total.vo == vo),
            unsent_jobs=unsent[vo],
            local_jobs=_jobs(local),
            ce_counts_agree=_jobs(sendable) == _jobs(reported),
        )


def _jobs(totals: list[Total]) -> int:
    return sum(total.amounts.jobs for total in totals)
