from collections.abc import Iterator
from datetime import datetime, timedelta

from portal.console.domain.observations import Fix, Observation, moment
from portal.console.domain.rules import Rule

CERTIFICATE_NOTICE = timedelta(days=30)
CERTIFICATE_URGENT = timedelta(days=7)


def expiry(
    subject: str, name: str, expires_at: datetime, fix: Fix, now: datetime
) -> Iterator[Observation]:
    if (left := expires_at - now) <= CERTIFICATE_NOTICE:
        yield Observation(
            Rule.CERTIFICATE_EXPIRING,
            subject,
            f"The {name} {'has expired' if expires_at <= now else 'expires within 30 days'}.",
            f"It is valid until {moment(expires_at)}.",
            "Renew it, and enter the new certificate and key.",
            fix,
            is_mild=left > CERTIFICATE_URGENT,
        )
