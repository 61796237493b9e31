"""Emptying the outbox into the broker, oldest message first.

APEL keeps whichever figures arrive last. So while a message stays behind, the later publications
of its month are sent but stay too, and whoever sends it one day sends them again after it.
"""

from collections.abc import Callable

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from accounting.apel.choices import Choices
from accounting.apel.history import resend
from accounting.apel.pause import pauses
from accounting.apel.transport.outbox import SEND_LOCK, Outbox
from accounting.models import Broker, OutboxMessage
from accounting.models.broker import enabled_broker
from accounting.models.publishing import KEPT_BACK
from portal.core.background import report_progress
from portal.core.errors import Refusal
from portal.core.locks import exclusive
from portal.core.models import Site

OVERTAKEN = "Newer figures went before it. The next publication takes its place."


def send_outbox() -> int:
    """Send what waits, if a broker is enabled, and return how many messages it took.

    The messages of a site that is paused, or has no first month, stay.
    A broker that is down or turns us away ends the run. One that refuses a single message does not.
    """
    with exclusive(SEND_LOCK):
        outbox = Outbox()
        broker = enabled_broker()
        _note_departures(outbox, expected=broker is None)
        outbox.tidy()
        sites = Site.objects.filter(Q(pk__in=pauses()) | Q(publishing_settings__first_month=None))
        skipped = OutboxMessage.objects.filter(publication__month__site__in=sites, sent_at=None)
        waits = set(skipped.values_list("name", flat=True))
        names = [name for name in outbox.names() if name not in waits]
        return _send(outbox, names, broker) if broker and names else 0


class _Run:
    """One pass over the outbox."""

    def __init__(self, outbox: Outbox, deliver: Callable[[str, bytes], str]) -> None:
        self._outbox, self._deliver = outbox, deliver
        # By month, the first publication of which a message stays behind.
        self._stuck_at: dict[int, int] = {}
        self._is_stranger_stuck = False
        self.sent = 0
        self.faults: list[str] = []

    def offer(self, name: str, text: bytes) -> None:
        # A message has no row if its site has gone.
        row = OutboxMessage.objects.filter(name=name)
        found = row.select_related("publication__month__site").defer("publication__ledger")
        message = found.first()
        stays = self._is_stranger_stuck or bool(message and self._follows_a_stuck_one(message))
        if stays and message and message.broker_id:
            return
        try:
            if message:
                _check_first_month(message)
            broker_id = self._deliver(name, text)
        except _Kept as cause:
            row.update(error=str(cause), outage=False)
            self.faults.append(f"{name}: {cause}")
            if message:
                self._stuck_at.setdefault(message.publication.month_id, message.publication_id)
            else:
                self._is_stranger_stuck = True
            return
        self.sent += 1
        sent_at = None if stays else timezone.now()
        row.update(sent_at=sent_at, broker_id=broker_id[:100], error="", outage=False)
        if not stays:
            self._outbox.remove(name)

    def _follows_a_stuck_one(self, message: OutboxMessage) -> bool:
        stuck_at = self._stuck_at.get(message.publication.month_id)
        return stuck_at is not None and stuck_at < message.publication_id


class _Kept(Exception):
    """Why one message stays in the outbox."""


def _send(outbox: Outbox, names: list[str], broker: Broker) -> int:
    from accounting.apel.transport import ams

    def deliver(name: str, text: bytes) -> str:
        try:
            return connection.send(name, text)
        except ams.MessageRefused as refusal:
            raise _Kept(f"{broker} refused it: {refusal}") from refusal

    run = _Run(outbox, deliver)
    try:
        _check_certificate(broker)
        with ams.connect(broker) as connection:
            for done, name in enumerate(names):
                report_progress(done, len(names))
                if text := outbox.read(name):
                    run.offer(name, text)
    except Refusal as outage:
        OutboxMessage.objects.filter(~KEPT_BACK, sent_at=None).update(
            error=str(outage), outage=True
        )
        raise
    if run.faults:
        raise Refusal(f"Sent {run.sent} messages and kept {len(run.faults)}.", *run.faults[:10])
    return run.sent


def _check_certificate(broker: Broker) -> None:
    if (expiry := broker.certificate_expires_at) < timezone.now():
        # The broker would take the messages, and APEL's receiver would then drop them.
        raise Refusal(f"{broker}: the certificate expired on {expiry:%Y-%m-%d}. Enter a new one.")


def _check_first_month(message: OutboxMessage) -> None:
    """Keep a message of a month that could not be taken back when the first month was set."""
    month = message.publication.month
    if Choices.of_sites([month.site_id])[month.site_id].is_before_first_month(month.month):
        raise _Kept(f"{month} is before the first month to publish, so this is not sent.")


def _note_departures(outbox: Outbox, *, expected: bool) -> None:
    """Note the messages that have gone: by another sender if `expected`, and otherwise lost."""
    waiting = OutboxMessage.objects.filter(sent_at=None)
    rows = list(waiting.values_list("pk", "name", "publication__month"))
    present = set(outbox.names())
    with transaction.atomic():
        # One that was overtaken before this look may since have gone, with its old figures.
        _note_overtaking()
        for pk, name, month_id in rows:
            if name in present:
                continue
            if expected:
                waiting.filter(pk=pk).update(sent_at=timezone.now(), error="", outage=False)
            else:
                waiting.filter(pk=pk).delete()
                resend(month_id)
        _note_overtaking()


def _note_overtaking() -> None:
    """Have a month go again if a sender passed a message by, as SSM does with a locked one."""
    later = OutboxMessage.objects.filter(
        publication__month=OuterRef("publication__month"),
        publication__gt=OuterRef("publication"),
        sent_at__isnull=False,
    )
    overtaken = OutboxMessage.objects.filter(Exists(later), sent_at=None)
    for pk, month_id in list(overtaken.values_list("pk", "publication__month")):
        resend(month_id)
        overtaken.filter(~KEPT_BACK, pk=pk).update(error=OVERTAKEN, outage=False)
