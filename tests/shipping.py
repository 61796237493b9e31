"""A host with a shipper, and the HTTPS proxy in front of a served portal."""

import json
import re
import shutil
import ssl
import subprocess
import sys
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import requests


@cache
def python_of_el9():
    """Python 3.9 if this machine has one that runs, or else the tests' own."""
    found = shutil.which("python3.9")
    runs = found and subprocess.run([found, "-V"], capture_output=True).returncode == 0
    return found if runs else sys.executable


class TlsProxy(ThreadingHTTPServer):
    def __init__(self, portal, folder):
        super().__init__(("127.0.0.1", 0), Forwarder)
        self.portal, self.fault = portal, None
        self.address = f"localhost:{self.server_port}"
        self.certificate, key = folder / "proxy.pem", folder / "proxy.key"
        request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=localhost"
        names = ["-addext", "subjectAltName=DNS:localhost"]
        files = ["-keyout", key, "-out", self.certificate]
        subprocess.run([*request.split(), *names, *files], check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificate, key)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.forwarded = {"Host": self.address, "X-Forwarded-Proto": "https"}
        Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def instead_of_replying(self, *, to, do):
        """The portal's reply to the next request with `to` in its address goes no further."""
        self.fault = to, do


class Forwarder(BaseHTTPRequestHandler):
    def do_POST(self):
        proxy, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = dict(self.headers) | proxy.forwarded
        with suppress(requests.ConnectionError):
            url = proxy.portal.url + self.path
            reply = requests.request(self.command, url, data=body, headers=headers)
            if proxy.fault and proxy.fault[0] in self.path:
                (_, act), proxy.fault = proxy.fault, None
                act()
                return
            self.send_response(reply.status_code)
            self.end_headers()
            self.wfile.write(reply.content)

    do_GET = do_POST  # noqa: N815

    def log_message(self, *_):
        pass


class Host:
    """Adds a source and a shipper through the API, and runs the script that the portal serves."""

    def __init__(self, portal, proxy, folder, log_format, paths, site="EXAMPLE-SITE"):
        self.portal, self.proxy, self.site = portal, proxy, site
        known = portal.api("GET", f"sites/?name={site}")["results"]
        site_id = (known[0] if known else portal.api("POST", "sites/", json={"name": site}))["id"]
        fields = {"site": site_id, "name": log_format, "format": log_format}
        self.source = portal.api("POST", "accounting/log-sources/", json=fields)["id"]
        fields = {"source": self.source, "host": "batch", "paths": "\n".join(map(str, paths))}
        shipper = portal.api("POST", "accounting/shippers/", json=fields, headers=proxy.forwarded)
        self.lines = shipper["install"]
        self.settings = json.loads(re.search(r"^\{.*", self.lines, re.MULTILINE)[0])
        self.settings["ca"] = str(proxy.certificate)
        self.script, self.settings_file = folder / "shipper", folder / f"{self.source}.json"
        self.script.write_text(portal.get("/api/v1/accounting/shipping/script/").text)

    def start(self, *, prefix=(), **changes):
        self.settings_file.write_text(json.dumps(self.settings | changes))
        command = [*prefix, python_of_el9(), "-I", "-S", self.script, self.settings_file]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen(command, text=True, **pipes)
        return self.process

    def ship(self, **options):
        process = self.start(**options)
        output = process.communicate()
        return subprocess.CompletedProcess(process.args, process.returncode, *output)
