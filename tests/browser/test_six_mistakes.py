"""Six ordinary mistakes, each of which would put wrong figures at APEL, are stopped in time."""

import json

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from accounting.domain.periods import DAY, HOUR, add_months, start_of
from tests.apel_server import ApelServer
from tests.browser.pages import click_through, follow, press, save
from tests.processes import Portal, wait_until

pytestmark = pytest.mark.browser

SITE, OLD_CE, NEW_CE = "EXAMPLE-SITE", "old.example.org", "new.example.org"
THEIRS, OURS = (add_months(timezone.now().date(), -months) for months in (5, 4))
AS_SENT = {"NumberOfJobs": 40, "WallDuration": 40 * HOUR, "NormalisedWallDuration": 500 * HOUR}
BUSY = "SELECT count(*) FROM core_taskrun WHERE task LIKE 'accounting.%' AND finished_at IS NULL"


def jobs(ce, month, count, day=1):
    for number in range(count):
        end = start_of(month) + day * DAY + number
        yield json.dumps(
            {
                "LocalJobId": f"{ce}-{end}",
                "SubmitHost": ce,
                "FQAN": "/atlas",
                "GlobalUserName": "/CN=pilot",
                "StartTime": end - HOUR,
                "EndTime": end,
                "WallDuration": HOUR,
                "CpuDuration": HOUR,
                "Processors": 1,
            }
        )


class Operator:
    def __init__(self, page, portal):
        self.page, self.portal, self.apel = page, portal, ApelServer()

    def visit(self, path):
        self.page.goto(f"{self.portal.url}/admin/{path}")

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def choose_file(self, lines):
        content = "".join(f"{line}\n" for line in lines).encode()
        file = {"name": "file", "mimeType": "text/plain", "buffer": content}
        self.page.locator("input[type=file]").set_input_files(file)

    def upload(self, *lines):
        self.visit("accounting/logsource/1/upload/")
        self.choose_file(lines)
        press(self.page, "Upload and read")
        self.let_work_end()

    def let_work_end(self):
        wait_until(lambda: not self.portal.sql(BUSY))

    def publish(self):
        """Give what APEL then holds."""
        self.visit("accounting/month/")
        self.page.get_by_role("link", name="Publish what is due").click()
        press(self.page, "Publish what is due")
        self.page.wait_for_url("**/core/taskrun/**")
        self.let_work_end()
        self.apel.drain(self.portal.data_dir / "apel" / "outgoing")
        return dict(self.apel.totals(SITE))

    def approve(self):
        self.visit("accounting/month/approval/")
        click_through(self.page.get_by_role("button", name="Approve and publish 1 month"))


def test_none_of_them_reaches_apel(page, log_in, tmp_path):
    with Portal(tmp_path).migrated().serving() as portal:
        site = portal.api("POST", "sites/", json={"name": SITE})["id"]
        source = {"site": site, "name": "farm", "format": "records"}
        portal.api("POST", "accounting/log-sources/", json=source)
        benchmark = {"site": site, "type": "HEPscore23", "level": 12.5}
        portal.api("POST", "accounting/benchmarks/", json=benchmark)
        log_in(portal, portal.password)
        operator = Operator(page, portal)
        leave_a_ce_out_of_the_shadow_run(operator, page)
        publish_all_history(operator, page)
        portal.api("PATCH", "accounting/publishing-settings/1/", json={"close_after_days": 0})
        change_the_level_for_new_hardware(operator, page)
        drop_a_retired_ce(operator, page)
        restore_and_forget_a_setting(operator, page, portal, log_in)
        thaw_and_add_a_late_log(operator, page, portal)


def leave_a_ce_out_of_the_shadow_run(operator, page):
    operator.upload(*jobs(NEW_CE, THEIRS, 20), *jobs(NEW_CE, OURS, 26))
    heading = "Site,Month,Year,VO,SubmitHost,ServiceLevelType,ServiceLevel,WallDuration,CpuDuration"
    row = f"{SITE},{THEIRS:%m,%Y},atlas,{{}},HEPscore23,12.5,{20 * HOUR},1,20"
    operator.visit("accounting/reportedsummary/import/")
    operator.choose_file([f"{heading},NumberOfJobs", row.format(NEW_CE), row.format(OLD_CE)])
    press(page, "Preview")
    press(page, "Import")
    operator.sees("The portal has no jobs of this CE")
    operator.upload(*jobs(OLD_CE, THEIRS, 20), *jobs(OLD_CE, OURS, 14))


def publish_all_history(operator, page):
    assert operator.publish() == {}
    operator.visit("")
    operator.sees("until it has a first month")
    follow(page, "Choose it")
    page.locator("[name=first_month]").fill(f"{THEIRS:%Y-%m}")
    click_through(page.locator("form:has([name=first_month]) button"))
    operator.sees(f"Another program has published {OLD_CE}")
    press(page, "Set the first month")
    assert operator.publish() == AS_SENT


def change_the_level_for_new_hardware(operator, page):
    def set_level(level):
        operator.visit("accounting/benchmark/1/change/")
        page.locator("[name=level]").fill(level)

    set_level("16")
    press(page, "Save")
    operator.sees("Why does it change?")
    page.get_by_label("It was always wrong").check()
    save(page)
    assert operator.publish() == AS_SENT
    operator.visit("")
    follow(page, "Look at the change")
    operator.sees("+28.0%")
    set_level("12.5")
    save(page)
    operator.visit("accounting/month/approval/")
    operator.sees("Nothing waits for approval")


def drop_a_retired_ce(operator, page):
    operator.visit("accounting/benchmark/1/delete/")
    operator.sees("jobs 40 to 0")
    operator.visit("accounting/submithostsettings/add/")
    page.locator("[name=submit_host]").fill(OLD_CE)
    page.get_by_label("Held back").check()
    press(page, "Save")
    operator.sees("work -35.0%")
    save(page)
    assert operator.publish() == AS_SENT
    operator.visit("accounting/month/approval/")
    operator.sees("would be withdrawn from")
    operator.portal.api("DELETE", "accounting/submit-host-settings/1/")


def restore_and_forget_a_setting(operator, page, portal, log_in):
    password = portal.password
    portal.run("backup", portal.folder / "backup.zip")
    portal.api("PATCH", "accounting/publishing-settings/1/", json={"withhold_dns": True})
    operator.approve()
    assert operator.publish() == AS_SENT
    assert {key.user for key in operator.apel.summaries} == {"/cn=pilot", "withheld"}
    portal.stop()
    for path in portal.data_dir.glob("portal.sqlite3*"):
        path.unlink()
    portal.run("restore", portal.folder / "backup.zip")
    log_in(portal.serving(), password)
    assert operator.publish() == AS_SENT
    operator.visit("")
    follow(page, "Resume publishing")
    press(page, "Show what would change")
    operator.sees("It waits for approval")
    press(page, "Resume")
    operator.approve()
    assert operator.publish() == AS_SENT


def thaw_and_add_a_late_log(operator, page, portal):
    portal.python("Retention.objects.create(site=Site.objects.get(), months=1)")
    portal.run("accounting_prune")
    month = portal.sql(f"SELECT id FROM accounting_month WHERE month = '{OURS}'")
    operator.visit(f"accounting/month/{month}/thaw/")
    press(page, "Thaw")
    operator.upload(*jobs(NEW_CE, OURS, 50, day=2))
    assert operator.publish() == AS_SENT
    operator.visit(f"accounting/month/{month}/change/")
    operator.sees("Jobs that are back: 0 of 40")
