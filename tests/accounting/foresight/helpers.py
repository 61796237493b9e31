from accounting.apel.approval import waits
from accounting.apel.transport.outbox import Outbox
from accounting.models import Month
from accounting.summaries.summarise import summarise
from portal.core.models import Site
from tests.accounting.publishing.helpers import Server, run
from tests.core.browsing import Form

ENDS = ["2025-09-20T12:00:00", "2025-10-09T12:00:00", "2025-10-20T12:00:00"]
BOTH = ["2025-09", "2025-10"]
APPROVAL = "APEL keeps what it has until you approve the change, under APEL > Approval."


def publish():
    run("accounting_publish")
    assert Outbox().names()
    Server().drain()


def waiting():
    """What each month that waits for approval would do at APEL."""
    for site in Site.objects.all():
        summarise(site)
    return {wait.month.label: str(wait.total) for wait in waits(Month.objects.all())}


def submit(form, changes=()):
    """Submit a form, and give the one on the page that answers."""
    return form.after(form.submit(changes))


def edit(client, url, **changes):
    return submit(Form(client, url), changes)


def effects(form):
    """The months that a page names, with the effect on each."""
    consequences = form.response.context["consequences"]
    return {label: words for each in consequences for label, words in each.effects.items()}
