import json
import shutil
import stat
import sys
import zipfile
from types import SimpleNamespace

import pytest

from tests.processes import ROOT, Portal, wait_until
from tests.system import examples
from tests.system.examples import SITE, stored_jobs

pytestmark = pytest.mark.system


def contents(portal):
    """Every row of every table, less those that a start or a login adds."""
    code = """
import json
from django.apps import apps
tables = {
    model._meta.label: list(model._base_manager.order_by("pk").values_list())
    for model in apps.get_models(include_auto_created=True)
    if not model._meta.label_lower.startswith(("sessions", "axes", "core.heartbeat"))
}
print(json.dumps(tables, default=repr))
"""
    return json.loads(portal.python(code))


@pytest.fixture(scope="module")
def original(tmp_path_factory, few_logs):
    """A portal on SQLite with something of everything, and its backup."""
    portal = Portal(tmp_path_factory.mktemp("original"))
    examples.set_up_site(portal)
    examples.ingest(portal, few_logs)
    portal.run("accounting_publish")
    portal.run("cloud_import", examples.CLOUD_FILE)
    portal.python("""
from cloudsched.models import Cloud
Cloud.objects.update(password="hunter2")
user = User.objects.create_user("pilot", password="correct horse", is_limited=True)
user.groups.set(user.groups.model.objects.filter(name="accountant"))
Site.objects.get().operators.add(user)
Site.objects.update(description="tab\\t, 'quote', \\\\N, 100%s, Genève 🙂")
from accounting.models import Job
Job.objects.filter(pk=Job.objects.earliest("pk").pk).update(job_id="\\t\\r\\n\\\\N 🙂")
""")
    (portal.data_dir / "uploads").mkdir(exist_ok=True)
    (portal.data_dir / "uploads" / "1-1.0-lsb.acct").write_text("waiting")
    file = portal.folder / "backup.zip"
    portal.run("backup", file)
    key = (portal.data_dir / "keys" / "encryption").read_text()
    return SimpleNamespace(portal=portal, file=file, key=key)


def test_a_site_moves_from_sqlite_to_postgresql_and_back(original, postgres, tmp_path):
    keys = {"PORTAL_ENCRYPTION_KEYS": original.key}
    moved = Portal(tmp_path / "moved", DATABASE_URL=postgres.new_database(), **keys)
    back = Portal(tmp_path / "back", **keys)
    for empty in (moved, back):
        empty.run("migrate")
    moved.run("restore", original.file)
    moved.run("backup", tmp_path / "again.zip")
    back.run("restore", tmp_path / "again.zip")
    expected = contents(original.portal)
    for portal in (moved, back):
        assert contents(portal) == expected
        assert examples.outbox(portal) == examples.outbox(original.portal) != []
        assert (portal.data_dir / "uploads" / "1-1.0-lsb.acct").read_text() == "waiting"
        check = "print(Cloud.objects.get().password.reveal(), Site.objects.create(name='NEW').pk)"
        assert portal.python(check) == "hunter2 2"
    assert "publishing_paused" in back.run("findings", "--format", "json")


def test_a_backup_is_private_and_holds_no_key_or_clear_secret(original):
    with zipfile.ZipFile(original.file) as archive:
        everything = b"".join(map(archive.read, archive.namelist())).decode()
    secret_key = (original.portal.data_dir / "keys" / "secret").read_text()
    assert SITE in everything
    for secret in ("hunter2", "correct horse", original.key, secret_key):
        assert secret not in everything
    assert stat.S_IMODE(original.file.stat().st_mode) == 0o600


def test_without_the_key_the_rest_is_restored_and_the_secret_is_named(original, tmp_path):
    with Portal(tmp_path) as portal:
        result = portal.attempt("restore", original.file)
        assert result.returncode == 0
        assert "north, password" in result.stderr
        assert examples.published_cpus(portal.serving("web")) == 2048


def test_a_portal_with_data_is_left_alone(original):
    result = original.portal.attempt("restore", original.file)
    assert result.returncode == 1
    assert "This portal is not empty" in result.stderr


def rewritten(source, target, name, change):
    with zipfile.ZipFile(source) as before, zipfile.ZipFile(target, "w") as after:
        for entry in before.namelist():
            content = before.read(entry)
            after.writestr(entry, change(content) if entry == name else content)
    return target


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_bad_backup_is_refused_and_changes_nothing(original, postgres, tmp_path, database):
    url = postgres.new_database() if database == "postgresql" else ""
    portal = Portal(tmp_path, DATABASE_URL=url)
    portal.run("migrate")
    before = contents(portal)
    (tmp_path / "cut").write_bytes(original.file.read_bytes()[:-100])
    later = lambda content: content.replace(b"0001_initial", b"0099_future")  # noqa: E731
    bad = {
        tmp_path / "cut": "cut short",
        rewritten(original.file, tmp_path / "later", "manifest.json", later): "later release",
        rewritten(
            original.file, tmp_path / "rows", "tables/core.user.jsonl", lambda _: b""
        ): "has 0 of 1 rows",
    }
    for path, cause in bad.items():
        result = portal.attempt("restore", path)
        assert result.returncode == 1
        assert f"{path} is not restored." in result.stderr
        assert cause in result.stderr
    assert contents(portal) == before
    assert examples.outbox(portal) == []


LATER_MIGRATION = """
from django.db import migrations, models

def describe(apps, schema_editor):
    apps.get_model("core", "Site").objects.update(description="migrated")

class Migration(migrations.Migration):
    dependencies = [("core", "{last}")]
    operations = [
        migrations.AddField("site", "region", models.TextField(default="", db_default="north")),
        migrations.RunPython(describe),
    ]
"""


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_later_release_restores_it_and_migrates_the_data(original, postgres, tmp_path, database):
    release = tmp_path / "release"
    for package in ("portal", "crr", "accounting", "cloudsched", "templates"):
        shutil.copytree(ROOT / package, release / package)
    migrations = release / "portal" / "core" / "migrations"
    last = max(migrations.glob("0*.py")).stem
    (migrations / "9999_later.py").write_text(LATER_MIGRATION.format(last=last))
    command = (sys.executable, shutil.copy(ROOT / "manage.py", release))
    url = postgres.new_database() if database == "postgresql" else ""
    portal = Portal(tmp_path, command=command, DATABASE_URL=url)
    portal.run("migrate")
    portal.run("restore", original.file)
    assert portal.sql("SELECT description || ' ' || region FROM core_site") == "migrated north"


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_backup_taken_during_an_ingest_is_of_one_moment(postgres, tmp_path, many_logs, database):
    url = postgres.new_database() if database == "postgresql" else ""
    busy, restored = Portal(tmp_path / "busy", DATABASE_URL=url), Portal(tmp_path / "restored")
    examples.set_up_site(busy)
    # It is ready before the ingest begins, and goes at the first sight of a job.
    backup = busy.spawn(
        "shell",
        "--verbosity=0",
        "--command",
        """
import time
from pathlib import Path
from accounting.models import Job
from portal.core.backup import back_up
while not Job.objects.exists():
    time.sleep(0.01)
back_up(Path("backup.zip"))
""",
    )
    with backup:
        try:
            examples.ingest(busy, many_logs)
            wait_until(lambda: backup.poll() is not None)
        finally:
            backup.kill()
    restored.run("restore", busy.folder / "backup.zip")
    noted = restored.sql("SELECT sum(stored) FROM accounting_logfile WHERE NOT is_ce_log")
    assert 0 < stored_jobs(restored) == noted < many_logs.totals["jobs"]
    examples.ingest(restored, many_logs)
    assert examples.summarised(restored) == many_logs.totals
