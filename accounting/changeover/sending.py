"""The steps that get a site's figures to APEL: its first month, a sender and a publication."""

from collections.abc import Iterator

from accounting.apel.departures import SSM_PATIENCE
from accounting.apel.transport.outbox import Outbox
from accounting.changeover.facts import Facts, Link, Outcome, page, span
from accounting.changeover.first_month import offered_month, overlaps
from accounting.domain.periods import add_months
from accounting.models import Broker, OutboxMessage
from accounting.models.broker import enabled_broker
from portal.core.steps import Remark, State
from portal.core.text import counted

TEST_BROKER = "msg-devel.argo.grnet.gr"


def first_month(facts: Facts) -> Outcome:
    settings, reported = facts.settings, facts.reported
    last = reported[-1][0] if reported and facts.allows("accounting.view_reportedsummary") else None
    ending = f" The reported summaries end with {last:%Y-%m}." if last else ""
    if not (first := settings.first_month):
        offered = f"{offered_month(facts.site):%Y-%m}"
        url = page("publishingsettings_first_month", site=facts.site.pk, first_month=offered)
        link = Link("Set the first month", url, "accounting.change_publishingsettings")
        return Outcome(State.TO_DO, f"None is set, so nothing is published.{ending}", link)
    url = page("publishingsettings_change", settings.pk)
    link = Link("See the settings", url, "accounting.view_publishingsettings")
    faults = [Remark(fault) for fault in overlaps(settings)]
    if not settings.enabled:
        faults.append(Remark("Publishing is switched off in the settings."))
    notes = []
    before = add_months(first, -1)
    if last < before if last else settings.imported:
        notes.append(
            Remark(
                f"Let the other program publish up to the end of {before:%Y-%m}. Then stop it, and "
                "import its last summaries.",
            )
        )
    return Outcome(
        State.DONE, f"The portal publishes from {first:%Y-%m}.{ending}", link, faults, notes
    )


def broker(facts: Facts) -> Outcome:
    outbox = facts.overview.outbox
    gone = OutboxMessage.objects.filter(publication__month__site=facts.site).exclude(sent_at=None)
    last = gone.order_by("-sent_at").first()
    if sender := enabled_broker():
        return _with_broker(facts, sender, is_tried=bool(last and last.broker_id))
    link = Link("Add a broker", page("broker_add"), "accounting.add_broker")
    notes = [Remark(f"For SSM, the outbox is {Outbox().folder}.")] * facts.allows(link.permission)
    if not last or last.broker_id:
        return Outcome(
            State.TO_DO, "No broker is enabled, and SSM has taken nothing.", link, (), notes
        )
    figure = f"No broker is needed: another sender last took a message on {last.sent_at:%Y-%m-%d}."
    if _is_stalled(facts):
        fault = Remark(f"It has left messages in the outbox since {outbox.waiting_since:%Y-%m-%d}.")
        return Outcome(
            State.PROBLEM, "No broker is enabled, and SSM has stopped.", link, [fault], notes
        )
    return Outcome(State.DONE, figure, link)


def first_publication(facts: Facts) -> Outcome:
    overview, first = facts.overview, facts.settings.first_month
    url = page("month_changelist", site__id__exact=facts.site.pk)
    link, outbox = Link("See the months", url, "accounting.view_month"), overview.outbox
    faults = [Remark(overview.problem)] if overview.problem else []
    notes = [Remark(overview.remark)] if overview.remark else []
    published = [each for each in overview.standings if each.jobs_before]
    if outbox.waiting:
        url = page("outboxmessage_changelist")
        link = Link("See the messages", url, "accounting.view_outboxmessage")
        figure = f"The outbox has {counted(outbox.waiting, 'message')} still to send."
        if not faults and _is_stalled(facts):
            faults = [Remark(f"No sender has taken them since {outbox.waiting_since:%Y-%m-%d}.")]
        return Outcome(State.WAITING, figure, link, faults, notes)
    if published and outbox.last_sent_at:
        jobs, months = (
            sum(each.jobs_before for each in published),
            [e.month.month for e in published],
        )
        figure = (
            f"Sent: {counted(jobs, 'job')} {span(months)}. "
            f"The last message left on {outbox.last_sent_at:%Y-%m-%d}."
        )
        is_done = first and overview.is_sent
        return Outcome(State.DONE if is_done else State.WAITING, figure, link, faults, notes)
    if not first:
        return Outcome(State.WAITING, "Nothing goes until there is a first month.", link, faults)
    if first > facts.now.date():
        return Outcome(State.WAITING, f"Nothing goes before {first:%Y-%m-%d}.", link, faults)
    return Outcome(State.TO_DO, "Nothing has been sent yet.", link, faults, notes)


def _is_stalled(facts: Facts) -> bool:
    since = facts.overview.outbox.waiting_since
    return bool(since and facts.now - since > SSM_PATIENCE)


def _with_broker(facts: Facts, sender: Broker, *, is_tried: bool) -> Outcome:
    link = Link("See the broker", page("broker_change", sender.pk), "accounting.view_broker")
    figure = "A broker is enabled."
    if facts.allows(link.permission):
        figure = f"{sender}, with a certificate until {sender.certificate_expires_at:%Y-%m-%d}."
    notes = [] if is_tried else [Remark("It is untried until this site's first message goes.")]
    return Outcome(State.DONE, figure, link, list(map(Remark, _faults_of(sender, facts))), notes)


def _faults_of(sender: Broker, facts: Facts) -> Iterator[str]:
    if sender.certificate_expires_at < facts.now:
        yield "Its certificate has expired."
    if sender.host.lower() == TEST_BROKER:
        yield "It is the broker for tests, so nothing counts."
    if error := facts.overview.outbox.error:
        yield error
