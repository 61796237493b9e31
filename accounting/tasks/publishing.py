from datetime import timedelta

from django.db.models import QuerySet

from accounting.apel import pause
from accounting.apel.notices import held_notices, why_nothing_went
from accounting.apel.publishing import publish_month, publish_site
from accounting.apel.sending import send_outbox
from accounting.models import Month, Publication
from accounting.models.broker import enabled_broker
from portal.core.background import Queue, task
from portal.core.models import Site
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
    paused = list(Site.objects.filter(pk__in=pause.pauses()).values_list("pk", flat=True))
    sent = send_outbox(skipped_sites=paused)
    if not enabled_broker():
        return "No broker is enabled."
    waits = " Those of sites that are paused after a restore wait." if paused else ""
    return f"Sent {counted(sent, 'message')}.{waits}"


def _hand_on(publications: list[Publication], months: QuerySet[Month]) -> str:
    held = held_notices(months)
    if not publications:
        opening = "Nothing was published." if held else "Nothing was due."
        return " ".join([opening, *held, *why_nothing_went(months)])
    if enabled_broker():
        send.request()
    written = (f"{each.month.month:%Y-%m} ({each.jobs:,} jobs)" for each in publications)
    return " ".join([f"Published {', '.join(written)}.", *held])
