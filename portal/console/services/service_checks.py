"""Can the portal reach APEL and the clouds, and will it still next month?"""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

from accounting.services.publishing_status import enabled_broker, publishing_status
from cloudsched.models import Group, Poll
from portal.console.domain.observations import Fix, Observation, Severity, counted, moment
from portal.core.errors import Refusal
from portal.core.models import Owner, Site

BROKER_PATIENCE = timedelta(hours=1)
SSM_PATIENCE = timedelta(hours=24)  # it is commonly run once a day
CERTIFICATE_NOTICE = timedelta(days=30)
CERTIFICATE_URGENT = timedelta(days=7)
SERIOUS_AFTER_FAILURES = 3  # one dropped connection should not wake anybody

Found = Iterator[tuple[Owner | None, Observation]]


def check_services(now: datetime) -> Found:
    yield from _waiting_messages(now)
    yield from _expiring_certificates(now)
    yield from _failing_polls()


def _waiting_messages(now: datetime) -> Found:
    broker = enabled_broker()
    for site, status in publishing_status(Site.objects.all()).items():
        if status.waiting_since is None:
            continue
        patience = BROKER_PATIENCE if broker else SSM_PATIENCE
        is_late = status.stuck or now - status.waiting_since > patience
        if broker and not is_late:
            continue
        refused = f" {status.stuck:,} were refused or are held." if status.stuck else ""
        seen = Observation(
            "outbox_waiting",
            Severity.SERIOUS if is_late else Severity.NOTICE,
            site.name,
            f"APEL messages of {site} wait in the outbox.",
            f"{counted(status.waiting, 'message')}, since {moment(status.waiting_since)}.{refused}",
            "The messages and the sending task's runs say why."
            if broker
            else "Set a broker, or have SSM drain the outbox.",
            Fix("See the messages", "accounting_outboxmessage_changelist")
            if broker
            else Fix("Set a broker", "accounting_broker_add"),
        )
        yield site, seen


def _expiring_certificates(now: datetime) -> Found:
    from accounting.domain.apel.signing import read_certificate  # X.509 is slow to import

    if broker := enabled_broker():
        fix = Fix("Replace it", "accounting_broker_change", broker.pk)
        name = f"host certificate for {broker}"
        for seen in _expiry(str(broker), name, broker.certificate_expires_at, fix, now):
            yield None, seen
    for group in Group.objects.all():
        with suppress(Refusal):  # a group need not have one, and it is handed on as it is
            expires_at = read_certificate(group.worker_cert.reveal()).not_valid_after_utc
            fix = Fix("Replace it", "cloudsched_group_change", group.pk)
            for seen in _expiry(group.name, f"worker certificate of {group}", expires_at, fix, now):
                yield group, seen


def _expiry(
    subject: str, name: str, expires_at: datetime, fix: Fix, now: datetime
) -> Iterator[Observation]:
    if (left := expires_at - now) <= CERTIFICATE_NOTICE:
        yield Observation(
            "certificate_expiring",
            Severity.SERIOUS if left <= CERTIFICATE_URGENT else Severity.WARNING,
            subject,
            f"The {name} {'has expired' if expires_at <= now else 'expires within 30 days'}.",
            f"It is valid until {moment(expires_at)}.",
            "Renew it, and enter the new certificate and key.",
            fix,
        )


def _failing_polls() -> Found:
    for poll in Poll.objects.failing():
        source = poll.source
        age = f"Its data is from {moment(poll.succeeded_at)}." if poll.succeeded_at else ""
        seen = Observation(
            "poll_failing",
            Severity.SERIOUS if poll.failures >= SERIOUS_AFTER_FAILURES else Severity.WARNING,
            source.name,
            f"Polling {'cloud' if poll.cloud else 'the'} {poll} fails.",
            f"{poll.error} {age}".strip(),
            "Check its address and credentials, then test the connection.",
            Fix(f"Open {source.name}", f"cloudsched_{source._meta.model_name}_change", source.pk),
            "cloud" if poll.cloud else "pool",
        )
        yield poll.group, seen
