"""Generated requests against our own OpenAPI schema: no 500, and no reply that it does not declare.

The portal runs with no worker and cannot connect to anything but its database, whose driver is not
Python. SCHEMATHESIS_OPTIONS="--phases coverage,fuzzing --max-examples 100" makes a deeper search.
"""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.accounting.publishing.broker import make_identity
from tests.processes import Portal
from tests.system import offline_manage

pytestmark = pytest.mark.system

DEPTH = os.environ.get("SCHEMATHESIS_OPTIONS", "--phases fuzzing --max-examples 12")
# These exist to call out; and the run must keep the token and the user that it logs in with.
# The shipper's uploads take gzip, which Schemathesis cannot write, and a shipper's token alone.
LEFT_OUT = (
    r"/(test-connection|poll|send)/$|^(DELETE|PUT|PATCH) /api/v1/(tokens|users)/"
    r"|/shipping/(logs|records|inventory)/$"
)

# The demo's site, and what it leaves to the workers or has no use for.
EXAMPLE = """
from django.core.management import call_command
from portal.console.demo.example import load_example
load_example()
PublishingSettings.objects.create(site=Site.objects.get(), first_month="2000-01-01")
for command in ("crr_export", "accounting_publish", "findings"):
    call_command(command)
PublishingSettings.objects.get_or_create(site_id=1)
Retention.objects.get_or_create(site_id=1, defaults={"months": 600})
Broker.objects.create(host="127.0.0.1", enabled=False, certificate=open("host.pem").read())
"""


def test_no_generated_request_gets_a_500_or_an_undeclared_reply(tmp_path, postgres, migrated):
    url = postgres.new_database(migrated)
    portal = Portal(tmp_path, DATABASE_URL=url, PORTAL_API_RATE="9999/second")
    make_identity(tmp_path, "host")
    portal.python(EXAMPLE)
    portal.command = (sys.executable, offline_manage.__file__)

    with portal.serving("web"):
        command = [
            Path(sys.executable).with_name("schemathesis"),
            f"--config-file={Path(__file__).with_name('schemathesis.toml')}",
            "run",
            f"{portal.url}/api/schema/",
            f"--header=Authorization: Bearer {portal.token}",
            f"--exclude-name-regex={LEFT_OUT}",
            *shlex.split(DEPTH),
        ]
        # Deletions go last, so that the other requests have objects to work on.
        statuses = [
            subprocess.run([*command, methods], cwd=tmp_path).returncode
            for methods in ("--exclude-method=DELETE", "--include-method=DELETE")
        ]
        assert statuses == [0, 0]
        portal.api("GET", "sites/")  # or every reply might have been a declared 401
    assert offline_manage.MARKER not in portal.log.read_text()
