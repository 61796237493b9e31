"""The dashboard's queries, in a real Prometheus that scrapes the demo as the manual has it."""

import json
import re
import subprocess
from string import Template

import pytest
import requests
import yaml

from tests.processes import ROOT, Portal, free_port, wait_until
from tests.system.test_deploy import DEPLOY, program

pytestmark = pytest.mark.system

LOAD_DEMO = """
from portal.console.demo.example import load_example
load_example()
User.objects.create_user("prometheus").groups.add(Role.objects.get(name="viewer"))
"""


def configuration(portal):
    [config] = re.findall(
        r"```yaml\n(.*?)```", (ROOT / "docs/monitoring.md").read_text(), re.DOTALL
    )
    [job] = yaml.safe_load(config)["scrape_configs"]
    target = portal.url.removeprefix("http://")
    job |= {"scheme": "http", "scrape_interval": "5s", "static_configs": [{"targets": [target]}]}
    return {"rule_files": [str(DEPLOY / "alerts.yml")], "scrape_configs": [job]}


def test_every_query_of_the_dashboard_has_an_answer(tmp_path):
    prometheus, port = program("prometheus"), free_port()
    dashboard = json.loads((DEPLOY / "grafana.json").read_text())
    queries = [target["expr"] for panel in dashboard["panels"] for target in panel["targets"]]

    def answer(query):
        reply = requests.get(f"http://127.0.0.1:{port}/api/v1/query", {"query": query}, timeout=60)
        return reply.json()["data"]["result"] if reply.status_code != 503 else []

    with Portal(tmp_path).migrated() as portal:
        portal.python(LOAD_DEMO)
        (tmp_path / "site-portal.token").write_text(
            portal.run("token_create", "prometheus", "--read-only")
        )
        (config := tmp_path / "prometheus.yml").write_text(
            yaml.dump(configuration(portal.serving("web")))
        )
        options = f"--config.file={config}", f"--storage.tsdb.path={tmp_path / 'tsdb'}"
        server = subprocess.Popen([prometheus, *options, f"--web.listen-address=127.0.0.1:{port}"])
        try:
            wait_until(lambda: answer("portal_build_info"))
            # In the first hours of a month, the demo has no job of it yet.
            asked = [query.replace("this_month", "last_month") for query in queries]
            filled = [Template(query).substitute(site=".*", period="last_month") for query in asked]
            assert [query for query in filled if not answer(query)] == []
            assert answer("portal_metrics_failed == 1") == []
            assert {row["metric"]["site"] for row in answer("portal_crr_stale")} == {"EXAMPLE-SITE"}
        finally:
            server.terminate()
            server.wait()
