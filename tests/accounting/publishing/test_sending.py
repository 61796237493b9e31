import time
from datetime import date, timedelta

import pytest
from dirq.QueueSimple import QueueSimple
from django.utils import timezone

from accounting.apel.departures import Departures
from accounting.apel.history import take_back
from accounting.apel.overview import Overview, overviews
from accounting.apel.publishing import publish_site
from accounting.apel.sending import send_outbox
from accounting.apel.transport import ams
from accounting.apel.transport.outbox import Outbox
from accounting.models import Broker, OutboxMessage
from accounting.tasks.publishing import publish, send
from portal.core.backup.signals import restored
from portal.core.errors import Conflict, Refusal
from portal.core.models import Change
from tests.accounting.ingest.helpers import one_job
from tests.accounting.publishing.broker import HOST, TOKEN, running_broker, verified_text
from tests.accounting.publishing.helpers import choose, load, october, outbox_texts, run


@pytest.fixture
def entry(host_identity, broker_identity):
    """What an operator types in. Only the `broker` fixture connects, on a port of its own."""
    return {
        "host": HOST,
        "port": 1,
        "login_port": 1,
        "token": TOKEN,
        "certificate": host_identity.certificate.read_text(),
        "private_key": host_identity.key.read_text(),
        "ca_certificates": broker_identity.certificate.read_text(),
    }


@pytest.fixture
def broker(site, entry, host_identity, broker_identity, monkeypatch):
    """A running broker, with one job's summary and sync record waiting for it."""
    monkeypatch.setattr(ams, "RETRY_PAUSE_SECONDS", 0)
    load(one_job(id=1))
    publish_site(site)
    with running_broker(broker_identity, host_identity) as running:
        Broker.objects.create(**entry | dict.fromkeys(("port", "login_port"), running.server_port))
        running.texts = lambda: [verified_text(text, host_identity) for _, text in running.accepted]
        yield running


def failing(status):
    return lambda handler: handler.fail(status)


@pytest.mark.parametrize("token", [TOKEN, ""], ids=["token", "certificate"])
def test_messages_arrive_signed_and_in_order(site, broker, token):
    Broker.objects.update(token=token)
    names, texts = Outbox().names(), outbox_texts()
    assert overviews([site])[site].outbox.waiting == 2

    run("accounting_publish")

    assert [name for name, _ in broker.accepted] == names
    assert broker.texts() == texts
    assert outbox_texts() == []
    assert sorted(OutboxMessage.objects.values_list("broker_id", flat=True)) == ["1", "2"]
    status = overviews([site])[site].outbox
    assert (status.waiting, status.waiting_since) == (0, None)
    assert october().publications.get().published_at < status.last_sent_at


def test_the_daily_task_publishes_and_then_sends(site, broker, server, run_tasks):
    load(one_job(id=2))
    publish.request(site)
    assert [run.result for run in run_tasks()][-2:] == [
        "Published 2025-10 (2 jobs).",
        "Sent 4 messages.",
    ]


def test_a_restored_outbox_waits_until_publishing_is_resumed(site, broker, run_tasks):
    restored.send(None, made_at="2025-11-01 03:00:00 UTC", former_data_dir=None)
    send.request()
    assert "paused after a restore" in run_tasks()[-1].result
    assert broker.accepted == []


def test_nothing_is_sent_to_a_broker_that_is_not_enabled(broker):
    Broker.objects.update(enabled=False)
    assert (send_outbox(), broker.accepted, len(outbox_texts())) == (0, [], 2)


def test_a_busy_or_silent_broker_is_tried_again(broker, monkeypatch):
    monkeypatch.setattr(ams, "TIMEOUT_SECONDS", 1)
    broker.script = [failing(503), lambda handler: time.sleep(1.5)]
    assert send_outbox() == 2


@pytest.mark.parametrize(
    ("change", "script", "cause"),
    [
        ({"token": "wrong"}, [], "Unauthorized"),
        ({"topic": "wrong"}, [], "Not Found"),
        ({"ca_certificates": ""}, [], r"cannot be reached: \[SSL: CERTIFICATE_VERIFY_FAILED"),
        ({}, [failing(503)] * 3, "Service Unavailable"),
        ({}, [lambda handler: handler.reply(200, [])], "not from ARGO Messaging"),
        ({}, [lambda handler: handler.reply(502, {})], "not from ARGO Messaging"),
    ],
)
def test_a_failing_broker_costs_no_message(broker, change, script, cause):
    Broker.objects.update(**change)
    broker.script = list(script)
    with pytest.raises(Refusal, match=cause) as refusal:
        send_outbox()
    assert TOKEN not in str(refusal.value)
    assert (broker.accepted, len(outbox_texts())) == ([], 2)


def test_nothing_is_signed_with_a_certificate_that_has_expired(broker, monkeypatch):
    later = timezone.now() + timedelta(30)
    monkeypatch.setattr(timezone, "now", lambda: later)
    with pytest.raises(Refusal, match="the certificate expired on"):
        send_outbox()
    assert broker.accepted == []


def test_a_refused_message_holds_up_no_other_and_its_old_figures_do_not_stand(site, broker, server):
    load(one_job(id=2))
    publish_site(site)
    broker.script = [failing(413)]
    with pytest.raises(Refusal, match="Sent 3 messages and kept 1"):
        send_outbox()
    assert overviews([site])[site].outbox.stuck == 1

    send_outbox()
    run("accounting_publish")

    for text in broker.texts():
        server.load(text)
    assert server.jobs() == {"atlas": 2}


def test_the_newest_figures_arrive_last_when_ssm_takes_a_refused_message(site, broker, apel):
    load(benchmark="HEPSPEC=10")
    publish_site(site)
    broker.script = [failing(413)]
    with pytest.raises(Refusal):
        send_outbox()
    for text in broker.texts():
        apel.load(text)
    right = apel.totals(site.name)

    apel.take_outbox()

    assert apel.totals(site.name) == right
    assert right["NumberOfJobs"] == 1


def test_what_follows_a_refused_message_goes_once_and_publishing_again_replaces_it(site, broker):
    load(one_job(id=2))
    publish_site(site)
    for taken in 3, 0:
        broker.script = [failing(413)]
        with pytest.raises(Refusal, match=f"Sent {taken} messages and kept 1"):
            send_outbox()
    [refused] = OutboxMessage.objects.exclude(error="")
    with pytest.raises(Conflict):
        take_back(october())

    run("accounting_publish", "--month", "2025-10")

    assert refused.name not in dict(broker.accepted)
    assert overviews([site])[site].is_sent


def test_a_message_that_ssm_passed_by_is_replaced(site, apel):
    load(one_job(id=1))
    publish_site(site)
    load(one_job(id=2))
    publish_site(site)
    outbox = Outbox()
    for name in outbox.names()[1:]:
        outbox.remove(name)
    send_outbox()
    publish_site(site)
    apel.take_outbox()
    send_outbox()
    assert apel.totals(site.name)["NumberOfJobs"] == 2
    assert publish_site(site) == []


def test_the_newest_figures_arrive_last_when_the_clock_steps_back(site, apel, monkeypatch):
    load(one_job(id=1))
    publish_site(site)
    load(one_job(id=2))
    earlier = time.time() - 3600
    monkeypatch.setattr(time, "time", lambda: earlier)
    publish_site(site)
    apel.take_outbox()
    assert apel.totals(site.name)["NumberOfJobs"] == 2


@pytest.mark.parametrize(("status", "cause"), [(401, "Unauthorized"), (413, "HTTP 413")])
def test_a_month_is_not_sent_while_its_correction_is_stuck(
    site, broker, api, admin_client, status, cause
):
    send_outbox()
    load(benchmark="HEPscore23=11")
    publish_site(site)
    broker.script = [failing(status)]
    with pytest.raises(Refusal):
        send_outbox()

    books = api.get(f"/api/v1/accounting/months/{october().pk}/reconciliation/").data
    assert (books["published"], books["sent"]) == (1, 0)
    assert cause in books["discrepancies"][-1]
    assert cause in admin_client.get("/admin/accounting/outboxmessage/").text
    assert cause in overviews([site])[site].problem
    send_outbox()
    assert overviews([site])[site].is_sent


def test_a_sender_that_was_killed_loses_nothing_and_keeps_the_order(broker, monkeypatch):
    def killed(*_):
        raise KeyboardInterrupt

    first, second = Outbox().names()
    with monkeypatch.context() as patch:
        patch.setattr(Outbox, "remove", killed)
        with pytest.raises(KeyboardInterrupt):
            send_outbox()
    send_outbox()
    assert [name for name, _ in broker.accepted] == [first, first, second]


def test_messages_that_vanish_from_the_outbox_are_written_again(site, broker, server):
    texts = outbox_texts()
    server.drain()
    assert send_outbox() == 0
    run("accounting_publish")
    assert broker.texts() == texts


def test_history_that_was_published_before_the_first_month_was_set_stays_here(site, broker):
    choose(site, first_month=date(2025, 11, 1))
    with pytest.raises(Refusal, match="2025-10 is before the first month to publish"):
        send_outbox()
    assert broker.accepted == []


def test_messages_that_ssm_takes_count_as_sent(site):
    assert overviews([site]) == {site: Overview([], Departures(), [], False, [])}
    load(one_job())
    publish_site(site)
    queue = QueueSimple(str(Outbox().folder))
    for name in queue:
        assert queue.lock(name)
        assert queue.get(name).startswith(b"APEL-")
        queue.remove(name)
    send_outbox()
    status = overviews([site])[site].outbox
    assert (status.waiting, bool(status.last_sent_at)) == (0, True)
    assert publish_site(site) == []


BROKERS = "/api/v1/accounting/brokers/"


def test_the_key_and_token_are_never_shown(api, admin_client, entry):
    reply = api.post(BROKERS, entry)
    assert reply.status_code == 201
    page = admin_client.get(f"/admin/accounting/broker/{reply.data['id']}/change/")
    shown = f"{reply.text} {page.text} {list(Change.objects.values())}"
    assert reply.data["certificate_expires_at"]
    assert TOKEN not in shown
    assert entry["private_key"].splitlines()[5] not in shown


@pytest.mark.parametrize(
    ("field", "value", "fault"),
    [
        ("host", "https://broker.example.org", "name alone"),
        ("topic", "../x", "letters, digits"),
        ("certificate", "/etc/grid-security/hostcert.pem", "not a PEM certificate"),
        ("ca_certificates", "-----BEGIN PRIVATE KEY-----", "stored in clear"),
        ("private_key", "", "not a PEM private key"),
        ("token", "two\nlines", "one word"),
    ],
)
def test_a_broker_that_could_not_work_is_refused(api, entry, field, value, fault):
    assert fault in api.post(BROKERS, entry | {field: value}).data["errors"][field][0]


def test_the_key_must_be_the_certificates(api, entry, broker_identity):
    reply = api.post(BROKERS, entry | {"private_key": broker_identity.key.read_text()})
    assert "does not belong to the certificate" in reply.text


def test_a_stored_token_does_not_follow_a_change_of_address(api, entry):
    url = f"{BROKERS}{api.post(BROKERS, entry).data['id']}/"
    assert "enter the token again" in api.patch(url, {"port": 2}).text
    assert api.patch(url, {"port": 2, "token": TOKEN}).status_code == 200
