"""A collected site's web server, which answers as each test tells it to."""

import hashlib
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from portal.federations.services.answers import USAGE_ROUTE

TOKEN = "dummy-token"


def crr(site="FAR", name="farm", **attributes):
    resource = {"site": site, "number_logical_cpus": 100, "capacity_HS06": 1200, **attributes}
    return {"computingresources": {name: resource}}


def usage(site="FAR", pledges=(), **row):
    work = {"month": "2026-04", "vo": "atlas", "delivered_hours": 36_000, "reported_hours": 0}
    work |= {"unsent_hours": {}, "jobs_without_benchmark": 0}
    return {"site": site, "work": [work | row], "pledges": list(pledges)}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        answer = self.server.usage if self.path.startswith(USAGE_ROUTE) else self.server.crr
        with suppress(ConnectionError):
            if callable(answer):
                return answer(self)
            body = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
            etag = f'"{hashlib.sha256(body).hexdigest()}"'
            is_unchanged = self.headers["If-None-Match"] == etag
            self.begin(304 if is_unchanged else 200, ETag=etag)
            self.wfile.write(b"" if is_unchanged else body)
        return None

    def begin(self, status, **headers):
        self.server.answered.append((status, self.headers["Authorization"]))
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()


class Remote(ThreadingHTTPServer):
    """`crr` and `usage` are each a document, its bytes, or a function of the request's handler."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.crr, self.usage, self.answered = crr(), usage(), []
        self.stopping = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01]).start()

    def join(self, federation, name="FAR", **fields):
        fields = {"portal_url": self.url, "token": TOKEN} | fields
        return federation.collected_sites.create(name=name, crr_url=f"{self.url}/crr", **fields)

    def stop(self):
        self.stopping.set()
        self.shutdown()
        self.server_close()
