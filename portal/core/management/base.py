import gc
import re
from collections.abc import Generator, Iterable
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from portal.core.errors import Refusal
from portal.core.signals import operator_acted
from portal.core.text import printable


class PortalCommand(BaseCommand):
    """Ends with a message and no traceback for a refusal, a bad path or a database fault."""

    requires_system_checks = []  # they load every view, which takes longer than most commands
    is_read_only = False

    def run_from_argv(self, argv: list[str]) -> None:
        gc.freeze()  # or the collector would go over all that has been imported, again and again
        super().run_from_argv(argv)

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError("\n".join(map(printable, refusal.faults))) from refusal
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            raise SystemExit(141) from None
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise CommandError(f"{place}{error.strerror or error}") from error
        except DatabaseError as error:
            raise CommandError(_explain(error)) from error
        finally:
            if not self.is_read_only:
                operator_acted.send(None)

    def stream(self, chunks: Iterable[str]) -> None:
        try:
            for chunk in chunks:
                self.stdout.write(chunk, ending="")
        finally:
            # If the reader has left, a query under way must end before its connection does.
            if isinstance(chunks, Generator):
                chunks.close()

    def warn(self, *messages: str) -> None:
        for message in messages:
            self.stderr.write(printable(message), style_func=self.style.WARNING)


def _explain(error: DatabaseError) -> str:
    cause = str(error).strip()
    if _is_missing_table_or_column(error) and _lacks_migrations():
        return (
            f"The database is not set up for this version ({cause.splitlines()[0]}). "
            "Run the migrate command first."
        )
    return f"The database failed: {cause}"


def _is_missing_table_or_column(error: DatabaseError) -> bool:
    # PostgreSQL gives a code, and SQLite only words.
    has_code = getattr(error.__cause__, "pgcode", None) in ("42P01", "42703")
    return has_code or bool(re.search("no such (table|column)|has no column named", str(error)))


def _lacks_migrations() -> bool:
    try:
        executor = MigrationExecutor(connection)
        return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
    except DatabaseError:
        return False
