"""Running every check, and keeping the stored findings in step with what they find."""

import hashlib
import json
from collections import defaultdict

from auditlog.context import disable_auditlog
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from portal.console.checks.registry import check_all
from portal.console.domain.facts import Period
from portal.console.domain.observations import Observation
from portal.console.domain.rules import Severity
from portal.console.models import Finding
from portal.console.models.findings import FIX, OBSERVED
from portal.core.locks import exclusive
from portal.core.models import Owner


def find(period: Period | None = None) -> list[Finding]:
    """What the checks find now, worst first and not stored. By default, on the last 30 days."""
    now = timezone.now()
    period = period or Period.recent(now.date())
    found = check_all(period, now)
    findings = {row.key: row for row in (_finding(owner, seen) for owner, seen in found)}
    _keep_silences(findings)
    return sorted(findings.values(), key=lambda row: list(Severity).index(Severity(row.severity)))


def refresh_findings() -> None:
    """Store what has changed. Pages call this, so that a fix shows at once, even with no worker.

    It is the one write that a GET may cause. The rows only mirror the checks, so a request that
    another site forges changes nothing that the next minute's run would not.
    """
    with exclusive("findings"):
        current = {row.key: row for row in find()}
        stored = {row.key: row for row in Finding.objects.order_by()}
        fields = [*OBSERVED, *FIX, "is_open"]
        new = [row for key, row in current.items() if key not in stored]
        gone = [row for key, row in stored.items() if key not in current and _is_live(row)]
        changed = []
        for key in current.keys() & stored.keys():
            if any(getattr(current[key], name) != getattr(stored[key], name) for name in fields):
                current[key].pk = stored[key].pk
                changed.append(current[key])
        if new or gone or changed:
            with transaction.atomic(), disable_auditlog():
                Finding.objects.bulk_create(new)
                Finding.objects.bulk_update(changed, fields, batch_size=100)
                Finding.objects.filter(pk__in=[row.pk for row in gone]).update(is_open=False)
                Finding.objects.filter(is_open=False, silence_reason="").delete()
                Finding.objects.filter(pk__in=_superseded(gone, new)).delete()


def _superseded(gone: list[Finding], new: list[Finding]) -> list[int]:
    """Those that have just handed their silence to a new finding."""
    heirs = {(row.scope, row.rule, row.silence_reason) for row in new}
    return [row.pk for row in gone if (row.scope, row.rule, row.silence_reason) in heirs]


def _keep_silences(findings: dict[str, Finding]) -> None:
    stored = {row.key: row for row in Finding.objects.order_by()}
    silenced = defaultdict(list)
    for row in stored.values():
        if row.is_silenced:
            silenced[row.scope, row.rule].append(row)
    for key, finding in findings.items():
        alike = silenced[finding.scope, finding.rule]
        twins = (row for row in alike if _continues(finding, row, row.key not in findings))
        if earlier := stored.get(key) or next(twins, None):
            finding.silence_reason = earlier.silence_reason


def _continues(new: Finding, old: Finding, has_gone: bool) -> bool:
    """Whether a new finding about a resource is an old one, re-keyed by a link or a renaming."""
    if not new.fix_url.startswith(reverse("admin:crr_resource_changelist")):
        return False  # other checks change a key on purpose, to end a silence
    if new.subject.casefold() == old.subject.casefold():
        return has_gone or new.message == old.message
    return old.is_open and has_gone and new.fix_url == old.fix_url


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
        rule=seen.rule.value,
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
