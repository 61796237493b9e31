from collections.abc import Collection
from datetime import timedelta

from django.db.models import QuerySet

from accounting.apel import pause
from accounting.apel.approval import approve, waits
from accounting.apel.notices import stoppages, why_nothing_went
from accounting.apel.publishing import publish_month, publish_site
from accounting.apel.sending import send_outbox
from accounting.models import Month, Publication
from accounting.models.broker import enabled_broker
from portal.core.background import Queue, task
from portal.core.errors import Conflict, Refusal
from portal.core.models import Site, TaskRun
from portal.core.previews import CHANGED_SINCE
from portal.core.text import counted


@task("accounting.publish", Queue.INGEST, subject=Site, every=timedelta(days=1))
def publish(site: Site) -> str:
    """Writes a site's changed months to the APEL outbox."""
    return pause.notice(site) or _hand_on(publish_site(site), site.months.all())


@task("accounting.republish", Queue.INGEST, subject=Month)
def republish(month: Month) -> str:
    """Writes all of one month to the APEL outbox."""
    publication = publish_month(month)
    return _hand_on([publication] if publication else [], Month.objects.filter(pk=month.pk))


@task("accounting.send", Queue.INGEST, every=timedelta(minutes=10))
def send() -> str:
    """Sends the APEL outbox to the broker, or notes what another sender has taken."""
    sent = send_outbox()
    if not enabled_broker():
        return "No broker is enabled."
    waits = " Those of sites that are paused after a restore wait." if pause.pauses() else ""
    return f"Sent {counted(sent, 'message')}.{waits}"


def approve_and_publish(shown: Collection[str], months: QuerySet[Month]) -> list[TaskRun]:
    """Approve those of the months whose figures had these fingerprints, if they all still do."""
    if not shown:
        raise Refusal("Choose the months to approve.")
    chosen = [wait.month for wait in waits(months) if wait.fingerprint in shown]
    if len(chosen) != len(set(shown)):
        raise Conflict(CHANGED_SINCE)
    rows, runs = Month.objects.filter(pk__in=[month.pk for month in chosen]), []
    for site in dict.fromkeys(month.site for month in chosen):
        approve(site, rows, shown)
        runs.append(publish.request(site))
    return runs


def _hand_on(publications: list[Publication], months: QuerySet[Month]) -> str:
    stopped = stoppages(months)
    if not publications:
        opening = "Nothing was published." if stopped else "Nothing was due."
        others = months.exclude(pk__in=[month.pk for month in stopped])
        return " ".join([opening, *stopped.values(), *why_nothing_went(others)])
    if enabled_broker():
        send.request()
    written = (f"{each.month.month:%Y-%m} ({each.jobs:,} jobs)" for each in publications)
    return " ".join([f"Published {', '.join(written)}.", *stopped.values()])
