import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from portal.core.backup import files
from portal.core.backup.manifest import Manifest
from portal.core.backup.tables import Table, tables_at
from portal.core.errors import Refusal
from portal.core.files import replacing

# A session's key opens the portal, and a failed login may hold a mistyped password.
# Sheets are copies of the jobs, which summarising makes again.
_LEFT_OUT = ("sessions.", "axes.", "core.heartbeat", "console.slowcheck", "accounting.storedsheet")


def back_up(path: Path) -> Manifest:
    """Write everything as of one moment, without holding up the running portal."""
    if path.exists() and not path.is_file():
        raise Refusal(f"{path} is not a file. Give the name of the backup to write.")
    try:
        with replacing(path) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            return _write(archive)
    except OSError as error:
        raise Refusal(f"{path} is not written: {error.strerror}.") from error


def _write(archive: ZipFile) -> Manifest:
    # Before and after the snapshot begins: an upload goes once the database has its jobs, and a
    # message is there before the database knows of it.
    files.add_to(archive)
    with _snapshot():
        manifest = Manifest(f"{timezone.now():%Y-%m-%d %H:%M:%S} UTC", _last_migrations())
        files.add_to(archive)
        manifest.files = len(archive.namelist())
        for table in tables_at(manifest.migrations):
            if not table.label.startswith(_LEFT_OUT):
                manifest.columns[table.label] = list(table.fields)
                manifest.rows[table.label] = _add_table(archive, table)
    manifest.write(archive)
    return manifest


@contextmanager
def _snapshot() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield
        else:
            cursor.execute("BEGIN DEFERRED")  # `atomic` would take the one write lock
            try:
                yield
            finally:
                connection.rollback()


def _last_migrations() -> dict[str, str]:
    loader = MigrationLoader(connection)
    applied = set(loader.applied_migrations)
    if not applied:
        raise Refusal("The database is empty. Check PORTAL_DATA_DIR and DATABASE_URL.")
    if any(app in loader.migrated_apps for app, _ in applied - set(loader.disk_migrations)):
        raise Refusal("A later release has migrated this database. Back it up with that one.")
    return {
        app: name
        for leaf in loader.graph.leaf_nodes()
        for app, name in loader.graph.forwards_plan(leaf)
        if app == leaf[0] and (app, name) in applied
    }


def _add_table(archive: ZipFile, table: Table) -> int:
    count = 0
    with archive.open(table.entry_name, "w", force_zip64=True) as entry:
        for batch in table.batches():
            entry.write(json.dumps(batch, separators=(",", ":")).encode() + b"\n")
            count += len(batch)
    return count
