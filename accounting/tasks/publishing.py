from datetime import timedelta

from django.template.defaultfilters import pluralize

from accounting.models import Month, Publication
from accounting.services.publishing import publish_month, publish_site
from accounting.services.publishing_status import enabled_broker
from accounting.services.sending import send_outbox
from portal.core.background import Queue, task
from portal.core.models import Site


@task("accounting.publish", Queue.INGEST, subject=Site, every=timedelta(days=1))
def publish(site: Site) -> str:
    """Writes a site's changed months to the APEL outbox."""
    return _hand_on(publish_site(site))


@task("accounting.republish", Queue.INGEST, subject=Month)
def republish(month: Month) -> str:
    """Writes all of one month to the APEL outbox."""
    publication = publish_month(month)
    return _hand_on([publication] if publication else [])


@task("accounting.send", Queue.INGEST, every=timedelta(minutes=10))
def send() -> str:
    """Sends the APEL outbox to the broker, or notes what another sender has taken."""
    sent = send_outbox()
    return f"Sent {sent} message{pluralize(sent)}." if enabled_broker() else "No broker is enabled."


def _hand_on(publications: list[Publication]) -> str:
    if not publications:
        return "Nothing was due."
    if enabled_broker():
        send.request()
    months = (f"{each.month.month:%Y-%m} ({each.jobs:,} jobs)" for each in publications)
    return f"Published {', '.join(months)}."
