"""A stand-in for an OpenID Connect provider, which approves whoever is set as `person`."""

import base64
import hashlib
import json
import time
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

CLIENT_ID, CLIENT_SECRET = "portal", "dummy-secret"


@cache
def rsa_key(name):
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


class Provider(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.person = {"sub": "1", "preferred_username": "pilot", "groups": ["ops"]}
        self.token_claims = {}  # overrides, to make a bad token
        self.signing_key = rsa_key("published")
        self.asked = {}
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, url = self.server, urlsplit(self.path)
        if url.path == "/.well-known/openid-configuration":
            names = ("authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri")
            self.reply({"issuer": f"{provider.url}/", **{n: f"{provider.url}/{n}" for n in names}})
        elif url.path == "/jwks_uri":
            key = jwt.algorithms.RSAAlgorithm.to_jwk(rsa_key("published").public_key(), True)
            self.reply({"keys": [{**key, "kid": "1"}]})
        elif url.path == "/userinfo_endpoint":
            self.reply(provider.person)
        else:
            provider.asked = dict(parse_qsl(url.query))
            query = urlencode({"code": "code", "state": provider.asked["state"]})
            self.reply({}, 302, Location=f"{provider.asked['redirect_uri']}?{query}")

    def do_POST(self):
        provider = self.server
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        client = base64.b64decode(self.headers["Authorization"].split()[1]).decode()
        expected = (provider.asked["code_challenge"], f"{CLIENT_ID}:{CLIENT_SECRET}")
        if (proof.decode().rstrip("="), client) != expected:
            return self.reply({"error": "invalid_client"}, 401)
        claims = {
            "iss": f"{provider.url}/",
            "aud": CLIENT_ID,
            "sub": provider.person["sub"],
            "exp": time.time() + 60,
            "nonce": provider.asked["nonce"],
            **provider.token_claims,
        }
        token = jwt.encode(claims, provider.signing_key, "RS256", headers={"kid": "1"})
        return self.reply({"id_token": token, "access_token": "dummy"})

    def reply(self, content, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        pass
