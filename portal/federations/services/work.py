"""The work of our sites and of collected ones, in one shape."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime

from django.db.models import QuerySet
from django.utils import timezone

from accounting.domain.periods import add_months
from accounting.reports.delivery import monthly_work
from portal.core.models import Site
from portal.federations.domain.pledges import FIRST_YEAR, Work
from portal.federations.models import CollectedSite, CollectedWork, Federation, Membership

Member = Membership | CollectedSite


def own_work(sites: Iterable[Site], since: date, until: date) -> dict[int, list[Work]]:
    """Load our sites' work by their id, from the month of `since` to that of `until`."""
    work = defaultdict(list)
    for row in monthly_work(sites, since, until):
        work[row.site_id].append(Work._make(getattr(row, name) for name in Work._fields))
    return work


def members_of(federations: QuerySet[Federation] | Sequence[Federation]) -> list[Member]:
    own = Membership.objects.filter(federation__in=federations).select_related("site")
    collected = CollectedSite.objects.filter(federation__in=federations)
    return [*own, *collected.with_parts()]


def members_work(
    members: Sequence[Member], own: Mapping[int, list[Work]], since: date, until: date
) -> dict[Member, list[Work]]:
    """Each member's work while it was one. `own` is what `own_work` gives for our sites."""
    federations = {member.federation_id for member in members}
    rows = CollectedWork.objects.filter(
        usage__site__federation__in=federations, month__range=(since, until)
    )
    collected = defaultdict(list)
    for site_id, *row in rows.values_list("usage__site", *Work._fields):
        collected[site_id].append(Work._make(row))

    def of(member: Member) -> list[Work]:
        if isinstance(member, Membership):
            work = own.get(member.site_id, [])
        else:
            work = collected[member.pk]
        return [row for row in work if member.tenure.covers(row.month)]

    return {member: of(member) for member in members}


def gaps(members: Iterable[Member], end: date, now: datetime) -> list[str]:
    """Why the members' work before `end` may be more than is known."""
    found = []
    for site in members:
        if not isinstance(site, CollectedSite) or (site.joined and site.joined >= end):
            continue
        usage = getattr(site, "usage", None)
        if usage is None or usage.collected_at is None:
            found.append(f"No usage has been collected from {site}, so its work is not counted.")
        elif usage.problem(now) and usage.collected_at.date() <= _end_of_work(site, end):
            found.append(f"The work of {site} is known up to {usage.collected_at:%Y-%m-%d} only.")
    return found


def _end_of_work(member: Member, end: date) -> date:
    return min(end, add_months(member.left, 1)) if member.left else end


def has_counted(member: Member) -> bool:
    """Whether any of its work is in the federation's reports."""
    span = date(FIRST_YEAR, 1, 1), timezone.now().date()
    own = own_work([member.site], *span) if isinstance(member, Membership) else {}
    return bool(members_work([member], own, *span)[member])
