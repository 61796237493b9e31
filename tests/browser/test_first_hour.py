"""An empty portal with a real worker, used only through its pages."""

import json
import time
from random import Random

import pytest
from playwright.sync_api import expect

from portal.console.demo.sample_logs import JobKind, Workload, draw_jobs, write_logs
from tests.browser.pages import click_through, follow, press, save
from tests.processes import Portal, wait_until
from tests.proposals.printed import node, partition

pytestmark = pytest.mark.browser

RESOURCE = {
    "site": "FIRST-SITE",
    "assigned_vos": ["atlas"],
    "shares": {"short": {"type": "queue"}},
    "accesspoints": {"ce": {"endpoint_urls": ["https://ce01.example.org"]}},
}
WORKLOAD = Workload({"atlas": 1}, {JobKind("short"): 1, JobKind("long"): 1}, ("ce01.example.org",))


def test_import_add_a_source_see_a_finding_and_fix_it(page, log_in, tmp_path):
    crr_file, logs, now = tmp_path / "crr.json", tmp_path / "logs", int(time.time())
    crr_file.write_text(json.dumps({"computingresources": {"farm": RESOURCE}}))
    write_logs(logs, draw_jobs(Random(1), 40, range(now - 86_400, now), WORKLOAD))

    with Portal(tmp_path, PORTAL_LOG_FOLDERS=str(logs)).migrated().serving() as portal:

        def published_shares():
            reply = portal.get("/crr/FIRST-SITE.json")
            return reply.ok and list(reply.json()["computingresources"]["farm"]["shares"])

        dashboard = page.get_by_role("link", name="Dashboard").first
        log_in(portal, portal.password)
        follow(page, "Import a CRR file")
        page.locator("input[type=file]").set_input_files(crr_file)
        press(page, "Preview")
        expect(page.get_by_text("What crr.json would change")).to_be_visible()
        press(page, "Import")
        assert wait_until(published_shares) == ["short"]

        click_through(dashboard)
        follow(page, "Add a log source")
        page.locator("select[name=site]").select_option(label="FIRST-SITE")
        page.locator("[name=name]").fill("LSF farm")
        page.locator("[name=paths]").fill(str(logs))
        save(page)

        finding = page.get_by_text("Queue long ran grid jobs but is no share.")
        wait_until(lambda: page.goto(f"{portal.url}/admin/").ok and finding.is_visible())
        follow(page, "Add the share to farm")
        save(page)

        click_through(dashboard)
        expect(page.get_by_text("have no benchmark")).to_be_visible()
        expect(finding).to_have_count(0)
        wait_until(lambda: published_shares() == ["short", "long"])


def test_upload_an_inventory_and_take_a_part_of_the_proposal(page, log_in, tmp_path):
    (nodes := tmp_path / "nodes").write_text(node(cores=24))
    (partitions := tmp_path / "partitions").write_text(partition() + partition("private"))
    with Portal(tmp_path).migrated().serving() as portal:
        log_in(portal, portal.password)
        follow(page, "Add the site")
        page.locator("[name=name]").fill("FIRST-SITE")
        save(page)
        page.goto(f"{portal.url}/admin/accounting/logsource/add/?name=farm&format=slurm")
        save(page)
        follow(page, "Upload an inventory")
        page.locator("input[type=file]").set_input_files([nodes, partitions])
        press(page, "Upload")
        follow(page, "See the proposed CRR")
        page.get_by_label("share private").uncheck()
        press(page, "Take the ticked changes")
        farm = wait_until(lambda: portal.get("/crr.json").json()["computingresources"].get("farm"))
        assert (farm["number_logical_cpus"], list(farm["shares"])) == (24, ["grid"])
