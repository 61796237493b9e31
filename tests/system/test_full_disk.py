"""A disk that is really full: a small tmpfs, in a mount namespace of the test's own."""

import errno
import subprocess
from pathlib import Path

import pytest

from tests.processes import Portal, wait_until
from tests.system import examples
from tests.system.examples import edit_cpus, make_due, published_cpus

pytestmark = pytest.mark.system


class SmallDisk:
    """Holds a portal's data folder. The test sees it through the process that keeps it mounted."""

    def __init__(self, portal):
        portal.data_dir.mkdir()
        script = 'mount -t tmpfs -o size=32m tmpfs "$0" && echo mounted && cat'
        self.keeper = subprocess.Popen(
            ["unshare", "--map-root-user", "--mount", "sh", "-c", script, portal.data_dir],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        if not self.keeper.stdout.readline():
            pytest.skip("This host allows no mount namespace.")
        enter = ("nsenter", f"--target={self.keeper.pid}", "--user", "--mount")
        portal.command = (*enter, "--preserve-credentials", *portal.command)
        portal.data_dir = Path(f"/proc/{self.keeper.pid}/root{portal.data_dir}")
        self.filler = portal.data_dir / "filler"

    def fill(self, *, leaving=0):
        with self.filler.open("ab", buffering=0) as file:
            try:
                while file.write(bytes(65_536)):
                    pass
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise
            file.truncate(file.tell() - leaving)

    def free(self):
        self.filler.unlink()


@pytest.fixture
def small_disk():
    disks = []
    yield lambda portal: disks.append(SmallDisk(portal)) or disks[-1]
    for disk in disks:
        disk.keeper.communicate()


def refusal(portal, *command):
    result = portal.attempt(*command)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    return result.stderr


def test_a_full_disk_is_named_and_leaves_no_half_document_or_message(portal, small_disk, few_logs):
    disk = small_disk(portal)
    examples.set_up_site(portal)
    examples.ingest(portal, few_logs)
    portal.serving()
    disk.fill()
    edit_cpus(portal, 1)
    failure = "SELECT result FROM core_taskrun WHERE task = 'crr.publish' AND status = 'failed'"
    assert "No space left on device" in wait_until(lambda: portal.sql(failure))
    assert published_cpus(portal) == 2048

    disk.fill(leaving=8192)  # room for the start of a message
    assert "No space left on device" in refusal(portal, "accounting_publish")
    assert examples.jobs_at_apel(examples.outbox(portal)) < few_logs.grid_jobs
    backup = Path(portal.env["PORTAL_DATA_DIR"], "backup.zip")
    assert "No space left on device" in refusal(portal, "backup", backup)
    assert [*portal.data_dir.rglob("*.part"), *portal.data_dir.glob("*.zip")] == []

    disk.free()
    make_due(portal, "crr.catch_up")
    wait_until(lambda: published_cpus(portal) == 1)
    portal.run("accounting_publish")
    assert examples.jobs_at_apel(examples.outbox(portal)) == few_logs.grid_jobs


def test_on_the_embedded_default_a_full_disk_is_named_and_costs_no_job(
    tmp_path, small_disk, few_logs
):
    with Portal(tmp_path) as portal:
        disk = small_disk(portal)
        examples.set_up_site(portal.migrated())
        portal.serving()
        assert portal.token
        disk.fill(leaving=200_000)
        ingest = ("accounting_ingest", "--site", examples.SITE, few_logs.folder)
        assert "disk is full" in refusal(portal, *ingest)
        disk.fill()
        assert published_cpus(portal) == 2048
        edit = {"number_logical_cpus": 1}
        assert (
            "database" in portal.api("PATCH", "crr/resources/1/", json=edit, status=503)["detail"]
        )

        disk.free()
        portal.run(*ingest)
        assert examples.summarised(portal) == few_logs.totals
        portal.api("PATCH", "crr/resources/1/", json=edit)
        wait_until(lambda: published_cpus(portal) == 1)
