"""The last step of publishing: writing what may go to the outbox.

The server replaces records by key, so a message that arrives twice does no harm. A publication is
therefore noted before its first message and marked complete after its last: killed in between, it
is written again. Each message is noted before it is written too, or a kill would leave one that
nothing could take out again.
"""

import logging
from datetime import date

from django.db import transaction
from django.db.models import Max

from accounting.apel import sent_record
from accounting.apel.approval import agree, review
from accounting.apel.history import discard, note_new_ledger, publish_lock, resend
from accounting.apel.standing import Standing
from accounting.apel.transport.outbox import SEND_LOCK, Outbox
from accounting.apel.unwanted import take_back_unwanted
from accounting.models import HeldMonth, Month, OutboxMessage, Publication
from accounting.models.basis import BASIS_FIELDS
from accounting.models.publishing import KEPT_BACK
from accounting.summaries.summarise import summarise
from portal.core.background import report_progress
from portal.core.errors import Conflict
from portal.core.locks import exclusive
from portal.core.models import Change, Site

logger = logging.getLogger(__name__)


def publish_site(site: Site) -> list[Publication]:
    """Publish every month that differs from what APEL was last given, however old.

    A closed month that has changed by more than late records waits for approval instead.
    """
    summarise(site)
    take_back_unwanted(site.pk)
    with publish_lock(site):
        sent_record.keep_up(site)
        months = [
            each.month
            for each in Standing.of_all(site.months.all())
            if not (each.obstacle or each.is_at_rest)
        ]
        # One at a time: each keeps what it has read, and settings may change during a long run.
        standings = map(Standing.of, months)
        return list(filter(None, (_publish(each) for each in standings if not each.obstacle)))


def publish_month(month: Month) -> Publication | None:
    """Publish all of a month, changed or not. Give None if it is held, waits or has no jobs."""
    summarise(month.site)
    take_back_unwanted(month.site_id)
    with publish_lock(month.site):
        standing = Standing.of(month, again=True)
        standing.refuse_if_obstructed()
        sent_record.keep_up(month.site)
        return _publish(standing)


def _publish(standing: Standing) -> Publication | None:
    if not standing.is_summarised:
        logger.warning("%s has just been changed, and goes with the next run.", standing.month)
        return None
    if not standing.is_as_published:
        for omission, jobs in standing.wrongly_left_out.items():
            logger.warning("%s: %d jobs are held back: %s.", standing.month, jobs, omission)
    if standing.conflict:
        _hold(standing)
    elif standing.unapproved:
        _leave_waiting(standing)
    elif standing.is_due:
        return _write(standing)
    elif standing.last:
        _note_unchanged(standing, standing.last)
    return None


def _write(standing: Standing) -> Publication:
    outbox = Outbox(after=OutboxMessage.objects.aggregate(name=Max("name"))["name"] or "")
    publication, days = _begin(standing), standing.target.days
    sent_record.write(standing.month)
    jobs_due, records = sum(day.jobs for day in days), 0
    for message in standing.messages():
        row = OutboxMessage(publication=publication, kind=message.kind, records=message.records)
        outbox.add(message.text, row.save_as)
        records += message.records
        report_progress(records, jobs_due)
    for day in days:
        publication.days[day.day.isoformat()] = {
            "jobs": day.jobs,
            "fingerprint": day.fingerprint,
            "published_at": standing.now.isoformat(),
        }
    publication.complete = True
    publication.save(update_fields=["complete", "days"])
    if standing.target.again:
        _discard_refused(publication)
    logger.info("%s: wrote %d records for %d jobs.", standing.month, records, publication.jobs)
    return publication


def _begin(standing: Standing) -> Publication:
    month, target, last = standing.month, standing.target, standing.last
    due_days = {day.day.isoformat() for day in target.days}
    days = last.days if last else {}
    publication = Publication(
        month=month,
        message_format=standing.policy.format.name,
        published_at=standing.now,
        first_published_at=last.first_published_at if last else standing.now,
        jobs=target.jobs,
        totals=target.totals,
        figures=target.figures,
        days={day: state for day, state in days.items() if day not in due_days},
        ledger=target.ledger,
        overwritten_ids=target.overwritten_ids(),
        agreed_terms=standing.terms.as_json(),
        agreed_at=standing.now,
    )
    _note_basis(publication, standing)
    with transaction.atomic():
        _refuse_if_overtaken(standing)
        if last:
            Publication.objects.filter(pk=last.pk).update(ledger={}, agreed_terms={})
        note_new_ledger(month)
        if standing.held:
            standing.held.delete()
        _store_marks(month, target.marks_to_store())
        publication.save()
    return publication


def _refuse_if_overtaken(standing: Standing) -> None:
    """Look again, since retention, an edit or a correction may have come while it was read."""
    month, now = standing.month, Standing.of(standing.month)
    if now.obstacle:
        raise Conflict(f"{month}: {now.obstacle}")
    if standing.is_closed and (standing.terms.changes_to(now.terms) or not now.is_summarised):
        raise Conflict(f"{month} changed while it was being published. Try again.")


def _leave_waiting(standing: Standing) -> None:
    review(standing)
    if standing.held:  # its conflict has gone, but APEL may have cleared it meanwhile
        with transaction.atomic():
            resend(standing.month.pk)
            standing.held.delete()


def _hold(standing: Standing) -> None:
    """Note a month's conflict, for the findings and its page."""
    month, held = standing.month, standing.held or HeldMonth(month=standing.month)
    sync = standing.last.ledger.get("sync", []) if standing.last else []
    held.site_names = sorted({row["Site"] for row in sync}) or [month.site.name]
    held.reason = standing.conflict
    held.set_basis(standing.basis)
    with transaction.atomic():
        held.save()
        if not standing.held:
            Change.record(month, {"held": (False, True)})


def _note_unchanged(standing: Standing, last: Publication) -> None:
    """Note that a month is as it was published, so that the next run need not read it."""
    if marks := standing.target.missing_marks():
        with transaction.atomic():
            _store_marks(standing.month, marks)
            last.ledger = standing.target.ledger | last.ledger
            last.save(update_fields=["ledger"])
    if not standing.is_as_published or last.held_back is None:
        _note_basis(last, standing)
        last.save(update_fields=[*BASIS_FIELDS, "held_back"])
    if standing.terms != standing.agreed_terms or last.predates_restore:
        agree(standing)


def _note_basis(publication: Publication, standing: Standing) -> None:
    publication.held_back = {why.name: jobs for why, jobs in standing.wrongly_left_out.items()}
    publication.set_basis(standing.basis)


def _store_marks(month: Month, by_day: dict[date, bytes]) -> None:
    for day, marks in by_day.items():
        month.sent_jobs.update_or_create(day=day, defaults={"marks": marks})


def _discard_refused(publication: Publication) -> None:
    """Remove earlier messages that cannot go, since the whole month has taken their place."""
    earlier = OutboxMessage.objects.filter(
        publication__month=publication.month, publication__lt=publication.pk, sent_at=None
    )
    with exclusive(SEND_LOCK):
        discard(earlier.filter(KEPT_BACK))
