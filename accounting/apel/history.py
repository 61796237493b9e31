"""The record of what a month has sent: marking it for a repeat, dropping it and thinning it."""

from collections.abc import Mapping
from contextlib import AbstractContextManager

from django.db import transaction
from django.db.models import F, Max, QuerySet

from accounting.apel import sent_record
from accounting.apel.transport.outbox import SEND_LOCK, Outbox
from accounting.models import HeldMonth, Month, OutboxMessage, Publication
from portal.core.errors import Conflict
from portal.core.locks import exclusive
from portal.core.models import Change, Site


def publish_lock(site: Site) -> AbstractContextManager[bool]:
    return exclusive(f"apel:publish:{site.pk}")


def resend(month_id: int) -> None:
    """Have the next publication write all of a month, changed or not."""
    latest = Publication.objects.filter(month=month_id).values("pk")[:1]
    Publication.objects.filter(pk__in=latest).update(resend=True)


def note_new_ledger(month: Month) -> None:
    """Count it in its transaction, so that a restore can tell which of two ledgers is later."""
    Month.objects.filter(pk=month.pk).update(ledger_version=F("ledger_version") + 1)


def discard(messages: QuerySet[OutboxMessage]) -> None:
    """Remove messages from the outbox and from the record. Hold the outbox's lock."""
    outbox = Outbox()
    for name in messages.values_list("name", flat=True):
        outbox.remove(name)
    messages.delete()


def drop_publications(month: Month, changes: Mapping[str, tuple[object, object]]) -> None:
    """Make a month count as never published, and log that with `changes`. Hold both locks."""
    # If this is cut short, what remains must not pass for a whole month.
    resend(month.pk)
    discard(OutboxMessage.objects.filter(publication__month=month, sent_at=None))
    with transaction.atomic():
        month.publications.all().delete()
        month.sent_jobs.all().delete()
        HeldMonth.objects.filter(month=month).delete()
        note_new_ledger(month)
        Change.record(month, changes)
    sent_record.write(month)


def take_back(month: Month) -> int:
    """Undo a month's publications, if APEL can have had none of them. Give how many messages."""
    with publish_lock(month.site), exclusive(SEND_LOCK):
        if reason := why_irrevocable(month):
            raise Conflict(f"{month}: {reason}")
        count = OutboxMessage.objects.filter(publication__month=month).count()
        drop_publications(month, {"messages in the outbox": (count, 0)})
    return count


def why_irrevocable(month: Month) -> str:
    """Say why APEL may have something of the month; empty if it can be taken back."""
    messages = OutboxMessage.objects.filter(publication__month=month)
    if (
        messages.exclude(sent_at=None, broker_id="").exists()
        or month.publications.exclude(left_at=None).exists()
        or not set(messages.values_list("name", flat=True)) <= set(Outbox().names())
    ):
        return "messages have left the outbox, and APEL deletes nothing."
    # An earlier release noted a message after writing it, and a lost one may have arrived.
    if month.publications.exclude(complete=True, resend=False).exists():
        return "a publication was cut short or lost, so APEL may have part."
    return ""


def prune_history(site: Site) -> None:
    """Remove the publications and messages of frozen months, as far as they have left the outbox.

    A month's latest publication stays. It stops the month from going twice, or in another format.
    """
    with publish_lock(site):
        for month in site.months.filter(frozen=True, publications__isnull=False).distinct():
            _prune_month(month)


def _prune_month(month: Month) -> None:
    messages = OutboxMessage.objects.filter(publication__month=month)
    left_at = messages.aggregate(time=Max("sent_at"))["time"]
    # Whether a waiting message has been overtaken shows in the others.
    if left_at is None or messages.filter(sent_at=None).exists():
        return
    sent_record.write(month)  # which keeps nothing of a frozen month's single jobs
    with transaction.atomic():
        latest = month.publications.values_list("pk", flat=True)[0]
        month.publications.exclude(pk=latest).delete()
        month.publications.update(left_at=left_at)
        messages.delete()
        month.sent_jobs.all().delete()
