"""Holding a month that APEL must clear first, and releasing it once APEL has."""

from django.db import transaction

from accounting.apel.history import forget_publications, months_of_sites_named, publish_lock, resend
from accounting.apel.planning import Plan
from accounting.apel.transport.outbox import SEND_LOCK
from accounting.models import HeldMonth, Month
from portal.core.errors import Conflict
from portal.core.locks import exclusive
from portal.core.models import Change


def hold(plan: Plan) -> None:
    """Note a plan's conflict, for the findings and the month's page."""
    sync = plan.last.ledger.get("sync", []) if plan.last else []
    names = sorted({row["Site"] for row in sync}) or [plan.month.site.name]
    facts = {"reason": plan.conflict, "site_names": names, "basis": plan.basis}
    with transaction.atomic():
        HeldMonth.objects.update_or_create(month=plan.month, defaults=facts)
        if not plan.held:
            Change.record(plan.month, {"held": (False, True)})


def ticket(month: Month) -> str:
    """What to ask of APEL's staff; empty if the month needs no clearing."""
    if not (names := _names_to_clear(month)):
        return ""
    return (
        "Please delete all job records, summaries and sync records of the site "
        f"{' and the site '.join(names)} for {month.label} (by end time, UTC), including the "
        "summaries that the server has made of the job records. We have corrected this month, and "
        "the old records would still be counted. We will publish it again once you confirm."
    )


def release(month: Month) -> None:
    """Take it that APEL has done what the ticket asks. The month then counts as never published."""
    with publish_lock(month.site), exclusive(SEND_LOCK):
        if not (names := _names_to_clear(month)):
            raise Conflict(f"{month} is not held.")
        # The ticket has also cleared the month of any site that has taken one of these names.
        for other in months_of_sites_named(names, month):
            resend(other.pk)
        forget_publications(month, {"cleared by APEL": (False, True)})


def _names_to_clear(month: Month) -> list[str]:
    """A month whose jobs overwrite each other is not held, but clearing it frees its format."""
    if held := HeldMonth.objects.filter(month=month).first():
        return list(held.site_names)
    last = month.publications.first()
    return [month.site.name] if last and last.overwritten_ids else []
