"""Running every check, and keeping the stored findings in step with what they find."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from auditlog.context import disable_auditlog
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from portal.console.checks.registry import CHECKS
from portal.console.domain.facts import Period
from portal.console.domain.observations import Fix, Observation
from portal.console.domain.rules import Rule, Severity
from portal.console.faults import contained
from portal.console.models import Finding
from portal.console.models.findings import FIX, OBSERVED
from portal.console.services import slow_checks
from portal.console.services.slow_checks import Times
from portal.core.locks import exclusive
from portal.core.models import Owner


def find(period: Period | None = None) -> list[Finding]:
    """Run the checks, by default on the last 30 days. Gives unsaved findings, the worst first."""
    return _find(period, skipped=(), times={})


def _find(period: Period | None, skipped: Collection[str], times: Times) -> list[Finding]:
    """Give the stored findings of the `skipped` checks, and enter the others' runs in `times`."""
    now, findings = timezone.now(), dict[str, Finding]()
    days = period or Period.recent(now.date())
    for name in (name for name in CHECKS if name not in skipped):
        began_at = timezone.now()
        findings |= {row.key: row for row in _run_check(name, days, now)}
        times[name] = began_at, timezone.now()
    stored = {row.key: row for row in Finding.objects.order_by()}
    findings |= {key: row for key, row in stored.items() if row.is_open and row.found_by in skipped}
    if period is None:  # the stored findings say nothing of another period
        findings = _unchecked(findings, stored) | findings
    _keep_silences(findings, stored)
    return sorted(findings.values(), key=lambda row: list(Severity).index(Severity(row.severity)))


def refresh_findings(*, in_full: bool = False) -> None:
    """Store what has changed. Pages call this, so that a fix shows at once, even with no worker.

    Unless `in_full`, it leaves out the slow checks whose last results still hold. A GET may write
    only these rows and the reviews of months. They only mirror the checks, so a request that
    another site forges changes nothing that the next minute's run would not.
    """
    with exclusive("findings"):
        times: Times = {}
        skipped = () if in_full else slow_checks.still_true()
        current = {row.key: row for row in _find(None, skipped, times)}
        stored = {row.key: row for row in Finding.objects.order_by()}
        fields = [*OBSERVED, *FIX, "found_by", "is_open"]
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
        slow_checks.note_runs(times)


def _run_check(name: str, period: Period, now: datetime) -> list[Finding]:
    """Give what a check finds. If it raises, give what it had found, and its failure."""
    findings = []
    with contained(f"The {name} check") as attempt:
        for owner, seen in CHECKS[name](period, now):
            findings.append(_finding(name, owner, seen))
    if attempt.error:
        failure = Observation(
            Rule.CHECK_FAILED,
            name,
            f"The {name} check failed, so there may be faults that are not shown.",
            f"It raised {attempt.error}. What it had found before is kept until it works again.",
            "The portal's log has the traceback. An administrator should look into it.",
            Fix("See the runs", "core_taskrun_changelist", query={"task": "console.check"}),
            within=attempt.error,  # so that a silence does not hide another kind of failure
        )
        findings.append(_finding(name, None, failure))
    return findings


def _unchecked(findings: dict[str, Finding], stored: dict[str, Finding]) -> dict[str, Finding]:
    """Give the open findings of the checks that failed, which nothing has shown to be mended."""
    failed = {row.found_by for row in findings.values() if row.rule == Rule.CHECK_FAILED}
    return {
        key: row
        for key, row in stored.items()
        if row.is_open and row.rule != Rule.CHECK_FAILED
        # One that an earlier release stored may be any check's.
        if (row.found_by in failed if row.found_by else failed)
    }


def _superseded(gone: list[Finding], new: list[Finding]) -> list[int]:
    """Give the ids of those that have just handed their silence to a new finding."""
    heirs = {(row.scope, row.rule, row.silence_reason) for row in new}
    return [row.pk for row in gone if (row.scope, row.rule, row.silence_reason) in heirs]


def _keep_silences(findings: dict[str, Finding], stored: dict[str, Finding]) -> None:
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


def _finding(check: str, owner: Owner | None, seen: Observation) -> Finding:
    scope = owner.get_scope() if owner else ""
    identity = json.dumps([scope, seen.rule, seen.subject.casefold(), seen.within])
    fix = seen.fix
    return Finding(
        key=hashlib.sha256(identity.encode()).hexdigest(),
        scope=scope,
        owner=str(owner or ""),
        found_by=check,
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
