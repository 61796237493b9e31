"""From an empty source form to the lines that connect a host."""

import pytest
from playwright.sync_api import expect

from portal.console.demo.sample_arc import write_database
from tests.accounting.ingest.helpers import some_jobs
from tests.browser.pages import follow, press
from tests.processes import Portal

pytestmark = pytest.mark.browser


def test_the_form_leads_from_a_kind_to_a_preview_and_a_shipper(page, log_in, tmp_path):
    with Portal(tmp_path).migrated().serving("web") as portal:
        portal.api("POST", "sites/", json={"name": "EXAMPLE-SITE"})
        logs = portal.data_dir / "logs"
        logs.mkdir(exist_ok=True)
        write_database(logs / "accounting.db", some_jobs(20), benchmark="HEPscore23:15.75")
        log_in(portal, portal.password)

        page.goto(f"{portal.url}/admin/accounting/logsource/add/")
        page.get_by_label("Kind").select_option(label="HTCondor-CE, or HTCondor")
        expect(page.get_by_text("condor_config_val HISTORY")).to_be_visible()
        page.get_by_label("Kind").select_option(label="ARC")
        expect(page.get_by_text("Each job counts once")).to_be_visible()
        expect(page.get_by_text("condor_config_val HISTORY")).to_be_hidden()
        expect(page.get_by_label("Submit host")).to_be_hidden()
        page.get_by_label("Paths").fill(str(logs))
        page.locator("[name=name]").click()
        expect(page.get_by_role("cell", name="15.75 HEPscore23")).to_have_count(10)

        page.get_by_label("Paths").fill("")
        page.locator("[name=name]").fill("ARC")
        press(page, "Save")
        follow(page, "Connect a host")
        page.locator("[name=host]").fill("ce01.example.org")
        press(page, "Save")
        expect(page.locator("#install-lines")).to_contain_text("/var/spool/arc/jobstatus")
