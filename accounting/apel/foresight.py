"""Naming the sent months that an edit or a correction would change, before it is made."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from accounting.apel.effects import effect
from accounting.apel.standing import Standing
from accounting.domain.message_formats import Kind
from accounting.models import Month, Publication
from portal.core.models import Site


def sent_standings(sites: Iterable[Site]) -> list[Standing]:
    """Note the terms of the sites' published months. That reads none of their jobs."""
    published = Publication.objects.values("month")
    return Standing.of_all(Month.objects.filter(site__in=sites, pk__in=published))


def warnings_of_edit(before: list[Standing], after: list[Standing]) -> list[str]:
    """Compare `sent_standings` from before and after an edit, which may since have been undone.

    It adds up each month whose terms differ, so call it outside a transaction.
    """
    earlier = {standing.month.pk: standing for standing in before}
    changed = []
    for new in after:
        old, month = earlier.get(new.month.pk, new), new.month
        # A change that was waiting, or that could not go, would now go or wait.
        is_set_free = old.lasting_obstacle or (old.is_closed and not new.is_closed)
        if new.lasting_obstacle or not (is_set_free or old.terms.changes_to(new.terms)):
            continue
        shift = effect(month, new.agreed_terms, new.terms)
        is_new = is_set_free or not old.agreed_terms.changes_to(old.terms)
        if shift and (is_new or effect(month, old.terms, new.terms)):
            changed.append((new, f"{month.label} ({shift})"))
    return _sentences(changed)


def warnings_of_correction(site: Site, months: Iterable[date]) -> list[str]:
    """Name those of the months, whose jobs a correction changes, that have been sent."""
    wanted = set(months)
    sent = (each for each in sent_standings([site]) if each.month.month in wanted)
    return _sentences((standing, standing.month.label) for standing in sent)


def _sentences(changed: Iterable[tuple[Standing, str]]) -> list[str]:
    labels = defaultdict(list)
    for standing, label in changed:
        labels[standing.month.site.name, _outcome(standing)].append(label)
    return [
        f"This changes what {site} has sent of {', '.join(its)}. {outcome}"
        for (site, outcome), its in labels.items()
    ]


def _outcome(standing: Standing) -> str:
    if standing.lasting_obstacle:
        return f"APEL keeps what it has. {standing.lasting_obstacle}"
    if standing.policy.format.kind is Kind.JOBS:
        return "It went as job records, so it may be held until APEL has cleared it."
    if standing.is_closed:
        return "APEL keeps what it has until you approve the change."
    return "APEL gets the new figures with the next publication."
