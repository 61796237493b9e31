"""A source that was read under the wrong site is put right with no shell, by a real worker."""

import time
from random import Random

import pytest
from playwright.sync_api import expect

from portal.console.demo.sample_logs import JobKind, Workload, draw_jobs, write_logs
from tests.apel_server import ApelServer
from tests.browser.pages import click_through, follow, press, save
from tests.processes import Portal, wait_until

pytestmark = pytest.mark.browser

WORKLOAD = Workload({"atlas": 1}, {JobKind("short"): 1}, ("ce01.example.org",))
GRID_JOBS = "SELECT sum(number_of_jobs) FROM accounting_summary WHERE infrastructure = 'grid'"


def test_forget_withdraw_read_again_and_delete_the_wrong_site(page, log_in, tmp_path):
    logs, now, apel = tmp_path / "logs", int(time.time()), ApelServer()
    write_logs(logs, draw_jobs(Random(1), 40, range(now - 86_400, now - 60), WORKLOAD))

    with Portal(tmp_path, PORTAL_LOG_FOLDERS=str(logs)).migrated().serving() as portal:

        def visit(path):
            page.goto(f"{portal.url}/admin/{path}")

        def add_source(site):
            visit("accounting/logsource/add/")
            page.locator("select[name=site]").select_option(label=site)
            page.locator("select[name=format]").select_option("lsf")
            page.locator("[name=name]").fill("farm")
            page.locator("[name=paths]").fill(str(logs))
            save(page)
            wait_until(lambda: portal.sql(GRID_JOBS) == 40)

        def publish_until(**jobs_by_site):
            visit("accounting/month/")
            page.get_by_role("link", name="Publish what is due").click()
            press(page, "Publish what is due")
            page.wait_for_url("**/core/taskrun/**")

            def apel_agrees():
                apel.drain(portal.data_dir / "apel" / "outgoing")
                held = {site: apel.totals(site)["NumberOfJobs"] for site in jobs_by_site}
                return held == jobs_by_site

            wait_until(apel_agrees, 120)

        for name in ("WRONG", "RIGHT"):
            site = portal.api("POST", "sites/", json={"name": name})
            benchmark = {"site": site["id"], "type": "HEPscore23", "level": 10}
            portal.api("POST", "accounting/benchmarks/", json=benchmark)
            settings = {"site": site["id"], "first_month": "2000-01"}
            portal.api("POST", "accounting/publishing-settings/", json=settings)
        log_in(portal, portal.password)
        add_source("WRONG")
        publish_until(WRONG=40, RIGHT=0)

        visit("accounting/logsource/")
        click_through(page.get_by_role("link", name="farm").first)
        follow(page, "Delete")
        page.locator("select[name=jobs]").select_option("forget")
        press(page, "Preview")
        expect(page.get_by_text("40 jobs and 40 CE records will be forgotten")).to_be_visible()
        press(page, "Delete")
        expect(page.get_by_text("Forgot 40 jobs and 40 CE records")).to_be_visible()

        add_source("RIGHT")
        publish_until(WRONG=0, RIGHT=40)

        visit("core/site/")
        follow(page, "WRONG", exact=True)
        follow(page, "Delete")
        press(page, "Delete")
        expect(page.get_by_text("was deleted successfully")).to_be_visible()
        assert portal.sql("SELECT count(*) FROM accounting_job") == 40
