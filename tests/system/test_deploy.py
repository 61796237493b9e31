"""The files in deploy/, through the programs that read them, with this host's paths put in."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import requests

from tests.accounting.publishing.broker import make_identity
from tests.processes import ROOT, Portal, free_port, wait_until
from tests.system import examples

pytestmark = pytest.mark.system

DEPLOY = ROOT / "deploy"


def program(name):
    found = shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    return found or pytest.skip(f"{name} is not installed.")


def output_of(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    return result.stdout


def adapted(source, folder, replacements):
    text = source.read_text()
    for old, new in replacements.items():
        text = text.replace(old, str(new))
    (folder / source.name).write_text(text)
    return folder / source.name


def test_systemd_finds_no_fault_in_the_units(tmp_path):
    installed = {"/opt/site-portal/bin/site-portal": sys.executable}
    units = [adapted(unit, tmp_path, installed) for unit in DEPLOY.glob("systemd/site-portal*")]
    assert output_of(program("systemd-analyze"), "verify", *units) == ""


def test_prometheus_accepts_the_alert_rules():
    assert "SUCCESS" in output_of(program("promtool"), "check", "rules", DEPLOY / "alerts.yml")


def test_compose_runs_every_part(tmp_path):
    (tmp_path / ".env").write_text("POSTGRES_PASSWORD=dummy\n")
    shutil.copy(DEPLOY / "compose.yaml", tmp_path)
    text = output_of(program("docker-compose"), "config", "--format=json", cwd=tmp_path)
    services = json.loads(text)["services"]
    parts = {service["command"][2] for service in services.values() if "build" in service}
    assert parts == {"web", "publish", "ingest", "poll", "beat"}
    assert services["web"]["ports"][0]["host_ip"] == "127.0.0.1"


@pytest.fixture
def behind_nginx():
    """A portal with the production settings, and a browser that trusts nginx's certificate."""
    port, plain_port = free_port(), free_port()
    # Not under pytest's folder, which is closed to the user that nginx's workers become.
    with tempfile.TemporaryDirectory() as name, requests.Session() as browser:
        folder = Path(name)
        folder.chmod(0o711)
        identity = make_identity(folder, "portal")
        portal = Portal(folder, PORTAL_PUBLIC_URL=f"https://127.0.0.1:{port}")
        here = {
            "listen 80": f"listen 127.0.0.1:{plain_port}",
            "listen 443": f"listen 127.0.0.1:{port}",
            "http://127.0.0.1:8000": portal.url,
            "/etc/ssl/site-portal/fullchain.pem": identity.certificate,
            "/etc/ssl/site-portal/key.pem": identity.key,
            "/var/lib/site-portal": portal.data_dir,
        }
        site = adapted(DEPLOY / "nginx.conf", folder, here)
        spools = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        paths = "".join(f"{spool}_temp_path {spool};" for spool in spools)
        (folder / "main.conf").write_text(
            f"daemon off; pid pid; events {{}} http {{ access_log off; {paths} include {site}; }}"
        )
        command = [program("nginx"), "-p", folder, "-c", "main.conf", "-e", "stderr"]
        output_of(*command, "-t", "-q")
        browser.trust_env, browser.verify = False, str(identity.certificate)
        with portal, subprocess.Popen(command) as nginx:
            try:
                yield portal, browser
            finally:
                nginx.terminate()


def test_nginx_serves_the_portal_over_https_and_the_crr_without_it(behind_nginx):
    portal, browser = behind_nginx
    url = portal.env["PORTAL_PUBLIC_URL"]
    examples.set_up_site(portal)
    portal.serving("web")
    assert portal.get("/admin/", allow_redirects=False).headers["Location"] == f"{url}/admin/"

    page = wait_until(lambda: browser.get(f"{url}/admin/"))
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
    token = browser.cookies["csrftoken"]
    form = {"username": "admin", "password": portal.password, "csrfmiddlewaretoken": token}
    assert browser.post(page.url, form, headers={"Origin": url}).url == f"{url}/admin/"
    assert all(cookie.secure for cookie in browser.cookies)
    assert browser.get(f"{url}/crr/schema.json").ok
    assert browser.get(f"{url}/crr.json?version=9").status_code == 400
    assert browser.options(f"{url}/crr.json").status_code == 204

    paths = ["/crr.json", f"/crr/{examples.SITE}.json", "/crr.json?version=1.5"]
    as_proxied = {"X-Forwarded-Proto": "https"}
    documents = [portal.get(path, headers=as_proxied).content for path in paths]
    portal.stop()
    replies = [browser.get(url + path) for path in paths]
    assert [reply.content for reply in replies] == documents
    assert {reply.headers["Content-Encoding"] for reply in replies} == {"gzip"}
    assert {reply.headers["Access-Control-Allow-Origin"] for reply in replies} == {"*"}
