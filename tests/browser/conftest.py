import shutil

import pytest
from playwright.sync_api import expect

# Guards against hanging on a busy machine; none is a target.
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    quiet = ["background-networking", "component-update", "sync", "gpu", "quic"]
    return {
        **browser_type_launch_args,
        "executable_path": shutil.which("chromium") or shutil.which("chromium-browser"),
        "args": [
            "--no-first-run",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            *(f"--disable-{feature}" for feature in quiet),
        ],
    }


@pytest.fixture
def page(page):
    """Fails a test in which a script breaks or a page asks another host for anything."""
    faults = []

    def note_other_hosts(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:")):
            faults.append(f"asked for {request.url}")

    page.set_default_timeout(PATIENCE_MS)
    page.set_viewport_size({"width": 1440, "height": 900})
    page.on("request", note_other_hosts)
    page.on("pageerror", lambda error: faults.append(f"{page.url}: {error}"))
    yield page
    assert faults == []


@pytest.fixture
def log_in(page):
    def log_in(portal, password):
        page.goto(f"{portal.url}/admin/")
        page.get_by_label("Username").fill("admin")
        page.get_by_label("Password").first.fill(password)
        page.keyboard.press("Enter")
        page.wait_for_url(f"{portal.url}/admin/")

    return log_in
