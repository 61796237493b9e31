"""Telling operators of each new serious finding, once by each route that is set."""

from collections.abc import Callable, Sequence

from django.conf import settings
from django.core.mail import send_mail
from django.utils import timezone

from portal.console.domain.rules import Severity
from portal.console.models import Finding
from portal.core.errors import Refusal
from portal.core.text import counted

WEBHOOK_TIMEOUT_SECONDS = 10
FINDINGS_IN_ONE_ALERT = 50


def send_alerts() -> int:
    """Send the alerts that are due, and count them. A route that fails delays no other."""
    routes: list[tuple[object, str, Callable[[Sequence[Finding]], None]]] = [
        (settings.ALERT_EMAILS, "emailed_at", _email),
        (settings.ALERT_WEBHOOK, "posted_at", _post),
    ]
    serious = Finding.objects.needing_attention().filter(severity=Severity.SERIOUS)
    sent, faults = 0, list[str]()
    for is_set, sent_at, send in routes:
        if is_set and (due := list(serious.filter(**{sent_at: None})[:FINDINGS_IN_ONE_ALERT])):
            try:
                send(due)
            except Refusal as refusal:
                faults += refusal.faults
            else:
                serious.filter(pk__in=[row.pk for row in due]).update(**{sent_at: timezone.now()})
                sent += 1
    if faults:
        raise Refusal(*faults)
    return sent


def _email(findings: Sequence[Finding]) -> None:
    body = "\n\n".join(
        f"{row.message}\n{row.evidence}\n{row.way_out}\n{_link(row)}" for row in findings
    )
    try:
        send_mail(_headline(findings), body, None, settings.ALERT_EMAILS)
    except OSError as error:  # smtplib's errors included
        raise Refusal(f"The alert could not be e-mailed: {error}") from error


def _post(findings: Sequence[Finding]) -> None:
    import requests

    names = ["rule", "severity", "owner", "subject", "message", "evidence", "way_out"]
    body = {
        # Chat services show this and read it as markup, so it holds nothing from logs or users.
        "text": f"{_headline(findings)}: {settings.PUBLIC_URL}/admin/",
        "findings": [
            {name: getattr(row, name) for name in names} | {"url": _link(row)} for row in findings
        ],
    }
    # A webhook's address is its password, so no error may quote it.
    try:
        reply = requests.post(
            settings.ALERT_WEBHOOK,
            json=body,
            timeout=WEBHOOK_TIMEOUT_SECONDS,
            allow_redirects=False,
        )
    except requests.RequestException as error:
        raise Refusal(f"The webhook could not be reached ({type(error).__name__}).") from None
    if reply.status_code >= 300:
        raise Refusal(f"The webhook answered {reply.status_code}.")


def _headline(findings: Sequence[Finding]) -> str:
    return f"Site Portal has {counted(len(findings), 'new serious finding')}"


def _link(finding: Finding) -> str:
    return settings.PUBLIC_URL + finding.fix_url
