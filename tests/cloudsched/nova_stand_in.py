"""A small Keystone and Nova on loopback, for the faults that a real one will not show on demand."""

import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

SECRET = "dummy-s3cret"
PAGE_SIZE = 2


def flavor(name, vcpus=2, ram=4096, **more):
    return {"id": f"id-{name}", "name": name, "vcpus": vcpus, "ram": ram, "disk": 20} | more


def server(server_id, name="", status="ACTIVE"):
    size = {"original_name": "small", "vcpus": 2, "ram": 4096}
    return {"id": server_id, "name": name or server_id, "status": status, "flavor": size}


def hang(request):
    request.server.closing.wait()


def trickle(request):
    request.send_response(200)
    request.end_headers()
    while not request.server.closing.wait(0.02):
        request.wfile.write(b" ")


def reply(status, body):
    return lambda request: request.answer(status, body)


class Nova(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Request)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.flavors = [flavor("small"), flavor("large", 8, 16384)]
        self.servers = []
        self.limits = {"maxTotalCores": 20, "maxTotalRAMSize": -1, "maxTotalInstances": 50}
        self.microversion = "2.100"
        self.token = "first-token"
        self.faults = {}  # a part of a request's path, and what happens to that request instead
        self.requests = []
        self.logins = []
        self.boots = []
        self.closing = threading.Event()

    def use_tls(self, identity):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*identity)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = self.url.replace("http", "https")
        return self

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *details):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients that gave up have closed their end."""


class Request(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.faulted():
            return
        if self.path == "/v2.1/servers":
            self.server.boots.append(request := json.loads(body)["server"])
            self.server.servers.append(server(f"id-{len(self.server.boots)}", request["name"]))
            self.answer(202, {"server": {"id": self.server.servers[-1]["id"]}})
            return
        login = json.loads(body)["auth"]
        self.server.logins.append(login)
        if self.path != "/v3/auth/tokens" or SECRET not in json.dumps(login):
            self.answer(401, {"error": {"message": "Authentication is required."}})
            return
        endpoint = {"interface": "public", "region": "one", "url": f"{self.server.url}/v2.1"}
        catalog = [{"type": "compute", "endpoints": [endpoint]}]
        token = {"expires_at": "2999-01-01T00:00:00Z", "methods": [], "catalog": catalog}
        self.answer(201, {"token": token})

    def do_GET(self):
        nova, path = self.server, urlsplit(self.path).path.rstrip("/")
        if self.faulted():
            return
        if path == "/v2.1":
            version = {"id": "v2.1", "status": "CURRENT", "min_version": "2.1"}
            links = [{"rel": "self", "href": f"{nova.url}/v2.1"}]
            self.answer(200, {"version": version | {"version": nova.microversion, "links": links}})
        elif self.headers["X-Auth-Token"] != nova.token:
            self.answer(401, {})
        elif path == "/v2.1/limits":
            self.answer(200, {"limits": {"absolute": nova.limits}})
        else:
            self.answer(200, self.page(path.split("/")[2]))

    def do_DELETE(self):
        found = [each for each in self.server.servers if self.path.endswith(f"/{each['id']}")]
        self.server.servers = [each for each in self.server.servers if each not in found]
        self.answer(204 if found else 404, b"")

    def page(self, collection):
        items = getattr(self.server, collection)
        start = int(parse_qs(urlsplit(self.path).query).get("marker", ["0"])[0])
        page = {collection: items[start : start + PAGE_SIZE]}
        if len(page[collection]) == PAGE_SIZE:
            # As behind a proxy, the link does not name the address that the client uses.
            link = f"{self.server.url}/internal?marker={start + PAGE_SIZE}"
            page[f"{collection}_links"] = [{"rel": "next", "href": link}]
        return page

    def faulted(self):
        self.server.requests.append(self)
        fault = next((act for part, act in self.server.faults.items() if part in self.path), None)
        if fault:
            fault(self)
        return fault

    def answer(self, status, body):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("X-Subject-Token", self.server.token)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *details):
        pass
