"""Half of each new page of jobs stays free on PostgreSQL.

A late CE record changes its job's row. If the new version fits into the same page, no index is
written, and the change takes a third of the time.
"""

from collections.abc import Callable
from typing import Any

from django.db import migrations


def on_postgresql(statement: str) -> Callable[[Any, Any], None]:
    def run(apps: Any, schema_editor: Any) -> None:
        if schema_editor.connection.vendor == "postgresql":
            schema_editor.execute(statement)

    return run


class Migration(migrations.Migration):
    dependencies = [("accounting", "0024_sheets_in_place_of_tallies")]

    operations = [
        migrations.RunPython(
            on_postgresql("ALTER TABLE accounting_job SET (fillfactor = 50)"),
            on_postgresql("ALTER TABLE accounting_job RESET (fillfactor)"),
        )
    ]
