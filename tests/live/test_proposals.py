"""The inventories of a real Slurm and a real HTCondor. See docs/contributing.md."""

import json
import os
import re
import shlex
import time

import pytest
from playwright.sync_api import expect

from accounting.sources.shipper.script import SACCT_DELAY
from tests.browser.conftest import browser_type_launch_args, log_in, page  # noqa: F401
from tests.browser.pages import click_through, follow, press, save
from tests.live.conftest import started_pool
from tests.live.grid_host import CONFINED, run, sacct
from tests.processes import Portal, wait_until

pytestmark = pytest.mark.live

RATED_WORKER = """
STARTD.NETWORK_HOSTNAME = wn1.example.org
ApelScaling = 1.5
STARTD_ATTRS = ApelScaling
"""


def proposed(host, *paths):
    document = json.loads(host.portal.run("crr_propose", "--site", host.site, *paths))
    (resource,) = document["computingresources"].values()
    del resource["publication_time"]
    return resource


def add_benchmark(host):
    (site,) = host.portal.api("GET", f"sites/?name={host.site}")["results"]
    fields = {"site": site["id"], "type": "HEPscore23", "level": 10}
    host.portal.api("POST", "accounting/benchmarks/", json=fields)


def test_slurms_inventory_is_read_in_every_form_that_it_prints(grid, connect, tmp_path):
    host = connect("SLURM-FARM", "slurm", "sacct")
    add_benchmark(host)
    run("scontrol", "update", "NodeName=wn1", "Comment=new State=FUTURE", "Extra=CPUEfctv=1")
    assert host.ship(prefix=CONFINED, inventory=True, paths=[]).stderr == ""
    resource = proposed(host)
    assert (resource["number_logical_cpus"], resource["capacity_HS06"]) == (16 + 6, 220)
    assert resource["jobmanager_version"] == run("scontrol", "--version").split()[1]
    assert resource["os"] == run("uname", "-sr").strip()
    assert resource["shares"] == {
        "grid": {"type": "queue"},
        "short": {"type": "queue", "max_walltime_minutes": 90, "max_main_memory_GB": 4},
    }
    for options in ([], ["-o"], ["--future", "--details"]):
        for kind in ("nodes", "partitions"):
            (tmp_path / kind).write_text(run("scontrol", *options, "show", kind))
        assert proposed(host, tmp_path) == resource


def test_htcondors_machine_counts_once_while_it_runs_jobs(connect, tmp_path):
    host = connect("CONDOR-FARM", "htcondor", "/nowhere")
    add_benchmark(host)
    with started_pool(RATED_WORKER) as pool:
        pool.submit("arguments = 600\nqueue 2")
        wait_until(lambda: pool.run("condor_status", "-af", "SlotType").count("Dynamic") == 2)
        (whole := tmp_path / "ads").write_text(pool.run("condor_status", "-long"))
        settings = [f"{name}={value}" for name, value in pool.environment.items()]
        powerless = ["setpriv", "--bounding-set=-all,+dac_read_search", "condor_status"]
        words = shlex.join(map(str, [*pool.prefix, "env", *settings, *powerless]))
        (program := tmp_path / "condor_status").write_text(f'#!/bin/sh\nexec {words} "$@"')
        program.chmod(0o755)
        on_path = ["env", f"PATH={tmp_path}:{os.environ['PATH']}"]
        assert host.ship(prefix=on_path, inventory=True, paths=[]).stderr == ""
        version = pool.run("condor_version").split()[1]
    resource = proposed(host)
    keys = ("jobmanager", "jobmanager_version", "number_logical_cpus", "capacity_HS06", "memory_GB")
    assert [resource[key] for key in keys] == ["condor", version, 2, 30, 2]
    assert proposed(host, whole) == resource


def test_a_schedulers_vm_is_no_part_of_the_farm(pool, connect, tmp_path):
    (tmp_path / "ads").write_text(pool.run("condor_status", "-long"))
    host = connect("ONLY-VMS", "htcondor", "/nowhere")
    attempt = host.portal.attempt("crr_propose", "--site", host.site, tmp_path / "ads")
    assert "no node that counts" in attempt.stderr


def paste(lines, folder):
    """No systemd runs here, so this does what the timer would do first."""
    (folder / "systemctl").symlink_to("/bin/true")
    lines = lines.replace("/etc/site-portal-shipper", "/run/first-settings")  # to leave no trace
    script = f"""
        mount -t tmpfs none /usr/local/bin\n{lines}
        /usr/local/bin/site-portal-shipper /run/first-settings/source-1.json
    """
    run("unshare", "--mount", "sh", "-ec", script, PATH=f"{folder}:{os.environ['PATH']}")


def test_getting_started_leads_to_slurms_jobs_and_a_valid_crr(grid, page, log_in, tmp_path):  # noqa: F811
    ran = [job for job in sacct() if not job["State"].startswith("CANCELLED")]
    time.sleep(max(0, max(int(job["End"]) for job in ran) + SACCT_DELAY + 1 - time.time()))
    began, dashboard = time.monotonic(), page.get_by_role("link", name="Dashboard").first
    with Portal(tmp_path).serving() as portal:
        log_in(portal, portal.password)
        follow(page, "Add the site")
        page.locator("[name=name]").fill("FIRST-SITE")
        save(page)
        click_through(dashboard)
        follow(page, "Add a log source")
        page.locator("[name=name]").fill("farm")
        page.locator("select[name=format]").select_option(label="Slurm")
        save(page)
        follow(page, "Connect a host")
        page.locator("[name=host]").fill("ce.example.org")
        press(page, "Save")
        paste(page.locator("#install-lines").text_content(), tmp_path)

        follow(page, "Benchmarks and rules")
        click_through(page.locator("a[href$='/benchmark/add/']").first)
        page.locator("select[name=type]").select_option("HEPscore23")
        page.locator("[name=level]").fill("12.5")
        save(page)
        click_through(dashboard)
        follow(page, "See the proposed CRR")
        press(page, "Take the ticked changes")
        expect(page.get_by_text(re.compile(r"Took \d+ changes"))).to_be_visible()

        click_through(page.locator("a[href$='/accounting/job/']").first)
        expect(page.locator("#result_list tbody tr.data-row")).to_have_count(len(ran))
        wait_until(lambda: '"capacity_HS06": 275' in page.goto(f"{portal.url}/crr.json").text())
        print(f"From the first start to the CRR: {time.monotonic() - began:.0f} s")  # noqa: T201
        portal.run("crr_validate", f"{portal.url}/crr.json")
