"""Serves a real Keystone or Nova on loopback. Run by the Python that has them installed.

    openstack_server.py keystone FOLDER PORT
    openstack_server.py nova FOLDER PORT KEYSTONE_URL

Nova runs as in its own functional tests: real API, scheduler and quotas over the fake driver.
Its stand-ins for Glance and Neutron have no API, so their listings are served from here.
"""

import json
import os
import sys
import warnings
from pathlib import Path
from wsgiref.simple_server import make_server


def keystone():
    os.environ["OS_KEYSTONE_CONFIG_DIR"] = sys.argv[2]
    del sys.argv[1:]  # Keystone would read them as options of its own
    from keystone.wsgi.api import application

    return application


def nova():
    keystone_url = sys.argv[4]
    import nova.tests.functional  # noqa: F401 (must come first: it sets up concurrency)
    import requests
    from nova.tests.functional import integrated_helpers

    class Nova(integrated_helpers._IntegratedTestBase):
        def _setup_services(self):
            self.flags(api_paste_config=f"{sys.prefix}/etc/nova/api-paste.ini", group="wsgi")
            self.flags(max_limit=2, group="api")  # so that every listing has several pages
            self.flags(compute_driver="fake.FakeDriver")  # the default one has 2 cores
            super()._setup_services()

        def runTest(self):  # noqa: N802
            pass

    case = Nova()
    case.setUp()
    warnings.simplefilter("ignore")  # the fixture makes errors of deprecations
    api = case.api_fixture.app()

    case.neutron._networks[case.neutron.network_1["id"]]["shared"] = True

    def listing(path, host):
        service = path.split("/")[1]
        number = {"image": "v2", "network": "v2.0"}[service]
        link = {"rel": "self", "href": f"http://{host}/{service}/{number}/"}
        return {
            "versions": [{"id": "v2.0", "status": "CURRENT", "links": [link]}],
            "images": [{"id": key, "name": f"image-{key[:4]}"} for key in case.glance.images],
            "networks": case.neutron.list_networks()["networks"],
        }

    def application(environ, start_response):
        """Check the token with Keystone, in place of the middleware that Nova's fixture removes."""
        if (path := environ["PATH_INFO"]).startswith(("/image", "/network")):
            start_response("200 OK", [("Content-Type", "application/json")])
            return [json.dumps(listing(path, environ["HTTP_HOST"])).encode()]
        token = environ.get("HTTP_X_AUTH_TOKEN", "")
        headers = {"X-Auth-Token": token, "X-Subject-Token": token}
        reply = requests.get(f"{keystone_url}/v3/auth/tokens", headers=headers, timeout=30)
        if not reply.ok:
            start_response("401 Unauthorized", [])
            return []
        identity = reply.json()["token"]
        environ["HTTP_X_AUTH_USER"] = identity["user"]["name"]
        environ["HTTP_X_AUTH_PROJECT_ID"] = identity["project"]["id"]
        environ["HTTP_X_ROLES"] = ",".join(role["name"] for role in identity["roles"])
        return api(environ, start_response)

    return application


if __name__ == "__main__":
    service, folder, port = sys.argv[1:4]
    os.chdir(Path(folder))
    make_server(
        "127.0.0.1", int(port), {"keystone": keystone, "nova": nova}[service]()
    ).serve_forever()
