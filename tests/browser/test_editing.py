"""What only a browser shows about the edit pages: their width, the keyboard, Back and clicks."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import follow, press, save
from tests.crr.files import file_of
from tests.processes import Portal

pytestmark = pytest.mark.browser

SHARES = {name: {} for name in ("atlas_multicore_long", "second", "third")}
IS_CUT_OFF = "element => element.scrollWidth > element.clientWidth"


@pytest.fixture(scope="module")
def portal(tmp_path_factory):
    """Each test that saves has a resource of its own."""
    folder = tmp_path_factory.mktemp("editing")
    resources = {name: {"shares": SHARES} for name in ("untouched", "keyboard", "stale")}
    (folder / "crr.json").write_bytes(file_of(**resources))
    with Portal(folder).migrated().serving("web") as portal:
        portal.run("crr_import", folder / "crr.json")
        yield portal


@pytest.fixture(autouse=True)
def on_a_laptop(page, portal, log_in):
    log_in(portal, portal.password)
    page.set_viewport_size({"width": 1280, "height": 800})
    page.on("dialog", lambda dialog: dialog.accept())


@pytest.fixture
def open_resource(portal):
    def open_in(page, name):
        page.goto(f"{portal.url}/admin/crr/resource/")
        follow(page, name, exact=True)
        expect(page.locator("[name=name]")).to_have_value(name)

    return open_in


def test_a_roles_permissions_fit(page, portal):
    page.goto(f"{portal.url}/admin/core/role/add/")
    expect(page.get_by_text("Chosen permissions").first).to_be_visible()
    assert not page.locator("html").evaluate(IS_CUT_OFF)


def test_a_shares_name_is_whole(page, open_resource):
    open_resource(page, "untouched")
    assert not page.locator("[name=shares-0-name]").evaluate(IS_CUT_OFF)


def test_a_share_is_deleted_by_keyboard_with_its_icon_in_sight(page, open_resource):
    open_resource(page, "keyboard")
    assert page.locator("#shares-data").bounding_box()["width"] < 1000
    page.locator("[name=shares-0-own_keys]").press("Tab")
    page.keyboard.press("Space")
    save(page)
    open_resource(page, "keyboard")
    expect(page.locator("[name=shares-0-name]")).to_have_value("second")


def test_back_after_a_stale_save_puts_no_entry_on_another_share(page, context, open_resource):
    open_resource(page, "stale")
    theirs = context.new_page()
    open_resource(theirs, "stale")
    theirs.locator("[name=shares-0-DELETE]").evaluate("box => box.click()")
    save(theirs)

    page.locator("[name=shares-1-max_main_memory_gb]").fill("7")
    press(page, "Save")
    refusal = page.locator("#content").inner_text()
    page.go_back()
    expect(page.locator("[name=shares-1-name]")).to_have_value("third")
    expect(page.locator("[name=shares-1-max_main_memory_gb]")).to_have_value("")
    assert "Share atlas_multicore_long" in refusal


@pytest.mark.parametrize(
    ("field", "typed"), [("memory_gb", "2,5"), ("number_logical_cpus", "2400-")]
)
def test_a_mistyped_number_is_kept_and_refused(page, open_resource, field, typed):
    open_resource(page, "untouched")
    page.locator(f"[name={field}]").press_sequentially(typed)
    expect(page.locator(f"[name={field}]")).to_have_value(typed)
    press(page, "Save")
    expect(page.locator(".errorlist")).to_contain_text("number")


def test_a_double_click_shows_the_new_token(page, portal):
    page.goto(f"{portal.url}/admin/core/token/add/")
    page.locator("[name=label]").fill("cron")
    page.locator("[name=_save]").dblclick()
    expect(page.locator("#token-key")).to_contain_text("sp_")
