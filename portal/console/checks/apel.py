"""Is APEL getting the right figures, and will the portal still reach it next month?"""

from collections.abc import Iterator
from datetime import datetime, timedelta

from accounting.apel import pause
from accounting.apel.departures import SSM_PATIENCE, departures
from accounting.apel.releasing import ticket
from accounting.apel.standing import Standing
from accounting.domain.message_formats import Kind
from accounting.models import Month, Publication
from accounting.models.broker import enabled_broker
from portal.console.checks import Found
from portal.console.checks.certificates import expiry
from portal.console.domain.facts import Period
from portal.console.domain.observations import Fix, Observation, moment
from portal.console.domain.rules import Rule
from portal.core.models import Site
from portal.core.text import counted

BROKER_PATIENCE = timedelta(hours=1)


def check_apel(period: Period, now: datetime) -> Found:
    yield from _pauses()
    yield from _held_months()
    yield from _overwritten_jobs()
    yield from _waiting_messages(now)
    yield from _expiring_host_certificate(now)


def _pauses() -> Found:
    made_at = pause.pauses()
    for site in Site.objects.filter(pk__in=made_at):
        seen = Observation(
            Rule.PUBLISHING_PAUSED,
            site.name,
            f"Scheduled publishing of {site} waits, since the portal was restored from a backup.",
            f"The backup was made on {made_at[site.pk]}. APEL keeps what was sent after that, and "
            "would count it beside anything that is sent under other settings.",
            pause.TO_REPEAT,
            Fix("Resume publishing", "accounting_month_resume", query={"site": site.pk}),
        )
        yield site, seen


def _held_months() -> Found:
    for standing in Standing.of_all(Month.objects.filter(held__isnull=False)):
        month, held = standing.month, standing.held
        if not held:  # it has just been released
            continue
        seen = Observation(
            Rule.MONTH_HELD,
            month.site.name,
            f"{month} went to APEL as job records and has changed, so it is held.",
            f"{held.reason} Held since {moment(held.since)}.",
            "Undo the change, or open a GGUS ticket for APEL and release the month once that is "
            f'done. The text of the ticket: "{ticket(standing)}" Summaries never need a ticket, so '
            "choose them before you release the month.",
            Fix("Open the month", "accounting_month_change", month.pk),
            within=month.label,
        )
        yield month.site, seen


def _overwritten_jobs() -> Found:
    for month, ids in _months_with_overwritten_jobs():
        seen = Observation(
            Rule.JOBS_OVERWRITTEN,
            month.site.name,
            f"Jobs of two clusters of {month} overwrite each other as job records at APEL.",
            "APEL knows a job by its site, id and end time. Two jobs share all three under ids "
            f"such as {', '.join(ids)}.",
            "Choose summaries, which count both. If the month has gone already, its page has the "
            "ticket that asks APEL to clear it. If the two clusters are one, give their sources "
            "the same cluster.",
            Fix("Open the month", "accounting_month_change", month.pk),
            within=month.label,
        )
        yield month.site, seen


def _months_with_overwritten_jobs() -> Iterator[tuple[Month, list[str]]]:
    """Find them with examples. The search reads every job, so a publication keeps its result."""
    latest = Publication.objects.latest_of(Month.objects.filter(frozen=False))
    for publication in latest.exclude(overwritten_ids=[]).select_related("month__site"):
        yield publication.month, publication.overwritten_ids
    unpublished = Month.objects.filter(
        publications=None,
        site__publishing_settings__message_format__startswith=Kind.JOBS,
        site__log_sources__cluster__gt="",
    )
    for standing in Standing.of_all(unpublished.distinct()):
        if not standing.obstacle and (ids := standing.target.overwritten_ids()):
            yield standing.month, ids


def _expiring_host_certificate(now: datetime) -> Found:
    if broker := enabled_broker():
        fix = Fix("Replace it", "accounting_broker_change", broker.pk)
        name = f"host certificate for {broker}"
        for seen in expiry(str(broker), name, broker.certificate_expires_at, fix, now):
            yield None, seen


def _waiting_messages(now: datetime) -> Found:
    broker = enabled_broker()
    by_site = departures(Month.objects.all(), "month__site")
    for site in Site.objects.all():
        status = by_site[site.pk]
        if status.waiting_since is None:
            continue
        patience = BROKER_PATIENCE if broker else SSM_PATIENCE
        is_late = status.stuck or now - status.waiting_since > patience
        if broker and not is_late:
            continue
        refused = f" {status.stuck:,} were refused or are held." if status.stuck else ""
        error = f" {status.error}" if status.error else ""
        seen = Observation(
            Rule.OUTBOX_WAITING,
            site.name,
            f"APEL messages of {site} wait in the outbox.",
            f"{counted(status.waiting, 'message')}, since {moment(status.waiting_since)}."
            f"{refused}{error}",
            "The messages say why. Publish a month again to replace its refused messages."
            if broker
            else "Set a broker, or have SSM drain the outbox.",
            Fix("See the messages", "accounting_outboxmessage_changelist")
            if broker
            else Fix("Set a broker", "accounting_broker_add"),
            is_mild=not is_late,
        )
        yield site, seen
