"""Releasing a month that APEL had to clear first."""

from accounting.apel.history import drop_publications, publish_lock, resend, why_irrevocable
from accounting.apel.standing import Standing
from accounting.apel.transport.outbox import SEND_LOCK
from accounting.models import Month
from portal.core.errors import Conflict
from portal.core.locks import exclusive


def ticket(standing: Standing) -> str:
    """Word what to ask of APEL's staff. It is empty if they need clear nothing."""
    if not (names := standing.names_to_clear) or not why_irrevocable(standing.month):
        return ""
    return (
        "Please delete all job records, summaries and sync records of the site "
        f"{' and the site '.join(names)} for {standing.month.label} (by end time, UTC), including "
        "the summaries that the server has made of the job records. We have corrected this month, "
        "and the old records would still be counted. We will publish it again once you confirm."
    )


def release(month: Month) -> None:
    """Take it that APEL has done what the ticket asks. The month then counts as never published."""
    with publish_lock(month.site), exclusive(SEND_LOCK):
        if not (names := Standing.of(month).names_to_clear):
            raise Conflict(f"{month} is not held.")
        # The ticket has also cleared the month of any site that has taken one of these names.
        for other in month.of_other_sites_named(names):
            resend(other.pk)
        drop_publications(month, {"cleared by APEL": (False, True)})
