"""Writing what is due to the outbox.

The server replaces records by key, so a message that arrives twice does no harm. A publication is
therefore noted before its first message and marked complete after its last: killed in between, it
is written again.
"""

import logging
from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.db.models import Max

from accounting.apel.history import discard, forget_publications, publish_lock
from accounting.apel.holds import hold
from accounting.apel.overwriting import overwritten_ids
from accounting.apel.planning import Plan
from accounting.apel.transport.outbox import SEND_LOCK, Outbox
from accounting.models import Month, OutboxMessage, Publication
from accounting.models.publishing import KEPT_BACK
from accounting.summaries.summarise import summarise
from portal.core.background import report_progress
from portal.core.errors import Conflict, Refusal
from portal.core.locks import exclusive
from portal.core.models import Site

logger = logging.getLogger(__name__)


def publish_site(site: Site) -> list[Publication]:
    """Publish every month that differs from what APEL was last given, however old."""
    summarise(site)
    with publish_lock(site):
        publications = (_publish(plan) for plan in site_plans(site) if not plan.obstacle)
        return list(filter(None, publications))


def publish_month(month: Month) -> Publication | None:
    """Publish all of a month, changed or not. None if it is held or has nothing to send."""
    summarise(month.site)
    with publish_lock(month.site):
        return _publish(month_plan(month))


def site_plans(site: Site) -> Iterator[Plan]:
    return map(Plan, site.months.order_by("month"))


def month_plan(month: Month) -> Plan:
    plan = Plan(month, again=True)
    if plan.obstacle:
        raise Refusal(f"{month}: {plan.obstacle}")
    return plan


def take_back(month: Month) -> int:
    """Undo a month's publications, if APEL can have had none of them. Returns how many messages."""
    with publish_lock(month.site), exclusive(SEND_LOCK):
        messages = OutboxMessage.objects.filter(publication__month=month)
        names = set(messages.values_list("name", flat=True))
        if (
            messages.exclude(sent_at=None, broker_id="").exists()
            or month.publications.exclude(left_at=None).exists()
            or not names <= set(Outbox().names())
        ):
            raise Conflict(f"{month}: messages have left the outbox, and APEL cannot forget them.")
        forget_publications(month, {"messages in the outbox": (len(names), 0)})
    return len(names)


def _publish(plan: Plan) -> Publication | None:
    if not (plan.last and plan.last.basis == plan.basis):
        _warn_of_faults(plan)
    if plan.conflict:
        hold(plan)
        return None
    if not plan.is_due:
        if plan.last:
            _note_unchanged(plan, plan.last)
        return None
    outbox = Outbox(after=OutboxMessage.objects.aggregate(name=Max("name"))["name"] or "")
    publication = _begin(plan)
    jobs_due, records = sum(day.jobs for day in plan.content.days), 0
    for message in plan.messages():
        name = outbox.add(message.text)
        publication.messages.create(name=name, kind=message.kind, records=message.records)
        records += message.records
        report_progress(records, jobs_due)
    for day in plan.content.days:
        publication.days[day.day.isoformat()] = {
            "jobs": day.jobs,
            "fingerprint": day.fingerprint,
            "published_at": plan.now.isoformat(),
        }
    publication.complete = True
    publication.save(update_fields=["complete", "days"])
    if plan.again:
        _discard_refused(publication)
    logger.info("%s: wrote %d records for %d jobs.", plan.month, records, publication.jobs)
    return publication


def _note_unchanged(plan: Plan, last: Publication) -> None:
    # Release 0.1 kept no marks. While a month is unchanged, its jobs are just those that went.
    if plan.goes_as_jobs and last.jobs and not plan.month.sent_jobs.exists():
        if plan.survey.changed_days:
            return
        with transaction.atomic():
            last.ledger |= _note_jobs(plan)
            last.save(update_fields=["ledger"])
    if last.basis != plan.basis:
        last.basis = plan.basis
        last.save(update_fields=["basis"])


def _note_jobs(plan: Plan) -> dict[str, Any]:
    """Store the marks of the month's job records, and give their part of the ledger."""
    for day, marks in plan.survey.marks_to_note().items():
        plan.month.sent_jobs.update_or_create(day=day, defaults={"marks": marks})
    return {"job_keys": sorted(plan.survey.keys)}


def _discard_refused(publication: Publication) -> None:
    """A publication of the whole month takes the place of earlier messages that cannot go."""
    earlier = OutboxMessage.objects.filter(
        publication__month=publication.month, publication__lt=publication.pk, sent_at=None
    )
    with exclusive(SEND_LOCK):
        discard(earlier.filter(KEPT_BACK))


def _begin(plan: Plan) -> Publication:
    content = plan.content
    due_days = {day.day.isoformat() for day in content.days}
    days = plan.last.days if plan.last else {}
    overwritten = overwritten_ids(plan)
    with transaction.atomic():
        # Retention may have removed jobs while they were being counted.
        if current := Plan(plan.month).obstacle:
            raise Conflict(f"{plan.month}: {current}")
        if plan.last:
            Publication.objects.filter(pk=plan.last.pk).update(ledger={})
        if plan.held:
            plan.held.delete()
        ledger = {"summaries": content.summaries.ledger, "sync": content.sync.ledger}
        return Publication.objects.create(
            month=plan.month,
            message_format=plan.policy.format.name,
            published_at=plan.now,
            jobs=content.jobs,
            totals=content.totals,
            days={day: state for day, state in days.items() if day not in due_days},
            ledger=ledger | (_note_jobs(plan) if plan.goes_as_jobs else {}),
            basis=plan.basis,
            overwritten_ids=overwritten,
        )


def _warn_of_faults(plan: Plan) -> None:
    for reason, jobs in plan.held_jobs().items():
        if reason.is_fault:
            logger.warning("%s: %d jobs are held back: %s.", plan.month, jobs, reason)
