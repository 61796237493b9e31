"""Emptying the outbox into the broker, oldest message first."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounting.models import Broker, OutboxMessage, Publication, PublishingSettings
from accounting.services.outbox import SEND_LOCK, Outbox
from accounting.services.publishing_status import enabled_broker
from portal.core.background import report_progress
from portal.core.errors import Refusal
from portal.core.locks import exclusive


def send_outbox() -> int:
    """Send what waits, if a broker is enabled, and return how many messages it took.

    A broker that is down or turns us away ends the run. One that refuses a single message does not.
    """
    with exclusive(SEND_LOCK):
        outbox = Outbox()
        broker = enabled_broker()
        _note_departures(outbox, expected=broker is None)
        outbox.tidy()
        names = outbox.names()
        return _send(outbox, names, broker) if broker and names else 0


def _send(outbox: Outbox, names: list[str], broker: Broker) -> int:
    from accounting.services import ams

    if (expiry := broker.certificate_expires_at) < timezone.now():
        # The broker would take the messages, and APEL's receiver would then drop them.
        raise Refusal(f"{broker}: the certificate expired on {expiry:%Y-%m-%d}. Enter a new one.")
    sent, faults = 0, []
    with ams.connect(broker) as connection:
        for done, name in enumerate(names):
            report_progress(done, len(names))
            if not (text := outbox.read(name)):
                continue
            # A message has no row if its writer was killed before noting it.
            row = OutboxMessage.objects.filter(name=name)
            try:
                error = _before_first_month(row)
                if not error:
                    _note_acceptance(row, connection.send(name, text))
                    outbox.remove(name)
                    sent += 1
            except ams.MessageRefused as refusal:
                error = f"{broker} refused it: {refusal}"
            if error:
                row.update(error=error)
                faults.append(f"{name}: {error}")
    if faults:
        raise Refusal(f"Sent {sent} messages and kept {len(faults)}.", *faults[:10])
    return sent


def _before_first_month(row: QuerySet[OutboxMessage]) -> str:
    """The daily task may have published a site's history before anyone set its first month."""
    message = row.select_related("publication__month__site").defer("publication__ledger").first()
    if message:
        month = message.publication.month
        first_month = PublishingSettings.of(month.site).first_month
        if first_month and month.month < first_month:
            return f"{month} is before the first month to publish. Take it back, or change that."
    return ""


@transaction.atomic
def _note_acceptance(row: QuerySet[OutboxMessage], broker_id: str) -> None:
    for message in row.exclude(error=""):
        # It has just replaced any newer figures that overtook it.
        later = OutboxMessage.objects.filter(
            publication__month=message.publication.month_id, publication__gt=message.publication_id
        )
        if later.exclude(sent_at=None).exists():
            _resend(message.publication.month_id)
    row.update(sent_at=timezone.now(), broker_id=broker_id[:100], error="")


def _note_departures(outbox: Outbox, *, expected: bool) -> None:
    """With no broker, another sender empties the outbox. With one, a missing message is lost."""
    waiting = OutboxMessage.objects.filter(sent_at=None)
    rows = list(waiting.values_list("pk", "name", "publication__month"))
    present = set(outbox.names())
    with transaction.atomic():
        for pk, name, month_id in rows:
            if name in present:
                continue
            if expected:
                waiting.filter(pk=pk).update(sent_at=timezone.now(), error="")
            else:
                waiting.filter(pk=pk).delete()
                _resend(month_id)


def _resend(month_id: int) -> None:
    latest = Publication.objects.filter(month=month_id).values("pk")[:1]
    Publication.objects.filter(pk__in=latest).update(resend=True)
