"""Is APEL getting the right figures, and will the portal still reach it next month?"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef

from accounting.apel.approval import waits
from accounting.apel.choices import SendingRules
from accounting.apel.departures import SSM_PATIENCE, departures
from accounting.apel.domain.policy import Omission
from accounting.apel.notices import TAKE_BACK
from accounting.apel.pause import pauses
from accounting.apel.releasing import ticket
from accounting.apel.standing import Standing
from accounting.domain.message_formats import Kind
from accounting.domain.periods import add_months
from accounting.models import Month, Publication, ReportedSummary
from accounting.models.broker import enabled_broker
from accounting.reported.totals import own_totals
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
    yield from _missing_first_months(now)
    yield from _months_published_by_others()
    yield from _waiting_months()
    yield from _held_months()
    yield from _overwritten_jobs()
    yield from _waiting_messages(now)
    yield from _expiring_host_certificate(now)


def _pauses() -> Found:
    by_site = pauses()
    for site in Site.objects.filter(pk__in=by_site):
        pause = by_site[site.pk]
        seen = Observation(
            Rule.PUBLISHING_PAUSED,
            site.name,
            f"Nothing of {site} is published or sent, since the portal was restored from a backup.",
            f"The backup was made on {pause.made_at}. "
            + (
                "The portal has the record of what it has sent since."
                if pause.knows_what_was_sent
                else "APEL may hold more than the portal knows of."
            ),
            pause.advice,
            Fix("Resume publishing", "accounting_month_resume", query={"site": site.pk}),
        )
        yield site, seen


def _missing_first_months(now: datetime) -> Found:
    sites = Site.objects.filter(months__isnull=False, publishing_settings__first_month=None)
    publishing = sites.exclude(publishing_settings__enabled=False).distinct()
    next_month = f"{add_months(now.date(), 1):%Y-%m}"
    has_published = Exists(Publication.objects.filter(month__site=OuterRef("pk")))
    for site in publishing.annotate(has_published=has_published):
        seen = Observation(
            Rule.NO_FIRST_MONTH,
            site.name,
            f"Nothing of {site} goes to APEL until it has a first month.",
            "It has jobs, and another program may have published their months already.",
            f"Choose the month from which the portal publishes, such as {next_month}.",
            Fix("Choose it", "accounting_publishingsettings_change_over", query={"site": site.pk}),
            is_mild=not site.has_published,
        )
        yield site, seen


def _months_published_by_others() -> Found:
    reported = ReportedSummary.objects.filter(site=OuterRef("site"), month=OuterRef("month"))
    standings = Standing.of_all(Month.objects.filter(Exists(reported)))
    by_place = {(s.month.site_id, s.month.month): s for s in standings if not s.lasting_obstacle}
    if not by_place:
        return
    ids, months = zip(*by_place, strict=True)
    jobs: defaultdict[tuple[Site, str], Counter[str]] = defaultdict(Counter)
    rules = SendingRules({standing.month.site for standing in by_place.values()})
    for total in own_totals(set(ids), min(months), max(months), rules):
        if total.omission is Omission.REPORTED and (standing := by_place.get(total.place[:2])):
            jobs[standing.month.site, total.place.ce][standing.month.label] += total.amounts.jobs
    for (site, ce), by_month in jobs.items():
        labels = ", ".join(sorted(by_month))
        seen = Observation(
            Rule.MONTH_REPORTED,
            ce,
            f"{ce} is not published for {labels}, since another program has done that.",
            f"The portal has reported summaries of it, and {counted(by_month.total(), 'job')}.",
            "If the other program is to publish it, give the CE a later first month. Otherwise ask "
            "APEL to clear those summaries, and then remove them here.",
            Fix("See the summaries", "accounting_reportedsummary_changelist"),
            within=labels,  # so that a silence does not hide a later month
        )
        yield site, seen


def _waiting_months() -> Found:
    for wait in waits(Month.objects.all()):
        seen = Observation(
            Rule.MONTH_WAITING,
            wait.month.site.name,
            f"{wait.month} has changed, and waits for approval.",
            f"{' '.join(wait.causes)} At APEL that means {wait.total}.",
            "Approve the change or undo it. Until then APEL keeps what it has, and gets no late "
            "jobs of the month.",
            Fix("Look at the change", "accounting_month_approval"),
            within=wait.month.label,
        )
        yield wait.month.site, seen


def _held_months() -> Found:
    for standing in Standing.of_all(Month.objects.filter(held__isnull=False)):
        month, held = standing.month, standing.held
        if not held:  # it has just been released
            continue
        text = ticket(standing)
        seen = Observation(
            Rule.MONTH_HELD,
            month.site.name,
            f"{month} went to APEL as job records and has changed, so it is held.",
            f"{held.reason} Held since {moment(held.since)}.",
            "Undo the change, or open a GGUS ticket for APEL and release the month once that is "
            f'done. The text of the ticket: "{text}" Summaries never need a ticket, so '
            "choose them before you release the month."
            if text
            else TAKE_BACK,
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
