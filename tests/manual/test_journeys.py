"""A site administrator follows the manual, whose commands are run as it prints them."""

import json
import re
import shutil

import pytest
from packaging.version import Version

from tests.apel_server import ApelServer
from tests.crr.files import CONDOR
from tests.manual.host import InstalledPortal
from tests.processes import wait_until
from tests.system import examples
from tests.system.contents import contents
from tests.upgrade.releases import RELEASES, fill_script

pytestmark = pytest.mark.manual

IMPORT_ALL = """
import importlib, importlib.metadata, importlib.util
assert not importlib.util.find_spec("pytest")
files = [file for file in importlib.metadata.files("site-portal") if file.suffix == ".py"]
for file in files:
    importlib.import_module(".".join(file.with_suffix("").parts).removesuffix(".__init__"))
print(len(files))
"""


def with_wheel(script, commit):
    """The manual lets a wheel take the place of the dot."""
    assert "requirements.txt .\n" in script
    return script.replace("requirements.txt .\n", f"requirements.txt /srv/{commit}/*.whl\n")


def install(host, *, wheel_of=None, settings=""):
    """Follow "Install with systemd". `settings` is a sed script for the settings' file."""
    prepare, start, function = host.steps("production.md", "Install with systemd")
    host.run(with_wheel(prepare, wheel_of) if wheel_of else prepare)
    host.run(f"sed -i '{settings}' /etc/site-portal/env")
    host.add_certificate()
    if wheel_of == RELEASES[-1]:  # its first command returns before there is a password
        start = start.replace(
            "cat ", "until test -e /var/lib/*/keys/first-*; do sleep 1; done; cat "
        )
    password = host.run(start).strip()
    with host.path("/root/.bashrc").open("a") as bashrc:
        bashrc.write(re.match(r"site-portal\(\) \{.*?\n\}\n", function, re.DOTALL)[0])
    return InstalledPortal(host), password


# What a restore changes once it has read the record of what went after the backup.
FOLLOWS_APEL = {
    *("accounting.Month", "accounting.Publication", "accounting.OutboxMessage"),
    *("core.Change", "files"),
}


def restore_then_start(portal, script):
    """Run steps that end by starting the portal. Gives what it held just before that."""
    restoring, starting = script.split(" && ")
    portal.host.run(restoring)
    restored = contents(portal)
    portal.host.run(starting)
    return restored


def wait_until_healthy(portal):
    wait_until(lambda: portal.host.attempt(f"curl -f {portal.url}/healthz").returncode == 0)


def published_cpus(portal, site):
    document = json.loads(portal.fetch(f"/crr/{site}.json"))
    return document["computingresources"][CONDOR]["number_logical_cpus"]


def edit_cpus(portal, site, cpus):
    """Only a worker can bring an edit to the download."""
    site_id = portal.api("GET", f"sites/?name={site}")["results"][0]["id"]
    resources = portal.api("GET", f"crr/resources/?site={site_id}")["results"]
    (pk,) = (resource["id"] for resource in resources if resource["name"] == CONDOR)
    assert published_cpus(portal, site) != cpus
    portal.api("PATCH", f"crr/resources/{pk}/", number_logical_cpus=cpus)
    wait_until(lambda: published_cpus(portal, site) == cpus)


def import_crr(portal, site):
    text = examples.CRR_FILE.read_text().replace(f'"{examples.SITE}"', f'"{site}"')
    portal.host.path("/srv/crr.json").write_text(text)
    portal.run("crr_import", "/srv/crr.json")
    return portal.api("GET", f"sites/?name={site}")["results"][0]["id"]


def test_the_last_release_is_upgraded_and_ships_publishes_and_restores(host, few_logs):
    # The last release is installed by its own manual, filled, and has a host connected.
    host.run(f"git checkout --quiet {RELEASES[-1]}")
    portal, _ = install(host, wheel_of=RELEASES[-1])
    host.run("systemctl stop site-portal; cp /etc/ssl/site-portal/fullchain.pem /srv/host.pem")
    portal.python(f"import os; os.chdir('/srv')\n{fill_script(RELEASES[-1])}")
    host.run("systemctl start site-portal; mkdir /var/log/lsf; touch /var/log/lsf/lsb.acct")
    wait_until(lambda: host.attempt(f"curl -f {portal.url}/").returncode == 0)
    site = import_crr(portal, "SHIPPED")
    portal.api("POST", "accounting/benchmarks/", site=site, type="HEPscore23", level=10)
    source = portal.api("POST", "accounting/log-sources/", site=site, name="farm")["id"]
    fields = {"source": source, "host": "batch", "paths": "/var/log/lsf"}
    added = portal.api("POST", "accounting/shippers/", **fields)
    shipper = f"accounting/shippers/{added['id']}/"
    host.run(added["install"])
    wait_until(lambda: portal.api("GET", shipper)["last_report_at"])
    sent_before = examples.outbox(portal)
    jobs_before = portal.run("accounting_export", "jobs", "--site", examples.SITE)

    # The upgrade takes effect, every module imports, and nothing is lost or sent again.
    host.run("git checkout --quiet tested")
    (upgrade,) = host.steps("production.md", "Upgrade")
    version = host.run(with_wheel(upgrade, "tested")).splitlines()[-1]
    assert Version(version) > Version("0.1.0")
    assert f"+g{host.run('git rev-parse HEAD')[:7]}" in version
    wait_until_healthy(portal)
    assert int(portal.python(IMPORT_ALL)) > 500
    assert f'build_info{{version="{version}"}}' in portal.fetch("/metrics", *portal.authorization)
    assert portal.run("accounting_export", "jobs", "--site", examples.SITE) == jobs_before
    portal.run("accounting_publish")
    assert examples.outbox(portal) == sent_before != []

    # The old shipper is out of date. The new one's logs reach APEL's outbox through the workers.
    portal.log_in("correct%20horse")
    page = f"/admin/accounting/logsource/{source}/change/"
    assert "Its shipper is out of date" in portal.fetch(page)
    shutil.copytree(few_logs.folder, host.path("/var/log/lsf"), dirs_exist_ok=True)
    host.run(portal.api("POST", f"{shipper}token/")["install"])
    host.run(f"systemctl start site-portal-shipper@source-{source}")
    assert "out of date" not in portal.fetch(page)
    assert version in portal.fetch(page)
    wait_until(lambda: examples.summarised(portal, "--site=SHIPPED") == few_logs.totals)
    portal.api("POST", "accounting/publishing-settings/", site=site, first_month="2000-01")
    portal.run("accounting_publish")
    shipped = [message for message in examples.outbox(portal) if "Site: SHIPPED" in message]
    assert examples.jobs_at_apel(shipped) == few_logs.grid_jobs
    edit_cpus(portal, "SHIPPED", 1)

    # A backup is restored over the production database, which has moved on since.
    host.run("systemctl stop site-portal 'site-portal-shipper@*'")
    host.run(*host.steps("backups.md", "Back up"))
    backed_up = contents(portal)
    host.run("systemctl start site-portal")
    edit_cpus(portal, "SHIPPED", 2)
    portal.api("PATCH", f"sites/{site}/", name="RENAMED")
    portal.run("accounting_publish")
    assert len(examples.outbox(portal)) > len(backed_up["files"])
    apel = ApelServer()
    apel.drain(portal.data_dir / "apel" / "outgoing")
    restored = restore_then_start(portal, *host.steps("backups.md", "Restore"))
    assert {name for name in backed_up if restored[name] != backed_up[name]} == FOLLOWS_APEL
    wait_until_healthy(portal)
    assert published_cpus(portal, "SHIPPED") == 1
    portal.run("accounting_publish", "--site=SHIPPED", "--resume")
    apel.drain(portal.data_dir / "apel" / "outgoing")
    jobs = [apel.totals(name)["NumberOfJobs"] for name in ("SHIPPED", "RENAMED")]
    assert jobs == [few_logs.grid_jobs, 0]

    # So is the backup that the last release made during the upgrade.
    host.run("cd /var/lib/site-portal-backups; mv ???.zip portal.zip")
    host.run(*host.steps("backups.md", "Restore"))
    assert portal.run("accounting_export", "jobs", "--site", examples.SITE) == jobs_before
    assert examples.outbox(portal) == sent_before


def test_a_new_site_starts_on_sqlite_moves_to_postgresql_and_then_to_a_new_host(host, few_logs):
    portal, password = install(host, settings="/^DATABASE_URL/d; /^REDIS_URL/d")
    assert "no issues" in host.run(host.steps("production.md", "Install with systemd")[-1])
    import_crr(portal, examples.SITE)
    edit_cpus(portal, examples.SITE, 1)
    shutil.copytree(few_logs.folder, host.path("/srv/logs"))
    host.path("/srv/logs").chmod(0o755)
    examples.ingest(portal, few_logs._replace(folder="/srv/logs"))
    examples.start_publishing(portal, examples.SITE)
    portal.run("accounting_publish")
    assert examples.jobs_at_apel(examples.outbox(portal)) == few_logs.grid_jobs
    shutil.copy(examples.CLOUD_FILE, host.path("/srv/clouds.json"))
    portal.run("cloud_import", "/srv/clouds.json")
    portal.python("Cloud.objects.update(password='hunter2')")
    (row,) = json.loads(portal.run("cloud_view", "available_resources", "--format=json"))
    assert row["cloud_name"] == "north"
    portal.log_in(password)
    pages = [portal.fetch(path) for path in ("/", "/admin/", "/api/docs/")]
    assets = set(re.findall(r'"(/static/[^"]+)"', "".join(pages)))
    assert "/static/core/portal.css" in assets
    for asset in assets:
        portal.fetch(asset, "--output", "/dev/null")

    host.run("systemctl stop site-portal")
    on_sqlite = contents(portal)
    (move,) = host.steps("backups.md", "Move from SQLite to PostgreSQL")
    assert restore_then_start(portal, move) == on_sqlite
    host.run("rm /var/lib/site-portal/portal.sqlite3*")
    edit_cpus(portal, examples.SITE, 2)

    # With its data gone, the host is as a new one would be.
    host.run("systemctl stop site-portal")
    host.run(*host.steps("backups.md", "Back up"))
    backed_up = contents(portal)
    host.run("""
        mv /var/lib/site-portal-backups/portal.zip /var/lib/site-portal/keys/encryption .
        rm -r /var/lib/site-portal
        runuser -u postgres -- psql site-portal -c 'DROP OWNED BY "site-portal"'
        systemctl start site-portal
    """)
    host.run(*host.steps("backups.md", "On a new host"))
    assert restore_then_start(portal, *host.steps("backups.md", "Restore")) == backed_up
    assert portal.python("print(Cloud.objects.get().password.reveal())") == "hunter2"

    # The very fault that a missing package causes is one that `systemctl` reports.
    host.run("""
        echo REDIS_URL=redis://127.0.0.1:6379/0 >> /etc/site-portal/env
        /opt/site-portal/bin/pip uninstall --yes packaging
    """)
    assert host.attempt("systemctl restart site-portal").returncode == 1
    assert "No module named 'packaging'" in host.run("journalctl --unit site-portal --lines 9")
