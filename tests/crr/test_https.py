"""An import from a web server whose certificate a private CA has signed."""

import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.core.browsing import Form
from tests.crr.files import CLEAN, CONDOR, GPU, file_of

IMPORT = "/admin/crr/resource/import/"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response_only(200)
        self.end_headers()
        self.wfile.write(self.server.file)


@pytest.fixture
def server(tmp_path, settings, monkeypatch):
    def certify(name, *options):
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
        files = ["-out", f"{name}.pem", "-keyout", f"{name}.key"]
        command = ["openssl", "req", "-x509", "-subj", f"/CN={name}", *key, *files, *options]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    certify("ca", "-addext", "keyUsage=keyCertSign")
    certify("host", "-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "subjectAltName=IP:127.0.0.1")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "host.pem", tmp_path / "host.key")
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.file, server.url = CLEAN, f"https://127.0.0.1:{server.server_port}/crr.json"
        settings.CRR_IMPORT_HOSTS = [f"127.0.0.1:{server.server_port}"]
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_certificate_of_an_unknown_ca_is_refused(server, admin_client):
    page = Form(admin_client, IMPORT).submit({"url": server.url})
    assert "certificate verify failed" in page.text


def test_what_was_downloaded_for_the_preview_is_what_is_stored(
    server, admin_client, downloaded, tmp_path, monkeypatch
):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))
    form = Form(admin_client, IMPORT)
    preview = form.after(form.submit({"url": server.url}))
    server.file = file_of(swapped={})
    assert preview.submit().status_code == 302
    assert list(downloaded()) == [CONDOR, GPU]
