"""A stand-in for ARGO Messaging: its login and publish routes, over TLS on loopback."""

import base64
import json
import ssl
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

HOST = "127.0.0.1"
TOKEN = "dummy-token"


class Identity(NamedTuple):
    certificate: Path
    key: Path


def make_identity(folder, name):
    """A self-signed certificate that lasts 20 days, and its key."""
    identity = Identity(folder / f"{name}.pem", folder / f"{name}.key")
    subprocess.run(
        [
            *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "20"),
            *("-subj", f"/CN={name}.example.org", "-addext", f"subjectAltName=IP:{HOST}"),
            *("-out", identity.certificate, "-keyout", identity.key),
        ],
        check=True,
        capture_output=True,
    )
    return identity


def verified_text(signed, signer):
    """The message inside a signature that OpenSSL accepts."""
    command = ["openssl", "smime", "-verify", "-text", "-CAfile", signer.certificate]
    done = subprocess.run(command, input=signed, check=True, capture_output=True)
    return done.stdout.decode().replace("\r\n", "\n")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        login = f"/v1/service-types/ams/hosts/{HOST}:authx509"
        if self.path == login and self.connection.getpeercert():
            self.reply(200, {"token": TOKEN})
        else:
            self.fail(401)

    def do_POST(self):
        [message] = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        if self.path != "/v1/projects/accounting/topics/gLite-APEL:publish":
            self.fail(404)
        elif self.headers["x-api-key"] != TOKEN:
            self.fail(401)
        elif self.server.script and (step := self.server.script.pop(0)):
            step(self)
        else:
            name, signed = message["attributes"]["empaid"], base64.b64decode(message["data"])
            self.server.accepted.append((name, signed))
            self.reply(200, {"messageIds": [str(len(self.server.accepted))]})

    def fail(self, status):
        self.reply(status, {"error": {"code": status, "message": self.responses[status][0]}})

    def reply(self, status, document):
        body = json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@contextmanager
def running_broker(identity, client):
    """`accepted` lists (empaid, signed message). `script` holds a function of the handler to
    answer each coming message with, or None to accept it."""
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=client.certificate)
    context.verify_mode = ssl.CERT_OPTIONAL
    context.load_cert_chain(*identity)
    with ThreadingHTTPServer((HOST, 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.accepted, server.script = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
