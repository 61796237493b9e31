"""Every check. Each gives what it finds, with the site or cloud group that it is about."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

from portal.console.checks.agreement import check_agreement
from portal.console.checks.apel import check_apel
from portal.console.checks.attribution import check_attribution
from portal.console.checks.clouds import check_clouds
from portal.console.checks.corrections import check_corrections
from portal.console.checks.logs import check_logs
from portal.console.checks.pledges import check_collection, check_pledges
from portal.console.checks.warnings import check_warnings
from portal.console.domain.facts import Period
from portal.console.domain.observations import Observation
from portal.core.models import Owner

Found = tuple[Owner | None, Observation]

CHECKS: list[Callable[[Period, datetime], Iterable[Found]]] = [
    check_agreement,
    check_logs,
    check_corrections,
    check_attribution,
    check_warnings,
    check_apel,
    check_clouds,
    check_pledges,
    check_collection,
]


def check_all(period: Period, now: datetime) -> Iterator[Found]:
    for check in CHECKS:
        yield from check(period, now)


def check_services(now: datetime) -> Iterator[Found]:
    """Only the checks of what the portal talks to: APEL, the clouds and the pools."""
    for check in (check_apel, check_clouds):
        yield from check(Period.recent(now.date()), now)
