"""Both ways to install, each into a new environment outside the checkout, and the main job."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from tests.processes import ROOT, Portal, wait_until
from tests.system import examples

pytestmark = pytest.mark.system


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, committed afresh, so that uncommitted work is tested too."""
    folder = tmp_path_factory.mktemp("repository")
    listing = run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT)
    for name in listing.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", "--quiet", cwd=folder)
    run("git", "add", ".", cwd=folder)
    author = ("-c", "user.name=robot", "-c", "user.email=robot@example.org")
    run("git", *author, "commit", "--no-gpg-sign", "--message=Install", cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_does_the_main_job(repository, tmp_path, few_logs, source):
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    pip = (tmp_path / "venv/bin/pip", "--quiet", "--disable-pip-version-check")
    package = f"git+file://{repository}"
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", repository, cwd=tmp_path)
        (package,) = tmp_path.glob("*.whl")
    run(
        *pip,
        "install",
        "--no-compile",
        "-c",
        repository / "requirements.txt",
        package,
        cwd=tmp_path,
    )

    with Portal(tmp_path, command=[tmp_path / "venv/bin/site-portal"]).serving() as portal:
        portal.run("crr_import", examples.CRR_FILE)
        examples.edit_cpus(portal, 1)
        wait_until(lambda: examples.published_cpus(portal) == 1)

        examples.ingest(portal, few_logs)
        portal.run("accounting_publish")
        assert examples.jobs_at_apel(examples.outbox(portal)) == few_logs.grid_jobs

        portal.run("cloud_import", examples.CLOUD_FILE)
        (row,) = json.loads(portal.run("cloud_view", "available_resources", "--format=json"))
        assert row["cloud_name"] == "north"

        with portal.logged_in() as browser:
            pages = [browser.get(portal.url + path) for path in ("/", "/admin/", "/api/docs/")]
        assert [page.status_code for page in pages] == [200] * 3
        assert examples.SITE in pages[0].text
        assets = set(re.findall(r'"(/static/[^"]+)"', "".join(page.text for page in pages)))
        assert "/static/core/portal.css" in assets
        assert [asset for asset in assets if not portal.get(asset).ok] == []
