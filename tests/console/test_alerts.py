import email
import json
import socket
import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from portal.console import tasks
from portal.console.models import Finding
from portal.console.services.findings import refresh_findings
from portal.environment import email_url
from tests.accounting.publishing.broker import make_identity

pytestmark = pytest.mark.postgresql


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(self.server.status)
        self.end_headers()


@pytest.fixture
def webhook(settings):
    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        server.bodies, server.status = [], 204
        settings.ALERT_WEBHOOK = f"http://127.0.0.1:{server.server_port}/hooks/hook-key"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def check(settings, run_jobs, run_tasks):
    """Runs the task on a site with a serious finding, no benchmark, and a lesser one."""
    settings.ALERT_EMAILS = ["operators@example.org"]
    run_jobs()

    def run():
        tasks.check.request()
        return run_tasks()[-1]

    return run


def test_a_serious_finding_is_sent_once_by_each_route(check, webhook, mailoutbox):
    check()
    check()
    (mail,), (body,) = mailoutbox, webhook.bodies
    assert "have no benchmark" in mail.body
    assert "http://127.0.0.1:8000/admin/accounting/benchmark/add/" in mail.body
    assert [finding["rule"] for finding in body["findings"]] == ["no_benchmark"]


def test_a_failing_webhook_is_tried_again_without_a_second_email(check, webhook, mailoutbox):
    webhook.status = 500
    assert check().result == "The webhook answered 500."
    webhook.status = 204
    assert check().status == "succeeded"
    assert (len(mailoutbox), len(webhook.bodies)) == (1, 2)


def test_an_unreachable_webhook_is_reported_without_its_address(check, webhook):
    webhook.shutdown()
    webhook.server_close()
    run = check()
    assert run.status == "failed"
    assert "hook-key" not in run.result + run.log


def test_a_silenced_finding_is_not_sent(check, mailoutbox):
    refresh_findings()
    Finding.objects.update(silence_reason="Known")
    check()
    assert mailoutbox == []


class Mailbox:
    def __init__(self):
        self.received, self.reply = [], "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.reply.startswith("250"):
            self.received.append(envelope)
        return self.reply


@pytest.fixture
def smtp(settings, tmp_path, monkeypatch):
    """A real SMTP server that wants STARTTLS and a login, set up as PORTAL_EMAIL_URL would."""
    identity, mailbox = make_identity(tmp_path, "mail"), Mailbox()
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*identity)
    monkeypatch.setenv("SSL_CERT_FILE", str(identity.certificate))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = Controller(
        mailbox,
        "127.0.0.1",
        port,
        server_hostname="localhost",
        tls_context=tls,
        require_starttls=True,
        auth_required=True,
        authenticator=lambda *given: AuthResult(success=given[-1] == (b"portal", b"dummy")),
    )
    for name, value in email_url(f"smtp+tls://portal:dummy@127.0.0.1:{port}").items():
        setattr(settings, name, value)
    monkeypatch.setattr("django.core.mail.utils.DNS_NAME._fqdn", "localhost", raising=False)
    server.start()
    yield mailbox
    server.stop()


def test_an_alert_goes_through_a_real_mail_server_and_a_webhook(check, smtp, webhook):
    smtp.reply = "451 Try again later"
    assert "could not be e-mailed: (451" in check().result
    smtp.reply = "250 OK"
    assert [check().status, check().status] == ["succeeded", "succeeded"]
    (envelope,), (body,) = smtp.received, webhook.bodies
    mail = email.message_from_bytes(envelope.content)
    assert envelope.rcpt_tos == ["operators@example.org"]
    assert mail["Subject"] == "Site Portal has 1 new serious finding"
    assert body["findings"][0]["message"] in mail.get_payload()
