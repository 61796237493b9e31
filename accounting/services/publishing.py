"""Writing what is due to the outbox.

The server replaces records by key, so a message that arrives twice does no harm. A publication is
therefore noted before its first message and marked complete after its last: killed in between, it
is written again.
"""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager

from django.db import transaction

from accounting.models import Month, OutboxMessage, Publication
from accounting.services.outbox import SEND_LOCK, Outbox
from accounting.services.planning import Plan
from accounting.services.summarise import summarise
from portal.core.background import report_progress
from portal.core.errors import Conflict, Refusal
from portal.core.locks import exclusive
from portal.core.models import Change, Site

logger = logging.getLogger(__name__)


def publish_site(site: Site) -> list[Publication]:
    """Publish every month that differs from what APEL was last given, however old."""
    summarise(site)
    with _lock(site):
        publications = (_publish(plan) for plan in site_plans(site) if not plan.obstacle)
        return list(filter(None, publications))


def publish_month(month: Month) -> Publication | None:
    """Publish all of a month, changed or not. None if it holds nothing to send."""
    summarise(month.site)
    with _lock(month.site):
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
    with _lock(month.site), exclusive(SEND_LOCK):
        outbox = Outbox()
        messages = OutboxMessage.objects.filter(publication__month=month)
        names = set(messages.values_list("name", flat=True))
        if messages.exclude(sent_at=None).exists() or not names <= set(outbox.names()):
            raise Conflict(f"{month}: messages have left the outbox, and APEL cannot forget them.")
        # If this is cut short, what remains must not pass for a whole month.
        month.publications.update(resend=True)
        for name in names:
            outbox.remove(name)
        with transaction.atomic():
            month.publications.all().delete()
            Change.record(month, {"messages in the outbox": (len(names), 0)})
    return len(names)


def _lock(site: Site) -> AbstractContextManager[bool]:
    return exclusive(f"apel:publish:{site.pk}")


def _publish(plan: Plan) -> Publication | None:
    if not (plan.last and plan.last.basis == plan.basis):
        _warn_of_faults(plan)
    if not plan.is_due:
        if plan.last and plan.last.basis != plan.basis:
            plan.last.basis = plan.basis
            plan.last.save(update_fields=["basis"])
        return None
    outbox = Outbox()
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
    logger.info("%s: wrote %d records for %d jobs.", plan.month, records, publication.jobs)
    return publication


def _begin(plan: Plan) -> Publication:
    content = plan.content
    due_days = {day.day.isoformat() for day in content.days}
    days = plan.last.days if plan.last else {}
    with transaction.atomic():
        # Retention may have removed jobs while they were being counted.
        if current := Plan(plan.month).obstacle:
            raise Conflict(f"{plan.month}: {current}")
        if plan.last:
            Publication.objects.filter(pk=plan.last.pk).update(ledger={})
        return Publication.objects.create(
            month=plan.month,
            message_format=plan.policy.format.name,
            published_at=plan.now,
            jobs=content.jobs,
            totals=content.totals,
            days={day: state for day, state in days.items() if day not in due_days},
            ledger={"summaries": content.summaries.ledger, "sync": content.sync.ledger},
            basis=plan.basis,
        )


def _warn_of_faults(plan: Plan) -> None:
    for hold, jobs in plan.held_jobs().items():
        if hold.is_fault:
            logger.warning("%s: %d jobs are held back: %s.", plan.month, jobs, hold)
