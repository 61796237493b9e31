"""Downloads, against web servers on loopback."""

import gzip
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from crr.services import importing, sources
from portal.core import downloads
from portal.core.errors import Refusal
from tests.crr.files import CLEAN


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        route, _, argument = self.path.partition("?")
        with suppress(ConnectionError):
            match route:
                case "/crr.json":
                    self.begin(200, {"Content-Encoding": "gzip"})
                    self.wfile.write(gzip.compress(CLEAN))
                case "/to":
                    self.begin(302, {"Location": argument or "/to"})
                case "/inflating":
                    self.begin(200, {"Content-Encoding": "gzip"})
                    self.wfile.write(gzip.compress(bytes(20_000_000), 1))
                case "/endless":
                    self.begin(200, {})
                    while self.wfile.write(b" " * int(argument)):
                        time.sleep(0.01)
                case "/endless-header":
                    self.wfile.write(b"HTTP/1.0 200 OK\r\nName: ")
                    while not self.server.stopping.wait(0.01):
                        self.wfile.write(b"x")
                case _:
                    self.begin(404, {})

    def begin(self, status, headers):
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()


@pytest.fixture
def start_server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    servers = []

    def start():
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.paths, server.host = [], f"127.0.0.1:{server.server_port}"
        server.stopping = threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.stopping.set()
        server.shutdown()
        server.server_close()


@pytest.fixture
def allowed(start_server, settings):
    server = start_server()
    settings.CRR_IMPORT_HOSTS = [server.host]
    return f"http://{server.host}"


def test_a_download_follows_redirects_among_allowed_hosts(allowed):
    assert sources.from_url(f"{allowed}/to?/crr.json").data == CLEAN


def test_only_a_command_reaches_a_host_that_the_settings_do_not_list(start_server):
    url = f"http://{start_server().host}/crr.json"
    assert sources.from_argument(url).data == CLEAN
    with pytest.raises(Refusal, match="not in PORTAL_CRR_IMPORT_HOSTS"):
        sources.from_url(url)


@pytest.mark.parametrize(
    "template",
    [
        "{other}/crr.json",
        "{allowed}/to?{other}/crr.json",
        "{allowed}@{other_host}/crr.json",
        "{other}\\@{allowed_host}/crr.json",
        "file://{path}",
        "{path}",
        "{allowed}/to?file://{path}",
    ],
)
def test_no_url_or_redirect_leads_to_another_host_or_a_file(
    template, allowed, start_server, tmp_path
):
    other, path = start_server(), tmp_path / "crr.json"
    path.write_bytes(CLEAN)
    url = template.format(
        allowed=allowed,
        allowed_host=allowed.removeprefix("http://"),
        other=f"http://{other.host}",
        other_host=other.host,
        path=path,
    )
    with pytest.raises(Refusal):
        sources.from_url(url)
    assert other.paths == []


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/absent", "status 404"),
        ("/to", "more than 5 redirects"),
        ("/endless?1000000", "larger than 5 MB"),
        ("/inflating", "larger than 5 MB"),
    ],
)
def test_a_bad_reply_is_refused_with_its_cause(path, cause, allowed):
    with pytest.raises(Refusal, match=cause):
        importing.check(sources.from_url(allowed + path))


@pytest.mark.parametrize("path", ["/endless?1", "/endless-header"])
def test_a_trickling_reply_runs_out_of_time(path, allowed, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_SECONDS", 0.2)
    with pytest.raises(Refusal, match="no whole answer within"):
        sources.from_url(allowed + path)


def test_the_api_imports_from_an_allowed_url(allowed, api):
    response = api.post(f"/api/v1/crr/import/?url={allowed}/crr.json")
    assert len(response.json()["sites"][0]["changes"]) == 2
