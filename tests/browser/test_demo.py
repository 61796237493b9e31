"""The portal that `make demo` starts."""

import re

import pytest
from playwright.sync_api import expect

from portal.console.navigation import ENTRIES
from tests.browser.pages import click_through, save
from tests.processes import Portal, wait_until

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Portal(tmp_path_factory.mktemp("demo")) as portal, portal.log.open("w") as log:
        bind = f"--bind=127.0.0.1:{portal.port}"
        portal.servers.append(portal.spawn("demo", bind, stdout=log, stderr=log))
        wait_until(lambda: portal.get("/healthz").ok, seconds=300)
        yield portal


@pytest.fixture(autouse=True)
def logged_in(demo, log_in):
    log_in(demo, re.search(r"password (\S+)", demo.log.read_text())[1])


def go_to(page, *names):
    """The name of a link in the menu starts with its icon's."""
    for name in names:
        click_through(page.get_by_role("link", name=re.compile(rf"(^|\s){name}\s*$")).first)


def test_a_changed_share_reaches_the_download(page, demo):
    go_to(page, "Resources", "example-lsf")
    page.locator("[name=shares-0-max_walltime_minutes]").fill("4321")
    save(page)

    def walltime():
        resource = demo.get("/crr.json").json()["computingresources"]["example-lsf"]
        return resource["shares"]["grid"]["max_walltime_minutes"]

    wait_until(lambda: walltime() == 4321)


def test_the_summaries_and_the_available_flavors_are_full(page):
    go_to(page, "Usage", "Summaries")
    expect(page.get_by_role("cell", name="atlas", exact=True).first).to_be_visible()
    go_to(page, "Available flavors")
    expect(page.get_by_text("partner:").first).to_be_visible()


def test_summaries_show_the_user_and_the_work_on_a_laptop(page, demo):
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(f"{demo.url}/admin/accounting/summary/")
    for column in ("user", "normalised"):
        header = page.get_by_role("columnheader", name=re.compile(column, re.IGNORECASE))
        expect(header).to_be_in_viewport(ratio=1)


def test_a_finding_is_found_and_silenced_by_keyboard(page):
    page.keyboard.press("Control+k")
    page.keyboard.type("example-lsf\n")
    expect(page.get_by_role("link", name="example-lsf")).to_be_visible()

    go_to(page, "Findings")
    row = page.get_by_role("row").filter(has_text="VO alice")
    row.get_by_role("button").focus()
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Silence").locator("visible=true").focus()
    page.keyboard.press("Enter")
    expect(page.locator("#dialog [name=reason]")).to_be_focused()
    page.keyboard.type("Agreed with the VO\n")
    expect(row).to_contain_text("Silenced: Agreed with the VO")


def test_no_page_is_wider_than_a_phone_in_the_dark(page, demo):
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    paths = ["/admin/", "/", "/api/docs/"]
    for listed in (listed for entry in ENTRIES for listed in entry.pages):
        view = "" if listed.view == "changelist" else f"{listed.view.replace('_', '-')}/"
        paths.append(f"/admin/{listed.model.replace('.', '/')}/{view}")
    too_wide = []
    for path in paths:
        assert page.goto(demo.url + path).ok
        page.locator("body").wait_for()
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            too_wide.append(path)
    assert too_wide == []


def test_a_jobs_long_values_stay_in_their_fields(page, demo):
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(f"{demo.url}/admin/accounting/job/")
    click_through(page.get_by_role("link", name="ce01.example.org#").first)
    expect(page.locator(".field-line").first).to_be_visible()
    spilling = "lines => lines.filter(x => x.scrollWidth > x.clientWidth).map(x => x.innerText)"
    assert page.locator(".field-line").evaluate_all(spilling) == []


def test_the_api_reference_lists_the_routes(page, demo):
    page.goto(f"{demo.url}/api/docs/")
    page.get_by_role("link", name="findings", exact=True).click()
    expect(page.get_by_text("/api/v1/findings/", exact=True)).to_be_visible()
