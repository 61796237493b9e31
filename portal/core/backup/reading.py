import json
import zlib
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.core.management.commands import migrate
from django.db import DatabaseError, DataError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from portal.core.backup import files
from portal.core.backup.manifest import Manifest
from portal.core.backup.signals import restored, restoring
from portal.core.backup.tables import Table, tables_at
from portal.core.errors import Refusal
from portal.core.locks import exclusive
from portal.core.models import VO, Owner, User
from portal.core.services import setup


class Restored(NamedTuple):
    manifest: Manifest
    set_aside: Path | None  # the folder of what was in the data folder, and not in the backup


def restore(path: Path, former_data_dir: Path | None = None) -> Restored:
    """Make the tables as the backup's release had them, fill them, and migrate: all or nothing."""
    try:
        with ZipFile(path) as archive:
            manifest = Manifest.read(archive)
            if not set(manifest.migrations.items()) <= set(MigrationLoader(None).disk_migrations):
                raise Refusal("It was made by a later release. Upgrade the portal first.")
            return _restore(archive, manifest, former_data_dir)
    except (BadZipFile, EOFError, zlib.error) as error:
        raise Refusal(
            f"{path} is not restored. It is cut short, damaged or not a backup ({error})."
        ) from error
    except DatabaseError as error:
        raise Refusal(
            f"{path} is not restored. The database failed: {str(error).strip()}"
        ) from error
    except Refusal as refusal:
        raise Refusal(f"{path} is not restored. {refusal}") from refusal


def _restore(archive: ZipFile, manifest: Manifest, former_data_dir: Path | None) -> Restored:
    if MigrationRecorder(connection).has_table():
        setup.migrate()  # so that today's models can say what is there
    # SQLite can change tables inside a transaction only if its checks were turned off before.
    with (
        exclusive(setup.MIGRATION_LOCK),
        files.unpacked(archive) as unpacked,
        connection.constraint_checks_disabled(),
        transaction.atomic(),
    ):
        if MigrationRecorder(connection).has_table():
            _refuse_unless_empty()
            _drop_tables()
        MigrationExecutor(connection, _end_migration).migrate(list(manifest.migrations.items()))
        _fill(tables_at(manifest.migrations), archive, manifest)
        call_command(_Migrate(), interactive=False, verbosity=0)
        restoring.send(None, former_data_dir=former_data_dir)
        set_aside = files.put_in_place(unpacked)
        restored.send(None, made_at=manifest.made_at, former_data_dir=former_data_dir)
    return Restored(manifest, set_aside)


def _end_migration(action: str, *_: object) -> None:
    """Leave things after each migration as a commit would, though all share one transaction.

    Until then, PostgreSQL checks a new foreign key row by row, and it will not alter a table that
    has checks outstanding. This runs the checks, and defers them all again.
    """
    if action == "apply_success" and connection.vendor == "postgresql":
        connection.check_constraints()


class _Migrate(migrate.Command):
    def migration_progress_callback(self, action: str, *_: object, **__: object) -> None:
        _end_migration(action)


def _refuse_unless_empty() -> None:
    """Refuse a portal that has a site, a cloud group, a VO or a user of its own."""
    # Everything else belongs to one of these, or is what `serve` makes by itself.
    kinds = [model._base_manager.all() for model in apps.get_models() if issubclass(model, Owner)]
    for rows in (*kinds, VO.objects.all(), User.objects.exclude(username=setup.FIRST_USERNAME)):
        if row := rows.first():
            raise Refusal(
                f'This portal is not empty: it has the {row._meta.verbose_name} "{row}". '
                "Move its database aside, and restore into an empty one."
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
    except DataError as error:  # SQLite holds larger numbers than PostgreSQL's columns do
        raise Refusal(
            f"Its table {table.label} has a value that this database cannot hold: "
            f"{str(error).strip()}. Correct it in a portal on SQLite, and back that up."
        ) from error
    if count != manifest.rows[table.label]:
        raise Refusal(f"Its table {table.label} has {count} of {manifest.rows[table.label]} rows.")
