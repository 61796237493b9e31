import shutil
import stat
import sys
import zipfile
from functools import cache
from types import SimpleNamespace

import pytest

from tests.accounting.publishing.broker import make_identity
from tests.console.world import SECRET
from tests.processes import ROOT, Portal, wait_until
from tests.system import examples
from tests.system.contents import contents
from tests.system.examples import SITE, stored_jobs

pytestmark = pytest.mark.system


DATABASES = ["sqlite", "postgresql"]


@pytest.fixture(scope="module")
def new_portal(postgres, migrated, tmp_path_factory):
    """A portal with no data, whose tables are as `serve` would have left them, or not yet made."""

    def make(database, *, has_tables=True, **settings):
        folder = tmp_path_factory.mktemp("portal")
        if database == "postgresql":
            url = postgres.new_database(migrated) if has_tables else postgres.new_database()
            return Portal(folder, DATABASE_URL=url, **settings)
        portal = Portal(folder, **settings)
        return portal.migrated() if has_tables else portal

    return make


@pytest.fixture(scope="module")
def originals(new_portal):
    """By the kind of database, a portal with a row in every table, and its backup."""

    @cache
    def fill(database):
        portal = new_portal(database)
        make_identity(portal.folder, "host")
        portal.python("import tests.system.every_table")
        file = portal.folder / "backup.zip"
        portal.run("backup", file)
        key = (portal.data_dir / "keys" / "encryption").read_text()
        return SimpleNamespace(portal=portal, file=file, key=key, contents=contents(portal))

    return fill


@pytest.fixture
def original(originals):
    return originals("sqlite")


def test_every_table_has_a_row_to_restore(original):
    assert [table for table, rows in original.contents.items() if not rows] == []
    folders = {name.partition("/")[0] for name in original.contents["files"]}
    assert folders == {"apel", "uploads", "forgotten"}


@pytest.mark.parametrize("target", DATABASES)
@pytest.mark.parametrize("source", DATABASES)
def test_everything_is_restored_from_either_database_into_either(
    originals, new_portal, source, target
):
    original = originals(source)
    portal = new_portal(target, PORTAL_ENCRYPTION_KEYS=original.key)
    portal.run("restore", original.file)
    assert contents(portal) == original.contents
    check = "print(Cloud.objects.get().password.reveal(), Site.objects.create(name='NEW').pk)"
    assert portal.python(check) == f"{SECRET} 2"
    assert "publishing_paused" in portal.run("findings", "--format", "json")


def test_a_restore_pauses_the_scheduler_until_it_is_resumed(new_portal):
    original, portal = new_portal("sqlite"), new_portal("sqlite")
    original.python("Cloud.group.field.related_model.objects.create(name='a', is_scheduled=True)")
    original.run("backup", file := original.folder / "backup.zip")
    portal.run("restore", file)
    assert "scheduling_paused" in portal.run("findings", "--format", "json")
    portal.run("cloud_cycle", "--resume")
    assert "scheduling_paused" not in portal.run("findings", "--format", "json")


def test_what_the_data_folder_gained_after_the_backup_is_set_aside(original, tmp_path):
    portal = Portal(tmp_path)
    shutil.copytree(original.portal.data_dir, portal.data_dir, symlinks=True)
    portal.python("Resource.objects.update(number_logical_cpus=7); Site.objects.get().save()")
    assert '"number_logical_cpus": 7' in portal.run("crr_export")
    (portal.data_dir / "uploads" / "2-1.0-later").write_text("later")
    portal.python("from accounting.apel.transport.outbox import Outbox; Outbox().add('later', str)")
    for path in portal.data_dir.glob("portal.sqlite3*"):
        path.unlink()

    result = portal.attempt("restore", original.file)

    assert contents(portal) == original.contents
    (set_aside,) = portal.data_dir.glob("set-aside-*")
    assert str(set_aside) in result.stderr
    assert [path.read_text() for path in set_aside.rglob("*") if path.is_file()] == ["later"] * 2
    assert list((portal.data_dir / "public").rglob("crr*.json*")) == []
    assert portal.run("crr_export").count('"number_logical_cpus": 2048,') == 1
    assert '"number_logical_cpus": 7,' not in portal.run("crr_export")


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


@pytest.mark.parametrize("database", DATABASES)
def test_a_bad_backup_is_refused_and_changes_nothing(original, new_portal, tmp_path, database):
    portal = new_portal(database)
    before = contents(portal)
    (tmp_path / "cut").write_bytes(original.file.read_bytes()[:-100])
    later = lambda content: content.replace(b"0001_initial", b"0099_future")  # noqa: E731
    bad = {
        tmp_path / "cut": "cut short",
        rewritten(original.file, tmp_path / "later", "manifest.json", later): "later release",
        rewritten(
            original.file, tmp_path / "rows", "tables/core.user.jsonl", lambda _: b""
        ): "has 0 of 1 rows",
        rewritten(
            original.file,
            tmp_path / "orphan",
            "tables/accounting.reportedsummary.jsonl",
            lambda rows: rows.replace(b",1]]", b",99]]"),
        ): "accounting_reportedsummary",
    }
    for path, cause in bad.items():
        result = portal.attempt("restore", path)
        assert result.returncode == 1
        assert f"{path} is not restored." in result.stderr
        assert cause in result.stderr
    assert contents(portal) == before
    assert examples.outbox(portal) == []


def test_a_number_too_large_for_postgresql_is_named_with_the_way_out(original, new_portal):
    portal = new_portal("postgresql", has_tables=False)
    table = "tables/accounting.mappingrule.jsonl"
    enlarge = lambda rows: rows.replace(b",100,", b",100000,")  # noqa: E731
    result = portal.attempt(
        "restore", rewritten(original.file, portal.folder / "b", table, enlarge)
    )
    assert "accounting.mappingrule has a value that this database cannot hold" in result.stderr
    assert "migrate" not in result.stderr


@pytest.mark.parametrize("database", DATABASES)
def test_only_a_missing_table_is_blamed_on_the_migrations(new_portal, database):
    portal = new_portal(database, has_tables=False)
    assert "Run the migrate command first" in portal.attempt("token_create", "admin").stderr
    portal.sql("CREATE TABLE core_site (id integer)")
    stderr = portal.attempt("serve", "--only=beat").stderr
    assert "core_site" in stderr
    assert "migrate command" not in stderr


LATER_MIGRATIONS = {
    "9997_region": "migrations.AddField('site', 'region', "
    "models.TextField(default='', db_default='north')), migrations.RunPython(describe)",
    # On PostgreSQL, the last can alter the table only once this one's checks have been run.
    "9998_later": "migrations.RunSQL('DELETE FROM core_site_operators; "
    "INSERT INTO core_site_operators (id, site_id, user_id) SELECT 7, id, 1 FROM core_site')",
    "9999_latest": "migrations.RunSQL('ALTER TABLE core_site_operators ADD since int DEFAULT 5')",
}
MIGRATION = """
from django.db import migrations, models

def describe(apps, schema_editor):
    apps.get_model("core", "Site").objects.update(description="migrated")

class Migration(migrations.Migration):
    dependencies = [("core", "{last}")]
    operations = [{operation}]
"""


@pytest.mark.parametrize("database", DATABASES)
def test_a_later_release_restores_it_and_migrates_the_data(
    original, new_portal, tmp_path, database
):
    for package in ("portal", "crr", "accounting", "cloudsched", "templates"):
        shutil.copytree(ROOT / package, tmp_path / package)
    migrations = tmp_path / "portal" / "core" / "migrations"
    for name, operation in LATER_MIGRATIONS.items():
        last = max(migrations.glob("[0-9]*.py")).stem
        (migrations / f"{name}.py").write_text(MIGRATION.format(last=last, operation=operation))
    command = (sys.executable, shutil.copy(ROOT / "manage.py", tmp_path))
    portal = new_portal(database, command=command)
    portal.run("migrate")
    portal.run("restore", original.file)
    assert portal.sql("SELECT description || ' ' || region FROM core_site") == "migrated north"
    assert portal.sql("SELECT since FROM core_site_operators WHERE id = 7") == 5


@pytest.mark.parametrize("database", DATABASES)
def test_a_backup_taken_during_an_ingest_is_of_one_moment(new_portal, many_logs, database):
    busy, restored = new_portal(database), new_portal("sqlite", has_tables=False)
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
