import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from portal.console import tasks
from portal.console.models import Finding
from portal.console.services.findings import refresh_findings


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
