import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from portal.core.backup.manifest import Manifest
from portal.core.backup.signals import restored
from portal.core.backup.tables import Table, tables_at
from portal.core.errors import Refusal
from portal.core.files import data_folder
from portal.core.locks import exclusive
from portal.core.models import VO, Owner, User
from portal.core.services import setup


def restore(path: Path) -> Manifest:
    """Make the tables as the backup's release had them, fill them, and migrate: all or nothing."""
    try:
        with ZipFile(path) as archive:
            manifest = Manifest.read(archive)
            if not set(manifest.migrations.items()) <= set(MigrationLoader(None).disk_migrations):
                raise Refusal("It was made by a later release. Upgrade the portal first.")
            _restore(archive, manifest)
    except (BadZipFile, EOFError, zlib.error) as error:
        raise Refusal(
            f"{path} is not restored. It is cut short, damaged or not a backup ({error})."
        ) from error
    except Refusal as refusal:
        raise Refusal(f"{path} is not restored. {refusal}") from refusal
    return manifest


def _restore(archive: ZipFile, manifest: Manifest) -> None:
    if MigrationRecorder(connection).has_table():
        setup.migrate()  # so that today's models can say what is there
    # SQLite can change tables inside a transaction only if its checks were turned off before.
    with (
        exclusive(setup.MIGRATION_LOCK),
        _files_of(archive) as files,
        connection.constraint_checks_disabled(),
        transaction.atomic(),
    ):
        if MigrationRecorder(connection).has_table():
            _refuse_unless_empty()
            _drop_tables()
        MigrationExecutor(connection).migrate(list(manifest.migrations.items()))
        _fill(tables_at(manifest.migrations), archive, manifest)
        call_command("migrate", interactive=False, verbosity=0)
        for source, target in files.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
        restored.send(None, made_at=manifest.made_at)


def _refuse_unless_empty() -> None:
    """Everything else belongs to one of these, or is what `serve` makes by itself."""
    kinds = [model._base_manager.all() for model in apps.get_models() if issubclass(model, Owner)]
    for rows in (*kinds, VO.objects.all(), User.objects.exclude(username=setup.FIRST_USERNAME)):
        if row := rows.first():
            raise Refusal(
                f'This portal is not empty: it has the {row._meta.verbose_name} "{row}". '
                "Restore into a new PORTAL_DATA_DIR or DATABASE_URL."
            )


def _drop_tables() -> None:
    cascade = "CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for name in connection.introspection.django_table_names(only_existing=True):
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(name)} {cascade}")
    MigrationRecorder(connection).flush()


def _fill(tables: list[Table], archive: ZipFile, manifest: Manifest) -> None:
    seeded = [table.model._meta.db_table for table in tables]  # a migration may have added rows
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), seeded))
    for table in tables:
        if table.label in manifest.rows:
            _load(table, archive, manifest)
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [t.model for t in tables]):
            cursor.execute(statement)


def _load(table: Table, archive: ZipFile, manifest: Manifest) -> None:
    count = 0
    try:
        with archive.open(table.entry_name) as entry:
            for batch in map(json.loads, entry):
                table.insert(manifest.columns[table.label], batch)
                count += len(batch)
    except (KeyError, ValueError) as error:
        raise Refusal(f"Its table {table.label} is damaged ({error}).") from error
    if count != manifest.rows[table.label]:
        raise Refusal(f"Its table {table.label} has {count} of {manifest.rows[table.label]} rows.")


@contextmanager
def _files_of(archive: ZipFile) -> Iterator[dict[Path, Path]]:
    """Unpack the files beside their places, and yield where each is and where it belongs."""
    with TemporaryDirectory(prefix=".restore-", dir=settings.DATA_DIR) as staging:
        archive.extractall(staging, [n for n in archive.namelist() if n.startswith("files/")])
        root = Path(staging, "files")
        files: dict[Path, Path] = {}
        for pattern in settings.BACKED_UP_FILES:  # so that no backup can put a key in place
            data_folder(Path(pattern).parts[0])
            files |= {p: settings.DATA_DIR / p.relative_to(root) for p in root.glob(pattern)}
        yield files
