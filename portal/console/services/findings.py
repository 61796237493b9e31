"""Running every check, and keeping the stored findings in step with what they find."""

import hashlib
import json
from itertools import chain

from auditlog.context import disable_auditlog
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from portal.console.domain.facts import Period
from portal.console.domain.observations import Observation, Severity
from portal.console.models import Finding
from portal.console.models.findings import FIX, OBSERVED
from portal.console.services.agreement import check_agreement
from portal.console.services.log_checks import check_logs
from portal.console.services.service_checks import check_services
from portal.core.locks import exclusive
from portal.core.models import Owner


def find(period: Period | None = None) -> list[Finding]:
    """What the checks find now, worst first and not stored. By default, on the last 30 days."""
    now = timezone.now()
    period = period or Period.recent(now.date())
    found = chain(check_agreement(period, now), check_logs(period, now), check_services(now))
    findings = {row.key: row for row in (_finding(owner, seen) for owner, seen in found)}
    for key, reason in Finding.objects.values_list("key", "silence_reason"):
        if key in findings:
            findings[key].silence_reason = reason
    return sorted(findings.values(), key=lambda row: list(Severity).index(Severity(row.severity)))


def refresh_findings() -> None:
    """Store what has changed. Pages call this, so that a fix shows at once, even with no worker."""
    with exclusive("findings"):
        current = {row.key: row for row in find()}
        stored = {row.key: row for row in Finding.objects.order_by()}
        fields = [*OBSERVED, *FIX, "is_open"]
        new = [row for key, row in current.items() if key not in stored]
        gone = [row.pk for key, row in stored.items() if key not in current and _is_live(row)]
        changed = []
        for key in current.keys() & stored.keys():
            if any(getattr(current[key], name) != getattr(stored[key], name) for name in fields):
                current[key].pk = stored[key].pk
                changed.append(current[key])
        if new or gone or changed:
            with transaction.atomic(), disable_auditlog():
                Finding.objects.bulk_create(new)
                Finding.objects.bulk_update(changed, fields, batch_size=100)
                Finding.objects.filter(pk__in=gone).update(is_open=False)
                Finding.objects.filter(is_open=False, silence_reason="").delete()


def _is_live(finding: Finding) -> bool:
    return finding.is_open or not finding.is_silenced


def _finding(owner: Owner | None, seen: Observation) -> Finding:
    scope = owner.get_scope() if owner else ""
    identity = json.dumps([scope, seen.rule, seen.subject.casefold(), seen.within])
    fix = seen.fix
    return Finding(
        key=hashlib.sha256(identity.encode()).hexdigest(),
        scope=scope,
        owner=str(owner or ""),
        rule=seen.rule,
        severity=seen.severity.value,
        subject=seen.subject,
        message=seen.message,
        evidence=seen.evidence,
        way_out=seen.way_out,
        fix_label=fix.label,
        fix_url=reverse(
            f"admin:{fix.page}", args=[fix.row_id] if fix.row_id else [], query=dict(fix.query)
        ),
    )
