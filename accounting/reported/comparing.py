"""The shadow run: what the portal would send, beside what something else has published."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from operator import attrgetter
from typing import TypeVar

from accounting.apel.choices import Choices, SendingRules
from accounting.apel.domain.policy import Omission
from accounting.domain.attribution import LOCAL_SUBMIT_HOST
from accounting.domain.periods import EPOCH
from accounting.models import SubmitHostSettings
from accounting.reported.domain.comparison import Comparison, Result
from accounting.reported.domain.sides import Amounts, Ce, SiteMonth, Turn
from accounting.reported.totals import Total, own_totals, reported_totals
from portal.core.models import Site

Key = TypeVar("Key")

COLUMNS = (
    *("site", "month", "ce", "vo"),
    *("jobs", "reported_jobs", "work_hours", "reported_work_hours", "agrees", "result"),
)
# These leave out a whole CE while something else publishes it, which is when it is compared.
WHILE_SHADOWING = (
    *(None, Omission.BEFORE_FIRST_MONTH, Omission.AFTER_LAST_MONTH),
    *(Omission.REPORTED, Omission.HOST, Omission.SWITCHED_OFF),
)


def compare(
    sites: Iterable[Site], since: date | None = None, until: date | None = None
) -> list[Comparison]:
    """Compare every CE of either side in each month that both have, in a fixed number of queries.

    `since` and `until` are days of the first and the last month.
    """
    by_id, site_month = (
        {site.pk: site for site in sites},
        attrgetter("place.site_id", "place.month"),
    )
    reported = _grouped(reported_totals(by_id, since or EPOCH, until or date.max), site_month)
    if not reported:
        return []
    ids, months = {site_id for site_id, _ in reported}, {month for _, month in reported}
    rules = SendingRules(by_id[site_id] for site_id in ids)
    own = _grouped(own_totals(ids, min(months), max(months), rules), site_month)
    return [
        row
        for key in sorted(reported.keys() & own.keys())
        for row in _compare_month(by_id[key[0]], key[1], own[key], reported[key], rules)
    ]


def _compare_month(
    site: Site, month: date, all_own: list[Total], all_reported: list[Total], rules: SendingRules
) -> Iterator[Comparison]:
    choices, published = rules.choices(site.pk), rules.published_ces(site.pk, month)
    own, reported = _grouped(all_own, _ce_of), _grouped(all_reported, _ce_of)
    ces = []
    for name in sorted(own.keys() | reported.keys()):
        turn, jobs = _turn(choices, name, month), _jobs(_sendable(own[name]))
        is_ours = name in published and turn is Turn.OURS
        ces.append(Ce(name, turn, _jobs(own[name]), jobs, _jobs(reported[name]), is_ours))
    unreported = (total for total in _sendable(all_own) if not reported[_ce_of(total)])
    local_jobs = _jobs(own[LOCAL_SUBMIT_HOST])
    whole = SiteMonth(site.pk, site.name, month, ces, local_jobs, _sums(unreported, "vo"))
    for ce in ces:
        yield from _compare_ce(whole, ce, own[ce.name], reported[ce.name])


def _compare_ce(
    month: SiteMonth, ce: Ce, all_own: list[Total], all_reported: list[Total]
) -> Iterator[Comparison]:
    own, reported = (_grouped(each, attrgetter("vo")) for each in (all_own, all_reported))
    for vo in sorted(own.keys() | reported.keys()):
        unsent: Counter[Omission] = Counter()
        for total in own[vo]:
            if reason := _why_unsent(total):
                unsent[reason] += total.amounts.jobs
        ours, theirs = (
            _sums(side, "benchmark_type") for side in (_sendable(own[vo]), reported[vo])
        )
        row = Comparison(month, ce, vo, ours, theirs, unsent)
        # What the site chooses not to send is listed only where a CE would else have no row.
        has_no_other_row = not (ce.jobs or ce.reported_jobs or ce.name == LOCAL_SUBMIT_HOST)
        if row.result is not Result.NOT_SENT or has_no_other_row:
            yield row


def _turn(choices: Choices, ce: str, month: date) -> Turn:
    """Read the settings themselves: before the first month, a policy hides what is held back."""
    host = next((host for host in choices.hosts if host.submit_host == ce), SubmitHostSettings())
    if host.held_back:
        return Turn.HELD_BACK
    if month > (host.last_month or month):
        return Turn.RETIRED
    first_month = host.first_month or choices.settings.first_month or date.max
    return Turn.OURS if first_month <= month else Turn.NOT_YET


def _ce_of(total: Total) -> str:
    """Give the CE. APEL's client gives local jobs no submit host, where the portal has one."""
    return total.place.ce or (LOCAL_SUBMIT_HOST if total.is_local else "")


def _why_unsent(total: Total) -> Omission | None:
    if total.omission not in WHILE_SHADOWING:
        return total.omission
    return None if total.benchmark_type else Omission.NO_BENCHMARK


def _sendable(totals: list[Total]) -> list[Total]:
    return [total for total in totals if not _why_unsent(total)]


def _grouped(totals: Iterable[Total], key: Callable[[Total], Key]) -> defaultdict[Key, list[Total]]:
    groups = defaultdict(list)
    for total in totals:
        groups[key(total)].append(total)
    return groups


def _sums(totals: Iterable[Total], field: str) -> dict[str, Amounts]:
    groups = _grouped(totals, attrgetter(field))
    return {key: Amounts.total(total.amounts for total in group) for key, group in groups.items()}


def _jobs(totals: list[Total]) -> int:
    return sum(total.amounts.jobs for total in totals)
