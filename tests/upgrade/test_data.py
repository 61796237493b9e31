"""What a release has stored opens whole: in place and from a backup, on both databases."""

import json
import shutil
import sys
from collections import ChainMap
from copy import deepcopy
from types import SimpleNamespace

import pytest

from accounting.domain.pseudonyms import PSEUDONYM
from cloudsched.models.groups import JOIN_FILE, join_file_content
from tests.accounting.publishing.broker import make_identity
from tests.processes import Portal
from tests.system import examples
from tests.system.conftest import postgres  # noqa: F401
from tests.upgrade.releases import fill_script

pytestmark = pytest.mark.system

TABLES = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
    "postgresql": "SELECT tablename FROM pg_tables WHERE schemaname = 'public'",
}
ZONES = {
    "8460cba": {("lsf", ""), ("slurm", "Europe/Zurich")},
    "50e75c6": {("lsf", ""), ("htcondor", ""), ("slurm", "UTC"), ("slurm", "Europe/Zurich")},
}
# By table, each old column that has gone or been rewritten, and the one that has its values now.
MOVED = {
    "accounting_month": {
        "revision": "change_count",
        "basis": None,
        "node_basis": None,
    },
    "accounting_publication": {"basis": None},
    "accounting_publishingsettings": {"first_month": None},
    "accounting_heldmonth": {"basis": None},
}
READ_AND_PUBLISH = """
import io, json
from django.core.management import call_command
from accounting.ingest.runs import read_source
from accounting.summaries.summarise import outdated_months
outdated = [str(month) for site in Site.objects.all() for month in outdated_months(site)]
runs = [(source, read_source(source).counts) for source in LogSource.objects.filter(enabled=True)]
# Each run on ARC's database may go over its last hour again.
read = sum(c.read - (c.duplicates if s.format.startswith("arc") else 0) for s, c in runs)
call_command("accounting_publish", stdout=(said := io.StringIO()))
print(json.dumps({"outdated": outdated, "read": read, "published": json.loads(said.getvalue())}))
"""
# After a restore nothing is published anyway, so this asks what would be.
STANDINGS = """
import json
from django.conf import settings
from accounting.apel.approval import waits
from accounting.apel.choices import figures_sent
from accounting.apel.domain.figures import Shift
from accounting.apel.sent_record import sites_in
from accounting.apel.standing import Standing
PublishingSettings.objects.update(close_after_days=0)
standings = [each for each in Standing.of_all(Month.objects.all()) if each.last]
current = [each for each in standings if not (each.held or each.target.obstacle)]
shifts = [Shift.between(figures_sent(each.last), each.target.figures) for each in current]
found = {
    "left out": [str(each.month) for each in current if each.lasting_obstacle],
    "due": [str(each.month) for each in current if each.is_due],
    "on other terms": [str(s.month) for s in standings if s.agreed_terms.changes_to(s.terms)],
    "other figures": [str(shift) for shift in shifts if shift[0::2] != shift[1::2]],
    "recorded": sum(len(site.months) for site in sites_in(settings.DATA_DIR)) == len(standings),
}
Benchmark.objects.filter(site__name="EXAMPLE-SITE").update(level=99)
found["an edit waits"] = bool(waits(Month.objects.all()))
print(json.dumps(found))
"""
EXPORT = """
from django.core.management import call_command
for site in Site.objects.all():
    for kind in ("jobs", "summaries", "normalised"):
        call_command("accounting_export", kind, site=site.name)
print([cloud.password.reveal() for cloud in Cloud.objects.all()])
"""


def rows_of(portal, database):
    """Read with no code of the portal's, by table and then by row."""
    tables = {}
    with portal.connect() as connection:
        cursor = connection.cursor()
        cursor.execute(TABLES[database])
        for name in {name for (name,) in cursor.fetchall()} - {"django_migrations"}:
            cursor.execute(f'SELECT * FROM "{name}"')
            columns = [column[0] for column in cursor.description]
            rows = ([bytes(v) if isinstance(v, memoryview) else v for v in row] for row in cursor)
            tables[name] = [dict(zip(columns, row, strict=True)) for row in rows]
    return tables


def with_pledges_moved(tables):
    """The sites' pledges have gone from the console to the federations, row for row."""
    tables["federations_pledge"] = tables.pop("console_pledge")
    for row in tables["django_content_type"]:
        if row["model"] == "pledge":
            row["app_label"] = "federations"
    return tables


def as_upgraded(tables):
    """Give the rows with the values that an upgrade is meant to change."""
    tables = deepcopy(tables)
    for row in tables["cloudsched_metadatafile"]:
        if row["name"] == JOIN_FILE:
            row["content"] = join_file_content()
    return tables


def frozen_names(tables):
    """Frozen summaries now have pseudonyms, which stand for these."""
    stored = (row["by_pseudonym"] for row in tables["accounting_frozennames"])
    return dict(ChainMap(*(json.loads(each) if isinstance(each, str) else each for each in stored)))


@pytest.fixture(scope="module", params=TABLES)
def old(request, release, postgres, tmp_path_factory):  # noqa: F811
    """A portal that the release's own code has filled and backed up."""
    database, folder = request.param, tmp_path_factory.mktemp("old")
    url = {"DATABASE_URL": postgres.new_database()} if database == "postgresql" else {}
    portal = Portal(folder, command=[sys.executable, release.folder / "manage.py"], **url)
    make_identity(folder, "host")
    portal.python(fill_script(release.commit))
    portal.run("backup", folder / "backup.zip")
    return SimpleNamespace(
        commit=release.commit,
        portal=portal,
        database=database,
        rows=with_pledges_moved(rows_of(portal, database)),
        exported=portal.python(EXPORT),
    )


@pytest.mark.parametrize("way", ["in place", "from a backup", "into the other kind"])
def test_a_releases_data_opens_whole_and_nothing_is_done_again(old, way, postgres, tmp_path):  # noqa: F811
    settings = {
        "PORTAL_ENCRYPTION_KEYS": (old.portal.data_dir / "keys/encryption").read_text(),
        "PORTAL_LOG_FOLDERS": str(old.portal.data_dir / "logs"),
    }
    (database,) = set(TABLES) - {old.database} if way == "into the other kind" else {old.database}
    if database == "postgresql":
        copy_of = old.portal.env["DATABASE_URL"] if way == "in place" else "template1"
        settings["DATABASE_URL"] = postgres.new_database(copy_of)
    portal = Portal(tmp_path, **settings)
    if way == "in place":
        shutil.copytree(old.portal.data_dir, portal.data_dir)
        portal.run("migrate")
    else:
        portal.run("restore", old.portal.folder / "backup.zip")

    rows = rows_of(portal, database)
    assert len(old.rows["accounting_job"]) > 1000
    names = frozen_names(rows)
    assert bool(names) == any(row.get("frozen") for row in old.rows["accounting_month"])
    for row in rows["accounting_summary"]:
        row["global_user_name"] = names.get(row["global_user_name"], row["global_user_name"])
    for table, stored in as_upgraded(old.rows).items():
        if table == "accounting_tally":  # which held nothing but sums of the jobs
            continue
        moved = MOVED.get(table, {})
        old_rows = [{moved.get(c, c): v for c, v in row.items()} for row in stored]
        columns = list(filter(None, old_rows[0])) if old_rows else []
        if database != old.database:  # each has its own way to hold times, truth values and JSON
            columns = [
                c for c in columns if all(type(row[c]) is int for row in old_rows + rows[table])
            ]
        kept = {repr([row[column] for column in columns]) for row in rows[table]}
        assert [r for r in old_rows if repr([r[c] for c in columns]) not in kept] == [], table
    assert examples.outbox(portal) == examples.outbox(old.portal) != []
    # What corrections need to know of the stored rows has been filled in.
    assert None not in {row["source_id"] for row in rows["accounting_cerecord"]}
    zones = {(row["batch_system"], row["time_zone"]) for row in rows["accounting_account"]}
    assert zones == ZONES[old.commit]
    for table in "accounting_publication", "accounting_heldmonth":
        bases = {row["id"]: row["basis"] for row in old.rows.get(table, [])}
        for row in rows[table]:
            start = f"({row['basis_site_name']!r}, {row['basis_change_count']}, Policy("
            assert bases[row["id"]].startswith(start)

    assert json.loads(portal.python(READ_AND_PUBLISH)) == {
        "outdated": [],
        "read": 0,
        "published": [],
    }
    assert examples.outbox(portal) == examples.outbox(old.portal)
    exported = PSEUDONYM.sub(lambda found: names[found[0]], portal.python(EXPORT))
    assert sorted(exported.splitlines()) == sorted(old.exported.splitlines())
    assert json.loads(portal.python(STANDINGS)) == {
        "left out": [],
        "due": [],
        "on other terms": [],
        "other figures": [],
        "recorded": way == "in place",
        "an edit waits": True,
    }
