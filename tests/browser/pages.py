"""Steps that lead from one page to the next."""

from playwright.sync_api import expect


def click_through(control):
    """Click, and wait until the next page has loaded.

    A click alone returns while that page is still arriving. Its scripts have then not run, so keys
    are lost and sizes are wrong, and Chromium may refuse to reload it.
    """
    with control.page.expect_navigation():
        control.click()


def follow(page, name, **options):
    click_through(page.get_by_role("link", name=name, **options))


def press(page, name):
    click_through(page.get_by_role("button", name=name, exact=True))


def save(page):
    press(page, "Save")
    expect(page.get_by_text("successfully")).to_be_visible()
